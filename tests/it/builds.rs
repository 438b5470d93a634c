//! The build recipes in the docs, run by the real tools.

use std::fs;

use crate::run::{Ran, Scratch, assert_contains, path_with_jarscan, repository};

#[test]
#[ignore = "needs Gradle and a JDK"]
fn the_gradle_recipe_passes_and_fails() {
    let manual = fs::read_to_string(repository("docs/builds.md")).unwrap();
    let recipe = manual
        .split_once("```kotlin")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    let grown =
        fs::read_to_string(repository("sample-jars/src/app/com/acme/shop/Pricing.java")).unwrap();
    // From Java 9 on, string concatenation is short enough for the asserts to fit.
    let java_8 = "java { sourceCompatibility = JavaVersion.VERSION_1_8 }";
    let scratch = Scratch::empty()
        .with("settings.gradle.kts", "rootProject.name = \"shop\"")
        .with(
            "build.gradle.kts",
            format!("plugins {{ java }}\n{java_8}\n{recipe}"),
        )
        .with("jarscan.baseline", "# jarscan baseline, version 1\n");
    let build = |source: &str| {
        scratch.write("src/main/java/com/acme/shop/Pricing.java", source);
        let mut gradle = scratch.program("gradle");
        Ran::of(
            gradle
                .args(["--no-daemon", "--offline", "--quiet", "check"])
                .env("PATH", path_with_jarscan()),
        )
    };
    let passed = build(&crate::explain::with_asserts_moved(&grown));
    assert_eq!(passed.code, 0, "{}", passed.stderr);
    let failed = build(&grown);
    assert_eq!(failed.code, 1);
    assert_contains(
        &failed.stdout,
        "lines 6-8 → private static void totalChecks",
    );
}

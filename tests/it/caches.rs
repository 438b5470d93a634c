//! What caches and distributions hold: their layouts, and `.zip` files.

use crate::fixtures::{jar, jar_of};
use crate::run::{Scratch, assert_contains};

#[test]
fn layouts_name_the_artifact() {
    let cases = [
        (
            ".m2/repository/cached/central/acme/app/1.0/app-1.0.jar",
            "acme:app:1.0",
        ),
        (
            ".m2/repository/installed/com/acme/app/1.0/app-1.0.jar",
            "com.acme:app:1.0",
        ),
        (
            ".ivy2/cache/com.acme/app/jars/app-1.0-M1-tests.jar",
            "com.acme:app:1.0-M1:tests",
        ),
        (
            ".ivy2/cache/com.acme/lib/bundles/lib-2.0.jar",
            "com.acme:lib:2.0",
        ),
        (
            ".ivy2/local/com.acme/app_3/1.0/jars/app_3.jar",
            "com.acme:app_3:1.0",
        ),
        (
            ".ivy2/local/com.acme/plugin/scala_2.12/sbt_1.0/1.0/jars/plugin.jar",
            "com.acme:plugin:1.0",
        ),
        (
            "v1/https/host/maven2/acme/app/1%2B2/app-1%2B2.jar",
            "acme:app:1+2",
        ),
        ("opt/spark/jars/spark-1.0.jar", ""),
    ];
    let pom = "<project><groupId>acme</groupId></project>";
    let scratch = Scratch::empty()
        .with(
            ".m2/repository/cached/central/acme/app/1.0/app-1.0.pom",
            pom,
        )
        .with("v1/https/host/maven2/acme/app/1%2B2/app-1%2B2.pom", pom)
        .with(".ivy2/cache/com.acme/app/ivy-1.0-M1.xml", "");
    for (path, artifact) in cases {
        scratch.write(path, jar_of(&["A"]));
        assert_eq!(
            scratch.rows(path, "class,artifact"),
            [format!("A {artifact}")],
            "{path}"
        );
    }
}

#[test]
fn zips_are_opened_in_folders_and_archives() {
    let inner = jar(&[("more.ZIP", jar_of(&["B"])), ("fake.zip", b"text".into())]);
    let scratch = Scratch::empty()
        .with(
            "d/dist.zip",
            jar(&[("lib/a.jar", jar_of(&["A"])), ("lib/b.jar", inner)]),
        )
        .with("d/src.zip", jar(&[("A.java", Vec::new())]))
        .with("d/page.zip", "<html>");
    #[cfg(unix)]
    std::os::unix::fs::symlink("not-installed", scratch.path("d/dead.zip")).unwrap();
    assert_eq!(
        scratch.rows("d", "class,jar"),
        [
            "A d/dist.zip!/lib/a.jar",
            "B d/dist.zip!/lib/b.jar!/more.ZIP"
        ]
    );
    assert_eq!(scratch.run("check d").code, 1);
    assert_contains(&scratch.error("d/page.zip"), "an HTML page");
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_without_a_shell() {
    let scratch = Scratch::empty()
        .with("a.jar", jar_of(&["A"]))
        .with("b.jar", jar_of(&["B"]));
    assert_eq!(scratch.rows("*.jar", "class"), ["A", "B"]);
}

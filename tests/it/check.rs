//! The gate.

use std::fs;

use crate::fixtures::{class, class_with_code, code};
use crate::output::odd_names;
use crate::run::{Ran, Scratch, assert_contains, repository, rows};

/// The exit code and the failing methods.
fn check(scratch: &Scratch, arguments: &str) -> (i32, String) {
    let ran = scratch.run(&format!("check {arguments} --columns method"));
    (ran.code, rows(&ran.stdout).join(" "))
}

/// A baseline without the words that version 2 added.
fn without_additions(text: &str) -> String {
    let mut kept = String::new();
    for line in text.lines() {
        let words: Vec<_> = line
            .split(' ')
            .filter(|word| !word.starts_with("shape=") && !word.starts_with("in="))
            .collect();
        kept += &(words.join(" ") + "\n");
    }
    kept
}

#[test]
fn over_the_limit_fails_with_advice() {
    let scratch = Scratch::new();
    assert_eq!(check(&scratch, "app.jar"), (1, "rate total parse".into()));
    assert_eq!(
        check(&scratch, "app.jar --freq-inline 354"),
        (0, String::new())
    );
    let text = scratch.run("check app.jar --format table").stdout;
    assert_contains(
        &text,
        "Pricing.java:6: com.acme.shop.Pricing.total has 349 bytes, 24 over its limit of 325\n  - lines 6-8 → ",
    );
    let scratch = scratch.with("A.class", class("A", &[("huge", 8001)]));
    assert_eq!(check(&scratch, "A.class --freq-inline 9000").0, 1);
}

#[test]
fn the_most_specific_budget_decides_and_exemptions_win() {
    let config = fs::read_to_string(repository("tests/data/jarscan-1.toml")).unwrap();
    let saved = [
        config.clone(),
        format!("\u{feff}{}", config.trim_end().replace('\n', "\r\n")),
    ];
    for text in saved {
        let scratch = Scratch::new().with("jarscan.toml", text);
        assert_eq!(check(&scratch, "shop.war"), (1, "total main entity".into()));
        assert_contains(
            &scratch.run("check shop.war").stderr,
            "jarscan.toml:21: the pattern 'com.acme.gone' matches no method",
        );
    }
}

#[test]
fn a_mistyped_key_is_an_error_with_its_line() {
    let scratch = Scratch::new().with(
        "jarscan.toml",
        "limit = 400\n\n[[budget]]\npattern = 'a'\nlimt = 35\n",
    );
    assert_contains(
        &scratch.error("check app.jar"),
        "jarscan.toml:5: unknown field `limt`",
    );
    scratch.write("jarscan.toml", "[[budget]]\npattern = 'a'\nlimit = 20000");
    assert_contains(
        &scratch.error("check app.jar"),
        "jarscan.toml:3: a method over 8000 bytes",
    );
    scratch.write(
        "jarscan.toml",
        "limit = 400\n[[budget]]\npattern = 'Shipping.rate(int, int)'\nlimit = 35",
    );
    assert_eq!(check(&scratch, "app.jar"), (1, "rate".into()));
    assert_contains(
        &scratch
            .with("jarscan.toml", "version = 2")
            .error("check app.jar"),
        "reads version 1",
    );
}

#[test]
fn a_baseline_lets_only_new_offenders_and_growth_fail() {
    let scratch = Scratch::empty().with(
        "A.class",
        class("A", &[("grows", 400), ("shrinks", 400), ("stays", 400)]),
    );
    scratch.stdout("check A.class --baseline b --update-baseline");
    assert_eq!(
        without_additions(&scratch.read("b")),
        "# jarscan baseline, version 2\nA grows ()V 400\nA shrinks ()V 400\nA stays ()V 400\n"
    );
    scratch.write(
        "A.class",
        class(
            "A",
            &[
                ("grows", 401),
                ("shrinks", 399),
                ("stays", 400),
                ("new", 326),
            ],
        ),
    );
    assert_eq!(
        check(&scratch, "A.class --baseline b"),
        (1, "grows new".into())
    );

    scratch.write(
        "A.class",
        class_with_code("A", &[("stays", "(I)V", &code(400))]),
    );
    assert_eq!(check(&scratch, "A.class --baseline b").0, 0);
    scratch.write(
        "A.class",
        class_with_code(
            "A",
            &[("stays", "()V", &code(5)), ("stays", "(I)V", &code(400))],
        ),
    );
    assert_eq!(
        check(&scratch, "A.class --baseline b").0,
        1,
        "a new overload took the place of a mended method"
    );
}

/// The file is as the first release wrote it. If this fails, users' baselines have stopped working.
#[test]
fn a_version_1_baseline_survives_a_rebuild_however_it_is_saved() {
    let text = fs::read_to_string(repository("tests/data/baseline-1.txt")).unwrap();
    for saved in [
        text.clone(),
        format!("\u{feff}{}", text.trim_end().replace('\n', " \r\n")),
    ] {
        assert_eq!(
            check(
                &Scratch::new().with("b", saved),
                "mixers-2.jar --baseline b"
            ),
            (0, String::new())
        );
    }
    let scratch = Scratch::new().with("b", &text);
    scratch.stdout("check mixers-1.jar --baseline b --update-baseline");
    assert_eq!(
        without_additions(&scratch.read("b")),
        text.replace("version 1", "version 2")
    );
}

#[test]
fn any_name_survives_the_baseline() {
    let scratch = odd_names().with("B.class", class("#B", &[("a b%41", 400), ("", 400)]));
    scratch.stdout("check . --baseline b --update-baseline");
    assert_eq!(scratch.read("b").lines().count(), 14);
    assert_eq!(check(&scratch, ". --baseline b").0, 0);
}

#[test]
fn a_gate_never_passes_by_accident() {
    let scratch = Scratch::new()
        .with("bad.jar", "")
        .with("empty/notes", "")
        .with("notes.txt", "mine");
    scratch.stdout("check app.jar --baseline b --update-baseline");
    let before = scratch.read("b");
    assert_contains(
        &scratch.error("check app.jar bad.jar --baseline b"),
        "bad.jar",
    );
    assert_contains(
        &scratch.error("check app.jar empty --baseline b"),
        "empty: the folder holds no class",
    );
    assert_contains(&scratch.error("check empty"), "no class to check");
    assert_contains(
        &scratch.error("check app.jar --packages none"),
        "no class to check",
    );
    assert_contains(
        &scratch.error("check app.jar --baseline missing"),
        "--update-baseline creates",
    );
    assert_contains(
        &scratch.error("check shop.war bad.jar --baseline b --update-baseline"),
        "scan is incomplete",
    );
    assert_contains(
        &scratch.error("check app.jar --baseline b -o b"),
        "this is an input",
    );
    assert_contains(
        &scratch.error("check app.jar --baseline notes.txt --update-baseline"),
        "not a baseline",
    );
    assert_eq!(
        (scratch.read("b"), scratch.read("notes.txt")),
        (before.clone(), "mine".into())
    );
    assert_contains(
        &scratch
            .with("b", before + "<<<<<<< HEAD\n")
            .error("check app.jar --baseline b"),
        "b:5: a merge conflict",
    );
}

#[test]
fn sarif_points_at_the_source_file() {
    let scratch = Scratch::empty()
        .with("m/target/app.jar", crate::run::sample("app.jar"))
        .with("m/src/main/java/com/acme/shop/Pricing.java", "");
    let sarif = scratch.run("check m/target/app.jar --format sarif").json();
    let result = &sarif["runs"][0]["results"][1];
    let place = serde_json::json!({"artifactLocation": {"uri": "m/src/main/java/com/acme/shop/Pricing.java"}, "region": {"startLine": 6}});
    assert_eq!(
        (
            &result["level"],
            &result["locations"][0]["physicalLocation"]
        ),
        (&"error".into(), &place)
    );
}

#[test]
#[ignore = "needs Maven"]
fn the_maven_recipe_passes_fails_and_passes_again() {
    let manual = fs::read_to_string(repository("docs/builds.md")).unwrap();
    let plugin = manual
        .split_once("```xml")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId><version>1</version>\
         <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>\
         <build><plugins>{plugin}</plugins></build></project>"
    );
    let grown =
        fs::read_to_string(repository("sample-jars/src/app/com/acme/shop/Pricing.java")).unwrap();
    let small = grown
        .lines()
        .filter(|line| !line.trim().starts_with("assert "))
        .collect::<Vec<_>>()
        .join("\n");
    let scratch = Scratch::empty()
        .with("pom.xml", pom)
        .with("jarscan.baseline", "# jarscan baseline, version 1\n");
    let build = |source: &str| {
        scratch.write("src/main/java/com/acme/shop/Pricing.java", source);
        let _ = fs::remove_dir_all(scratch.path("target"));
        Ran::of(
            scratch
                .program("mvn")
                .args(["-B", "-q", "process-classes"])
                .env("PATH", crate::run::path_with_jarscan()),
        )
    };
    assert_eq!(build(&small).code, 0);
    let failed = build(&grown);
    assert_eq!(failed.code, 1);
    assert_contains(
        &failed.stdout,
        "lines 6-8 → private static void totalChecks",
    );
    assert_eq!(build(&crate::explain::with_asserts_moved(&grown)).code, 0);
}

#[test]
fn an_overload_does_not_inherit_the_allowance_of_a_deleted_one() {
    let scratch = Scratch::empty().with(
        "A.class",
        class_with_code("A", &[("m", "(I)V", &code(400)), ("m", "(J)V", &code(9))]),
    );
    scratch.stdout("check A.class --baseline b --update-baseline");
    assert_contains(
        &without_additions(&scratch.read("b")),
        "A m (I)V 400\nA m (J)V fits\n",
    );
    scratch.write(
        "A.class",
        class_with_code("A", &[("m", "(J)V", &code(385))]),
    );
    assert_eq!(check(&scratch, "A.class --baseline b"), (1, "m".into()));
}

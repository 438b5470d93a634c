//! SARIF that GitHub takes.

use serde_json::Value;

use crate::fixtures::{class, jar_of};
use crate::run::{Ran, Scratch, assert_contains};

fn results(ran: &Ran) -> Vec<Value> {
    ran.json()["runs"][0]["results"].as_array().unwrap().clone()
}

fn uri(result: &Value) -> &str {
    result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        .as_str()
        .unwrap()
}

#[test]
fn columns_change_the_message_and_keep_the_location() {
    let scratch = Scratch::empty().with("a.jar", jar_of(&["A"]));
    let result = &results(&scratch.run("a.jar --format sarif --columns size"))[0];
    assert_eq!(
        (uri(result), &result["message"]["text"]),
        ("a.jar", &"size: 400".into())
    );
    assert_contains(
        &scratch.error("a.jar --format sarif --columns sise"),
        "no column named",
    );
    assert_contains(
        &scratch.run("opcodes a.jar --format sarif").stderr,
        "GitHub will reject",
    );
}

#[test]
fn hot_without_jars_points_at_class_files() {
    let log = crate::run::repository("tests/data/jit/log-compilation.xml");
    let found = results(&Ran::of(
        Scratch::empty()
            .command("hot --format sarif --jit")
            .arg(log),
    ));
    assert!(!found.is_empty());
    assert!(found.iter().all(|result| uri(result).ends_with(".class")));
}

#[test]
fn no_uri_is_a_bare_absolute_path() {
    let (scratch, elsewhere) = (
        Scratch::empty().with("a b.jar", jar_of(&["A"])),
        Scratch::empty(),
    );
    let jar = if cfg!(unix) {
        scratch.path("a b.jar").canonicalize().unwrap()
    } else {
        scratch.path("a b.jar")
    };
    assert_eq!(
        uri(&results(&Ran::of(scratch.command("--format sarif").arg(&jar)))[0]),
        "a%20b.jar"
    );
    assert!(
        uri(&results(&Ran::of(elsewhere.command("--format sarif").arg(&jar)))[0])
            .starts_with("file:///")
    );
}

#[test]
fn results_past_the_limit_are_left_out_with_a_warning() {
    let names: Vec<_> = (0..25_001).map(|number| format!("m{number}")).collect();
    let methods: Vec<_> = names.iter().map(|name| (name.as_str(), 2)).collect();
    let ran = Scratch::empty()
        .with("A.class", class("A", &methods))
        .run("A.class --freq-inline 1 --format sarif");
    assert_eq!(results(&ran).len(), 25_000);
    assert_contains(&ran.stderr, "only the first 25000 of 25001");
}

//! Bad input is named with its place and cause, and all that is readable is still reported.

use std::sync::Arc;

use jarscan::input::{Directory, Jar};
use jarscan::scan::{Operation, Scanner};

use crate::fixtures::*;
use crate::run::{Scratch, assert_contains, rows, sample};

/// Scans `bytes` as `x.jar`, and expects one problem and these classes.
#[track_caller]
fn assert_problem(bytes: impl AsRef<[u8]>, problem: &str, classes: &[&str]) {
    let scratch = Scratch::empty().with("x.jar", bytes);
    let ran = scratch.run("x.jar --columns class");
    assert_eq!(
        (ran.code, rows(&ran.stdout)),
        (2, classes.iter().map(ToString::to_string).collect())
    );
    assert_contains(&ran.stderr, problem);
    let problems = scratch.run("x.jar --format json").json()["problems"].clone();
    let [row] = &problems.as_array().unwrap()[..] else {
        panic!("not one problem: {problems}")
    };
    assert_contains(
        &format!(
            "{}: {}",
            row["location"].as_str().unwrap(),
            row["cause"].as_str().unwrap()
        ),
        problem,
    );
}

#[test]
fn impostors_are_called_what_they_are() {
    assert_problem("", "x.jar: an empty file", &[]);
    assert_problem(
        "\n<!DOCTYPE html><title>404</title>",
        "x.jar: an HTML page",
        &[],
    );
    assert_problem(
        "version https://git-lfs.github.com/spec/v1\n",
        "x.jar: a Git LFS pointer",
        &[],
    );
    assert_problem(
        [&[0; 257][..], b"ustar", &jar_of(&["A"])].concat(),
        "x.jar: a tar archive",
        &[],
    );
    assert_problem(
        jar(&[("A.class", big("A")), ("B.class", Vec::new())]),
        "x.jar!/B.class: an empty file",
        &["A"],
    );
}

#[test]
fn a_damaged_entry_costs_only_itself() {
    let damaged = |field, value| patch_directory(jar_of(&["A", "p/B", "C"]), 1, field, value);
    let in_war = jar(&[("lib/a.jar", damaged(CRC_FIELD, 1))]);
    assert_problem(
        in_war,
        "x.jar!/lib/a.jar!/p/B.class: CRC mismatch",
        &["A", "C"],
    );
    assert_problem(
        damaged(INFLATED_FIELD, 9),
        "B.class: the entry does not hold the 9 bytes",
        &["A", "C"],
    );
    assert_problem(
        damaged(INFLATED_FIELD, 60 << 20),
        "B.class: the entry does not hold the",
        &["A", "C"],
    );
    assert_problem(
        damaged(STORED_FIELD, 200),
        "B.class: the entry overlaps",
        &["A", "C"],
    );
    assert_problem(
        damaged(OFFSET_FIELD, u32::MAX - 9),
        "B.class: the entry overlaps",
        &["A", "C"],
    );
}

#[test]
fn a_damaged_class_is_named_with_the_offset() {
    let mut bad = big("B");
    bad[10] = 99;
    assert_problem(
        jar(&[("A.class", big("A")), ("B.class", bad)]),
        "B.class: byte 10: unknown pool tag 99",
        &["A"],
    );
    assert_problem(
        [big("B"), vec![0]].concat(),
        "extra bytes after the end",
        &[],
    );
}

#[test]
fn a_cut_off_archive_gives_what_it_still_holds() {
    let fat = stored(&[
        ("a.jar", jar_of(&["A"])),
        ("b.jar", jar_of(&["B"])),
        ("c.jar", jar_of(&["C"])),
    ]);
    let cut = &fat[..find(&fat, b"c.jar", 0) + 40];
    assert_problem(cut, "x.jar: the archive is cut off", &["A", "B"]);
    assert_problem(
        [b"#!/bin/sh\n", cut].concat(),
        "x.jar: the archive is cut off",
        &["A", "B"],
    );

    assert_problem(
        [jar_of(&["A"]), jar_of(&["Bb"])].concat(),
        "joined end to end",
        &["A", "Bb"],
    );

    // The JDK's `jar` tool writes the sizes after the data.
    let app = sample("app.jar");
    let classes = Scratch::new().rows("app.jar", "class");
    let classes: Vec<_> = classes.iter().map(String::as_str).collect();
    assert_problem(
        &app[..find(&app, b"PK\x01\x02", 0)],
        "x.jar: the archive is cut off",
        &classes,
    );
    assert_problem(
        patch_directory(app, 3, 0, 0),
        "x.jar: the zip directory is damaged",
        &classes,
    );
}

#[test]
fn limits_are_named() {
    let nest = |depth| (0..depth).fold(jar_of(&["A"]), |inner, _| jar(&[("n.jar", inner)]));
    assert_eq!(
        Scratch::empty()
            .with("x.jar", nest(8))
            .rows("x.jar", "class"),
        ["A"]
    );
    assert_problem(nest(100), "nested deeper than the limit of 8", &[]);
    assert_problem(
        patch_directory(jar_of(&["A", "B"]), 1, INFLATED_FIELD, 1 << 30),
        "limit of 64 MiB for a class",
        &["A"],
    );
    let outer = jar(&[("A.class", big("A")), ("b.jar", jar_of(&["B"]))]);
    assert_problem(
        patch_directory(outer, 1, INFLATED_FIELD, 1 << 30),
        "expansion limit",
        &["A"],
    );
}

#[test]
fn missing_paths_and_bad_flags_are_exit_2() {
    let scratch = Scratch::new();
    let ran = scratch.run("gone.jar app.jar");
    assert_eq!((ran.code, ran.stdout), (2, scratch.stdout("app.jar")));
    assert_contains(&ran.stderr, "gone.jar: ");
    assert_contains(
        &scratch.error("--freq-inline many app.jar"),
        "--freq-inline",
    );
    assert_contains(&scratch.error("--top 3"), "nothing to scan");
}

/// Damages the files between the reading of a directory and the reading of its classes.
struct Saboteur<'a>(&'a Scratch);

impl Operation for Saboteur<'_> {
    type Tally = ();

    fn visit_archive(&self, (): &mut (), jar: &Arc<Jar>, _: &Directory) {
        self.0.write(&jar.file, "");
        std::fs::remove_file(self.0.path(if jar.file.ends_with("a.jar") {
            "b.jar"
        } else {
            "a.jar"
        }))
        .unwrap();
    }

    fn merge(&self, (): &mut (), (): ()) {}
}

#[test]
fn a_jar_that_shrinks_or_vanishes_is_a_problem() {
    let large = stored(&[("padding", vec![0; 1 << 20]), ("A.class", big("A"))]);
    let scratch = Scratch::empty().with("a.jar", &large).with("b.jar", &large);
    let scan = || {
        Scanner::default()
            .scan([scratch.path("")], &Saboteur(&scratch))
            .problems
    };
    let problems = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap()
        .install(scan);
    assert_eq!(problems.len(), 2, "{problems:?}");
    assert_eq!(
        problems
            .iter()
            .filter(|problem| problem.cause.contains("changed"))
            .count(),
        1,
        "{problems:?}"
    );
}

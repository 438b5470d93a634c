//! Baselines in builds with several modules, and as the code changes.

use std::fs;
use std::process::Stdio;

use crate::fixtures::{class, classes_in, jar};
use crate::run::{Ran, Scratch, assert_contains, sample};

fn modules() -> Scratch {
    let scratch = Scratch::empty()
        .with(
            "api/target/classes/a/A.class",
            class("a/A", &[("fixed", 400), ("smaller", 400), ("gone", 400)]),
        )
        .with(
            "api/target/classes/d/D.class",
            class("d/D", &[("deleted", 400)]),
        )
        .with(
            "core/target/classes/c/C.class",
            class("c/C", &[("other", 500)]),
        );
    scratch.stdout("check api core --baseline b --update-baseline");
    scratch
}

fn update(scratch: &Scratch, arguments: &str) -> String {
    scratch.stdout(&format!(
        "check {arguments} --baseline b --update-baseline --format table"
    ))
}

#[test]
fn the_configuration_is_found_up_to_the_root_of_the_repository() {
    let scratch = Scratch::empty()
        .with("r/m/app.jar", sample("app.jar"))
        .with("r/.git", "")
        .with("jarscan.toml", "limit = 400");
    let run = || {
        Ran::of(
            scratch
                .command("check app.jar")
                .current_dir(scratch.path("r/m")),
        )
    };
    assert_eq!(run().code, 1);
    scratch.write("r/jarscan.toml", "limit = 400");
    assert_eq!(run().code, 0);
    assert_contains(&run().stderr.replace('\\', "/"), "../jarscan.toml");
}

#[test]
fn a_strict_baseline_fails_until_its_own_entries_are_updated() {
    let scratch = modules().with(
        "api/target/classes/a/A.class",
        class("a/A", &[("fixed", 9), ("smaller", 390)]),
    );
    fs::remove_file(scratch.path("api/target/classes/d/D.class")).unwrap();
    let lenient = scratch.run("check api --baseline b");
    assert_eq!(lenient.code, 0);
    for part in [
        "fixed()V is fixed",
        "smaller()V is smaller, at 390",
        "gone()V is gone",
        "deleted()V is gone",
    ] {
        assert_contains(&lenient.stderr, part);
    }
    assert_eq!(
        scratch.run("check api --baseline b --strict-baseline").code,
        1
    );
    assert_eq!(
        scratch
            .run("check core --baseline b --strict-baseline")
            .code,
        0
    );
    assert_contains(
        &update(&scratch, "api"),
        "0 added, 1 changed, 3 removed, 1 kept",
    );
    assert_eq!(
        scratch
            .run("check api core --baseline b --strict-baseline")
            .code,
        0
    );
}

#[test]
fn only_pruning_drops_what_was_not_scanned() {
    let scratch = modules();
    let before = scratch.read("b");
    for part in [
        "api",
        "api --packages a",
        "api --exclude D.class",
        "api/target/classes/a",
        "api/target/classes/a/A.class",
    ] {
        update(&scratch, part);
        assert_eq!(scratch.read("b"), before, "{part}");
    }
    assert_contains(
        &scratch.error("check api --packages a --baseline b --prune-baseline"),
        "no filter",
    );
    assert_contains(
        &update(&scratch, "api --prune-baseline"),
        "1 removed, 4 kept",
    );
}

#[test]
fn parallel_updates_lose_nothing() {
    let scratch = Scratch::empty();
    let start = |number: usize| {
        scratch.write(
            format!("m{number}/target/A.class"),
            class("A", &[("m", 400 + number)]),
        );
        let mut command =
            scratch.command(&format!("check m{number} --baseline b --update-baseline"));
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..12).map(start).collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(scratch.read("b").lines().count(), 13);
}

#[test]
fn one_of_two_copies_may_shrink_but_not_grow() {
    let copy = |size| jar(&[("A.class", class("A", &[("m", size)]))]);
    let scratch = Scratch::empty()
        .with("a.jar", copy(400))
        .with("c.jar", copy(400));
    scratch.write("old", "# jarscan baseline, version 1\nA m ()V 400\n");
    update(&scratch, "a.jar c.jar");
    for (size, code) in [(390, 0), (401, 1)] {
        scratch.write("c.jar", copy(size));
        for baseline in ["b", "old"] {
            assert_eq!(
                scratch
                    .run(&format!("check a.jar c.jar --baseline {baseline}"))
                    .code,
                code
            );
        }
    }
}

#[test]
fn the_larger_of_two_merged_lines_holds() {
    let scratch = Scratch::empty().with(
        "b",
        "# jarscan baseline, version 1\nA m ()V 360\nA m ()V 370\nZ m ()V 400\n",
    );
    for (size, code) in [(349, 0), (370, 0), (371, 1)] {
        scratch.write("A.class", class("A", &[("m", size)]));
        assert_eq!(scratch.run("check A.class --baseline b").code, code);
    }
    scratch.write(
        "b",
        scratch.read("b") + "<<<<<<< HEAD\n=======\n>>>>>>> other\n",
    );
    assert_contains(
        &update(&scratch, "A.class"),
        "0 added, 1 changed, 1 removed, 1 kept",
    );
}

#[test]
fn a_renamed_class_is_paired_but_a_copy_is_not() {
    let scratch = Scratch::empty();
    for (number, mut bytes) in classes_in(&sample("mixers-1.jar")).into_iter().enumerate() {
        scratch.write(format!("old/{number}.class"), &bytes);
        while let Some(at) = memchr::memmem::find(&bytes, b"acme/Mixers") {
            bytes[at..at + 11].copy_from_slice(b"shop/Blends");
        }
        scratch.write(format!("new/{number}.class"), bytes);
    }
    update(&scratch, "old");
    assert_eq!(scratch.run("check new --baseline b").code, 0);
    assert_eq!(scratch.run("check old new --baseline b").code, 1);
    assert!(scratch.rows("diff old new", "method").is_empty());
    assert!(scratch.rows("diff old new --all", "method").is_empty());
}

#[test]
fn other_code_of_the_same_size_is_no_rename() {
    let mut other = crate::fixtures::code(400);
    other[..2].copy_from_slice(&[0x04, 0x57]); // iconst_1, pop
    let scratch = Scratch::empty()
        .with("old/A.class", class("A", &[("m", 400)]))
        .with(
            "new/B.class",
            crate::fixtures::class_with_code("B", &[("m", "()V", &other)]),
        );
    update(&scratch, "old");
    assert_eq!(scratch.run("check new --baseline b").code, 1);
    assert_eq!(scratch.rows("diff old new", "change"), ["added", "removed"]);
}

#[test]
fn an_update_gives_its_counts_to_the_log_of_a_build() {
    let ran = Scratch::new().run("check app.jar --baseline b --update-baseline");
    assert_contains(&ran.stderr, "3 added, 0 changed, 0 removed, 0 kept");
}

#[test]
fn a_namesake_in_another_module_gets_no_allowance() {
    let scratch = modules().with(
        "web/target/classes/c/C.class",
        class("c/C", &[("other", 450)]),
    );
    scratch.write(
        "core/target/core.jar",
        jar(&[("c/C.class", class("c/C", &[("other", 500)]))]),
    );
    update(&scratch, "core");
    assert_eq!(scratch.run("check web --baseline b").code, 1);
    assert_eq!(scratch.run("check web core --baseline b").code, 1);
    scratch.write(
        "web/target/classes/c/C.class",
        class("c/C", &[("other", 500)]),
    );
    assert_eq!(scratch.run("check web --baseline b").code, 0);
}

#[test]
fn an_update_keeps_the_entries_of_a_neighbouring_jar() {
    let holding = |name: &str, size| jar(&[(format!("{name}.class"), class(name, &[("m", size)]))]);
    let scratch = Scratch::empty()
        .with("lib/log4j-1.2-api-2.20.0.jar", holding("A", 400))
        .with("lib/log4j-api-2.20.0.jar", holding("B", 9))
        .with("lib/other.jar", holding("A", 9));
    update(&scratch, "lib/log4j-1.2-api-2.20.0.jar");
    for neighbour in ["lib/log4j-api-2.20.0.jar", "lib/other.jar"] {
        assert_contains(&update(&scratch, neighbour), "0 removed, 1 kept");
    }
}

#[test]
fn a_jar_that_left_an_archive_is_gone() {
    let inner = |name: &str| {
        (
            format!("lib/{name}.jar"),
            jar(&[(format!("{name}.class"), class(name, &[("m", 400)]))]),
        )
    };
    let scratch = Scratch::empty().with("dist.zip", jar(&[inner("A"), inner("B")]));
    update(&scratch, "dist.zip");
    scratch.write("dist.zip", jar(&[inner("A")]));
    assert_eq!(
        scratch
            .run("check dist.zip --baseline b --strict-baseline")
            .code,
        1
    );
    assert_contains(&update(&scratch, "dist.zip"), "1 removed, 1 kept");
}

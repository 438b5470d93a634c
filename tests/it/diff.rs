//! What changed between two builds.

use crate::fixtures::{class, class_with_code, code, jar};
use crate::run::{Scratch, assert_contains};

#[test]
fn changes_come_worst_first() {
    let sizes = [
        ("a", 325, 326),
        ("b", 338, 325),
        ("c", 400, 410),
        ("d", 410, 400),
        ("e", 8000, 8001),
        ("f", 9000, 7000),
        ("g", 5, 6),
        ("h", 400, 400),
    ];
    let old: Vec<_> = sizes
        .iter()
        .map(|&(name, old, _)| (name, old))
        .chain([("gone", 500)])
        .collect();
    let new: Vec<_> = sizes
        .iter()
        .map(|&(name, _, new)| (name, new))
        .chain([("new", 500), ("small", 325)])
        .collect();
    let scratch = Scratch::empty()
        .with("old/A.class", class("A", &old))
        .with("new/A.class", class("A", &new));
    let over = [
        "crossed e 8000 8001 1",
        "crossed a 325 326 1",
        "added new  500 500",
        "grew c 400 410 10",
        "shrank d 410 400 -10",
        "fixed f 9000 7000 -2000",
        "fixed b 338 325 -13",
        "removed gone 500  -500",
    ];
    let columns = "change,method,old_size,new_size,delta";
    assert_eq!(scratch.rows("diff old new", columns), over);
    assert_eq!(
        scratch.rows("diff old new --all", columns)[over.len()..],
        ["added small  325 325", "grew g 5 6 1"]
    );
    assert_contains(
        &scratch.error("diff old missing"),
        "missing: there is no class here",
    );
}

#[test]
fn a_rebuild_with_a_new_lambda_shows_nothing_else() {
    let scratch = Scratch::new();
    assert_eq!(scratch.rows("mixers-1.jar", "method").len(), 3);
    assert!(
        scratch
            .rows("diff mixers-1.jar mixers-2.jar", "method")
            .is_empty()
    );
    assert_eq!(
        scratch.rows("diff mixers-1.jar mixers-2.jar --all", "change,method"),
        [
            "added <init>",
            "added lambda$all$0",
            "added applyAsInt",
            "grew all"
        ]
    );
}

#[test]
fn descriptors_may_change_and_variants_stay_apart() {
    let build = |descriptor, base, variant| {
        let class = |size| class_with_code("A", &[("m", descriptor, &code(size))]);
        jar(&[
            ("A.class", class(base)),
            ("META-INF/versions/21/A.class", class(variant)),
        ])
    };
    let scratch = Scratch::empty()
        .with("old.jar", build("()I", 400, 500))
        .with("new.jar", build("()J", 500, 400));
    assert_eq!(
        scratch.rows("diff old.jar new.jar", "change,jar,old_method"),
        [
            "grew new.jar A.m()I",
            "shrank new.jar!/META-INF/versions/21 A.m()I"
        ]
    );
}

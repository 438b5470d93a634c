//! A class that several versions of a library share is inflated once, and nobody can tell.

use crate::fixtures::{big, class, find, jar, stored};
use crate::run::{Scratch, assert_contains, rows};

#[test]
fn versions_scanned_together_give_what_they_give_alone() {
    let (scratch, mut rng) = (Scratch::empty(), fastrand::Rng::with_seed(4));
    let names: Vec<_> = (0..20).map(|version| format!("lib-{version}.jar")).collect();
    for name in &names {
        let mut entries: Vec<_> = (0..120)
            .map(|n| (format!("C{n}.class"), class(&format!("C{n}"), &[("m", 2000 + rng.usize(..2))])))
            .collect();
        rng.shuffle(&mut entries[60..]);
        scratch.write(name, if rng.bool() { stored(&entries) } else { jar(&entries) });
    }
    let sorted = |mut rows: Vec<String>| {
        rows.sort();
        rows
    };
    let alone = names.iter().flat_map(|name| scratch.rows(name, "class,size,jar")).collect();
    assert_eq!(sorted(scratch.rows(&names.join(" "), "class,size,jar")), sorted(alone));
}

#[test]
fn a_damaged_copy_is_caught_and_a_damaged_original_costs_no_copy() {
    let good = stored(&[("A.class", big("A"))]);
    let mut bad = good.clone();
    bad[find(&good, b"big", 0)] = b'p';
    for (first, second, damaged, sound) in
        [(&good, &bad, "lib-2.jar", "lib-1.jar"), (&bad, &good, "lib-1.jar", "lib-2.jar")]
    {
        let ran = Scratch::empty()
            .with("lib-1.jar", first)
            .with("lib-2.jar", second)
            .run("lib-1.jar lib-2.jar --columns method,jar");
        assert_eq!((ran.code, rows(&ran.stdout)), (2, vec![format!("big {sound}")]));
        assert_contains(&ran.stderr, &format!("{damaged}!/A.class: CRC mismatch"));
    }
}

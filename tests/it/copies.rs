//! A class that several versions of a library share is inflated once, and nobody can tell.

use crate::fixtures::{big, class, find, jar, stored};
use crate::run::{Scratch, assert_contains, rows};

#[test]
fn versions_scanned_together_give_what_they_give_alone() {
    let (scratch, mut rng) = (Scratch::empty(), fastrand::Rng::with_seed(4));
    let names: Vec<_> = (0..20)
        .map(|version| format!("lib-{version}.jar"))
        .collect();
    for name in &names {
        let mut entries: Vec<_> = (0..120)
            .map(|n| {
                (
                    format!("C{n}.class"),
                    class(&format!("C{n}"), &[("m", 2000 + rng.usize(..2))]),
                )
            })
            .collect();
        rng.shuffle(&mut entries[60..]);
        scratch.write(
            name,
            if rng.bool() {
                stored(&entries)
            } else {
                jar(&entries)
            },
        );
    }
    let sorted = |mut rows: Vec<String>| {
        rows.sort();
        rows
    };
    let alone = names
        .iter()
        .flat_map(|name| scratch.rows(name, "class,size,jar"))
        .collect();
    assert_eq!(
        sorted(scratch.rows(&names.join(" "), "class,size,jar")),
        sorted(alone)
    );
}

#[test]
fn a_damaged_copy_is_caught_and_a_damaged_original_costs_no_copy() {
    let good = stored(&[("A.class", big("A"))]);
    let mut bad = good.clone();
    bad[find(&good, b"big", 0)] = b'p';
    for (first, second, damaged, sound) in [
        (&good, &bad, "lib-2.jar", "lib-1.jar"),
        (&bad, &good, "lib-1.jar", "lib-2.jar"),
    ] {
        let ran = Scratch::empty()
            .with("lib-1.jar", first)
            .with("lib-2.jar", second)
            .run("lib-1.jar lib-2.jar --columns method,jar");
        assert_eq!(
            (ran.code, rows(&ran.stdout)),
            (2, vec![format!("big {sound}")])
        );
        assert_contains(&ran.stderr, &format!("{damaged}!/A.class: CRC mismatch"));
    }
}

#[cfg(unix)]
#[test]
fn a_version_that_is_rebuilt_during_the_scan_is_not_called_damaged() {
    let build = |size| {
        stored(
            &(0..9)
                .map(|n| (format!("C{n}.class"), class("C", &[("m", size)])))
                .collect::<Vec<_>>(),
        )
    };
    let scratch = Scratch::empty()
        .with("lib-1.jar", build(50_000))
        .with("new", build(60_000));
    assert!(
        scratch
            .program("mkfifo")
            .arg("lib-2.jar")
            .status()
            .unwrap()
            .success()
    );
    let ran = std::thread::scope(|scope| {
        let scan = scope.spawn(|| scratch.run("lib-1.jar lib-2.jar --columns size"));
        // The pipe opens once the first jar's directory has been read.
        let mut pipe = std::fs::File::options()
            .write(true)
            .open(scratch.path("lib-2.jar"))
            .unwrap();
        std::fs::rename(scratch.path("new"), scratch.path("lib-1.jar")).unwrap();
        std::io::Write::write_all(&mut pipe, &build(400)).unwrap();
        drop(pipe);
        scan.join().unwrap()
    });
    assert_eq!(
        (ran.code, rows(&ran.stdout)),
        (2, vec!["400".to_owned(); 9])
    );
    assert_eq!(
        ran.stderr,
        "jarscan: error: lib-1.jar: the file changed while it was being read\n"
    );
}

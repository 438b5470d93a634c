//! Finding the files to scan.

use crate::fixtures::{big, jar, jar_of};
use crate::run::{Ran, Scratch, assert_contains, rows};

#[test]
fn class_folders_and_hidden_folders() {
    let scratch = Scratch::empty()
        .with("d/classes/p/A.class", big("p/A"))
        .with("d/.hidden/x.jar", jar_of(&["B"]));
    assert_eq!(
        scratch.rows("d d/.hidden/x.jar ./d", "class,jar"),
        ["B d/.hidden/x.jar", "p.A d/classes"]
    );
    let inside = Ran::of(
        scratch
            .command(". --columns jar")
            .current_dir(scratch.path("d/classes/p")),
    );
    assert!(
        rows(&inside.stdout)[0].ends_with("d/classes"),
        "{}",
        inside.stdout
    );
}

#[test]
fn exclude_matches_files_folders_and_entries() {
    let war = jar(&[
        ("lib/c-test.jar", jar_of(&["C"])),
        ("gen/D.class", big("D")),
        ("E.class", big("E")),
    ]);
    let scratch = Scratch::empty()
        .with("d/old/a.jar", jar_of(&["A"]))
        .with("d/b-test.jar", jar_of(&["B"]))
        .with("d/w.war", war);
    assert_eq!(
        scratch.rows("d --exclude *-test.jar", "class"),
        ["A", "D", "E"]
    );
    assert_eq!(
        scratch.rows("d --exclude old --exclude gen/", "class"),
        ["B", "C", "E"]
    );
    assert_eq!(
        scratch.rows("d --exclude **/old/** --exclude w.war!/lib/*", "class"),
        ["B", "D", "E"]
    );
    assert_eq!(
        scratch.rows("d/old/a.jar d/b-test.jar --exclude old", "class"),
        ["B"]
    );
    assert_contains(&scratch.run("d --exclude *.?ar").stderr, "--exclude");
    assert_contains(&scratch.error("d --exclude ["), "--exclude");
}

#[test]
fn file_lists_read_the_same_however_they_are_saved() {
    let scratch = Scratch::empty()
        .with("a b.jar", jar_of(&["A"]))
        .with("é.jar", jar_of(&["B"]));
    let utf16: Vec<u8> = "\u{feff}a b.jar\r\né.jar\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let lists = [
        "a b.jar\né.jar\n",
        "\u{feff}a b.jar\r\n\r\né.jar",
        "a b.jar\0é.jar\0",
        "\"a b.jar\"\n é.jar \n",
    ];
    for list in lists.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        scratch.write("list", list);
        assert_eq!(scratch.rows("--files-from list", "class"), ["A", "B"]);
        let stdin = std::fs::File::open(scratch.path("list")).unwrap();
        assert_eq!(
            rows(
                &Ran::of(
                    scratch
                        .command("--files-from - --columns class")
                        .stdin(stdin)
                )
                .stdout
            ),
            ["A", "B"]
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_each_file_is_scanned_once() {
    let scratch = Scratch::empty()
        .with("d/z.jar", jar_of(&["A"]))
        .with("other/b.jar", jar_of(&["B"]));
    for (link, target) in [
        ("d/a.jar", "z.jar"),
        ("d/loop", "."),
        ("d/out", "../other"),
        ("other/back", "../d"),
        ("d/dead", "no"),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    assert_eq!(
        scratch.rows("d", "class,jar"),
        ["A d/z.jar", "B d/out/b.jar"]
    );
    std::os::unix::fs::symlink("no", scratch.path("d/dead.jar")).unwrap();
    assert_contains(&scratch.error("d"), "d/dead.jar: ");
}

#[cfg(target_os = "linux")]
#[test]
fn paths_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let name = std::ffi::OsStr::from_bytes;
    let scratch = Scratch::empty()
        .with(name(b"\xFE.jar"), jar_of(&["A"]))
        .with(name(b"\xFF.jar"), jar_of(&["B"]));
    assert_eq!(scratch.rows(". --table jars", "classes"), ["1", "1"]);
    assert_eq!(
        scratch
            .with("list", b"./\xFF.jar\n")
            .rows("--files-from list", "class"),
        ["B"]
    );
}

#[test]
fn finding_no_class_is_said() {
    let ran = Scratch::empty()
        .with("x.jar", jar(&[("A.java", Vec::new())]))
        .run("x.jar");
    assert_eq!(
        (ran.code, ran.stderr.as_str()),
        (0, "jarscan: warning: no class files were found\n")
    );
}

/// Wide and deep enough that several levels are listed at once, more than once.
#[test]
fn files_are_found_level_by_level_and_by_name() {
    let scratch = Scratch::empty();
    let mut expected = Vec::new();
    for top in 0..100 {
        for below in ["", "a/", "a/b/", "a/b/c/", "a/b/c/d/", "a-b/", "z/y/"] {
            let name = format!("{top}/{below}M.class");
            scratch.write(&name, "");
            scratch.write(format!("{top}/{below}Left/out/M.class"), "");
            expected.push(scratch.path(name));
        }
    }
    expected.sort_by_key(|path| (path.components().count(), path.clone()));

    let exclude = jarscan::input::Exclude::new(["Left"]).unwrap();
    let roots = [scratch.path(""), scratch.path("7/a")];
    let (files, problems) = jarscan::input::find(&roots, &exclude);
    let found: Vec<_> = files.into_iter().map(|file| file.path).collect();
    assert_eq!(found, expected);
    assert_eq!(problems, []);
}

#[test]
fn a_folder_keeps_the_spelling_that_it_was_given() {
    let scratch = Scratch::empty().with("lib/A.class", "");
    let root = scratch.path("lib/.");
    let (files, _) = jarscan::input::find(std::slice::from_ref(&root), &Default::default());
    assert_eq!(files[0].path.as_os_str(), root.join("A.class").as_os_str());
}

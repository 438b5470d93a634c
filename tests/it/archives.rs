//! The shapes that archives come in, and the artifacts that they name.

use std::io::{Cursor, Write};

use crate::fixtures::{big, find, jar, jar_of, stored};
use crate::run::Scratch;

#[test]
fn jar_says_where_a_class_lives() {
    let war = jar(&[
        ("WEB-INF/classes/p/A.class", big("p/A")),
        (
            "WEB-INF/lib/x.jar",
            jar(&[
                ("p/B.class", big("p/B")),
                ("META-INF/versions/21/p/B.class", big("p/B")),
            ]),
        ),
        ("some/other/Name.class", big("p/C")),
    ]);
    assert_eq!(
        Scratch::empty()
            .with("e.ear", stored(&[("a.war", war)]))
            .rows("e.ear", "class,jar"),
        [
            "p.A e.ear!/a.war!/WEB-INF/classes",
            "p.B e.ear!/a.war!/WEB-INF/lib/x.jar",
            "p.B e.ear!/a.war!/WEB-INF/lib/x.jar!/META-INF/versions/21",
            "p.C e.ear!/a.war"
        ]
    );
}

/// More entries than a 16-bit count holds, with a class at either end.
fn crowded() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for n in 0..=65_540 {
        let is_class = n % 65_540 == 0;
        zip.start_file(
            format!("{n}{}", if is_class { ".class" } else { "" }),
            options,
        )
        .unwrap();
        zip.write_all(&if is_class {
            big(&format!("C{n}"))
        } else {
            Vec::new()
        })
        .unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn zip64_launch_scripts_and_wrapped_counts() {
    let zip64 = crowded();
    let script = &b"#!/bin/sh\nexec java -jar \"$0\"\n"[..];
    let end = find(&zip64, b"PK\x05\x06", 0);
    let mut wrapped = [&zip64[..find(&zip64, b"PK\x06\x06", 0)], &zip64[end..]].concat();
    let counts = wrapped.len() - 14;
    let directory_size = (counts - 8 - find(&zip64, b"PK\x01\x02", 0)) as u32;
    wrapped[counts..counts + 8]
        .copy_from_slice(&[[5, 0, 5, 0], directory_size.to_le_bytes()].concat());
    for bytes in [
        [script, &zip64].concat(),
        [script, &wrapped].concat(),
        zip64,
        wrapped,
    ] {
        assert_eq!(
            Scratch::empty().with("x.jar", bytes).rows("x.jar", "class"),
            ["C0", "C65540"]
        );
    }
}

#[test]
fn duplicate_entries_both_count() {
    let mut bytes = stored(&[("A.class", big("First")), ("B.class", big("Second"))]);
    for _ in 0..2 {
        let at = find(&bytes, b"B.class", 0);
        bytes[at] = b'A';
    }
    assert_eq!(
        Scratch::empty().with("x.jar", bytes).rows("x.jar", "class"),
        ["First", "Second"]
    );
}

#[test]
fn artifacts_from_cache_layouts() {
    let pom = "<project><parent><groupId>acme.repository</groupId></parent><groupId>repository</groupId></project>";
    let scratch = Scratch::empty()
        .with(
            ".m2/repository/junit/junit/3.8/junit-3.8-tests.jar",
            jar_of(&["A"]),
        )
        .with(
            ".m2/repository/org/x/y/2-SNAPSHOT/y-2-20240101.120000-31-linux.jar",
            jar_of(&["B"]),
        )
        .with(
            ".gradle/caches/modules-2/files-2.1/org.x/z/1.0/0a1b/z-1.0-all.jar",
            jar_of(&["C"]),
        )
        .with("mirror/acme/repository/w/1/w-1.jar", jar_of(&["D"]))
        .with("mirror/acme/repository/w/1/w-1.pom", pom)
        .with("downloads/tool/1/tool-1.jar", jar_of(&["E"]));
    let expected = [
        "junit:junit:3.8:tests",
        "org.x:y:2-SNAPSHOT:linux",
        "org.x:z:1.0:all",
        "acme.repository:w:1",
        "",
    ];
    assert_eq!(scratch.rows(".", "artifact"), expected);
    assert_eq!(
        scratch.rows(".m2/repository/org/x/../../junit", "artifact"),
        expected[..1]
    );
    assert_eq!(
        scratch.rows(
            ".m2/repository/org/x/y mirror/acme/repository/w/1/w-1.jar",
            "artifact"
        ),
        [expected[1], expected[3]]
    );
}

#[test]
fn artifacts_from_properties_are_never_guessed() {
    let properties = |name: &str| {
        let text = format!("#made by Maven\r\nversion=1.2\r\ngroupId=g\r\nartifactId={name}\r\n");
        (
            format!("META-INF/maven/g/{name}/pom.properties"),
            text.into_bytes(),
        )
    };
    let class = ("A.class".to_owned(), big("A"));
    let scratch = Scratch::empty()
        .with("a-own.jar", jar(&[properties("own"), class.clone()]))
        .with(
            "b-shaded.jar",
            jar(&[properties("one"), properties("two"), class.clone()]),
        )
        .with(
            "c-other-1.2.3.jar",
            jar(&[properties("own"), class.clone()]),
        )
        .with(
            "d-all.jar",
            jar(&[
                properties("own"),
                class,
                ("g/B.class".to_owned(), big("g/B")),
            ]),
        );
    assert_eq!(scratch.rows(".", "artifact"), ["g:own:1.2", "", "", "", ""]);
}

#[test]
fn shared_extensions_are_opened_if_they_are_zips() {
    let ear = jar(&[
        ("adapter.rar", jar_of(&["A"])),
        ("photos.rar", b"Rar!".to_vec()),
    ]);
    assert_eq!(
        Scratch::empty()
            .with("x.ear", ear)
            .with("web.har", "{}")
            .rows(".", "class"),
        ["A"]
    );
}

//! What `fix` does to files, folders and archives. The `zip` crate reads the results.

use std::fs;
use std::io::{Cursor, Read, Write};

use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::fixtures::{self, additions, big, class_with_code, jar, stored};
use crate::run::{Scratch, assert_contains, repository, rows};

/// A class whose method `run` has 9002 bytes.
fn huge(name: &str) -> Vec<u8> {
    class_with_code(name, &[("run", "(I)I", &additions(3000))])
}

fn huge_jar() -> Vec<u8> {
    jar(&[("p/A.class", huge("p/A"))])
}

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    fs::read(scratch.path(name)).unwrap()
}

#[derive(Debug, PartialEq)]
struct Entry {
    name: String,
    method: CompressionMethod,
    time: Option<zip::DateTime>,
    stored: Vec<u8>,
    contents: Vec<u8>,
}

/// Reading checks each entry's checksum.
fn entries(archive: &[u8]) -> Vec<Entry> {
    let mut zip = ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut entries = Vec::new();
    for position in 0..zip.len() {
        let mut stored = Vec::new();
        zip.by_index_raw(position)
            .unwrap()
            .read_to_end(&mut stored)
            .unwrap();
        let mut file = zip.by_index(position).unwrap();
        let mut contents = Vec::new();
        file.read_to_end(&mut contents).unwrap();
        entries.push(Entry {
            name: file.name().unwrap().to_string(),
            method: file.compression(),
            time: file.last_modified(),
            stored,
            contents,
        });
    }
    entries
}

fn names(archive: &[u8]) -> Vec<String> {
    entries(archive)
        .into_iter()
        .map(|entry| entry.name)
        .collect()
}

#[track_caller]
fn assert_nothing_huge(scratch: &Scratch, path: &str) {
    let left = scratch.rows(&format!("{path} --freq-inline 8001"), "class");
    assert_eq!(left, [""; 0]);
}

/// Two huge classes, one stored and one deflated, among entries that must stay.
fn mixed<W: Write + std::io::Seek>(mut zip: ZipWriter<W>, is_zip64: bool) -> W {
    let contents = [
        ("z.txt", Deflated, b"first".to_vec()),
        ("p/A.class", Deflated, huge("p/A")),
        ("p/Small.class", Deflated, big("p/Small")),
        ("p/B.class", Stored, huge("p/B")),
        ("a.txt", Stored, b"last".to_vec()),
    ];
    for (day, (name, method, bytes)) in (1..).zip(contents) {
        let time = zip::DateTime::from_date_and_time(2020, 2, day, 3, 4, 6).unwrap();
        let options = SimpleFileOptions::default()
            .compression_method(method)
            .last_modified_time(time)
            .large_file(is_zip64);
        zip.start_file(name, options).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.set_comment("the comment").unwrap();
    zip.finish().unwrap()
}

const SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\"\n";

#[test]
fn only_the_changed_entries_of_an_archive_change() {
    let seekable = |prefix: &[u8], is_zip64| {
        let mut out = Cursor::new(Vec::new());
        out.write_all(prefix).unwrap();
        mixed(ZipWriter::new(out), is_zip64).into_inner()
    };
    let streamed = |is_zip64| mixed(ZipWriter::new_stream(Vec::new()), is_zip64).into_inner();
    let shapes = [
        ("plain", seekable(b"", false)),
        ("zip64", seekable(b"", true)),
        ("descriptors", streamed(false)),
        ("zip64 descriptors", streamed(true)),
        ("absolute offsets", seekable(SCRIPT, false)),
        ("relative offsets", [SCRIPT, &seekable(b"", false)].concat()),
    ];
    for (shape, original) in shapes {
        let scratch = Scratch::empty().with("x.jar", &original);
        let fixes = scratch.rows("fix x.jar --into out", "class,size,outcome");
        assert_eq!(fixes, ["p.A 9002 split", "p.B 9002 split"], "{shape}");
        assert_nothing_huge(&scratch, "out");

        let fixed = bytes(&scratch, "out/x.jar");
        assert_eq!(fixed.starts_with(SCRIPT), original.starts_with(SCRIPT));
        assert!(fixed.ends_with(b"the comment"), "{shape}");
        assert_eq!(names(&fixed), names(&original), "{shape}");
        for (old, new) in entries(&original).iter().zip(entries(&fixed)) {
            assert_eq!((old.method, old.time), (new.method, new.time), "{shape}");
            let is_huge = old.contents.len() > 9000;
            assert_eq!(old.stored != new.stored, is_huge, "{shape}: {}", old.name);
        }
    }
}

#[test]
fn nested_jars_and_variants_are_fixed_alike_on_any_threads_and_only_once() {
    let library = jar(&[
        ("p/A.class", huge("p/A")),
        ("META-INF/versions/11/p/A.class", huge("p/A")),
    ]);
    let war = stored(&[
        ("lib/a.jar", library),
        ("lib/b.jar", fixtures::jar_of(&["q/B"])),
    ]);
    let scratch = Scratch::empty().with("x.ear", jar(&[("x.war", war.clone())]));
    assert_eq!(
        scratch.rows("fix x.ear --into one -j 1", "outcome"),
        ["split"; 2]
    );
    scratch.stdout("fix x.ear --into many -j 8");
    assert_nothing_huge(&scratch, "one");
    assert!(scratch.rows("fix one --into again", "outcome").is_empty());

    let fixed = bytes(&scratch, "one/x.ear");
    assert_eq!(fixed, bytes(&scratch, "many/x.ear"));
    assert_eq!(fixed, bytes(&scratch, "again/x.ear"));
    let libraries = entries(&entries(&fixed)[0].contents);
    assert_eq!(libraries[0].method, Stored);
    assert_eq!(libraries[1], entries(&war)[1]);
}

#[test]
fn entries_with_one_name_are_each_fixed() {
    let other = jar(&[("p/B.class", huge("p/B"))]);
    let mut fat = stored(&[("one.jar", huge_jar()), ("two.jar", other)]);
    for _ in 0..2 {
        let at = fixtures::find(&fat, b"two.jar", 0);
        fat[at..at + 3].copy_from_slice(b"one");
    }
    let scratch = Scratch::empty().with("x.jar", fat);
    assert_eq!(
        scratch.rows("fix x.jar --in-place", "class"),
        ["p.A", "p.B"]
    );
    assert_nothing_huge(&scratch, "x.jar");
}

#[test]
fn into_gets_every_file_of_every_input() {
    let scratch = Scratch::empty()
        .with("classes/p/A.class", huge("p/A"))
        .with("classes/p/text.properties", "a=b")
        .with("lib/small.jar", fixtures::jar_of(&["q/B"]))
        .with("lib/skipped.jar", huge_jar())
        .with("deep/down/x.jar", huge_jar());
    let fixes = scratch.rows(
        "fix classes lib/ deep/down/x.jar --into out/new --exclude skipped.jar",
        "jar",
    );
    assert_eq!(fixes, ["classes", "deep/down/x.jar"]);
    assert_nothing_huge(&scratch, "out/new/p/A.class out/new/x.jar");
    assert_eq!(scratch.read("out/new/p/text.properties"), "a=b");
    assert_eq!(bytes(&scratch, "out/new/skipped.jar"), huge_jar());
    assert_eq!(
        bytes(&scratch, "out/new/small.jar"),
        bytes(&scratch, "lib/small.jar")
    );
    assert_eq!(bytes(&scratch, "classes/p/A.class"), huge("p/A"));
}

#[test]
fn nothing_is_written_on_a_dry_run_or_after_a_mistake() {
    let scratch = Scratch::empty()
        .with("a/x.jar", huge_jar())
        .with("b/x.jar", huge_jar());
    for (arguments, message) in [
        ("a", "--into DIR, --in-place"),
        ("a --into out --in-place", "cannot be used with"),
        ("a b --into out", "would both be copied"),
        ("a/x.jar --into a", "this is an input"),
        ("a --into a", "within the input"),
        ("a --into out/../a/out", "within the input"),
        ("a --into b/x.jar", "takes a folder"),
        ("a --into b -o b/x.jar --format csv", "two outputs"),
        (
            "a --into out --method A.rum",
            "no method with code matches 'A.rum'",
        ),
    ] {
        assert_contains(&scratch.error(&format!("fix {arguments}")), message);
    }
    for flags in ["", "--into out", "--in-place"] {
        assert_eq!(
            scratch.rows(&format!("fix a --dry-run {flags}"), "outcome"),
            ["split"]
        );
    }
    assert!(!scratch.path("out").exists() && !scratch.path("a/out").exists());
    assert_eq!(bytes(&scratch, "a/x.jar"), huge_jar());
    assert_eq!(bytes(&scratch, "b/x.jar"), huge_jar());
}

#[test]
fn flags_choose_the_methods() {
    let code = additions(200);
    let initializer = [[0x03, 0x3B].repeat(300), vec![0xB1]].concat();
    let methods = [
        ("run", "(I)I", &code[..]),
        ("run-a1B2c3D", "(I)I", &code[..]),
        ("walk", "(I)I", &code[..]),
        ("<clinit>", "()V", &initializer[..]),
    ];
    let scratch = Scratch::empty().with("p/A.class", class_with_code("p/A", &methods));
    let chosen = |flags: &str| scratch.rows(&format!("fix p --dry-run {flags}"), "method");
    assert!(chosen("").is_empty());
    assert!(chosen("--freq-inline 602").is_empty());
    assert_eq!(chosen("--freq-inline 325").len(), 3);
    assert_eq!(chosen("--freq-inline 325 --include-clinit").len(), 4);
    assert_eq!(
        chosen("--freq-inline 325 --method A.run --method A.walk"),
        ["run", "walk"]
    );
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_and_lead_to_no_harm() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let scratch = Scratch::empty()
        .with("store/x.jar", huge_jar())
        .with("lib/small.jar", fixtures::jar_of(&["q/B"]))
        .with("out/other.txt", "");
    let metadata = |name: &str| fs::symlink_metadata(scratch.path(name)).unwrap();
    fs::set_permissions(
        scratch.path("store/x.jar"),
        fs::Permissions::from_mode(0o751),
    )
    .unwrap();
    for link in ["lib/x.jar", "lib/y.jar", "out/x.jar"] {
        symlink("../store/x.jar", scratch.path(link)).unwrap();
    }
    symlink("lib", scratch.path("alias")).unwrap();
    assert_contains(
        &scratch.error("fix lib --into alias/out"),
        "within the input",
    );
    assert_contains(&scratch.error("fix lib --into store"), "this is an input");

    scratch.stdout("fix lib --into out");
    assert_eq!(bytes(&scratch, "store/x.jar"), huge_jar());
    assert_nothing_huge(&scratch, "out/x.jar out/y.jar");
    assert_eq!(metadata("out/x.jar").mode() & 0o777, 0o751);

    let untouched = metadata("lib/small.jar").ino();
    scratch.stdout("fix lib --in-place");
    assert_nothing_huge(&scratch, "store");
    assert!(metadata("lib/x.jar").is_symlink());
    assert_eq!(metadata("store/x.jar").mode() & 0o777, 0o751);
    assert_eq!(metadata("lib/small.jar").ino(), untouched);
}

const MAIN_SECTION: &str = "Manifest-Version: 1.0\r\nBuild-Digest: mine\r\n\r\n";

fn signed(name: &str, contents: Vec<u8>) -> Vec<u8> {
    let manifest = format!(
        "{MAIN_SECTION}Name: p/A.cl\r\n ass\r\nSHA-512-Digest: abc\r\n def\r\n\r\n\
        Name: p/\r\nSHA1-Digest: abc\r\nSealed: true\r\n\r\n"
    );
    jar(&[
        ("META-INF/MANIFEST.MF", manifest.into_bytes()),
        ("META-INF/KEY.SF", b"digests".to_vec()),
        ("META-INF/KEY.RSA", b"block".to_vec()),
        (name, contents),
    ])
}

#[test]
fn a_signature_goes_only_when_asked_and_only_from_a_jar_that_changes() {
    let scratch = Scratch::empty()
        .with("lib/huge.jar", signed("p/A.class", huge("p/A")))
        .with("lib/outer.jar", signed("inner.jar", huge_jar()))
        .with("lib/small.jar", signed("p/A.class", big("p/A")));
    let ran = scratch.run("fix lib --into kept --columns outcome");
    assert_eq!(
        (ran.code, rows(&ran.stdout)),
        (0, vec!["kept".to_owned(); 2])
    );
    assert_contains(
        &ran.stderr,
        "p.A.run stays at 9002 bytes: its jar is signed",
    );
    assert_eq!(
        bytes(&scratch, "kept/huge.jar"),
        bytes(&scratch, "lib/huge.jar")
    );

    scratch.stdout("fix lib --into out --drop-signatures");
    assert_nothing_huge(&scratch, "out");
    assert_eq!(
        bytes(&scratch, "out/small.jar"),
        bytes(&scratch, "lib/small.jar")
    );
    assert_eq!(
        names(&bytes(&scratch, "out/outer.jar")),
        ["META-INF/MANIFEST.MF", "inner.jar"]
    );
    let manifest = &entries(&bytes(&scratch, "out/huge.jar"))[0].contents;
    assert_eq!(
        String::from_utf8_lossy(manifest),
        format!("{MAIN_SECTION}Name: p/\r\nSealed: true\r\n\r\n")
    );
}

#[test]
fn unreadable_input_is_a_problem_and_is_copied() {
    let mut cut = huge_jar();
    cut.truncate(fixtures::find(&cut, b"PK\x01\x02", 0));
    let partly = jar(&[("Bad.class", b"junk".to_vec()), ("p/B.class", huge("p/B"))]);
    let scratch = Scratch::empty()
        .with("lib/cut.jar", &cut)
        .with("lib/page.jar", "<html>")
        .with("lib/partly.jar", partly);
    let ran = scratch.run("fix lib --into out --columns class,outcome,reason");
    assert_eq!(ran.code, 2);
    assert_eq!(
        rows(&ran.stdout),
        ["p.A kept its archive is damaged", "p.B split "]
    );
    assert_eq!(bytes(&scratch, "out/cut.jar"), cut);
    assert_eq!(scratch.read("out/page.jar"), "<html>");
    assert_eq!(
        entries(&bytes(&scratch, "out/partly.jar"))[0].contents,
        b"junk"
    );
}

#[test]
fn a_method_in_a_file_that_cannot_be_written_does_not_count_as_split() {
    let scratch = Scratch::empty()
        .with("x.jar", huge_jar())
        .with("out/x.jar/file", "");
    let ran = scratch.run("fix x.jar --into out --columns outcome,reason");
    assert_eq!(ran.code, 2);
    assert_eq!(rows(&ran.stdout), ["kept its file could not be written"]);
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 1);
}

#[test]
fn a_log_that_is_of_no_use_is_named() {
    let log = |name: &str| fs::read(repository("tests/data/jit").join(name)).unwrap();
    let scratch = Scratch::empty()
        .with("a.jar", huge_jar())
        .with("jit.xml", log("log-compilation.xml"))
        .with("jit.txt", "    100    1       3       a.B::c (5 bytes)\n");
    let of_another_program = scratch.run("fix a.jar --dry-run --jit jit.xml");
    assert_eq!(of_another_program.code, 0);
    assert_contains(
        &of_another_program.stderr,
        "no branch counts for 1 of the 1",
    );
    assert_contains(&of_another_program.stderr, "-XX:-DontCompileHugeMethods");
    let error = |log: &str| scratch.error(&format!("fix a.jar --in-place --jit {log}"));
    assert_contains(&error("jit.txt"), "jit.txt: it holds no branch counts");
    assert_contains(&error("typo.xml"), "typo.xml");
    assert_eq!(bytes(&scratch, "a.jar"), huge_jar());
}

#[cfg(unix)]
#[test]
fn a_file_that_root_replaces_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown};
    let scratch = Scratch::empty().with("a.jar", huge_jar());
    // For other users the file stays their own.
    let _ = chown(scratch.path("a.jar"), Some(1234), Some(1235));
    let owner = || fs::metadata(scratch.path("a.jar")).map(|file| (file.uid(), file.gid()));
    let before = owner().unwrap();
    assert_eq!(scratch.rows("fix a.jar --in-place", "outcome"), ["split"]);
    assert_eq!(owner().unwrap(), before);
}

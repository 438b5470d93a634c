//! Formats, flags that shape them, and output files.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::fixtures::class;
use crate::run::{Scratch, assert_contains, sample};

pub const ODD_NAMES: [&str; 11] = [
    "=1+1",
    "+a",
    "-a",
    "@a",
    "\ta",
    "\ra",
    "a\"b,c",
    "a\nb\0",
    "NaN",
    "1.10",
    "\u{1b}[2J\u{9b}é😀",
];

pub fn odd_names() -> Scratch {
    let methods: Vec<_> = ODD_NAMES.into_iter().zip((400..500).rev()).collect();
    Scratch::empty().with("Odd.class", class("Odd", &methods))
}

#[test]
fn columns_header_and_delimiter() {
    let scratch = Scratch::empty().with("Foo.class", class("com/acme/Foo", &[("bar", 412)]));
    assert_eq!(
        scratch.stdout("Foo.class --columns class,method,size --no-header"),
        "\"com.acme.Foo\",\"bar\",412\n"
    );
    assert_eq!(
        scratch.stdout("Foo.class --columns size,source --delimiter ;"),
        "\"size\";\"source\"\n412;\"\"\n"
    );
    assert_contains(
        &scratch.error("Foo.class --columns sise"),
        "choose from class, method, size",
    );
    assert_contains(
        &scratch.error("Foo.class --table jar"),
        "choose from methods, jars",
    );
    assert_contains(&scratch.error("Foo.class --delimiter 1"), "--delimiter");
}

#[test]
fn csv_quotes_all_text_and_disarms_formulas() {
    assert_eq!(
        odd_names().stdout("Odd.class --columns method --no-header"),
        "\"'=1+1\"\n\"'+a\"\n\"'-a\"\n\"'@a\"\n\"'\ta\"\n\"'\ra\"\n\"a\"\"b,c\"\n\"a\nb\0\"\n\"NaN\"\n\"1.10\"\n\"\u{1b}[2J\u{9b}é😀\"\n"
    );
}

#[test]
fn json_keeps_names_exact_and_holds_every_table() {
    let report = odd_names()
        .run("Odd.class --format json --columns method")
        .json();
    assert_eq!(
        report["methods"],
        json!(ODD_NAMES.map(|name| json!({"method": name})))
    );
    let jar = json!({"jar": ".", "artifact": null, "classes": 1, "methods": 11, "listed": 11, "largest": 499});
    assert_eq!(
        (&report["jars"], &report["problems"]),
        (&json!([jar]), &json!([]))
    );
}

#[test]
fn the_extension_picks_the_format() {
    let scratch = Scratch::new();
    for (file, flags) in [
        ("a.csv", ""),
        ("a.JSON", "--format json"),
        ("a.tsv", "--delimiter tab"),
        ("a.txt", "--format table"),
    ] {
        assert_eq!(scratch.stdout(&format!("app.jar -o {file}")), "");
        assert_eq!(
            scratch.read(file),
            scratch.stdout(&format!("app.jar {flags}"))
        );
    }
    assert_contains(&scratch.error("app.jar -o a.doc"), "--format");
    assert_contains(
        &scratch.error("app.jar -o no/a.csv"),
        "folder does not exist",
    );
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = Scratch::new().with("list.csv", "app.jar");
    for arguments in [
        "app.jar -o ./app.jar --format csv",
        ". -o app.jar --format csv",
        "--files-from list.csv -o list.csv",
        "app.jar --exclude app.jar -o app.jar --format csv",
    ] {
        assert_contains(&scratch.error(arguments), "this is an input");
    }
    assert_eq!(
        (
            std::fs::read(scratch.path("app.jar")).unwrap(),
            scratch.read("list.csv")
        ),
        (sample("app.jar"), "app.jar".into())
    );
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let scratch = Scratch::empty().with("old.csv", "old");
    let failed = jarscan::replace::replace(&scratch.path("old.csv"), |out| {
        out.write_all(&[b'x'; 100_000])?;
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert!(failed.is_err());
    assert_eq!(
        (
            scratch.read("old.csv"),
            scratch.path("").read_dir().unwrap().count()
        ),
        ("old".into(), 1)
    );
}

#[test]
fn quiet_prints_only_errors() {
    let scratch = Scratch::new();
    assert_eq!(scratch.stdout("-q app.jar"), "");
    assert_contains(&scratch.error("-q gone.jar app.jar -o a.csv"), "gone.jar");
    assert_eq!(scratch.read("a.csv"), scratch.stdout("app.jar"));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let scratch = Scratch::empty().with("A.class", class("A", &vec![("m", 1); 20_000]));
    for format in ["csv", "json", "table"] {
        let mut command = scratch.command(&format!("--freq-inline 1 A.class --format {format}"));
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 10])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &[][..])
        );
    }
}

#[test]
fn a_mistyped_input_keeps_the_last_report() {
    let scratch = Scratch::new().with("big.csv", "good");
    assert_contains(&scratch.error("ap.jar -o big.csv"), "left as it was");
    assert_eq!(scratch.read("big.csv"), "good");
}

#[test]
fn a_mistyped_column_is_refused_before_the_scan() {
    assert!(
        !Scratch::new()
            .error("gone.jar --columns sise")
            .contains("gone.jar")
    );
}

#[cfg(unix)]
#[test]
fn a_stream_is_added_to_and_not_replaced() {
    let scratch = Scratch::new().with("log", "before\n");
    let log = std::fs::File::options()
        .append(true)
        .open(scratch.path("log"))
        .unwrap();
    assert!(
        scratch
            .command("app.jar --columns size --top 1 -o /dev/stderr")
            .stderr(log)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(scratch.read("log"), "before\n\"size\"\n354\n");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_new_file_is_followed() {
    let scratch = Scratch::new().with("out/other", "");
    std::os::unix::fs::symlink("target.csv", scratch.path("out/link.csv")).unwrap();
    scratch.stdout("app.jar --columns size --top 1 -o out/link.csv");
    assert_eq!(scratch.read("out/target.csv"), "\"size\"\n354\n");
}

#[test]
fn one_long_name_does_not_widen_every_row_of_a_text_file() {
    let long = "m".repeat(5000);
    let scratch = Scratch::empty().with(
        "A.class",
        crate::fixtures::class("A", &[(&long, 500), ("short", 400)]),
    );
    let text = scratch.stdout("A.class --format table --no-header --columns method,size");
    assert_eq!(text, format!("{long}   500\n{:100}   400\n", "short"));
}

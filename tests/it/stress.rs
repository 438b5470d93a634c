//! Hostile input and a hostile system: the right answer, or a refusal that names the limit.

use std::io::Write;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::fixtures::*;
use crate::run::{BINARY, Ran, Scratch, assert_contains, rows};

/// Runs under `ulimit` settings, and within 1 GB and 60 s of processor time.
fn limited(scratch: &Scratch, settings: &str, arguments: &str) -> Ran {
    let script =
        format!("ulimit -v 1000000; ulimit -t 60; {settings}; exec \"$0\" -j 2 {arguments}");
    Ran::of(scratch.program("sh").args(["-c", &script, BINARY]))
}

#[track_caller]
fn assert_refused(scratch: &Scratch, arguments: &str, cause: &str) {
    let ran = limited(scratch, ":", arguments);
    assert_eq!(ran.code, 2, "{}", ran.stderr);
    assert_contains(&ran.stderr, cause);
}

/// A jar whose one entry inflates to `mebibytes` of zeros, and declares `declared` bytes.
fn bomb(name: &str, mebibytes: usize, declared: u32) -> Vec<u8> {
    let mut deflater = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    let mut block = || {
        deflater
            .write_all(&[0; 1 << 20])
            .and_then(|()| deflater.flush())
            .unwrap();
        std::mem::take(deflater.get_mut())
    };
    let (first, repeated) = (block(), block());
    let data = [first, repeated.repeat(mebibytes - 1), vec![3, 0]].concat();
    const METHOD_FIELD: usize = 10;
    patch_directory(
        patch_directory(stored(&[(name, data)]), 0, METHOD_FIELD, 8),
        0,
        INFLATED_FIELD,
        declared,
    )
}

#[test]
fn bombs_and_false_sizes() {
    let scratch = Scratch::empty()
        .with("class.jar", bomb("A.class", 2000, 2000 << 20))
        .with("nested.jar", bomb("a.jar", 2000, 2000 << 20))
        .with("modest.jar", bomb("A.class", 2000, 1000))
        .with(
            "boastful.jar",
            patch_directory(
                jar(&[("a.jar", jar_of(&["A"]))]),
                0,
                INFLATED_FIELD,
                250 << 20,
            ),
        );
    assert_refused(&scratch, "class.jar", "limit of 64 MiB");
    assert_refused(&scratch, "nested.jar", "expansion limit");
    assert_refused(&scratch, "modest.jar", "does not hold the 1000 bytes");
    assert_refused(&scratch, "boastful.jar", "does not hold the");
}

#[test]
fn overlapping_entries_are_read_once() {
    let one = jar_of(&["A"]);
    let (directory, end) = (find(&one, b"PK\x01\x02", 0), find(&one, b"PK\x05\x06", 0));
    let scratch = Scratch::empty().with(
        "x.jar",
        [
            &one[..directory],
            &one[directory..end].repeat(10_000),
            &one[end..],
        ]
        .concat(),
    );
    let ran = limited(&scratch, ":", "x.jar --columns class");
    assert_eq!((ran.code, rows(&ran.stdout)), (2, vec!["A".to_owned()]));
    assert_contains(&ran.stderr, "overlaps another");
}

#[test]
fn the_largest_and_most_tangled_methods() {
    let branch = |distance: i16| [&[0x1A, 0x99][..], &distance.to_be_bytes()].concat();
    let backwards: Vec<u8> = (0..16_383)
        .flat_map(|n: i16| branch(-1 - 4 * (n / 2)))
        .chain([0, 0, 0xB1])
        .collect();
    let throws = [
        [branch(5), vec![0x01, 0xBF]].concat().repeat(10_922),
        vec![0, 0, 0xB1],
    ]
    .concat();
    // Each switch has only a default, which is as far away as it can be.
    let switch = |n: i32| {
        [
            &[0, 0, 0x1A, 0xAB][..],
            &(65_534 - 12 * n - 3).to_be_bytes(),
            &[0; 4],
        ]
        .concat()
    };
    let switches: Vec<u8> = (0..5461).flat_map(switch).chain([0, 0, 0xB1]).collect();
    let two_billion_cases = [
        0xAA, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x7F, 0xFF, 0xFF, 0xFF,
    ];
    let methods = [
        ("backwards", "(I)V", &backwards[..]),
        ("throws", "(I)V", &throws),
        ("switches", "(I)V", &switches),
        ("cases", "()V", &two_billion_cases),
    ];
    let scratch = Scratch::empty().with("A.class", class_with_code("A", &methods));
    let why = limited(
        &scratch,
        ":",
        "--why A.class --columns method,other,throw_path",
    );
    assert_eq!(
        rows(&why.stdout),
        ["backwards 65535 0", "switches  ", "throws 43691 21844"]
    );
    assert_eq!(why.stderr.matches("switches").count(), 0);
    let tangled = |command: &str| {
        let ran = limited(&scratch, ":", command);
        (rows(&ran.stdout), ran.stderr.contains("switches"))
    };
    assert_eq!(
        tangled("explain switches A.class --table suggestions --columns kind"),
        (vec!["too-tangled".to_owned(), "fix".to_owned()], false)
    );
    let (methods, has_problem) = tangled("check A.class --columns method");
    assert_eq!((methods.len(), has_problem), (3, false));
    assert_refused(
        &scratch,
        "explain cases A.class",
        "runs past the end of its method",
    );
}

/// The class `A` with `count` times `try { ... } catch (Throwable e) {}` in its method `m`, laid out as by javac.
fn try_statements(count: u16) -> Vec<u8> {
    // Three bytes of body, a `goto` past the handler, and the handler's `astore_0`.
    let statement = [0, 0, 0, 0xA7, 0, 4, 0x4B];
    let code = [statement.repeat(count.into()), vec![0xB1]].concat();
    let mut table = vec![count];
    for start in (0..count).map(|number| 7 * number) {
        table.extend([start, start + 3, start + 6, 0]);
    }
    let mut class = class_with_code("A", &[("m", "()V", &code)]);
    // The class ends in three empty lists: handlers, the code's attributes and its own.
    let table_start = class.len() - 6;
    let length_start = table_start - code.len() - 12;
    let length = code.len() as u32 + 12 + 8 * u32::from(count);
    class[length_start..length_start + 4].copy_from_slice(&length.to_be_bytes());
    class.splice(
        table_start..table_start + 2,
        table.into_iter().flat_map(u16::to_be_bytes),
    );
    class
}

#[test]
fn five_thousand_try_statements_cost_no_row() {
    let scratch = Scratch::empty().with("A.class", try_statements(5000));
    for (command, code) in [("check", 1), ("--why", 0), ("explain A.m", 0)] {
        let ran = limited(&scratch, ":", &format!("{command} A.class --columns size"));
        assert_eq!(
            (ran.code, rows(&ran.stdout)),
            (code, vec!["35001".to_owned()]),
            "{command}: {}",
            ran.stderr
        );
    }
    assert_contains(
        &limited(&scratch, ":", "check A.class").stdout,
        "too tangled",
    );
}

#[test]
fn an_endless_line() {
    for start in ["", "<hotspot_log>"] {
        let scratch = Scratch::empty().with("start", start);
        let script = "ulimit -v 1000000; { cat start; yes | tr -d '\\n'; } | \"$0\" -j 2 hot --jit /dev/stdin";
        assert_contains(
            &Ran::of(scratch.program("sh").args(["-c", script, BINARY])).stderr,
            "limit of 16 MiB",
        );
    }
}

#[test]
fn few_open_files_are_enough() {
    let (scratch, large) = (
        Scratch::empty(),
        stored(&[("padding", vec![0; 140_000]), ("A.class", big("A"))]),
    );
    (0..200).for_each(|n| scratch.write(format!("lib{}-{n}.jar", n % 5), &large));
    let ran = limited(&scratch, "ulimit -n 64", ".");
    assert_eq!(
        (ran.code, rows(&ran.stdout).len()),
        (0, 200),
        "{}",
        ran.stderr
    );
}

#[test]
fn threads_stay_within_the_limit_on_open_files() {
    let scratch = Scratch::empty();
    assert!(
        scratch
            .program("mkfifo")
            .arg("a.jar")
            .status()
            .unwrap()
            .success()
    );
    let mut shell = scratch.program("sh");
    shell
        .args(["-c", "ulimit -n 64; exec \"$0\" -q -j 200 a.jar", BINARY])
        .stderr(Stdio::null());
    let mut child = shell.spawn().unwrap();
    // The pipe opens once the scan has begun.
    let pipe = std::fs::File::options()
        .write(true)
        .open(scratch.path("a.jar"))
        .unwrap();
    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id()))
        .unwrap()
        .count();
    drop(pipe);
    child.wait().unwrap();
    assert!((2..=32).contains(&threads), "{threads}");
}

fn many_methods() -> Scratch {
    let names: Vec<_> = (0..20_000).map(|n| format!("m{n}")).collect();
    Scratch::empty().with(
        "A.class",
        class(
            "A",
            &names.iter().map(|name| (&name[..], 2)).collect::<Vec<_>>(),
        ),
    )
}

#[test]
fn a_full_disk_leaves_the_old_files() {
    let (scratch, old) = (many_methods(), "# jarscan baseline, version 1\n");
    for (file, arguments) in [
        ("a.csv", "-o a.csv"),
        ("a.xlsx", "-o a.xlsx"),
        ("a.html", "-o a.html"),
        ("b", "--baseline b --update-baseline"),
    ] {
        scratch.write(file, old);
        // Past this size, writes fail as they do on a full disk.
        let ran = limited(
            &scratch,
            "trap '' XFSZ; ulimit -f 64",
            &format!("check --freq-inline 1 A.class {arguments}"),
        );
        assert_eq!((ran.code, &*scratch.read(file)), (2, old), "{}", ran.stderr);
        assert_contains(&ran.stderr, "File too large");
        assert!(
            ran.stderr.lines().all(|line| line.starts_with("jarscan: ")),
            "{}",
            ran.stderr
        );
    }
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 5);
    assert_contains(
        &limited(&scratch, ":", "--freq-inline 1 A.class >/dev/full").stderr,
        "No space left",
    );
}

#[test]
fn a_signal_while_writing_leaves_the_old_file_and_no_other() {
    [Signal::INT, Signal::TERM, Signal::QUIT]
        .into_iter()
        .for_each(interrupt_while_writing);
}

fn interrupt_while_writing(signal: Signal) {
    let scratch = many_methods();
    (0..10).for_each(|n| {
        scratch.write(
            format!("{n}.class"),
            std::fs::read(scratch.path("A.class")).unwrap(),
        )
    });
    scratch.write("out/a.json", "old");
    let mut child = scratch
        .command("--freq-inline 1 . -o out/a.json")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let files = || {
        scratch
            .path("out")
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|file| file.metadata().is_ok_and(|about| about.len() > 0))
            .count()
    };
    while files() < 2 {
        assert!(
            child.try_wait().unwrap().is_none(),
            "it finished before it could be interrupted"
        );
    }
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!((scratch.read("out/a.json"), files()), ("old".into(), 1));
}

#[test]
fn an_unreadable_folder_is_a_problem_and_a_protected_file_stays() {
    use std::os::unix::{fs::PermissionsExt, process::CommandExt};
    let scratch = Scratch::empty()
        .with("d/locked/a.jar", jar_of(&["A"]))
        .with("d/b.jar", jar_of(&["B"]));
    // Root can read anything, so another user runs a copy of the binary.
    assert!(
        scratch
            .program("cp")
            .args([BINARY, "jarscan"])
            .status()
            .unwrap()
            .success()
    );
    let set_mode = |name: &str, mode| {
        std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(mode)).unwrap()
    };
    ["", "d", "d/b.jar", "jarscan"]
        .iter()
        .for_each(|name| set_mode(name, 0o755));
    set_mode("d/locked", 0);
    let run = |arguments: &str| {
        let mut command = scratch.program(scratch.path("jarscan"));
        if rustix::process::geteuid().is_root() {
            command.uid(65_534);
        }
        Ran::of(command.args(arguments.split(' ')))
    };
    let ran = run("d --columns class");
    set_mode("d/locked", 0o755);
    assert_eq!((ran.code, rows(&ran.stdout)), (2, vec!["B".to_owned()]));
    assert_contains(&ran.stderr, "d/locked: Permission denied");

    scratch.write("out/a.csv", "old");
    set_mode("out", 0o777);
    set_mode("out/a.csv", 0o444);
    assert_contains(
        &run("d/b.jar -o out/a.csv").stderr,
        "out/a.csv: Permission denied",
    );
    assert_eq!(scratch.read("out/a.csv"), "old");
}

//! Logs and profiles as people really have them give what the clean file gives.

use std::fs::{self, File};
use std::io::Write;

use flate2::write::GzEncoder;

use crate::hot::logs;
use crate::run::{Ran, Scratch, assert_contains, rows};

const FINDINGS: &str = "class,method,size,sites,refusals,reason";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_kind_can_be_packed_or_piped() {
    let scratch = logs();
    for name in ["log-compilation.xml", "print-inlining.txt", "recording.jfr"] {
        let hot = |file: &str| format!("hot --jit {file} jit/workload.jar --columns {FINDINGS}");
        let clean = scratch.stdout(&hot(&format!("jit/{name}")));
        scratch.write(
            "packed",
            gzip(&fs::read(scratch.path("jit").join(name)).unwrap()),
        );
        assert_eq!(scratch.stdout(&hot("packed")), clean, "{name}");
        let piped = Ran::of(
            scratch
                .command(&hot("-"))
                .stdin(File::open(scratch.path("packed")).unwrap()),
        );
        assert_eq!((piped.code, piped.stdout), (0, clean), "{name}");
    }
    assert_contains(
        &scratch
            .with("log.zst", b"\x28\xb5\x2f\xfd")
            .error("hot --jit log.zst"),
        "zstd",
    );
}

#[test]
fn text_survives_rotation_colours_wrapping_in_xml_and_lost_spaces() {
    let scratch = logs();
    for name in ["jit/print-inlining.txt", "jit/xlog.txt"] {
        let text = scratch.read(name);
        let escaped = text
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('\'', "&apos;");
        let variants = [
            "\0".repeat(20 << 20) + &text,
            each_line(&text, |line| {
                format!(
                    "\x1b[32m{}\x1b[0m",
                    line.replace("too big", "\x1b[01;31m\x1b[Ktoo big\x1b[m")
                )
            }),
            each_line(&text, |line| {
                line.split_whitespace().collect::<Vec<_>>().join(" ")
            }),
            text.replace("   ", "\t"),
            text.replace(' ', "\u{a0}"),
            format!(
                "<hotspot_log process='1'>\n<tty>\n<writer thread='2'/>\n{escaped}</tty>\n</hotspot_log>\n"
            ),
        ];
        let tables = |file: &str| {
            let findings = scratch.rows(&format!("hot --jit {file}"), FINDINGS);
            (
                findings,
                scratch.rows(
                    &format!("compilations --jit {file}"),
                    "id,method,tier,outcome",
                ),
            )
        };
        for (number, variant) in variants.iter().enumerate() {
            scratch.write("variant", variant);
            assert_eq!(tables("variant"), tables(name), "{name}, variant {number}");
        }
    }
}

#[test]
fn pasted_findings_need_no_offset() {
    let pasted = "a.B::one (400 bytes)   hot method too big\n\
                  > `a.B::two (401 bytes) failed to inline: hot method too big`\n\
                  jit.log:17:   @ 3   a.B::two (401 bytes)   hot method too big\n\
                  \"a.B::three (402 bytes)   hot method too big\"\n";
    let found = Scratch::empty()
        .with("log", pasted)
        .rows("hot --jit log", "class,method,sites,refusals");
    assert_eq!(found, ["a.B two 1 2", "a.B three 1 1", "a.B one 1 1"]);
}

#[test]
fn lines_that_cannot_be_read_are_not_taken_for_a_short_run() {
    let log = "  @ 1   a.B::c (40 bytes)   callee is too large\n".to_owned()
        + &"@ 7 a.B.m [400] hot method too big\n".repeat(9);
    let message = Scratch::empty().with("log", log).error("hot --jit log");
    assert_contains(
        &message,
        "9 lines look like inlining decisions and cannot be read, the first at line 2",
    );
    assert!(!message.contains("too short"), "{message}");
}

#[test]
fn many_throws_is_a_success_and_long_ids_follow_the_compilers_name() {
    let log = "    500 C2: 999       4       a.B::c (5 bytes)\n    501 C2:1000       4       a.B::d (5 bytes)\n\
               \x20        @ 1   a.B::e (400 bytes)   many throws\n";
    let scratch = Scratch::empty().with("log", log);
    assert_eq!(
        scratch.rows("compilations --jit log", "id,compiler"),
        ["999 C2", "1000 C2"]
    );
    assert_eq!(
        scratch.rows("hot --jit log --table reasons", "reason,decision"),
        ["many throws inlined"]
    );
    assert!(scratch.rows("hot --jit log --all", "method").is_empty());
}

#[test]
fn perf_needs_only_the_address() {
    let map = "7f0000001000 100 La/B;::mix\n7f0000002000 100 Interpreter\n";
    let frames = ["7f0000001010", "7f0000001020", "7f0000002010"];
    for pattern in [
        "    @",
        "    @ [unknown]",
        "    @ [unknown] (/tmp/perf-7.map)",
        " C2 CompilerThre  123456     @ (/tmp/perf-7.map)",
        "   java 7/9 [001]    5000000 cpu-clock:ppp:      @",
        "   java 9  40.000001:      @",
        "\n\t    @ [unknown]\n\t    7f0000002020 [unknown]\n",
        "java 123456    5000000 \n\t    @\n\t    7f0000002020\n",
        "java 9  40.000001:  5000000 cpu-clock: \n            @ [unknown] (/tmp/perf-7.map)\n            7f0000002020 x (y)\n",
    ] {
        let profile = frames
            .map(|address| pattern.replace('@', address) + "\n")
            .concat();
        let scratch = Scratch::empty()
            .with("perf-7.map", map)
            .with("profile", profile);
        let samples = scratch.rows("hot --jit . --table samples", "class,method,samples,jvm");
        assert_eq!(
            samples,
            ["a.B mix 2 7", "(stub) Interpreter 1 7"],
            "{pattern}"
        );
    }
}

#[test]
fn frames_of_perf_inject_need_no_log() {
    let profile = "java 9 1.5: 1 cpu-clock: 7f0000001010 demo.Workload.mix(long)+0x75 (jit/jitted-7-503.so)\n\
                   java 9 1.6: 1 offcpu-time: 7f0000001010 demo.Workload.mix(long)+0x75 (jit/jitted-7-503.so)\n";
    let found = logs().with("profile", profile).rows(
        "hot --jit profile jit/workload.jar --table samples",
        "size,descriptor,samples",
    );
    assert_eq!(found, ["400 (J)J 1"]);
}

#[test]
fn wall_clock_samples_are_not_added_to_those_of_the_cpu() {
    let ran = logs().run("hot --jit jit/cpu-and-wall.jfr --table samples --columns samples");
    // `jfr print` shows 76 samples in STATE_DEFAULT, and 1888 that are runnable or sleeping.
    assert_eq!(
        rows(&ran.stdout)
            .iter()
            .map(|count| count.parse::<u32>().unwrap())
            .sum::<u32>(),
        76
    );
    assert_contains(&ran.stderr, "1888 wall-clock samples are left out");
}

#[test]
fn offsets_at_the_end_of_the_range_are_damage() {
    let scratch = logs();
    for field in [16, 24] {
        let mut recording = fs::read(scratch.path("jit/recording.jfr")).unwrap();
        recording[field..field + 8].fill(0xFF);
        scratch.write("bad.jfr", recording);
        assert_contains(&scratch.error("hot --jit bad.jfr"), "damaged");
    }
}

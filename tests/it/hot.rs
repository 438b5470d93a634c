//! `jarscan hot`, on real logs of a workload whose five findings are known.

use std::fs;
use std::path::Path;

use crate::fixtures::{class_with_code, code};
use crate::jdk::tool;
use crate::run::{Scratch, assert_contains, repository, rows};

pub const FINDINGS: [&str; 5] = [
    "exactly326 326",
    "huge 8100",
    "mix 400",
    "overByAsserts 342",
    "overByThrows 344",
];

fn with_copy(scratch: Scratch, folder: &Path) -> Scratch {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files.fold(scratch, |scratch, file| {
        scratch.with(
            Path::new("jit").join(file.path().strip_prefix(folder).unwrap()),
            fs::read(file.path()).unwrap(),
        )
    })
}

/// The sample jars, and files from JDK 25 in `jit`.
pub fn logs() -> Scratch {
    with_copy(Scratch::new(), &repository("tests/data/jit"))
}

fn findings(scratch: &Scratch, log: &str) -> Vec<String> {
    let mut found = scratch.rows(
        &format!("hot --jit {log} jit/workload.jar --packages demo"),
        "method,size",
    );
    found.sort();
    found
}

#[test]
fn every_kind_of_log_gives_the_same_findings_and_callers() {
    let scratch = logs();
    for log in [
        "log-compilation.xml",
        "print-inlining.txt",
        "xlog.txt",
        "recording.jfr",
        "killed",
    ] {
        assert_eq!(findings(&scratch, &format!("jit/{log}")), FINDINGS, "{log}");
        let callers = scratch.rows(
            &format!("hot --jit jit/{log} jit/workload.jar --table callers"),
            "method,descriptor,caller_method,offset",
        );
        assert!(
            callers.contains(&"mix (J)J sizes 32".to_owned()),
            "{log}: {callers:?}"
        );
    }
    let first = &scratch.rows(
        "hot --jit jit/log-compilation.xml jit/workload.jar",
        "method,verdict,sites,calls,samples,reason,source",
    )[0];
    assert_eq!(
        first,
        "huge huge 1 5131  never compiled; hot method too big Workload.java:211"
    );
    assert!(
        scratch
            .rows("hot --jit jit/xlog.txt --all", "method,verdict,reason")
            .iter()
            .any(|row| row.starts_with("rarelyCalled fits") && row.ends_with("; too big"))
    );
}

#[test]
fn logs_saved_on_windows_read_the_same() {
    let scratch = logs();
    for name in ["print-inlining.txt", "log-compilation.xml"] {
        let text = scratch.read(&format!("jit/{name}")).replace('\n', "\r\n");
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let command = format!("hot --jit jit/{name} --all --format json");
        let clean = scratch.stdout(&command);
        for saved in [text.as_bytes(), &utf16] {
            scratch.write(format!("jit/{name}"), saved);
            assert_eq!(scratch.stdout(&command), clean);
        }
    }
}

#[test]
fn a_log_of_no_use_never_looks_clean() {
    let scratch = logs()
        .with("headers.txt", "  41   1   3       a.B::c (5 bytes)\n")
        .with("notes.txt", "std::vector (3 bytes)");
    assert_contains(
        &scratch.error("hot --jit jit/killed/killed.xml"),
        "/tmp/hs_c18243_pid18225.log",
    );
    assert_contains(
        &scratch.error("hot --jit headers.txt"),
        "-XX:+PrintInlining",
    );
    assert_contains(
        &scratch.error("hot --jit jit/codelist.txt"),
        "-XX:+LogCompilation",
    );
    assert_contains(
        &scratch.error("code-cache --jit jit/xlog.txt"),
        "Compiler.codelist",
    );
    assert_contains(
        &scratch.error("compilations --jit jit/killed/killed.xml"),
        "cut off",
    );
    assert_contains(
        &scratch.error("hot --jit jit/killed/hs_c18244_pid18225.log"),
        "C2 made no inlining decision",
    );
    for unknown in ["notes.txt", "app.jar"] {
        assert_contains(
            &scratch.error(&format!("hot --jit {unknown}")),
            "not a JIT log",
        );
    }
    let (xml, jfr) = (
        scratch.read("jit/log-compilation.xml"),
        fs::read(scratch.path("jit/recording.jfr")).unwrap(),
    );
    let scratch = scratch
        .with("cut.xml", &xml[..xml.len() - 3000])
        .with("cut.jfr", &jfr[..9000])
        .with("endless", "x".repeat(17 << 20));
    assert_contains(&scratch.error("hot --jit cut.xml"), "cut off");
    assert_contains(&scratch.error("hot --jit cut.jfr"), "cut off");
    assert_contains(&scratch.error("hot --jit endless"), "limit of 16 MiB");
}

#[test]
fn properties_and_command_lines_stay_out_of_reports() {
    let scratch = logs();
    scratch.write(
        "secret.xml",
        scratch
            .read("jit/log-compilation.xml")
            .replace("workload.jar", "hunter2"),
    );
    for command in ["hot --all", "compilations", "code-cache"] {
        assert!(
            !scratch
                .stdout(&format!("{command} --jit secret.xml --format json"))
                .contains("hunter2")
        );
    }
}

fn refusal(method: &str, size: u32) -> String {
    format!("      @ 7   {method} ({size} bytes)   hot method too big\n")
}

#[test]
fn overloads_are_told_apart_by_size_and_other_builds_are_not_joined() {
    let (a, b) = (code(400), code(500));
    let class = class_with_code(
        "A",
        &[
            ("m", "(I)V", &a),
            ("m", "(J)V", &b),
            ("twin", "(I)V", &a),
            ("twin", "(S)V", &a),
            ("old", "()V", &a),
        ],
    );
    let scratch = Scratch::empty().with("A.class", class).with(
        "log",
        [
            refusal("A::m", 500),
            refusal("A::twin", 400),
            refusal("A::old", 390),
        ]
        .concat(),
    );
    let ran = scratch.run("hot --jit log A.class --columns method,descriptor,jar,note");
    let rows = rows(&ran.stdout);
    assert_eq!(
        rows[..2],
        [
            "m (J)V . ",
            "twin   2 overloads have this size, and the log has no descriptors"
        ]
    );
    assert!(
        rows[2].starts_with("old   the log has 390 bytes and the jar has 400"),
        "{}",
        rows[2]
    );
    assert_contains(&ran.stderr, "another build");
}

#[test]
fn a_call_site_that_only_c1_saw_is_no_finding() {
    let log = "  @ 1   A::cold (9000 bytes)   callee is too large\n  @ 5   A::warm (9000 bytes)   too big\n";
    let ran = Scratch::empty()
        .with("log", log)
        .run("hot --jit log --columns method,reason");
    assert_eq!(rows(&ran.stdout), ["warm never compiled"]);
    assert_contains(&ran.stderr, "whether they ran: A.cold\n");
}

#[test]
fn commands_hold_only_what_hotspot_can_parse_and_inline() {
    let names = [
        ("a.B$C::caf\\u00e9", 400),
        ("a.B::box-impl", 399),
        ("a.B::has (a) space", 398),
        ("a.B::\\ud83d\\ude00", 397),
        ("a.B::huge", 9000),
    ];
    let scratch = logs().with(
        "log",
        names.map(|(name, size)| refusal(name, size)).concat(),
    );
    let ran = scratch.run("hot --jit log --emit-commands commands");
    assert_eq!(
        scratch.read("commands"),
        "quiet\ninline a/B$C.café\ninline a/B.box-impl\n"
    );
    assert_eq!(ran.stderr.matches("is left out").count(), 3);
    assert_contains(
        &scratch.error("hot --jit log --emit-commands log"),
        "this is an input",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn the_jvm_obeys_the_emitted_commands() {
    let scratch = logs();
    let java = "java -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=run.xml";
    tool(&scratch, &format!("{java} -jar jit/workload.jar"));
    scratch.run("hot --jit run.xml --emit-commands commands");
    tool(
        &scratch,
        &format!("{java} -XX:CompileCommandFile=commands -jar jit/workload.jar"),
    );
    assert_eq!(findings(&scratch, "run.xml"), ["huge 8100"]);
    assert_contains(
        &scratch.stdout("hot --jit run.xml --table reasons"),
        "\"C2\",\"force inline by CompileCommand\"",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_stock_recording_says_what_it_lacks() {
    let scratch = logs();
    tool(
        &scratch,
        "java -XX:StartFlightRecording=filename=stock.jfr -jar jit/workload.jar",
    );
    assert_contains(&scratch.error("hot --jit stock.jfr"), "stock settings");
    tool(
        &scratch,
        "java -Xbatch -XX:StartFlightRecording:+jdk.CompilerInlining#enabled=true,filename=jit.jfr -jar jit/workload.jar",
    );
    assert_eq!(findings(&scratch, "jit.jfr"), FINDINGS);
}

#[test]
#[ignore = "needs ../shared"]
fn logs_of_five_jdks_agree_with_their_totals() {
    let scratch = with_copy(Scratch::empty(), &repository("../shared/jit-logs"));
    let totals = scratch.read("jit/totals.csv");
    let mut checked = 0;
    for line in totals.lines().skip(1) {
        let [file, counted, expected] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let table = |command: &str, name: &str| {
            scratch
                .run(&format!(
                    "{command} --jit jit/{file} --format json --table {name}"
                ))
                .json()[name]
                .take()
        };
        let sum = |name: &str, column: &str, key: &str, value: &str| {
            let rows = table("hot", name);
            rows.as_array()
                .unwrap()
                .iter()
                .filter(|row| key.is_empty() || row[key] == value)
                .map(|row| row[column].as_u64().unwrap())
                .sum::<u64>()
        };
        let count = |key: &str, value: &str| {
            table("compilations", "compilations")
                .as_array()
                .unwrap()
                .iter()
                .filter(|row| key.is_empty() || row[key] == value)
                .count() as u64
        };
        let found = match counted {
            "hot method too big" | "callee is too large" | "inline (hot)" => {
                sum("reasons", "count", "reason", counted)
            }
            "<inline_success>" => sum("reasons", "count", "decision", "inlined"),
            "<inline_fail>" => sum("reasons", "count", "decision", "refused"),
            "jdk.CompilerInlining" => sum("reasons", "count", "", ""),
            "jdk.ExecutionSample" => sum("samples", "samples", "", ""),
            "made not entrant" => count("outcome", counted),
            "jdk.Compilation" | "compilations" | "rows" if !file.ends_with(".map") => count("", ""),
            _ => continue,
        };
        assert_eq!(found.to_string(), expected, "{line}");
        if counted == "hot method too big" && found > 0 {
            assert_eq!(
                findings(&scratch, &format!("jit/{file}")),
                FINDINGS,
                "{file}"
            );
            checked += 1;
        }
    }
    assert_eq!(checked, 34);
}

#[test]
fn each_receiver_of_a_call_has_its_own_row_and_count() {
    let refused = "failed to inline: hot method too big";
    let text = format!(
        "  @ 2   A::f (482 bytes)   {refused}   callee changed to  B::f (490 bytes)   {refused}   callee changed to  P::site (8 bytes)    \\-> TypeProfile (5/9 counts) = B\n"
    );
    let receiver = |id, class| {
        format!(
            "<klass id='{id}' name='{class}'/><method id='1{id}' holder='{id}' name='f' return='1' bytes='400'/><call method='1{id}' count='100'/><inline_fail reason='hot method too big'/>"
        )
    };
    let xml = format!(
        "<task compile_id='1' method='P site ()V'><type id='1' name='void'/><bc bci='2'/><call method='9' count='100' virtual='1' receiver_count='90' receiver2_count='10'/>{}{}</task>",
        receiver(2, "A"),
        receiver(3, "B")
    );
    let scratch = Scratch::empty().with("text", text).with("xml", xml);
    assert_eq!(
        scratch.rows("hot --jit text --table callers", "class,offset"),
        ["B 2", "A 2"]
    );
    assert_eq!(
        scratch.rows("hot --jit text --table reasons", "count"),
        ["2"]
    );
    assert_eq!(
        scratch.rows("hot --jit xml", "class,calls"),
        ["A 90", "B 10"]
    );
}

#[test]
fn a_recording_needs_the_right_jars() {
    let scratch = logs().with(
        "other/W.class",
        class_with_code("demo/Workload", &[("exactly326", "(I)I", &code(2))]),
    );
    assert_contains(
        &scratch.run("hot --jit jit/recording.jfr").stderr,
        "give the jars to find out: demo.Workload.huge",
    );
    assert_contains(
        &scratch.run("hot --jit jit/recording.jfr other").stderr,
        "exactly326: the jar has only 2 bytes",
    );
}

//! `jarscan record`, with stand-in programs and with real JVMs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::hot::{FINDINGS, logs};
use crate::run::{Ran, Scratch, assert_contains, rows};

/// Does what a JVM does with the option that names its log.
const FAKE_JVM: &str = r#"log=$(printf %s "$JAVA_TOOL_OPTIONS" | sed 's/.*"-XX:LogFile=\([^"]*\)%p.xml".*/\1/')
cp jit/log-compilation.xml "${log}pid$$.xml""#;

pub fn script(scratch: &Scratch, name: &str, body: &str) {
    // Written by another process, since a test thread's open file could make it busy when it is run.
    scratch.write(format!("{name}.text"), format!("#!/bin/sh\n{body}\n"));
    assert!(
        scratch
            .program("cp")
            .args([&format!("{name}.text"), name])
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The temporary folder has a space in its name, and `bin` is first on the `PATH`.
pub fn record(scratch: &Scratch, arguments: &str) -> Command {
    fs::create_dir_all(scratch.path("tmp dir")).unwrap();
    let mut command = scratch.command(&format!("record {arguments}"));
    let path = format!(
        "{}:{}",
        scratch.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    command
        .env("TMPDIR", scratch.path("tmp dir"))
        .env("PATH", path)
        .stdin(Stdio::null());
    command
}

#[track_caller]
pub fn assert_findings(scratch: &Scratch, csv: &str) {
    let mut found: Vec<_> = rows(csv)
        .iter()
        .filter_map(|row| {
            Some(
                row.strip_prefix("demo.Workload ")?
                    .split(' ')
                    .take(2)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        })
        .collect();
    found.sort();
    assert_eq!(found, FINDINGS);
    assert_nothing_is_left(scratch);
}

#[track_caller]
pub fn wait_for(what: &str, is_done: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "waited in vain for {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Only where processes can be seen is it safe to remove the last, empty files.
#[track_caller]
pub fn assert_nothing_is_left(scratch: &Scratch) {
    if cfg!(target_os = "linux") {
        wait_for("the temporary folder to go", || {
            scratch.path("tmp dir").read_dir().unwrap().count() == 0
        });
    }
}

#[test]
fn the_program_keeps_its_streams_arguments_and_options() {
    let scratch = logs().with("input", "typed\n");
    script(
        &scratch,
        "bin/app",
        &format!("{FAKE_JVM}\ncat; printf '<%s>' \"$@\" \"${{JAVA_TOOL_OPTIONS##* }}\""),
    );
    let mut command = record(&scratch, "--profiler none --keep kept -- app");
    let ran = Ran::of(
        command
            .args(["a b", "$HOME", "--top"])
            .env("JAVA_TOOL_OPTIONS", "-Dmine")
            .stdin(fs::File::open(scratch.path("input")).unwrap()),
    );
    assert_eq!(
        (ran.code, ran.stderr.as_str()),
        (0, "typed\n<a b><$HOME><--top><-Dmine>")
    );
    assert_findings(&scratch, &ran.stdout);
    assert_eq!(scratch.stdout("hot --jit kept"), ran.stdout);
    assert_contains(
        &Ran::of(&mut record(&scratch, "--keep kept -- app")).stderr,
        "new or an empty folder",
    );
}

#[test]
fn a_program_that_fails_is_still_reported() {
    let scratch = logs();
    script(&scratch, "bin/app", &format!("{FAKE_JVM}\nexit 3"));
    let ran = Ran::of(&mut record(&scratch, "--profiler none -- app"));
    assert_eq!(
        (ran.code, ran.stderr.as_str()),
        (2, "jarscan: error: app: it failed with exit status: 3\n")
    );
    assert_findings(&scratch, &ran.stdout);
}

#[test]
fn what_cannot_be_recorded_is_named_before_or_after_the_run() {
    let scratch = logs();
    script(
        &scratch,
        "bin/java",
        "echo 'Eclipse OpenJ9 VM (build 0.40)' >&2",
    );
    script(&scratch, "bin/perf", "echo perf version 3.10.0");
    script(&scratch, "bin/xcode-select", "echo /nowhere");
    for (arguments, message) in [
        ("-- no-such-program", "there is no such program"),
        ("--profiler none -- true", "true started no HotSpot JVM"),
        ("-- java -jar app.jar", "not a HotSpot JVM"),
        (
            "--profiler perf -- touch ran",
            "perf 4.1 or later is needed",
        ),
        ("--profiler xctrace -- touch ran", "comes with Xcode"),
        ("--columns sise -- touch ran", "no column named"),
        ("touch ran", "put -- before"),
        (
            "-- touch ran -XX:-LogCompilation",
            "would take the log away",
        ),
        ("gone.jar -- touch ran", "gone.jar"),
    ] {
        let ran = Ran::of(&mut record(&scratch, arguments));
        assert_eq!(ran.code, 2);
        assert_contains(&ran.stderr, message);
    }
    assert!(!scratch.path("ran").exists());
    assert_nothing_is_left(&scratch);
}

#[test]
fn xctrace_is_driven_by_its_documented_commands() {
    let scratch = logs().with(
        "toc.xml",
        "<trace-toc><run><data><table schema=\"tick\"/><table schema=\"time-profile\"/></data></run></trace-toc>",
    );
    script(&scratch, "bin/app", FAKE_JVM);
    script(
        &scratch,
        "bin/xcode-select",
        "[ \"$1\" = -p ] && echo \"$PWD/Xcode\"",
    );
    script(
        &scratch,
        "Xcode/usr/bin/xctrace",
        r#"case "$*" in
version) echo 'xctrace version 14.3.1 (14E300c)' ;;
'record --template Time Profiler --output '*' --target-stdout - --launch -- /'*) mkdir "$5/Launch_app.trace"; shift 9; "$@" ;;
'export --input '*/Launch_app.trace' --toc --output '*) cp toc.xml "$6" ;;
'export --input '*' --xpath /trace-toc/run/data/table[@schema="time-profile"] --output '*) cp jit/time-profile.xml "$7" ;;
*) exit 64 ;;
esac"#,
    );
    let ran = Ran::of(&mut record(
        &scratch,
        "--profiler xctrace --table samples --columns method,samples -- app",
    ));
    assert_eq!(
        (ran.code, ran.stderr.as_str(), rows(&ran.stdout)[0].as_str()),
        (0, "", "osrLoop 2")
    );
}

/// The workload, waiting on its stdin after its rounds, and the JVM's process id.
fn start_held(scratch: &Scratch) -> (Child, Pid) {
    script(
        scratch,
        "bin/app",
        "echo $$ > pid; exec java -jar jit/workload.jar 30 hold",
    );
    let errors = fs::File::create(scratch.path("errors")).unwrap();
    let child = record(scratch, "-- app")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(errors)
        .spawn()
        .unwrap();
    wait_for("the workload", || scratch.read("errors").contains("ready"));
    (
        child,
        Pid::from_raw(scratch.read("pid").trim().parse().unwrap()).unwrap(),
    )
}

fn finish(scratch: &Scratch, mut child: Child) -> i32 {
    let _open_stdin = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_findings(scratch, str::from_utf8(&output.stdout).unwrap());
    output.status.code().unwrap()
}

#[test]
#[ignore = "needs a JDK"]
fn ctrl_c_or_a_hangup_stops_the_jvm_gently() {
    for signal in [Signal::INT, Signal::HUP] {
        let scratch = logs();
        let (child, _) = start_held(&scratch);
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(finish(&scratch, child), 0, "{}", scratch.read("errors"));
        assert!(!scratch.read("errors").contains("killed"));
    }
}

#[test]
#[ignore = "needs a JDK"]
fn the_decisions_of_a_killed_jvm_are_recovered() {
    let scratch = logs();
    let (child, jvm) = start_held(&scratch);
    kill_process(jvm, Signal::KILL).unwrap();
    assert_eq!(finish(&scratch, child), 2);
    assert_contains(&scratch.read("errors"), "SIGKILL");
    let ending = format!("_pid{}.log", jvm.as_raw_nonzero());
    assert!(!fs::read_dir("/tmp").unwrap().any(|file| {
        file.unwrap()
            .file_name()
            .to_string_lossy()
            .ends_with(&ending)
    }));
}

#[test]
#[ignore = "needs a JDK"]
fn jars_come_from_the_manifest_of_a_fork_in_another_folder() {
    let manifest = "Manifest-Version: 1.0\r\nMain-Class: demo.Workload\r\nClass-Path: ../my%20lib/work\r\n load.jar\r\n\r\n";
    let scratch = logs().with(
        "sub/gone/boot.jar",
        crate::fixtures::jar(&[("META-INF/MANIFEST.MF", manifest.into())]),
    );
    scratch.write(
        "sub/my lib/workload.jar",
        fs::read(scratch.path("jit/workload.jar")).unwrap(),
    );
    script(
        &scratch,
        "bin/app",
        "cd sub; java -version; java -jar gone/boot.jar; rm -r gone",
    );
    let ran = Ran::of(&mut record(
        &scratch,
        "--keep kept --columns class,method,size,source,jar -- app",
    ));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_findings(&scratch, &ran.stdout);
    assert_contains(
        &ran.stdout,
        &format!(
            "\"Workload.java:211\",\"{}\"",
            scratch.path("sub/my lib/workload.jar").display()
        ),
    );
    let events = crate::jdk::tool(
        &scratch,
        "find kept -name *.jfr -exec jfr print --events Initial*,JVMInformation {} ;",
    );
    assert_eq!(events.trim(), "");
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_without_jfr_gives_a_report_and_duration_stops_it() {
    let scratch = logs();
    crate::jdk::tool(&scratch, "jlink --add-modules java.base --output small");
    let ran = Ran::of(&mut record(
        &scratch,
        "--duration 4s -- small/bin/java -jar jit/workload.jar 100000000",
    ));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_contains(&ran.stderr, "no flight recorder");
    assert_findings(&scratch, &ran.stdout);
}

#[test]
#[ignore = "needs a JDK and perf"]
fn perf_puts_the_dominant_method_on_top() {
    let ran = Ran::of(&mut record(
        &logs(),
        "--profiler perf --table samples --columns class,method -- java -jar app.jar 6000",
    ));
    assert_eq!(
        (ran.code, rows(&ran.stdout)[0].as_str()),
        (0, "com.acme.shop.Pricing total"),
        "{}",
        ran.stderr
    );
}

#[test]
#[ignore = "needs a JDK and perf"]
fn under_perf_a_script_keeps_its_path_and_is_stopped_with_its_jvm() {
    let scratch = logs();
    script(
        &scratch,
        "bin/app",
        "echo \"$PATH\" > path; java -jar jit/workload.jar 100000000; touch deployed",
    );
    let ran = Ran::of(&mut record(
        &scratch,
        "--profiler perf --duration 4s -- app",
    ));
    assert_findings(&scratch, &ran.stdout);
    assert!(
        scratch
            .read("path")
            .starts_with(scratch.path("bin").to_str().unwrap())
            && !scratch.path("deployed").exists()
    );
}

/// For a moment the process shows no environment, as each does in the middle of `exec`.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a JDK"]
fn a_background_process_that_shows_no_environment_is_waited_for() {
    let scratch = logs();
    let later = r#"/bin/sleep 0.15; eval "$0"; exec java -jar jit/workload.jar"#;
    let line =
        format!(r#"env -i /bin/sh -c '{later}' "$(export -p)" >/dev/null 2>&1 & sleep 0.05"#);
    script(&scratch, "bin/app", &line);
    assert_findings(&scratch, &Ran::of(&mut record(&scratch, "-- app")).stdout);
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_in_the_background_is_waited_for() {
    let scratch = logs();
    script(
        &scratch,
        "bin/app",
        "java -jar jit/workload.jar >/dev/null 2>&1 &",
    );
    assert_findings(&scratch, &Ran::of(&mut record(&scratch, "-- app")).stdout);
}

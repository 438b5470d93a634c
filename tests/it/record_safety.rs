//! `jarscan record` harms no JVM, leaks nothing, and loses nothing. The JDK's own tools are the judges.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::hot::logs;
use crate::jdk::tool;
use crate::record::{assert_findings, assert_nothing_is_left, record, script, wait_for};
use crate::run::{BINARY, Ran, Scratch, assert_contains, repository, rows, sample};

/// With the class `Subject`.
fn subject() -> Scratch {
    let scratch = logs().with(
        "Subject.java",
        fs::read(repository("tests/data/Subject.java")).unwrap(),
    );
    tool(&scratch, "javac Subject.java");
    scratch
}

fn java_version(scratch: &Scratch) -> u32 {
    let text = tool(scratch, "java -version");
    let version = text.split('"').nth(1).unwrap().trim_start_matches("1.");
    version.split(['.', '-']).next().unwrap().parse().unwrap()
}

#[track_caller]
fn run_script(scratch: &Scratch, flags: &str, body: &str) -> Ran {
    script(scratch, "bin/app", body);
    let ran = Ran::of(&mut record(scratch, &format!("{flags} -- app")));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran
}

fn wait_for_line(scratch: &Scratch, file: &str) -> String {
    wait_for(file, || {
        fs::read_to_string(scratch.path(file)).is_ok_and(|text| text.ends_with('\n'))
    });
    scratch.read(file).trim().to_owned()
}

fn files(folder: PathBuf, part: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    all.filter(|path| path.file_name().unwrap().to_string_lossy().contains(part))
        .collect()
}

/// How many events of this type the files hold whose names in `folder` contain `part`.
fn events(scratch: &Scratch, folder: &str, part: &str, event: &str) -> u64 {
    let mut count = 0;
    for file in files(scratch.path(folder), part) {
        let summary = tool(scratch, &format!("jfr summary {}", file.display()));
        let line = summary
            .lines()
            .find(|line| line.trim().starts_with(&format!("jdk.{event} ")))
            .unwrap();
        count += line
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<u64>()
            .unwrap();
    }
    count
}

#[test]
#[ignore = "needs a JDK and perl"]
fn a_jvm_that_starts_after_the_end_runs_as_usual() {
    let late = "java -XX:+PrintFlagsFinal Subject work=1 > flags; echo $? > status";
    let in_shell = format!("(until [ -e go ]; do sleep 0.05; done; {late})");
    let under_new_title = format!(
        "perl -e '$0 = q(server); select(undef, undef, undef, 0.05) until -e q(go); system q({late})'"
    );
    for waiter in [in_shell, under_new_title] {
        let scratch = subject();
        run_script(
            &scratch,
            "",
            &format!("java -jar jit/workload.jar; {waiter} >/dev/null 2>&1 &"),
        );
        scratch.write("go", "");
        assert_eq!(wait_for_line(&scratch, "status"), "0");
        if java_version(&scratch) > 8 {
            let flags = scratch.read("flags");
            assert_contains(
                flags
                    .lines()
                    .find(|line| line.contains(" LogCompilation "))
                    .unwrap(),
                "false",
            );
        }
        assert_nothing_is_left(&scratch);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_that_outlives_the_command_keeps_its_own_recording_and_ours_gets_only_samples() {
    let scratch = subject();
    fs::create_dir(scratch.path("kept")).unwrap();
    fs::set_permissions(scratch.path("kept"), fs::Permissions::from_mode(0o755)).unwrap();
    let java = "SECRET=swordfish java -XX:StartFlightRecording=filename=mine.jfr Subject work=2000 touch=worked until=go";
    let body = format!(
        "({java}; echo $? > status) >/dev/null 2>&1 &\nuntil [ -e worked ]; do sleep 0.05; done"
    );
    let ran = run_script(&scratch, "--keep kept", &body);
    assert_contains(&ran.stderr, "still running");
    scratch.write("go", "");
    assert_eq!(wait_for_line(&scratch, "status"), "0");

    assert!(events(&scratch, ".", "mine.jfr", "InitialEnvironmentVariable") > 0);
    if java_version(&scratch) == 8 {
        assert_contains(&ran.stderr, "a second one can crash JDK 8");
    } else {
        assert!(events(&scratch, "kept", ".jfr", "ExecutionSample") > 0);
    }
    let has_secret =
        |path: &PathBuf| memchr::memmem::find(&fs::read(path).unwrap(), b"swordfish").is_some();
    assert!(has_secret(&scratch.path("mine.jfr")));
    let kept = files(scratch.path("kept"), "");
    assert!(!kept.iter().any(has_secret));
    for path in kept.into_iter().chain([scratch.path("kept")]) {
        assert_eq!(
            path.metadata().unwrap().permissions().mode() & 0o077,
            0,
            "{}",
            path.display()
        );
    }
    assert_nothing_is_left(&scratch);
}

#[test]
#[ignore = "needs a JDK"]
fn when_jarscan_is_killed_the_recording_ends_and_the_program_goes_on() {
    let scratch = subject();
    let first = "java Subject sampled work=500 touch=ready until=go & echo $! > pid; wait $!";
    script(
        &scratch,
        "bin/app",
        &format!("{first} && java Subject work=1; echo $? > status"),
    );
    let mut jarscan = record(&scratch, "-- app")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_for("the program", || scratch.path("ready").exists());
    let is_recording =
        || tool(&scratch, &format!("jcmd {} JFR.check", scratch.read("pid"))).contains("jarscan");
    wait_for("the recording to start", is_recording);
    jarscan.kill().unwrap();
    jarscan.wait().unwrap();
    wait_for("the recording to end", || !is_recording());
    scratch.write("go", "");
    assert_eq!(wait_for_line(&scratch, "status"), "0");
    assert_nothing_is_left(&scratch);
}

#[test]
#[ignore = "needs a JDK"]
fn jvms_that_refuse_the_option_for_jfr_still_start() {
    let scratch = logs();
    let version = java_version(&scratch);
    let workload = "-jar jit/workload.jar";
    let mut commands = vec![
        "java -XX:-FlightRecorder",
        "java -XX:+DisableAttachMechanism -Xrs",
    ];
    if version >= 11 {
        tool(&scratch, "jlink --add-modules java.base --output small");
        tool(
            &scratch,
            &format!("java -Xshare:dump -XX:SharedArchiveFile=app.jsa {workload}"),
        );
        commands.extend([
            "small/bin/java",
            "java --limit-modules java.base",
            "java -Xshare:on -XX:SharedArchiveFile=app.jsa",
        ]);
    }
    if version >= 25 {
        tool(
            &scratch,
            &format!("java -XX:AOTCacheOutput=app.aot {workload}"),
        );
        commands.push("java -XX:AOTMode=on -XX:AOTCache=app.aot");
    }
    for command in commands {
        for launcher in ["", "env"] {
            let ran = Ran::of(&mut record(
                &scratch,
                &format!("-- {launcher} {command} {workload}"),
            ));
            assert_eq!(ran.code, 0, "{launcher} {command}: {}", ran.stderr);
            assert!(!rows(&ran.stdout).is_empty());
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_fork_that_gets_its_parents_options_is_recorded_once() {
    for launcher in ["", "env"] {
        let scratch = subject();
        let arguments = format!(
            "--keep kept --table samples --columns samples -- {launcher} java Subject fork=sampled,work=1500"
        );
        let ran = Ran::of(&mut record(&scratch, &arguments));
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        let mut times = Vec::new();
        for file in files(scratch.path("kept"), ".jfr") {
            let printed = tool(
                &scratch,
                &format!(
                    "jfr print --json --events ExecutionSample {}",
                    file.display()
                ),
            );
            times.extend(
                printed
                    .lines()
                    .filter(|line| line.contains("\"startTime\""))
                    .map(str::to_owned),
            );
        }
        let all = times.len();
        times.sort();
        times.dedup();
        // Two threads can be sampled at one instant.
        assert!(
            all > 0 && times.len() * 10 > all * 9,
            "{all} samples at {} times",
            times.len()
        );
    }
}

#[test]
#[ignore = "needs a JDK"]
fn samples_survive_halt_and_sigkill() {
    let halted = "java -Djava.io.tmpdir=own Subject sampled work=3000 halt";
    let killed = "java -Djava.io.tmpdir=own Subject sampled work=3000 touch=ready until=never &
        until [ -e ready ]; do sleep 0.05; done; kill -9 $!; wait";
    for body in [halted, killed] {
        let scratch = subject();
        fs::create_dir(scratch.path("own")).unwrap();
        let ran = run_script(&scratch, "--keep kept --table samples", body);
        if body == halted || java_version(&scratch) >= 14 {
            assert!(
                events(&scratch, "kept", ".jfr", "ExecutionSample") > 0,
                "{}",
                ran.stderr
            );
            assert!(!rows(&ran.stdout).is_empty());
        }
        assert_eq!(
            [
                files(scratch.path("own"), ""),
                files(scratch.path("."), ".jfr")
            ]
            .concat(),
            [""; 0].map(PathBuf::from)
        );
    }
}

#[test]
#[ignore = "needs a JDK"]
fn the_users_own_log_is_read_and_left_in_place() {
    let option = "-XX:LogFile=mine.xml";
    let scratch = logs().with("options", option);
    let mut ways = vec![
        ("UNUSED", option),
        ("JAVA_TOOL_OPTIONS", ""),
        ("_JAVA_OPTIONS", ""),
    ];
    if java_version(&scratch) > 8 {
        ways.extend([
            ("JDK_JAVA_OPTIONS", ""),
            ("UNUSED", "@options"),
            ("UNUSED", "-XX:VMOptionsFile=options"),
        ]);
    }
    for (variable, argument) in ways {
        let mut command = record(
            &scratch,
            &format!("--profiler none -- java {argument} -jar jit/workload.jar"),
        );
        let ran = Ran::of(command.env(variable, option));
        assert_eq!(ran.code, 0, "{variable} {argument}: {}", ran.stderr);
        assert_findings(&scratch, &ran.stdout);
        assert!(scratch.read("mine.xml").ends_with("</hotspot_log>\n"));
        fs::remove_file(scratch.path("mine.xml")).unwrap();
    }
}

#[test]
fn the_program_ignores_the_signals_that_it_would_without_jarscan() {
    let scratch = logs();
    for traps in [":", "trap '' HUP XFSZ QUIT"] {
        let show = "grep SigIgn /proc/self/status";
        let line = format!("{traps}; {show} >&2; \"$0\" record --profiler none -- {show}");
        let ran = Ran::of(scratch.program("sh").args(["-c", &line, BINARY]));
        let lines: Vec<_> = ran.stderr.lines().collect();
        assert_eq!(lines[0], lines[1]);
    }
}

#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_nothing_behind() {
    let scratch = Scratch::new();
    let ran = Ran::of(scratch.program("sh").args([
        "-c",
        "ulimit -f 1; \"$0\" app.jar -o out.html",
        BINARY,
    ]));
    assert_eq!(ran.code, 2);
    assert_contains(&ran.stderr, "out.html: File too large");
    assert!(files(scratch.path("."), ".jarscan-").is_empty() && !scratch.path("out.html").exists());
}

#[test]
#[ignore = "needs a JDK, and setpriv if root runs it"]
fn a_jvm_of_another_user_runs_during_and_after_the_command() {
    if !rustix::process::geteuid().is_root() {
        return;
    }
    let scratch = subject();
    // The other user cannot reach the scratch folder by its path.
    let open = tempfile::tempdir_in("/tmp").unwrap();
    fs::set_permissions(open.path(), fs::Permissions::from_mode(0o755)).unwrap();
    fs::copy(
        scratch.path("Subject.class"),
        open.path().join("Subject.class"),
    )
    .unwrap();
    let java = "setpriv --reuid 65534 --regid 65534 --clear-groups java -cp $TMPDIR Subject";
    let steps = if java_version(&scratch) > 8 {
        "sampled work=1000"
    } else {
        "work=1000"
    };
    let late = format!(
        "(until [ -e go ]; do sleep 0.05; done; {java} work=1; echo $? > status) >/dev/null 2>&1 &"
    );
    script(
        &scratch,
        "bin/app",
        &format!("{java} {steps} || exit 1\n{late}"),
    );
    let ran =
        Ran::of(record(&scratch, "--keep kept --table samples -- app").env("TMPDIR", open.path()));
    scratch.write("go", "");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    if java_version(&scratch) > 8 {
        assert!(
            events(&scratch, "kept", ".jfr", "ExecutionSample") > 0,
            "{}",
            ran.stderr
        );
    }
    assert_eq!(wait_for_line(&scratch, "status"), "0");
    wait_for("the temporary folder to go", || {
        files(open.path().to_owned(), "jarscan-").is_empty()
    });
}

#[test]
#[ignore = "needs a JDK"]
fn a_log_that_the_user_did_not_name_is_in_its_usual_place() {
    for (options, logs_wanted) in [
        ("", 0),
        ("-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation", 1),
    ] {
        let scratch = logs();
        run_script(
            &scratch,
            "--profiler none",
            &format!("cd jit; java {options} -jar workload.jar"),
        );
        let found = files(scratch.path("jit"), "hotspot_pid");
        assert_eq!(found.len(), logs_wanted);
        for log in found {
            assert!(
                fs::read_to_string(log)
                    .unwrap()
                    .ends_with("</hotspot_log>\n")
            );
        }
    }
}

#[test]
fn the_manifest_of_another_program_is_not_ours() {
    let scratch = logs().with(
        "theirs/recording.json",
        r#"{"program": "camera", "failure": "lens cap"}"#,
    );
    fs::copy(
        scratch.path("jit/log-compilation.xml"),
        scratch.path("theirs/log.xml"),
    )
    .unwrap();
    let ran = Ran::of(&mut scratch.command("hot --jit theirs"));
    assert!(!ran.stderr.contains("lens cap"), "{}", ran.stderr);
    assert!(!rows(&ran.stdout).is_empty());
}

#[test]
fn a_signal_in_the_middle_of_writing_leaves_the_old_file_and_nothing_else() {
    let scratch = Scratch::empty();
    let jar = sample("text-1.10.jar");
    for number in 0..4000 {
        scratch.write(format!("jars/{number}.jar"), &jar);
    }
    let is_half_written = || {
        let temporary = files(scratch.path("."), ".jarscan-");
        temporary
            .iter()
            .any(|path| path.metadata().is_ok_and(|about| about.len() > 0))
    };
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        // On a busy machine, the writing can be over before the signal is handled.
        let mut was_cut_short = false;
        for _ in 0..10 {
            scratch.write("out.json", "old");
            let mut jarscan = scratch
                .command("jars --freq-inline 1 -o out.json")
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            while jarscan.try_wait().unwrap().is_none() {
                if is_half_written() {
                    kill_process(Pid::from_child(&jarscan), signal).unwrap();
                    break;
                }
                std::thread::sleep(Duration::from_millis(1));
            }
            let status = jarscan.wait().unwrap();
            assert!(files(scratch.path("."), ".jarscan-").is_empty());
            was_cut_short =
                status.signal() == Some(signal.as_raw()) && scratch.read("out.json") == "old";
            if was_cut_short {
                break;
            }
        }
        assert!(was_cut_short, "{signal:?}");
    }
}

//! Times the release binary beside the floor, in turns, and prints the ratios. See `docs/performance.md`.

mod floor;

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use jarscan::ops::freq_inline::FreqInline;
use jarscan::scan::Scanner;
use wait4::Wait4;

/// A name, and jarscan's arguments before the inputs.
const CASES: &[(&str, &str)] = &[
    ("csv", ""),
    ("json", "--format json"),
    ("xlsx", "--format xlsx"),
    ("html", "--format html"),
    ("markdown", "--format markdown"),
    ("table", "--format table"),
    ("why", "--why"),
    ("check", "check"),
    ("sarif", "check --format sarif"),
    ("explain", "explain METHOD"),
    ("fix", "fix --into COPIES"),
    (
        "fix-325",
        "fix --into COPIES --freq-inline 325 --drop-signatures",
    ),
    ("sizes", "sizes"),
    ("opcodes", "opcodes"),
    ("next-opcode", "next-opcode"),
    ("search", "search new,dup,invokespecial"),
    ("allocations", "allocations"),
    ("sequences", "sequences --length 3"),
    ("map", "map"),
    ("calls", "calls"),
    ("jitwatch", "--mode=maxMethodSize --limit=325"),
    ("one-thread", "-j 1"),
    ("all-methods", "--freq-inline 1"),
];

const LOG_CASES: &[(&str, &str)] = &[
    ("hot", "hot --jit"),
    ("compilations", "compilations --jit"),
    ("code-cache", "code-cache --jit"),
];

#[derive(Parser)]
struct Flags {
    /// Jars and folders, scanned together; two are also compared
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Run only these cases, and the floor
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// The method to explain
    #[arg(long, default_value = "PoolChunk.allocate")]
    method: String,
    /// JdkScan.java, to time it too; JAVA_HOME must be JDK 24 or later
    #[arg(long)]
    jdk_scan: Option<PathBuf>,
    /// The inputs are JIT logs: time the commands that read those, beside a plain read
    #[arg(long)]
    logs: bool,
    /// Timed runs of each case, after one to warm the file cache
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// Be the process that is timed: floor or library
    #[arg(long, hide = true)]
    child: Option<String>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

struct Case {
    name: &'static str,
    command: Command,
    seconds: Vec<f64>,
    peak_bytes: u64,
}

impl Case {
    fn new(
        name: &'static str,
        program: impl AsRef<OsStr>,
        arguments: &str,
        inputs: &[PathBuf],
    ) -> Self {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).args(inputs);
        Self {
            name,
            command,
            seconds: Vec::new(),
            peak_bytes: 0,
        }
    }

    fn run(&mut self, output: &Path) {
        // A new file each time: emptying an old one makes some file systems flush on close.
        let _ = std::fs::remove_file(output);
        self.command
            .stdout(File::create(output).expect("a scratch file"))
            .stderr(Stdio::null());
        let started = Instant::now();
        let ended = self
            .command
            .spawn()
            .expect("the program starts")
            .wait4()
            .expect("the program ends");
        self.seconds.push(started.elapsed().as_secs_f64());
        self.peak_bytes = self.peak_bytes.max(ended.rusage.maxrss);
        let wrote = std::fs::metadata(output).is_ok_and(|output| output.len() > 0);
        assert!(
            wrote && ended.status.code().is_some_and(|code| code <= 2),
            "{:?} failed",
            self.command
        );
    }

    fn median(&self) -> f64 {
        let mut warm = self.seconds[1..].to_vec();
        warm.sort_by(f64::total_cmp);
        warm[warm.len() / 2]
    }
}

fn main() {
    let flags = Flags::parse();
    match flags.child.as_deref() {
        Some("floor") => println!("{}", floor::inflate_all(&flags.inputs)),
        Some("read") => println!("{}", floor::read_all(&flags.inputs)),
        Some(_) => println!(
            "{}",
            Scanner::default()
                .scan(&flags.inputs, &FreqInline::new(325))
                .tally
                .len()
        ),
        None => compare(&flags),
    }
}

fn compare(flags: &Flags) {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let (this, inputs) = (
        std::env::current_exe().expect("the benchmark's path"),
        &flags.inputs,
    );
    let copies = scratch.path().join("copies");
    let (floor, listed) = if flags.logs {
        ("--child read", LOG_CASES)
    } else {
        ("--child floor", CASES)
    };
    let mut cases = Vec::from_iter(
        (!flags.logs).then(|| Case::new("library", &this, "--child library", inputs)),
    );
    cases.extend(listed.iter().map(|(name, arguments)| {
        Case::new(
            name,
            env!("CARGO_BIN_EXE_jarscan"),
            &arguments
                .replace("METHOD", &flags.method)
                .replace("COPIES", &copies.to_string_lossy()),
            inputs,
        )
    }));
    if cfg!(unix) && !flags.logs {
        let mut copy = Case::new("copy", "cp", "-Rv", inputs);
        copy.command.arg(&copies);
        cases.push(copy);
    }
    if inputs.len() == 2 {
        cases.push(Case::new(
            "diff",
            env!("CARGO_BIN_EXE_jarscan"),
            "diff",
            inputs,
        ));
    }
    cases.retain(|case| flags.only.is_empty() || flags.only.iter().any(|name| name == case.name));
    cases.insert(0, Case::new("floor", &this, floor, inputs));
    cases.extend(
        flags
            .jdk_scan
            .as_ref()
            .map(|source| jdk_scan(source, scratch.path(), inputs)),
    );

    for _ in 0..=flags.runs {
        for case in &mut cases {
            std::fs::create_dir(&copies).expect("a scratch folder");
            case.run(&scratch.path().join("output"));
            std::fs::remove_dir_all(&copies).expect("the copies can be removed");
        }
    }
    println!("| Case | Milliseconds | Times the floor | Peak MB |\n|---|--:|--:|--:|");
    for case in &cases {
        let (seconds, megabytes) = (case.median(), case.peak_bytes as f64 / 1e6);
        println!(
            "| {} | {:.1} | {:.2} | {megabytes:.0} |",
            case.name,
            seconds * 1e3,
            seconds / cases[0].median()
        );
    }
}

fn jdk_scan(source: &Path, classes: &Path, inputs: &[PathBuf]) -> Case {
    let tools = PathBuf::from(std::env::var_os("JAVA_HOME").expect("JAVA_HOME is set")).join("bin");
    let compiled = Command::new(tools.join("javac"))
        .arg("-d")
        .arg(classes)
        .arg(source)
        .status();
    assert!(
        compiled.expect("javac starts").success(),
        "JdkScan needs JDK 24 or later"
    );
    let mut case = Case::new(
        "JdkScan",
        tools.join("java"),
        "-XX:+UseParallelGC JdkScan 324",
        inputs,
    );
    case.command.env("CLASSPATH", classes);
    case
}

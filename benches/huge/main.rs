//! Times libraries with a hot method over 8000 bytes in three variants, in turns: as published, with
//! `-XX:-DontCompileHugeMethods`, and after `jarscan fix`. Prints a Markdown table for each JVM.

mod prepare;
mod process;
mod workload;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use serde::Deserialize;

use prepare::{prepare, remove_folder};
use process::{Result, class_path, output_of};
use workload::Workload;

#[derive(Parser)]
struct Flags {
    /// Where the workloads are prepared and kept, outside the checkout
    dir: PathBuf,
    /// Run only these workloads
    names: Vec<String>,
    /// A java to measure with; may be repeated
    #[arg(long, value_name = "PATH", default_value = "java")]
    java: Vec<PathBuf>,
    /// The length of a run; its second half is timed
    #[arg(long, value_name = "N", default_value_t = 10.0)]
    seconds: f64,
    /// Runs of each variant; the median counts
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    /// The jarscan that fixes the jars
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_jarscan"))]
    jarscan: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// A workload that is prepared and fixed.
struct Case {
    name: String,
    folder: PathBuf,
    methods: String,
}

/// What one run printed.
struct Run {
    result: String,
    microseconds: f64,
}

/// How many times faster than the original.
struct SpeedUps {
    flag: f64,
    fix: f64,
}

/// A row of jarscan's report.
#[derive(Deserialize)]
struct HugeMethod {
    class: String,
    method: String,
    size: u32,
}

fn main() -> ExitCode {
    if let Err(error) = benchmark(&Flags::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn benchmark(flags: &Flags) -> Result<()> {
    let mut names = flags.names.clone();
    if names.is_empty() {
        names = workload::all_names()?;
    }
    let jarscan = locate(&flags.jarscan)?;
    let mut cases = Vec::new();
    for name in names {
        let workload = Workload::read(&name)?;
        let folder = path::absolute(flags.dir.join(&name))?;
        fs::create_dir_all(&folder)?;
        prepare(&workload, &folder)?;
        remove_folder(&folder.join("fixed"))?;
        let arguments = ["fix", "lib", "--into", "fixed"];
        output_of(Command::new(&jarscan).current_dir(&folder).args(arguments))?;
        let methods = describe_methods(&workload, &jarscan, &folder)?;
        cases.push(Case {
            name,
            folder,
            methods,
        });
    }
    for java in &flags.java {
        print_table(&locate(java)?, &cases, flags)?;
    }
    Ok(())
}

/// Programs run in the workloads' folders, where a relative path would not find them.
fn locate(program: &Path) -> Result<PathBuf> {
    let found = which::which(program)
        .map_err(|error| format!("cannot find {}: {error}", program.display()))?;
    Ok(path::absolute(found)?)
}

/// The workload's hot methods, each with the size that it has in `lib`.
fn describe_methods(workload: &Workload, jarscan: &Path, folder: &Path) -> Result<String> {
    let arguments = ["--freq-inline", "8001", "--format", "csv", "lib"];
    let report = output_of(Command::new(jarscan).current_dir(folder).args(arguments))?;
    let mut rows: Vec<HugeMethod> = Vec::new();
    for row in csv::Reader::from_reader(report.as_bytes()).deserialize() {
        rows.push(row?);
    }
    let mut descriptions = Vec::new();
    for name in &workload.methods {
        let suffix = format!(".{name}");
        let row = rows
            .iter()
            .find(|row| format!(".{}.{}", row.class, row.method).ends_with(&suffix))
            .ok_or_else(|| format!("{}: {name} is not over 8000 bytes", workload.name))?;
        descriptions.push(format!("`{name}` ({})", row.size));
    }
    Ok(descriptions.join(", "))
}

fn print_table(java: &Path, cases: &[Case], flags: &Flags) -> Result<()> {
    let version = output_of(Command::new(java).arg("--version"))?;
    println!("{}\n", version.lines().next().unwrap_or_default());
    println!(
        "| Workload | Method (bytes) | Speed-up of the flag | Speed-up of `fix` | `fix` / flag |"
    );
    println!("|---|---|--:|--:|--:|");
    let mut product = SpeedUps {
        flag: 1.0,
        fix: 1.0,
    };
    for case in cases {
        let speed_ups = measure(java, case, flags)?;
        print_row(&case.name, &case.methods, &speed_ups);
        product.flag *= speed_ups.flag;
        product.fix *= speed_ups.fix;
    }
    let exponent = 1.0 / cases.len() as f64;
    let mean = SpeedUps {
        flag: product.flag.powf(exponent),
        fix: product.fix.powf(exponent),
    };
    print_row("Geometric mean", "", &mean);
    println!();
    Ok(())
}

fn print_row(name: &str, methods: &str, speed_ups: &SpeedUps) {
    let SpeedUps { flag, fix } = speed_ups;
    println!(
        "| {name} | {methods} | {flag:.2} | {fix:.2} | {:.2} |",
        fix / flag
    );
}

fn measure(java: &Path, case: &Case, flags: &Flags) -> Result<SpeedUps> {
    let mut original_times = Vec::new();
    let mut flag_times = Vec::new();
    let mut fix_times = Vec::new();
    for _ in 0..flags.runs.get() {
        let original = run(java, case, "lib", &[], flags.seconds)?;
        let flag = run(
            java,
            case,
            "lib",
            &["-XX:-DontCompileHugeMethods"],
            flags.seconds,
        )?;
        let fix = run(java, case, "fixed", &[], flags.seconds)?;
        if flag.result != original.result || fix.result != original.result {
            return Err(format!(
                "{}: the result is {} as published, {} with the flag and {} when fixed",
                case.name, original.result, flag.result, fix.result
            )
            .into());
        }
        original_times.push(original.microseconds);
        flag_times.push(flag.microseconds);
        fix_times.push(fix.microseconds);
    }
    let original = median(original_times);
    Ok(SpeedUps {
        flag: original / median(flag_times),
        fix: original / median(fix_times),
    })
}

fn run(java: &Path, case: &Case, jars: &str, options: &[&str], seconds: f64) -> Result<Run> {
    let mut command = Command::new(java);
    // The default collector depends on the machine, and its threads compete with the compiler's.
    command
        .current_dir(&case.folder)
        .arg("-XX:+UseSerialGC")
        .args(options);
    command.args(["-cp", &class_path(jars), &case.name, &seconds.to_string()]);
    let output = output_of(&mut command)?;
    let value_after = |label: &str| {
        output
            .lines()
            .find_map(|line| line.strip_prefix(label))
            .ok_or_else(|| format!("{} printed no {label:?}:\n{output}", case.name))
    };
    Ok(Run {
        result: value_after("result ")?.to_owned(),
        microseconds: value_after("microseconds ")?.parse()?,
    })
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    let lower = times[(times.len() - 1) / 2];
    let upper = times[times.len() / 2];
    (lower + upper) / 2.0
}

//! Random classes in a folder: compiled, split and run together.

use std::path::PathBuf;
use std::process::Command;

use jarscan::class::{ClassFile, Index};
use jarscan::rewrite::{Refusal, Task, split_class};
use rayon::prelude::*;

use super::classes;
use super::source::Dialect;
use crate::run::{Scratch, repository};

const ECJ_VERSION: &str = "3.26.0";
/// These programs end before C2 would pay.
const QUICK_JVM: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// The folder of the classes as they were compiled.
pub const ORIGINAL: &str = "original";

pub struct Batch {
    scratch: Scratch,
    names: Vec<String>,
}

/// Of the methods over a limit.
#[derive(Debug, Default, Clone, Copy)]
pub struct Counts {
    pub tried: usize,
    pub split: usize,
}

impl Batch {
    /// Has one class for each seed, which is part of its name.
    pub fn random(dialect: Dialect, seeds: &[u64]) -> Self {
        let sources = seeds.iter().map(|&seed| {
            let name = format!("Random{seed}");
            let source = classes::class(&name, seed, dialect);
            (name, source)
        });
        Self::compile(dialect, sources)
    }

    /// Takes the name and the source of each class.
    pub fn compile(dialect: Dialect, sources: impl IntoIterator<Item = (String, String)>) -> Self {
        let scratch = Scratch::empty();
        let (mut names, mut files) = (Vec::new(), Vec::new());
        for (name, source) in sources {
            let file = format!("sources/{name}.java");
            scratch.write(&file, source);
            files.push(file);
            names.push(name);
        }
        scratch.write("files", files.join("\n"));
        scratch.write("names", names.join("\n"));
        let batch = Self { scratch, names };

        let support = std::fs::read_dir(repository("tests/it/random_methods/support")).unwrap();
        let support = support.map(|file| file.unwrap().path());
        output_of(batch.javac().args(["-d", "support"]).args(support));
        let mut compiler = match dialect {
            Dialect::Modern => batch.javac(),
            Dialect::Frameless => {
                let mut javac = batch.javac();
                javac.arg("-XDstringConcat=inline");
                javac
            }
            Dialect::Eclipse => batch.ecj("-1.8"),
            Dialect::Subroutines => batch.ecj("-1.4"),
        };
        output_of(compiler.args([
            "-g",
            "-nowarn",
            "-proc:none",
            "-cp",
            "support",
            "-d",
            ORIGINAL,
            "@files",
        ]));
        if dialect == Dialect::Frameless {
            batch.mark_as_java_5();
        }
        batch
    }

    fn javac(&self) -> Command {
        let mut javac = self.scratch.program("javac");
        javac.args(QUICK_JVM.map(|flag| format!("-J{flag}")));
        javac
    }

    fn ecj(&self, level: &str) -> Command {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
        let jar = folder.join(format!("ecj-{ECJ_VERSION}.jar"));
        if !jar.exists() {
            let mut maven = self.scratch.program("mvn");
            maven.args(["-q", "-B", "dependency:copy"]);
            maven.arg(format!("-Dartifact=org.eclipse.jdt:ecj:{ECJ_VERSION}"));
            output_of(maven.arg(format!("-DoutputDirectory={}", folder.display())));
        }
        let mut ecj = self.scratch.program("java");
        ecj.args(QUICK_JVM).arg("-jar").arg(jar).arg(level);
        ecj
    }

    fn class_files(&self) -> Vec<PathBuf> {
        let files = std::fs::read_dir(self.scratch.path(ORIGINAL)).unwrap();
        files.map(|file| file.unwrap().path()).collect()
    }

    fn mark_as_java_5(&self) {
        for file in self.class_files() {
            let mut bytes = std::fs::read(&file).unwrap();
            bytes[6..8].copy_from_slice(&49u16.to_be_bytes());
            std::fs::write(file, bytes).unwrap();
        }
    }

    /// Writes the split classes to a folder that is named after the limit.
    pub fn split(&self, limit: u32) -> Counts {
        let split_file = |file: &PathBuf| {
            let name = file.file_name().unwrap().to_str().unwrap();
            let bytes = std::fs::read(file).unwrap();
            let mut index = Index::default();
            let class = ClassFile::parse(&bytes, &mut index).unwrap();
            let mut tasks = Vec::new();
            for (position, method) in class.methods().enumerate() {
                let is_random = !method.name().decode().starts_with("run");
                if is_random && method.code().is_some_and(|code| code.size() > limit) {
                    tasks.push(Task {
                        position,
                        branch_counts: None,
                    });
                }
            }
            let result = split_class(&class, &tasks, limit);
            self.scratch.write(
                format!("{limit}/{name}"),
                result.bytes.as_ref().unwrap_or(&bytes),
            );
            let mut failures = Vec::new();
            for (task, outcome) in tasks.iter().zip(&result.outcomes) {
                if *outcome == Err(Refusal::FailedCheck) {
                    failures.push(format!("method {} of {name}", task.position));
                }
            }
            (result.outcomes, failures)
        };
        let results: Vec<_> = self.class_files().par_iter().map(split_file).collect();
        let mut counts = Counts::default();
        for (outcomes, failures) in results {
            self.check(
                failures.is_empty(),
                &format!("at {limit}, the check fails for {failures:?}"),
            );
            counts.tried += outcomes.len();
            counts.split += outcomes.iter().flatten().count();
        }
        counts
    }

    /// Returns what the JVM prints, and requires all folders to behave like the first.
    pub fn run(&self, flags: &[&str], folders: &[String]) -> String {
        let mut java = self.scratch.program("java");
        // The JVM would describe a null by its slot, and drop the stack trace of a frequent exception.
        java.args([
            "-XX:-ShowCodeDetailsInExceptionMessages",
            "-XX:-OmitStackTraceInFastThrow",
        ]);
        java.args(QUICK_JVM).args(flags);
        let printed = output_of(
            java.args(["-cp", "support", "support.Runner", "names"])
                .args(folders),
        );
        self.check(
            !printed.contains("differs "),
            &printed.replace("compared ", ""),
        );
        // Compilers have faults too, and now and then the JVM rejects an original.
        let compared = printed.matches("compared ").count();
        self.check(compared * 4 >= self.names.len() * 3, &printed);
        printed
    }

    /// A failure leaves the files behind, to be looked at.
    pub fn check(&self, holds: bool, message: &str) {
        if holds {
            return;
        }
        let kept = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(&self.names[0]);
        let root = self.scratch.path("");
        for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
            let copy = kept.join(entry.path().strip_prefix(&root).unwrap());
            if entry.file_type().is_dir() {
                std::fs::create_dir_all(copy).unwrap();
            } else {
                std::fs::copy(entry.path(), copy).unwrap();
            }
        }
        panic!("{message}\nThe files are in {}", kept.display());
    }
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{printed}{errors}");
    printed
}

//! Runs the binary in a scratch folder that holds the sample jars.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_jarscan");
pub const SAMPLES: [&str; 3] = ["app.jar", "text-1.10.jar", "shop.war"];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn sample(name: &str) -> Vec<u8> {
    fs::read(repository("sample-jars").join(name)).unwrap()
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn new() -> Self {
        SAMPLES
            .into_iter()
            .chain(["advice.jar", "mixers-1.jar", "mixers-2.jar"])
            .fold(Self::empty(), |scratch, name| {
                scratch.with(name, sample(name))
            })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn with(self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// The output of a run that must succeed without a warning.
    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        let complaints: Vec<_> = ran
            .stderr
            .lines()
            .filter(|line| !line.starts_with("jarscan: note: "))
            .collect();
        assert_eq!(
            (ran.code, complaints),
            (0, Vec::new()),
            "jarscan {arguments}"
        );
        ran.stdout
    }

    /// The rows of a successful run, with these columns joined by spaces.
    #[track_caller]
    pub fn rows(&self, arguments: &str, columns: &str) -> Vec<String> {
        rows(&self.stdout(&format!("{arguments} --columns {columns}")))
    }

    /// The message of a run that must end in exit 2.
    #[track_caller]
    pub fn error(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 2, "jarscan {arguments}: {}", ran.stderr);
        ran.stderr
    }
}

/// The records of a CSV with a header, each joined by spaces, with `/` in paths on every system.
pub fn rows(csv: &str) -> Vec<String> {
    let join = |record: csv::StringRecord| {
        record
            .iter()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(std::path::MAIN_SEPARATOR, "/")
    };
    csv::Reader::from_reader(csv.as_bytes())
        .into_records()
        .map(|record| join(record.unwrap()))
        .collect()
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// `PATH` with the binary's folder in front.
pub fn path_with_jarscan() -> std::ffi::OsString {
    let path = std::env::var_os("PATH").unwrap();
    std::env::join_paths(
        Path::new(BINARY)
            .parent()
            .map(Path::to_owned)
            .into_iter()
            .chain(std::env::split_paths(&path)),
    )
    .unwrap()
}

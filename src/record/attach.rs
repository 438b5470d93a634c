//! Gives a running JVM a diagnostic command, as `jcmd` does, but never sends it a signal.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::files::entries;
use super::tools::ask;

const POLL: Duration = Duration::from_millis(10);

/// How long the start-up of a JVM is taken to last if it does not tell, as with `-XX:-UsePerfData`.
const ASSUMED_START: Duration = Duration::from_secs(2);

/// Where HotSpot keeps its own files. It does not follow `TMPDIR`.
pub(super) static JVM_TEMP: LazyLock<PathBuf> = LazyLock::new(|| {
    if cfg!(target_os = "macos") {
        let answer =
            ask(std::process::Command::new("/usr/bin/getconf").arg("DARWIN_USER_TEMP_DIR"));
        answer.map_or_else(|_| std::env::temp_dir(), |folder| folder.trim().into())
    } else if cfg!(unix) {
        PathBuf::from("/tmp")
    } else {
        std::env::temp_dir()
    }
});

/// A JVM takes commands before it can safely run them. Returns `false` if `is_wanted` turned false first.
pub(super) fn wait_until_started(process: u32, is_wanted: impl Fn() -> bool) -> bool {
    let since = Instant::now();
    let mut counters = None;
    while is_wanted() {
        counters = counters.or_else(|| counters_file(process));
        let has_started = match &counters {
            Some(counters) => is_marked_accessible(counters),
            None => since.elapsed() > ASSUMED_START,
        };
        if has_started {
            return true;
        }
        std::thread::sleep(POLL);
    }
    false
}

fn counters_file(process: u32) -> Option<PathBuf> {
    for entry in entries(&JVM_TEMP) {
        // Each user has such a folder.
        if entry.name.starts_with("hsperfdata_") {
            let file = entry.path.join(process.to_string());
            if file.is_file() {
                return Some(file);
            }
        }
    }
    None
}

/// HotSpot sets this byte as the last step of its start-up.
fn is_marked_accessible(counters: &Path) -> bool {
    let mut prologue = [0; 8];
    File::open(counters)
        .and_then(|mut file| file.read_exact(&mut prologue))
        .is_ok()
        && prologue[7] != 0
}

/// A JVM that is killed leaves it behind.
pub(super) fn socket(process: u32) -> PathBuf {
    JVM_TEMP.join(format!(".java_pid{process}"))
}

/// Returns what the command printed.
#[cfg(unix)]
pub(super) fn run(process: u32, _java_home: Option<&Path>, command: &str) -> io::Result<String> {
    use std::io::Write;
    const PATIENCE: Duration = Duration::from_secs(20);

    let mut stream = std::os::unix::net::UnixStream::connect(socket(process))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    // The protocol's version, the operation, and always three arguments.
    stream.write_all(format!("1\0jcmd\0{command}\0\0\0").as_bytes())?;
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer)?;
    let answer = String::from_utf8_lossy(&answer);
    // The first line is a status, which many commands leave at 0 when they fail.
    Ok(answer
        .split_once('\n')
        .map_or("", |(_, text)| text)
        .to_owned())
}

/// Here attaching means starting a thread in the other process, which is left to the JDK's own tool.
#[cfg(not(unix))]
pub(super) fn run(process: u32, java_home: Option<&Path>, command: &str) -> io::Result<String> {
    // The home of JDK 8 is the `jre` folder inside it.
    let homes = java_home
        .into_iter()
        .flat_map(|home| home.ancestors().take(2));
    let own = homes
        .map(|home| home.join("bin/jcmd.exe"))
        .find(|jcmd| jcmd.is_file());
    let mut jcmd = std::process::Command::new(own.unwrap_or_else(|| "jcmd".into()));
    super::options::remove_all(&mut jcmd);
    ask(jcmd.arg(process.to_string()).arg(command)).map_err(io::Error::other)
}

//! The JVMs of a run, known by the logs that they start to write.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::class_path::{self, ClassPath};
use super::java::LOG_PREFIX;
use crate::jit::{Log, Wanted};

pub(super) struct Jvms<'a> {
    folder: &'a Path,
    by_process: BTreeMap<u32, Jvm>,
}

struct Jvm {
    log: PathBuf,
    class_path: Option<ClassPath>,
    /// Its process id may then go to another program.
    has_ended: bool,
}

impl<'a> Jvms<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, by_process: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.by_process.is_empty()
    }

    /// Looks for new JVMs. Their class paths are read at once: Maven deletes the jar that lists a fork's.
    pub fn watch(&mut self) {
        for file in fs::read_dir(self.folder).into_iter().flatten().flatten() {
            let process = || file.file_name().to_str()?.strip_prefix(LOG_PREFIX)?.strip_suffix(".xml")?.parse().ok();
            if let Some(process) = process() {
                let jvm = self.by_process.entry(process).or_insert_with(|| Jvm {
                    log: file.path(),
                    class_path: None,
                    has_ended: false,
                });
                if !jvm.has_ended {
                    jvm.has_ended = !is_running(process, self.folder);
                    jvm.class_path = jvm.class_path.take().or_else(|| class_path::read(&jvm.log, process));
                }
            }
        }
    }

    pub fn running(&self) -> impl Iterator<Item = u32> {
        self.by_process.iter().filter(|(_, jvm)| !jvm.has_ended).map(|(&process, _)| process)
    }

    pub fn processes(&self) -> Vec<u32> {
        self.by_process.keys().copied().collect()
    }

    /// Every process of the run, JVM or not, in rising order. It is empty where the system does not show them.
    pub fn all_processes(&self) -> Vec<u32> {
        let all = fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        all.filter(|&process| process != std::process::id() && is_running(process, self.folder)).collect()
    }

    /// Every entry that still exists, once.
    pub fn class_path(&self) -> Vec<PathBuf> {
        let known = || self.by_process.values().filter_map(|jvm| jvm.class_path.as_ref());
        let entries = known()
            .flat_map(|class_path| &class_path.entries)
            .chain(known().flat_map(|class_path| &class_path.java_home));
        let mut seen = HashSet::new();
        entries.filter(|entry| entry.exists() && seen.insert(*entry)).cloned().collect()
    }

    /// A JVM that was killed, or still runs, has its decisions in the system's temporary folder.
    pub fn collect_thread_logs(&self, notes: &mut Vec<String>) -> io::Result<()> {
        for (process, jvm) in self.by_process.iter().filter(|(_, jvm)| !is_complete(&jvm.log)) {
            notes.push(match jvm.has_ended {
                true => {
                    format!("JVM {process} was killed or had no disk space; the decisions that it wrote were recovered")
                }
                false => format!("JVM {process} is still running, and is reported as far as it has got"),
            });
            let mut log = Log::new(Wanted::default());
            // Damage is reported when the log is read for the report.
            let _ = log.read_file(&jvm.log);
            for named in log.files.iter().flat_map(|file| &file.thread_logs) {
                let is_its_own =
                    |name: &&str| name.starts_with("hs_c") && name.ends_with(&format!("_pid{process}.log"));
                let Some(name) =
                    named.file_name().and_then(|name| name.to_str()).filter(is_its_own).filter(|_| named.is_file())
                else {
                    continue;
                };
                fs::copy(named, self.folder.join(name))?;
                if jvm.has_ended {
                    fs::remove_file(named)?;
                }
            }
        }
        Ok(())
    }
}

fn is_complete(log: &Path) -> bool {
    let tail = || {
        let mut file = fs::File::open(log)?;
        io::Seek::seek(&mut file, io::SeekFrom::End(-20))?;
        io::read_to_string(file)
    };
    tail().is_ok_and(|tail| tail.contains("</hotspot_log>"))
}

/// Where the system shows a process's environment, that proves that it is one of ours.
fn is_running(process: u32, folder: &Path) -> bool {
    if cfg!(unix) && Path::new("/proc/self/environ").exists() {
        let environment = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
        return memchr::memmem::find(&environment, folder.as_os_str().as_encoded_bytes()).is_some();
    }
    let log = folder.join(format!("{LOG_PREFIX}{process}.xml"));
    exists(process, &log) && !is_complete(&log)
}

#[cfg(unix)]
fn exists(process: u32, _log: &Path) -> bool {
    rustix::process::Pid::from_raw(process.cast_signed())
        .is_some_and(|process| rustix::process::test_kill_process(process).is_ok())
}

/// A JVM keeps its log open, so nobody else can have it alone.
#[cfg(windows)]
fn exists(_process: u32, log: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let opened = std::os::windows::fs::OpenOptionsExt::share_mode(fs::File::options().read(true), 0).open(log);
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

//! The JVMs of a run, known by the logs that they start to write.

use std::collections::{BTreeMap, HashSet};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{Entry, entries, make_private};
use super::folders::{Folders, LOG_PREFIX};
use super::log_head::{self, LogHead};
use super::{attach, options, processes};

pub(super) struct Jvms<'a> {
    folders: &'a Folders,
    by_process: BTreeMap<u32, Jvm>,
    /// Processes that are known not to belong to the run.
    strangers: HashSet<u32>,
    /// Stands in for a JVM's working folder where the system did not show that.
    usual_folder: Option<PathBuf>,
    /// What went wrong while they were watched.
    pub notes: Vec<String>,
}

pub(super) struct Jvm {
    pub process: u32,
    /// `None` until the JVM has written it.
    pub head: Option<LogHead>,
    /// Its process id may then go to another program.
    pub has_ended: bool,
    log: PathBuf,
    /// Whether the user chose the log's place. It is then only read.
    is_users_log: bool,
}

impl<'a> Jvms<'a> {
    pub(super) fn new(folders: &'a Folders, usual_folder: Option<PathBuf>) -> Self {
        Self {
            folders,
            by_process: BTreeMap::new(),
            strangers: HashSet::new(),
            usual_folder,
            notes: Vec::new(),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Jvm> {
        self.by_process.values()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_process.is_empty()
    }

    pub(super) fn running(&self) -> impl Iterator<Item = u32> {
        self.iter()
            .filter(|jvm| !jvm.has_ended)
            .map(|jvm| jvm.process)
    }

    /// Looks for new JVMs. Their class paths are read at once: Maven deletes the jar that lists a fork's.
    pub(super) fn watch(&mut self) {
        for entry in entries(&self.folders.inbox) {
            if let Some(process) = process_of_log(&entry.name)
                && !self.by_process.contains_key(&process)
                && entry
                    .path
                    .symlink_metadata()
                    .is_ok_and(|about| about.is_file())
            {
                make_private(&entry.path);
                self.add(process, entry.path);
            }
        }
        self.find_logs_elsewhere();
        for jvm in self.by_process.values_mut().filter(|jvm| !jvm.has_ended) {
            jvm.has_ended = !jvm.is_running(self.folders);
            if jvm.head.is_none() {
                jvm.head = log_head::read(&jvm.log, jvm.process);
            }
            if jvm.has_ended && jvm.is_users_log {
                // The next JVM may write to the same file. A failure shows when the logs are collected.
                let _ = jvm.copy_log(self.folders);
            } else if jvm.has_ended
                && let Err(error) = jvm.deliver_default_log(self.usual_folder.as_deref())
            {
                self.notes.push(format!(
                    "the log that JVM {} asked for could not be written: {error}",
                    jvm.process
                ));
            }
        }
    }

    fn add(&mut self, process: u32, log: PathBuf) {
        let is_users_log = !log.starts_with(&self.folders.inbox);
        self.by_process.entry(process).or_insert(Jvm {
            process,
            head: None,
            has_ended: false,
            log,
            is_users_log,
        });
    }

    /// Wherever the user's `-XX:LogFile` stands, its result is among the JVM's open files.
    fn find_logs_elsewhere(&mut self) {
        let mut strangers = HashSet::new();
        for process in processes::all() {
            if self.by_process.contains_key(&process) {
                continue;
            }
            let is_ours = if self.strangers.contains(&process) {
                Some(false)
            } else {
                processes::inherits(process, &self.folders.root)
            };
            if is_ours == Some(false) {
                strangers.insert(process);
            } else if is_ours == Some(true)
                && !self.folders.inbox.join(log_name(process)).exists()
                && let Some(log) = open_log(process)
            {
                self.add(process, log);
            }
        }
        self.strangers = strangers;
    }

    /// Every process of the run, JVM or not, in rising order. It is empty where the system does not show them.
    pub(super) fn all_processes(&self) -> Vec<u32> {
        let mut all = processes::all();
        all.retain(|&process| processes::inherits(process, &self.folders.root) == Some(true));
        all
    }

    /// Every entry that still exists, once.
    pub(super) fn class_path(&self) -> Vec<PathBuf> {
        let heads = || self.iter().filter_map(|jvm| jvm.head.as_ref());
        let entries = heads()
            .flat_map(|head| &head.class_path)
            .chain(heads().flat_map(|head| &head.java_home));
        let mut seen = HashSet::new();
        entries
            .filter(|entry| entry.exists() && seen.insert(*entry))
            .cloned()
            .collect()
    }

    /// Puts every JVM's decisions among the results.
    pub(super) fn collect_logs(&self, notes: &mut Vec<String>) -> io::Result<()> {
        for jvm in self.iter() {
            let process = jvm.process;
            let result = self.folders.results.join(log_name(process));
            if jvm.has_ended && !jvm.is_users_log {
                fs::rename(&jvm.log, &result)?;
            } else if !result.exists() && !jvm.copy_log(self.folders)? {
                notes.push(format!(
                    "the log of JVM {process} was overwritten or removed; put %p in the name that -XX:LogFile gives"
                ));
                continue;
            }
            if is_complete(&result) {
                continue;
            }
            notes.push(if jvm.has_ended {
                format!("JVM {process} was killed or had no disk space; the decisions that it wrote were recovered")
            } else {
                format!("JVM {process} is still running, and is reported as far as it has got")
            });
            for thread_log in jvm.thread_logs() {
                match fs::copy(thread_log.path, self.folders.results.join(thread_log.name)) {
                    // A compiler thread can end at any time.
                    Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Removes the files that only our options made the ended JVMs write, and forgets those JVMs.
    pub(super) fn remove_leftovers(&mut self) {
        for (_, jvm) in self.by_process.extract_if(.., |_, jvm| jvm.has_ended) {
            let mut leftovers = Vec::new();
            // By now the process id could be that of another JVM.
            if !processes::jvm_exists(jvm.process, &jvm.log) {
                leftovers.push(attach::socket(jvm.process));
                if !jvm.is_users_log {
                    leftovers.extend(jvm.thread_logs().into_iter().map(|entry| entry.path));
                }
            }
            if !jvm.is_users_log {
                leftovers.push(jvm.log);
            }
            for path in leftovers {
                // A JVM that ends normally has removed most of them.
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl Jvm {
    /// Its options, joined by spaces. Empty until its log shows them.
    pub(super) fn arguments(&self) -> &str {
        self.head.as_ref().map_or("", |head| &head.arguments)
    }

    pub(super) fn java_home(&self) -> Option<&Path> {
        self.head.as_ref()?.java_home.as_deref()
    }

    fn is_running(&self, folders: &Folders) -> bool {
        if processes::inherits(self.process, &folders.root).is_some() {
            return processes::names(self.process, &folders.root);
        }
        processes::jvm_exists(self.process, &self.log) && !is_complete(&self.log)
    }

    /// Our `-XX:LogFile` moves a log that the user asked for without naming it. This puts a copy where it belongs.
    fn deliver_default_log(&self, usual_folder: Option<&Path>) -> io::Result<()> {
        let Some(head) = &self.head else {
            return Ok(());
        };
        if options::asks_for_default_log(&head.arguments)
            && let Some(folder) = head.shown_folder.as_deref().or(usual_folder)
        {
            let mut log = fs::File::open(&self.log)?;
            let mut copy =
                fs::File::create_new(folder.join(format!("hotspot_pid{}.log", self.process)))?;
            io::copy(&mut log, &mut copy)?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // The JVM may have run as another user. If this fails, the copy is still there.
                let about = log.metadata()?;
                let _ = fchown(&copy, Some(about.uid()), Some(about.gid()));
            }
        }
        Ok(())
    }

    /// Returns whether the file still was this JVM's log.
    fn copy_log(&self, folders: &Folders) -> io::Result<bool> {
        if self.is_users_log && !is_log_of(&self.log, self.process) {
            return Ok(false);
        }
        fs::copy(&self.log, folders.results.join(log_name(self.process)))?;
        Ok(true)
    }

    /// Until a JVM exits normally, its decisions are in one file for each compiler thread.
    fn thread_logs(&self) -> Vec<Entry> {
        let ending = format!("_pid{}.log", self.process);
        let mut files = entries(&attach::JVM_TEMP);
        files.retain(|Entry { name, path }| {
            name.starts_with("hs_c") && name.ends_with(&ending) && path.is_file()
        });
        files
    }
}

fn log_name(process: u32) -> String {
    format!("{LOG_PREFIX}{process}.xml")
}

fn process_of_log(name: &str) -> Option<u32> {
    name.strip_prefix(LOG_PREFIX)?
        .strip_suffix(".xml")?
        .parse()
        .ok()
}

/// The log among the open files of a process.
fn open_log(process: u32) -> Option<PathBuf> {
    let files = processes::open_files(process);
    // Only a JVM with a thread log is worth reading the files of.
    let is_thread_log = |file: &PathBuf| {
        file.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"hs_c"))
    };
    if !files.iter().any(is_thread_log) {
        return None;
    }
    files.into_iter().find(|file| is_log_of(file, process))
}

fn is_log_of(file: &Path, process: u32) -> bool {
    // Reading a pipe or a terminal would take the program's input away.
    if !file.is_file() || file.starts_with("/proc") {
        return false;
    }
    let mut start = Vec::new();
    let _ = fs::File::open(file).and_then(|file| file.take(200).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    start.contains("<hotspot_log ") && start.contains(&format!(" process='{process}'"))
}

fn is_complete(log: &Path) -> bool {
    let tail = || {
        let mut file = fs::File::open(log)?;
        file.seek(io::SeekFrom::End(-20))?;
        io::read_to_string(file)
    };
    tail().is_ok_and(|tail| tail.contains("</hotspot_log>"))
}

//! What the top of its log says about a JVM: its options, and where it loads its classes from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{class_path, processes};

/// JDK 8 cuts the line of a property at 2000 characters, so a longer value than this may be cut.
const LONGEST_WHOLE_PROPERTY: usize = 1900;

/// Far above the longest command line that a system allows.
const HEAD_BYTES: u64 = 8 << 20;

#[derive(Debug, Default)]
pub(super) struct LogHead {
    pub class_path: Vec<PathBuf>,
    pub java_home: Option<PathBuf>,
    pub is_jdk_8: bool,
    /// Empty if it is ours, or not known.
    pub working_folder: PathBuf,
    /// The same as an absolute path, if the system showed it.
    pub shown_folder: Option<PathBuf>,
    /// The JVM's options from all sources, joined by spaces.
    pub arguments: String,
    /// The folders that its options choose, if they do.
    pub temp_folder: Option<PathBuf>,
    pub jfr_repository: Option<PathBuf>,
}

/// `None` until the JVM has written its properties.
pub(super) fn read(log: &Path, process: u32) -> Option<LogHead> {
    let mut head = Vec::new();
    File::open(log)
        .ok()?
        .take(HEAD_BYTES)
        .read_to_end(&mut head)
        .ok()?;
    let head = String::from_utf8_lossy(&head[..memchr::memmem::find(&head, b"</properties>")?]);
    let (_, properties) = head.split_once("<properties>")?;
    let properties = Properties(properties);
    let arguments = unescape(logged_arguments(&head).unwrap_or_default());

    // Where the system shows it, the process's own folder is better than ours.
    let shown_folder = processes::working_folder(process);
    let folder = if shown_folder == std::env::current_dir().ok() {
        PathBuf::new()
    } else {
        shown_folder.clone().unwrap_or_default()
    };
    Some(LogHead {
        class_path: class_path::expand(listed_entries(&properties, process, &folder)),
        java_home: properties.path("java.home", &folder),
        is_jdk_8: properties.get("java.vm.specification.version") == "1.8",
        temp_folder: properties.path("java.io.tmpdir", &folder),
        jfr_repository: jfr_repository(&arguments).map(|path| folder.join(path)),
        arguments,
        working_folder: folder,
        shown_folder,
    })
}

/// The system properties, as lines of `name=value`.
struct Properties<'a>(&'a str);

impl Properties<'_> {
    /// Empty if it is not set.
    fn get(&self, name: &str) -> String {
        let value = self
            .0
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        unescape(value.unwrap_or_default())
    }

    fn path(&self, name: &str, working_folder: &Path) -> Option<PathBuf> {
        let path = self.get(name);
        if path.is_empty() {
            return None;
        }
        Some(working_folder.join(path))
    }
}

fn unescape(text: &str) -> String {
    quick_xml::escape::unescape(text)
        .unwrap_or(text.into())
        .into_owned()
}

fn logged_arguments(head: &str) -> Option<&str> {
    let (_, rest) = head.split_once("<args>")?;
    let (arguments, _) = rest.split_once("</args>")?;
    Some(arguments)
}

/// What the class path and the module path name.
fn listed_entries(properties: &Properties<'_>, process: u32, folder: &Path) -> Vec<PathBuf> {
    let class_path = whole_class_path(properties.get("java.class.path"), process);
    let module_path = properties.get("jdk.module.path");
    let mut listed = Vec::new();
    for entry in std::env::split_paths(&class_path).chain(std::env::split_paths(&module_path)) {
        if !entry.as_os_str().is_empty() {
            listed.push(folder.join(entry));
        }
    }
    // An empty class path stands for the working folder, which is worth scanning only if it has the program.
    if class_path.is_empty() && folder.join(main_class_file(properties)).is_file() {
        listed.push(folder.join("."));
    }
    listed
}

/// Takes from the command line a class path that the log may have cut.
fn whole_class_path(logged: String, process: u32) -> String {
    if logged.len() <= LONGEST_WHOLE_PROPERTY {
        return logged;
    }
    let whole = processes::command_line(process)
        .into_iter()
        .find(|argument| argument.starts_with(&logged));
    whole.unwrap_or(logged)
}

fn main_class_file(properties: &Properties<'_>) -> String {
    let command = properties.get("sun.java.command");
    let main_class = command.split(' ').next().unwrap_or_default();
    crate::class::internal_name(main_class) + ".class"
}

fn jfr_repository(arguments: &str) -> Option<&str> {
    let option = arguments
        .split(" -")
        .find_map(|option| option.strip_prefix("XX:FlightRecorderOptions"))?;
    option
        .get(1..)?
        .trim_end()
        .split(',')
        .find_map(|part| part.strip_prefix("repository="))
}

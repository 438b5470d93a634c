//! What the top of its log says about a JVM: its options, and where it loads its classes from.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::input::read_entry;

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
    let properties = head.split_once("<properties>")?.1;
    let property = |name: &str| {
        let value = properties
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix('='))
            .unwrap_or_default();
        quick_xml::escape::unescape(value)
            .unwrap_or(value.into())
            .into_owned()
    };

    // Where the system shows them, the process's own folder and arguments are better than ours.
    let about = PathBuf::from(format!("/proc/{process}"));
    let shown_folder = fs::read_link(about.join("cwd")).ok();
    let folder = shown_folder
        .clone()
        .filter(|folder| std::env::current_dir().ok().as_ref() != Some(folder))
        .unwrap_or_default();
    let (logged, command_line) = (
        property("java.class.path"),
        fs::read_to_string(about.join("cmdline")).unwrap_or_default(),
    );
    // JDK 8 cuts the line at 2000 characters.
    let class_path = command_line
        .split('\0')
        .find(|argument| logged.len() > 1900 && argument.starts_with(&logged))
        .unwrap_or(&logged);
    let main_class = property("sun.java.command")
        .split(' ')
        .next()
        .unwrap_or_default()
        .replace('.', "/")
        + ".class";
    let default =
        (class_path.is_empty() && folder.join(main_class).is_file()).then(|| PathBuf::from("."));

    let module_path = property("jdk.module.path");
    let listed = std::env::split_paths(class_path)
        .chain(std::env::split_paths(&module_path))
        .filter(|entry| entry != "");
    let mut waiting: Vec<PathBuf> = listed
        .chain(default)
        .map(|entry| folder.join(entry))
        .collect();
    waiting.reverse();
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    while let Some(entry) = waiting.pop() {
        if let Some(real_path) = entry
            .canonicalize()
            .ok()
            .filter(|real_path| seen.insert(real_path.clone()))
        {
            waiting.extend(manifest_class_path(&entry).into_iter().rev());
            // The folder that `..` leaves may be gone by the end of the run.
            entries.push(
                if entry.components().any(|name| name == Component::ParentDir) {
                    real_path
                } else {
                    entry
                },
            );
        }
    }
    let arguments = head
        .split_once("<args>")
        .and_then(|(_, rest)| rest.split_once("</args>"))
        .unwrap_or_default()
        .0;
    let arguments = quick_xml::escape::unescape(arguments)
        .unwrap_or(arguments.into())
        .into_owned();
    let path_property = |name| {
        Some(property(name))
            .filter(|path| !path.is_empty())
            .map(|path| folder.join(path))
    };
    Some(LogHead {
        class_path: entries,
        java_home: path_property("java.home"),
        is_jdk_8: property("java.vm.specification.version") == "1.8",
        temp_folder: path_property("java.io.tmpdir"),
        jfr_repository: jfr_repository(&arguments).map(|path| folder.join(path)),
        arguments,
        working_folder: folder,
        shown_folder,
    })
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

/// The `Class-Path` of a jar's manifest: URLs, relative to the jar's folder.
fn manifest_class_path(jar: &Path) -> Vec<PathBuf> {
    let manifest = read_entry(jar, b"META-INF/MANIFEST.MF").unwrap_or_default();
    // Long lines are folded after 72 bytes, even within a character.
    let manifest = bstr::ByteSlice::replace(
        &bstr::ByteSlice::replace(&manifest[..], "\r\n", "\n")[..],
        "\n ",
        "",
    );
    let manifest = String::from_utf8_lossy(&manifest);
    let mut fields = manifest
        .lines()
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.split_once(':'));
    let urls = fields
        .find(|(name, _)| name.eq_ignore_ascii_case("Class-Path"))
        .map_or("", |(_, urls)| urls);
    let real_jar = if jar.is_symlink() {
        jar.canonicalize().unwrap_or_default()
    } else {
        jar.to_owned()
    };
    let path = |url: &str| {
        let path = percent_decode_str(
            url.strip_prefix("file://")
                .or(url.strip_prefix("file:"))
                .unwrap_or(url),
        )
        .decode_utf8_lossy();
        // As in `file:/C:/lib/a.jar`.
        real_jar.with_file_name("").join(
            path.strip_prefix('/')
                .filter(|rest| rest.get(1..3) == Some(":/"))
                .unwrap_or(&path),
        )
    };
    urls.split_whitespace().map(path).collect()
}

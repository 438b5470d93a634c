//! The processes of a run. Linux shows them: they have the run's folder in their environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::entries;

pub(super) fn are_visible() -> bool {
    cfg!(unix) && Path::new("/proc/self/environ").exists()
}

/// Whether the command could start a process as another user, and with our options.
#[cfg(unix)]
pub(super) fn can_change_user() -> bool {
    rustix::process::geteuid().is_root()
}

#[cfg(not(unix))]
pub(super) fn can_change_user() -> bool {
    false
}

/// Every other process of the system, in rising order.
pub(super) fn all() -> Vec<u32> {
    let numbered = entries(Path::new("/proc"))
        .into_iter()
        .filter_map(|entry| entry.name.parse().ok());
    numbered
        .filter(|&process| process != std::process::id())
        .collect()
}

/// `None` if the environment cannot be seen, as in the middle of `exec`.
pub(super) fn inherits(process: u32, folder: &Path) -> Option<bool> {
    mentions(process, "environ", folder)
}

fn mentions(process: u32, file: &str, folder: &Path) -> Option<bool> {
    let text = fs::read(format!("/proc/{process}/{file}"))
        .ok()
        .filter(|text| !text.is_empty())?;
    Some(memchr::memmem::find(&text, folder.as_os_str().as_encoded_bytes()).is_some())
}

/// A JVM can also get the options as arguments, from a parent that passes on its own.
pub(super) fn names(process: u32, folder: &Path) -> bool {
    inherits(process, folder) == Some(true) || mentions(process, "cmdline", folder) == Some(true)
}

/// Whether any process could still hand the name of `folder` to a JVM.
pub(super) fn may_name(folder: &Path) -> bool {
    if !are_visible() {
        return true;
    }
    // One look can miss a process that forks and exits, or that is in the middle of `exec`.
    for _ in 0..3 {
        if all()
            .into_iter()
            .any(|process| names(process, folder) || hides_environment(process))
        {
            return true;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    false
}

/// Servers that set their own title write over what the system shows, yet keep their environment. And in a
/// container, not even root is shown that of another user.
fn hides_environment(process: u32) -> bool {
    let is_hidden = match fs::read(format!("/proc/{process}/environ")) {
        Ok(shown) => !shown.is_empty() && (!shown.contains(&b'=') || shown.ends_with(b"\0\0")),
        Err(error) => {
            error.kind() == std::io::ErrorKind::PermissionDenied
                && can_change_user()
                && has_arguments(process)
        }
    };
    is_hidden && start_time(process) >= start_time(std::process::id())
}

/// Neither a thread of the kernel has any, nor a process that has ended but has not been waited for.
fn has_arguments(process: u32) -> bool {
    fs::read(format!("/proc/{process}/cmdline")).is_ok_and(|arguments| !arguments.is_empty())
}

/// Whether a process of the run is left. One in the middle of `exec` shows no environment, so any new one that shows
/// none counts.
pub(super) fn any_may_inherit(folder: &Path) -> bool {
    let may_inherit =
        |process| inherits(process, folder).unwrap_or_else(|| is_new_program(process));
    all().into_iter().any(may_inherit)
}

/// Whether it started after jarscan, has not ended, and is no thread of the kernel.
fn is_new_program(process: u32) -> bool {
    const STATE: usize = 0;
    const FLAGS: usize = 6;
    const KERNEL_THREAD: u64 = 0x0020_0000;
    let flags = status_field(process, FLAGS).and_then(|flags| flags.parse::<u64>().ok());
    start_time(process) >= start_time(std::process::id())
        && status_field(process, STATE).is_some_and(|state| state != "Z" && state != "X")
        && flags.is_some_and(|flags| flags & KERNEL_THREAD == 0)
}

fn start_time(process: u32) -> Option<u64> {
    const START_TIME: usize = 19;
    status_field(process, START_TIME)?.parse().ok()
}

/// Fields count from the one after the name.
fn status_field(process: u32, field: usize) -> Option<String> {
    let status = fs::read(format!("/proc/{process}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let (_, after_name) = status.rsplit_once(") ")?;
    Some(after_name.split(' ').nth(field)?.to_owned())
}

/// The working folder of a process, if the system shows it.
pub(super) fn working_folder(process: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/cwd")).ok()
}

/// The program and its arguments, or none if the system does not show them.
pub(super) fn command_line(process: u32) -> Vec<String> {
    let line = fs::read_to_string(format!("/proc/{process}/cmdline")).unwrap_or_default();
    line.split_terminator('\0').map(str::to_owned).collect()
}

pub(super) fn open_files(process: u32) -> Vec<PathBuf> {
    let descriptors = entries(Path::new(&format!("/proc/{process}/fd")));
    descriptors
        .into_iter()
        .filter_map(|link| fs::read_link(link.path).ok())
        .collect()
}

#[cfg(unix)]
pub(super) fn jvm_exists(process: u32, _log: &Path) -> bool {
    if are_visible() {
        return has_arguments(process);
    }
    rustix::process::Pid::from_raw(process.cast_signed())
        .is_some_and(|process| rustix::process::test_kill_process(process).is_ok())
}

/// A JVM keeps its log open, so nobody else can have it alone.
#[cfg(windows)]
pub(super) fn jvm_exists(_process: u32, log: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let opened =
        std::os::windows::fs::OpenOptionsExt::share_mode(fs::File::options().read(true), 0)
            .open(log);
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

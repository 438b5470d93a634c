//! Waits for the program, and stops it gently so that its logs are complete.

use std::collections::HashSet;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::Recorder;
use super::folders::Folders;
use super::jvms::Jvms;
use super::profiler::Driver;

const POLL: Duration = Duration::from_millis(20);

/// How long to wait, once the command has ended, for a JVM that it left running or was about to start.
const STRAGGLER_GRACE: Duration = Duration::from_secs(5);
const START_GRACE: Duration = Duration::from_millis(500);

/// A profiler ends by itself when its program does. Only if that takes this long is it asked.
const WRAPPER_GRACE: Duration = Duration::from_secs(10);

/// How long a program may take over its shutdown before it is killed.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(60);

/// Ctrl-C, as a signal handler passes it on.
#[derive(Debug, Clone, Default)]
pub struct Interrupt {
    /// The handler sets this.
    pub is_requested: Arc<AtomicBool>,
    is_expected: Arc<AtomicBool>,
    is_stopping: Arc<AtomicBool>,
}

impl Interrupt {
    /// Whether there is a request that no recording will take as the order to stop its program.
    pub fn is_unanswered(&self) -> bool {
        !self.is_expected.load(SeqCst) && self.is_requested.load(SeqCst)
    }

    /// Whether a recording has begun to stop its program since this was last asked.
    pub fn has_begun_stopping(&self) -> bool {
        self.is_stopping.swap(false, SeqCst)
    }

    fn take(&self) -> bool {
        self.is_requested.swap(false, SeqCst)
    }
}

pub(super) struct Ended {
    pub status: ExitStatus,
    pub was_stopped: bool,
}

pub(super) fn run(
    command: &mut Command,
    jvms: &mut Jvms<'_>,
    recorder: &Recorder<'_>,
    driver: &mut dyn Driver,
    folders: &Folders,
) -> io::Result<Ended> {
    recorder.interrupt.is_expected.store(true, SeqCst);
    let ended = command
        .spawn()
        .and_then(|mut child| wait(&mut child, jvms, recorder, driver, folders));
    recorder.interrupt.is_expected.store(false, SeqCst);
    ended
}

fn wait(
    child: &mut Child,
    jvms: &mut Jvms<'_>,
    recorder: &Recorder<'_>,
    driver: &mut dyn Driver,
    folders: &Folders,
) -> io::Result<Ended> {
    let (started, mut ended): (_, Option<Instant>) = (Instant::now(), None);
    loop {
        let status = child.try_wait()?;
        jvms.watch();
        driver.watch(folders, jvms);
        if recorder.interrupt.take()
            || (status.is_none()
                && recorder
                    .duration
                    .is_some_and(|duration| started.elapsed() >= duration))
        {
            recorder.interrupt.is_stopping.store(true, SeqCst);
            return shut_down(child, jvms, recorder.interrupt, driver.is_wrapper()).map(|status| {
                Ended {
                    status,
                    was_stopped: true,
                }
            });
        }
        if let Some(status) = status {
            let waited = ended.get_or_insert_with(Instant::now).elapsed();
            let is_busy = jvms.running().next().is_some()
                || (waited < START_GRACE && !jvms.all_processes().is_empty());
            if !is_busy || waited > STRAGGLER_GRACE {
                return Ok(Ended {
                    status,
                    was_stopped: false,
                });
            }
        }
        std::thread::sleep(POLL);
    }
}

/// Asks all of the program's processes to end, and waits for its JVMs. A profiler is left to finish its file.
fn shut_down(
    child: &mut Child,
    jvms: &mut Jvms<'_>,
    interrupt: &Interrupt,
    is_wrapper: bool,
) -> io::Result<ExitStatus> {
    let (since, mut asked, mut by_force) = (Instant::now(), HashSet::new(), false);
    // Later ones, other than JVMs, belong to the shutdown itself.
    let mut others = jvms.all_processes();
    loop {
        let status = child.try_wait()?;
        jvms.watch();
        if let Some(status) = status.filter(|_| jvms.running().next().is_none()) {
            return Ok(status);
        }
        // Some tools pass one Ctrl-C on several times. A person who presses it again takes longer.
        if (interrupt.take() && since.elapsed() > 10 * POLL) || since.elapsed() > SHUTDOWN_GRACE {
            (by_force, others) = (true, jvms.all_processes());
        }
        let is_childs_turn = status.is_none() && (!is_wrapper || since.elapsed() > WRAPPER_GRACE);
        let (own, is_overdue) = (
            child.id(),
            !is_wrapper || since.elapsed() > SHUTDOWN_GRACE + WRAPPER_GRACE,
        );
        // A script comes before its JVM, so that it does not go on to its next line.
        let processes = is_childs_turn
            .then_some(own)
            .into_iter()
            .chain(others.drain(..).filter(|&other| other != own))
            .chain(jvms.running());
        for process in processes {
            let by_force = by_force && (process != own || is_overdue);
            if asked.insert((process, by_force)) {
                stop(process, by_force, child);
            }
        }
        std::thread::sleep(POLL);
    }
}

#[cfg(unix)]
fn stop(process: u32, by_force: bool, _child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process};
    // It may have ended by itself since it was last seen.
    let _ = Pid::from_raw(process.cast_signed())
        .map(|process| kill_process(process, if by_force { Signal::KILL } else { Signal::TERM }));
}

/// There is no gentle signal here. Ctrl-C reaches every process of the console by itself, so they get time for it.
#[cfg(not(unix))]
fn stop(process: u32, by_force: bool, child: &mut Child) {
    let is_child = process == child.id();
    let deadline = Instant::now() + Duration::from_secs(3);
    let mut is_waited_for = || is_child && child.try_wait().is_ok_and(|status| status.is_none());
    while is_waited_for() && Instant::now() < deadline {
        std::thread::sleep(POLL);
    }
    if by_force || is_waited_for() {
        // It may have ended by itself since it was last seen.
        let _ =
            super::ask(Command::new("taskkill").args(["/F", "/T", "/PID", &process.to_string()]));
    }
    if is_child {
        let _ = child.kill();
    }
}

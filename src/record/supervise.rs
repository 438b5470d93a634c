//! Waits for the program, and stops it gently so that its logs are complete.

use std::collections::HashSet;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::Recorder;
use super::jvms::Jvms;

const POLL: Duration = Duration::from_millis(20);

/// A profiler ends by itself when its program does. Only if that takes too long is it asked.
const WRAPPER_GRACE: Duration = Duration::from_secs(10);

/// How long a program may take over its shutdown before it is killed.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(60);

/// Ctrl-C, as a signal handler passes it on.
#[derive(Debug, Clone, Default)]
pub struct Interrupt {
    /// The handler sets this.
    pub is_requested: Arc<AtomicBool>,
    is_expected: Arc<AtomicBool>,
}

impl Interrupt {
    /// Whether there is a request that no recording will take as the order to stop its program.
    pub fn is_unanswered(&self) -> bool {
        !self.is_expected.load(SeqCst) && self.is_requested.load(SeqCst)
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
    is_wrapper: bool,
) -> io::Result<Ended> {
    recorder.interrupt.is_expected.store(true, SeqCst);
    let ended = command.spawn().and_then(|mut child| wait(&mut child, jvms, recorder, is_wrapper));
    recorder.interrupt.is_expected.store(false, SeqCst);
    ended
}

fn wait(child: &mut Child, jvms: &mut Jvms<'_>, recorder: &Recorder<'_>, is_wrapper: bool) -> io::Result<Ended> {
    let started = Instant::now();
    let (mut stopping_since, mut asked): (Option<Instant>, _) = (None, HashSet::new());
    loop {
        let status = child.try_wait()?;
        jvms.watch();
        let is_interrupted = recorder.interrupt.take();
        // Some tools pass one Ctrl-C on several times. A person who presses it again takes longer.
        let is_impatient = stopping_since
            .is_some_and(|since| since.elapsed() > if is_interrupted { 10 * POLL } else { SHUTDOWN_GRACE });
        if is_interrupted
            || (status.is_none() && recorder.duration.is_some_and(|duration| started.elapsed() >= duration))
        {
            stopping_since.get_or_insert_with(Instant::now);
        }
        match (status, stopping_since) {
            (Some(status), None) => return Ok(Ended { status, was_stopped: false }),
            (Some(status), Some(_)) if jvms.running().next().is_none() => {
                return Ok(Ended { status, was_stopped: true });
            }
            (_, Some(since)) => {
                let is_childs_turn =
                    status.is_none() && (is_impatient || !is_wrapper || since.elapsed() > WRAPPER_GRACE);
                for process in jvms.running().chain(is_childs_turn.then(|| child.id())).collect::<Vec<_>>() {
                    if asked.insert(process) || is_impatient {
                        stop(process, is_impatient, child);
                    }
                }
            }
            (None, None) => {}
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

#[cfg(unix)]
pub(super) fn exists(process: u32) -> bool {
    rustix::process::Pid::from_raw(process.cast_signed())
        .is_some_and(|process| rustix::process::test_kill_process(process).is_ok())
}

/// There is no gentle signal here. Ctrl-C reaches every process of the console by itself, so they get time for it.
#[cfg(not(unix))]
fn stop(_process: u32, _by_force: bool, child: &mut Child) {
    let deadline = Instant::now() + Duration::from_secs(3);
    while child.try_wait().is_ok_and(|status| status.is_none()) && Instant::now() < deadline {
        std::thread::sleep(POLL);
    }
    let _ = child.kill();
}

#[cfg(not(unix))]
pub(super) fn exists(_process: u32) -> bool {
    false
}

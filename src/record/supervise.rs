//! Waits for the program, and stops it gently so that its logs are complete.

use std::collections::HashSet;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::folders::Folders;
use super::interrupt::Interrupt;
use super::jvms::Jvms;
use super::processes;
use super::profiler::driver::Driver;

const POLL: Duration = Duration::from_millis(20);

/// How long to wait, once the command has ended, for a JVM that it left running or was about to start.
const STRAGGLER_GRACE: Duration = Duration::from_secs(5);
const START_GRACE: Duration = Duration::from_millis(500);

/// A profiler ends by itself when its program does. Only if that takes this long is it asked.
const WRAPPER_GRACE: Duration = Duration::from_secs(10);

/// How long a program may take over its shutdown before it is killed.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(60);

/// Some tools pass one Ctrl-C on several times. A person who presses it again takes longer than this.
const INTERRUPT_ECHO: Duration = Duration::from_millis(200);

pub(super) struct Ended {
    pub status: ExitStatus,
    pub was_stopped: bool,
}

pub(super) struct Supervisor<'a, 'run> {
    pub jvms: &'a mut Jvms<'run>,
    pub driver: &'a mut dyn Driver,
    pub folders: &'a Folders,
    pub interrupt: &'a Interrupt,
    /// When to stop the program.
    pub duration: Option<Duration>,
}

impl Supervisor<'_, '_> {
    pub(super) fn run(mut self, command: &mut Command) -> io::Result<Ended> {
        self.interrupt.set_expected(true);
        let ended = command.spawn().and_then(|mut child| self.wait(&mut child));
        self.interrupt.set_expected(false);
        ended
    }

    fn wait(&mut self, child: &mut Child) -> io::Result<Ended> {
        let started = Instant::now();
        let mut ended = None;
        loop {
            let status = child.try_wait()?;
            self.jvms.watch();
            self.driver.watch(self.folders, self.jvms);
            let is_time_up = self
                .duration
                .is_some_and(|limit| started.elapsed() >= limit);
            if self.interrupt.take() || (status.is_none() && is_time_up) {
                self.interrupt.begin_stopping();
                return Ok(Ended {
                    status: self.shut_down(child)?,
                    was_stopped: true,
                });
            }
            if let Some(status) = status {
                let waited = ended.get_or_insert_with(Instant::now).elapsed();
                let is_busy = self.has_running_jvm()
                    || (waited < START_GRACE && processes::any_may_inherit(&self.folders.root));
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

    fn has_running_jvm(&self) -> bool {
        self.jvms.running().next().is_some()
    }

    /// Asks all of the program's processes to end, and waits for its JVMs. A profiler is left to finish its file.
    fn shut_down(&mut self, child: &mut Child) -> io::Result<ExitStatus> {
        let since = Instant::now();
        let own = child.id();
        let is_wrapper = self.driver.is_wrapper();
        let mut is_out_of_patience = false;
        let mut asked = HashSet::new();
        // Later ones, other than JVMs, belong to the shutdown itself.
        let mut others = self.jvms.all_processes();
        loop {
            let status = child.try_wait()?;
            self.jvms.watch();
            if let Some(status) = status
                && !self.has_running_jvm()
            {
                return Ok(status);
            }
            let is_interrupted_again = self.interrupt.take() && since.elapsed() > INTERRUPT_ECHO;
            if is_interrupted_again || since.elapsed() > SHUTDOWN_GRACE {
                is_out_of_patience = true;
                others = self.jvms.all_processes();
            }

            // A script comes before its JVM, so that it does not go on to its next line.
            let mut processes = Vec::new();
            if status.is_none() && (!is_wrapper || since.elapsed() > WRAPPER_GRACE) {
                processes.push(own);
            }
            processes.extend(others.drain(..).filter(|&other| other != own));
            processes.extend(self.jvms.running());

            let may_kill_child = !is_wrapper || since.elapsed() > SHUTDOWN_GRACE + WRAPPER_GRACE;
            for process in processes {
                let by_force = is_out_of_patience && (process != own || may_kill_child);
                if asked.insert((process, by_force)) {
                    stop(process, by_force, child);
                }
            }
            std::thread::sleep(POLL);
        }
    }
}

#[cfg(unix)]
fn stop(process: u32, by_force: bool, _child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process};
    let signal = if by_force { Signal::KILL } else { Signal::TERM };
    if let Some(process) = Pid::from_raw(process.cast_signed()) {
        // It may have ended by itself since it was last seen.
        let _ = kill_process(process, signal);
    }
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
        let _ = super::tools::ask(Command::new("taskkill").args([
            "/F",
            "/T",
            "/PID",
            &process.to_string(),
        ]));
    }
    if is_child {
        let _ = child.kill();
    }
}

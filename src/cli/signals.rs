//! Ctrl-C and its kin. They stop a program that is being recorded; otherwise they end jarscan, tidily.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use jarscan::record::Interrupt;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::status::Status;

const POLL: Duration = Duration::from_millis(10);

/// Sets the handlers, which only raise flags, and starts the thread that acts on them.
pub(super) fn watch(interrupt: &Interrupt, is_recording: bool, status: Status) -> io::Result<()> {
    let mut ending = vec![SIGINT, SIGTERM];
    ending.extend(other_signals(is_recording)?);
    let last_signal = Arc::new(AtomicUsize::new(0));
    for signal in ending {
        signal_hook::flag::register_usize(signal, Arc::clone(&last_signal), signal as usize)?;
        signal_hook::flag::register(signal, Arc::clone(&interrupt.is_requested))?;
    }
    let interrupt = interrupt.clone();
    std::thread::Builder::new().spawn(move || {
        while !interrupt.is_unanswered() {
            if interrupt.has_begun_stopping() {
                status.news("stopping the program; Ctrl-C kills it");
            }
            std::thread::sleep(POLL);
        }
        // Dying of the signal tells a calling shell to stop as well.
        jarscan::scratch::abandon(|| {
            signal_hook::low_level::emulate_default_handler(last_signal.load(SeqCst) as i32)
        })
    })?;
    Ok(())
}

/// The other signals that end jarscan. It also disarms those that must not.
#[cfg(unix)]
fn other_signals(is_recording: bool) -> io::Result<Vec<i32>> {
    use signal_hook::consts::{
        SIGALRM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU, SIGXFSZ,
    };
    let mut ending = vec![SIGHUP, SIGALRM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU];
    // A write past `ulimit -f` then fails with an error that can be reported.
    let mut disarmed = vec![SIGXFSZ];
    if is_recording {
        // Ctrl-\ asks a JVM for a thread dump, and must not end jarscan.
        disarmed.push(SIGQUIT);
    } else {
        ending.push(SIGQUIT);
    }
    // A child inherits that a signal is ignored, but not a handler. So with handlers for just the signals that are
    // not ignored, it starts as it would without jarscan, and `nohup` works for both.
    let ignored = ignored_signals();
    let is_heeded = |signal: &i32| ignored & (1 << (signal - 1)) == 0;
    for signal in disarmed.into_iter().filter(is_heeded) {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    ending.retain(is_heeded);
    Ok(ending)
}

/// A bit for each signal, the lowest for signal 1.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask,
        None if io::IsTerminal::is_terminal(&io::stderr()) => 0,
        // Where the system does not tell, this may be `nohup`, which takes stderr off the terminal.
        None => 1 << (signal_hook::consts::SIGHUP - 1),
    }
}

#[cfg(not(unix))]
fn other_signals(_is_recording: bool) -> io::Result<Vec<i32>> {
    Ok(Vec::new())
}

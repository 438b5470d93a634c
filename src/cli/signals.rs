//! Ctrl-C and its kin. They stop a program that is being recorded; otherwise they end jarscan, tidily.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use jarscan::record::Interrupt;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::status::Status;

pub fn watch(interrupt: &Interrupt, is_recording: bool, status: Status) -> io::Result<()> {
    let last = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM].into_iter().chain(terminal_signals(is_recording)?) {
        signal_hook::flag::register_usize(signal, Arc::clone(&last), signal as usize)?;
        signal_hook::flag::register(signal, Arc::clone(&interrupt.is_requested))?;
    }
    let interrupt = interrupt.clone();
    let watcher = move || {
        while !interrupt.is_unanswered() {
            if interrupt.has_begun_stopping() {
                status.news("stopping the program; Ctrl-C kills it");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        // Dying of the signal tells a calling shell to stop as well.
        jarscan::scratch::abandon(|| signal_hook::low_level::emulate_default_handler(last.load(SeqCst) as i32))
    };
    std::thread::Builder::new().spawn(watcher).map(drop)
}

#[cfg(unix)]
fn terminal_signals(is_recording: bool) -> io::Result<Vec<i32>> {
    use signal_hook::consts::{SIGHUP, SIGQUIT};
    // Only on a terminal, so that `nohup` keeps working.
    let mut signals = Vec::from_iter(io::IsTerminal::is_terminal(&io::stderr()).then_some(SIGHUP));
    if is_recording {
        // Ctrl-\ asks a JVM for a thread dump, and must not end jarscan.
        signal_hook::flag::register(SIGQUIT, Arc::default())?;
    } else {
        signals.push(SIGQUIT);
    }
    Ok(signals)
}

#[cfg(not(unix))]
fn terminal_signals(_is_recording: bool) -> io::Result<Vec<i32>> {
    Ok(Vec::new())
}

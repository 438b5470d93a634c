//! What a person sees, through a real pseudo-terminal.

use std::fs::File;
use std::io::Read;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};
use unicode_width::UnicodeWidthStr;

use crate::output::odd_names;
use crate::run::{Scratch, assert_contains};

/// The screen after a run with stdout and stderr on a terminal.
pub fn screen(scratch: &Scratch, arguments: &str, columns: u16, no_color: &str) -> String {
    let controller = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&controller)
        .and_then(|()| unlockpt(&controller))
        .unwrap();
    let name = ptsname(&controller, Vec::new()).unwrap();
    let terminal = File::options()
        .read(true)
        .write(true)
        .open(name.to_str().unwrap())
        .unwrap();
    tcsetwinsize(
        &terminal,
        Winsize {
            ws_row: 24,
            ws_col: columns,
            ws_xpixel: 0,
            ws_ypixel: 0,
        },
    )
    .unwrap();
    let mut command = scratch.command(arguments);
    command
        .env("TERM", "xterm")
        .env("NO_COLOR", no_color)
        .stdout(terminal.try_clone().unwrap())
        .stderr(terminal);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut bytes = Vec::new();
    // Linux ends the stream with an error.
    let _ = File::from(controller).read_to_end(&mut bytes);
    child.wait().unwrap();
    String::from_utf8(bytes).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_table_fits_the_window_and_a_summary_follows() {
    for columns in [50, 80, 200] {
        let screen = screen(&Scratch::new(), "shop.war", columns, "1");
        let (table, summary) = screen.trim_end().rsplit_once('\n').unwrap();
        assert!(
            table.starts_with("class  ")
                && table.lines().all(|line| line.width() <= columns.into()),
            "{table}"
        );
        assert_eq!(table.contains("artifact"), columns == 200);
        assert_contains(summary, "4 methods of 325 bytes or more");
    }
}

#[test]
fn colour_and_quiet() {
    assert_contains(&screen(&Scratch::new(), "app.jar", 80, ""), "\x1b[1mclass");
    assert_eq!(screen(&Scratch::new(), "-q app.jar", 80, ""), "");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = odd_names().with("\x1b[31m.jar", "");
    for format in ["table", "csv", "json"] {
        let screen = screen(&scratch, &format!(". --format {format}"), 200, "1");
        assert_contains(&screen, "é😀");
        assert!(
            !screen.contains(|character: char| character.is_control() && character != '\n'),
            "{screen:?}"
        );
    }
}

#[test]
fn sizes_have_bars() {
    let scratch = Scratch::empty().with(
        "A.class",
        crate::fixtures::class("A", &[("a", 1), ("b", 1), ("c", 9)]),
    );
    let screen = screen(&scratch, "sizes A.class --columns size,count", 30, "1");
    assert_contains(
        &screen,
        &format!(
            "   1      2  {}\n   9      1  {}\n",
            "█".repeat(16),
            "█".repeat(8)
        ),
    );
}

//! Runs the real binary and the library. Tests marked `ignore` need a JVM, a browser or LibreOffice.

mod advice_on_a_jvm;
mod architecture;
mod archives;
mod bad_input;
mod baseline;
mod builds;
mod caches;
mod check;
mod class_reader;
mod class_writer;
mod compile_commands;
mod copies;
mod diff;
mod explain;
mod fix;
mod fix_on_a_jvm;
mod fixtures;
mod folders;
mod force_inline;
mod formats;
mod hot;
mod jdk;
mod jit_tables;
mod jitwatch;
mod kotlin;
mod libreoffice;
mod logs_as_brought;
mod manual;
mod map;
mod method_names;
mod mutations;
mod operations;
mod output;
mod profiles;
mod random_methods;
#[cfg(unix)]
mod record;
#[cfg(target_os = "linux")]
mod record_safety;
mod rule;
mod run;
mod runs;
mod sarif;
mod source_view;
#[cfg(target_os = "linux")]
mod stress;
#[cfg(unix)]
mod terminal;

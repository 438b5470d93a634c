//! Finds the methods in jars that are too big for HotSpot to inline or compile.
//!
//! ```
//! use jarscan::ops::freq_inline::FreqInline;
//! use jarscan::scan::Scanner;
//!
//! let scanned = Scanner::default().scan(["sample-jars/app.jar"], &FreqInline::new(325));
//! assert!(scanned.problems.is_empty());
//! for method in &scanned.tally {
//!     println!("{}.{}: {} bytes", method.class.name, method.name(), method.size());
//! }
//! ```
//!
//! Data flows one way:
//!
//! | Module | Job |
//! |---|---|
//! | [`input`] | Folders and archives become class bytes |
//! | [`class`] | Class bytes become borrowed views |
//! | [`scan`] | An [`Operation`](scan::Operation) folds the views into a tally for each thread |
//! | [`advice`] | A method's bytes get purposes, and its cold code prices |
//! | [`rewrite`] | Parts of a method become methods of their own |
//! | [`jit`] | The JVM's logs become one model |
//! | [`ops`] | The main scan's operation, and every [command](ops::Subcommand::parse) |
//! | [`report`] | Typed tables |
//! | [`format`](mod@format) | Tables become CSV, JSON and the rest |
//!
//! Nothing here prints, exits, or panics on bad input.
//!
//! [`record`], [`replace`], [`scratch`] and [`typos`] hold what a command line needs besides: running a program under
//! logging, writing a file whole, tidying up after a signal, and guessing at a mistyped word.

#![forbid(unsafe_code)]
#![warn(missing_docs, unreachable_pub)]

pub mod advice;
pub mod class;
mod decoding;
mod flow;
pub mod format;
mod gate;
pub mod hotspot;
pub mod input;
pub mod jit;
pub mod ops;
mod pairing;
mod pattern;
mod profile;
pub mod record;
mod remedy;
pub mod replace;
pub mod report;
pub mod rewrite;
pub mod scan;
pub mod scratch;
mod source;
mod tally;
pub mod typos;

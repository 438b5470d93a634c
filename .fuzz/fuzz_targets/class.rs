//! Whole class files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::class(bytes));

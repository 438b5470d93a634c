//! Zip archives, nested and damaged.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::file(bytes));

//! The splitting of methods.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::rewrite(bytes));

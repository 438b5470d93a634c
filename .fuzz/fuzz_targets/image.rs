//! JDK runtime images.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::file(&[b"\xDA\xDA\xFE\xCA\0\0\x01\0", bytes].concat()));

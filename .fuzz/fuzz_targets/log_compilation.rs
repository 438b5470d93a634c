//! LogCompilation XML.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::logs(b"<hotspot_log>", bytes));

//! Tables from `xctrace`, and its table of contents.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::logs(b"<trace-query-result>", bytes));

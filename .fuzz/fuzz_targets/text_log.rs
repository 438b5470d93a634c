//! PrintCompilation, PrintInlining, Graal, code lists and code heaps.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::logs(b"", bytes));

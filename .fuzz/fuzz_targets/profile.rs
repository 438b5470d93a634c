//! `perf script` output, and the perf maps that name its addresses.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jarscan_fuzz::logs(b"java 7/8 1.5: 1 1000 f (/tmp/perf-7.map)\n", bytes));

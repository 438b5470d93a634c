//! Descriptors, generic signatures, and the names and patterns that people type.
#![no_main]

use jarscan::class::{Utf8, descriptor, signature};
use jarscan::ops::search::Pattern;
use jarscan::scan::Query;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = Utf8(bytes).decode();
    let _ = (descriptor::parameters(&text, ","), descriptor::class_name(&text), descriptor::from_source(&text));
    let _ = (descriptor::split(bytes).0.count(), signature::parameters(&text));
    let _ = (signature::short_type(&text), signature::type_parameters(&text));
    let _ = (text.parse::<Query>(), text.parse::<Pattern>());
});

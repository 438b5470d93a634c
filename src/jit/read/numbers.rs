//! Numbers as the JVM and the profilers write them.

pub(super) fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
}

/// Seconds with a fraction, as milliseconds. Some locales have a decimal comma.
pub(super) fn seconds_as_milliseconds(text: &str) -> Option<u32> {
    let seconds: f64 = text.replace(',', ".").parse().ok()?;
    Some((seconds * 1e3).round() as u32)
}

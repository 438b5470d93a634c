//! Sums of the figures in logs.

use crate::jit::Samples;

/// Adds what is known. The sum stays empty while nothing is.
pub(super) fn add_known(total: &mut Option<u64>, value: Option<u32>) {
    if let Some(value) = value {
        *total.get_or_insert(0) += u64::from(value);
    }
}

pub(crate) fn total_samples<'a>(parts: impl IntoIterator<Item = &'a Samples>) -> Samples {
    let mut total = Samples::default();
    for &samples in parts {
        total += samples;
    }
    total
}

//! Whether a call that C2 refused for the callee's size was hot.
//!
//! C2 says `hot method too big` when the call had a higher limit than `MaxInlineSize`, and else `too big`. So the
//! words mislead in two cases. Constructors and a few others get the higher limit at any call, to help escape
//! analysis. And if `MaxInlineSize` is raised to `FreqInlineSize`, no call has a higher one. There the counts of
//! LogCompilation decide, by HotSpot's own rule.

use crate::jit::decision::{CallProfile, Heat};
use crate::jit::methods::MethodName;
use crate::jit::reasons::{HOT_TOO_BIG, TOO_BIG};
use crate::jit::settings::Settings;

/// Up to JDK 17, `InlineFrequencyCount`: a call is hot when it was made this often.
const HOT_COUNT: f64 = 100.0;
/// From JDK 18, `InlineFrequencyRatio`: a call is hot when it is made this often for each call of its caller.
const HOT_RATIO: f64 = 0.25;
const FIRST_RELEASE_WITH_RATIO: u16 = 18;

const CONSTRUCTOR: &str = "<init>";

pub(super) fn of(
    reason: &str,
    callee: &MethodName,
    caller: Option<&MethodName>,
    profile: Option<CallProfile>,
    settings: &Settings,
) -> Heat {
    match reason {
        HOT_TOO_BIG if !always_has_hot_limit(callee, caller) => Heat::Hot,
        HOT_TOO_BIG => by_counts(profile, settings),
        TOO_BIG if !settings.has_words_for_hot() => by_counts(profile, settings),
        _ => Heat::Cold,
    }
}

/// A log has no class hierarchy, so an iterator is known by its name, and a superclass only as the class itself.
fn always_has_hot_limit(callee: &MethodName, caller: Option<&MethodName>) -> bool {
    let gives_iterator = match &callee.descriptor {
        Some(descriptor) => descriptor.ends_with("Iterator;"),
        None => callee.name == "iterator" || callee.name.ends_with("Iterator"),
    };
    let is_part_of_constructor =
        caller.is_some_and(|caller| caller.name == CONSTRUCTOR && caller.class == callee.class);
    callee.name == CONSTRUCTOR || gives_iterator || is_part_of_constructor
}

/// HotSpot scales the count by a figure that it does not log, so there is a range in which it cannot be told.
fn by_counts(profile: Option<CallProfile>, settings: &Settings) -> Heat {
    let Some(profile) = profile.filter(|profile| profile.fewest_profiled > 0) else {
        return Heat::Unknown;
    };
    let caller_calls = profile.caller_calls as f64;
    let fewest_calls = profile.site_calls as f64;
    let most_calls = fewest_calls * caller_calls / profile.fewest_profiled as f64;
    let (old_threshold, new_threshold) = (HOT_COUNT, HOT_RATIO * caller_calls);
    let (low, high) = match settings.release {
        Some(release) if release < FIRST_RELEASE_WITH_RATIO => (old_threshold, old_threshold),
        Some(_) => (new_threshold, new_threshold),
        None => (
            old_threshold.min(new_threshold),
            old_threshold.max(new_threshold),
        ),
    };
    if fewest_calls >= high {
        Heat::Hot
    } else if most_calls < low {
        Heat::Cold
    } else {
        Heat::Unknown
    }
}

#[cfg(test)]
mod tests {
    use super::{CallProfile, Heat, Settings, by_counts};

    #[test]
    fn one_call_in_eight_is_hot_only_on_old_releases() {
        let heat = |release, site_calls, caller_calls| {
            let profile = CallProfile {
                calls: site_calls,
                site_calls,
                caller_calls,
                fewest_profiled: 5000,
            };
            by_counts(
                Some(profile),
                &Settings {
                    release: Some(release),
                    ..Settings::default()
                },
            )
        };
        assert_eq!(
            [heat(17, 700, 5600), heat(21, 700, 5600)],
            [Heat::Hot, Heat::Cold]
        );
        assert_eq!(
            [heat(17, 5, 5600), heat(21, 5000, 5600)],
            [Heat::Cold, Heat::Hot]
        );
        assert_eq!(heat(21, 5000, 900_000), Heat::Unknown);
    }
}

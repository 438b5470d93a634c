//! Guesses what a mistyped word was meant to be.

/// A shorter word is the start of too many others.
const SHORTEST_START: usize = 3;

/// The candidate that starts with `mistyped`, or is a slip or two away from it. Dashes and underscores do not count.
pub fn likely_meant(mistyped: &str, candidates: impl Iterator<Item = String>) -> Option<String> {
    let typed = without_separators(mistyped);
    let guesses = candidates.filter_map(|candidate| {
        let likeness = Likeness::of(&typed, &without_separators(&candidate))?;
        Some((likeness, candidate))
    });
    let (_, best) = guesses.min()?;
    Some(best)
}

/// The likeliest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    Start { missing: usize },
    Mistyped { slips: usize },
}

impl Likeness {
    fn of(typed: &str, candidate: &str) -> Option<Self> {
        let slips = strsim::osa_distance(typed, candidate);
        let most_slips = (typed.len() / 3).min(2);
        if slips == 0 {
            Some(Self::Same)
        } else if typed.len() >= SHORTEST_START && candidate.starts_with(typed) {
            Some(Self::Start { missing: slips })
        } else if slips <= most_slips {
            Some(Self::Mistyped { slips })
        } else {
            None
        }
    }
}

fn without_separators(word: &str) -> String {
    word.replace(['_', '-'], "")
}

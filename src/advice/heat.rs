//! How often the code of a move runs, and how well that is known.

use super::candidate::{Candidate, HOT_RUNS, Shape};
use super::purpose::Purpose;
use super::subject::Subject;
use crate::flow::loop_depths;

/// Code is cold up to this many runs for each call or, by its shape and in a loop, for each run of the hottest code.
const COLD_RUNS: f32 = 0.1;

/// How often some code runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heat {
    /// A profile shows that it was entered so many times for each call of its method.
    Measured(f32),
    /// The same, for code with a loop that is hot all the same.
    MeasuredLoop(f32),
    /// Its shape says that it is rare.
    LooksCold,
    /// Its shape says that it runs in most calls, or in a loop.
    LooksHot,
    /// Neither a profile nor its shape tells.
    Unknown,
}

impl Heat {
    pub(super) fn of(subject: &Subject<'_>, chosen: &Candidate) -> Self {
        let purpose = match chosen.shape {
            Shape::Piece { purpose, .. } => purpose,
            _ => Purpose::Other,
        };
        let ops = &subject.facts.routine.ops;
        let mut starts = chosen.ranges().map(|range| match purpose {
            // The test of a guard runs whatever becomes of the rest.
            Purpose::Logging => range.end - 1,
            _ => range.start,
        });
        let is_measured = match chosen.shape {
            Shape::LastCases { .. } => ops[chosen.range.clone()].iter().all(|op| op.is_measured),
            _ => purpose != Purpose::Assert && starts.all(|start| ops[start].is_measured),
        };
        let is_in_loop = || loop_depths(subject.facts.routine)[chosen.range.start] > 0;
        if is_measured && chosen.peak >= HOT_RUNS.max(2.0 * chosen.entries) {
            Self::MeasuredLoop(chosen.entries)
        } else if is_measured {
            Self::Measured(chosen.entries)
        } else if subject.has_profile && purpose != Purpose::Assert {
            Self::Unknown
        } else if chosen.peak >= HOT_RUNS {
            Self::LooksHot
        } else if chosen.peak <= COLD_RUNS * if is_in_loop() { subject.most_runs } else { 1.0 } {
            Self::LooksCold
        } else {
            Self::Unknown
        }
    }

    /// The word for it in a cell.
    pub fn label(self) -> &'static str {
        match self {
            Self::Measured(0.0) => "never-ran",
            Self::Measured(runs) if runs <= COLD_RUNS => "cold",
            Self::Measured(_) | Self::MeasuredLoop(_) => "hot",
            Self::LooksCold => "looks-cold",
            Self::LooksHot => "looks-hot",
            Self::Unknown => "unknown",
        }
    }

    /// The measured number of runs for each call.
    pub fn runs(self) -> Option<f32> {
        match self {
            Self::Measured(runs) | Self::MeasuredLoop(runs) => Some(runs),
            _ => None,
        }
    }

    /// What follows "takes 80 bytes" in a sentence.
    pub(super) fn phrase(self, has_profile: bool) -> String {
        match self {
            Self::Measured(0.0) => " and never ran".to_owned(),
            Self::Measured(runs) if runs <= COLD_RUNS => format!(" and ran {}", how_often(runs)),
            Self::Measured(runs) => format!(" and is hot: it ran {}", how_often(runs)),
            Self::MeasuredLoop(runs) => format!(" and has a hot loop: it ran {}", how_often(runs)),
            Self::LooksCold => " and looks cold".to_owned(),
            Self::LooksHot => " and looks hot".to_owned(),
            Self::Unknown if has_profile => {
                ", and the log does not show how often it ran".to_owned()
            }
            Self::Unknown => String::new(),
        }
    }
}

fn how_often(runs: f32) -> String {
    let percent = 100.0 * runs;
    if percent < 0.1 {
        "in under 0.1% of calls".to_owned()
    } else if percent < 10.0 {
        format!("in {percent:.1}% of calls")
    } else if percent < 99.5 {
        format!("in {percent:.0}% of calls")
    } else if runs < 1.05 {
        "in every call".to_owned()
    } else {
        format!("{runs:.1} times for each call")
    }
}

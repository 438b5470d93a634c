//! What advice comes to.

use std::ops::RangeInclusive;

use super::heat::Heat;

/// How to shrink a method.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// The moves that are enough, largest first. If there are none such, a line that says so, the best moves
    /// and the largest parts. Empty for a method within the limit.
    pub suggestions: Vec<Suggestion>,
    /// The predicted size after those moves, or after all possible ones if they are not enough.
    /// `None` if the method is too tangled to tell.
    pub size_after: Option<u32>,
    /// How many moves that size takes.
    pub moves: usize,
}

/// One piece of advice.
#[derive(Debug, Clone)]
pub struct Suggestion {
    /// For a move, `statements` or a purpose's label; otherwise `fix`, `not-enough`, `heavy-lines`, `heavy-case` or
    /// `too-tangled`.
    pub kind: &'static str,
    /// The code that it is about.
    pub place: Option<Place>,
    /// The bytes that the code takes now.
    pub bytes: Option<u32>,
    /// What a move saves after paying for the call.
    pub saved: Option<u32>,
    /// The size after this move and those before it.
    pub size_after: Option<u32>,
    /// The declaration of the new method.
    pub signature: Option<String>,
    /// How often the code that moves runs.
    pub heat: Option<Heat>,
    /// All of it in a sentence.
    pub text: String,
}

/// Where some code is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// In its source file.
    Lines(RangeInclusive<u16>),
    /// In its method, for lack of debug information.
    Offsets(RangeInclusive<u32>),
}

impl Plan {
    /// The first thing to do, in one sentence.
    pub fn headline(&self) -> Option<String> {
        let first = self.suggestions.first()?;
        let next_step = self
            .suggestions
            .iter()
            .find(|next| ["fix", "heavy-lines"].contains(&next.kind));
        Some(match next_step {
            Some(next) if first.kind == NOT_ENOUGH => format!("{}; {}", first.text, next.text),
            _ if first.is_move() && self.moves > 1 => {
                format!("{} (the first of {} moves)", first.text, self.moves)
            }
            _ => first.text.clone(),
        })
    }
}

pub(super) const NOT_ENOUGH: &str = "not-enough";

impl Suggestion {
    /// One that is about no code in particular.
    pub fn remark(kind: &'static str, text: String) -> Self {
        Self {
            kind,
            place: None,
            bytes: None,
            saved: None,
            size_after: None,
            signature: None,
            heat: None,
            text,
        }
    }

    /// Whether it is an edit to make.
    pub fn is_move(&self) -> bool {
        self.saved.is_some()
    }
}

impl Place {
    fn parts(&self) -> (&'static str, u32, u32) {
        match self {
            Self::Lines(lines) => ("line", (*lines.start()).into(), (*lines.end()).into()),
            Self::Offsets(offsets) => ("offset", *offsets.start(), *offsets.end()),
        }
    }

    /// `40-42`
    pub fn numbers(&self) -> String {
        match self.parts() {
            (_, first, last) if first == last => first.to_string(),
            (_, first, last) => format!("{first}-{last}"),
        }
    }

    /// `lines 40-42`
    pub fn phrase(&self) -> String {
        let (unit, first, last) = self.parts();
        let plural = if first == last { "" } else { "s" };
        format!("{unit}{plural} {}", self.numbers())
    }
}

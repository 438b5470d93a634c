//! One pattern: the text between its stars, matched from left to right.

/// The bytes that occur in a text, roughly: bytes that differ by 128 share a bit.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Letters(u128);

impl Letters {
    pub(crate) fn of(text: &str) -> Self {
        Self::default().with(text)
    }

    pub(crate) fn with(self, text: &str) -> Self {
        let mut bits = self.0;
        for byte in text.bytes() {
            bits |= 1 << (byte % 128);
        }
        Self(bits)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    /// What stands before the first star.
    start: String,
    /// What follows each star.
    pieces: Vec<String>,
    letters: Letters,
}

impl Pattern {
    pub(super) fn new(text: &str) -> Self {
        let mut pieces = text.split('*').map(str::to_owned);
        let letters = Letters::of(&text.replace('*', ""));
        Self {
            start: pieces.next().unwrap_or_default(),
            pieces: pieces.collect(),
            letters,
        }
    }

    /// Whether a name with these letters has all that it needs.
    pub(crate) fn could_be_in(&self, name: Letters) -> bool {
        self.letters.0 & !name.0 == 0
    }

    /// Whether it could match a name that starts with `start`.
    pub(crate) fn could_follow(&self, start: &str) -> bool {
        self.start.starts_with(start) || (!self.pieces.is_empty() && start.starts_with(&self.start))
    }

    /// Whether it matches the whole of `name`.
    pub(crate) fn matches(&self, name: &str) -> bool {
        let Some(last) = self.pieces.last() else {
            return name == self.start;
        };
        name.strip_suffix(last)
            .and_then(|before| self.before_last_piece(before))
            .is_some()
    }

    /// Whether it matches the dotted `class`, or a package or a class around it.
    pub(crate) fn covers(&self, class: &str) -> bool {
        let Some(rest) = self.before_last_piece(class) else {
            return false;
        };
        match self.pieces.last() {
            None => rest.is_empty() || rest.starts_with(['.', '$']),
            Some(last) => {
                rest.ends_with(last)
                    || rest
                        .match_indices(['.', '$'])
                        .any(|(end, _)| rest[..end].ends_with(last))
            }
        }
    }

    /// What is left of `name` when all pieces but the last have matched as early as they can.
    fn before_last_piece<'a>(&self, name: &'a str) -> Option<&'a str> {
        let mut rest = name.strip_prefix(&self.start)?;
        for piece in &self.pieces[..self.pieces.len().saturating_sub(1)] {
            let Some(first) = piece.bytes().next() else {
                continue;
            };
            // Names are too short for a substring search to pay for its set-up.
            let mut starts = memchr::memchr_iter(first, rest.as_bytes());
            let found =
                starts.find(|&start| rest.as_bytes()[start..].starts_with(piece.as_bytes()))?;
            rest = &rest[found + piece.len()..];
        }
        Some(rest)
    }
}

//! Names with `*` for any run of characters. Nothing else is special, so `$`, `[` and `?` need no escape.
//!
//! Patterns are matched as one set. Each has a key: the piece of its text that the fewest others share. One
//! Aho-Corasick search finds all the keys in a name, and only their patterns are tried. No key spans the dot before
//! a method's name, so a class's name is searched once for all of its methods.

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

/// Patterns, known by their positions.
#[derive(Debug, Clone, Default)]
pub(crate) struct PatternSet {
    patterns: Vec<Pattern>,
    keys: Option<AhoCorasick>,
    patterns_by_key: Vec<Vec<usize>>,
    /// Those that every name has to be tried against.
    keyless: Vec<usize>,
}

impl PatternSet {
    pub fn new(texts: &[String]) -> Self {
        let mut sharing = HashMap::<&str, usize>::default();
        for key in texts.iter().flat_map(|text| possible_keys(text)) {
            *sharing.entry(key).or_default() += 1;
        }
        let mut set = Self { patterns: texts.iter().map(|text| Pattern::new(text)).collect(), ..Self::default() };
        let mut by_key = HashMap::<&str, Vec<usize>>::default();
        for (number, text) in texts.iter().enumerate() {
            let rarity = |key: &&str| (key.len() < SHORTEST_TELLING_KEY, sharing[key], Reverse(key.len()));
            match possible_keys(text).min_by_key(rarity) {
                Some(key) => by_key.entry(key).or_default().push(number),
                None => set.keyless.push(number),
            }
        }
        let keys: Vec<&str>;
        (keys, set.patterns_by_key) = by_key.into_iter().unzip();
        let key_bytes: usize = keys.iter().map(|key| key.len()).sum();
        let kind = if key_bytes <= MOST_BYTES_FOR_DFA { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
        match AhoCorasick::builder().kind(Some(kind)).prefilter(false).build(&keys) {
            Ok(search) => set.keys = Some(search),
            // Only billions of keys are too many to build.
            Err(_) => set.keyless = (0..texts.len()).collect(),
        }
        set
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn get(&self, number: usize) -> &Pattern {
        &self.patterns[number]
    }

    /// The patterns that may match `class`, or any of its methods whatever their names. One can come up repeatedly.
    pub fn for_class<'a>(&'a self, class_and_dot: &'a str) -> impl Iterator<Item = usize> {
        self.keyless.iter().copied().chain(self.for_name(class_and_dot))
    }

    /// The further patterns that may match a method of this name.
    pub fn for_name<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> {
        let found = self.keys.iter().flat_map(move |keys| keys.find_overlapping_iter(name));
        found.flat_map(|key| &self.patterns_by_key[key.pattern().as_usize()]).copied()
    }

    /// Whether any pattern names the dotted `class`, or a package or a class around it.
    pub fn covers(&self, class: &str) -> bool {
        self.for_class(&[class, "."].concat()).any(|number| self.patterns[number].covers(class))
    }
}

/// A shorter key is in too many names.
const SHORTEST_TELLING_KEY: usize = 4;
/// A DFA is fastest, and takes about 300 bytes for each byte of key.
const MOST_BYTES_FOR_DFA: usize = 50_000;

/// The text between the stars, cut after its last dot.
fn possible_keys(text: &str) -> impl Iterator<Item = &str> {
    let halves = text.split('*').flat_map(|piece| {
        let (qualifier, last) = piece.split_at(piece.rfind('.').map_or(0, |dot| dot + 1));
        [qualifier, last]
    });
    halves.filter(|key| !key.is_empty())
}

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    /// What stands before the first star.
    start: String,
    /// What follows each star.
    pieces: Vec<String>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let mut pieces = text.split('*').map(str::to_owned);
        Self { start: pieces.next().unwrap_or_default(), pieces: pieces.collect() }
    }

    /// Whether it matches the whole of `name`.
    pub fn matches(&self, name: &str) -> bool {
        let Some(last) = self.pieces.last() else { return name == self.start };
        name.strip_suffix(last).and_then(|before| self.before_last_piece(before)).is_some()
    }

    /// Whether it matches the dotted `class`, or a package or a class around it.
    pub fn covers(&self, class: &str) -> bool {
        let Some(rest) = self.before_last_piece(class) else { return false };
        match self.pieces.last() {
            None => rest.is_empty() || rest.starts_with(['.', '$']),
            Some(last) => {
                rest.ends_with(last) || rest.match_indices(['.', '$']).any(|(end, _)| rest[..end].ends_with(last))
            }
        }
    }

    /// What is left of `name` when all pieces but the last have matched as early as they can.
    fn before_last_piece<'a>(&self, name: &'a str) -> Option<&'a str> {
        let mut rest = name.strip_prefix(&self.start)?;
        for piece in &self.pieces[..self.pieces.len().saturating_sub(1)] {
            let found = memchr::memmem::find(rest.as_bytes(), piece.as_bytes())?;
            rest = &rest[found + piece.len()..];
        }
        Some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::PatternSet;

    /// The definition, with no regard for speed.
    fn matches(pattern: &str, name: &str) -> bool {
        match pattern.split_once('*') {
            None => pattern == name,
            Some((start, rest)) => {
                name.strip_prefix(start).is_some_and(|name| (0..=name.len()).any(|cut| matches(rest, &name[cut..])))
            }
        }
    }

    #[test]
    fn the_set_finds_what_each_pattern_would_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |letters: &str, longest| -> String {
            (0..random.usize(1..=longest))
                .map(|_| char::from(letters.as_bytes()[random.usize(..letters.len())]))
                .collect()
        };
        let texts: Vec<String> = (0..200).map(|_| word("ab.$**", 6)).collect();
        let set = PatternSet::new(&texts);
        for _ in 0..500 {
            let (class, method) = (word("aabb.$", 6), word("ab$", 3));
            let class_and_dot = format!("{class}.");
            let whole = format!("{class}.{method}");
            let for_class: Vec<_> = set.for_class(&class_and_dot).collect();
            let for_name: Vec<_> = set.for_name(&method).collect();
            for (number, text) in texts.iter().enumerate() {
                let is_tried = for_class.contains(&number) || for_name.contains(&number);
                assert_eq!(is_tried && set.get(number).matches(&whole), matches(text, &whole), "{text} {whole}");
                let covers = ["", ".*", "$*"].iter().any(|below| matches(&format!("{text}{below}"), &class));
                assert_eq!(for_class.contains(&number) && set.get(number).covers(&class), covers, "{text} {class}");
            }
        }
    }
}

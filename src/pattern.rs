//! Names with `*` for any run of characters. Nothing else is special, so `$`, `[` and `?` need no escape.
//!
//! Patterns are matched as one set. Each has a key: the piece of its text that the fewest others share. One
//! Aho-Corasick search finds all the keys in a name, and only their patterns are tried. No key spans the dot before
//! a method's name, so a class's name is searched once for all of its methods. A pattern with only short pieces is
//! keyed by its last byte instead, and every pattern is first tested for the letters that it needs.

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

/// Patterns, known by their positions.
#[derive(Debug, Clone, Default)]
pub(crate) struct PatternSet {
    patterns: Vec<Pattern>,
    class_keys: KeySearch,
    /// Those of the keys that can also lie in a method's name.
    method_keys: KeySearch,
    by_last_byte: HashMap<u8, Vec<usize>>,
    /// Those that every name has to be tried against.
    keyless: Vec<usize>,
}

impl PatternSet {
    pub fn new(texts: &[String]) -> Self {
        let mut sharing = HashMap::<&str, usize>::default();
        for key in texts.iter().flat_map(|text| possible_keys(text)) {
            *sharing.entry(key.text).or_default() += 1;
        }
        // There are many more methods than classes, so a key that only a class can have is cheaper.
        let cost = |key: &Key<'_>| {
            let searches = if key.is_in_class {
                1
            } else {
                METHODS_OF_A_CLASS
            };
            (
                key.text.len() < SHORTEST_TELLING_KEY,
                sharing[key.text] * searches,
                Reverse(key.text.len()),
            )
        };
        let mut set = Self {
            patterns: texts.iter().map(|text| Pattern::new(text)).collect(),
            ..Self::default()
        };
        let (mut class_keys, mut method_keys) =
            (PatternsByKey::default(), PatternsByKey::default());
        for (number, text) in texts.iter().enumerate() {
            let key = possible_keys(text).min_by_key(cost);
            let is_telling = key.is_some_and(|key| key.text.len() >= SHORTEST_TELLING_KEY);
            match (key, text.bytes().next_back()) {
                (_, Some(last)) if !is_telling && last != b'*' => {
                    set.by_last_byte.entry(last).or_default().push(number)
                }
                (Some(key), _) => {
                    class_keys.entry(key.text).or_default().push(number);
                    if !key.is_in_class {
                        method_keys.entry(key.text).or_default().push(number);
                    }
                }
                (None, _) => set.keyless.push(number),
            }
        }
        match (KeySearch::new(class_keys), KeySearch::new(method_keys)) {
            (Some(class_keys), Some(method_keys)) => Self {
                class_keys,
                method_keys,
                ..set
            },
            // Only billions of keys are too many to build a search for.
            _ => Self {
                keyless: (0..texts.len()).collect(),
                ..set
            },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn get(&self, number: usize) -> &Pattern {
        &self.patterns[number]
    }

    /// The patterns that may match the dotted `class`, or any of its methods whatever their names. One can come up
    /// repeatedly.
    pub fn for_class<'a>(&'a self, class_and_dot: &'a str) -> impl Iterator<Item = usize> {
        let ends = class_and_dot
            .as_bytes()
            .windows(2)
            .filter(|pair| matches!(pair[1], b'.' | b'$'));
        let by_end = ends.flat_map(|pair| self.ending_in(pair[0]));
        self.keyless
            .iter()
            .copied()
            .chain(by_end)
            .chain(self.class_keys.find(class_and_dot))
    }

    /// The further patterns that may match a method of this name.
    pub fn for_method<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> {
        self.ending_in(name.bytes().next_back().unwrap_or(b'.'))
            .chain(self.method_keys.find(name))
    }

    fn ending_in(&self, last: u8) -> impl Iterator<Item = usize> {
        self.by_last_byte.get(&last).into_iter().flatten().copied()
    }

    /// Whether any pattern names the dotted `class`, or a package or a class around it.
    pub fn covers(&self, class: &str) -> bool {
        let letters = Letters::of(class);
        let class_and_dot = [class, "."].concat();
        let mut candidates = self
            .for_class(&class_and_dot)
            .map(|number| &self.patterns[number]);
        candidates.any(|pattern| pattern.could_be_in(letters) && pattern.covers(class))
    }
}

/// A shorter key is in too many names.
const SHORTEST_TELLING_KEY: usize = 4;
const METHODS_OF_A_CLASS: usize = 14;
/// A DFA is fastest, and takes about 300 bytes for each byte of key.
const MOST_BYTES_FOR_DFA: usize = 50_000;

#[derive(Clone, Copy)]
struct Key<'a> {
    text: &'a str,
    /// Whether a dot comes at its end or later, so that it cannot lie in a method's name.
    is_in_class: bool,
}

/// The text between the stars, cut after the pattern's last dot.
fn possible_keys(text: &str) -> impl Iterator<Item = Key<'_>> {
    let (qualifier, last) = text.split_at(text.rfind('.').map_or(0, |dot| dot + 1));
    let in_class = qualifier.split('*').map(|text| Key {
        text,
        is_in_class: true,
    });
    let anywhere = last.split('*').map(|text| Key {
        text,
        is_in_class: false,
    });
    in_class.chain(anywhere).filter(|key| !key.text.is_empty())
}

type PatternsByKey<'a> = HashMap<&'a str, Vec<usize>>;

#[derive(Debug, Clone, Default)]
struct KeySearch {
    /// `None` if there are no keys.
    search: Option<AhoCorasick>,
    patterns_by_key: Vec<Vec<usize>>,
}

impl KeySearch {
    fn new(by_key: PatternsByKey<'_>) -> Option<Self> {
        if by_key.is_empty() {
            return Some(Self::default());
        }
        let (keys, patterns_by_key): (Vec<_>, _) = by_key.into_iter().unzip();
        let key_bytes: usize = keys.iter().map(|key| key.len()).sum();
        let kind = if key_bytes <= MOST_BYTES_FOR_DFA {
            AhoCorasickKind::DFA
        } else {
            AhoCorasickKind::ContiguousNFA
        };
        let search = AhoCorasick::builder()
            .kind(Some(kind))
            .prefilter(false)
            .build(&keys)
            .ok()?;
        Some(Self {
            search: Some(search),
            patterns_by_key,
        })
    }

    fn find<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> {
        let found = self
            .search
            .iter()
            .flat_map(move |search| search.find_overlapping_iter(name));
        found
            .flat_map(|key| &self.patterns_by_key[key.pattern().as_usize()])
            .copied()
    }
}

/// The bytes that occur in a text, roughly: bytes that differ by 128 share a bit.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Letters(u128);

impl Letters {
    pub fn of(text: &str) -> Self {
        Self::default().with(text)
    }

    pub fn with(self, text: &str) -> Self {
        Self(
            text.bytes()
                .fold(self.0, |letters, byte| letters | 1 << (byte % 128)),
        )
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
    fn new(text: &str) -> Self {
        let mut pieces = text.split('*').map(str::to_owned);
        let letters = Letters::of(&text.replace('*', ""));
        Self {
            start: pieces.next().unwrap_or_default(),
            pieces: pieces.collect(),
            letters,
        }
    }

    /// Whether a name with these letters has all that it needs.
    pub fn could_be_in(&self, name: Letters) -> bool {
        self.letters.0 & !name.0 == 0
    }

    /// Whether it could match a name that starts with `start`.
    pub fn could_follow(&self, start: &str) -> bool {
        self.start.starts_with(start) || (!self.pieces.is_empty() && start.starts_with(&self.start))
    }

    /// Whether it matches the whole of `name`.
    pub fn matches(&self, name: &str) -> bool {
        let Some(last) = self.pieces.last() else {
            return name == self.start;
        };
        name.strip_suffix(last)
            .and_then(|before| self.before_last_piece(before))
            .is_some()
    }

    /// Whether it matches the dotted `class`, or a package or a class around it.
    pub fn covers(&self, class: &str) -> bool {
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

#[cfg(test)]
mod tests {
    use super::PatternSet;

    /// The definition, with no regard for speed.
    fn matches(pattern: &str, name: &str) -> bool {
        match pattern.split_once('*') {
            None => pattern == name,
            Some((start, rest)) => name
                .strip_prefix(start)
                .is_some_and(|name| (0..=name.len()).any(|cut| matches(rest, &name[cut..]))),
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
            let for_name: Vec<_> = set.for_method(&method).collect();
            for (number, text) in texts.iter().enumerate() {
                let is_tried = for_class.contains(&number) || for_name.contains(&number);
                assert_eq!(
                    is_tried && set.get(number).matches(&whole),
                    matches(text, &whole),
                    "{text} {whole}"
                );
                let covers = ["", ".*", "$*"]
                    .iter()
                    .any(|below| matches(&format!("{text}{below}"), &class));
                assert_eq!(
                    for_class.contains(&number) && set.get(number).covers(&class),
                    covers,
                    "{text} {class}"
                );
            }
        }
    }
}

//! Matches many patterns at once.
//!
//! Each pattern has a key: the piece of its text that the fewest others share. One
//! Aho-Corasick search finds all the keys in a name, and only their patterns are tried. No key spans the dot before
//! a method's name, so a class's name is searched once for all of its methods. A pattern with only short pieces is
//! keyed by its last byte instead, and every pattern is first tested for the letters that it needs.

use std::cmp::Reverse;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

use super::single::{Letters, Pattern};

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
    pub(crate) fn new(texts: &[String]) -> Self {
        let mut sharing = HashMap::<&str, usize>::default();
        for key in texts.iter().flat_map(|text| possible_keys(text)) {
            *sharing.entry(key.text).or_default() += 1;
        }
        let mut set = Self {
            patterns: texts.iter().map(|text| Pattern::new(text)).collect(),
            ..Self::default()
        };
        let mut class_keys = PatternsByKey::default();
        let mut method_keys = PatternsByKey::default();
        for (number, text) in texts.iter().enumerate() {
            let key = possible_keys(text).min_by_key(|key| key.cost(sharing[key.text]));
            let last_byte = text.bytes().next_back().filter(|&last| last != b'*');
            if let Some(last) = last_byte
                && key.is_none_or(Key::is_too_short)
            {
                set.by_last_byte.entry(last).or_default().push(number);
            } else if let Some(key) = key {
                class_keys.entry(key.text).or_default().push(number);
                if !key.is_in_class {
                    method_keys.entry(key.text).or_default().push(number);
                }
            } else {
                set.keyless.push(number);
            }
        }
        match (KeySearch::new(class_keys), KeySearch::new(method_keys)) {
            (Some(class_keys), Some(method_keys)) => {
                set.class_keys = class_keys;
                set.method_keys = method_keys;
            }
            // Only billions of keys are too many to build a search for.
            _ => set.keyless = (0..texts.len()).collect(),
        }
        set
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub(crate) fn get(&self, number: usize) -> &Pattern {
        &self.patterns[number]
    }

    /// The patterns that may match a class, or any of its methods whatever their names. The class is dotted,
    /// with a dot at its end. A pattern can come up repeatedly.
    pub(crate) fn for_class<'a>(&'a self, class_and_dot: &'a str) -> impl Iterator<Item = usize> {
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
    pub(crate) fn for_method<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> {
        self.ending_in(name.bytes().next_back().unwrap_or(b'.'))
            .chain(self.method_keys.find(name))
    }

    fn ending_in(&self, last: u8) -> impl Iterator<Item = usize> {
        self.by_last_byte.get(&last).into_iter().flatten().copied()
    }

    /// Whether any pattern names the dotted `class`, or a package or a class around it.
    pub(crate) fn covers(&self, class: &str) -> bool {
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

/// What it costs to find a pattern by some key. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    is_too_short: bool,
    patterns_tried: usize,
    shortness: Reverse<usize>,
}

impl Key<'_> {
    fn is_too_short(self) -> bool {
        self.text.len() < SHORTEST_TELLING_KEY
    }

    /// `sharing` is how many patterns could have this key.
    fn cost(self, sharing: usize) -> Cost {
        // There are many more methods than classes, so a key that only a class can have is cheaper.
        let searches = if self.is_in_class {
            1
        } else {
            METHODS_OF_A_CLASS
        };
        Cost {
            is_too_short: self.is_too_short(),
            patterns_tried: sharing * searches,
            shortness: Reverse(self.text.len()),
        }
    }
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

//! Pairs the methods of classes that kept their names.
//!
//! Only namesakes can pair: methods with the same class and name but for the compiler's numbers. Mostly there is
//! one on each side. Otherwise rules go from the surest to the least sure, each from the nearest copies of a class to
//! the farthest, and a rule pairs only where it leaves no choice. If some are still left, numbered methods whose
//! numbers have only shifted pair in their order.

use std::borrow::Cow;

use super::facts::{Facts, Pair, Side};
use super::numbering::unnumbered;
use crate::input::library_name;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// The same names, which a recompile cannot have given to other code.
    SameName,
    /// The same code under another number.
    SameCode,
    /// Nothing was renumbered: those left have the same names on both sides.
    SameNumbers,
    /// The same descriptor but for its numbers.
    SameDescriptor,
    /// Each side has just one left.
    OnlyOneLeft,
}

impl Rule {
    fn compares_code(self) -> bool {
        matches!(self, Self::SameName | Self::SameCode)
    }
}

/// Which copies of a class may pair, where several jars have it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    SameJar,
    SameLibrary,
    SameRelease,
    Anywhere,
}

const RULES: [Rule; 5] = [
    Rule::SameName,
    Rule::SameCode,
    Rule::SameNumbers,
    Rule::SameDescriptor,
    Rule::OnlyOneLeft,
];
const SCOPES: [Scope; 4] = [
    Scope::SameJar,
    Scope::SameLibrary,
    Scope::SameRelease,
    Scope::Anywhere,
];

/// A method that has no partner yet.
#[derive(Clone, Copy)]
struct Open<'a> {
    side: Side,
    position: usize,
    facts: &'a Facts<'a>,
}

/// An open method with what it is grouped by.
struct Keyed<'a, K> {
    key: K,
    open: Open<'a>,
}

/// What namesakes share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UnnumberedNames<'a> {
    name: Cow<'a, [u8]>,
    class: Cow<'a, [u8]>,
}

/// Every method of both sides, once.
pub(crate) fn pair(old: &[Facts<'_>], new: &[Facts<'_>]) -> Vec<Pair> {
    let mut all = Vec::with_capacity(old.len() + new.len());
    for (side, methods) in [(Side::Old, old), (Side::New, new)] {
        for (position, facts) in methods.iter().enumerate() {
            let key = UnnumberedNames {
                name: unnumbered(facts.identity.name),
                class: unnumbered(facts.identity.class),
            };
            let open = Open {
                side,
                position,
                facts,
            };
            all.push(Keyed { key, open });
        }
    }
    all.sort_unstable_by(|a, b| {
        (&a.key, a.open.side, a.open.facts).cmp(&(&b.key, b.open.side, b.open.facts))
    });

    let mut pairs = Vec::new();
    for namesakes in all.chunk_by(|a, b| a.key == b.key) {
        match namesakes {
            [old, new] if old.open.side != new.open.side => {
                pairs.push(Pair::both(old.open.position, new.open.position));
            }
            _ => pair_namesakes(without_keys(namesakes), &mut pairs),
        }
    }
    pairs
}

fn without_keys<'a, K>(keyed: &[Keyed<'a, K>]) -> Vec<Open<'a>> {
    keyed.iter().map(|method| method.open).collect()
}

fn pair_namesakes(namesakes: Vec<Open<'_>>, pairs: &mut Vec<Pair>) {
    let first_pair = pairs.len();
    let mut open = namesakes.clone();
    for rule in RULES {
        for scope in SCOPES {
            apply(rule, scope, &mut open, pairs);
        }
    }
    if open.is_empty() {
        return;
    }
    if let Some(in_order) = pair_in_order(namesakes, &pairs[first_pair..]) {
        pairs.truncate(first_pair);
        pairs.extend(in_order);
        return;
    }
    for method in open {
        pairs.push(Pair::alone(method.side, method.position));
    }
}

/// Pairs numbered methods by rank, if their numbers have only shifted: both sides have the same
/// descriptors in the same order, and that agrees with every pair that is already `certain`.
fn pair_in_order(mut namesakes: Vec<Open<'_>>, certain: &[Pair]) -> Option<Vec<Pair>> {
    // Shorter names go first, so that `$9` comes before `$10`.
    namesakes.sort_by_key(|open| {
        let identity = open.facts.identity;
        (
            open.side,
            identity.class.len(),
            identity.class,
            identity.name.len(),
            identity.name,
        )
    });
    let (old, new) = namesakes.split_at(namesakes.partition_point(|open| open.side == Side::Old));
    if old.len() != new.len() || has_repeated_name(old) || has_repeated_name(new) {
        return None;
    }
    let mut pairs = Vec::new();
    for (old, new) in old.iter().zip(new) {
        if unnumbered(old.facts.identity.descriptor) != unnumbered(new.facts.identity.descriptor) {
            return None;
        }
        pairs.push(Pair::both(old.position, new.position));
    }
    pairs.sort_unstable();
    if certain
        .iter()
        .any(|pair| pairs.binary_search(pair).is_err())
    {
        return None;
    }
    Some(pairs)
}

fn has_repeated_name(sorted: &[Open<'_>]) -> bool {
    sorted.windows(2).any(|neighbours| {
        let first = neighbours[0].facts.identity;
        let second = neighbours[1].facts.identity;
        first.class == second.class && first.name == second.name
    })
}

/// What two methods must share under one rule. The other fields stay empty.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct RuleKey<'a> {
    fingerprint: Option<u32>,
    descriptor: Cow<'a, [u8]>,
    name: &'a [u8],
    class: &'a [u8],
    release: Option<u16>,
    jar: &'a [u8],
}

impl<'a> RuleKey<'a> {
    fn new(rule: Rule, scope: Scope, facts: &Facts<'a>) -> Self {
        let identity = facts.identity;
        let mut key = Self::default();
        if rule.compares_code() {
            key.fingerprint = facts.fingerprint;
        }
        match rule {
            Rule::SameName | Rule::SameNumbers => {
                key.descriptor = identity.descriptor.into();
                key.name = identity.name;
                key.class = identity.class;
            }
            Rule::SameCode | Rule::SameDescriptor => {
                key.descriptor = unnumbered(identity.descriptor)
            }
            Rule::OnlyOneLeft => {}
        }
        if scope != Scope::Anywhere {
            key.release = facts.release;
        }
        match scope {
            Scope::SameJar => key.jar = facts.jar.as_bytes(),
            Scope::SameLibrary => key.jar = library_name(facts.jar.as_bytes()),
            Scope::SameRelease | Scope::Anywhere => {}
        }
        key
    }
}

/// Moves the methods that `rule` can pair from `open` to `pairs`.
fn apply(rule: Rule, scope: Scope, open: &mut Vec<Open<'_>>, pairs: &mut Vec<Pair>) {
    let has_side = |side| open.iter().any(|method| method.side == side);
    if !has_side(Side::Old) || !has_side(Side::New) {
        return;
    }
    let mut keyed = Vec::with_capacity(open.len());
    for &method in open.iter() {
        keyed.push(Keyed {
            key: RuleKey::new(rule, scope, method.facts),
            open: method,
        });
    }
    keyed.sort_by(|a, b| {
        (&a.key, a.open.side, a.open.facts.size).cmp(&(&b.key, b.open.side, b.open.facts.size))
    });
    let groups = || keyed.chunk_by(|a, b| a.key == b.key).map(split_sides);
    if rule == Rule::SameNumbers && groups().any(|(old, new)| old.len() != new.len()) {
        return;
    }
    open.clear();
    for (old, new) in groups() {
        let mut old = without_keys(old);
        let mut new = without_keys(new);
        // Among copies of the same method it does not matter which goes with which, if their sizes agree.
        if rule.compares_code() {
            pair_equal_sizes(&mut old, &mut new, pairs);
        }
        match (&old[..], &new[..]) {
            ([old], [new]) => pairs.push(Pair::both(old.position, new.position)),
            _ => open.extend(old.into_iter().chain(new)),
        }
    }
}

/// The old and the new methods of a group that is sorted by side.
fn split_sides<'g, 'a, K>(group: &'g [Keyed<'a, K>]) -> (&'g [Keyed<'a, K>], &'g [Keyed<'a, K>]) {
    group.split_at(group.partition_point(|method| method.open.side == Side::Old))
}

/// Both sides are sorted by size. Those that find no partner stay.
fn pair_equal_sizes<'a>(old: &mut Vec<Open<'a>>, new: &mut Vec<Open<'a>>, pairs: &mut Vec<Pair>) {
    let mut candidates = std::mem::take(new).into_iter().peekable();
    for method in std::mem::take(old) {
        let size = method.facts.size;
        while let Some(smaller) = candidates.next_if(|candidate| candidate.facts.size < size) {
            new.push(smaller);
        }
        match candidates.next_if(|candidate| candidate.facts.size == size) {
            Some(partner) => pairs.push(Pair::both(method.position, partner.position)),
            None => old.push(method),
        }
    }
    new.extend(candidates);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::Identity;

    /// Each method is `name descriptor size`, with a fingerprint and a jar if they are given.
    fn partners(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
        fn parse(text: &str) -> Facts<'_> {
            let words: Vec<&str> = text.split(' ').collect();
            Facts {
                identity: Identity {
                    class: "A".as_bytes(),
                    name: words[0].as_bytes(),
                    descriptor: words[1].as_bytes(),
                },
                size: words[2].parse().unwrap(),
                fingerprint: words.get(3).and_then(|word| word.parse().ok()),
                jar: words.get(4).unwrap_or(&""),
                release: None,
                shape: None,
            }
        }
        let [old, new] =
            [old, new].map(|side| side.iter().map(|text| parse(text)).collect::<Vec<_>>());
        let mut pairs = pair(&old, &new);
        assert_eq!(
            pairs.iter().filter(|pair| pair.new.is_some()).count(),
            new.len()
        );
        pairs.retain(|pair| pair.old.is_some());
        pairs.sort();
        pairs.into_iter().map(|pair| pair.new).collect()
    }

    #[test]
    fn a_descriptor_may_change_if_one_candidate_is_left() {
        assert_eq!(
            partners(&["f (I) 9", "f (J) 8"], &["f (D) 7", "f (I) 6"]),
            [Some(1), Some(0)]
        );
        assert_eq!(partners(&["f (I) 9"], &["f (D) 9", "f (J) 6"]), [None]);
    }

    #[test]
    fn lambdas_follow_their_code_and_not_their_numbers() {
        let old = ["l$0 () 400 1", "l$1 () 500 2"];
        assert_eq!(
            partners(&old, &["l$0 () 400 9", "l$1 () 400 1", "l$2 () 500 2"]),
            [Some(1), Some(2)]
        );
        assert_eq!(
            partners(&old, &["l$0 () 410 7", "l$1 () 510 8"]),
            [Some(0), Some(1)]
        );
        assert_eq!(
            partners(&old, &["l$9 () 390 7", "l$10 () 490 8"]),
            [Some(0), Some(1)]
        );
        assert_eq!(
            partners(&old, &["l$0 () 5 9", "l$1 () 410 7", "l$2 () 510 8"]),
            [None, None]
        );
    }

    #[test]
    fn copies_of_a_class_pair_within_their_library() {
        let old = ["f () 400 - a-1.jar", "f () 500 - b-1.jar"];
        assert_eq!(
            partners(&old, &["f () 400 - b-2.jar", "f () 500 - a-2.jar"]),
            [Some(1), Some(0)]
        );
        assert_eq!(
            partners(&old, &["f () 410 - c.jar", "f () 510 - d.jar"]),
            [None, None]
        );
    }
}

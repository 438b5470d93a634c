//! Finds each method of one build again in another. `diff` and `check` share it.
//!
//! Rules go from the surest to the least sure, and a rule pairs only where it leaves no choice.

mod fingerprint;
mod moves;
mod numbering;

use std::borrow::Cow;

use crate::input::library_name;
pub(crate) use fingerprint::Fingerprints;
pub(crate) use moves::{Candidate, find_moves, pair_moved};
pub(crate) use numbering::unnumbered;

/// What is known of a method on one side.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity<'a> {
    pub class: &'a str,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    /// The Java version of a multi-release variant.
    pub release: Option<u16>,
    pub size: u32,
    /// Present exactly if a recompile can renumber the method or its class.
    pub fingerprint: Option<u32>,
    /// A checksum of the code without class names. Only methods that can be reported have one.
    pub shape: Option<u32>,
    /// The jar's file name, if known.
    pub jar: &'a str,
}

/// Positions in the old and the new list. A method without a partner has only its own.
pub(crate) type Pair = (Option<usize>, Option<usize>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// The same names, which a recompile cannot have given to other code.
    SameName,
    /// The same code under another number.
    SameCode,
    /// Nothing was renumbered: those left have the same names on both sides.
    SameNumbers,
    SameDescriptor,
    OnlyOneLeft,
}

/// Which copies of a class may pair, where several jars have it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    SameJar,
    SameLibrary,
    SameRelease,
    Anywhere,
}

/// Every method of both sides, once.
pub(crate) fn pair(old: &[Identity<'_>], new: &[Identity<'_>]) -> Vec<Pair> {
    let sides = [(false, old), (true, new)];
    let all = sides.iter().flat_map(|&(is_new, side)| {
        side.iter().enumerate().map(move |(position, method)| Open {
            is_new,
            position,
            method,
        })
    });
    let mut all: Vec<_> = all
        .map(|open| {
            (
                (
                    unnumbered(open.method.name),
                    unnumbered(open.method.class.as_bytes()),
                ),
                open,
            )
        })
        .collect();
    all.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then_with(|| (a.1.is_new, a.1.method).cmp(&(b.1.is_new, b.1.method)))
    });

    let mut pairs = Vec::new();
    for namesakes in all.chunk_by(|a, b| a.0 == b.0) {
        if let [
            (_, old @ Open { is_new: false, .. }),
            (_, new @ Open { is_new: true, .. }),
        ] = namesakes
        {
            pairs.push((Some(old.position), Some(new.position)));
            continue;
        }
        let mut open: Vec<Open<'_>> = namesakes.iter().map(|(_, open)| *open).collect();
        let (all_open, first_pair) = (open.clone(), pairs.len());
        for rule in [
            Rule::SameName,
            Rule::SameCode,
            Rule::SameNumbers,
            Rule::SameDescriptor,
            Rule::OnlyOneLeft,
        ] {
            for scope in [
                Scope::SameJar,
                Scope::SameLibrary,
                Scope::SameRelease,
                Scope::Anywhere,
            ] {
                apply(rule, scope, &mut open, &mut pairs);
            }
        }
        if let Some(in_order) = (!open.is_empty())
            .then(|| in_order(all_open, &pairs[first_pair..]))
            .flatten()
        {
            pairs.splice(first_pair.., in_order);
            continue;
        }
        pairs.extend(open.iter().map(|open| {
            if open.is_new {
                (None, Some(open.position))
            } else {
                (Some(open.position), None)
            }
        }));
    }
    pairs
}

/// Pairs numbered methods by rank, if their numbers have only shifted: both sides have the same
/// descriptors in the same order, and that agrees with every pair that is already `certain`.
fn in_order(mut all: Vec<Open<'_>>, certain: &[Pair]) -> Option<Vec<Pair>> {
    all.sort_by_key(|Open { is_new, method, .. }| {
        (
            *is_new,
            method.class.len(),
            method.class,
            method.name.len(),
            method.name,
        )
    });
    let (old, new) = all.split_at(all.partition_point(|open| !open.is_new));
    let is_distinct = |side: &[Open<'_>]| {
        side.windows(2).all(|pair| {
            (pair[0].method.class, pair[0].method.name)
                != (pair[1].method.class, pair[1].method.name)
        })
    };
    let is_alike = |(a, b): (&Open<'_>, &Open<'_>)| {
        unnumbered(a.method.descriptor) == unnumbered(b.method.descriptor)
    };
    (old.len() == new.len()
        && is_distinct(old)
        && is_distinct(new)
        && old.iter().zip(new).all(is_alike))
    .then_some(())?;
    let mut pairs: Vec<Pair> = old
        .iter()
        .zip(new)
        .map(|(old, new)| (Some(old.position), Some(new.position)))
        .collect();
    pairs.sort_unstable();
    certain
        .iter()
        .all(|pair| pairs.binary_search(pair).is_ok())
        .then_some(pairs)
}

/// A method that has no partner yet.
#[derive(Clone, Copy)]
struct Open<'a> {
    is_new: bool,
    position: usize,
    method: &'a Identity<'a>,
}

/// What two methods must share under one rule.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    fingerprint: Option<u32>,
    descriptor: Option<Cow<'a, [u8]>>,
    names: Option<(&'a [u8], &'a str)>,
    release: Option<u16>,
    jar: Option<&'a [u8]>,
}

fn key<'a>(rule: Rule, scope: Scope, method: &Identity<'a>) -> Key<'a> {
    let is_exact = matches!(rule, Rule::SameName | Rule::SameNumbers);
    Key {
        fingerprint: method
            .fingerprint
            .filter(|_| matches!(rule, Rule::SameName | Rule::SameCode)),
        descriptor: (rule != Rule::OnlyOneLeft).then(|| {
            if is_exact {
                method.descriptor.into()
            } else {
                unnumbered(method.descriptor)
            }
        }),
        names: is_exact.then_some((method.name, method.class)),
        release: method.release.filter(|_| scope != Scope::Anywhere),
        jar: match scope {
            Scope::SameJar => Some(method.jar.as_bytes()),
            Scope::SameLibrary => Some(library_name(method.jar.as_bytes())),
            Scope::SameRelease | Scope::Anywhere => None,
        },
    }
}

fn apply<'a>(rule: Rule, scope: Scope, open: &mut Vec<Open<'a>>, pairs: &mut Vec<Pair>) {
    if open.iter().all(|method| method.is_new) || open.iter().all(|method| !method.is_new) {
        return;
    }
    let mut keyed: Vec<_> = open
        .iter()
        .map(|open| (key(rule, scope, open.method), *open))
        .collect();
    keyed.sort_by(|a, b| {
        (&a.0, a.1.is_new, a.1.method.size).cmp(&(&b.0, b.1.is_new, b.1.method.size))
    });
    let groups = || {
        keyed
            .chunk_by(|a, b| a.0 == b.0)
            .map(|group| group.split_at(group.partition_point(|(_, open)| !open.is_new)))
    };
    if rule == Rule::SameNumbers && groups().any(|(old, new)| old.len() != new.len()) {
        return;
    }
    open.clear();
    for (old, new) in groups() {
        let [mut old, mut new] =
            [old, new].map(|side| side.iter().map(|(_, open)| *open).collect::<Vec<_>>());
        // Among copies of the same method it does not matter which goes with which, if their sizes agree.
        if matches!(rule, Rule::SameName | Rule::SameCode) {
            pair_equal_sizes(&mut old, &mut new, pairs);
        }
        match (&old[..], &new[..]) {
            ([old], [new]) => pairs.push((Some(old.position), Some(new.position))),
            _ => open.extend(old.into_iter().chain(new)),
        }
    }
}

/// Both sides are sorted by size.
fn pair_equal_sizes<'a>(old: &mut Vec<Open<'a>>, new: &mut Vec<Open<'a>>, pairs: &mut Vec<Pair>) {
    let mut candidates = std::mem::take(new).into_iter().peekable();
    old.retain(|old| {
        new.extend(std::iter::from_fn(|| {
            candidates.next_if(|new| new.method.size < old.method.size)
        }));
        let partner = candidates.next_if(|new| new.method.size == old.method.size);
        pairs.extend(partner.map(|new| (Some(old.position), Some(new.position))));
        partner.is_none()
    });
    new.extend(candidates);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each method is `name descriptor size`, with a fingerprint and a jar if they are given.
    fn partners(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
        fn parse(text: &str) -> Identity<'_> {
            let words: Vec<&str> = text.split(' ').collect();
            Identity {
                class: "A",
                name: words[0].as_bytes(),
                descriptor: words[1].as_bytes(),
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
            pairs.iter().filter(|pair| pair.1.is_some()).count(),
            new.len()
        );
        pairs.retain(|pair| pair.0.is_some());
        pairs.sort();
        pairs.into_iter().map(|pair| pair.1).collect()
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

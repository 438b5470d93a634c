//! Finds classes again that were renamed or moved.
//!
//! The candidates are the classes that only one side has. They are compared by the shapes of their
//! methods, which are checksums without class names. Classes with all the same shapes pair first, those
//! that kept their simple name before the others. Then two classes pair if they alone share a large method.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::facts::{Facts, Pair};
use super::fingerprint::without_class_name;
use super::namesakes::pair;
use super::numbering::unnumbered;

/// Smaller methods, such as getters, are often alike by chance.
const TELLING_SIZE: u32 = 100;

/// What a method keeps when its class is renamed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Body<'a> {
    shape: u32,
    size: u32,
    name: Cow<'a, [u8]>,
}

impl<'a> Body<'a> {
    fn of(method: &Facts<'a>) -> Option<Self> {
        Some(Self {
            shape: method.shape?,
            size: method.size,
            name: unnumbered(without_class_name(method.identity.name)),
        })
    }
}

/// A class that only one side has.
pub(crate) struct Candidate<'a> {
    simple_name: &'a [u8],
    /// Sorted and distinct.
    bodies: Vec<Body<'a>>,
}

impl<'a> Candidate<'a> {
    pub(crate) fn new(methods: impl Iterator<Item = Facts<'a>>) -> Self {
        let mut candidate = Self {
            simple_name: &[],
            bodies: Vec::new(),
        };
        for method in methods {
            let mut parts = method.identity.class.rsplit(|&byte| byte == b'.');
            candidate.simple_name = parts.next().unwrap_or_default();
            if let Some(body) = Body::of(&method) {
                candidate.bodies.push(body);
            }
        }
        candidate.bodies.sort_unstable();
        candidate.bodies.dedup();
        candidate
    }

    fn keys(&self, step: Step) -> Vec<Key<'_>> {
        if self.bodies.is_empty() {
            return Vec::new();
        }
        let nameless = |bodies| Key {
            bodies,
            simple_name: &[],
        };
        match step {
            Step::SameCodeAndName => vec![Key {
                bodies: &self.bodies,
                simple_name: self.simple_name,
            }],
            Step::SameCode => vec![nameless(&self.bodies)],
            Step::SharedMethod => {
                let telling = self.bodies.chunks(1).filter(|one| is_telling(one));
                telling.map(nameless).collect()
            }
        }
    }
}

/// What two classes must share in one step.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    bodies: &'a [Body<'a>],
    simple_name: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    SameCodeAndName,
    SameCode,
    SharedMethod,
}

fn is_telling(bodies: &[Body<'_>]) -> bool {
    bodies.iter().any(|body| body.size >= TELLING_SIZE)
}

/// Positions that share a key.
#[derive(Default)]
struct Group {
    old: Vec<usize>,
    new: Vec<usize>,
}

/// For each old class, the position of the new class that it became.
pub(crate) fn find_moves(old: &[Candidate<'_>], new: &[Candidate<'_>]) -> Vec<Option<usize>> {
    let mut partners = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for step in [Step::SameCodeAndName, Step::SameCode, Step::SharedMethod] {
        let mut groups = BTreeMap::<_, Group>::new();
        for at in (0..old.len()).filter(|&at| partners[at].is_none()) {
            for key in old[at].keys(step) {
                groups.entry(key).or_default().old.push(at);
            }
        }
        for at in (0..new.len()).filter(|&at| !is_taken[at]) {
            for key in new[at].keys(step) {
                groups.entry(key).or_default().new.push(at);
            }
        }
        for (key, group) in groups {
            let leaves_no_choice = group.old.len() == 1 && group.new.len() == 1;
            // Among classes with the same code it does not matter which goes with which.
            let are_twins = step != Step::SharedMethod && is_telling(key.bodies);
            if !leaves_no_choice && !are_twins {
                continue;
            }
            for (from, to) in group.old.into_iter().zip(group.new) {
                if partners[from].is_none() && !is_taken[to] {
                    partners[from] = Some(to);
                    is_taken[to] = true;
                }
            }
        }
    }
    partners
}

/// Like [`pair`], for the methods of a class under its old and its new name.
pub(crate) fn pair_moved(old: &[Facts<'_>], new: &[Facts<'_>]) -> Vec<Pair> {
    // Descriptors and fingerprints may hold the class's name, so shapes go first.
    let mut waiting = BTreeMap::<_, Vec<usize>>::new();
    for (at, method) in old.iter().enumerate().rev() {
        if let Some(body) = Body::of(method) {
            waiting.entry(body).or_default().push(at);
        }
    }
    let mut pairs = Vec::new();
    let mut left = Group::default();
    for (at, method) in new.iter().enumerate() {
        match Body::of(method).and_then(|body| waiting.get_mut(&body)?.pop()) {
            Some(partner) => pairs.push(Pair::both(partner, at)),
            None => left.new.push(at),
        }
    }
    left.old.extend(waiting.into_values().flatten());
    left.old
        .extend((0..old.len()).filter(|&at| old[at].shape.is_none()));

    let old_left = without_classes(old, &left.old);
    let new_left = without_classes(new, &left.new);
    for among_left in pair(&old_left, &new_left) {
        pairs.push(Pair {
            old: among_left.old.map(|at| left.old[at]),
            new: among_left.new.map(|at| left.new[at]),
        });
    }
    pairs
}

/// The methods at these positions, with their classes blanked so that they can be namesakes.
fn without_classes<'a>(methods: &[Facts<'a>], positions: &[usize]) -> Vec<Facts<'a>> {
    let mut chosen = Vec::with_capacity(positions.len());
    for &at in positions {
        let mut method = methods[at];
        method.identity.class = &[];
        chosen.push(method);
    }
    chosen
}

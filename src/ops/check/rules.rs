//! The budgets and exemptions of `jarscan.toml`, and which of them applies to a method.

use std::cmp::Reverse;

use crate::class::Member;
use crate::pattern::{Letters, PatternSet};
use crate::scan::MethodPattern;

pub(super) struct Rule {
    /// The file, the line and the pattern as it was written.
    pub origin: String,
    /// `None` exempts.
    pub limit: Option<u32>,
    /// The class or package, or the class and the method, with dots between.
    name: String,
    descriptor: Option<String>,
    /// The pattern as the name of one method.
    method: Option<MethodPattern>,
}

impl Rule {
    pub fn new(written: &str, origin: String, limit: Option<u32>) -> Self {
        let (name, descriptor) = written.split_at(written.find('(').unwrap_or(written.len()));
        Self {
            origin,
            limit,
            name: name.replace("::", ".").replace(['#', '/'], "."),
            descriptor: if descriptor.is_empty() {
                None
            } else {
                Some(descriptor.to_owned())
            },
            method: if written.contains('*') {
                None
            } else {
                MethodPattern::parse(written)
            },
        }
    }

    /// Exemptions come first, and then the longest pattern.
    fn precedence(&self) -> impl Ord + use<> {
        let length = self.name.replace('*', "").len();
        (
            self.limit.is_some(),
            Reverse((length, self.descriptor.is_some())),
            self.limit,
        )
    }
}

/// The rules in their order of precedence.
#[derive(Default)]
pub(super) struct Rules {
    rules: Vec<Rule>,
    /// The name of each rule, and after those a rough pattern for each rule that names one method.
    patterns: PatternSet,
    rule_of_pattern: Vec<usize>,
    lowest_limit: Option<u32>,
}

/// One thread's state in applying the rules.
#[derive(Default)]
pub(super) struct Matching {
    /// The class, a dot, and the latest method.
    name: String,
    class_length: usize,
    class_letters: Letters,
    /// The first rule that covers the whole class.
    class_rule: Option<usize>,
    /// The rules that may apply to some of its methods.
    class_candidates: Vec<usize>,
    /// Those of them that have matched nothing yet.
    unused_candidates: Vec<usize>,
    is_used: Vec<bool>,
}

impl Matching {
    pub fn merge(&mut self, other: &Self) {
        self.is_used
            .resize(self.is_used.len().max(other.is_used.len()), false);
        for (own, &others) in self.is_used.iter_mut().zip(&other.is_used) {
            *own |= others;
        }
    }
}

impl Rules {
    pub fn new(mut rules: Vec<Rule>) -> Self {
        rules.sort_by_cached_key(Rule::precedence);
        let mut texts: Vec<String> = rules.iter().map(|rule| rule.name.clone()).collect();
        let mut rule_of_pattern: Vec<usize> = (0..rules.len()).collect();
        for (number, rule) in rules.iter().enumerate() {
            if let Some(method) = &rule.method {
                texts.push(method.rough_pattern());
                rule_of_pattern.push(number);
            }
        }
        let lowest_limit = rules.iter().filter_map(|rule| rule.limit).min();
        Self {
            rules,
            patterns: PatternSet::new(&texts),
            rule_of_pattern,
            lowest_limit,
        }
    }

    pub fn len(&self) -> usize {
        self.rules.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn unused<'a>(&'a self, matching: &'a Matching) -> impl Iterator<Item = &'a Rule> {
        let numbered = self.rules.iter().enumerate();
        numbered
            .filter(|&(number, _)| matching.is_used.get(number) != Some(&true))
            .map(|(_, rule)| rule)
    }

    /// Prepares for the methods of the dotted `class`.
    pub fn enter_class(&self, matching: &mut Matching, class: &str) {
        matching.is_used.resize(self.rules.len(), false);
        matching.name.clear();
        matching.name.extend([class, "."]);
        matching.class_length = class.len();
        matching.class_letters = Letters::of(&matching.name);
        matching.class_rule = None;

        let candidates = &mut matching.class_candidates;
        candidates.clear();
        candidates.extend(
            self.patterns
                .for_class(&matching.name)
                .map(|pattern| self.rule_of_pattern[pattern]),
        );
        candidates.sort_unstable();
        candidates.dedup();
        let simple_name = class.rsplit('.').next().unwrap_or(class);
        for &number in candidates.iter() {
            let rule = &self.rules[number];
            let pattern = self.patterns.get(number);
            let matters = matching.class_rule.is_none() || !matching.is_used[number];
            if matters
                && rule.descriptor.is_none()
                && pattern.could_be_in(matching.class_letters)
                && (pattern.covers(class) || rule.name == simple_name)
            {
                matching.class_rule.get_or_insert(number);
                matching.is_used[number] = true;
            }
        }
        candidates.retain(|&number| {
            let names_class = |method: &MethodPattern| method.matches_class(class);
            self.patterns.get(number).could_follow(&matching.name)
                || self.rules[number].method.as_ref().is_some_and(names_class)
        });
        matching.unused_candidates.clear();
        matching.unused_candidates.extend(
            candidates
                .iter()
                .filter(|&&number| !matching.is_used[number]),
        );
    }

    /// The limit that a method of the current class is over, unless it is exempt.
    pub fn broken_limit(
        &self,
        matching: &mut Matching,
        method: &Member<'_>,
        size: u32,
        default: u32,
    ) -> Option<u32> {
        // A small method passes whatever rule applies. It is matched only to learn which rules are of no use.
        let may_be_over = size > default || self.lowest_limit.is_some_and(|lowest| size > lowest);
        let rule = if self.is_empty() {
            None
        } else {
            self.first_rule(matching, method, may_be_over)
        };
        let limit = match rule {
            Some(number) => self.rules[number].limit?,
            None => default,
        };
        if size > limit { Some(limit) } else { None }
    }

    fn first_rule(
        &self,
        matching: &mut Matching,
        method: &Member<'_>,
        needs_answer: bool,
    ) -> Option<usize> {
        let name = method.name().decode();
        matching.name.truncate(matching.class_length + 1);
        matching.name.push_str(&name);
        let class = &matching.name[..matching.class_length];

        let by_class = if needs_answer {
            &matching.class_candidates
        } else {
            &matching.unused_candidates
        };
        let by_name = self
            .patterns
            .for_method(&name)
            .map(|pattern| self.rule_of_pattern[pattern]);
        let mut first = matching.class_rule;
        let mut letters = None;
        for number in by_class.iter().copied().chain(by_name) {
            let could_decide = needs_answer && first.is_none_or(|first| number < first);
            if matching.is_used[number] && !could_decide {
                continue;
            }
            let (rule, pattern) = (&self.rules[number], self.patterns.get(number));
            let letters = *letters.get_or_insert_with(|| matching.class_letters.with(&name));
            let has_descriptor = |start: &String| method.descriptor().decode().starts_with(start);
            let is_named = |named: &MethodPattern| {
                named.matches_name(&name)
                    && named.matches_class(class)
                    && named.matches_parameters(&method.descriptor().decode())
            };
            let is_matched = pattern.could_be_in(letters)
                && pattern.matches(&matching.name)
                && rule.descriptor.as_ref().is_none_or(has_descriptor);
            if is_matched || rule.method.as_ref().is_some_and(is_named) {
                matching.is_used[number] = true;
                first = Some(first.map_or(number, |first| first.min(number)));
            }
        }
        first
    }
}

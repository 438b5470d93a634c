//! The budgets and exemptions of `jarscan.toml`, and which of them applies to a method.
//!
//! Rules are numbered in their order of precedence, and the lowest number that matches wins. There can be thousands,
//! so they are narrowed down once for each class. A method is then tried only against those candidates, and against
//! the rules that its own name calls up. Each rule that matches is marked, so that the others can be reported.

use std::cmp::Reverse;

use crate::class::Member;
use crate::pattern::{Letters, PatternSet};
use crate::scan::MethodPattern;

pub(crate) struct Rule {
    /// The file, the line and the pattern as it was written.
    pub origin: String,
    /// `None` exempts.
    limit: Option<u32>,
    /// The class or package, or the class and the method, with dots between.
    name: String,
    descriptor: Option<String>,
    /// The pattern as the name of one method.
    method: Option<MethodPattern>,
}

impl Rule {
    pub(super) fn new(written: &str, origin: String, limit: Option<u32>) -> Self {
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
pub(crate) struct Rules {
    rules: Vec<Rule>,
    /// The name of each rule, and after those a rough pattern for each rule that names one method.
    patterns: PatternSet,
    /// The number of the rule that each of the patterns comes from.
    rule_of_pattern: Vec<usize>,
    lowest_limit: Option<u32>,
}

/// One thread's state in applying the rules.
#[derive(Default)]
pub(crate) struct Matching {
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
    /// For each rule, whether it has matched anything.
    is_used: Vec<bool>,
}

impl Matching {
    pub(super) fn merge(&mut self, other: &Self) {
        self.is_used
            .resize(self.is_used.len().max(other.is_used.len()), false);
        for (own, &others) in self.is_used.iter_mut().zip(&other.is_used) {
            *own |= others;
        }
    }
}

impl Rules {
    pub(super) fn new(mut rules: Vec<Rule>) -> Self {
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

    pub(crate) fn len(&self) -> usize {
        self.rules.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub(crate) fn unused<'a>(&'a self, matching: &'a Matching) -> impl Iterator<Item = &'a Rule> {
        let numbered = self.rules.iter().enumerate();
        numbered
            .filter(|&(number, _)| matching.is_used.get(number) != Some(&true))
            .map(|(_, rule)| rule)
    }

    /// Prepares for the methods of the dotted `class`.
    pub(super) fn enter_class(&self, matching: &mut Matching, class: &str) {
        matching.is_used.resize(self.rules.len(), false);
        matching.name.clear();
        matching.name.push_str(class);
        matching.name.push('.');
        matching.class_length = class.len();
        matching.class_letters = Letters::of(&matching.name);

        matching.class_candidates.clear();
        for pattern in self.patterns.for_class(&matching.name) {
            matching
                .class_candidates
                .push(self.rule_of_pattern[pattern]);
        }
        matching.class_candidates.sort_unstable();
        matching.class_candidates.dedup();
        self.find_class_rule(matching, class);
        self.keep_method_candidates(matching, class);
    }

    fn find_class_rule(&self, matching: &mut Matching, class: &str) {
        matching.class_rule = None;
        let simple_name = class.rsplit('.').next().unwrap_or(class);
        for &number in &matching.class_candidates {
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
    }

    /// Drops the candidates that can match no single method of the class.
    fn keep_method_candidates(&self, matching: &mut Matching, class: &str) {
        matching.class_candidates.retain(|&number| {
            let names_class = |method: &MethodPattern| method.matches_class(class);
            self.patterns.get(number).could_follow(&matching.name)
                || self.rules[number].method.as_ref().is_some_and(names_class)
        });
        matching.unused_candidates.clear();
        for &number in &matching.class_candidates {
            if !matching.is_used[number] {
                matching.unused_candidates.push(number);
            }
        }
    }

    /// The limit that a method of the current class is over, unless it is exempt.
    pub(super) fn broken_limit(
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

    /// The number of the rule that applies. Without `needs_answer`, only unused rules are tried, to mark them.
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

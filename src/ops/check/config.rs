//! `jarscan.toml`: the limit, budgets by pattern, and exemptions.

use std::cmp::Reverse;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::ops::Error;
use crate::pattern;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    limit: Option<u32>,
    #[serde(default)]
    budget: Vec<Budget>,
    #[serde(default)]
    exempt: Vec<Exemption>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Budget {
    pattern: Spanned<String>,
    limit: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exemption {
    pattern: Spanned<String>,
    #[serde(rename = "reason")]
    _reason: Option<String>,
}

#[derive(Default)]
pub(super) struct Config {
    pub limit: Option<u32>,
    /// The first that matches a method decides.
    pub rules: Vec<Rule>,
}

pub(super) struct Rule {
    /// The file, the line and the pattern as it was written.
    pub origin: String,
    /// `None` exempts.
    pub limit: Option<u32>,
    /// The class or package, or the class and the method, with dots between.
    name: String,
    descriptor: Option<String>,
}

impl Config {
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let place = |offset: usize| {
            format!("{}:{}", path.display(), 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
        };
        let file: File = toml::from_str(text).map_err(|error| {
            Error::new(format_args!("{}: {}", place(error.span().map_or(0, |span| span.start)), error.message()))
        })?;
        if let Some(version) = file.version.filter(|&version| version != VERSION) {
            return Err(Error::at(
                path,
                format_args!("this jarscan reads version {VERSION} of the file, not {version}"),
            ));
        }
        let budgets = file.budget.into_iter().map(|budget| (budget.pattern, Some(budget.limit)));
        let rules = budgets.chain(file.exempt.into_iter().map(|exemption| (exemption.pattern, None))).map(
            |(pattern, limit)| {
                let written = pattern.get_ref().trim();
                let (name, descriptor) = written.split_at(written.find('(').unwrap_or(written.len()));
                Rule {
                    origin: format!("{}: the pattern '{written}'", place(pattern.span().start)),
                    limit,
                    name: name.replace("::", ".").replace(['#', '/'], "."),
                    descriptor: (!descriptor.is_empty()).then(|| descriptor.to_owned()),
                }
            },
        );
        let mut rules: Vec<_> = rules.collect();
        rules.sort_by_key(|rule| {
            (rule.limit.is_some(), Reverse((rule.name.replace('*', "").len(), rule.descriptor.is_some())), rule.limit)
        });
        Ok(Self { limit: file.limit, rules })
    }
}

/// How much of a class a rule covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    All,
    Some,
    None,
}

impl Rule {
    pub fn reach(&self, class: &str) -> Reach {
        let literal = self.name.split('*').next().unwrap_or_default();
        let mut enclosing = class.match_indices(['.', '$']).map(|(end, _)| &class[..end]).chain([class]);
        if self.descriptor.is_none() && enclosing.any(|name| pattern::matches(&self.name, name)) {
            Reach::All
        } else if class.starts_with(literal) || literal.starts_with(class) {
            Reach::Some
        } else {
            Reach::None
        }
    }

    /// `qualified` is `class.method`.
    pub fn matches_method(&self, qualified: &str, descriptor: &str) -> bool {
        pattern::matches(&self.name, qualified)
            && self.descriptor.as_ref().is_none_or(|start| descriptor.starts_with(start))
    }
}

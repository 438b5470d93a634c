//! `jarscan.toml`: the limit, budgets by pattern, and exemptions.

use std::cmp::Reverse;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::hotspot::HUGE_METHOD_LIMIT;
use crate::ops::Error;
use crate::pattern;
use crate::scan::MethodPattern;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    limit: Option<Limit>,
    #[serde(default)]
    budget: Vec<Budget>,
    #[serde(default)]
    exempt: Vec<Exemption>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Budget {
    pattern: Spanned<String>,
    limit: Limit,
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Limit(u32);

impl TryFrom<u32> for Limit {
    type Error = String;

    fn try_from(limit: u32) -> Result<Self, String> {
        let refusal =
            || format!("a method over {HUGE_METHOD_LIMIT} bytes is never compiled; to allow one, use [[exempt]]");
        (limit <= HUGE_METHOD_LIMIT).then_some(Self(limit)).ok_or_else(refusal)
    }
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
    /// The pattern as the name of one method.
    method: Option<MethodPattern>,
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
        let budgets = file.budget.into_iter().map(|budget| (budget.pattern, Some(budget.limit.0)));
        let rules = budgets.chain(file.exempt.into_iter().map(|exemption| (exemption.pattern, None))).map(
            |(pattern, limit)| {
                let written = pattern.get_ref().trim();
                let (name, descriptor) = written.split_at(written.find('(').unwrap_or(written.len()));
                Rule {
                    origin: format!("{}: the pattern '{written}'", place(pattern.span().start)),
                    limit,
                    name: name.replace("::", ".").replace(['#', '/'], "."),
                    descriptor: (!descriptor.is_empty()).then(|| descriptor.to_owned()),
                    method: if written.contains('*') { None } else { MethodPattern::parse(written) },
                }
            },
        );
        let mut rules: Vec<_> = rules.collect();
        rules.sort_by_key(|rule| {
            (rule.limit.is_some(), Reverse((rule.name.replace('*', "").len(), rule.descriptor.is_some())), rule.limit)
        });
        Ok(Self { limit: file.limit.map(|limit| limit.0), rules })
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
        if self.descriptor.is_none()
            && (enclosing.any(|name| pattern::matches(&self.name, name))
                || class.rsplit('.').next() == Some(&self.name))
        {
            Reach::All
        } else if class.starts_with(literal)
            || literal.starts_with(class)
            || self.method.as_ref().is_some_and(|method| method.matches_class(class))
        {
            Reach::Some
        } else {
            Reach::None
        }
    }

    pub fn matches_method(&self, class: &str, name: &str, descriptor: &str) -> bool {
        let is_named = |method: &MethodPattern| method.matches_method(name, descriptor) && method.matches_class(class);
        self.method.as_ref().is_some_and(is_named)
            || (pattern::matches(&self.name, &[class, ".", name].concat())
                && self.descriptor.as_ref().is_none_or(|start| descriptor.starts_with(start)))
    }
}

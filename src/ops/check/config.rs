//! `jarscan.toml`: the limit, budgets by pattern, and exemptions.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::rules::{Rule, Rules};
use crate::hotspot::HUGE_METHOD_LIMIT;
use crate::ops::Error;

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
        let refusal = || {
            format!(
                "a method over {HUGE_METHOD_LIMIT} bytes is never compiled; to allow one, use [[exempt]]"
            )
        };
        (limit <= HUGE_METHOD_LIMIT)
            .then_some(Self(limit))
            .ok_or_else(refusal)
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
    pub rules: Rules,
}

impl Config {
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let place = |offset: usize| {
            format!(
                "{}:{}",
                path.display(),
                1 + line_ends.partition_point(|&end| end < offset)
            )
        };
        let file: File = toml::from_str(text).map_err(|error| {
            Error::new(format_args!(
                "{}: {}",
                place(error.span().map_or(0, |span| span.start)),
                error.message()
            ))
        })?;
        if let Some(version) = file.version.filter(|&version| version != VERSION) {
            return Err(Error::at(
                path,
                format_args!("this jarscan reads version {VERSION} of the file, not {version}"),
            ));
        }
        let budgets = file
            .budget
            .into_iter()
            .map(|budget| (budget.pattern, Some(budget.limit.0)));
        let exemptions = file
            .exempt
            .into_iter()
            .map(|exemption| (exemption.pattern, None));
        let mut rules = Vec::new();
        for (pattern, limit) in budgets.chain(exemptions) {
            let written = pattern.get_ref().trim();
            rules.push(Rule::new(
                written,
                format!("{}: the pattern '{written}'", place(pattern.span().start)),
                limit,
            ));
        }
        Ok(Self {
            limit: file.limit.map(|limit| limit.0),
            rules: Rules::new(rules),
        })
    }
}

//! `jarscan.toml`: the limit, budgets by pattern, and exemptions.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::error::Error;
use super::rules::{Rule, Rules};
use crate::hotspot::HUGE_METHOD_LIMIT;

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
struct Limit {
    bytes: u32,
}

impl TryFrom<u32> for Limit {
    type Error = String;

    fn try_from(limit: u32) -> Result<Self, String> {
        if limit > HUGE_METHOD_LIMIT {
            return Err(format!(
                "a method over {HUGE_METHOD_LIMIT} bytes is never compiled; to allow one, use [[exempt]]"
            ));
        }
        Ok(Self { bytes: limit })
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
pub(crate) struct Config {
    pub limit: Option<u32>,
    pub rules: Rules,
}

impl Config {
    pub(crate) fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_at = |offset: usize| 1 + line_ends.partition_point(|&end| end < offset);
        let file: File = toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Error::at_line(path, line_at(offset), error.message())
        })?;
        if let Some(version) = file.version
            && version != VERSION
        {
            let cause = format!("this jarscan reads version {VERSION} of the file, not {version}");
            return Err(Error::in_file(path, cause));
        }

        let rule = |pattern: &Spanned<String>, limit: Option<u32>| {
            let written = pattern.get_ref().trim();
            let line = line_at(pattern.span().start);
            let origin = format!("{}:{line}: the pattern '{written}'", path.display());
            Rule::new(written, origin, limit)
        };
        let mut rules = Vec::new();
        for budget in &file.budget {
            rules.push(rule(&budget.pattern, Some(budget.limit.bytes)));
        }
        for exemption in &file.exempt {
            rules.push(rule(&exemption.pattern, None));
        }
        Ok(Self {
            limit: file.limit.map(|limit| limit.bytes),
            rules: Rules::new(rules),
        })
    }
}

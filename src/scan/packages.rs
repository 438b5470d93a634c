//! The filter of `--packages` and `--exclude-packages`.

use crate::class::Utf8;
use crate::pattern::PatternSet;

/// Selects classes by package. The default selects all.
///
/// `a.b` and `a.b.*` both take `a.b` with the packages below it, and not `a.bc`. A class name takes
/// that class and its inner classes, and `*` stands for any run of characters.
#[derive(Debug, Clone, Default)]
pub struct Packages {
    include: PatternSet,
    exclude: PatternSet,
}

impl Packages {
    /// Takes what `include` names (everything, if it is empty) and `exclude` does not.
    pub fn new(include: &[impl AsRef<str>], exclude: &[impl AsRef<str>]) -> Self {
        Self {
            include: patterns(include),
            exclude: patterns(exclude),
        }
    }

    pub(crate) fn admits_dotted(&self, class: &str) -> bool {
        (self.include.is_empty() || self.include.covers(class)) && !self.exclude.covers(class)
    }

    pub(crate) fn admits(&self, class: Utf8<'_>) -> bool {
        // Without a filter, the name need not be decoded.
        let admits_all = self.include.is_empty() && self.exclude.is_empty();
        admits_all || self.admits_dotted(&class.dotted())
    }
}

fn patterns(packages: &[impl AsRef<str>]) -> PatternSet {
    let mut texts = Vec::new();
    for package in packages {
        let package = package.as_ref().trim();
        if !package.is_empty() {
            texts.push(package.replace('/', ".").trim_end_matches('.').to_owned());
        }
    }
    PatternSet::new(&texts)
}

use crate::class::Utf8;
use crate::pattern;

/// Selects classes by package. The default selects all.
///
/// `a.b` and `a.b.*` both take `a.b` with the packages below it, and not `a.bc`. A class name takes
/// that class and its inner classes, and `*` stands for any run of characters.
#[derive(Debug, Clone, Default)]
pub struct Packages {
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Packages {
    /// Takes what `include` names (everything, if it is empty) and `exclude` does not.
    pub fn new(include: &[impl AsRef<str>], exclude: &[impl AsRef<str>]) -> Self {
        Self { include: patterns(include), exclude: patterns(exclude) }
    }

    pub(crate) fn admits_dotted(&self, class: &str) -> bool {
        self.admits(Utf8(class.replace('.', "/").as_bytes()))
    }

    pub(crate) fn admits(&self, class: Utf8<'_>) -> bool {
        let any = |patterns: &[String]| {
            let name = class.decode();
            patterns.iter().any(|pattern| pattern::matches(pattern, &name))
        };
        (self.include.is_empty() || any(&self.include)) && (self.exclude.is_empty() || !any(&self.exclude))
    }
}

fn patterns(packages: &[impl AsRef<str>]) -> Vec<String> {
    let paths = packages.iter().map(|package| package.as_ref().trim().replace('.', "/"));
    paths
        .filter(|path| !path.is_empty())
        .flat_map(|path| ["", "/*", "$*"].map(|below| format!("{}{below}", path.trim_end_matches('/'))))
        .collect()
}

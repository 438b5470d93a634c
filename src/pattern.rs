//! Names with `*` for any run of characters. Nothing else is special, so `$`, `[` and `?` need no escape.

/// Whether `pattern` matches the whole of `name`.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let between = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between
        .and_then(|between| middle.split('*').try_fold(between, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_match_any_run() {
        assert!(matches("a.*", "a.b.C") && matches("*", "") && matches("*.b.*$*", "a.b.C$D"));
        assert!(!matches("a*a", "a") && !matches("a.b", "a.bc") && !matches("*x*y*", "yx"));
    }
}

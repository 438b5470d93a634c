//! The numbers that compilers put into the names of lambdas and anonymous classes.

use std::borrow::Cow;

/// javac, Scala and Kotlin; older Kotlin; Clojure; Groovy.
const BEFORE_NUMBERS: [&[u8]; 4] = [b"$", b"$lambda-", b"__", b"_closure"];

fn starts_number(name: &[u8], at: usize) -> bool {
    name[at].is_ascii_digit() && BEFORE_NUMBERS.iter().any(|mark| name[..at].ends_with(mark))
}

/// Whether a recompile can give this name to something else.
pub(crate) fn is_numbered(name: &[u8]) -> bool {
    let follows_mark = |mark: usize| {
        [mark + 1, mark + "_closure".len()]
            .into_iter()
            .any(|at| at < name.len() && starts_number(name, at))
    };
    // Numbers come last in most names that have them.
    memchr::memchr3_iter(b'$', b'-', b'_', name)
        .rev()
        .any(follows_mark)
}

/// The name with `#` for each such number: `lambda$run$#`, `Outer$#`.
pub(crate) fn unnumbered(name: &[u8]) -> Cow<'_, [u8]> {
    if !is_numbered(name) {
        return name.into();
    }
    let mut kept = Vec::with_capacity(name.len());
    let mut in_number = false;
    for (at, &byte) in name.iter().enumerate() {
        if in_number && byte.is_ascii_digit() {
            continue;
        }
        in_number = starts_number(name, at);
        kept.push(if in_number { b'#' } else { byte });
    }
    kept.into()
}

#[cfg(test)]
mod tests {
    use super::unnumbered;

    #[test]
    fn only_the_compilers_numbers_go() {
        let names = [
            "lambda$sha256$12",
            "A$1$2Local",
            "$anonfun$f$1$adapted",
            "f$lambda-3",
            "fn__77",
            "A$_f_closure2",
            "Tuple2$mcII",
        ];
        let expected = [
            "lambda$sha256$#",
            "A$#$#Local",
            "$anonfun$f$#$adapted",
            "f$lambda-#",
            "fn__#",
            "A$_f_closure#",
            "Tuple2$mcII",
        ];
        assert_eq!(
            names.map(|name| unnumbered(name.as_bytes())),
            expected.map(str::as_bytes)
        );
    }
}

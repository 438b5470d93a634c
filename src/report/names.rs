//! Finds a table or a column by the name that a user gave.

/// A table or a column was asked for that the report lacks.
#[derive(Debug, thiserror::Error)]
#[error("there is no {what} named '{name}'; choose from {}", known.join(", "))]
pub struct UnknownName {
    what: &'static str,
    name: String,
    known: Vec<&'static str>,
}

/// The position of `name` in `known`.
pub(super) fn position(
    what: &'static str,
    name: &str,
    known: Vec<&'static str>,
) -> Result<usize, UnknownName> {
    match known.iter().position(|known| *known == name.trim()) {
        Some(position) => Ok(position),
        None => Err(UnknownName {
            what,
            name: name.to_owned(),
            known,
        }),
    }
}

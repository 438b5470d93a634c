//! The error of a command.

use std::fmt::Display;
use std::path::Path;

use crate::scan::Query;

/// Why a command gave no report at all.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    details: Vec<String>,
}

impl Error {
    /// An error with this message.
    pub fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            details: Vec::new(),
        }
    }

    /// An error about a file.
    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }

    /// The error for a method's name that fits nothing.
    pub(super) fn no_match(query: &Query, nearest_names: Vec<String>) -> Self {
        let mut message = format!("no method with code matches '{}'", query.typed());
        if !nearest_names.is_empty() {
            message.push_str("; the nearest are:");
        }
        Self::new(message).with_details(nearest_names)
    }

    pub(super) fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }

    /// Lines to show below the message.
    pub fn details(&self) -> &[String] {
        &self.details
    }
}

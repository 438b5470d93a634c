//! What a scan reports, and goes on.

use std::fmt;

/// Something that could not be read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file or entry, such as `app.war!/lib/a.jar!/p/C.class`.
    pub location: String,
    /// What is wrong with it.
    pub cause: String,
}

impl Problem {
    /// A problem with `cause` at `location`.
    pub fn new(location: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self {
            location: location.to_string(),
            cause: cause.to_string(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.cause)
    }
}

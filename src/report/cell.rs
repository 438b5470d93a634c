//! The values in a table.

use std::borrow::Cow;

/// One value in a table.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell<'a> {
    /// Unknown or not applicable, which is not the same as zero.
    Empty,
    /// Text, exactly as found. Formats escape it.
    Text(Cow<'a, str>),
    /// A whole number.
    Integer(i64),
    /// A finite number with a fraction.
    Decimal(f64),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<Cow<'a, str>> for Cell<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        Self::Text(text)
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    /// Rounds to three places. A division by zero gives an empty cell.
    fn from(number: f64) -> Self {
        if number.is_finite() {
            Self::Decimal((number * 1e3).round() / 1e3)
        } else {
            Self::Empty
        }
    }
}

macro_rules! integer_cells {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Cell<'_> {
            fn from(number: $integer) -> Self {
                Self::Integer(i128::min(number as i128, i64::MAX.into()) as i64)
            }
        }
    )*};
}

integer_cells!(u8, u16, u32, u64, usize, i64);

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

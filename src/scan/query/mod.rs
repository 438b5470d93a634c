//! A method's name as people have it at hand: from source, a profiler, a log, a crash file or one of our own rows.
//!
//! No tool has a grammar of its own here. The text is cut into [`tokens`]; each place where they could spell a class
//! and a method is a [`reading`]; and the scanned classes decide which reading was meant. Every method that a reading
//! fits gets a [`Closeness`], and the caller keeps the closest.

mod escapes;
mod matching;
mod names;
mod parameters;
mod pattern;
mod reading;
mod tokens;

use std::str::FromStr;

pub use matching::Closeness;
use names::ELLIPSIS;
pub(crate) use pattern::MethodPattern;
use reading::Reading;

/// Names one method, or several.
///
/// ```
/// use jarscan::scan::Query;
///
/// let query: Query = "at app//demo.Cart.price(Cart.kt:12)".parse()?;
/// let exact = query.closeness("demo.Cart", "price", "(I)I").unwrap();
/// let mangled = query.closeness("demo.Cart", "price-a1B2c3D", "(I)I").unwrap();
/// assert!(exact < mangled);
/// assert_eq!(query.closeness("demo.Cart", "prices", "(I)I"), None);
/// # Ok::<(), jarscan::scan::NoMethodNamed>(())
/// ```
#[derive(Debug, Clone)]
pub struct Query {
    /// The likeliest first. Never empty.
    readings: Vec<Reading>,
    typed: String,
}

/// The text holds nothing that could be a method's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("name a method, as in PoolChunk.allocate")]
pub struct NoMethodNamed;

impl FromStr for Query {
    type Err = NoMethodNamed;

    fn from_str(typed: &str) -> Result<Self, NoMethodNamed> {
        let text = escapes::decode(typed);
        let readings = reading::readings(&text, &tokens::tokenize(&text));
        if readings.is_empty() {
            return Err(NoMethodNamed);
        }
        Ok(Self {
            readings,
            typed: typed.to_owned(),
        })
    }
}

impl Query {
    /// How well a method of the dotted `class` fits, if at all. Of several methods, those with the least are meant.
    pub fn closeness(&self, class: &str, name: &str, descriptor: &str) -> Option<Closeness> {
        let method = matching::Declared {
            class,
            name,
            descriptor,
        };
        self.readings
            .iter()
            .enumerate()
            .find_map(|(rank, reading)| matching::closeness(reading, rank, &method))
    }

    /// The text as it was given.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// The last part of the class's name in the likeliest reading. Every class that fits has it in its name.
    pub(crate) fn simple_class(&self) -> &str {
        let class = self.readings[0].class.trim_end_matches('$');
        class
            .rsplit(['.', '$', ELLIPSIS])
            .next()
            .unwrap_or_default()
    }

    /// The method's name in the likeliest reading.
    pub(crate) fn method(&self) -> &str {
        self.readings[0].shortest_name()
    }
}

//! One pass in search of the methods that a query means.

use super::explained::Explained;
use crate::class;
use crate::jit::BranchProfile;
use crate::scan::{Closeness, Method, Operation, Query, append};
use crate::tally::named::closeness;

/// Explains the methods that fit the query as closely as is `wanted`, and notes the closest fit of any method.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub query: &'a Query,
    pub wanted: Closeness,
    /// The size to get within, if one was asked for.
    pub limit: Option<u32>,
    pub profile: &'a BranchProfile,
}

#[derive(Default)]
pub(crate) struct Found {
    pub explained: Vec<Explained>,
    pub closest: Option<Closeness>,
}

impl Found {
    fn note(&mut self, closeness: Closeness) {
        if self.closest.is_none_or(|closest| closeness < closest) {
            self.closest = Some(closeness);
        }
    }
}

impl Operation for Search<'_> {
    type Tally = Found;

    fn visit_method(&self, found: &mut Found, method: &Method<'_>) -> Result<(), class::Error> {
        let class = &method.class.origin().name;
        let Some(closeness) = closeness(self.query, class, &method.member) else {
            return Ok(());
        };
        found.note(closeness);
        if closeness == self.wanted {
            found
                .explained
                .push(Explained::new(method, self.limit, self.profile)?);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Found, from: Found) {
        if let Some(closest) = from.closest {
            into.note(closest);
        }
        append(&mut into.explained, from.explained);
    }
}

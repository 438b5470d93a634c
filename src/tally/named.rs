//! Which methods some queries mean. Only the closest matches count, and it takes a scan to know how close those are.

use std::collections::BTreeMap;

use crate::class::{Error, Member};
use crate::scan::{Closeness, Method, Operation, Query};

/// Finds how close the closest match of each query is.
pub(crate) struct Closest<'a> {
    pub queries: &'a [Query],
}

/// By the position of the query.
type Best = BTreeMap<usize, Closeness>;

impl Operation for Closest<'_> {
    type Tally = Best;

    fn visit_method(&self, best: &mut Best, method: &Method<'_>) -> Result<(), Error> {
        let class = &method.class.origin().name;
        for (position, query) in self.queries.iter().enumerate() {
            if let Some(closeness) = closeness(query, class, &method.member) {
                keep_closer(best, position, closeness);
            }
        }
        Ok(())
    }

    fn merge(&self, into: &mut Best, from: Best) {
        for (position, closeness) in from {
            keep_closer(into, position, closeness);
        }
    }
}

fn keep_closer(best: &mut Best, position: usize, closeness: Closeness) {
    let known = best.entry(position).or_insert(closeness);
    *known = closeness.min(*known);
}

pub(super) fn closeness(query: &Query, class: &str, member: &Member<'_>) -> Option<Closeness> {
    query.closeness(
        class,
        &member.name().decode(),
        &member.descriptor().decode(),
    )
}

/// A query, with the closeness of the methods that it means.
pub(crate) struct Named<'a> {
    pub query: &'a Query,
    pub closeness: Closeness,
}

impl Named<'_> {
    pub(crate) fn means(&self, class: &str, member: &Member<'_>) -> bool {
        closeness(self.query, class, member) == Some(self.closeness)
    }
}

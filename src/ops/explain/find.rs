//! Finds the methods that a query means.
//!
//! Only the closest matches count, and which they are is known only after a scan. So a scan explains exact matches
//! alone and notes the closest of the others, which a second scan explains if need be. A method that is not shown is
//! thus never analysed, and cannot fail the command. Most queries name their class, and the other classes are not
//! inflated unless it holds no match.

use crate::input::ClassNames;
use crate::jit::BranchProfile;
use crate::ops::context::Context;
use crate::ops::error::Error;
use crate::ops::inputs::Inputs;
use crate::scan::{Closeness, Query};
use crate::tally::explain::explained::Explained;
use crate::tally::explain::nearest::Nearest;
use crate::tally::explain::search::Search;

pub(super) fn closest(
    context: &mut Context,
    inputs: &Inputs,
    query: &Query,
    limit: Option<u32>,
    profile: &BranchProfile,
) -> Result<Vec<Explained>, Error> {
    let paths = inputs.paths(context)?;
    let filters = &inputs.filters;
    let exact = Search {
        query,
        wanted: Closeness::EXACT,
        limit,
        profile,
    };

    let mut classes = ClassNames::Containing(query.simple_class().to_owned());
    let mut found = context.scan_named(&paths, filters, classes.clone(), &exact)?;
    let mut nearest_names = Vec::new();
    if !found
        .closest
        .is_some_and(Closeness::is_of_likeliest_reading)
    {
        classes = ClassNames::Any;
        // Each scan meets the problems of the one before it again.
        context.messages.problems.clear();
        let (found_anywhere, nearest) =
            context.scan_paths(&paths, filters, &(exact, Nearest { query }))?;
        found = found_anywhere;
        nearest_names = nearest.into_names();
    }

    let Some(wanted) = found.closest else {
        return Err(Error::no_match(query, nearest_names));
    };
    if wanted != Closeness::EXACT {
        context.messages.problems.clear();
        found = context.scan_named(&paths, filters, classes, &Search { wanted, ..exact })?;
    }
    Ok(found.explained)
}

//! Finds the methods that a query means.
//!
//! Only the closest matches count, and which they are is known only after a scan. So a scan explains exact matches
//! alone and notes the closest of the others, which a second scan explains if need be. A method that is not shown is
//! thus never analysed, and cannot fail the command. Most queries name their class, and the other classes are not
//! inflated unless it holds no match.

use super::nearest::{Names, Nearest};
use super::{Explained, Options};
use crate::class;
use crate::input::ClassNames;
use crate::ops::{Context, Error};
use crate::scan::append;
use crate::scan::{Closeness, Method, Operation};

pub(super) fn find(options: &Options, context: &mut Context) -> Result<Vec<Explained>, Error> {
    let paths = options.inputs.paths(context)?;
    let filters = &options.inputs.filters;
    let query = &options.method;
    let exact = Search {
        options,
        wanted: Closeness::EXACT,
    };

    let mut classes = ClassNames::Containing(query.simple_class().to_owned());
    let mut found = context.scan_named(&paths, filters, classes.clone(), &exact)?;
    let mut nearest = Names::new();
    if !found
        .closest
        .is_some_and(Closeness::is_of_likeliest_reading)
    {
        classes = ClassNames::Any;
        context.messages.problems.clear();
        (found, nearest) = context.scan_paths(&paths, filters, &(exact, Nearest(query)))?;
    }
    match found.closest {
        Some(Closeness::EXACT) => Ok(found.explained),
        Some(wanted) => {
            context.messages.problems.clear();
            Ok(context
                .scan_named(&paths, filters, classes, &Search { options, wanted })?
                .explained)
        }
        None => {
            let names: Vec<_> = nearest.into_iter().map(|(_, name)| name).collect();
            let hint = if names.is_empty() {
                ""
            } else {
                "; the nearest are:"
            };
            Err(Error::new(format_args!(
                "no method with code matches '{}'{hint}",
                query.typed()
            ))
            .with_details(names))
        }
    }
}

struct Search<'a> {
    options: &'a Options,
    wanted: Closeness,
}

#[derive(Default)]
struct Found {
    /// The methods that are as close as was wanted.
    explained: Vec<Explained>,
    closest: Option<Closeness>,
}

impl Found {
    fn note(&mut self, closeness: Option<Closeness>) {
        self.closest = self.closest.into_iter().chain(closeness).min();
    }
}

impl Operation for Search<'_> {
    type Tally = Found;

    fn visit_method(&self, found: &mut Found, method: &Method<'_>) -> Result<(), class::Error> {
        let (name, descriptor) = (
            method.member.name().decode(),
            method.member.descriptor().decode(),
        );
        let closeness =
            self.options
                .method
                .closeness(&method.class.origin().name, &name, &descriptor);
        found.note(closeness);
        if closeness == Some(self.wanted) {
            found
                .explained
                .push(Explained::new(method, self.options.freq_inline)?);
        }
        Ok(())
    }

    fn merge(&self, into: &mut Found, from: Found) {
        into.note(from.closest);
        append(&mut into.explained, from.explained);
    }
}

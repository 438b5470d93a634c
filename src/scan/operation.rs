//! The trait for a question about many methods.

use std::sync::Arc;

use super::view::{Class, Method};
use crate::class::Error;
use crate::input::{Directory, Jar};

/// One question about many methods. `self` holds the options and is shared by all threads.
///
/// A pair of operations is an operation too, so any number can share one pass.
/// An error from a visit becomes a problem with its place, and the scan goes on.
#[allow(unused_variables)]
pub trait Operation: Sync {
    /// What one thread has seen so far. It owns its data: class bytes are reused after a visit.
    type Tally: Default + Send;

    /// Called for each archive, nested ones too.
    fn visit_archive(&self, tally: &mut Self::Tally, jar: &Arc<Jar>, directory: &Directory) {}

    /// Called for each class, before its methods.
    fn visit_class(&self, tally: &mut Self::Tally, class: &Class<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Called for each method that has code.
    fn visit_method(&self, tally: &mut Self::Tally, method: &Method<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Called for each class, after its methods.
    fn leave_class(&self, tally: &mut Self::Tally, class: &Class<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Adds one tally to another. The result must not depend on how the classes were split.
    fn merge(&self, into: &mut Self::Tally, from: Self::Tally);
}

/// The second operation makes its visit even if the first one fails.
impl<A: Operation, B: Operation> Operation for (A, B) {
    type Tally = (A::Tally, B::Tally);

    fn visit_archive(
        &self,
        (first_tally, second_tally): &mut Self::Tally,
        jar: &Arc<Jar>,
        directory: &Directory,
    ) {
        let (first, second) = self;
        first.visit_archive(first_tally, jar, directory);
        second.visit_archive(second_tally, jar, directory);
    }

    #[inline]
    fn visit_class(
        &self,
        (first_tally, second_tally): &mut Self::Tally,
        class: &Class<'_>,
    ) -> Result<(), Error> {
        let (first, second) = self;
        let first_outcome = first.visit_class(first_tally, class);
        let second_outcome = second.visit_class(second_tally, class);
        first_outcome.and(second_outcome)
    }

    #[inline]
    fn visit_method(
        &self,
        (first_tally, second_tally): &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), Error> {
        let (first, second) = self;
        let first_outcome = first.visit_method(first_tally, method);
        let second_outcome = second.visit_method(second_tally, method);
        first_outcome.and(second_outcome)
    }

    fn leave_class(
        &self,
        (first_tally, second_tally): &mut Self::Tally,
        class: &Class<'_>,
    ) -> Result<(), Error> {
        let (first, second) = self;
        let first_outcome = first.leave_class(first_tally, class);
        let second_outcome = second.leave_class(second_tally, class);
        first_outcome.and(second_outcome)
    }

    fn merge(
        &self,
        (first_into, second_into): &mut Self::Tally,
        (first_from, second_from): Self::Tally,
    ) {
        let (first, second) = self;
        first.merge(first_into, first_from);
        second.merge(second_into, second_from);
    }
}

/// Merges two lists of rows that have no order yet, without copying the longer one.
pub(crate) fn append<T>(into: &mut Vec<T>, mut from: Vec<T>) {
    if from.len() > into.len() {
        std::mem::swap(into, &mut from);
    }
    into.append(&mut from);
}

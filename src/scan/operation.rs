use std::sync::Arc;

use super::{Class, Method};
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

impl<A: Operation, B: Operation> Operation for (A, B) {
    type Tally = (A::Tally, B::Tally);

    fn visit_archive(&self, tally: &mut Self::Tally, jar: &Arc<Jar>, directory: &Directory) {
        self.0.visit_archive(&mut tally.0, jar, directory);
        self.1.visit_archive(&mut tally.1, jar, directory);
    }

    #[inline]
    fn visit_class(&self, tally: &mut Self::Tally, class: &Class<'_>) -> Result<(), Error> {
        self.0
            .visit_class(&mut tally.0, class)
            .and(self.1.visit_class(&mut tally.1, class))
    }

    #[inline]
    fn visit_method(&self, tally: &mut Self::Tally, method: &Method<'_>) -> Result<(), Error> {
        self.0
            .visit_method(&mut tally.0, method)
            .and(self.1.visit_method(&mut tally.1, method))
    }

    fn leave_class(&self, tally: &mut Self::Tally, class: &Class<'_>) -> Result<(), Error> {
        self.0
            .leave_class(&mut tally.0, class)
            .and(self.1.leave_class(&mut tally.1, class))
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        self.0.merge(&mut into.0, from.0);
        self.1.merge(&mut into.1, from.1);
    }
}

/// Merges two lists of rows that have no order yet, without copying the longer one.
pub(crate) fn append<T>(into: &mut Vec<T>, mut from: Vec<T>) {
    if from.len() > into.len() {
        std::mem::swap(into, &mut from);
    }
    into.append(&mut from);
}

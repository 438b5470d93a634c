//! Methods by size.

use super::counter::add_each;
use crate::class;
use crate::scan::{Initializers, Method, Operation};

/// Counts methods by size. It never decodes an instruction.
#[derive(Default)]
pub(crate) struct SizeCount {
    pub initializers: Initializers,
}

/// How many methods have one size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SizeClass {
    pub size: u32,
    pub methods: u64,
}

/// The number of methods of each size.
#[derive(Debug, Default)]
pub(crate) struct Sizes {
    methods_by_size: Vec<u64>,
}

impl Sizes {
    /// The sizes that occur, smallest first.
    pub(crate) fn classes(&self) -> Vec<SizeClass> {
        let mut classes = Vec::new();
        for (size, &methods) in (0..).zip(&self.methods_by_size) {
            if methods > 0 {
                classes.push(SizeClass { size, methods });
            }
        }
        classes
    }

    #[inline]
    fn grow_to(&mut self, length: usize) {
        if length > self.methods_by_size.len() {
            self.methods_by_size.resize(length, 0);
        }
    }
}

impl Operation for SizeCount {
    type Tally = Sizes;

    #[inline]
    fn visit_method(&self, sizes: &mut Sizes, method: &Method<'_>) -> Result<(), class::Error> {
        if self.initializers.admit(method.member.name()) {
            let size = method.code.size() as usize;
            sizes.grow_to(size + 1);
            sizes.methods_by_size[size] += 1;
        }
        Ok(())
    }

    fn merge(&self, into: &mut Sizes, from: Sizes) {
        into.grow_to(from.methods_by_size.len());
        add_each(&mut into.methods_by_size, &from.methods_by_size);
    }
}

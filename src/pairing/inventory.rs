//! Lists every method of a build, packed tightly: the two sides of a large upgrade have millions.

use std::sync::Arc;

use super::facts::{Facts, Side};
use super::fingerprint::Fingerprints;
use super::numbering::unnumbered;
use crate::class::{self, Identity, Utf8};
use crate::hotspot::Verdict;
use crate::scan::row::RowParts;
use crate::scan::{self, Class, ClassOrigin, Initializers, Method, MethodRow, Operation};

/// Which changes are worth showing.
#[derive(Clone, Copy)]
pub(crate) struct Threshold {
    /// The largest size that is within the limit.
    pub limit: u32,
    /// Whether changes within the limit are shown too.
    pub shows_all: bool,
}

impl Threshold {
    /// The verdict on a size, with all sizes within the limit alike.
    pub(super) fn standing(self, size: u32) -> Verdict {
        Verdict::of(size, self.limit).max(Verdict::AtLimit)
    }

    pub(super) fn matters(self, size: u32) -> bool {
        self.shows_all || self.standing(size) > Verdict::AtLimit
    }
}

/// Keeps every method, since a small one may be the partner of a big one.
pub(crate) struct Inventory {
    pub side: Side,
    pub threshold: Threshold,
    pub initializers: Initializers,
}

/// A class's methods in few allocations.
pub(crate) struct PackedClass {
    /// The name without numbers. Methods pair within one family, unless it has moved.
    pub(super) family: Box<[u8]>,
    pub(super) side: Side,
    /// The size of its largest method.
    pub(super) largest: u32,
    origin: Arc<ClassOrigin>,
    methods: Box<[PackedMethod]>,
    /// Each method's name and descriptor, one after another.
    texts: Box<[u8]>,
    /// One for each method that has a shape. Most classes have none.
    shapes: Box<[u32]>,
}

#[derive(Clone, Copy, PartialEq)]
struct PackedMethod {
    name_length: u16,
    descriptor_length: u16,
    size: u16,
    line: Option<u16>,
    /// Zero unless `has_fingerprint`. An `Option` would make each record larger.
    fingerprint: u32,
    has_fingerprint: bool,
    has_shape: bool,
    is_forced_inline: bool,
}

impl PackedClass {
    pub(super) fn has_same_methods(&self, other: &Self) -> bool {
        self.methods == other.methods && self.texts == other.texts
    }

    pub(super) fn methods(&self) -> impl Iterator<Item = ListedMethod<'_>> {
        let release = self.origin.root.release();
        let jar = self.origin.root.jar.file_name();
        let mut texts = &*self.texts;
        let mut shapes = self.shapes.iter().copied();
        self.methods.iter().map(move |packed| {
            let identity = Identity {
                class: self.origin.name.as_bytes(),
                name: take(&mut texts, packed.name_length),
                descriptor: take(&mut texts, packed.descriptor_length),
            };
            let facts = Facts {
                identity,
                release,
                size: packed.size.into(),
                fingerprint: if packed.has_fingerprint {
                    Some(packed.fingerprint)
                } else {
                    None
                },
                shape: if packed.has_shape {
                    shapes.next()
                } else {
                    None
                },
                jar,
            };
            ListedMethod {
                facts,
                class: &self.origin,
                packed,
            }
        })
    }
}

fn take<'a>(texts: &mut &'a [u8], length: u16) -> &'a [u8] {
    texts.split_off(..length.into()).unwrap_or_default()
}

/// One method of a [`PackedClass`], unpacked.
pub(super) struct ListedMethod<'a> {
    pub facts: Facts<'a>,
    class: &'a Arc<ClassOrigin>,
    packed: &'a PackedMethod,
}

impl ListedMethod<'_> {
    /// The size as it counts against the limit: nothing, for a method that is inlined whatever its size.
    pub(super) fn burden(&self) -> u32 {
        if self.packed.is_forced_inline {
            0
        } else {
            self.facts.size
        }
    }

    pub(super) fn to_row(&self) -> MethodRow {
        MethodRow::from_parts(RowParts {
            class: Arc::clone(self.class),
            name: Utf8(self.facts.identity.name),
            descriptor: Utf8(self.facts.identity.descriptor),
            size: self.facts.size,
            line: self.packed.line,
            is_forced_inline: self.packed.is_forced_inline,
        })
    }
}

/// The classes that one thread has packed, and its buffers for the current one.
#[derive(Default)]
pub(crate) struct Packer {
    pub classes: Vec<PackedClass>,
    methods: Vec<PackedMethod>,
    texts: Vec<u8>,
    shapes: Vec<u32>,
    fingerprints: Fingerprints,
}

impl Operation for Inventory {
    type Tally = Packer;

    fn visit_class(&self, packer: &mut Packer, class: &Class<'_>) -> Result<(), class::Error> {
        packer.fingerprints.start(class);
        Ok(())
    }

    fn visit_method(&self, packer: &mut Packer, method: &Method<'_>) -> Result<(), class::Error> {
        if !self.initializers.admit(method.member.name()) {
            return Ok(());
        }
        let Utf8(name) = method.member.name();
        let Utf8(descriptor) = method.member.descriptor();
        let fingerprint = packer.fingerprints.of(method)?;
        let has_shape = self.threshold.matters(method.code.size());
        if has_shape {
            packer.shapes.push(packer.fingerprints.shape(method)?);
        }
        packer.methods.push(PackedMethod {
            name_length: name.len() as u16,
            descriptor_length: descriptor.len() as u16,
            size: method.code.size() as u16,
            line: method.code.first_line(),
            fingerprint: fingerprint.unwrap_or(0),
            has_fingerprint: fingerprint.is_some(),
            has_shape,
            is_forced_inline: method.is_forced_inline(),
        });
        packer.texts.extend_from_slice(name);
        packer.texts.extend_from_slice(descriptor);
        Ok(())
    }

    fn leave_class(&self, packer: &mut Packer, class: &Class<'_>) -> Result<(), class::Error> {
        let largest = packer.methods.iter().map(|method| method.size).max();
        packer.classes.push(PackedClass {
            family: unnumbered(class.file.name().0).into(),
            side: self.side,
            largest: largest.unwrap_or(0).into(),
            origin: Arc::clone(class.origin()),
            methods: packer.methods[..].into(),
            texts: packer.texts[..].into(),
            shapes: packer.shapes[..].into(),
        });
        packer.methods.clear();
        packer.texts.clear();
        packer.shapes.clear();
        Ok(())
    }

    fn merge(&self, into: &mut Packer, from: Packer) {
        scan::append(&mut into.classes, from.classes);
    }
}

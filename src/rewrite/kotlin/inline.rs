//! Decides which methods of a class are copied.
//!
//! The `kotlin.Metadata` annotation decides, as it does for the compiler: the `$i$f$` variables are debug information,
//! which may be stripped. It names the inline functions of a class or a file, and marks the objects and lambdas that
//! are declared inside one. Wherever it leaves a doubt, the method counts as copied.

use foldhash::{HashMap, HashSet};

use super::declarations::{self, Container};
use super::message::Unreadable;
use crate::class::{Annotation, ClassFile, Member};

const METADATA: &str = "Lkotlin/Metadata;";

const KIND_CLASS: i32 = 1;
const KIND_FILE: i32 = 2;
const KIND_SYNTHETIC: i32 = 3;
const KIND_MULTI_FILE_FACADE: i32 = 4;
const KIND_MULTI_FILE_PART: i32 = 5;

/// The bit of `xi` for a class inside an inline function. A private one sets none: all its copies are made already.
const IN_INLINE_SCOPE: i32 = 1 << 7;
const FIRST_VERSION_WITH_SCOPE: [i32; 2] = [1, 6];

/// The copied methods of one class.
#[derive(Default)]
pub(in crate::rewrite) struct InlineCode<'a> {
    is_whole_class: bool,
    by_name: HashMap<&'a [u8], Overloads<'a>>,
}

/// The methods of one name.
#[derive(Default)]
struct Overloads<'a> {
    descriptors: HashSet<&'a [u8]>,
    inline_descriptors: HashSet<&'a [u8]>,
    /// Whether there is an inline function of this name that fits none of the descriptors.
    is_in_doubt: bool,
}

impl<'a> InlineCode<'a> {
    pub(in crate::rewrite) fn of(class: &'a ClassFile<'a>) -> Self {
        Self::read(class).unwrap_or_else(|Unreadable| Self::whole_class())
    }

    pub(in crate::rewrite) fn includes(&self, method: &Member<'_>) -> bool {
        let name = method.name().0;
        if self.is_whole_class || name.ends_with(b"$$forInline") {
            return true;
        }
        // Its parameters need not have the types of the function's, so the name alone counts.
        if let Some(function) = name.strip_suffix(b"$default")
            && let Some(overloads) = self.by_name.get(function)
            && (overloads.is_in_doubt || !overloads.inline_descriptors.is_empty())
        {
            return true;
        }
        self.by_name.get(name).is_some_and(|overloads| {
            overloads.is_in_doubt || overloads.inline_descriptors.contains(method.descriptor().0)
        })
    }

    fn whole_class() -> Self {
        Self {
            is_whole_class: true,
            ..Self::default()
        }
    }

    fn read(class: &'a ClassFile<'a>) -> Result<Self, Unreadable> {
        let metadata = match class.annotation(METADATA) {
            Ok(Some(metadata)) => metadata,
            Err(_) if mentions_metadata(class) => return Err(Unreadable),
            _ => return Ok(Self::default()),
        };
        if may_be_in_inline_scope(class, &metadata)? {
            return Ok(Self::whole_class());
        }
        match integers(&metadata, "k")?
            .first()
            .copied()
            .unwrap_or(KIND_CLASS)
        {
            KIND_CLASS => Self::declared(class, &metadata, &declarations::CLASS),
            KIND_FILE | KIND_MULTI_FILE_PART => {
                Self::declared(class, &metadata, &declarations::FILE)
            }
            // A facade only calls its parts, and the compiler copies from those.
            KIND_SYNTHETIC | KIND_MULTI_FILE_FACADE => Ok(Self::default()),
            _ => Err(Unreadable),
        }
    }

    fn declared(
        class: &'a ClassFile<'a>,
        metadata: &Annotation<'_>,
        container: &Container,
    ) -> Result<Self, Unreadable> {
        let data = metadata.strings("d1").map_err(|_| Unreadable)?;
        let texts = metadata.strings("d2").map_err(|_| Unreadable)?;
        // Each piece stands once in an honest class. Repeats could make gigabytes.
        if data.iter().map(|piece| piece.0.len()).sum::<usize>() > class.bytes().len() {
            return Err(Unreadable);
        }
        let mut by_name = HashMap::<&[u8], Overloads<'_>>::default();
        for method in class.methods() {
            let overloads = by_name.entry(method.name().0).or_default();
            overloads.descriptors.insert(method.descriptor().0);
        }
        declarations::for_each_inline(container, &data, &texts, |signature| {
            let Some(overloads) = by_name.get_mut(signature.name.0) else {
                return;
            };
            let descriptor = signature.descriptor.unwrap_or_default();
            if let Some(&known) = overloads.descriptors.get(&descriptor[..]) {
                overloads.inline_descriptors.insert(known);
            } else {
                overloads.is_in_doubt = true;
            }
        })?;
        Ok(Self {
            is_whole_class: false,
            by_name,
        })
    }
}

fn integers(metadata: &Annotation<'_>, element: &str) -> Result<Vec<i32>, Unreadable> {
    metadata.integers(element).map_err(|_| Unreadable)
}

/// Tells damaged Kotlin from a class of another language with a damaged annotation.
fn mentions_metadata(class: &ClassFile<'_>) -> bool {
    memchr::memmem::find(class.bytes(), METADATA.as_bytes()).is_some()
}

fn may_be_in_inline_scope(
    class: &ClassFile<'_>,
    metadata: &Annotation<'_>,
) -> Result<bool, Unreadable> {
    if integers(metadata, "mv")?[..] >= FIRST_VERSION_WITH_SCOPE[..] {
        let flags = integers(metadata, "xi")?.first().copied().unwrap_or(0);
        return Ok(flags & IN_INLINE_SCOPE != 0);
    }
    // Only the enclosing class could tell, so any class that a function may have declared counts.
    let is_local = class.attributes().named("EnclosingMethod").is_some();
    Ok(is_local || class.name().0.ends_with(b"$WhenMappings"))
}

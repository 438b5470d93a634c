//! The strings that Kotlin's metadata refers to by number.
//!
//! They stand in the annotation's `d2`. A list of records at the start of `d1` says, for each run of them, whether a
//! string is meant as it stands, is the descriptor of a class, or is replaced by one of Kotlin's built-in classes.

use super::message::{Message, Unreadable};
use crate::class::Utf8;

const RECORDS: u64 = 1;

const RECORD_RUN: u64 = 1;
const RECORD_BUILT_IN: u64 = 2;
const RECORD_OPERATION: u64 = 3;
/// A substring, a replaced character and a string of the record's own. The compiler writes none of them.
const RECORD_EDITS: [u64; 3] = [4, 5, 6];

const NO_OPERATION: u64 = 0;
const FROM_DESCRIPTOR: u64 = 2;

/// What the built-in classes are on the JVM, by their numbers. A collection comes twice: read-only and mutable.
const BUILT_IN_DESCRIPTORS: [&str; 44] = [
    "Ljava/lang/Object;",
    "Ljava/lang/Void;",
    "V",
    "Ljava/lang/Throwable;",
    "Ljava/lang/Number;",
    "B",
    "D",
    "F",
    "I",
    "J",
    "S",
    "Z",
    "C",
    "Ljava/lang/CharSequence;",
    "Ljava/lang/String;",
    "Ljava/lang/Comparable;",
    "Ljava/lang/Enum;",
    "Lkotlin/Array;",
    "[B",
    "[D",
    "[F",
    "[I",
    "[J",
    "[S",
    "[Z",
    "[C",
    "Ljava/lang/Cloneable;",
    "Ljava/lang/annotation/Annotation;",
    "Ljava/lang/Iterable;",
    "Ljava/lang/Iterable;",
    "Ljava/util/Collection;",
    "Ljava/util/Collection;",
    "Ljava/util/List;",
    "Ljava/util/List;",
    "Ljava/util/Set;",
    "Ljava/util/Set;",
    "Ljava/util/Map;",
    "Ljava/util/Map;",
    "Ljava/util/Map$Entry;",
    "Ljava/util/Map$Entry;",
    "Ljava/util/Iterator;",
    "Ljava/util/Iterator;",
    "Ljava/util/ListIterator;",
    "Ljava/util/ListIterator;",
];

#[derive(Clone, Copy)]
enum Meaning {
    Plain,
    Descriptor,
    BuiltIn(u64),
    Unknown,
}

pub(super) struct Strings<'a> {
    texts: &'a [Utf8<'a>],
    /// Strings behind the last of these are plain.
    meanings: Vec<Meaning>,
}

impl<'a> Strings<'a> {
    pub(super) fn new(table: &Message<'_>, texts: &'a [Utf8<'a>]) -> Result<Self, Unreadable> {
        let mut meanings = Vec::new();
        for record in table.children(RECORDS)? {
            let run = record.number(RECORD_RUN).unwrap_or(1);
            let end = run.saturating_add(meanings.len() as u64);
            meanings.resize(end.min(texts.len() as u64) as usize, meaning(&record));
        }
        Ok(Self { texts, meanings })
    }

    fn get(&self, number: u64) -> Option<(Utf8<'a>, Meaning)> {
        let position = usize::try_from(number).ok()?;
        let meaning = self.meanings.get(position).unwrap_or(&Meaning::Plain);
        Some((*self.texts.get(position)?, *meaning))
    }

    /// The name or the descriptor of a method.
    pub(super) fn text(&self, number: u64) -> Result<Utf8<'a>, Unreadable> {
        match self.get(number) {
            Some((text, Meaning::Plain)) => Ok(text),
            _ => Err(Unreadable),
        }
    }

    /// What a class usually is on the JVM, as a descriptor.
    pub(super) fn class_descriptor(&self, number: u64) -> Option<Vec<u8>> {
        match self.get(number)? {
            (_, Meaning::BuiltIn(built_in)) => {
                let descriptor = BUILT_IN_DESCRIPTORS.get(usize::try_from(built_in).ok()?)?;
                Some(descriptor.as_bytes().to_vec())
            }
            (text, Meaning::Descriptor) => match text.0.strip_prefix(b"Lkotlin/Function") {
                Some(arity) if arity.first().is_some_and(u8::is_ascii_digit) => {
                    Some([b"Lkotlin/jvm/functions/Function", arity].concat())
                }
                _ => Some(text.0.to_vec()),
            },
            _ => None,
        }
    }
}

fn meaning(record: &Message<'_>) -> Meaning {
    if RECORD_EDITS.iter().any(|&edit| record.has(edit)) {
        return Meaning::Unknown;
    }
    if let Some(built_in) = record.number(RECORD_BUILT_IN) {
        return Meaning::BuiltIn(built_in);
    }
    match record.number(RECORD_OPERATION).unwrap_or(NO_OPERATION) {
        NO_OPERATION => Meaning::Plain,
        FROM_DESCRIPTOR => Meaning::Descriptor,
        _ => Meaning::Unknown,
    }
}

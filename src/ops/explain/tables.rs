//! The tables of `explain`.

use std::sync::Arc;

use crate::advice::{Heat, Place, Purpose};
use crate::report::{Priority, Role, Table, TableBuilder};
use crate::tally::explain::explained::Explained;
use crate::tally::pattern::mnemonic;

pub(super) fn summary(methods: &[Arc<Explained>], limit: u32) -> Table {
    Table::of("summary", methods.to_vec())
        .method_name(|row| &row.method)
        .size_and_verdict(limit, |row| &row.method)
        .method_details(|row| &row.method)
        .integer("size_after", |row| row.plan.size_after)
        .integer("target", |row| row.target)
        .build()
}

pub(super) fn breakdown(methods: &[Arc<Explained>]) -> Table {
    let table = Table::of("breakdown", rows(methods, Explained::purposes))
        .text("kind", |row| row.part.purpose.label().into())
        .integer("bytes", |row| row.part.bytes)
        .ratio_percent("percent", |row| {
            Some((row.part.bytes.into(), row.owner.method.size().into()))
        });
    with_owner(table, methods)
}

pub(super) fn suggestions(methods: &[Arc<Explained>]) -> Table {
    let rows = rows(methods, |method| method.plan.suggestions.clone());
    let table = Table::of("suggestions", rows)
        .text("kind", |row| row.part.kind.into())
        .text("lines", |row| {
            row.part.place.as_ref().map(Place::numbers).into()
        })
        .integer("bytes", |row| row.part.bytes)
        .integer("saved", |row| row.part.saved)
        .integer("size_after", |row| row.part.size_after)
        .sentence("suggestion", |row| (&row.part.text).into())
        .role(Role::Suggestion)
        .text("signature", |row| row.part.signature.as_ref().into())
        .priority(Priority::Low)
        .text("heat", |row| row.part.heat.map(Heat::label).into())
        .priority(Priority::Low)
        .decimal("runs", |row| {
            row.part.heat.and_then(Heat::runs).map(f64::from)
        })
        .priority(Priority::Low);
    with_owner(table, methods)
}

pub(super) fn lines(methods: &[Arc<Explained>]) -> Table {
    let table = Table::of("lines", rows(methods, Explained::lines))
        .integer("line", |row| row.part.line)
        .integer("offset", |row| row.part.offset)
        .integer("bytes", |row| row.part.bytes)
        .bars();
    with_owner(table, methods)
}

pub(super) fn instructions(methods: &[Arc<Explained>]) -> Table {
    let rows = rows(methods, |method| method.listing.clone());
    let table = Table::of("instructions", rows)
        .integer("offset", |row| row.part.instruction.offset)
        .integer("line", |row| row.part.line)
        .text("kind", |row| row.part.purpose.map(Purpose::label).into())
        .integer("bytes", |row| row.part.length)
        .text("opcode", |row| {
            let instruction = row.part.instruction;
            mnemonic(instruction.opcode, instruction.wide).into()
        })
        .text("operands", |row| (&row.part.operands).into());
    with_owner(table, methods)
}

/// A part of a method, such as a line or an instruction.
struct Row<T> {
    owner: Arc<Explained>,
    part: T,
}

fn rows<T>(methods: &[Arc<Explained>], parts_of: fn(&Explained) -> Vec<T>) -> Vec<Row<T>> {
    let mut rows = Vec::new();
    for method in methods {
        for part in parts_of(method) {
            let owner = Arc::clone(method);
            rows.push(Row { owner, part });
        }
    }
    rows
}

/// Ends a table with the columns that tell several methods apart.
fn with_owner<T: Send + Sync + 'static>(
    table: TableBuilder<Row<T>>,
    methods: &[Arc<Explained>],
) -> Table {
    if methods.len() == 1 {
        return table.build();
    }
    table
        .method_name(|row| &row.owner.method)
        .text("descriptor", |row| row.owner.method.descriptor().into())
        .role(Role::Descriptor)
        .priority(Priority::Highest)
        .path("jar", |row| (&row.owner.method.class.root.label).into())
        .role(Role::Jar)
        .priority(Priority::VeryHigh)
        .build()
}

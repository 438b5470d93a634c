//! Each mode's rows in JarScan's layout and order, as a table of finished lines.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::spelling::{Declared, quoted};
use crate::class::{Opcode, descriptor};
use crate::report::{Cell, Table};
use crate::tally::calls::Calls;
use crate::tally::counter::{Counted, Counter};
use crate::tally::opcodes::Opcodes;
use crate::tally::pairs::Pairs;
use crate::tally::reference::ReferenceCounter;
use crate::tally::search::Match;
use crate::tally::sequences::Runs;
use crate::tally::sizes::Sizes;

pub(super) fn table(lines: Vec<String>) -> Table {
    table_of(lines, |line| line.into())
}

/// Makes each line only as it is written.
fn table_of<R: Send + Sync + 'static>(rows: Vec<R>, line: fn(&R) -> Cell<'_>) -> Table {
    Table::of("lines", rows).text("line", line).build()
}

pub(super) fn methods(mut methods: Vec<Declared>) -> Table {
    methods.par_sort_by_cached_key(|method| {
        (
            Reverse(method.row.size()),
            method.full_name.clone(),
            method.line(),
        )
    });
    table(methods.par_iter().map(Declared::line).collect())
}

pub(super) fn sizes(sizes: &Sizes) -> Table {
    let mut classes = sizes.classes();
    classes.sort_by_key(|class| Reverse(class.methods));
    table_of(classes, |class| {
        format!("{},{}", class.size, class.methods).into()
    })
}

pub(super) fn opcodes(opcodes: &Opcodes, most_rows: usize) -> Table {
    let mut rows = opcodes.ranked();
    rows.truncate(most_rows);
    table_of(rows, |row| {
        format!("{},{}", row.item.mnemonic(), row.count).into()
    })
}

pub(super) fn calls(calls: Calls, most_rows: usize) -> Table {
    let mut groups = OpcodeGroups::default();
    for Counted { item: call, count } in calls.ranked() {
        let parameters = descriptor::parameters(&call.descriptor().decode(), ",");
        let callee = format!("{}.{}({parameters})", call.class(), call.method().decode());
        groups.add(call.opcode(), callee, count);
    }
    groups.table(most_rows)
}

pub(super) fn allocations(allocations: ReferenceCounter, most_rows: usize) -> Table {
    let mut groups = OpcodeGroups::default();
    for Counted { item, count } in allocations.ranked() {
        groups.add(item.opcode(), item.class().to_owned(), count);
    }
    groups.table(most_rows)
}

pub(super) fn runs(runs: Runs) -> Table {
    // Ties go by the mnemonics, and not by the opcodes.
    let ranked = runs.ranked().into_iter();
    let mut rows: Vec<_> = ranked.map(|row| row.map(|run| run.to_string())).collect();
    rows.par_sort_unstable_by(Counted::most_frequent_first);
    table_of(rows, |row| format!("{},{}", row.item, row.count).into())
}

pub(super) fn pairs(pairs: &Pairs, most_rows: usize) -> Table {
    let mut lines = Vec::new();
    for group in pairs.ranked().chunk_by(|a, b| a.first == b.first) {
        for pair in group.iter().take(most_rows) {
            let first = pair.first.mnemonic();
            let next = pair.next.mnemonic();
            lines.push(format!("{first},{next},{}", pair.count));
        }
    }
    table(lines)
}

pub(super) fn matches(mut matches: Vec<Match<Declared>>) -> Table {
    matches.par_sort_unstable_by(|a, b| {
        let by_name = a.method.full_name.cmp(&b.method.full_name);
        by_name.then_with(|| compare_as_text(a.offset, b.offset))
    });
    table_of(matches, |found| {
        format!("{},{}", quoted(&found.method.full_name), found.offset).into()
    })
}

/// JarScan puts offset 10 before offset 9.
fn compare_as_text(a: u16, b: u16) -> Ordering {
    itoa::Buffer::new()
        .format(a)
        .cmp(itoa::Buffer::new().format(b))
}

/// Operands by opcode. Those that JarScan spells alike are added up.
#[derive(Default)]
struct OpcodeGroups {
    operands: BTreeMap<Opcode, Counter<String>>,
}

impl OpcodeGroups {
    fn add(&mut self, opcode: Opcode, operand: String, count: u64) {
        self.operands.entry(opcode).or_default().add(operand, count);
    }

    /// The most frequent operands of each opcode, in opcode order.
    fn table(self, most_rows: usize) -> Table {
        let mut lines = Vec::new();
        for (opcode, operands) in self.operands {
            let mnemonic = opcode.mnemonic();
            for Counted { item, count } in operands.ranked().into_iter().take(most_rows) {
                lines.push(format!("\"{mnemonic}\",{},{count}", quoted(&item)));
            }
        }
        table(lines)
    }
}

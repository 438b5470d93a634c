//! A new operation: the methods with the most exception handlers.
//!
//! `cargo run --example big_catchers -- sample-jars`

use jarscan::format::{Format, Style};
use jarscan::ops::MethodRow;
use jarscan::report::{Report, Table};
use jarscan::scan::{Method, Operation, Scanner};

struct Catchers;

impl Operation for Catchers {
    type Tally = Vec<(usize, MethodRow)>;

    fn visit_method(
        &self,
        rows: &mut Self::Tally,
        method: &Method<'_>,
    ) -> Result<(), jarscan::class::Error> {
        let handlers = method.code.handlers().len();
        rows.extend((handlers > 0).then(|| (handlers, MethodRow::new(method))));
        Ok(())
    }

    fn merge(&self, into: &mut Self::Tally, from: Self::Tally) {
        into.extend(from);
    }
}

fn main() -> std::io::Result<()> {
    let mut scanned = Scanner::default().scan(std::env::args_os().skip(1), &Catchers);
    scanned
        .problems
        .iter()
        .for_each(|problem| eprintln!("{problem}"));
    scanned.tally.sort_by(|a, b| b.cmp(a));
    let table = Table::of("catchers", scanned.tally)
        .path("class", |row| (&row.1.class.name).into())
        .text("method", |row| row.1.name().into())
        .integer("handlers", |row| row.0);
    Format::Table
        .write(
            &Report::new("Catchers", [table.build()]),
            &Style::default(),
            &mut std::io::stdout(),
        )
        .map(drop)
}

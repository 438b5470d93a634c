//! How JarScan spells a declared method, which is how `javap` does.

use crate::class::{descriptor, signature};
use crate::report::text::could_be_formula;
use crate::scan::{MakeRow, Method, MethodRow};

/// The access flag of a method whose last parameter is written with `...`.
const VARARGS: u16 = 0x80;

pub(super) struct Declared {
    pub row: MethodRow,
    parameters: String,
    /// `p.A.name(T,int...)`
    pub full_name: String,
}

impl AsRef<MethodRow> for Declared {
    fn as_ref(&self) -> &MethodRow {
        &self.row
    }
}

impl Declared {
    /// `"p","A","name","T,int...",530`
    pub(super) fn line(&self) -> String {
        let Names {
            package,
            class,
            method,
        } = Names::of(&self.row);
        let cells = [package, class, method, &self.parameters].map(quoted);
        format!("{},{}", cells.join(","), self.row.size())
    }
}

pub(super) struct AsDeclared;

impl MakeRow for AsDeclared {
    type Row = Declared;

    fn make_row(&self, method: &Method<'_>) -> Declared {
        let row = MethodRow::new(method);
        let parameters = declared_parameters(method, row.descriptor());
        let name = Names::of(&row).method;
        let full_name = format!("{}.{name}({parameters})", row.class.name);
        Declared {
            row,
            parameters,
            full_name,
        }
    }
}

/// `T,int...`
fn declared_parameters(method: &Method<'_>, method_descriptor: &str) -> String {
    let generic_signature = method.member.attributes().text("Signature");
    let parameters = match generic_signature.and_then(|text| signature::parameters(&text.decode()))
    {
        Some(types) => types.join(","),
        None => descriptor::parameters(method_descriptor, ","),
    };
    let is_varargs = method.member.access() & VARARGS != 0;
    match parameters.strip_suffix("[]") {
        Some(start) if is_varargs => format!("{start}..."),
        _ => parameters,
    }
}

struct Names<'a> {
    package: &'a str,
    class: &'a str,
    /// A constructor has the name of its class.
    method: &'a str,
}

impl<'a> Names<'a> {
    fn of(row: &'a MethodRow) -> Self {
        let qualified = &row.class.name;
        let (package, class) = qualified.rsplit_once('.').unwrap_or(("", qualified));
        let method = if row.name() == "<init>" {
            class
        } else {
            row.name()
        };
        Self {
            package,
            class,
            method,
        }
    }
}

/// A CSV cell that no spreadsheet takes for a formula.
pub(super) fn quoted(text: &str) -> String {
    // Kotlin's `-deprecated_x` stays as JarScan prints it: a spreadsheet can run nothing from a bare name.
    let is_harmless = text.strip_prefix('-').is_some_and(is_bare_name);
    let guard = if could_be_formula(text) && !is_harmless {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

fn is_bare_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
}

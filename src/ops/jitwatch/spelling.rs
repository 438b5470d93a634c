//! How JarScan spells a declared method, which is how `javap` does.

use crate::class::{descriptor, signature};
use crate::ops::{Keep, MethodRow};
use crate::report::text::could_be_formula;
use crate::scan::Method;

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

pub(super) struct AsDeclared;

impl Keep for AsDeclared {
    type Row = Declared;

    fn keep(&self, method: &Method<'_>) -> Declared {
        let row = MethodRow::new(method);
        let generic = method
            .member
            .attributes()
            .text("Signature")
            .and_then(|text| signature::parameters(&text.decode()));
        let mut parameters = generic.map_or_else(
            || descriptor::parameters(row.descriptor(), ","),
            |types| types.join(","),
        );
        if let Some(element) = parameters
            .strip_suffix("[]")
            .filter(|_| method.member.access() & VARARGS != 0)
        {
            parameters = format!("{element}...");
        }
        let full_name = format!(
            "{}.{}({parameters})",
            row.class.name,
            package_class_and_name(&row)[2]
        );
        Declared {
            row,
            parameters,
            full_name,
        }
    }
}

fn package_class_and_name(row: &MethodRow) -> [&str; 3] {
    let (package, class) = row
        .class
        .name
        .rsplit_once('.')
        .unwrap_or(("", &row.class.name));
    [
        package,
        class,
        if row.name() == "<init>" {
            class
        } else {
            row.name()
        },
    ]
}

impl Declared {
    /// `"p","A","name","T,int...",530`
    pub fn line(&self) -> String {
        format!(
            "{},{},{}",
            package_class_and_name(&self.row).map(quoted).join(","),
            quoted(&self.parameters),
            self.row.size()
        )
    }
}

/// Kotlin's `-deprecated_x` stays as JarScan prints it: a spreadsheet can run nothing from a bare name.
pub(super) fn quoted(text: &str) -> String {
    let is_bare = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
    };
    let guard = if could_be_formula(text) && !text.strip_prefix('-').is_some_and(is_bare) {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

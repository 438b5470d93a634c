//! How closely a method fits a reading. Each scale below starts with the closest fit.

use super::names::{ELLIPSIS, dotted, ends_in, is_capitalized, last_part};
use super::reading::{Name, Reading};

/// How far a method is from what a [`Query`](super::Query) says. Less is closer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Closeness {
    /// Which reading fits, counted from the likeliest.
    reading: usize,
    class: ClassFit,
    name: NameFit,
    /// Which of the reading's names fits, counted from the longest.
    shortening: usize,
    parameters: ParameterFit,
}

impl Closeness {
    /// No method can be closer than this.
    pub(crate) const EXACT: Self = Self {
        reading: 0,
        class: ClassFit::Exact,
        name: NameFit::Exact,
        shortening: 0,
        parameters: ParameterFit::Exact,
    };

    pub(crate) fn is_of_likeliest_reading(self) -> bool {
        self.reading == 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ClassFit {
    Exact,
    /// A package is given, but not all of it.
    End,
    /// `c.a.Cart` or `…me.Cart`.
    Abbreviated,
    /// Where Kotlin puts what source has in a class, a file or a package: `Cart$Companion`, `CartKt`.
    Holder,
    /// An inner or anonymous class, at any depth.
    Inside,
    /// The class of a Kotlin lambda that is written in the named method.
    Lambda,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameFit {
    Exact,
    /// `price-a1B2c3D`, `price-impl`, `price$module`, or a name that a column has cut.
    Mangled,
    /// `getPrice` or `setPrice`, mangled or not.
    Accessor,
    /// `price$default`, `price$suspendImpl` or `price$lambda$0`.
    Helper,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ParameterFit {
    Exact,
    Erased,
    Other,
}

pub(super) struct Declared<'a> {
    /// Dotted.
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

pub(super) fn closeness(
    reading: &Reading,
    rank: usize,
    method: &Declared<'_>,
) -> Option<Closeness> {
    let names = reading.names.iter().enumerate();
    let fits =
        names.filter_map(|(shortening, typed)| fit(reading, rank, typed, shortening, method));
    if let Some(closest) = fits.min() {
        return Some(closest);
    }
    if is_lambda_body(reading, method) {
        return Some(Closeness {
            reading: rank,
            class: ClassFit::Lambda,
            ..Closeness::EXACT
        });
    }
    None
}

/// How closely the method fits one of the reading's names.
fn fit(
    reading: &Reading,
    rank: usize,
    typed: &Name,
    shortening: usize,
    method: &Declared<'_>,
) -> Option<Closeness> {
    let name = name_fit(&typed.text, method)?;
    let class = class_fit(&reading.class, method.class)?;
    // `Outer.new` is no way to name the constructors of its inner classes.
    if method.name == "<init>"
        && typed.text != "<init>"
        && !is_constructor_of(reading, &typed.text, class)
    {
        return None;
    }
    let parameters = parameter_fit(reading, typed, name, method.descriptor)?;
    Some(Closeness {
        reading: rank,
        class,
        name,
        shortening,
        parameters,
    })
}

/// `typed` is `new`, or the end of the class's name. A class's name with nothing before it is not enough.
fn is_constructor_of(reading: &Reading, typed: &str, class: ClassFit) -> bool {
    if typed == "new" {
        class < ClassFit::Holder
    } else {
        is_capitalized(&reading.class)
    }
}

fn name_fit(typed: &str, method: &Declared<'_>) -> Option<NameFit> {
    let name = method.name;
    if name == typed {
        return Some(NameFit::Exact);
    }
    if name == "<init>" {
        let is_constructor = typed == "new"
            || (method.class.contains(typed) && ends_in(&dotted(method.class), &dotted(typed)));
        return if is_constructor {
            Some(NameFit::Exact)
        } else {
            None
        };
    }
    if typed
        .strip_suffix(ELLIPSIS)
        .is_some_and(|start| name.starts_with(start))
    {
        return Some(NameFit::Mangled);
    }
    if let Some(suffix) = name.strip_prefix(typed) {
        return suffix_fit(suffix);
    }
    let accessor_suffix = after_accessor(typed, name)?;
    Some(suffix_fit(accessor_suffix)?.max(NameFit::Accessor))
}

/// What it means that the compiler added `suffix` to a name.
fn suffix_fit(suffix: &str) -> Option<NameFit> {
    if suffix.is_empty() {
        return Some(NameFit::Exact);
    }
    if !suffix.starts_with(['-', '$']) {
        return None;
    }
    let is_helper = |part: &str| {
        ["default", "suspendImpl", "lambda", "annotations"].contains(&part)
            || part.starts_with("lambda-")
    };
    Some(if suffix.split('$').any(is_helper) {
        NameFit::Helper
    } else {
        NameFit::Mangled
    })
}

/// The rest of `name`, if it starts like a getter or setter of the property.
fn after_accessor<'a>(property: &str, name: &'a str) -> Option<&'a str> {
    if let Some(flag) = property
        .strip_prefix("is")
        .filter(|flag| flag.starts_with(char::is_uppercase))
        && let Some(rest) = name
            .strip_prefix("set")
            .and_then(|rest| rest.strip_prefix(flag))
    {
        return Some(rest);
    }
    let capitalized = name
        .strip_prefix("get")
        .or_else(|| name.strip_prefix("set"))?;
    let mut letters = property.chars();
    let first = letters.next()?.to_ascii_uppercase();
    capitalized
        .strip_prefix(first)?
        .strip_prefix(letters.as_str())
}

fn class_fit(typed: &str, class: &str) -> Option<ClassFit> {
    if typed.is_empty() {
        return Some(ClassFit::Exact);
    }
    let (wanted, declared) = (dotted(typed), dotted(class));
    if ends_in(&declared, &wanted) {
        let has_package = typed.contains('.') && typed.starts_with(char::is_lowercase);
        let is_partial = has_package && declared != wanted;
        // A Scala object's code is in `A$`, so `A` stands for both, but `A$` not for the forwarders in `A`.
        let is_forwarder = typed.ends_with('$') && !class.ends_with('$');
        return Some(if is_partial || is_forwarder {
            ClassFit::End
        } else {
            ClassFit::Exact
        });
    }
    if is_abbreviation(&wanted, &declared) {
        return Some(ClassFit::Abbreviated);
    }
    if is_holder(&wanted, class) {
        return Some(ClassFit::Holder);
    }
    if outer_classes(class).any(|outer| is_named(&wanted, outer)) {
        Some(ClassFit::Inside)
    } else {
        None
    }
}

/// Both are dotted.
fn is_abbreviation(wanted: &str, declared: &str) -> bool {
    if let Some(end) = wanted.strip_prefix(ELLIPSIS) {
        return declared.ends_with(end);
    }
    let is_start = |(short, long): (&str, &str)| {
        short == long || (short.len() == 1 && long.starts_with(short))
    };
    last_part(wanted) == last_part(declared)
        && wanted.split('.').count() == declared.split('.').count()
        && wanted.split('.').zip(declared.split('.')).all(is_start)
}

fn is_holder(wanted: &str, class: &str) -> bool {
    if let Some(owner) = class
        .strip_suffix("$Companion")
        .or_else(|| class.strip_suffix("$DefaultImpls"))
    {
        return is_named(wanted, owner);
    }
    let package = class.rsplit_once('.').map(|(package, _)| package);
    file_of(class).is_some() && (is_named(wanted, class) || package == Some(wanted))
}

/// Whether `wanted` is the class, or the Kotlin file that it was made from.
fn is_named(wanted: &str, class: &str) -> bool {
    if ends_in(&dotted(class), wanted) {
        return true;
    }
    file_of(class).is_some_and(|file| ends_in(file, wanted.strip_suffix("Kt").unwrap_or(wanted)))
}

/// `a.Cart` for `a.CartKt`, and for `a.CartKt__PartKt`, which is one of several files behind that class.
fn file_of(class: &str) -> Option<&str> {
    if class.contains('$') {
        return None;
    }
    class.split("__").next()?.strip_suffix("Kt")
}

fn outer_classes(class: &str) -> impl Iterator<Item = &str> {
    class.match_indices('$').map(|(end, _)| &class[..end])
}

/// Kotlin compiles a lambda in `Cart.load` to a class such as `Cart$load$1`. A reading may name either.
fn is_lambda_body(reading: &Reading, method: &Declared<'_>) -> bool {
    let Some(typed) = reading.names.last() else {
        return false;
    };
    if method.name != "invokeSuspend" || typed.parameters.is_some() {
        return false;
    }
    let wanted = dotted(format!("{}.{}", reading.class, typed.text).trim_start_matches('.'));
    if ends_in(&dotted(method.class), &wanted) {
        return true;
    }
    let enclosing = method.class.split_once(&format!("${}$", typed.text));
    enclosing.is_some_and(|(owner, _)| class_fit(&reading.class, owner).is_some())
}

fn parameter_fit(
    reading: &Reading,
    typed: &Name,
    name: NameFit,
    descriptor: &str,
) -> Option<ParameterFit> {
    let Some(parameters) = typed.parameters.as_ref().or(reading.hint.as_ref()) else {
        return Some(ParameterFit::Exact);
    };
    if parameters.match_exactly(descriptor) {
        return Some(ParameterFit::Exact);
    }
    if parameters.match_erased(descriptor) {
        return Some(ParameterFit::Erased);
    }
    // The compiler changes the parameters of a method that it renames.
    let is_renamed = name != NameFit::Exact && !parameters.is_descriptor();
    if typed.parameters.is_none() || parameters.is_empty() || is_renamed {
        Some(ParameterFit::Other)
    } else {
        None
    }
}

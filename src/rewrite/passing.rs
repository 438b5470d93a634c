//! How a value of each type can get into a helper and out again.
//!
//! Reflection loads every class that a method's descriptor names, and fails if one is missing. So a helper names only
//! the classes that are always there, and those that the class's own methods name. Any other goes as `Object` and is
//! cast back. A cast loads nothing, since an object of that class exists, but it fails if this class may not access
//! the other. So a class is cast to only where this one already uses it in a way that needs access.

use foldhash::HashSet;

use crate::class::{ClassFile, Opcode, Tag, access, descriptor};
use crate::flow::{Action, ClassId, Kind, Routine, Symbols, Type};

/// These are loaded before any program is.
const ALWAYS_LOADED: [&[u8]; 7] = [
    b"java/lang/Object",
    b"java/lang/String",
    b"java/lang/Class",
    b"java/lang/Throwable",
    b"java/lang/StringBuilder",
    b"java/lang/StringBuffer",
    b"java/lang/AbstractStringBuilder",
];

/// The supertypes of public classes in `java.base` that are not public themselves, up to JDK 25. A frame names one where
/// two of its subclasses meet.
const HIDDEN_JDK_CLASSES: [&[u8]; 6] = [
    b"java/lang/AbstractStringBuilder",
    b"java/lang/NamedPackage",
    b"java/time/chrono/ChronoLocalDateImpl",
    b"java/util/concurrent/ConcurrentHashMap$CollectionView",
    b"java/util/concurrent/atomic/Striped64",
    b"java/util/zip/ZipConstants",
];

pub(super) struct Passing<'a> {
    package: &'a [u8],
    nameable: HashSet<&'a [u8]>,
    accessible: HashSet<&'a [u8]>,
    /// By the number of the class.
    known: Vec<Option<Rights>>,
}

#[derive(Clone, Copy)]
struct Rights {
    can_name: bool,
    can_cast: bool,
}

impl<'a> Passing<'a> {
    pub(super) fn new(class: &'a ClassFile<'a>) -> Self {
        let mut passing = Self {
            package: package_of(class.name().0),
            // Not even its own name is safe: a hidden class cannot be named in a descriptor.
            nameable: ALWAYS_LOADED.into_iter().collect(),
            accessible: HashSet::default(),
            known: Vec::new(),
        };
        for method in class.methods() {
            let (parameters, result) = descriptor::split(method.descriptor().0);
            let named = parameters.chain([result]).filter_map(class_in_descriptor);
            for name in named {
                // Asking for a class's methods loads nothing that only its constructors name.
                if method.name() != "<init>" {
                    passing.nameable.insert(name);
                }
                // A lambda or a bridge may name a class that its source could not.
                if method.access() & access::SYNTHETIC == 0 {
                    passing.accessible.insert(name);
                }
            }
        }
        let written_fields = class
            .fields()
            .filter(|field| field.access() & access::SYNTHETIC == 0);
        passing
            .accessible
            .extend(written_fields.filter_map(|field| class_in_descriptor(field.descriptor().0)));
        let pool = class.pool();
        for index in 1..pool.slots() as u16 {
            if let Ok(Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref) = pool.tag(index) {
                passing.accessible.extend(
                    pool.member(index)
                        .ok()
                        .and_then(|member| element_class(member.class.0)),
                );
            }
        }
        passing
    }

    /// Notes the classes that `routine` creates, casts to or catches.
    pub(super) fn learn_from(&mut self, routine: &Routine, symbols: &Symbols<'a>) {
        let operands = routine.ops.iter().filter_map(|op| match op.action {
            Action::Plain {
                opcode:
                    Opcode::NEW
                    | Opcode::CHECKCAST
                    | Opcode::INSTANCEOF
                    | Opcode::ANEWARRAY
                    | Opcode::MULTIANEWARRAY,
                ..
            } => op.action.constant(),
            _ => None,
        });
        let indexes = operands.chain(routine.catches.iter().map(|catch| catch.class_index));
        self.accessible
            .extend(indexes.filter_map(|index| element_class(symbols.pool.class(index).ok()?.0)));
        self.known.clear();
    }

    fn rights(&mut self, class: ClassId, symbols: &Symbols<'_>) -> Rights {
        let number = class.0 as usize;
        if let Some(&Some(rights)) = self.known.get(number) {
            return rights;
        }
        let rights = self.work_out_rights(symbols.name(class));
        self.known.resize(self.known.len().max(number + 1), None);
        self.known[number] = Some(rights);
        rights
    }

    fn work_out_rights(&self, class: &[u8]) -> Rights {
        let Some(name) = element_class(class) else {
            return Rights {
                can_name: true,
                can_cast: true,
            };
        };
        let is_public = is_in_base_module(name) && !HIDDEN_JDK_CLASSES.contains(&name);
        Rights {
            can_name: self.nameable.contains(name),
            can_cast: is_public
                || package_of(name) == self.package
                || self.accessible.contains(name),
        }
    }

    /// The type that a descriptor gives a parameter or a result with this value, if there can be one.
    pub(super) fn declared(&mut self, value: Type, symbols: &Symbols<'_>) -> Option<Type> {
        match value {
            Type::Object(class) if self.rights(class, symbols).can_name => Some(value),
            _ if self.can_carry(value, symbols) => Some(value.kind().widest()),
            _ => None,
        }
    }

    /// Whether a value can travel in an array of its kind.
    pub(super) fn can_carry(&mut self, value: Type, symbols: &Symbols<'_>) -> bool {
        match value {
            Type::Object(class) => self.rights(class, symbols).can_cast,
            _ => value == Type::Null || value.kind() != Kind::Reference,
        }
    }
}

/// Every module reads `java.base`, and a class on the module path may read no other.
fn is_in_base_module(class: &[u8]) -> bool {
    const PACKAGES: [&str; 9] = [
        "io/",
        "lang/",
        "math/",
        "net/",
        "nio/",
        "security/",
        "text/",
        "time/",
        "util/",
    ];
    const ELSEWHERE: [&str; 5] = [
        "lang/instrument/",
        "lang/management/",
        "net/http/",
        "util/logging/",
        "util/prefs/",
    ];
    let Some(name) = class.strip_prefix(b"java/") else {
        return false;
    };
    let is_within = |package: &str| name.starts_with(package.as_bytes());
    PACKAGES.into_iter().any(is_within) && !ELSEWHERE.into_iter().any(is_within)
}

fn package_of(class: &[u8]) -> &[u8] {
    &class[..memchr::memrchr(b'/', class).unwrap_or(0)]
}

fn class_in_descriptor(descriptor: &[u8]) -> Option<&[u8]> {
    let dimensions = descriptor.iter().take_while(|&&byte| byte == b'[').count();
    descriptor[dimensions..]
        .strip_prefix(b"L")?
        .strip_suffix(b";")
}

/// The class itself, or that of an array's elements; `None` for an array of primitives.
fn element_class(name: &[u8]) -> Option<&[u8]> {
    if name.starts_with(b"[") {
        class_in_descriptor(name)
    } else {
        Some(name)
    }
}

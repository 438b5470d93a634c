//! The names that `perf` gives to compiled Java code. Each way of telling it about that code has its own:
//!
//! ```text
//! long demo.Workload.mix(long)        jcmd Compiler.perfmap
//! demo.Workload.mix(long)             perf inject --jit
//! Ldemo/Workload;mix(J)J              the same, with --no-demangle
//! Ldemo/Workload;::mix                perf-map-agent
//! demo.Workload::mix(J)J              the same, with dottedclass and msig
//! ```

use crate::class::descriptor::from_source;
use crate::jit::methods::{MethodId, Methods};
use crate::jit::samples::STUB;

/// The method that `symbol` names, or else one of the JVM's stubs. The symbol is known to be in generated code.
pub(super) fn generated_code(methods: &mut Methods, symbol: &str) -> MethodId {
    match JavaName::parse(symbol) {
        Some(name) => name.id(methods),
        None => methods.id(STUB, symbol, None, None),
    }
}

/// The method that `symbol` names, if it cannot be a C++ function.
pub(super) fn certain_method(methods: &mut Methods, symbol: &str) -> Option<MethodId> {
    let name = JavaName::parse(symbol)?;
    let is_java = symbol.contains(';') || name.class.contains('.') || !symbol.contains("::");
    if is_java {
        Some(name.id(methods))
    } else {
        None
    }
}

struct JavaName<'a> {
    class: &'a str,
    name: &'a str,
    descriptor: Option<String>,
}

impl<'a> JavaName<'a> {
    fn parse(symbol: &'a str) -> Option<Self> {
        // perf-map-agent writes inlined methods as `outer->inner` or `inner in outer`.
        let symbol = symbol.rsplit("->").next()?;
        if symbol.contains([';', ':']) {
            return Self::parse_internal(symbol.split(" in ").next()?);
        }
        Self::parse_source(symbol)
    }

    fn parse_internal(symbol: &'a str) -> Option<Self> {
        let (qualified, descriptor) = symbol.split_at(symbol.find('(').unwrap_or(symbol.len()));
        let (class, name) = match qualified
            .strip_prefix('L')
            .and_then(|rest| rest.split_once(';'))
        {
            Some((class, name)) => (class, name.trim_start_matches([':', '.'])),
            None => qualified.split_once("::")?,
        };
        if class.contains(' ') {
            return None;
        }
        Some(Self {
            class,
            name,
            descriptor: if descriptor.is_empty() {
                None
            } else {
                Some(descriptor.to_owned())
            },
        })
    }

    fn parse_source(symbol: &'a str) -> Option<Self> {
        let (head, parameters) = symbol.strip_suffix(')')?.rsplit_once('(')?;
        let (head, name) = head.rsplit_once('.')?;
        let (result, class) = head.rsplit_once(' ').unwrap_or(("", head));
        let parameters: String = parameters.split(',').map(type_descriptor).collect();
        Some(Self {
            class,
            name,
            descriptor: Some(format!("({parameters}){}", type_descriptor(result))),
        })
    }

    fn id(&self, methods: &mut Methods) -> MethodId {
        methods.id(self.class, self.name, self.descriptor.as_deref(), None)
    }
}

/// Older versions of perf write `class` before a class's name.
fn type_descriptor(source: &str) -> String {
    source
        .split_whitespace()
        .next_back()
        .map(from_source)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::JavaName;

    #[test]
    fn every_spelling_gives_the_innermost_method() {
        for (symbol, descriptor) in [
            (
                "long a.B.mix(long, java.lang.String[])",
                Some("(J[Ljava/lang/String;)J"),
            ),
            ("class a.B a.B.mix(class a.B)", Some("(La/B;)La/B;")),
            ("a.B.mix(long)", Some("(J)")),
            ("La/B;mix(J)J", Some("(J)J")),
            ("La/B;::mix", None),
            ("La/B;.mix", None),
            ("a.B::mix(La/B;)J", Some("(La/B;)J")),
            ("La/C;::outer->La/B;::mix", None),
            ("La/B;::mix in La/C;::outer", None),
        ] {
            let name = JavaName::parse(symbol).expect(symbol);
            assert_eq!(
                (&*name.class.replace('/', "."), name.name),
                ("a.B", "mix"),
                "{symbol}"
            );
            assert_eq!(name.descriptor.as_deref(), descriptor, "{symbol}");
        }
        assert!(
            JavaName::parse("Interpreter").is_none()
                && JavaName::parse("StubRoutines (1)").is_none()
        );
    }
}

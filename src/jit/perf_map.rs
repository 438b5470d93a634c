//! `jcmd Compiler.perfmap`.
//!
//! ```text
//! 0x00007fc244ec71c0 0x0000000000000270 long demo.Workload.mix(long)
//! ```

use super::native::{CodeRange, STUB};
use super::text::hexadecimal;
use super::{Log, MethodId, Methods};
use crate::class::descriptor::from_source;

pub(super) fn read_line(log: &mut Log, line: &str) -> Option<()> {
    let (start, rest) = line.split_once(' ').filter(|(start, _)| start.len() >= 8)?;
    let (size, name) = rest.split_once(' ')?;
    // Other output can look like this, but only a perf map has that name or those prefixes.
    let named = log.file.path.file_name().and_then(|name| process_in_name(name.to_str()?));
    (named.is_some() || (start.starts_with("0x") && size.starts_with("0x"))).then_some(())?;
    let start = hexadecimal(start)?;
    let addresses = start..start.checked_add(hexadecimal(size)?)?;
    let method = method(&mut log.methods, name.trim());
    log.file.process = named;
    log.add_code(CodeRange { file: 0, addresses, method, installed: None });
    Some(())
}

/// From `perf-1234.map`.
pub(super) fn process_in_name(name: &str) -> Option<u32> {
    name.strip_prefix("perf-")?.strip_suffix(".map")?.parse().ok()
}

/// A method as Java source declares it, or else one of the JVM's stubs.
pub(super) fn method(methods: &mut Methods, symbol: &str) -> MethodId {
    let parts = || {
        let (result, rest) = symbol.strip_suffix(')')?.split_once(' ')?;
        let (qualified, parameters) = rest.rsplit_once('(')?;
        let (class, name) = qualified.rsplit_once('.')?;
        let parameters: String =
            parameters.split(", ").filter(|parameter| !parameter.is_empty()).map(from_source).collect();
        Some((class, name, format!("({parameters}){}", from_source(result))))
    };
    match parts() {
        Some((class, name, descriptor)) => methods.id(class, name, Some(&descriptor), None),
        None => methods.id(STUB, symbol, None, None),
    }
}

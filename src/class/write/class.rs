//! Puts a class together from its old bytes and what is new.

use std::collections::BTreeMap;

use super::code::put;
use super::pool::{Full, PoolWriter};
use crate::class::file::ClassFile;

/// Where the number of constants stands.
const POOL_COUNT: usize = 8;

/// A method to add.
#[derive(Debug)]
pub struct NewMethod {
    /// Its flags.
    pub access: u16,
    /// The pool index of its name.
    pub name: u16,
    /// The pool index of its descriptor.
    pub descriptor: u16,
    /// Its Code attribute.
    pub code: Vec<u8>,
}

/// `class` with the constants of `pool`, new Code attributes for the methods at the positions in `codes`, and `added`
/// behind its methods.
pub fn write_class(
    class: &ClassFile<'_>,
    pool: &PoolWriter<'_>,
    codes: &BTreeMap<usize, Vec<u8>>,
    added: &[NewMethod],
) -> Result<Vec<u8>, Full> {
    let (bytes, sections) = (class.bytes(), class.sections());
    let mut out = Vec::with_capacity(bytes.len() + bytes.len() / 4);
    out.extend(&bytes[..POOL_COUNT]);
    put(&mut out, &[pool.count()]);
    out.extend(&bytes[POOL_COUNT + 2..sections.declaration]);
    out.extend(pool.added());
    out.extend(&bytes[sections.declaration..sections.methods]);

    put(
        &mut out,
        &[(class.methods().len() + added.len())
            .try_into()
            .map_err(|_| Full)?],
    );
    let mut copied = sections.methods + 2;
    for (position, method) in class.methods().enumerate() {
        let Some(code) = codes.get(&position) else {
            continue;
        };
        let Some(old) = method.attributes().named("Code") else {
            continue;
        };
        out.extend(&bytes[copied..old.span().start]);
        out.extend(code);
        copied = old.span().end;
    }
    out.extend(&bytes[copied..sections.attributes]);
    for method in added {
        put(
            &mut out,
            &[method.access, method.name, method.descriptor, 1],
        );
        out.extend(&method.code);
    }
    out.extend(&bytes[sections.attributes..]);
    Ok(out)
}

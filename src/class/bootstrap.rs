//! What links an `invokedynamic`.

use super::cursor::Cursor;
use super::error::{Error, Fault};
use super::file::ClassFile;
use super::pool::{MemberRef, Pool};
use super::tag::Tag;

/// A class's bootstrap methods, indexed.
pub struct Bootstraps<'a> {
    pool: Pool<'a>,
    entries: Vec<Entry<'a>>,
}

/// A bootstrap method and its arguments, as pool indexes.
struct Entry<'a> {
    handle: u16,
    arguments: &'a [[u8; 2]],
}

/// The methods behind a call site.
pub struct Linkage<'a> {
    /// The bootstrap method.
    pub bootstrap: MemberRef<'a>,
    /// The method that a lambda or a method reference runs.
    pub target: Option<MemberRef<'a>>,
}

impl<'a> Bootstraps<'a> {
    /// Reads the BootstrapMethods attribute, if the class has one.
    pub fn of(class: &ClassFile<'a>) -> Result<Self, Error> {
        let entries = match class.attributes().named("BootstrapMethods") {
            Some(attribute) => read_entries(attribute.body)
                .map_err(|error| Fault::AttributeLength("BootstrapMethods").at(error.offset))?,
            None => Vec::new(),
        };
        Ok(Self {
            pool: *class.pool(),
            entries,
        })
    }

    /// The linkage of the call site at pool index `site`.
    pub fn linkage(&self, site: u16) -> Result<Linkage<'a>, Error> {
        let mut body = self.pool.body(site, Tag::InvokeDynamic)?;
        let number = body.u16()?;
        let entry = self
            .entries
            .get(usize::from(number))
            .ok_or(Fault::NoBootstrap(number).at(body.position))?;
        let bootstrap = self.pool.method_handle(entry.handle)?;
        let is_lambda = bootstrap.class == "java/lang/invoke/LambdaMetafactory";
        let target = match entry.arguments {
            [_, implementation, ..] if is_lambda => Some(
                self.pool
                    .method_handle(u16::from_be_bytes(*implementation))?,
            ),
            _ => None,
        };
        Ok(Linkage { bootstrap, target })
    }
}

fn read_entries(mut body: Cursor<'_>) -> Result<Vec<Entry<'_>>, Error> {
    let mut entries = Vec::new();
    for _ in 0..body.u16()? {
        entries.push(Entry {
            handle: body.u16()?,
            arguments: body.table()?,
        });
    }
    Ok(entries)
}

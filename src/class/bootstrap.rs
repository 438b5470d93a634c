//! What links an `invokedynamic`.

use super::cursor::Cursor;
use super::{ClassFile, Error, Fault, MemberRef, Pool, Tag};

/// A class's bootstrap methods, indexed.
pub struct Bootstraps<'a> {
    pool: Pool<'a>,
    entries: Vec<(u16, &'a [[u8; 2]])>,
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
        let read = |mut body: Cursor<'a>| {
            (0..body.u16()?)
                .map(|_| Ok((body.u16()?, body.table()?)))
                .collect::<Result<_, Error>>()
        };
        let entries =
            class
                .attributes()
                .named("BootstrapMethods")
                .map_or(Ok(Vec::new()), |attribute| {
                    read(attribute.body).map_err(|error| {
                        Fault::AttributeLength("BootstrapMethods").at(error.offset)
                    })
                })?;
        Ok(Self {
            pool: *class.pool(),
            entries,
        })
    }

    /// The linkage of the call site at pool index `site`.
    pub fn linkage(&self, site: u16) -> Result<Linkage<'a>, Error> {
        let mut body = self.pool.body(site, Tag::InvokeDynamic)?;
        let number = body.u16()?;
        let &(handle, arguments) = self
            .entries
            .get(usize::from(number))
            .ok_or(Fault::NoBootstrap(number).at(body.position))?;
        let bootstrap = self.pool.method_handle(handle)?;
        let implementation = arguments
            .get(1)
            .filter(|_| bootstrap.class == "java/lang/invoke/LambdaMetafactory");
        let target = implementation
            .map(|&index| self.pool.method_handle(u16::from_be_bytes(index)))
            .transpose()?;
        Ok(Linkage { bootstrap, target })
    }
}

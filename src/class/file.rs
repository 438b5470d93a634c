//! A class with its fields and methods.
//!
//! Parsing is one pass that checks every length, and notes where the constants, the members and their
//! bytecode lie. All else is read from the bytes when it is asked for.

use super::annotation::{self, Annotation};
use super::attribute::{Attribute, Attributes};
use super::code::{Code, CodePlace};
use super::cursor::Cursor;
use super::error::{Error, Fault};
use super::pool::Pool;
use super::text::Utf8;

/// The tables that [`ClassFile::parse`] fills. Reusing one avoids allocating for each class.
#[derive(Default)]
pub struct Index {
    constants: Vec<u32>,
    members: Vec<MemberPlace>,
}

#[derive(Clone, Copy)]
struct MemberPlace {
    start: u32,
    access: u16,
    name: u16,
    descriptor: u16,
    code: Option<CodePlace>,
}

/// A class file whose structure has been checked.
pub struct ClassFile<'a> {
    bytes: &'a [u8],
    pool: Pool<'a>,
    name: Utf8<'a>,
    interface_count: usize,
    fields: &'a [MemberPlace],
    methods: &'a [MemberPlace],
    version: u16,
    access: u16,
    sections: Sections,
}

/// Where the parts of a class start.
#[derive(Clone, Copy)]
pub(super) struct Sections {
    /// The flags of the class, right behind the constants.
    pub(super) declaration: usize,
    /// The number of methods.
    pub(super) methods: usize,
    /// The number of the class's own attributes.
    pub(super) attributes: usize,
}

impl<'a> ClassFile<'a> {
    /// The first four bytes of every class.
    pub const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];

    /// Checks that every length in `bytes` adds up. Any class version is accepted.
    pub fn parse(bytes: &'a [u8], index: &'a mut Index) -> Result<Self, Error> {
        if !bytes.starts_with(&Self::MAGIC) {
            return Err(Fault::Magic.at(0));
        }
        let mut cursor = Cursor::new(bytes, Self::MAGIC.len());
        let (minor, major) = (cursor.u16()?, cursor.u16()?);
        let pool = Pool::parse(bytes, &mut cursor, &mut index.constants)?;
        let declaration_start = cursor.position;
        let (access, this, _parent) = (cursor.u16()?, cursor.u16()?, cursor.u16()?);
        let name = pool.class(this)?;
        let interface_count = cursor.table::<2>()?.len();

        let members = &mut index.members;
        members.clear();
        for _ in 0..cursor.u16()? {
            members.push(parse_member(&mut cursor, &pool, |_| Ok(None))?);
        }
        let field_count = members.len();
        let methods_start = cursor.position;
        let may_be_narrow = (major, minor) < (45, 3);
        for _ in 0..cursor.u16()? {
            let parse_code = |body| CodePlace::parse(body, &pool, may_be_narrow).map(Some);
            members.push(parse_member(&mut cursor, &pool, parse_code)?);
        }
        let (fields, methods) = members.split_at(field_count);

        let attributes_start = cursor.position;
        Attributes::skip(&mut cursor, &pool)?;
        if !cursor.rest().is_empty() {
            return Err(Fault::TrailingBytes.at(cursor.position));
        }
        Ok(Self {
            bytes,
            pool,
            name,
            interface_count,
            fields,
            methods,
            version: major,
            access,
            sections: Sections {
                declaration: declaration_start,
                methods: methods_start,
                attributes: attributes_start,
            },
        })
    }

    /// The whole file.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The name that the class gives itself, with slashes.
    pub fn name(&self) -> Utf8<'a> {
        self.name
    }

    /// The constant pool.
    pub fn pool(&self) -> &Pool<'a> {
        &self.pool
    }

    /// The major version: 52 for Java 8.
    pub fn version(&self) -> u16 {
        self.version
    }

    /// The access flags.
    pub fn access(&self) -> u16 {
        self.access
    }

    pub(super) fn sections(&self) -> Sections {
        self.sections
    }

    pub(super) fn interface_count(&self) -> usize {
        self.interface_count
    }

    /// The fields, in file order.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        self.fields
            .iter()
            .map(|place| Member { class: self, place })
    }

    /// The methods, in file order, with or without code.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = Member<'_>> {
        self.methods
            .iter()
            .map(|place| Member { class: self, place })
    }

    /// The attributes of the class itself.
    pub fn attributes(&self) -> Attributes<'a> {
        Attributes::at(Cursor::new(self.bytes, self.sections.attributes), self.pool)
    }

    /// Its own run-time annotation with this type descriptor.
    pub fn annotation(&self, descriptor: &str) -> Result<Option<Annotation<'a>>, Error> {
        annotation::find(self.attributes(), &self.pool, &[descriptor])
    }

    /// The name of the source file, without its folder.
    pub fn source_file(&self) -> Option<Utf8<'a>> {
        self.attributes().text("SourceFile")
    }
}

#[inline(always)]
fn parse_member<'a>(
    cursor: &mut Cursor<'a>,
    pool: &Pool<'a>,
    parse_code: impl Fn(Cursor<'a>) -> Result<Option<CodePlace>, Error>,
) -> Result<MemberPlace, Error> {
    let start = cursor.position as u32;
    let (access, name, descriptor) = (cursor.u16()?, cursor.u16()?, cursor.u16()?);
    pool.utf8(name)?;
    pool.utf8(descriptor)?;
    let mut code = None;
    for _ in 0..cursor.u16()? {
        let attribute = Attribute::parse(cursor, pool)?;
        if attribute.name == "Code" {
            if code.is_some() {
                return Err(Fault::TwoCodes.at(attribute.span().start));
            }
            code = parse_code(attribute.body)?;
        }
    }
    Ok(MemberPlace {
        start,
        access,
        name,
        descriptor,
        code,
    })
}

/// A field or a method.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    class: &'a ClassFile<'a>,
    place: &'a MemberPlace,
}

impl<'a> Member<'a> {
    /// The class that declares it.
    pub fn class(&self) -> &'a ClassFile<'a> {
        self.class
    }

    /// The access flags.
    pub fn access(&self) -> u16 {
        self.place.access
    }

    /// The name.
    #[inline]
    pub fn name(&self) -> Utf8<'a> {
        self.class.pool.utf8(self.place.name).unwrap_or_default()
    }

    /// The descriptor, such as `(I[Ljava/lang/String;)J`.
    pub fn descriptor(&self) -> Utf8<'a> {
        self.class
            .pool
            .utf8(self.place.descriptor)
            .unwrap_or_default()
    }

    /// The body. Fields and abstract and native methods have none.
    #[inline]
    pub fn code(&self) -> Option<Code<'a>> {
        self.place.code.map(|place| Code {
            class_bytes: self.class.bytes,
            pool: &self.class.pool,
            place,
        })
    }

    /// Whether it has a run-time annotation with one of these type descriptors. Damaged ones count as absent.
    pub fn has_annotation(&self, types: &[&str]) -> bool {
        annotation::find(self.attributes(), &self.class.pool, types)
            .is_ok_and(|found| found.is_some())
    }

    /// The attributes, `Code` among them.
    pub fn attributes(&self) -> Attributes<'a> {
        // The flags, the name and the descriptor come first.
        let cursor = Cursor::new(self.class.bytes, self.place.start as usize + 6);
        Attributes::at(cursor, self.class.pool)
    }
}

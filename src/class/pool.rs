//! The constant pool. Parsing only notes where each constant starts; a lookup decodes one.

use super::cursor::Cursor;
use super::descriptor;
use super::error::{Error, Fault};
use super::opcode::{Flow, Opcode};
use super::tag::{LENGTHS, Tag};
use super::text::Utf8;

/// A field or method that a constant names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MemberRef<'a> {
    /// The class that the reference names, with slashes.
    pub class: Utf8<'a>,
    /// The member's name.
    pub name: Utf8<'a>,
    /// The member's descriptor.
    pub descriptor: Utf8<'a>,
}

/// The constant pool. Lookups fail if the index does not hold the kind asked for.
#[derive(Clone, Copy)]
pub struct Pool<'a> {
    bytes: &'a [u8],
    /// Where each constant starts. Unusable slots hold 0, where the magic number is no valid tag.
    offsets: &'a [u32],
}

impl<'a> Pool<'a> {
    pub(super) fn parse(
        bytes: &'a [u8],
        cursor: &mut Cursor<'a>,
        offsets: &'a mut Vec<u32>,
    ) -> Result<Self, Error> {
        let count = usize::from(cursor.u16()?);
        offsets.clear();
        offsets.resize(count, 0);
        let mut position = cursor.position;
        let mut index = 1;
        while let Some(slot) = offsets.get_mut(index) {
            let start @ [tag, _, _] = Cursor::new(bytes, position).array()?;
            let fixed = LENGTHS[usize::from(tag)];
            if fixed == 0 {
                return Err(Fault::PoolTag(tag).at(position));
            }
            *slot = position as u32;
            position += constant_length(start);
            // A long or a double takes two slots.
            index += 1 + usize::from(fixed == LENGTHS[Tag::Long as usize]);
        }
        cursor.take(position - cursor.position)?;
        Ok(Self { bytes, offsets })
    }

    /// One more than the highest index.
    pub fn slots(&self) -> usize {
        self.offsets.len()
    }

    #[inline]
    fn offset(&self, index: u16) -> usize {
        self.offsets
            .get(usize::from(index))
            .map_or(0, |&offset| offset as usize)
    }

    /// The kind of the constant at `index`.
    #[inline]
    pub fn tag(&self, index: u16) -> Result<Tag, Error> {
        let byte = Cursor::new(self.bytes, self.offset(index)).u8()?;
        Tag::from_byte(byte).ok_or_else(|| Fault::NoConstant(index).at(POOL_COUNT_OFFSET))
    }

    /// The contents of the constant at `index`, after its tag.
    #[inline]
    pub(super) fn body(&self, index: u16, tag: Tag) -> Result<Cursor<'a>, Error> {
        let offset = self.offset(index);
        let mut cursor = Cursor::new(self.bytes, offset);
        if cursor.u8()? != tag as u8 {
            return Err(Fault::WrongConstant(index, tag).at(offset.max(POOL_COUNT_OFFSET)));
        }
        Ok(cursor)
    }

    /// The text at `index`.
    #[inline(always)]
    pub fn utf8(&self, index: u16) -> Result<Utf8<'a>, Error> {
        let bytes = self.body(index, Tag::Utf8)?.table::<1>()?;
        Ok(Utf8(bytes.as_flattened()))
    }

    /// The name of the class at `index`, with slashes.
    #[inline]
    pub fn class(&self, index: u16) -> Result<Utf8<'a>, Error> {
        self.utf8(self.body(index, Tag::Class)?.u16()?)
    }

    /// The field or method at `index`.
    pub fn member(&self, index: u16) -> Result<MemberRef<'a>, Error> {
        let mut body = self.member_body(index)?;
        let class = self.class(body.u16()?)?;
        let (name, descriptor) = self.name_and_type(body.u16()?)?;
        Ok(MemberRef {
            class,
            name,
            descriptor,
        })
    }

    #[inline]
    fn member_body(&self, index: u16) -> Result<Cursor<'a>, Error> {
        let tag = match self.tag(index)? {
            tag @ (Tag::Fieldref | Tag::InterfaceMethodref) => tag,
            _ => Tag::Methodref,
        };
        self.body(index, tag)
    }

    #[inline]
    fn member_descriptor(&self, index: u16) -> Result<Utf8<'a>, Error> {
        let mut member = self.member_body(index)?;
        let _class = member.u16()?;
        let mut name_and_type = self.body(member.u16()?, Tag::NameAndType)?;
        let _name = name_and_type.u16()?;
        self.utf8(name_and_type.u16()?)
    }

    /// The slots that an instruction takes and gives besides those of its opcode: by the descriptor of the constant at
    /// `index`, or by its number of dimensions.
    #[inline]
    pub fn described_slots(
        &self,
        opcode: Opcode,
        index: u16,
        dimensions: u8,
    ) -> Result<(u16, u16), Error> {
        let of_field = || Ok(descriptor::slots(self.member_descriptor(index)?.0));
        let of_method = |text: Utf8<'_>| {
            let (parameters, result) = descriptor::split(text.0);
            (
                parameters.map(descriptor::slots).sum(),
                descriptor::slots(result),
            )
        };
        let (taken, given): (i32, i32) = match opcode {
            Opcode::GETFIELD | Opcode::GETSTATIC => (0, of_field()?),
            Opcode::PUTFIELD | Opcode::PUTSTATIC => (of_field()?, 0),
            Opcode::INVOKEDYNAMIC => of_method(self.call_site(index)?.1),
            Opcode::MULTIANEWARRAY => (dimensions.into(), 0),
            _ if opcode.flow() == Flow::Call => of_method(self.member_descriptor(index)?),
            _ => (0, 0),
        };
        Ok((taken.try_into().unwrap_or(u16::MAX), given as u16))
    }

    /// The name and the descriptor of the `invokedynamic` site at `index`.
    pub fn call_site(&self, index: u16) -> Result<(Utf8<'a>, Utf8<'a>), Error> {
        let mut body = self.body(index, Tag::InvokeDynamic)?;
        let _bootstrap = body.u16()?;
        self.name_and_type(body.u16()?)
    }

    /// The field or method behind the method handle at `index`.
    pub fn method_handle(&self, index: u16) -> Result<MemberRef<'a>, Error> {
        let mut body = self.body(index, Tag::MethodHandle)?;
        let _kind = body.u8()?;
        self.member(body.u16()?)
    }

    /// The kind and the length in bytes of each constant, in file order.
    #[inline]
    pub(super) fn sizes(&self) -> impl Iterator<Item = (Tag, usize)> {
        self.offsets.iter().filter_map(|&offset| {
            let start = Cursor::new(self.bytes, offset as usize).array().ok()?;
            Some((Tag::from_byte(start[0])?, constant_length(start)))
        })
    }

    pub(super) fn name_and_type(&self, index: u16) -> Result<(Utf8<'a>, Utf8<'a>), Error> {
        let mut body = self.body(index, Tag::NameAndType)?;
        Ok((self.utf8(body.u16()?)?, self.utf8(body.u16()?)?))
    }
}

/// Where a bad index is reported, since it has no constant to point at.
const POOL_COUNT_OFFSET: usize = 8;

/// The length of the constant that starts with these bytes.
#[inline(always)]
fn constant_length([tag, high, low]: [u8; 3]) -> usize {
    // Tags come in no predictable order, so a branch on them would often be mispredicted.
    let with_text = 3 + usize::from(u16::from_be_bytes([high, low]));
    std::hint::select_unpredictable(
        tag == Tag::Utf8 as u8,
        with_text,
        LENGTHS[usize::from(tag)].into(),
    )
}

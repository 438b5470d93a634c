//! The StackMapTable attribute: the types of the locals and the stack wherever control flow joins.

use super::code::Code;
use super::cursor::Cursor;
use super::error::{Error, Fault};

/// A type in a frame. A long or a double is one item, though it takes two slots.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)] // The names are those of the JVM specification.
pub enum FrameItem {
    Top,
    Integer,
    Float,
    Double,
    Long,
    Null,
    UninitializedThis,
    /// With the pool index of the class.
    Object(u16),
    /// With the offset of the `new` that made it.
    Uninitialized(u16),
}

/// The items without an operand, by their tags.
pub(super) const PLAIN_ITEMS: [FrameItem; 7] = [
    FrameItem::Top,
    FrameItem::Integer,
    FrameItem::Float,
    FrameItem::Double,
    FrameItem::Long,
    FrameItem::Null,
    FrameItem::UninitializedThis,
];
pub(super) const OBJECT_TAG: u8 = 7;
pub(super) const UNINITIALIZED_TAG: u8 = 8;

/// The first bytes of the kinds of frame.
pub(super) const SAME_WITH_STACK: u8 = 64;
pub(super) const FAR_WITH_STACK: u8 = 247;
pub(super) const FAR_SAME: u8 = 251;
pub(super) const FULL: u8 = 255;

/// A frame, as a change to the one before it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FrameChange {
    /// The offset of the instruction that it describes.
    pub offset: u16,
    /// How many of the earlier locals go; `usize::MAX` for all.
    pub dropped_locals: usize,
    /// The locals that then come after the rest.
    pub added_locals: Vec<FrameItem>,
    /// The whole stack.
    pub stack: Vec<FrameItem>,
}

impl Code<'_> {
    /// The frames, or `None` if the method has no table.
    pub fn frames(&self) -> Result<Option<Vec<FrameChange>>, Error> {
        let Some(attribute) = self.attributes().named("StackMapTable") else {
            return Ok(None);
        };
        let mut cursor = attribute.body;
        let mut frames: Vec<FrameChange> = Vec::new();
        for _ in 0..cursor.u16()? {
            let start = cursor.position;
            let mut frame = read_frame(&mut cursor)?;
            if let Some(previous) = frames.last() {
                let offset = u32::from(previous.offset) + u32::from(frame.offset) + 1;
                frame.offset = offset.try_into().map_err(|_| Fault::StackMap.at(start))?;
            }
            frames.push(frame);
        }
        Ok(Some(frames))
    }
}

/// The offset is still relative.
fn read_frame(cursor: &mut Cursor<'_>) -> Result<FrameChange, Error> {
    let kind = cursor.u8()?;
    let offset = match kind {
        0..128 => (kind % SAME_WITH_STACK).into(),
        128..FAR_WITH_STACK => return Err(Fault::StackMap.at(cursor.position)),
        FAR_WITH_STACK.. => cursor.u16()?,
    };
    let mut frame = FrameChange {
        offset,
        dropped_locals: 0,
        added_locals: Vec::new(),
        stack: Vec::new(),
    };
    match kind {
        0..SAME_WITH_STACK | FAR_SAME => {}
        SAME_WITH_STACK..=FAR_WITH_STACK => frame.stack = read_items(cursor, 1)?,
        248..FAR_SAME => frame.dropped_locals = (FAR_SAME - kind).into(),
        252..FULL => frame.added_locals = read_items(cursor, (kind - FAR_SAME).into())?,
        FULL => {
            frame.dropped_locals = usize::MAX;
            let count = cursor.u16()?;
            frame.added_locals = read_items(cursor, count)?;
            let count = cursor.u16()?;
            frame.stack = read_items(cursor, count)?;
        }
    }
    Ok(frame)
}

fn read_items(cursor: &mut Cursor<'_>, count: u16) -> Result<Vec<FrameItem>, Error> {
    let mut items = Vec::new();
    for _ in 0..count {
        items.push(match cursor.u8()? {
            OBJECT_TAG => FrameItem::Object(cursor.u16()?),
            UNINITIALIZED_TAG => FrameItem::Uninitialized(cursor.u16()?),
            tag => *PLAIN_ITEMS
                .get(usize::from(tag))
                .ok_or(Fault::StackMap.at(cursor.position))?,
        });
    }
    Ok(items)
}

//! Writes a Code attribute.

use super::pool::{Full, PoolWriter};
use crate::class::code::{Handler, Line};
use crate::class::local_names::{LocalName, table_name};
use crate::class::stack_map::{self, FrameItem};

/// The parts of a method's body.
#[derive(Debug, Default)]
#[allow(missing_docs)] // The names are those of the JVM specification.
pub struct NewCode {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytecode: Vec<u8>,
    pub handlers: Vec<Handler>,
    pub lines: Vec<Line>,
    pub local_names: Vec<LocalName>,
    /// In the order of their offsets.
    pub frames: Vec<NewFrame>,
}

/// The types at one offset.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct NewFrame {
    pub offset: u16,
    pub locals: Vec<FrameItem>,
    pub stack: Vec<FrameItem>,
}

pub(super) fn put(out: &mut Vec<u8>, numbers: &[u16]) {
    for number in numbers {
        out.extend(number.to_be_bytes());
    }
}

pub(super) fn count_of<T>(items: &[T]) -> Result<u16, Full> {
    items.len().try_into().map_err(|_| Full)
}

impl NewCode {
    /// The whole attribute, with its name and its length.
    pub fn attribute(&self, pool: &mut PoolWriter<'_>) -> Result<Vec<u8>, Full> {
        let mut body = Vec::with_capacity(3 * self.bytecode.len());
        put(&mut body, &[self.max_stack, self.max_locals]);
        body.extend((self.bytecode.len() as u32).to_be_bytes());
        body.extend(&self.bytecode);
        put(&mut body, &[count_of(&self.handlers)?]);
        for handler in &self.handlers {
            put(
                &mut body,
                &[handler.start, handler.end, handler.target, handler.catches],
            );
        }

        let tables = [
            ("LineNumberTable", self.line_table()?),
            (table_name(false), self.name_table(false)?),
            (table_name(true), self.name_table(true)?),
            ("StackMapTable", self.frame_table()?),
        ];
        let with_rows: Vec<_> = tables.iter().filter(|(_, table)| table.len() > 2).collect();
        put(&mut body, &[count_of(&with_rows)?]);
        for (name, table) in with_rows {
            body.extend(named(pool, name, table)?);
        }
        named(pool, "Code", &body)
    }

    fn line_table(&self) -> Result<Vec<u8>, Full> {
        let mut table = count_of(&self.lines)?.to_be_bytes().to_vec();
        for line in &self.lines {
            put(&mut table, &[line.offset, line.number]);
        }
        Ok(table)
    }

    fn name_table(&self, is_generic: bool) -> Result<Vec<u8>, Full> {
        let rows: Vec<_> = self
            .local_names
            .iter()
            .filter(|row| row.is_generic == is_generic)
            .collect();
        let mut table = count_of(&rows)?.to_be_bytes().to_vec();
        for row in rows {
            put(
                &mut table,
                &[row.start, row.length, row.name, row.type_text, row.slot],
            );
        }
        Ok(table)
    }

    fn frame_table(&self) -> Result<Vec<u8>, Full> {
        let mut table = count_of(&self.frames)?.to_be_bytes().to_vec();
        let mut previous: Option<&NewFrame> = None;
        for frame in &self.frames {
            let distance =
                previous.map_or(frame.offset, |previous| frame.offset - previous.offset - 1);
            let has_same_locals = previous.is_some_and(|previous| previous.locals == frame.locals);
            if has_same_locals && frame.stack.len() <= 1 {
                put_short_frame(&mut table, distance, &frame.stack);
            } else {
                table.push(stack_map::FULL);
                put(&mut table, &[distance, count_of(&frame.locals)?]);
                put_items(&mut table, &frame.locals);
                put(&mut table, &[count_of(&frame.stack)?]);
                put_items(&mut table, &frame.stack);
            }
            previous = Some(frame);
        }
        Ok(table)
    }
}

fn named(pool: &mut PoolWriter<'_>, name: &str, body: &[u8]) -> Result<Vec<u8>, Full> {
    let length = u32::try_from(body.len()).map_err(|_| Full)?;
    Ok([
        &pool.utf8(name.as_bytes())?.to_be_bytes()[..],
        &length.to_be_bytes(),
        body,
    ]
    .concat())
}

fn put_short_frame(out: &mut Vec<u8>, distance: u16, stack: &[FrameItem]) {
    let (near, far) = if stack.is_empty() {
        (0, stack_map::FAR_SAME)
    } else {
        (stack_map::SAME_WITH_STACK, stack_map::FAR_WITH_STACK)
    };
    if distance < stack_map::SAME_WITH_STACK.into() {
        out.push(near + distance as u8);
    } else {
        out.push(far);
        put(out, &[distance]);
    }
    put_items(out, stack);
}

fn put_items(out: &mut Vec<u8>, items: &[FrameItem]) {
    for &item in items {
        match item {
            FrameItem::Object(class) => {
                out.push(stack_map::OBJECT_TAG);
                put(out, &[class]);
            }
            FrameItem::Uninitialized(offset) => {
                out.push(stack_map::UNINITIALIZED_TAG);
                put(out, &[offset]);
            }
            _ => out.push(
                stack_map::PLAIN_ITEMS
                    .iter()
                    .position(|&plain| plain == item)
                    .unwrap_or(0) as u8,
            ),
        }
    }
}

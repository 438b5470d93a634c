//! Finds an annotation on a class or a member, and reads its constants.
//!
//! Annotations carry no length, so the values of each must be walked to reach the next. Values nest
//! without limit, so the walk keeps its own stack of open lists.

use super::attribute::Attributes;
use super::cursor::Cursor;
use super::error::Error;
use super::pool::Pool;
use super::tag::Tag;
use super::text::Utf8;

/// An array's values, or an annotation's, each of which follows a name.
struct OpenList {
    remaining: u16,
    has_names: bool,
}

/// An annotation that is visible at run time.
#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    /// At the number of its elements.
    elements: Cursor<'a>,
    pool: Pool<'a>,
}

impl<'a> Annotation<'a> {
    /// The values of an element that is an `int` or an array of them. An absent element has none.
    pub fn integers(&self, element: &str) -> Result<Vec<i32>, Error> {
        let integer = |index| self.pool.body(index, Tag::Integer)?.i32();
        self.constants(element)?.into_iter().map(integer).collect()
    }

    /// The values of an element that is a string or an array of them. An absent element has none.
    pub fn strings(&self, element: &str) -> Result<Vec<Utf8<'a>>, Error> {
        let string = |index| self.pool.utf8(index);
        self.constants(element)?.into_iter().map(string).collect()
    }

    /// The pool indexes of an element's values.
    fn constants(&self, element: &str) -> Result<Vec<u16>, Error> {
        let mut cursor = self.elements;
        for _ in 0..cursor.u16()? {
            if self.pool.utf8(cursor.u16()?)? != element {
                skip(
                    &mut cursor,
                    OpenList {
                        remaining: 1,
                        has_names: false,
                    },
                )?;
                continue;
            }
            if cursor.u8()? != b'[' {
                return Ok(vec![cursor.u16()?]);
            }
            let index = |&[_tag, high, low]: &[u8; 3]| u16::from_be_bytes([high, low]);
            return Ok(cursor.table()?.iter().map(index).collect());
        }
        Ok(Vec::new())
    }
}

/// The first of the annotations that are visible at run time that has one of these type descriptors.
pub(super) fn find<'a>(
    attributes: Attributes<'a>,
    pool: &Pool<'a>,
    types: &[&str],
) -> Result<Option<Annotation<'a>>, Error> {
    let Some(attribute) = attributes.named("RuntimeVisibleAnnotations") else {
        return Ok(None);
    };
    let mut cursor = attribute.body;
    for _ in 0..cursor.u16()? {
        let found = pool.utf8(cursor.u16()?)?;
        if types.iter().any(|wanted| found == *wanted) {
            return Ok(Some(Annotation {
                elements: cursor,
                pool: *pool,
            }));
        }
        let elements = OpenList {
            remaining: cursor.u16()?,
            has_names: true,
        };
        skip(&mut cursor, elements)?;
    }
    Ok(None)
}

fn skip(cursor: &mut Cursor<'_>, values: OpenList) -> Result<(), Error> {
    let mut open = vec![values];
    while let Some(list) = open.last_mut() {
        if list.remaining == 0 {
            open.pop();
            continue;
        }
        list.remaining -= 1;
        if list.has_names {
            cursor.u16()?;
        }
        let (tag, operand) = (cursor.u8()?, cursor.u16()?);
        match tag {
            b'[' => open.push(OpenList {
                remaining: operand,
                has_names: false,
            }),
            b'@' => open.push(OpenList {
                remaining: cursor.u16()?,
                has_names: true,
            }),
            b'e' => {
                cursor.u16()?;
            }
            _ => {}
        }
    }
    Ok(())
}

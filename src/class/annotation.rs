//! Finds an annotation on a member.
//!
//! Annotations carry no length, so the values of each must be walked to reach the next. Values nest
//! without limit, so the walk keeps its own stack of open lists.

use super::attribute::Attributes;
use super::cursor::Cursor;
use super::error::Error;
use super::pool::Pool;

/// An array's values, or an annotation's, each of which follows a name.
struct OpenList {
    remaining: u16,
    has_names: bool,
}

/// Whether one of the annotations that are visible at run time has one of these type descriptors.
pub(super) fn has_any(
    attributes: Attributes<'_>,
    pool: &Pool<'_>,
    types: &[&str],
) -> Result<bool, Error> {
    let Some(attribute) = attributes.named("RuntimeVisibleAnnotations") else {
        return Ok(false);
    };
    let mut cursor = attribute.body;
    for _ in 0..cursor.u16()? {
        let found = pool.utf8(cursor.u16()?)?;
        if types.iter().any(|wanted| found == *wanted) {
            return Ok(true);
        }
        skip_values(&mut cursor)?;
    }
    Ok(false)
}

fn skip_values(cursor: &mut Cursor<'_>) -> Result<(), Error> {
    let mut open = vec![OpenList {
        remaining: cursor.u16()?,
        has_names: true,
    }];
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

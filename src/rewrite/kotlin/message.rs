//! The wire format of protocol buffers, read without a schema.

/// Metadata that is damaged, or in a form that is not known here.
#[derive(Debug)]
pub(super) struct Unreadable;

const VARINT: u64 = 0;
const EIGHT_BYTES: u64 = 1;
const DELIMITED: u64 = 2;
const FOUR_BYTES: u64 = 5;

enum Value<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

/// The fields of one message. Those within them are parsed on demand.
#[derive(Default)]
pub(super) struct Message<'a> {
    fields: Vec<(u64, Value<'a>)>,
}

impl<'a> Message<'a> {
    pub(super) fn parse(mut bytes: &'a [u8]) -> Result<Self, Unreadable> {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let key = varint(&mut bytes)?;
            let value = match key & 7 {
                VARINT => Value::Number(varint(&mut bytes)?),
                EIGHT_BYTES => Value::Bytes(take(&mut bytes, 8)?),
                DELIMITED => Value::Bytes(delimited(&mut bytes)?),
                FOUR_BYTES => Value::Bytes(take(&mut bytes, 4)?),
                _ => return Err(Unreadable),
            };
            fields.push((key >> 3, value));
        }
        Ok(Self { fields })
    }

    fn values(&self, field: u64) -> impl Iterator<Item = &Value<'a>> {
        self.fields
            .iter()
            .filter(move |(number, _)| *number == field)
            .map(|(_, value)| value)
    }

    pub(super) fn has(&self, field: u64) -> bool {
        self.values(field).next().is_some()
    }

    pub(super) fn number(&self, field: u64) -> Option<u64> {
        match self.values(field).last()? {
            Value::Number(number) => Some(*number),
            Value::Bytes(_) => None,
        }
    }

    /// The messages of a repeated field.
    pub(super) fn children(&self, field: u64) -> Result<Vec<Self>, Unreadable> {
        let parse = |value: &Value<'a>| match value {
            Value::Bytes(bytes) => Self::parse(bytes),
            Value::Number(_) => Err(Unreadable),
        };
        self.values(field).map(parse).collect()
    }

    /// The message of an optional field, or an empty one.
    pub(super) fn child(&self, field: u64) -> Result<Self, Unreadable> {
        Ok(self.children(field)?.pop().unwrap_or_default())
    }
}

/// Steps over a length and that many bytes, and returns those.
pub(super) fn delimited<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Unreadable> {
    let length = varint(bytes)?.try_into().map_err(|_| Unreadable)?;
    take(bytes, length)
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8], Unreadable> {
    bytes.split_off(..length).ok_or(Unreadable)
}

fn varint(bytes: &mut &[u8]) -> Result<u64, Unreadable> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.split_off_first().ok_or(Unreadable)?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(Unreadable)
}

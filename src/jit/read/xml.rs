//! What the XML readers share.

use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};

use crate::jit::error::Error;

/// Calls `visit` with each event. A file that stops in the middle of a tag just ends there.
pub(super) fn for_each_event(
    source: &mut dyn BufRead,
    mut visit: impl FnMut(Event<'_>),
) -> Result<(), Error> {
    let mut reader = quick_xml::Reader::from_reader(source);
    let config = reader.config_mut();
    // A compilation that bails out leaves its elements open.
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    config.trim_text_start = true;
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) => return Ok(()),
            Ok(event) => {
                // Indents matter in what the JVM printed. Elsewhere, skipping space halves the events.
                match &event {
                    Event::Start(tag) if tag.name().0 == "tty" => {
                        reader.config_mut().trim_text_start = false
                    }
                    Event::End(tag) if tag.name().0 == "tty" => {
                        reader.config_mut().trim_text_start = true
                    }
                    _ => {}
                }
                visit(event);
            }
            Err(quick_xml::Error::Io(error)) => {
                return Err(Error::At(reader.buffer_position(), error.to_string()));
            }
            Err(quick_xml::Error::Syntax(_)) if reader.get_mut().fill_buf()?.is_empty() => {
                return Ok(());
            }
            Err(error) => {
                let cause = std::error::Error::source(&error)
                    .map_or_else(|| error.to_string(), |source| format!("{error}: {source}"));
                return Err(Error::At(reader.buffer_position(), cause));
            }
        }
    }
}

/// The values of these attributes, still escaped, in one pass over the tag.
#[inline]
pub(super) fn attributes<'a, const N: usize>(
    tag: &'a BytesStart<'_>,
    names: [&str; N],
) -> [Option<&'a str>; N] {
    let mut values = [None; N];
    let mut missing = N;
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        if let Some(position) = names.iter().position(|name| *name == attribute.key.0)
            && let Cow::Borrowed(value) = attribute.value
        {
            if values[position].is_none() {
                missing -= 1;
            }
            values[position] = Some(value);
            if missing == 0 {
                break;
            }
        }
    }
    values
}

/// The value of one attribute, still escaped.
#[inline]
pub(super) fn attribute<'a>(tag: &'a BytesStart<'_>, name: &str) -> Option<&'a str> {
    let [value] = attributes(tag, [name]);
    value
}

pub(super) fn number<T: FromStr>(value: Option<&str>) -> Option<T> {
    value?.parse().ok()
}

pub(super) fn unescape(value: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(value).unwrap_or(value.into())
}

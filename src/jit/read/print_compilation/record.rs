//! Finds `demo.Workload::mix (400 bytes)` in a line.

/// A method with the text around it.
pub(super) struct Record<'a> {
    pub before: &'a str,
    pub class: &'a str,
    pub name: &'a str,
    pub size: Option<u32>,
    pub is_native: bool,
    pub after: &'a str,
}

/// What a `::` turned out to be part of.
pub(super) enum Found<'a> {
    Record(Record<'a>),
    Other { after: &'a str },
}

impl<'a> Record<'a> {
    /// Looks at the first `::` in `text`.
    pub(super) fn find(text: &'a str) -> Option<Found<'a>> {
        let separator = find_separator(text)?;
        let (start, rest) = (&text[..separator], &text[separator + 2..]);
        // Besides a space, what grep, a spreadsheet or Markdown puts in front of a name.
        let class_start = start
            .bytes()
            .rposition(|byte| b" :\"`|".contains(&byte))
            .map_or(0, |end| end + 1);
        let (before, class) = start.split_at(class_start);
        let own = &rest[..find_separator(rest).unwrap_or(rest.len())];
        // A name may hold spaces and parentheses, so look for what a size looks like.
        for open in memchr::memchr_iter(b'(', own.as_bytes()) {
            let Some(name) = own[..open].strip_suffix(' ') else {
                continue;
            };
            let inside = &rest[open + 1..];
            let (digits, unit) =
                inside.split_at(inside.bytes().take_while(u8::is_ascii_digit).count());
            let is_native = digits.is_empty() && unit.starts_with("native)");
            let closing = match digits {
                "" if is_native => "native)",
                "" => "not loaded)",
                _ => " bytes)",
            };
            if let Some(after) = unit.strip_prefix(closing) {
                return Some(Found::Record(Self {
                    before,
                    class,
                    name,
                    size: digits.parse().ok(),
                    is_native,
                    after,
                }));
            }
        }
        Some(Found::Other { after: rest })
    }
}

fn find_separator(text: &str) -> Option<usize> {
    memchr::memchr_iter(b':', text.as_bytes())
        .find(|&at| text.as_bytes().get(at + 1) == Some(&b':'))
}

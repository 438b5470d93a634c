//! Takes out of a manifest what signing put in.
//!
//! A manifest is a main section and then a section for each of some entries, with an empty line after each. A line that
//! starts with a space continues the attribute before it. Lines end in CR LF, LF or CR.

/// The manifest without the digests of entries, and without the sections that held nothing else.
pub(super) fn without_digests(manifest: &[u8]) -> Vec<u8> {
    let lines = lines(manifest);
    let mut sections = lines.split_inclusive(|line| is_empty(line));
    let mut kept = sections.next().unwrap_or_default().concat();
    for section in sections {
        let mut attributes = 0;
        let mut text = Vec::new();
        for attribute in section.chunk_by(|_, next| next.starts_with(b" ")) {
            if is_digest(attribute[0]) {
                continue;
            }
            if !is_empty(attribute[0]) {
                attributes += 1;
            }
            text.extend(attribute.concat());
        }
        // The first is the entry's name.
        if attributes > 1 {
            kept.extend(text);
        }
    }
    kept
}

/// Each with its ending.
fn lines(mut text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let length = match memchr::memchr2(b'\r', b'\n', text) {
            Some(end) if text[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        let (line, rest) = text.split_at(length);
        lines.push(line);
        text = rest;
    }
    lines
}

fn is_empty(line: &[u8]) -> bool {
    matches!(line, [b'\r' | b'\n', ..])
}

fn is_digest(line: &[u8]) -> bool {
    let name = line.split(|&byte| byte == b':').next().unwrap_or_default();
    let name = name.to_ascii_lowercase();
    name.ends_with(b"-digest") || name == b"digest-algorithms"
}

//! Undoes what XML, Markdown, JSON and HotSpot's logs do to the characters of a name.

pub(super) fn decode(typed: &str) -> String {
    let untagged = typed.replace("<code>", "`").replace("</code>", "`");
    match quick_xml::escape::unescape(&untagged) {
        Ok(unescaped) => decode_utf16_escapes(&unescaped),
        Err(_) => decode_utf16_escapes(&untagged),
    }
}

/// `caf\u00e9` as `café`.
fn decode_utf16_escapes(text: &str) -> String {
    let mut pieces = text.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        if let Some((digits, rest)) = piece.split_at_checked(4)
            && let Ok(unit) = u16::from_str_radix(digits, 16)
        {
            units.push(unit);
            units.extend(rest.encode_utf16());
        } else {
            units.extend("\\u".encode_utf16());
            units.extend(piece.encode_utf16());
        }
    }
    String::from_utf16_lossy(&units)
}

//! The rules of the text form that reading and writing share.

/// With this many decimals, a float in a `0064` file is a double whatever its value.
pub(super) const DOUBLE_DECIMALS: usize = 15;

/// Text has no spelling for most NaNs, so this comment follows one, with the bits of a double.
pub(super) const NAN_NOTE: &str = " // NaN 0x";

/// White space, with the control characters that old tools leave at the end of a file.
#[inline(always)]
pub(super) const fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

/// White space or a separator.
#[inline(always)]
pub(super) fn is_gap(byte: u8) -> bool {
    // One load and one branch, where three comparisons would be three branches.
    const GAPS: [bool; 256] = {
        let mut gaps = [false; 256];
        let mut byte = 0;
        while byte < 128 {
            gaps[byte as usize] = is_blank(byte) || matches!(byte, b',' | b';');
            byte += 1;
        }
        gaps
    };
    GAPS[usize::from(byte)]
}

/// The start of `text`, up to the first place where `ends` accepts what is before and after.
fn until(text: &[u8], ends: impl Fn(&[u8], &[u8]) -> bool) -> &[u8] {
    let len = (0..text.len()).find(|&at| ends(&text[..at], &text[at..]));
    &text[..len.unwrap_or(text.len())]
}

pub(super) fn line(text: &[u8]) -> &[u8] {
    until(text, |_, after| matches!(after[0], b'\r' | b'\n'))
}

/// The keyword, number or name of a template that starts `text`.
pub(super) fn word(text: &[u8]) -> &[u8] {
    until(text, |before, after| match after {
        [b'#', next, ..] if before.ends_with(b"1.") => {
            !b"IJQS".contains(&next.to_ascii_uppercase())
        }
        [b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b'"' | b'#', ..] | [b'/', b'/', ..] => true,
        _ => is_gap(after[0]),
    })
}

/// The name of an object that starts `text`. Exporters copy names such as `Material #25` as they
/// are, so it runs to a brace, a GUID, a comment or the end of the line.
pub(super) fn name(text: &[u8]) -> &[u8] {
    let is_guid = |inside: &[u8]| inside.trim_ascii_start().get(8) == Some(&b'-');
    let name = until(text, |before, after| match after {
        [b'{' | b'}' | b'\r' | b'\n', ..] | [b'/', b'/', ..] => true,
        [b'<', inside @ ..] => is_guid(inside),
        [b'#', b'0'..=b'9', ..] => before.is_empty(),
        [b'#', ..] => before.last().is_none_or(|&byte| is_blank(byte)),
        _ => false,
    });
    &name[..name.iter().rposition(|&byte| !is_gap(byte)).map_or(0, |last| last + 1)]
}

/// A string as it stands between quotes: a doubled backslash is one, and a lone one is itself.
pub(super) fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut string = Vec::with_capacity(text.len());
    while let [byte @ b'\\', b'\\', rest @ ..] | [byte, rest @ ..] = text {
        string.push(*byte);
        text = rest;
    }
    string
}

pub(super) fn escape(string: &[u8]) -> impl Iterator<Item = u8> {
    string.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'\\')))
}

//! Numbers as text, appended to a buffer.

/// The shortest text that reads back as exactly `value`.
#[inline]
pub(crate) fn push_float(text: &mut Vec<u8>, value: f32) {
    text.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
}

#[inline]
pub(crate) fn push_integer(text: &mut Vec<u8>, value: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

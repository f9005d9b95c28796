//! Numbers as text, many at a time.

/// The longest text of a float or of a 64-bit integer.
const MAX_LEN: usize = 24;
/// How many numbers are formatted before the first of them is copied.
const BATCH: usize = 32;

/// The text of one number. Its fixed size makes it a couple of moves to append.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digits {
    bytes: [u8; MAX_LEN],
    len: u8,
}

impl Digits {
    pub(crate) fn len(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub(crate) fn push_to(&self, text: &mut Vec<u8>) {
        let end = text.len() + self.len();
        text.extend_from_slice(&self.bytes);
        text.truncate(end);
    }
}

/// Appends the shortest text that reads back as exactly each value.
pub(crate) fn spell_floats(values: impl IntoIterator<Item = f32>, digits: &mut Vec<Digits>) {
    spell(values, digits, zmij::Buffer::format);
}

/// Appends the text of each value.
pub(crate) fn spell_integers<T: itoa::Integer>(
    values: impl IntoIterator<Item = T>,
    digits: &mut Vec<Digits>,
) {
    spell(values, digits, itoa::Buffer::format);
}

/// A formatter stores a number in small pieces, and a wide load of those stalls until they have all
/// reached the cache. So a whole batch is formatted before any of it is read.
#[inline]
fn spell<T, B: Default>(
    values: impl IntoIterator<Item = T>,
    digits: &mut Vec<Digits>,
    format: impl Fn(&mut B, T) -> &str,
) {
    let mut values = values.into_iter();
    let mut buffers: [B; BATCH] = Default::default();
    loop {
        let (mut texts, mut count) = ([""; BATCH], 0);
        for (buffer, value) in buffers.iter_mut().zip(&mut values) {
            texts[count] = format(buffer, value);
            count += 1;
        }
        let first = digits.len();
        digits.resize(first + count, Digits::default());
        for (digits, text) in digits[first..].iter_mut().zip(texts) {
            digits.bytes[..text.len()].copy_from_slice(text.as_bytes());
            digits.len = text.len() as u8;
        }
        if count < BATCH {
            return;
        }
    }
}

//! The spelling of values, which recipes and the command's options share.

use fvf::draw::{IndexType, Primitive};

/// A setting that is one of a few words.
pub trait Word: Copy + PartialEq + 'static {
    /// Every value, with its word.
    const WORDS: &[(&str, Self)];

    /// The value that `word` stands for, in any letter case and with `_` for `-`.
    fn from_word(word: &str) -> Option<Self> {
        let word = normalised(word);
        Self::WORDS.iter().find(|(known, _)| *known == word).map(|&(_, value)| value)
    }

    /// The word for this value.
    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, value)| *value == self).expect("every value has a word").0
    }
}

impl Word for IndexType {
    const WORDS: &[(&str, Self)] = &[("u16", Self::U16), ("u32", Self::U32)];
}

impl Word for Primitive {
    const WORDS: &[(&str, Self)] = &[
        ("points", Self::PointList),
        ("lines", Self::LineList),
        ("line-strip", Self::LineStrip),
        ("triangles", Self::TriangleList),
        ("triangle-strip", Self::TriangleStrip),
        ("triangle-fan", Self::TriangleFan),
    ];
}

pub(super) fn normalised(word: &str) -> String {
    word.trim().to_ascii_lowercase().replace('_', "-")
}

/// A decimal or `0x` hexadecimal integer, if `text` is one that `T` can hold.
///
/// ```
/// use fvf_files::raw::parse_integer;
///
/// assert_eq!(parse_integer::<usize>("0x400"), Some(1024));
/// assert_eq!(parse_integer::<i32>("-0X10"), Some(-16));
/// assert_eq!(parse_integer::<usize>("-1"), None);
/// ```
pub fn parse_integer<T: TryFrom<i128>>(text: &str) -> Option<T> {
    let text = text.trim().to_ascii_lowercase();
    let (sign, digits) = text.strip_prefix('-').map_or((1, &*text), |digits| (-1, digits));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
    T::try_from(sign * i128::from(u64::from_str_radix(digits, radix).ok()?)).ok()
}

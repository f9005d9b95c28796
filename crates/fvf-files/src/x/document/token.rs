//! The words and marks of the grammar, and their numbers in binary.

use super::values::Kind;

pub(super) const NAME: u16 = 1;
pub(super) const STRING: u16 = 2;
pub(super) const INTEGER: u16 = 3;
pub(super) const GUID: u16 = 5;
pub(super) const INTEGER_LIST: u16 = 6;
pub(super) const FLOAT_LIST: u16 = 7;

/// The marks, numbered from [`FIRST_MARK`].
const MARKS: &[u8] = b"{}()[]<>.,;";
const FIRST_MARK: u16 = 10;

pub(super) fn mark(id: u16) -> Option<u8> {
    MARKS.get(usize::from(id.checked_sub(FIRST_MARK)?)).copied()
}

pub(super) fn mark_id(mark: u8) -> u16 {
    FIRST_MARK + MARKS.iter().position(|&known| known == mark).expect("a mark") as u16
}

/// How a member of a built-in type is read and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Unsigned,
    Signed,
    Float,
    Double,
    String,
}

impl Scalar {
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Unsigned | Self::Signed => Kind::Integer,
            Self::Float | Self::Double => Kind::Float,
            Self::String => Kind::String,
        }
    }
}

/// A reserved word.
#[derive(Clone, Copy)]
pub(super) struct Keyword {
    pub(super) id: u16,
    pub(super) word: &'static str,
    /// What it holds, if it is a type.
    pub(super) scalar: Option<Scalar>,
}

/// Where two words share a number, the first is the one that is written.
const KEYWORDS: [(u16, &str, Option<Scalar>); 16] = [
    (31, "template", None),
    (40, "WORD", Some(Scalar::Unsigned)),
    (41, "DWORD", Some(Scalar::Unsigned)),
    (42, "FLOAT", Some(Scalar::Float)),
    (43, "DOUBLE", Some(Scalar::Double)),
    (44, "CHAR", Some(Scalar::Signed)),
    (45, "UCHAR", Some(Scalar::Unsigned)),
    (45, "BYTE", Some(Scalar::Unsigned)),
    (46, "SWORD", Some(Scalar::Signed)),
    (47, "SDWORD", Some(Scalar::Signed)),
    (48, "VOID", None),
    (49, "STRING", Some(Scalar::String)),
    (49, "LPSTR", Some(Scalar::String)),
    (50, "UNICODE", Some(Scalar::String)),
    (51, "CSTRING", Some(Scalar::String)),
    (52, "array", None),
];

impl Keyword {
    pub(super) fn from_id(id: u16) -> Option<Self> {
        let &(id, word, scalar) = KEYWORDS.iter().find(|keyword| keyword.0 == id)?;
        Some(Self { id, word, scalar })
    }

    /// The keyword that `word` spells in any letter case.
    pub(super) fn from_word(word: &[u8]) -> Option<Self> {
        Self::from_id(
            KEYWORDS.iter().find(|known| word.eq_ignore_ascii_case(known.1.as_bytes()))?.0,
        )
    }
}

/// Whether `rest` holds only what old tools leave after the end of a file.
pub(super) fn is_padding(rest: &[u8]) -> bool {
    rest.iter().all(|byte| matches!(byte, 0 | 0x1A))
}

//! The sets of names that can stand for numbers.

use super::lexer::{Token, strip_prefix};
use super::{ParseError, ParseProblem};
use crate::layout::{ElementType, Fvf, Method, Usage, d3d8};
use crate::nearest_word;

/// Names that share a prefix in Direct3D's headers. They are read with or without it.
pub(super) struct Names {
    /// What one of them is called in a message.
    pub what: &'static str,
    pub prefix: &'static str,
    /// The name at a place in the set, with its value.
    entry: fn(usize) -> Option<(&'static str, u32)>,
}

/// Names whose values count up from 0.
macro_rules! numbered {
    ($what:literal, $prefix:literal, $list:expr, $name:expr) => {
        Names { what: $what, prefix: $prefix, entry: |i| Some(($name($list.get(i)?), i as u32)) }
    };
}

pub(super) const TYPES: Names =
    numbered!("an element type", "D3DDECLTYPE_", ElementType::ALL, |t: &ElementType| t.name());
pub(super) const METHODS: Names =
    numbered!("a method", "D3DDECLMETHOD_", Method::ALL, |method: &Method| method.name());
pub(super) const USAGES: Names =
    numbered!("a usage", "D3DDECLUSAGE_", Usage::ALL, |usage: &Usage| usage.name());
pub(super) const D3D8_TYPES: Names =
    numbered!("a Direct3D 8 type", "D3DVSDT_", d3d8::TYPES, |ty: &ElementType| ty.name());
pub(super) const D3D8_REGISTERS: Names =
    numbered!("a register", "D3DVSDE_", d3d8::REGISTERS, |entry: &(&'static str, _)| entry.0);

/// The fields of `D3DVERTEXELEMENT9`, in order.
pub(super) const FIELDS: Names = numbered!(
    "a field of D3DVERTEXELEMENT9",
    "",
    ["Stream", "Offset", "Type", "Method", "Usage", "UsageIndex"],
    |name: &&'static str| *name
);

/// No names: a place where only numbers will do.
pub(super) const NUMBERS: Names = Names { what: "a number", prefix: "", entry: |_| None };

/// The FVF names that give a field its value, or set a bit.
pub(super) const FVF_FLAGS: Names = Names {
    what: "an FVF flag",
    prefix: "D3DFVF_",
    entry: |i| {
        const COUNTS: [&str; 9] =
            ["TEX0", "TEX1", "TEX2", "TEX3", "TEX4", "TEX5", "TEX6", "TEX7", "TEX8"];
        let counts = COUNTS.into_iter().zip((0..).map(Fvf::tex));
        let flags = Fvf::POSITIONS.into_iter().chain(Fvf::FLAGS).chain(counts);
        flags.map(|(name, code)| (name, code.0)).nth(i)
    },
};

/// The FVF names that are tools for building a code, and no part of one.
pub(super) const FVF_CONSTANTS: Names = Names {
    entry: |i| {
        let format = |floats| Fvf::tex_coord_size(floats, 0).0 >> 16;
        let constants = [
            ("POSITION_MASK", Fvf::POSITION_MASK),
            ("TEXCOUNT_MASK", Fvf::TEXCOUNT_MASK),
            ("TEXCOUNT_SHIFT", Fvf::TEXCOUNT_SHIFT),
            ("RESERVED0", Fvf::RESERVED0),
            ("RESERVED2", Fvf::RESERVED2),
            ("TEXTUREFORMAT1", format(1)),
            ("TEXTUREFORMAT2", format(2)),
            ("TEXTUREFORMAT3", format(3)),
            ("TEXTUREFORMAT4", format(4)),
        ];
        constants.get(i).copied()
    },
    ..FVF_FLAGS
};

/// The FVF macros that size a texture set. The value is the number of floats.
pub(super) const FVF_SIZES: Names = Names {
    entry: |i| {
        let sizes = ["TEXCOORDSIZE1", "TEXCOORDSIZE2", "TEXCOORDSIZE3", "TEXCOORDSIZE4"];
        sizes.into_iter().zip(1..).nth(i)
    },
    ..FVF_FLAGS
};

impl Names {
    pub(super) fn all(&self) -> impl Iterator<Item = &'static str> {
        (0..).map_while(self.entry).map(|(name, _)| name)
    }

    /// The value of `word`, if it is one of these names.
    pub(super) fn find(&self, word: &str) -> Option<u32> {
        let bare = strip_prefix(word, self.prefix).unwrap_or(word);
        let mut entries = (0..).map_while(self.entry);
        entries.find(|(name, _)| name.eq_ignore_ascii_case(bare)).map(|(_, value)| value)
    }

    pub(super) fn value(&self, word: Token<'_>) -> Result<u32, ParseError> {
        self.find(word.text).ok_or_else(|| unknown(word, self.what, self.prefix, self.all()))
    }
}

/// The error for a `word` that is none of `known`. It suggests one, spelt as the user spells.
pub(super) fn unknown(
    word: Token<'_>,
    expected: &'static str,
    prefix: &str,
    known: impl Iterator<Item = &'static str>,
) -> ParseError {
    // The prefix may be the part that is misspelt, or be that of another set.
    let after_prefix = word.text.split_once('_').filter(|_| word.has_prefix("D3"));
    let (prefix, bare) = after_prefix.map_or(("", word.text), |(_, bare)| (prefix, bare));
    let lower_case = !word.text.contains(|c: char| c.is_ascii_uppercase());
    let nearest = nearest_word(bare, known)
        .map(|name| format!("{prefix}{name}"))
        .map(|name| if lower_case { name.to_ascii_lowercase() } else { name });
    let found = word.text.to_owned();
    ParseError::new(word.span(), ParseProblem::UnknownWord { expected, found, nearest })
}

//! The first 16 bytes.

use std::fmt;
use std::str::FromStr;

use crate::x::error::{Fault, Problem};

pub(super) const SIZE: usize = 16;

/// How the body of a file is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// `txt`.
    #[default]
    Text,
    /// `bin`.
    Binary,
    /// `tzip`: text under MSZIP.
    CompressedText,
    /// `bzip`: binary under MSZIP.
    CompressedBinary,
}

impl Encoding {
    /// All four.
    pub const ALL: [Self; 4] =
        [Self::Text, Self::Binary, Self::CompressedText, Self::CompressedBinary];

    /// The name in the header.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Binary => "bin",
            Self::CompressedText => "tzip",
            Self::CompressedBinary => "bzip",
        }
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::CompressedText)
    }

    pub(super) fn is_compressed(self) -> bool {
        matches!(self, Self::CompressedText | Self::CompressedBinary)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a [`name`](Self::name) in any letter case.
impl FromStr for Encoding {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        let known = Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| Problem::unexpected("txt, bin, tzip or bzip", name.as_bytes()))
    }
}

/// The width of a file's floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FloatSize {
    /// 32 bits, which every reader takes.
    #[default]
    Single,
    /// 64 bits.
    Double,
}

impl FloatSize {
    /// 32 or 64.
    pub const fn bits(self) -> usize {
        match self {
            Self::Single => 32,
            Self::Double => 64,
        }
    }
}

/// Reads "32" or "64", with any leading zeros.
impl FromStr for FloatSize {
    type Err = Problem;

    fn from_str(bits: &str) -> Result<Self, Problem> {
        let known = [Self::Single, Self::Double].into_iter().find(|s| bits.parse() == Ok(s.bits()));
        known.ok_or_else(|| Problem::unexpected("a float size of 32 or 64", bits.as_bytes()))
    }
}

/// What a header says, and where it ends.
pub(super) struct Header {
    pub(super) encoding: Encoding,
    pub(super) float_size: FloatSize,
    pub(super) end: usize,
}

impl Header {
    /// Editors add blank lines and change spaces, so any white space may precede a field.
    pub(super) fn parse(file: &[u8]) -> Result<Self, Fault> {
        let mut end = 0;
        let mut field = |is_part: fn(&u8) -> bool| {
            let start = file.len() - file[end..].trim_ascii_start().len();
            end = start + file[start..].iter().take(4).take_while(|byte| is_part(byte)).count();
            (start, String::from_utf8_lossy(&file[start..end]))
        };
        let (start, magic) = field(u8::is_ascii_alphabetic);
        if !magic.eq_ignore_ascii_case("xof") {
            let found = &file[start..file.len().min(start + 4)];
            return Err(Problem::unexpected("\"xof \", which starts a .x file", found).at(start));
        }
        let (start, version) = field(u8::is_ascii_digit);
        if !version.starts_with("03") {
            return Err(Problem::unexpected("version 0302 or 0303", version.as_bytes()).at(start));
        }
        let (start, encoding) = field(u8::is_ascii_alphabetic);
        let encoding = encoding.parse().map_err(|problem: Problem| problem.at(start))?;
        let (start, bits) = field(u8::is_ascii_digit);
        let float_size = bits.parse().map_err(|problem: Problem| problem.at(start))?;
        Ok(Self { encoding, float_size, end })
    }
}

pub(super) fn print(encoding: Encoding, float_size: FloatSize) -> String {
    format!("xof 0303{encoding:4}{:04}", float_size.bits())
}

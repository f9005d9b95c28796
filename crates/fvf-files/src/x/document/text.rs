//! Names, strings and GUIDs.

use std::fmt;
use std::ops::Deref;

/// A name or a string. The format has no character set, so the bytes are kept as they are.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Text(Box<[u8]>);

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}

/// A GUID, as the number that its 32 hexadecimal digits spell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Guid(pub u128);

impl Guid {
    /// Reads digits grouped 8-4-4-4-12.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let groups = text.split(|&byte| byte == b'-');
        groups.clone().map(<[u8]>::len).eq([8, 4, 4, 4, 12]).then_some(())?;
        let push = |value, &digit| Some(value << 4 | u128::from(char::from(digit).to_digit(16)?));
        groups.flatten().try_fold(0, push).map(Self)
    }

    pub(super) fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_be_bytes(swap_fields(bytes)))
    }

    pub(super) fn to_bytes(self) -> [u8; 16] {
        swap_fields(self.0.to_be_bytes())
    }
}

/// In binary the first three groups are little-endian.
fn swap_fields(mut bytes: [u8; 16]) -> [u8; 16] {
    for field in [0..4, 4..6, 6..8] {
        bytes[field].reverse();
    }
    bytes
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = format!("{:032x}", self.0);
        f.pad(&[0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &all[group]).join("-"))
    }
}

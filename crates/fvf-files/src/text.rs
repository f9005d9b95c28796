//! Text files that people write by hand.

use std::path::Path;
use std::{fs, io};

use crate::Error;

/// Reads a text file: UTF-8, or UTF-16 with a byte order mark.
///
/// Bytes of other encodings, as in the comments of an old header, become U+FFFD.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read(path).map_err(Error::reading(path))
}

pub(crate) fn read(path: &Path) -> io::Result<String> {
    Ok(decode(&fs::read(path)?).into_owned())
}

pub(crate) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

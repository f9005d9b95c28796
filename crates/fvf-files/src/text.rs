//! Text files that people write by hand.

use std::fs;
use std::path::Path;

use crate::Error;

/// Reads a text file: UTF-8, or UTF-16 with a byte order mark.
///
/// Bytes of other encodings, as in the comments of an old header, become U+FFFD.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = fs::read(path).map_err(|source| Error::Read { path: path.into(), source })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

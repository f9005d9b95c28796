//! What the user sees: results on standard output, and everything else on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::failure::Result;

/// Prints a result for scripts to read.
pub(crate) fn print_json(value: &serde_json::Value) -> Result {
    Ok(writeln!(io::stdout(), "{value:#}")?)
}

/// Tells the user of something that did not stop the work.
pub(crate) fn note(message: impl Display) {
    tell(format_args!("note: {message}"));
}

/// Writes a line to standard error. If that is closed there is nobody left to tell.
pub(crate) fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

//! What the command adds to a file's error: the place in the text, and the option that mends it.

use fvf_files::raw::RawError;
use fvf_files::{Error, InputFormat, WriteError};

use crate::failure::{Failure, Source};

pub(crate) fn add(failure: Failure, error: &Error) -> Failure {
    match error {
        Error::Recipe { path, text, source } => {
            let recipe = Source { name: path.display().to_string(), text: text.clone() };
            failure.at(&recipe, source.span.clone())
        }
        Error::UnknownFormat { .. } => {
            let known: Vec<_> = InputFormat::ALL.iter().map(|format| format.extension()).collect();
            failure.with_help(format!(
                "say where its vertices are with --layout or --recipe; only .{} files need neither",
                known.join(", .")
            ))
        }
        Error::Raw { source, .. } => match **source {
            RawError::NoFile => failure
                .with_help("add `file = \"NAME\"` to it, or give the data as FILE with --recipe"),
            RawError::StreamCount { .. } => {
                failure.with_help("a recipe gives each stream a [[stream]] table, in order")
            }
            RawError::IndexOutOfRange { .. } => failure.with_help(
                "check the index offset, type and count, and the vertex count and stride",
            ),
            _ => failure,
        },
        Error::WouldLose { .. } => failure.with_help("write to another file"),
        Error::Write { source: WriteError::Misfit { .. }, .. } => failure.with_help(
            "choose a wider type, or pass --clamp to saturate or --d3dx to convert as D3DX does",
        ),
        _ => failure,
    }
}

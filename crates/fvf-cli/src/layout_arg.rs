//! A LAYOUT on the command line.

use std::convert::Infallible;
use std::path::Path;
use std::str::FromStr;

use fvf::Layout;
use fvf::layout::ParseError;

use crate::failure::{Failure, Result, Source};

/// A layout in any of its text forms, or `@file`.
///
/// It stays text until the command runs, since a wrong layout is wrong input and not wrong usage.
#[derive(Clone)]
pub(crate) struct LayoutArg(String);

impl FromStr for LayoutArg {
    type Err = Infallible;

    fn from_str(text: &str) -> std::result::Result<Self, Infallible> {
        Ok(Self(text.to_owned()))
    }
}

impl LayoutArg {
    /// The layout, or a failure that points into its text.
    pub(crate) fn parse(&self) -> Result<Layout> {
        let source = self.source()?;
        source.text.parse().map_err(|error| source.blame(&error))
    }

    /// The file that the argument names, if it names one.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.0.strip_prefix('@').map(Path::new)
    }

    /// The layout's text, from that file if there is one.
    pub(crate) fn source(&self) -> Result<Source> {
        Ok(match self.file() {
            Some(path) => {
                Source { name: path.display().to_string(), text: fvf_files::read_text(path)? }
            }
            None => Source { name: "LAYOUT".to_owned(), text: self.0.clone() },
        })
    }
}

impl Source {
    /// The failure for an `error` in this text.
    pub(crate) fn blame(&self, error: &ParseError) -> Failure {
        Failure::new(error.to_string()).at(self, error.span.clone())
    }
}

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

    /// The layout's text, from the file if the argument names one.
    pub(crate) fn source(&self) -> Result<Source> {
        Ok(match self.0.strip_prefix('@') {
            Some(path) => {
                Source { name: path.to_owned(), text: fvf_files::read_text(Path::new(path))? }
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

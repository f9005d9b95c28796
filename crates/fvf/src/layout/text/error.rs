//! What can be wrong with a layout's text.

use std::ops::Range;

use crate::layout::{D3d8Problem, Fvf, FvfError, LayoutError};

/// Why a text is no layout, and which part of it is to blame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct ParseError {
    /// The bytes of the text at fault. It is empty where something is missing.
    pub span: Range<usize>,
    /// What is wrong with them.
    pub problem: ParseProblem,
}

/// What a [`ParseError`] found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseProblem {
    /// Something else belongs here.
    #[error("expected {expected}, found {}", quote(found.as_deref()))]
    Expected {
        /// What would fit.
        expected: &'static str,
        /// What is there, unless the text has ended.
        found: Option<String>,
    },
    /// A name that Direct3D does not have.
    #[error("`{found}` is not {expected}{}", suggest(nearest.as_deref()))]
    UnknownWord {
        /// What kind of name belongs here.
        expected: &'static str,
        /// The name.
        found: String,
        /// The known name that is most like it, if any is.
        nearest: Option<String>,
    },
    /// A number does not fit its place.
    #[error("{what} must be from 0 to {max}")]
    OutOfRange {
        /// What the number is.
        what: &'static str,
        /// The largest that fits.
        max: u32,
    },
    /// A number could be octal, decimal or hexadecimal.
    #[error(
        "C reads `{0}` as octal: drop the leading zeros for decimal, or write `0x{0}` for hexadecimal"
    )]
    LeadingZero(String),
    /// A value depends on a definition that only the user's compiler has.
    #[error("`{0}` depends on the program's own types: write the number of bytes in its place")]
    NeedsCompiler(String),
    /// Two values of one FVF field were joined as if they were flags.
    #[error(
        "`{first}` and `{second}` are values of one field, so keep only one: \
         C would merge them and compute {code}, which is {}",
        code.to_flags()
    )]
    Merged {
        /// One of the two.
        first: String,
        /// The other.
        second: String,
        /// What C makes of the whole expression.
        code: Fvf,
    },
    /// The text has a second layout.
    #[error("a second layout starts here: give one at a time")]
    SecondLayout,
    /// The preprocessor decides what part of the layout is.
    #[error("the layout depends on this condition: keep only the lines that apply")]
    Conditional,
    /// The FVF code has no layout.
    #[error(transparent)]
    Fvf(#[from] FvfError),
    /// The elements make no layout.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// The Direct3D 8 tokens make no layout.
    #[error(transparent)]
    D3d8(#[from] D3d8Problem),
}

impl ParseError {
    pub(super) fn new(span: Range<usize>, problem: impl Into<ParseProblem>) -> Self {
        Self { span, problem: problem.into() }
    }
}

fn quote(found: Option<&str>) -> String {
    found.map_or("nothing more".into(), |text| format!("`{}`", text.escape_debug()))
}

fn suggest(nearest: Option<&str>) -> String {
    nearest.map(|word| format!("; did you mean `{word}`?")).unwrap_or_default()
}

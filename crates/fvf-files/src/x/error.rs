//! Why a `.x` file was not read or written.

use std::{fmt, io};

use super::Object;
use crate::scene::SceneError;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}{}: {problem}", object.as_ref().map_or(String::new(), |o| format!(", in {o}")))]
#[non_exhaustive]
pub struct ReadError {
    /// The place.
    pub location: Location,
    /// The innermost object there, such as `Mesh "Body"`.
    pub object: Option<String>,
    /// The fault.
    pub problem: Problem,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In text, whether or not it is compressed. Both count from 1.
    Line {
        /// The line.
        line: usize,
        /// The character within it.
        column: usize,
    },
    /// An offset in the file.
    Byte(usize),
    /// An offset in a `bzip` file as it would be without compression.
    UnpackedByte(usize),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line { line, column } => write!(f, "line {line}, column {column}"),
            Self::Byte(offset) => write!(f, "byte {offset}"),
            Self::UnpackedByte(offset) => write!(f, "byte {offset} of the unpacked file"),
        }
    }
}

/// What can be wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// Something stands where another thing is due.
    #[error("expected {expected}, found {found}")]
    Unexpected {
        /// What is due.
        expected: &'static str,
        /// What stands there.
        found: String,
    },
    /// A count is wrong, or the file is cut short.
    #[error("a count of {count} is more than the rest of the file can hold")]
    Count {
        /// The count.
        count: usize,
    },
    /// A compressed block is damaged.
    #[error("a compressed block does not unpack to the {size} bytes that it states")]
    Block {
        /// The size that it states.
        size: usize,
    },
    /// Two templates share a name.
    #[error("template {name:?} is declared again, with other members")]
    Redeclared {
        /// The name.
        name: String,
    },
    /// The file is past one of the reader's limits.
    #[error("more than {max} {what}, which is the limit")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is read.
        max: usize,
    },
    /// An index names something that is not there.
    #[error("there is no {what} {index}; there are only {count}")]
    Index {
        /// What it should name, such as "vertex".
        what: &'static str,
        /// The index.
        index: u32,
        /// How many there are.
        count: usize,
    },
    /// A list is not as long as the rest of the mesh needs.
    #[error("expected {expected} {what}, found {found}")]
    Length {
        /// What the list holds.
        what: &'static str,
        /// The length that is needed.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// The elements of a mesh make no layout.
    #[error(transparent)]
    Layout(#[from] fvf::layout::LayoutError),
    /// The code of an `FVFData` stands for no layout.
    #[error(transparent)]
    Fvf(#[from] fvf::layout::FvfError),
}

impl Problem {
    /// No bytes found means the end of the file.
    pub(super) fn unexpected(expected: &'static str, found: &[u8]) -> Self {
        Self::Unexpected { expected, found: Self::describe(found) }
    }

    pub(super) fn describe(found: &[u8]) -> String {
        const SHOWN: usize = 48;
        match found.len() {
            0 => "the end of the file".into(),
            1..=SHOWN => format!("{:?}", String::from_utf8_lossy(found)),
            _ => format!("{}...", Self::describe(&found[..SHOWN])),
        }
    }

    #[cold]
    pub(super) fn at(self, offset: usize) -> Fault {
        Fault(Box::new((offset, None, self)))
    }

    /// The problem as one of `object` as a whole.
    #[cold]
    pub(super) fn of(self, object: &Object) -> Fault {
        self.at(object.offset).within(object)
    }
}

/// A [`ReadError`] whose place is still an offset. It is boxed to keep results small.
#[derive(Debug)]
pub(super) struct Fault(Box<(usize, Option<String>, Problem)>);

impl Fault {
    /// Names `object`, unless one within it has been named.
    #[cold]
    pub(super) fn within(mut self, object: &Object) -> Self {
        self.0.1.get_or_insert_with(|| object.label());
        self
    }

    pub(super) fn located(self, locate: impl FnOnce(usize) -> Location) -> ReadError {
        let (offset, object, problem) = *self.0;
        ReadError { location: locate(offset), object, problem }
    }
}

/// Why a document or a scene was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// A name or a string has a character that only the binary encodings can hold.
    #[error("{text:?} cannot be written in a text .x file; the bin and bzip encodings can hold it")]
    NotText {
        /// The name or string.
        text: String,
    },
    /// An object's values are not those that its template lists.
    #[error("the values of {object} do not match its template")]
    Mismatch {
        /// The object.
        object: String,
    },
    /// The scene is past one of the format's limits.
    #[error("more than {max} {what}, which is the limit of a .x file")]
    Limit {
        /// What there is too much of.
        what: &'static str,
        /// The most that is written.
        max: usize,
    },
    /// The scene's lists do not agree.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

//! What can be wrong with a recipe, and with what it says of its files.

use std::ops::Range;
use std::path::PathBuf;

use fvf::codec::BufferError;
use fvf::draw::Primitive;

use super::{Recipe, Word};

/// Why a text is no [`Recipe`].
#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct RecipeError {
    /// What is wrong.
    pub problem: RecipeProblem,
    /// The bytes of the text that are to blame.
    pub span: Range<usize>,
}

/// What is wrong at one place in a recipe.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeProblem {
    /// The text is not TOML.
    #[error("{0}")]
    Syntax(String),
    /// A key, or a word given as a value, is not one that belongs there.
    #[error("unknown {kind} `{found}`; {}", match nearest {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the known ones are {}", known.join(", ")),
    })]
    Unknown {
        /// What it should have been: "key", or the key whose value it is.
        kind: &'static str,
        /// What was written.
        found: String,
        /// The known word that is most like it, if any is.
        nearest: Option<&'static str>,
        /// All the known words.
        known: Vec<&'static str>,
    },
    /// A key is under a heading where it means nothing.
    #[error("`{key}` belongs {place}")]
    Misplaced {
        /// The key.
        key: &'static str,
        /// Where it belongs.
        place: &'static str,
    },
    /// A table has the same key in two spellings.
    #[error("`{0}` is given twice")]
    Repeated(&'static str),
    /// A value is of the wrong kind, or out of range.
    #[error("`{key}` must be {expected}")]
    WrongValue {
        /// Its key.
        key: &'static str,
        /// What it should have been.
        expected: &'static str,
    },
    /// A mesh has no `layout`, and inherits none.
    #[error("this mesh has no `layout`")]
    NoLayout,
    /// The layout does not parse.
    #[error(transparent)]
    Layout(fvf::layout::ParseError),
    /// The file that `layout = "@file"` names cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    LayoutFile {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A later release wrote the recipe.
    #[error("this recipe is of version {0}, but this fvf reads up to {max}", max = Recipe::VERSION)]
    Version(usize),
}

/// Why a [`RawMesh`](super::RawMesh) does not fit its files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RawError {
    /// Neither a buffer, its mesh nor the recipe names a file.
    #[error("the recipe names no `file`")]
    NoFile,
    /// The recipe was applied to a file, but all its buffers name others.
    #[error("the recipe reads nothing from this file: each of its buffers names another")]
    FileUnused,
    /// The layout has no element that takes any bytes.
    #[error("the layout stores nothing")]
    EmptyLayout,
    /// There is not one stream for each of the layout's.
    #[error("the layout has {needed} stream(s), but the place of {given} is given")]
    StreamCount {
        /// How many the layout has.
        needed: usize,
        /// How many there are.
        given: usize,
    },
    /// No stream moves on from one vertex to the next.
    #[error("a stride of 0 repeats one record, so another stream must have a stride")]
    NoStride,
    /// A count was given as 0.
    #[error("the {0} count is 0")]
    ZeroCount(&'static str),
    /// Not even one record fits between a buffer's offset and whatever ends it.
    #[error(
        "no {kind} fits in {}: one takes {size} bytes from offset {offset}, but {limit} at {end}",
        file.display()
    )]
    NothingFits {
        /// "vertex" or "index".
        kind: &'static str,
        /// The buffer's file.
        file: PathBuf,
        /// The buffer's offset.
        offset: usize,
        /// The bytes of one record.
        size: usize,
        /// What ends the buffer, such as "the file ends".
        limit: &'static str,
        /// Where that is.
        end: usize,
    },
    /// A buffer with a given count ends after its file does.
    #[error(
        "{kind} count {count} at offset {offset} with stride {stride} needs {needed} bytes, but {} \
         has {len}, so {fit} fit",
        file.display()
    )]
    PastEnd {
        /// "vertex" or "index".
        kind: &'static str,
        /// The buffer's file.
        file: PathBuf,
        /// The buffer's offset.
        offset: usize,
        /// The bytes from one record to the next.
        stride: usize,
        /// The count that was given.
        count: usize,
        /// How long the file would have to be.
        needed: u128,
        /// How long it is.
        len: usize,
        /// The largest count that fits.
        fit: usize,
    },
    /// A given index count ends in the middle of a primitive.
    #[error("index count {count} makes no whole number of {}", primitive.list().word())]
    PartialPrimitive {
        /// The count that was given.
        count: usize,
        /// What the indices draw.
        primitive: Primitive,
    },
    /// An index names a vertex that is not there.
    #[error(
        "index {position}, at byte {offset} of {}, is {index}{}, but there are only {vertices} vertices",
        file.display(),
        if *base_vertex == 0 { String::new() } else { format!(" with base vertex {base_vertex}") }
    )]
    IndexOutOfRange {
        /// The first such index's place in its buffer.
        position: usize,
        /// The buffer's file.
        file: PathBuf,
        /// Where that index is in the file.
        offset: usize,
        /// Its value.
        index: u32,
        /// What is added to it.
        base_vertex: i32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// The codec refuses the streams.
    #[error(transparent)]
    Buffer(#[from] BufferError),
}

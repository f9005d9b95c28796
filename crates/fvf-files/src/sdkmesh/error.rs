//! What can be wrong with an `.sdkmesh` or `.sdkmesh_anim` file.

/// Why an `.sdkmesh` or `.sdkmesh_anim` file cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first four bytes are no known version, so this is probably another kind of file.
    #[error("this is not an {kind} file: its version is {found}, but must be {expected}")]
    Version {
        /// The extension of the format.
        kind: &'static str,
        /// The version in the file.
        found: u32,
        /// The versions that exist.
        expected: &'static str,
    },
    /// The file was written for the Xbox 360.
    #[error("the file is big-endian; only little-endian files can be read")]
    BigEndian,
    /// Something runs past the end of the file.
    #[error("{what} needs {needed} bytes at offset {offset}, but the file has {len} bytes")]
    Truncated {
        /// What was being read.
        what: String,
        /// Where it starts.
        offset: u64,
        /// Its size.
        needed: u128,
        /// The size of the file.
        len: usize,
    },
    /// A record names an entry that its table lacks.
    #[error("{what} names {target} {index}, but the file has {count}")]
    Reference {
        /// The record.
        what: String,
        /// The kind of entry.
        target: &'static str,
        /// The number that the record holds.
        index: u32,
        /// How many entries there are.
        count: usize,
    },
    /// A number is larger than its surroundings allow.
    #[error("{what} is {found}, but can be at most {max}")]
    TooLarge {
        /// Which number.
        what: String,
        /// Its value.
        found: u128,
        /// The largest that would do.
        max: u64,
    },
    /// A number stands for nothing.
    #[error("{what} has the unknown {field} {found}")]
    Unknown {
        /// The record.
        what: String,
        /// The field.
        field: &'static str,
        /// Its value.
        found: u32,
    },
    /// A frame is its own ancestor.
    #[error("frame {frame} lies in or below a loop of parents")]
    Cycle {
        /// The frame's place in the file.
        frame: usize,
    },
    /// A subset holds patches, whose surface only the game's own shaders define.
    #[error(
        "{mesh} is a subdivision cage of {patches} patches, not a triangle mesh; such cages are not supported"
    )]
    Patches {
        /// The mesh.
        mesh: String,
        /// How many patches the subset has.
        patches: u64,
    },
    /// The keys are in world space, a kind that no known exporter writes.
    #[error(
        "the animation has keys of kind {kind}; only kind 0, relative to the parent, can be read"
    )]
    AnimationKind {
        /// The kind in the header.
        kind: u32,
    },
    /// A declaration is no layout.
    #[error("{what}: {cause}")]
    Layout {
        /// Whose declaration.
        what: String,
        /// What is wrong with it.
        cause: fvf::layout::LayoutError,
    },
}

/// `found` if it is no more than `max`.
pub(super) fn at_most(
    found: impl Into<u128>,
    max: usize,
    what: impl FnOnce() -> String,
) -> Result<usize, Error> {
    let found = found.into();
    let fits = usize::try_from(found).ok().filter(|&found| found <= max);
    fits.ok_or_else(|| Error::TooLarge { what: what(), found, max: max as u64 })
}

//! Why an edit is refused.

use std::path::PathBuf;

use fvf::codec::Misfit;
use fvf::{ElementType, Semantic};

use crate::gltf::VERTEX_ID;
use crate::scene::Handedness;

/// Why an edit cannot go back into its file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written.
    #[error(transparent)]
    File(Box<crate::Error>),
    /// The original has no buffers to write into.
    #[error(
        "a .{0} file has no vertex buffers to write into; convert the edit to that format instead"
    )]
    Format(&'static str),
    /// The edit was exported from this space, and the original is read in the other.
    #[error("the edit was exported from {}-handed data, but the original is not read as such", if *.0 == Handedness::Right { "right" } else { "left" })]
    Handedness(Handedness),
    /// The edit was exported with an element that the original is read without.
    #[error("the edit was exported with {semantic} as {ty}, which the original's layout lacks")]
    OtherLayout {
        /// The element's meaning.
        semantic: Semantic,
        /// Its type.
        ty: ElementType,
    },
    /// Two meshes could be taken for each other, and the edit has neither ids nor their names.
    #[error(
        "{first} and {second} have as many faces, and the edit lacks the names that tell them apart; keep every mesh and its name"
    )]
    Twins {
        /// One mesh, in words.
        first: String,
        /// The other.
        second: String,
    },
    /// An object was mirrored, which would turn its faces inside out.
    #[error("{mesh} was mirrored as an object, but the order of its faces' corners cannot change")]
    Mirrored {
        /// The mesh, in words.
        mesh: String,
    },
    /// A mesh is shown more often than it was.
    #[error("the topology has changed: the edit has a new copy of {mesh}")]
    Duplicated {
        /// The mesh, in words.
        mesh: String,
    },
    /// The edit has a primitive that the original does not.
    #[error(
        "the topology has changed: the edit's primitive at {position:?} is not one of the original's{}",
        advice(*has_ids)
    )]
    NewPrimitive {
        /// One of its corners, in glTF's space.
        position: [f32; 3],
        /// Whether the edit numbers its vertices.
        has_ids: bool,
    },
    /// The original has a primitive that the edit does not.
    #[error(
        "the topology has changed: the edit lacks the primitive of {mesh} with vertices {vertices:?}{}",
        advice(*has_ids)
    )]
    MissingPrimitive {
        /// The mesh, in words.
        mesh: String,
        /// Its corners.
        vertices: Vec<usize>,
        /// Whether the edit numbers its vertices.
        has_ids: bool,
    },
    /// The edit gives one stored value two new ones.
    #[error(
        "{mesh}, vertex {vertex}: its copies now disagree on {semantic}, with {first:?} and {second:?}, but the file stores it once"
    )]
    Disagreement {
        /// The mesh, in words.
        mesh: String,
        /// The vertex.
        vertex: usize,
        /// The attribute.
        semantic: Semantic,
        /// The value of one copy.
        first: Vec<f32>,
        /// That of another.
        second: Vec<f32>,
    },
    /// A type cannot hold its new value.
    #[error("{mesh}, {misfit}")]
    Misfit {
        /// The mesh, in words.
        mesh: String,
        /// The value.
        misfit: Misfit,
    },
    /// The attribute is stored in one of the types that `.sdkmesh` adds to Direct3D 9's.
    #[error(
        "{mesh}, vertex {vertex}: {semantic} has changed, but is not stored in a Direct3D 9 type"
    )]
    NotWritable {
        /// The mesh, in words.
        mesh: String,
        /// The vertex.
        vertex: usize,
        /// The attribute.
        semantic: Semantic,
    },
    /// The output cannot take the patched files.
    #[error("the vertices lie in {count} files, so the output must be a folder; to create one, write {}/", path.display())]
    NeedsFolder {
        /// How many files there are.
        count: usize,
        /// The output.
        path: PathBuf,
    },
    /// Two of the patched files would replace each other in the output folder.
    #[error("{} and {} have the same name, so their copies cannot share a folder; rename one", .0[0].display(), .0[1].display())]
    SameName([PathBuf; 2]),
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::File(error.into())
    }
}

fn advice(has_ids: bool) -> String {
    let rule = "; vertices can be changed, but faces cannot be added, removed or split";
    let ids = format!(
        ". The edit has no {VERTEX_ID} attribute to match vertices by: in Blender 4 or later, \
         export with Data > Mesh > Attributes ticked"
    );
    format!("{rule}{}", if has_ids { "" } else { &ids })
}

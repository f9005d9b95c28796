//! Where the buffers of a file are.

use std::path::{Path, PathBuf};

use fvf::Layout;
use fvf::draw::{IndexType, Primitive};

use crate::scene::Handedness;
use crate::{Error, read_text};

/// The meshes in one or more files of no known format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// The file of every mesh that names none.
    pub file: Option<PathBuf>,
    /// Which way z points in the data.
    pub handedness: Handedness,
    /// The meshes.
    pub meshes: Vec<RawMesh>,
}

/// One draw: its vertices, and the indices that join them.
///
/// Where several indexed meshes of a recipe have the same vertices, each is read with only the run
/// from its lowest vertex to its highest.
#[derive(Clone, Debug, PartialEq)]
pub struct RawMesh {
    /// The name, which may be empty.
    pub name: String,
    /// The file of each buffer of this mesh that names none.
    pub file: Option<PathBuf>,
    /// What the bytes of a vertex are.
    pub layout: Layout,
    /// One for each stream number up to the layout's last.
    pub streams: Vec<RawStream>,
    /// The number of vertices, or `None` for all that fit before the indices or the file's end.
    pub count: Option<usize>,
    /// How the vertices join up.
    pub primitive: Primitive,
    /// The indices, or `None` to draw the vertices in order.
    pub indices: Option<RawIndices>,
}

/// A vertex buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RawStream {
    /// The file, or `None` for the mesh's.
    pub file: Option<PathBuf>,
    /// The first byte of the first vertex.
    pub offset: usize,
    /// The bytes from one vertex to the next, or `None` for the layout's size.
    pub stride: Option<usize>,
}

/// An index buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RawIndices {
    /// The file, or `None` for the mesh's.
    pub file: Option<PathBuf>,
    /// The first byte of the first index.
    pub offset: usize,
    /// The number of indices, or `None` for all that fit before the vertices or the file's end.
    pub count: Option<usize>,
    /// Their width.
    pub ty: IndexType,
    /// What is added to each: Direct3D's BaseVertexIndex.
    pub base_vertex: i32,
}

impl RawMesh {
    /// A triangle list that fills its file, with no indices.
    pub fn new(layout: Layout) -> Self {
        Self {
            name: String::new(),
            file: None,
            layout,
            streams: vec![RawStream::default()],
            count: None,
            primitive: Primitive::default(),
            indices: None,
        }
    }
}

impl From<RawMesh> for Recipe {
    fn from(mesh: RawMesh) -> Self {
        Self { meshes: vec![mesh], ..Self::default() }
    }
}

impl Recipe {
    /// The version of the stored form that this release writes. It reads all up to this one.
    pub const VERSION: usize = 1;

    /// Reads a recipe's file. The paths in it are taken from the folder that it is in.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?;
        Self::from_toml(&text, path.parent().unwrap_or(Path::new("")))
            .map_err(|source| Error::Recipe { path: path.into(), text, source: Box::new(source) })
    }

    /// The same buffers as control points, which need not make a whole number of triangles.
    pub fn into_points(mut self) -> Self {
        self.meshes.iter_mut().for_each(|mesh| mesh.primitive = Primitive::PointList);
        self
    }

    /// The same meshes in another copy of [`file`](Self::file), wherever the recipe names that.
    pub(crate) fn applied_to(mut self, file: &Path) -> Self {
        let old = self.file.replace(file.into());
        for mesh in &mut self.meshes {
            let streams = mesh.streams.iter_mut().map(|stream| &mut stream.file);
            let indices = mesh.indices.iter_mut().map(|indices| &mut indices.file);
            for named in streams.chain(indices).chain([&mut mesh.file]) {
                if named.is_some() && *named == old {
                    *named = Some(file.into());
                }
            }
        }
        self
    }
}

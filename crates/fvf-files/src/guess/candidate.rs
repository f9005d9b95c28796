//! What a search gives back.

use std::fmt;
use std::path::Path;

use fvf::codec::{BufferError, Stream};
use fvf::draw::{IndexType, Indices, Primitive};
use fvf::layout::Fvf;
use fvf::{Layout, Vertices};

use crate::raw::{RawIndices, RawMesh, RawStream};
use crate::scene::{Mesh, Part};

/// A likely mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// What the bytes of a vertex are. Those with no name are UBYTE4 elements from TEXCOORD8 on.
    pub layout: Layout,
    /// One for each stream number. The first has the positions.
    pub streams: Vec<FoundStream>,
    /// The number of vertices.
    pub count: usize,
    /// How the vertices join up. It is a point list where that was not found.
    pub primitive: Primitive,
    /// The indices, if any were found.
    pub indices: Option<FoundIndices>,
    /// The weight of the evidence. It ranks candidates, and is no probability.
    pub score: f32,
    /// The evidence.
    pub reasons: Vec<Reason>,
}

/// Where the records of one stream are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FoundStream {
    /// The first byte of the first vertex.
    pub offset: usize,
    /// The bytes from one vertex to the next.
    pub stride: usize,
}

/// Where some indices are: in the separate index bytes, if the search had any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FoundIndices {
    /// The first byte of the first index.
    pub offset: usize,
    /// The number of indices.
    pub count: usize,
    /// Their width.
    pub ty: IndexType,
    /// What is added to each. It is 0 unless it was a hint.
    pub base_vertex: i32,
}

/// One piece of evidence for a [`Candidate`]. It prints as a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// The highest index names the last vertex.
    IndicesMatchCount,
    /// The triangles are small.
    ShortEdges {
        /// The size of a triangle with corners from all over the mesh, over that of a real one.
        ratio: f32,
    },
    /// There are no indices, but each three vertices share corners with others.
    CornersRepeat,
    /// The normals have unit length.
    UnitNormals,
    /// The normals are square to the surface.
    NormalsFitSurface,
    /// The blend weights sum to one.
    WeightsSumToOne,
    /// A further stream has values that follow the triangles.
    Stream {
        /// Where it starts.
        offset: usize,
    },
    /// The file holds a declaration that fits, and the layout is that one.
    StoredDeclaration {
        /// Where it starts.
        offset: usize,
    },
    /// An FVF code that fits comes shortly before the vertices, and the layout is that code's.
    StoredFvf {
        /// Where it is.
        offset: usize,
        /// The code.
        code: Fvf,
    },
    /// The number of vertices comes shortly before them.
    StoredCount {
        /// Where it is.
        offset: usize,
    },
    /// The hints say where it is.
    Hinted,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IndicesMatchCount => write!(f, "the highest index names the last vertex"),
            Self::ShortEdges { ratio } => {
                write!(f, "edges are {ratio:.0} times shorter than by chance")
            }
            Self::CornersRepeat => write!(f, "each three vertices share corners with others"),
            Self::UnitNormals => write!(f, "normals have unit length"),
            Self::NormalsFitSurface => write!(f, "normals agree with the surface"),
            Self::WeightsSumToOne => write!(f, "weights sum to one"),
            Self::Stream { offset } => write!(f, "the stream at {offset:#x} follows the triangles"),
            Self::StoredDeclaration { offset } => write!(f, "the declaration at {offset:#x} fits"),
            Self::StoredFvf { offset, code } => {
                write!(f, "the FVF code {:#x} at {offset:#x} fits", code.0)
            }
            Self::StoredCount { offset } => write!(f, "the count is stored at {offset:#x}"),
            Self::Hinted => write!(f, "the offset was given"),
        }
    }
}

impl Candidate {
    /// The candidate as part of a [`Recipe`](crate::raw::Recipe). `index_file` is where the separate
    /// index bytes came from, if there were any.
    pub fn raw_mesh(&self, index_file: Option<&Path>) -> RawMesh {
        let stream = |&FoundStream { offset, stride }| RawStream {
            file: None,
            offset,
            stride: Some(stride),
        };
        let indices = |FoundIndices { offset, count, ty, base_vertex }| {
            let file = index_file.map(Path::to_owned);
            RawIndices { file, offset, count: Some(count), ty, base_vertex }
        };
        RawMesh {
            streams: self.streams.iter().map(stream).collect(),
            count: Some(self.count),
            primitive: self.primitive,
            indices: self.indices.map(indices),
            ..RawMesh::new(self.layout.clone())
        }
    }

    /// The mesh itself, borrowed from the bytes that were searched. Other bytes may be too short.
    pub fn mesh<'a>(
        &self,
        bytes: &'a [u8],
        index_bytes: Option<&'a [u8]>,
    ) -> Result<Mesh<'a>, BufferError> {
        let from = |bytes: &'a [u8], offset: usize| bytes.get(offset..).unwrap_or_default();
        let streams: Vec<_> =
            self.streams.iter().map(|s| Stream::new(from(bytes, s.offset), s.stride)).collect();
        let vertices = Vertices::from_streams(self.layout.clone(), &streams, self.count)?;
        let indices = self.indices.map(|FoundIndices { offset, count, ty, base_vertex }| {
            let rest = from(index_bytes.unwrap_or(bytes), offset);
            let stored = Indices::from_bytes(&rest[..rest.len().min(count * ty.size())], ty);
            match base_vertex {
                0 => stored,
                base => Vec::from_iter(stored.iter().map(|index| index.wrapping_add_signed(base)))
                    .into(),
            }
        });
        let parts = vec![Part { primitive: self.primitive, indices, material: None }];
        Ok(Mesh { parts, ..Mesh::new(vertices, self.primitive) })
    }
}

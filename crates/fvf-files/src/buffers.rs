//! Where an input's vertices and indices lie.

use std::path::{Path, PathBuf};

use fvf::Layout;
use fvf::draw::IndexType;

use crate::sdkmesh;

/// The buffers that an input stores as Direct3D would take them. Each can be read raw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Buffers {
    /// The vertex buffers.
    pub vertices: Vec<VertexBuffer>,
    /// The index buffers.
    pub indices: Vec<IndexBuffer>,
    /// What each mesh of the input's scene is made of.
    pub meshes: Vec<Binding>,
}

/// Where one stream of vertices is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexBuffer {
    /// The file.
    pub file: PathBuf,
    /// The first byte of the first vertex.
    pub offset: usize,
    /// The bytes from one vertex to the next.
    pub stride: usize,
    /// The number of vertices.
    pub count: usize,
    /// This buffer's elements, as stream 0.
    pub layout: Layout,
}

/// Where some indices are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexBuffer {
    /// The file.
    pub file: PathBuf,
    /// The first byte of the first index.
    pub offset: usize,
    /// The number of indices.
    pub count: usize,
    /// Their width.
    pub ty: IndexType,
}

/// The buffers of one mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The place in [`Buffers::vertices`] of each stream.
    pub streams: Vec<usize>,
    /// The vertex of those buffers that is the mesh's first. It is not 0 where meshes share them.
    pub first_vertex: usize,
    /// The place in [`Buffers::indices`], if the mesh has indices.
    pub indices: Option<usize>,
    /// The runs of those indices that it draws.
    pub draws: Vec<IndexRun>,
}

/// The indices of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexRun {
    /// The first index.
    pub first: u64,
    /// How many there are.
    pub count: u64,
    /// What is added to each.
    pub base_vertex: i64,
}

impl Buffers {
    pub(crate) fn of_sdkmesh(path: &Path, file: &sdkmesh::File<'_>) -> Self {
        let vertices = |buffer: &sdkmesh::VertexBuffer| {
            let sdkmesh::VertexBuffer { offset, stride, count, .. } = *buffer;
            VertexBuffer { file: path.into(), offset, stride, count, layout: buffer.layout.clone() }
        };
        let indices = |&sdkmesh::IndexBuffer { offset, count, ty, .. }| IndexBuffer {
            file: path.into(),
            offset,
            count,
            ty,
        };
        let run = |subset: &sdkmesh::Subset| IndexRun {
            first: subset.first_index,
            count: subset.index_count,
            base_vertex: subset.base_vertex.try_into().unwrap_or(i64::MAX),
        };
        // A file whose draws make no sense has no scene, and so no first vertices.
        let ranges = file.vertex_ranges().unwrap_or_default();
        let binding = |(index, mesh): (usize, &sdkmesh::MeshRecord)| Binding {
            streams: mesh.vertex_buffers.clone(),
            first_vertex: ranges.get(index).map_or(0, |range| range.start),
            indices: Some(mesh.index_buffer),
            draws: mesh.subsets.iter().map(|&subset| run(&file.subsets[subset])).collect(),
        };
        Self {
            vertices: file.vertex_buffers.iter().map(vertices).collect(),
            indices: file.index_buffers.iter().map(indices).collect(),
            meshes: file.meshes.iter().enumerate().map(binding).collect(),
        }
    }
}

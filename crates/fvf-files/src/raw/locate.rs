//! A mesh's defaults filled in from its files, and its numbers checked against them.

use std::path::Path;

use fvf::codec::Stream;
use fvf::draw::Indices;
use fvf::{Element, Layout, Vertices};

use super::{RawError, RawIndices, RawMesh};
use crate::buffers::{IndexBuffer, VertexBuffer};
use crate::mapped::is_same_file;

/// An open file.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub(super) path: &'a Path,
    pub(super) bytes: &'a [u8],
}

/// A mesh's buffers, which are known to be in their files and to agree with each other.
#[derive(Debug)]
pub(super) struct Located {
    pub(super) streams: Vec<VertexBuffer>,
    pub(super) indices: Option<IndexBuffer>,
    pub(super) base_vertex: i64,
    pub(super) notes: Vec<String>,
}

/// Records in a file, before their number is known.
struct Run<'a> {
    kind: &'static str,
    file: File<'a>,
    offset: usize,
    stride: usize,
    size: usize,
}

/// Finds the buffers of `mesh` in the files of its streams and of its indices. With `trim`, its
/// vertices are only those from the lowest index to the highest.
pub(super) fn locate(
    mesh: &RawMesh,
    files: &[File<'_>],
    index_file: Option<File<'_>>,
    trim: bool,
) -> Result<Located, RawError> {
    let runs = vertex_runs(mesh, files)?;
    let indices = mesh.indices.as_ref().zip(index_file).map(|(indices, file)| {
        let size = indices.ty.size();
        (indices, Run { kind: "index", file, offset: indices.offset, stride: size, size })
    });
    let index_run = indices.as_ref().map(|(_, run)| std::slice::from_ref(run)).unwrap_or_default();

    let mut count = usize::MAX;
    for run in runs.iter().filter(|run| run.size > 0) {
        count = count.min(run.count(mesh.count, index_run)?);
    }
    let streams: Vec<_> = runs.iter().map(|run| run.stream(run.file.bytes.len())).collect();
    Vertices::from_streams(mesh.layout.clone(), &streams, count)?;
    let mut notes: Vec<_> = runs.iter().filter_map(Run::overlap).collect();
    if let ([run], None, false) = (&runs[..], mesh.count, trim) {
        notes.extend(run.leftover(count, index_run));
    }

    let (mut used, mut base_vertex, mut index_buffer) = (0..count, 0, None);
    if let Some((indices, run)) = &indices {
        let index_count = index_count(mesh, indices, run, &runs, &mut notes)?;
        let range = used_vertices(indices, run, index_count, count)?;
        if trim {
            used = range;
        }
        base_vertex = i64::from(indices.base_vertex) - used.start as i64;
        let (file, offset) = (run.file.path.into(), run.offset);
        index_buffer = Some(IndexBuffer { file, offset, count: index_count, ty: indices.ty });
    }
    let buffer = |(stream, run): (usize, &Run<'_>)| VertexBuffer {
        file: run.file.path.into(),
        offset: run.offset.saturating_add(used.start * run.stride),
        stride: run.stride,
        count: used.len(),
        layout: one_stream(&mesh.layout, stream),
    };
    let streams = runs.iter().enumerate().map(buffer).collect();
    Ok(Located { streams, indices: index_buffer, base_vertex, notes })
}

fn vertex_runs<'a>(mesh: &RawMesh, files: &[File<'a>]) -> Result<Vec<Run<'a>>, RawError> {
    let (needed, given) = (mesh.layout.stream_count(), mesh.streams.len());
    if mesh.layout.stored().next().is_none() {
        return Err(RawError::EmptyLayout);
    } else if needed != given {
        return Err(RawError::StreamCount { needed, given });
    }
    let run = |(number, &file)| {
        let (stream, size): (&super::RawStream, _) =
            (&mesh.streams[number], mesh.layout.vertex_size(number));
        let (offset, stride) = (stream.offset, stream.stride.unwrap_or(size));
        Run { kind: "vertex", file, offset, stride, size }
    };
    let runs: Vec<_> = files.iter().enumerate().map(run).collect();
    // Otherwise nothing in the files would limit the count.
    if runs.iter().all(|run| run.stride == 0 || run.size == 0) {
        return Err(RawError::NoStride);
    }
    Ok(runs)
}

/// The elements of one stream, as a layout of their own.
fn one_stream(layout: &Layout, stream: usize) -> Layout {
    let elements = layout.elements().iter().filter(|element| usize::from(element.stream) == stream);
    Layout::new(elements.map(|&element| Element { stream: 0, ..element }))
        .expect("part of a layout")
}

fn index_count(
    mesh: &RawMesh,
    indices: &RawIndices,
    run: &Run<'_>,
    vertex_runs: &[Run<'_>],
    notes: &mut Vec<String>,
) -> Result<usize, RawError> {
    let (primitive, count) = (mesh.primitive, run.count(indices.count, vertex_runs)?);
    let whole = primitive.vertex_count(primitive.primitive_count(count));
    if whole < count {
        let partial = RawError::PartialPrimitive { count, primitive };
        if indices.count.is_some() || whole == 0 {
            return Err(partial);
        }
        notes.push(format!("{partial}, so only the first {whole} are used"));
    }
    Ok(whole)
}

/// The vertices from the lowest that the indices name to the highest.
fn used_vertices(
    settings: &RawIndices,
    run: &Run<'_>,
    count: usize,
    vertices: usize,
) -> Result<std::ops::Range<usize>, RawError> {
    let RawIndices { ty, base_vertex, .. } = *settings;
    let indices = Indices::from_bytes(&run.file.bytes[run.offset..][..count * run.size], ty);
    let vertex = |index: u32| {
        let vertex = usize::try_from(i64::from(index) + i64::from(base_vertex)).ok();
        vertex.filter(|&vertex| vertex < vertices)
    };
    let range = indices.range().expect("the count is not 0");
    if let (Some(lowest), Some(highest)) = (vertex(*range.start()), vertex(*range.end())) {
        return Ok(lowest..highest + 1);
    }
    let first_wrong = indices.iter().enumerate().find(|&(_, index)| vertex(index).is_none());
    let (position, index) = first_wrong.expect("one end of the range is wrong");
    let (file, offset) = (run.file.path.into(), run.offset + position * run.size);
    Err(RawError::IndexOutOfRange { position, file, offset, index, base_vertex, vertices })
}

impl<'a> Run<'a> {
    /// The records up to byte `end` of the file.
    fn stream(&self, end: usize) -> Stream<'a> {
        Stream::new(self.file.bytes.get(self.offset..end).unwrap_or_default(), self.stride)
    }

    /// Where the first of `others` starts that follows this run in its file.
    fn next_buffer(&self, others: &[Self]) -> Option<usize> {
        let later = others.iter().filter(|other| {
            (self.offset.saturating_add(1)..self.file.bytes.len()).contains(&other.offset)
                && is_same_file(self.file.path, other.file.path)
        });
        later.map(|other| other.offset).min()
    }

    /// The count that was `given`, if the file holds it, or else all that fit before `others`.
    fn count(&self, given: Option<usize>, others: &[Self]) -> Result<usize, RawError> {
        let Self { kind, offset, stride, size, .. } = *self;
        let (file, len) = (self.file.path.into(), self.file.bytes.len());
        let next = if given.is_some() { None } else { self.next_buffer(others) };
        let (limit, end) = next.map_or(("the file ends", len), |at| ("another buffer starts", at));
        match (given, self.stream(end).capacity(size)) {
            (Some(0), _) => Err(RawError::ZeroCount(kind)),
            (_, 0) => Err(RawError::NothingFits { kind, file, offset, size, limit, end }),
            (Some(count), fit) if count > fit => {
                let needed = offset as u128 + (count as u128 - 1) * stride as u128 + size as u128;
                Err(RawError::PastEnd { kind, file, offset, stride, count, needed, len, fit })
            }
            (given, fit) => Ok(given.unwrap_or(fit)),
        }
    }

    /// Games do overlap their records, but a slip of the keys does so more often.
    fn overlap(&self) -> Option<String> {
        let Self { stride, size, .. } = *self;
        (1..size).contains(&stride).then(|| {
            format!("stride {stride} is less than the layout's {size} bytes, so vertices overlap")
        })
    }

    /// A file that ends in part of a vertex is the first sign of a wrong layout.
    fn leftover(&self, count: usize, others: &[Self]) -> Option<String> {
        let end = self.offset + count * self.stride;
        let spare = self.file.bytes.len().saturating_sub(end);
        (spare > 0 && self.stride >= self.size && self.next_buffer(others).is_none()).then(|| {
            let Self { offset, stride, .. } = *self;
            format!("{spare} bytes are left over after {count} vertices of stride {stride} from offset {offset}")
        })
    }
}

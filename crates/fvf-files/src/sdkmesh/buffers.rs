//! Where vertices and indices lie in the file.

use fvf::codec::Stream;
use fvf::draw::IndexType;
use fvf::layout::Format;
use fvf::{Element, ElementType, Layout, Method, Semantic, Usage};

use super::Error;
use super::error::at_most;
use super::record::{Record, bytes};

/// A vertex buffer. Its bytes are known to be in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The first byte of the first vertex.
    pub offset: usize,
    /// The bytes from one vertex to the next.
    pub stride: usize,
    /// The number of vertices.
    pub count: usize,
    /// The elements that have a Direct3D 9 type, all in stream 0.
    pub layout: Layout,
    /// The elements that have a later one.
    pub extra_elements: Vec<ExtraElement>,
}

/// An element in one of the three DXGI formats that `.sdkmesh` adds to Direct3D 9's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraElement {
    /// Its first byte within a vertex.
    pub offset: u16,
    /// How it is stored.
    pub format: Format,
    /// What it is for.
    pub semantic: Semantic,
}

/// An index buffer. Its bytes are known to be in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IndexBuffer {
    /// The first byte of the first index.
    pub offset: usize,
    /// The number of indices.
    pub count: usize,
    /// Their width.
    pub ty: IndexType,
}

impl ExtraElement {
    /// Whether x, y and z hold `(v + 1) / 2`, as directions do in the two unsigned formats.
    pub fn is_biased(&self) -> bool {
        self.semantic.usage.is_direction() && self.format != Format::R8G8B8A8_SNORM
    }
}

impl VertexBuffer {
    pub(super) fn parse(file: &[u8], index: usize, record: Record) -> Result<Self, Error> {
        let what = format!("vertex buffer {index}");
        let (layout, extra_elements) = declaration(&what, &record.0[24..280])?;
        let stride =
            at_most(record.u64(16), Stream::MAX_STRIDE, || format!("the stride of {what}"))?;
        let ends = extra_elements.iter().map(|e| usize::from(e.offset) + e.format.size());
        let size = ends.fold(layout.vertex_size(0), usize::max).max(1);
        at_most(size as u64, stride, || {
            format!("the size of the declaration of {what}, which must fit its stride,")
        })?;
        let (offset, count) = extent(file, &what, record, 280, stride)?;
        Ok(Self { offset, stride, count, layout, extra_elements })
    }

    pub(super) fn semantics(&self) -> impl Iterator<Item = Semantic> {
        let extra = self.extra_elements.iter().map(|element| element.semantic);
        self.layout.stored().map(|element| element.semantic).chain(extra)
    }

    pub(super) fn stream<'a>(&self, file: &'a [u8]) -> Stream<'a> {
        Stream::new(&file[self.offset..][..self.count * self.stride], self.stride)
    }
}

impl IndexBuffer {
    pub(super) fn parse(file: &[u8], index: usize, record: Record) -> Result<Self, Error> {
        let what = format!("index buffer {index}");
        let ty = match record.u32(16) {
            0 => IndexType::U16,
            1 => IndexType::U32,
            found => return Err(Error::Unknown { what, field: "index type", found }),
        };
        let (offset, count) = extent(file, &what, record, 24, ty.size())?;
        Ok(Self { offset, count, ty })
    }
}

/// The offset and count of a buffer of items of `size` bytes. Its record starts with the count and
/// the length in bytes.
fn extent(
    file: &[u8],
    what: &str,
    record: Record,
    offset_at: usize,
    size: usize,
) -> Result<(usize, usize), Error> {
    let len = bytes(file, what, record.u64(offset_at), record.u64(8).into())?.len();
    let count = at_most(record.u64(0), len / size, || {
        format!("the count of {what}, which has {len} bytes at {size} each,")
    })?;
    Ok((if len == 0 { 0 } else { record.u64(offset_at) as usize }, count))
}

/// The elements up to the terminator. Their stream fields mean nothing: the mesh's slot decides.
fn declaration(buffer: &str, bytes: &[u8]) -> Result<(Layout, Vec<ExtraElement>), Error> {
    let (mut elements, mut extra) = (Vec::new(), Vec::new());
    for (index, record) in bytes.chunks_exact(8).map(Record).enumerate() {
        let [ty, method, usage, usage_index] = record.u32(4).to_le_bytes();
        if record.u16(0) == 0xFF {
            break;
        }
        let what = || format!("element {index} of {buffer}");
        let unknown =
            |field, found: u8| Error::Unknown { what: what(), field, found: found.into() };
        let usage = Usage::from_code(usage).ok_or_else(|| unknown("usage", usage))?;
        let method = Method::from_code(method).ok_or_else(|| unknown("method", method))?;
        let (offset, semantic) = (record.u16(2), Semantic::new(usage, usage_index));
        let mut add_extra = |format| extra.push(ExtraElement { offset, format, semantic });
        match (ElementType::from_code(ty), ty) {
            (Some(ty), _) => {
                elements.push(Element { method, ..Element::new(semantic, ty, offset) });
            }
            (None, 56) => add_extra(Format::R10G10B10A2_UNORM),
            (None, 58) => add_extra(Format::R11G11B10_FLOAT),
            (None, 63) => add_extra(Format::R8G8B8A8_SNORM),
            (None, _) => return Err(unknown("type", ty)),
        }
    }
    let layout =
        Layout::new(elements).map_err(|cause| Error::Layout { what: buffer.into(), cause })?;
    Ok((layout, extra))
}

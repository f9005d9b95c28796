//! Bytes seen through a layout.

use std::borrow::Cow;
use std::ops::Range;

use super::stream::span;
use super::{Attribute, AttributeMut, BufferError, Repack, Rounding, Stream, StreamMut};
use crate::layout::{Element, Layout, Semantic};

/// A layout with buffers that are known to hold a number of vertices. The buffers are borrowed
/// until something writes to them.
///
/// ```
/// use fvf::{Usage, Vertices};
///
/// let bytes: [u8; 8] = [1, 0, 2, 0, 0, 0, 255, 255];
/// let vertices = Vertices::new("position:short2, color:d3dcolor".parse()?, &bytes)?;
/// assert_eq!(vertices.read::<3>(Usage::Position)?, [[1.0, 2.0, 0.0]]);
/// assert_eq!(vertices.read::<4>(Usage::Color)?, [[1.0, 0.0, 0.0, 1.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Vertices<'a> {
    layout: Layout,
    /// One for each stream number up to the layout's last.
    buffers: Vec<Buffer<'a>>,
    count: usize,
}

#[derive(Clone, Debug)]
struct Buffer<'a> {
    data: Cow<'a, [u8]>,
    stride: usize,
}

impl Buffer<'_> {
    fn stream(&self) -> Stream<'_> {
        Stream { data: &self.data, stride: self.stride }
    }
}

impl<'a> Vertices<'a> {
    /// The vertices that fill `data`, packed one after another in a single stream.
    ///
    /// Bytes left over after the last whole vertex are an error, since they mean a wrong layout.
    pub fn new<T: bytemuck::NoUninit>(layout: Layout, data: &'a [T]) -> Result<Self, BufferError> {
        Self::packed(layout, Cow::Borrowed(bytemuck::cast_slice(data)))
    }

    /// [`new`](Self::new) for bytes that are owned.
    pub fn from_vec(layout: Layout, data: Vec<u8>) -> Result<Self, BufferError> {
        Self::packed(layout, Cow::Owned(data))
    }

    fn packed(layout: Layout, data: Cow<'a, [u8]>) -> Result<Self, BufferError> {
        let stride = layout.vertex_size(0);
        let count = if stride == 0 { 0 } else { data.len().div_ceil(stride) };
        Self::checked(layout, [Buffer { data, stride }], count)
    }

    /// The first `count` vertices of `streams`, which is indexed by stream number.
    pub fn from_streams(
        layout: Layout,
        streams: &[Stream<'a>],
        count: usize,
    ) -> Result<Self, BufferError> {
        // Nothing past the last record is kept, so that `into_owned` copies no more than it must.
        let trim = |(n, &Stream { data, stride }): (usize, &Stream<'a>)| {
            let kept =
                span(count, stride, layout.vertex_size(n).max(stride)).min(data.len() as u128);
            Buffer { data: Cow::Borrowed(&data[..kept as usize]), stride }
        };
        let buffers: Vec<_> = streams.iter().enumerate().map(trim).collect();
        Self::checked(layout, buffers, count)
    }

    fn checked(
        layout: Layout,
        buffers: impl IntoIterator<Item = Buffer<'a>>,
        count: usize,
    ) -> Result<Self, BufferError> {
        let buffers: Vec<_> = buffers.into_iter().take(layout.stream_count()).collect();
        for stream in 0..layout.stream_count() {
            let buffer = buffers
                .get(stream)
                .ok_or(BufferError::MissingStream { stream: layout.stream_count() - 1 })?;
            buffer.stream().check(stream, layout.vertex_size(stream), count)?;
        }
        Ok(Self { layout, buffers, count })
    }

    /// `count` vertices of zero bytes, each stream packed.
    pub fn zeroed(layout: Layout, count: usize) -> Vertices<'static> {
        let strides = (0..layout.stream_count()).map(|stream| layout.vertex_size(stream));
        let buffers = strides
            .map(|stride| Buffer { data: vec![0; count.saturating_mul(stride)].into(), stride })
            .collect();
        Vertices { layout, buffers, count }
    }

    /// The layout.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The buffers by stream number, as plans take them.
    pub fn streams(&self) -> Vec<Stream<'_>> {
        self.buffers.iter().map(Buffer::stream).collect()
    }

    /// The buffers by stream number, for writing. Borrowed ones are copied first, and records that
    /// overlap are moved apart.
    pub fn streams_mut(&mut self) -> Vec<StreamMut<'_>> {
        (0..self.buffers.len()).for_each(|stream| self.separate(stream));
        self.buffers
            .iter_mut()
            .map(|buffer| StreamMut { data: buffer.data.to_mut(), stride: buffer.stride })
            .collect()
    }

    /// Gives each vertex a record of its own in `stream`.
    fn separate(&mut self, stream: usize) {
        if self.buffers[stream].stride < self.layout.vertex_size(stream) {
            self.buffers[stream] = self.records(stream, 0..self.count);
        }
    }

    /// The attribute with this semantic, if the layout stores one.
    pub fn attribute(&self, semantic: impl Into<Semantic>) -> Option<Attribute<'_>> {
        self.attribute_of(self.layout.find(semantic)?)
    }

    /// Every stored element with its attribute, repeated semantics included.
    pub fn attributes(&self) -> impl Iterator<Item = (&Element, Attribute<'_>)> {
        self.layout.stored().filter_map(|element| Some((element, self.attribute_of(element)?)))
    }

    /// The attribute that `element` describes, if it lies within the buffers.
    pub fn attribute_of(&self, element: &Element) -> Option<Attribute<'_>> {
        let Stream { data, stride } = self.buffers.get(usize::from(element.stream))?.stream();
        let data = data.get(element.offset.into()..).unwrap_or(&[]);
        Attribute::new(Stream { data, stride }, element.ty, self.count).ok()
    }

    /// Decodes the first `N` components of an attribute for every vertex.
    pub fn read<const N: usize>(
        &self,
        semantic: impl Into<Semantic>,
    ) -> Result<Vec<[f32; N]>, BufferError> {
        let semantic = semantic.into();
        Ok(self.attribute(semantic).ok_or(BufferError::MissingAttribute(semantic))?.to_vec())
    }

    /// Encodes one value for every vertex into an attribute, rounding to nearest.
    pub fn write<const N: usize>(
        &mut self,
        semantic: impl Into<Semantic>,
        values: &[[f32; N]],
    ) -> Result<(), BufferError> {
        let semantic = semantic.into();
        let element = *self.layout.find(semantic).ok_or(BufferError::MissingAttribute(semantic))?;
        self.separate(element.stream.into());
        let Buffer { data, stride } = &mut self.buffers[usize::from(element.stream)];
        let data = data.to_mut().get_mut(element.offset.into()..).unwrap_or_default();
        AttributeMut::new(StreamMut { data, stride: *stride }, element.ty, self.count)?
            .write(values, Rounding::Nearest)
    }

    /// A view of some of the vertices.
    pub fn slice(&self, range: Range<usize>) -> Result<Vertices<'_>, BufferError> {
        if range.end > self.count {
            return Err(BufferError::NoSuchVertex { vertex: range.end - 1, count: self.count });
        }
        let streams: Vec<_> =
            self.buffers.iter().map(|buffer| buffer.stream().skip(range.start)).collect();
        Vertices::from_streams(self.layout.clone(), &streams, range.len())
    }

    /// A copy of the listed vertices in the listed order, each stream packed.
    pub fn select(&self, vertices: &[u32]) -> Result<Vertices<'static>, BufferError> {
        let vertices = vertices.iter().map(|&vertex| vertex as usize);
        if let Some(vertex) = vertices.clone().max().filter(|&vertex| vertex >= self.count) {
            return Err(BufferError::NoSuchVertex { vertex, count: self.count });
        }
        let buffers =
            (0..self.buffers.len()).map(|stream| self.records(stream, vertices.clone())).collect();
        Ok(Vertices { layout: self.layout.clone(), buffers, count: vertices.len() })
    }

    fn records(
        &self,
        stream: usize,
        records: impl ExactSizeIterator<Item = usize>,
    ) -> Buffer<'static> {
        let (from, stride) = (self.buffers[stream].stream(), self.layout.vertex_size(stream));
        let mut data = Vec::with_capacity(records.len() * stride);
        records.for_each(|record| data.extend_from_slice(&from.skip(record).data[..stride]));
        Buffer { data: data.into(), stride }
    }

    /// The same vertices in the layout `to`, each stream packed. See [`Repack`] for the rules, and
    /// [`misfits`](Self::misfits) for the values that would saturate.
    pub fn repack(&self, to: &Layout, rounding: Rounding) -> Vertices<'static> {
        let mut repacked = Vertices::zeroed(to.clone(), self.count);
        let plan = Repack::with_rounding(&self.layout, to, rounding);
        plan.run(&self.streams(), &mut repacked.streams_mut(), self.count)
            .expect("the streams were checked");
        repacked
    }

    /// The same vertices, borrowing nothing.
    pub fn into_owned(self) -> Vertices<'static> {
        let own = |Buffer { data, stride }| Buffer { data: Cow::Owned(data.into_owned()), stride };
        Vertices {
            layout: self.layout,
            buffers: self.buffers.into_iter().map(own).collect(),
            count: self.count,
        }
    }

    /// The bytes of each stream, by stream number.
    pub fn into_buffers(self) -> Vec<Vec<u8>> {
        self.buffers.into_iter().map(|buffer| buffer.data.into_owned()).collect()
    }
}

//! A draw call, resolved to the vertices and primitives that it stands for.

use std::ops::Range;

use super::{Frequencies, Frequency, Indices, Primitive};
use crate::codec::{BufferError, Stream};
use crate::{Layout, Vertices};

/// The arguments of `DrawPrimitive` or `DrawIndexedPrimitive`, with the stream frequencies.
///
/// ```
/// use fvf::codec::Stream;
/// use fvf::draw::{Draw, Frequency, Primitive};
/// use fvf::{Element, ElementType, Layout, Usage};
///
/// // A line, drawn twice, with a point size for each instance in stream 1.
/// let size = Element { stream: 1, ..Element::new(Usage::PointSize, ElementType::Float1, 0) };
/// let layout = Layout::new([Element::new(Usage::Position, ElementType::Float1, 0), size])?;
/// let mut draw = Draw::indexed(Primitive::LineList, [1_u16, 0][..].into());
/// draw.frequencies.set(0, Frequency::Indexed(2))?;
/// draw.frequencies.set(1, Frequency::Instance(1))?;
///
/// let streams = [Stream::new(&[10.0_f32, 20.0], 4), Stream::new(&[1.0_f32, 2.0], 4)];
/// let drawn = draw.assemble(&layout, &streams)?;
/// assert_eq!(drawn.indices, [1, 0, 3, 2]);
/// assert_eq!(drawn.vertices.read::<1>(Usage::PointSize)?, [[1.0], [1.0], [2.0], [2.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Draw<'a> {
    /// What is drawn.
    pub primitive: Primitive,
    /// How many primitives.
    pub primitive_count: usize,
    /// The index buffer, if the draw has one.
    pub indices: Option<Indices<'a>>,
    /// The first index, or without indices the first vertex.
    pub start: usize,
    /// What is added to every index. A draw without indices ignores it.
    pub base_vertex: i32,
    /// How often each stream moves on.
    pub frequencies: Frequencies,
}

/// A draw as a plain indexed list, with its instances one after another.
#[derive(Clone, Debug)]
pub struct Assembled<'a> {
    /// For each instance, the vertices from the lowest that the draw uses to the highest.
    pub vertices: Vertices<'a>,
    /// A point, line or triangle list.
    pub primitive: Primitive,
    /// Indices into `vertices`.
    pub indices: Vec<u32>,
}

/// Why a draw cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The index buffer ends before the draw does.
    #[error("the draw takes {count} indices from index {start} on, but the buffer has {len}")]
    TooFewIndices {
        /// The first index.
        start: usize,
        /// How many the draw takes.
        count: usize,
        /// How many the buffer has.
        len: usize,
    },
    /// An index and the base vertex add up to less than 0.
    #[error("index {index} with base vertex {base_vertex} lies before the first vertex")]
    BeforeFirstVertex {
        /// The lowest index.
        index: u32,
        /// The base vertex.
        base_vertex: i32,
    },
    /// The result would be larger than [`Draw::MAX_ASSEMBLED_BYTES`].
    #[error("the draw assembles to {bytes} bytes, but the limit is {}", Draw::MAX_ASSEMBLED_BYTES)]
    TooLarge {
        /// The size of its vertices and indices.
        bytes: u128,
    },
    /// A vertex buffer does not hold what the draw reads.
    #[error(transparent)]
    Buffer(#[from] BufferError),
}

impl<'a> Draw<'a> {
    /// The most memory that [`assemble`](Self::assemble) gives a result, 4 GiB.
    pub const MAX_ASSEMBLED_BYTES: u64 = 1 << 32;

    /// A draw of all the primitives that the first `vertices` vertices make.
    pub fn new(primitive: Primitive, vertices: usize) -> Self {
        Self { primitive, primitive_count: primitive.primitive_count(vertices), ..Self::default() }
    }

    /// A draw of all the primitives that `indices` make.
    pub fn indexed(primitive: Primitive, indices: Indices<'a>) -> Self {
        let draw = Self::new(primitive, indices.len());
        Self { indices: Some(indices), ..draw }
    }

    /// How many instances are drawn. Only indexed draws have more than one.
    pub fn instances(&self, layout: &Layout) -> usize {
        if self.indices.is_some() { self.frequencies.instances(layout) } else { 1 }
    }

    /// The vertices that the draw uses, from the lowest to the highest, base vertex included.
    pub fn vertex_range(&self) -> Result<Range<usize>, DrawError> {
        let Some(indices) = self.used_indices()? else {
            return Ok(self.start
                ..self.start.saturating_add(self.primitive.vertex_count(self.primitive_count)));
        };
        let Some(range) = indices.range() else { return Ok(0..0) };
        let (index, base_vertex) = (*range.start(), self.base_vertex);
        let first = usize::try_from(i64::from(index) + i64::from(base_vertex))
            .map_err(|_| DrawError::BeforeFirstVertex { index, base_vertex })?;
        Ok(first..first.saturating_add((range.end() - index) as usize).saturating_add(1))
    }

    fn used_indices(&self) -> Result<Option<Indices<'_>>, DrawError> {
        let Some(indices) = &self.indices else { return Ok(None) };
        let (start, count) = (self.start, self.primitive.vertex_count(self.primitive_count));
        let used = indices.slice(start..start.saturating_add(count));
        used.map(Some).ok_or(DrawError::TooFewIndices { start, count, len: indices.len() })
    }

    /// Resolves the draw against `streams`, which is indexed by stream number.
    ///
    /// The vertices are borrowed unless instances or a divider make copies necessary.
    pub fn assemble<'v>(
        &self,
        layout: &Layout,
        streams: &[Stream<'v>],
    ) -> Result<Assembled<'v>, DrawError> {
        let (range, instances) = (self.vertex_range()?, self.instances(layout));
        let readers = (0..layout.stream_count())
            .map(|number| self.reader(layout, streams, number, &range, instances))
            .collect::<Result<Vec<_>, _>>()?;
        let borrowed =
            instances == 1 && readers.iter().all(|reader| reader.vertices_per_record == 1);

        // A vertex counts as at least one byte, which keeps every index within 32 bits.
        let vertex_bytes = if borrowed {
            1
        } else {
            readers.iter().map(|reader| reader.size).sum::<usize>().max(1)
        };
        let bytes =
            (range.len() as u128 * vertex_bytes as u128 + self.index_bytes()) * instances as u128;
        Self::check_size(bytes)?;

        let vertices = if borrowed {
            let streams: Vec<_> = readers.iter().map(|reader| reader.instance(0)).collect();
            Vertices::from_streams(layout.clone(), &streams, range.len())?
        } else {
            let mut vertices = Vertices::zeroed(layout.clone(), range.len() * instances);
            for (reader, output) in readers.iter().zip(vertices.streams_mut()) {
                reader.expand(range.len(), output.data);
            }
            vertices
        };
        Ok(Assembled {
            vertices,
            primitive: self.primitive.list(),
            indices: self.list(range.len(), instances)?,
        })
    }

    /// The list's indices, counted from the start of the streams, for one instance.
    pub(crate) fn absolute_list(&self) -> Result<Vec<u32>, DrawError> {
        let range = self.vertex_range()?;
        Self::check_size(range.end as u128 + self.index_bytes())?;
        let mut list = self.list(range.len(), 1)?;
        list.iter_mut().for_each(|index| *index += range.start as u32);
        Ok(list)
    }

    fn index_bytes(&self) -> u128 {
        self.primitive_count as u128 * self.primitive.corners() as u128 * 4
    }

    fn check_size(bytes: u128) -> Result<(), DrawError> {
        if bytes > Self::MAX_ASSEMBLED_BYTES.into() {
            Err(DrawError::TooLarge { bytes })
        } else {
            Ok(())
        }
    }

    /// The list's indices, where each instance has `vertices` vertices.
    fn list(&self, vertices: usize, instances: usize) -> Result<Vec<u32>, DrawError> {
        let run: Vec<u32> = match self.used_indices()? {
            Some(indices) => {
                let lowest = indices.range().map_or(0, |range| *range.start());
                indices.iter().map(|index| index - lowest).collect()
            }
            None => (0..vertices as u32).collect(),
        };
        let mut list = self.primitive.to_list(&run);
        let each = list.len();
        for instance in 1..if each == 0 { 0 } else { instances } {
            list.extend_from_within(..each);
            list[instance * each..]
                .iter_mut()
                .for_each(|index| *index += (instance * vertices) as u32);
        }
        Ok(list)
    }

    /// How the draw reads stream `number`, checked against its length.
    fn reader<'v>(
        &self,
        layout: &Layout,
        streams: &[Stream<'v>],
        number: usize,
        vertices: &Range<usize>,
        instances: usize,
    ) -> Result<Reader<'v>, BufferError> {
        let size = layout.vertex_size(number);
        let stream = if size == 0 { Some(&Stream::UNBOUND) } else { streams.get(number) };
        let stream = *stream.ok_or(BufferError::MissingStream { stream: number })?;
        let (instances_per_record, vertices_per_record) = match self.frequencies.get(number) {
            Frequency::Instance(0) => (Some(usize::MAX), 1),
            Frequency::Instance(divisor) => (Some(divisor as usize), 1),
            Frequency::Divider(divisor) if self.indices.is_none() => (None, divisor as usize),
            _ => (None, 1),
        };
        let (first, records) = match instances_per_record {
            Some(divisor) => (0, instances.div_ceil(divisor)),
            None => {
                (vertices.start / vertices_per_record, vertices.len().div_ceil(vertices_per_record))
            }
        };
        stream.check(number, size, if vertices.is_empty() { 0 } else { first + records })?;
        Ok(Reader { stream: stream.skip(first), size, instances_per_record, vertices_per_record })
    }
}

/// One stream as a draw reads it, from the first record that it uses.
struct Reader<'v> {
    stream: Stream<'v>,
    size: usize,
    /// `None` for per-vertex data.
    instances_per_record: Option<usize>,
    vertices_per_record: usize,
}

impl<'v> Reader<'v> {
    /// The records of one instance.
    fn instance(&self, instance: usize) -> Stream<'v> {
        match self.instances_per_record {
            Some(divisor) => Stream { stride: 0, ..self.stream.skip(instance / divisor) },
            None => self.stream,
        }
    }

    /// Fills `output` with a packed record for each of the `vertices` vertices of each instance.
    fn expand(&self, vertices: usize, output: &mut [u8]) {
        for (instance, output) in output.chunks_exact_mut((vertices * self.size).max(1)).enumerate()
        {
            let records = self.instance(instance);
            if self.vertices_per_record == 1 && records.stride == self.size {
                output.copy_from_slice(&records.data[..output.len()]);
                continue;
            }
            for (record, copies) in
                output.chunks_mut(self.size.saturating_mul(self.vertices_per_record)).enumerate()
            {
                let record = &records.skip(record).data[..self.size];
                copies.chunks_exact_mut(self.size).for_each(|copy| copy.copy_from_slice(record));
            }
        }
    }
}

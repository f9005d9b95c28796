//! Buffers with a stride, the check that they hold enough, and the walk over them.

use super::step::Place;
use crate::Cpu;
use crate::cpu::side_by_side;
use crate::layout::Semantic;
use crate::tile::{Prefetch, TILE};

/// Records to read: one every `stride` bytes of `data`, at any alignment.
///
/// A stream offset is a slice of the data. Stride 0 gives every vertex the same record, and a
/// stride below the vertex size makes records overlap. The last record needs no padding.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stream<'a> {
    /// The bytes, from the first record on.
    pub data: &'a [u8],
    /// The bytes from one record to the next, at most [`Stream::MAX_STRIDE`].
    pub stride: usize,
}

impl<'a> Stream<'a> {
    /// The largest stride, 16 MiB. Direct3D drivers stop at about 1 KiB.
    pub const MAX_STRIDE: usize = 1 << 24;

    /// A stream with no buffer bound, which reads as zero bytes under any layout.
    pub const UNBOUND: Stream<'static> = Stream { data: &ZEROS, stride: 0 };

    /// The records of `data`, which may be bytes, floats or any other plain type.
    pub fn new<T: bytemuck::NoUninit>(data: &'a [T], stride: usize) -> Self {
        Self { data: bytemuck::cast_slice(data), stride }
    }

    /// How many records of `vertex_size` bytes fit. With stride 0, one stands for any number.
    pub fn capacity(&self, vertex_size: usize) -> usize {
        let Some(spare) = self.data.len().checked_sub(vertex_size) else { return 0 };
        spare.checked_div(self.stride).map_or(usize::MAX, |more| more + 1)
    }

    /// The stream from `record` on, which is empty if that lies past the end.
    pub fn skip(self, record: usize) -> Self {
        Self { data: self.data.get(record.saturating_mul(self.stride)..).unwrap_or(&[]), ..self }
    }

    /// Checks that this, as stream number `stream`, holds `count` records of `vertex_size` bytes.
    #[inline]
    pub fn check(
        &self,
        stream: usize,
        vertex_size: usize,
        count: usize,
    ) -> Result<(), BufferError> {
        let (stride, len) = (self.stride, self.data.len());
        if stride > Self::MAX_STRIDE {
            return Err(BufferError::StrideTooLarge { stream, stride });
        }
        if span(count, stride, vertex_size) > len as u128 {
            return Err(BufferError::TooShort { stream, count, stride, vertex_size, len });
        }
        Ok(())
    }
}

/// As many as the largest offset and the largest type need.
static ZEROS: [u8; u16::MAX as usize + 16] = [0; _];

/// The bytes from the start of the first of `count` records to the end of the last.
#[inline]
pub(crate) fn span(count: usize, stride: usize, vertex_size: usize) -> u128 {
    if count == 0 || vertex_size == 0 {
        0
    } else {
        (count - 1) as u128 * stride as u128 + vertex_size as u128
    }
}

/// Records to write: one every `stride` bytes of `data`, at any alignment. They may not overlap.
#[derive(Debug, Default)]
pub struct StreamMut<'a> {
    /// The bytes, from the first record on.
    pub data: &'a mut [u8],
    /// The bytes from one record to the next, at most [`Stream::MAX_STRIDE`].
    pub stride: usize,
}

impl<'a> StreamMut<'a> {
    /// The records of `data`, which may be bytes, floats or any other plain type.
    pub fn new<T: bytemuck::Pod>(data: &'a mut [T], stride: usize) -> Self {
        Self { data: bytemuck::cast_slice_mut(data), stride }
    }

    /// The stream from `record` on, which is empty if that lies past the end.
    pub fn skip(&mut self, record: usize) -> StreamMut<'_> {
        let data = self.data.get_mut(record.saturating_mul(self.stride)..).unwrap_or_default();
        StreamMut { data, stride: self.stride }
    }
}

/// Why buffers do not fit what was asked of them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BufferError {
    /// The layout uses a stream that was not given.
    #[error("the layout uses stream {stream}, but no buffer was given for it")]
    MissingStream {
        /// The stream's number.
        stream: usize,
    },
    /// A buffer ends before the last vertex does.
    #[error(
        "{count} vertices of {vertex_size} bytes at stride {stride} need {} bytes, but stream {stream} has {len}",
        span(*count, *stride, *vertex_size)
    )]
    TooShort {
        /// The stream's number.
        stream: usize,
        /// The vertices asked for.
        count: usize,
        /// The stream's stride.
        stride: usize,
        /// The bytes that the layout needs of each record.
        vertex_size: usize,
        /// The bytes that the buffer has.
        len: usize,
    },
    /// An output's records would overlap.
    #[error(
        "output stream {stream} has stride {stride}, less than the {vertex_size} bytes of a vertex"
    )]
    StrideTooSmall {
        /// The stream's number.
        stream: usize,
        /// Its stride.
        stride: usize,
        /// The bytes that the layout writes in each record.
        vertex_size: usize,
    },
    /// A stride is above [`Stream::MAX_STRIDE`].
    #[error("stream {stream} has stride {stride}, but the largest is {}", Stream::MAX_STRIDE)]
    StrideTooLarge {
        /// The stream's number.
        stream: usize,
        /// Its stride.
        stride: usize,
    },
    /// The layout stores nothing under this semantic.
    #[error("the layout has no {0}")]
    MissingAttribute(Semantic),
    /// There is not exactly one value for each vertex.
    #[error("{values} values for {vertices} vertices")]
    WrongCount {
        /// How many values there are.
        values: usize,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A vertex was asked for that is not there.
    #[error("vertex {vertex} was asked for, but there are only {count}")]
    NoSuchVertex {
        /// The vertex asked for.
        vertex: usize,
        /// How many there are.
        count: usize,
    },
}

/// The bytes that a plan needs of each record, stream by stream. 0 marks a stream that it skips.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sizes {
    pub(crate) inputs: Vec<usize>,
    pub(crate) outputs: Vec<usize>,
}

impl Sizes {
    /// Checks that the buffers hold `count` vertices. After that no step can fail.
    #[inline]
    pub(crate) fn check(
        &self,
        inputs: &[Stream<'_>],
        outputs: &[StreamMut<'_>],
        count: usize,
    ) -> Result<(), BufferError> {
        self.check_each(inputs, outputs, [count; 2])
    }

    /// The same, with one count for the inputs and another for the outputs.
    #[inline]
    pub(crate) fn check_each(
        &self,
        inputs: &[Stream<'_>],
        outputs: &[StreamMut<'_>],
        [count, output_count]: [usize; 2],
    ) -> Result<(), BufferError> {
        for (stream, size) in used(&self.inputs) {
            inputs
                .get(stream)
                .ok_or(BufferError::MissingStream { stream })?
                .check(stream, size, count)?;
        }
        for (stream, vertex_size) in used(&self.outputs) {
            let StreamMut { data, stride } =
                outputs.get(stream).ok_or(BufferError::MissingStream { stream })?;
            if *stride < vertex_size {
                return Err(BufferError::StrideTooSmall { stream, stride: *stride, vertex_size });
            }
            Stream { data, stride: *stride }.check(stream, vertex_size, output_count)?;
        }
        Ok(())
    }

    /// The bytes read and written for one vertex.
    #[inline]
    pub(crate) fn traffic(&self) -> usize {
        self.inputs.iter().chain(&self.outputs).sum()
    }
}

#[inline]
fn used(sizes: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    sizes.iter().copied().enumerate().filter(|&(_, size)| size > 0)
}

/// Fewer vertices than this are likely to be in the cache already, where prefetching only costs.
pub(super) const PREFETCH_FROM: usize = 16_384;

/// Checked buffers, and the place of the present tile within them.
pub(crate) struct Buffers<'a, 'b> {
    inputs: &'a [Stream<'a>],
    outputs: &'a mut [StreamMut<'b>],
    /// The record at which the tile starts.
    pub(crate) first: usize,
    pub(crate) prefetch: Prefetch,
}

impl<'a, 'b> Buffers<'a, 'b> {
    #[inline]
    pub(crate) fn new(inputs: &'a [Stream<'a>], outputs: &'a mut [StreamMut<'b>]) -> Self {
        Self { inputs, outputs, first: 0, prefetch: Prefetch::new() }
    }

    /// Moves to the tile of up to `len` vertices at record `first` of `count`, and returns how many it
    /// has. The tile after it will be prefetched in `steps` shares.
    #[inline]
    pub(crate) fn seek(
        &mut self,
        (first, len): (usize, usize),
        count: usize,
        steps: usize,
    ) -> usize {
        self.first = first;
        if count >= PREFETCH_FROM {
            let outputs = self
                .outputs
                .iter()
                .map(|output| Stream { data: output.data, stride: output.stride });
            // Records that lie far apart are mostly bytes that nobody reads.
            let dense = outputs
                .chain(self.inputs.iter().copied())
                .filter(|stream| (1..=512).contains(&stream.stride));
            self.prefetch.plan(
                dense.map(|Stream { data, stride }| (data, (first + len) * stride, len * stride)),
                steps,
            );
        }
        (count - first).min(len)
    }

    /// The tile's input from `place` in its first record on, and the stride.
    #[inline(always)]
    pub(crate) fn input(&self, place: Place) -> (&'a [u8], u32) {
        let Stream { data, stride } = self.inputs[place.stream as usize];
        (&data[self.first * stride + place.offset as usize..], stride as u32)
    }

    /// The same, where `place` may also be [`in_output`](Place::in_output).
    #[inline(always)]
    pub(crate) fn input_or_output(&mut self, place: Place) -> (&[u8], u32) {
        let Some(stream) = place.stream.checked_sub(Place::FIRST_OUTPUT as u32) else {
            return self.input(place);
        };
        let (data, stride) = self.output(Place { stream, ..place });
        (data, stride)
    }

    /// The tile's output from `place` in its first record on, and the stride.
    #[inline(always)]
    pub(crate) fn output(&mut self, place: Place) -> (&mut [u8], u32) {
        let StreamMut { data, stride } = &mut self.outputs[place.stream as usize];
        (&mut data[self.first * *stride + place.offset as usize..], *stride as u32)
    }
}

/// The least work that is worth a thread, in bytes moved or their equivalent in time.
const THREAD_WORK: usize = 2 << 20;

/// Calls `work` with checked buffers and their vertex count: once, or for a share on each of several
/// threads if `count` vertices at `cost` bytes each are worth it. `join` combines the results.
#[inline]
pub(crate) fn share<R: Send>(
    cpu: Cpu,
    (inputs, outputs): (&[Stream<'_>], &mut [StreamMut<'_>]),
    (count, cost): (usize, usize),
    work: impl Fn(&mut Buffers<'_, '_>, usize) -> R + Sync,
    join: impl Fn(R, R) -> R,
) -> R {
    let parts = cpu.parts(count.saturating_mul(cost), THREAD_WORK);
    if parts == 1 {
        return work(&mut Buffers::new(inputs, outputs), count);
    }
    let each = count.div_ceil(parts).next_multiple_of(TILE);
    let mut shares: Vec<_> = (0..count).step_by(each).map(|first| (first, Vec::new())).collect();
    for StreamMut { data, stride } in outputs {
        let mut pieces = data.chunks_mut(each.saturating_mul(*stride).max(1));
        for (_, outputs) in &mut shares {
            outputs.push(StreamMut { data: pieces.next().unwrap_or_default(), stride: *stride });
        }
    }
    let results = side_by_side(shares, |(first, mut outputs)| {
        let inputs: Vec<_> = inputs.iter().map(|input| input.skip(first)).collect();
        work(&mut Buffers::new(&inputs, &mut outputs), each.min(count - first))
    });
    results.into_iter().reduce(join).expect("work that is worth sharing has a share")
}

//! One attribute of many vertices, as floats.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::plan::{FILL, Slot};
use super::{BufferError, Repack, Rounding, Stream, StreamMut, number};
use crate::layout::{ElementType, Format};

/// A view of one attribute in a buffer, read as floats.
///
/// Reading takes `N` components, from 1 to 4. Those that the type lacks come from (0, 0, 0, 1).
///
/// ```
/// use fvf::ElementType;
/// use fvf::codec::{Attribute, Stream};
///
/// let bytes = [0_u8, 51, 255, 255, 9, 9, 9, 9, 255, 0, 0, 0];
/// let weights = Attribute::new(Stream::new(&bytes, 8), ElementType::UByte4N, 2)?;
/// assert_eq!(weights.to_vec::<2>(), [[0.0, 0.2], [1.0, 0.0]]);
/// assert_eq!(weights.get(0), Some([0.0, 0.2, 1.0, 1.0]));
/// # Ok::<(), fvf::codec::BufferError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    stream: Stream<'a>,
    format: Format,
    count: usize,
}

impl<'a> Attribute<'a> {
    /// `count` values in `format`, one at the start of each record of `stream`.
    pub fn new(
        stream: Stream<'a>,
        format: impl Into<Format>,
        count: usize,
    ) -> Result<Self, BufferError> {
        let format = format.into();
        stream.check(0, format.size(), count)?;
        Ok(Self { stream, format, count })
    }

    /// How the values are stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The stored bytes of one value, or `None` past the end.
    pub fn bytes(&self, vertex: usize) -> Option<&'a [u8]> {
        (vertex < self.count).then(|| &self.stream.skip(vertex).data[..self.format.size()])
    }

    /// One value, or `None` past the end. For many, [`read_into`](Self::read_into) is far faster.
    pub fn get(&self, vertex: usize) -> Option<[f32; 4]> {
        let (words, _) = self.bytes(vertex)?.as_chunks();
        let mut value = FILL;
        for (component, field) in value.iter_mut().zip(self.format.fields()) {
            let word = u32::from_le_bytes(words[usize::from(field.word)]);
            *component = dispatch!(Level::baseline(), simd => {
                number::decode(simd, field, Rounding::Nearest, SimdBase::splat(simd, word)).as_slice()[0]
            });
        }
        Some(value)
    }

    /// Decodes every value into `values`, which must have one entry for each.
    pub fn read_into<const N: usize>(&self, values: &mut [[f32; N]]) -> Result<(), BufferError> {
        one_each(values.len(), self.count)?;
        let plan = Repack::between(
            [(floats::<N>(), Some(Slot::alone(0, self.format)))],
            Rounding::Nearest,
        );
        plan.run(
            &[self.stream],
            &mut [StreamMut::new(values.as_flattened_mut(), 4 * N)],
            self.count,
        )
    }

    /// Every value, decoded.
    pub fn to_vec<const N: usize>(&self) -> Vec<[f32; N]> {
        let mut values = vec![[0.0; N]; self.count];
        self.read_into(&mut values).expect("the lengths were checked");
        values
    }
}

/// A view of one attribute in a buffer, written from floats. No other byte is touched.
#[derive(Debug)]
pub struct AttributeMut<'a> {
    stream: StreamMut<'a>,
    format: Format,
    count: usize,
}

impl<'a> AttributeMut<'a> {
    /// `count` values in `format`, one at the start of each record of `stream`.
    pub fn new(
        stream: StreamMut<'a>,
        format: impl Into<Format>,
        count: usize,
    ) -> Result<Self, BufferError> {
        let format = format.into();
        Stream { data: stream.data, stride: stream.stride }.check(0, format.size(), count)?;
        Ok(Self { stream, format, count })
    }

    /// Encodes `values`, one for each vertex. Components past `N` are taken from (0, 0, 0, 1).
    pub fn write<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        rounding: Rounding,
    ) -> Result<(), BufferError> {
        one_each(values.len(), self.count)?;
        let plan = Repack::between([(Slot::alone(0, self.format), Some(floats::<N>()))], rounding);
        plan.run(
            &[Stream::new(values.as_flattened(), 4 * N)],
            std::slice::from_mut(&mut self.stream),
            self.count,
        )
    }
}

fn floats<const N: usize>() -> Slot {
    Slot::alone(
        0,
        const { ElementType::floats(N).expect("an attribute has one to four components").format() },
    )
}

fn one_each(values: usize, vertices: usize) -> Result<(), BufferError> {
    if values == vertices { Ok(()) } else { Err(BufferError::WrongCount { values, vertices }) }
}

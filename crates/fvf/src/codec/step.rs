//! The steps that carry a tile between buffers and columns, and the loop that runs them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::records::{WIDEST, copy, gather, scatter};
use super::stream::Buffers;
use super::word::{Word, pack, unpack};
use crate::tile::{Col, Tile, UsesColumns};

/// A byte offset within the records of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) stream: u32,
    pub(crate) offset: u32,
}

impl Place {
    /// Stream numbers from this one on stand for the output streams, read before they are written.
    pub(crate) const FIRST_OUTPUT: usize = crate::Layout::MAX_ELEMENTS;

    /// The same place in the output, as one to gather from.
    pub(crate) fn in_output(self) -> Self {
        Self { stream: self.stream + Self::FIRST_OUTPUT as u32, ..self }
    }

    /// The place `words` words further on.
    pub(crate) fn after(self, words: usize) -> Self {
        Self { offset: self.offset + 4 * words as u32, ..self }
    }
}

/// One pass over a tile. Of each array of columns, only as many count as there are words or fields.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// Up to eight words of each input record go to columns.
    Gather { from: Place, words: usize, into: [Col; WIDEST] },
    /// The fields of a column of words become floats.
    Unpack { word: Word, from: Col, into: [Col; 4] },
    /// A column is set to one value.
    Fill { bits: u32, into: Col },
    /// Columns of floats become the fields of a column of words.
    Pack { word: Word, from: [Col; 4], into: Col },
    /// Up to eight columns go to each output record.
    Scatter { from: [Col; WIDEST], words: usize, to: Place },
    /// Up to eight words go unchanged from each input record to its output record.
    Copy { from: Place, words: usize, to: Place },
}

impl UsesColumns for Step {
    fn columns(&mut self, visit: &mut impl FnMut(&mut Col)) {
        match self {
            Self::Gather { words, into: cols, .. } | Self::Scatter { words, from: cols, .. } => {
                cols[..*words].iter_mut().for_each(visit);
            }
            Self::Unpack { word, from: packed, into: fields }
            | Self::Pack { word, from: fields, into: packed } => {
                fields[..word.len()].iter_mut().chain([packed]).for_each(visit);
            }
            Self::Fill { into, .. } => visit(into),
            Self::Copy { .. } => {}
        }
    }
}

/// Calls the instance of `$kernel` that moves `$words` words.
macro_rules! by_width {
    ($words:ident, $kernel:ident $arguments:tt) => {
        by_width!($words, $kernel $arguments, 1 2 3 4 5 6 7)
    };
    ($words:ident, $kernel:ident $arguments:tt, $($width:literal)+) => {
        match $words {
            $($width => $kernel::<S, $width> $arguments,)+
            _ => $kernel::<S, WIDEST> $arguments,
        }
    };
}

/// Runs `steps` on the vertices of `tile`, which start at record [`Buffers::first`].
#[simd]
pub(crate) fn run<S: Simd>(
    simd: S,
    steps: &[Step],
    tile: &mut Tile<'_>,
    buffers: &mut Buffers<'_, '_>,
) {
    for step in steps {
        buffers.prefetch.advance(simd);
        match *step {
            Step::Gather { from, words, ref into } => {
                let (data, stride) = buffers.input_or_output(from);
                by_width!(words, gather(simd, tile.borrow(), data, stride, into));
            }
            Step::Unpack { word, from, into } => unpack(simd, tile.borrow(), word, from, into),
            Step::Fill { bits, into } => {
                for group in tile.groups::<S>() {
                    tile.set_words::<S>(into, group, S::u32s::splat(simd, bits));
                }
            }
            Step::Pack { word, from, into } => pack(simd, tile.borrow(), word, from, into),
            Step::Scatter { ref from, words, to } => {
                let (data, stride) = buffers.output(to);
                by_width!(words, scatter(simd, tile.borrow(), from, data, stride));
            }
            Step::Copy { from, words, to } => {
                let ((from, from_stride), (to, to_stride)) =
                    (buffers.input(from), buffers.output(to));
                by_width!(words, copy(simd, tile.len, from, from_stride, to, to_stride));
            }
        }
    }
}

//! The steps that carry a tile between buffers and columns, and the loop that runs them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::records::{copy, gather, scatter};
use super::stream::Buffers;
use super::word::{Word, pack, unpack};
use crate::tile::{Col, Tile, UsesColumns};

/// A byte offset within the records of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) stream: u32,
    pub(crate) offset: u32,
}

impl Place {
    /// The place `words` words further on.
    pub(crate) fn after(self, words: usize) -> Self {
        Self { offset: self.offset + 4 * words as u32, ..self }
    }
}

/// One pass over a tile. Of each `[Col; 4]`, only as many count as there are words or fields.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// One to four words of each input record go to columns.
    Gather { from: Place, words: usize, into: [Col; 4] },
    /// The fields of a column of words become floats.
    Unpack { word: Word, from: Col, into: [Col; 4] },
    /// A column is set to one value.
    Fill { bits: u32, into: Col },
    /// Columns of floats become the fields of a column of words.
    Pack { word: Word, from: [Col; 4], into: Col },
    /// One to four columns go to each output record.
    Scatter { from: [Col; 4], words: usize, to: Place },
    /// Words go unchanged from each input record to its output record: one to four, or eight.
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

/// Runs `steps` on the vertices of `tile`, which start at record [`Buffers::first`].
#[simd]
pub(crate) fn run<S: Simd>(
    simd: S,
    steps: &[Step],
    tile: &mut Tile<'_>,
    buffers: &mut Buffers<'_, '_>,
) {
    // A tile of its own lets the compiler keep the pointer and the lengths in registers.
    let tile = &mut Tile { columns: &mut *tile.columns, len: tile.len };
    for step in steps {
        buffers.prefetch.advance(simd);
        match *step {
            Step::Gather { from, words, into } => {
                let records = buffers.input(from);
                match words {
                    1 => gather::<S, 1>(simd, tile, records, into),
                    2 => gather::<S, 2>(simd, tile, records, into),
                    3 => gather::<S, 3>(simd, tile, records, into),
                    _ => gather::<S, 4>(simd, tile, records, into),
                }
            }
            Step::Unpack { word, from, into } => unpack(simd, tile, word, from, into),
            Step::Fill { bits, into } => {
                for group in tile.groups::<S>() {
                    tile.set_words::<S>(into, group, S::u32s::splat(simd, bits));
                }
            }
            Step::Pack { word, from, into } => pack(simd, tile, word, from, into),
            Step::Scatter { from, words, to } => {
                let records = buffers.output(to);
                match words {
                    1 => scatter::<S, 1>(simd, tile, from, records),
                    2 => scatter::<S, 2>(simd, tile, from, records),
                    3 => scatter::<S, 3>(simd, tile, from, records),
                    _ => scatter::<S, 4>(simd, tile, from, records),
                }
            }
            Step::Copy { from, words, to } => {
                let (from, to) = (buffers.input(from), buffers.output(to));
                match words {
                    1 => copy::<1>(tile.len, from, to),
                    2 => copy::<2>(tile.len, from, to),
                    3 => copy::<3>(tile.len, from, to),
                    4 => copy::<4>(tile.len, from, to),
                    _ => copy::<8>(tile.len, from, to),
                }
            }
        }
    }
}

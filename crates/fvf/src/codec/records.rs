//! Up to four words of each record of a tile: into columns, out of columns, or straight across.

use fearless_simd::prelude::*;
use fearless_simd::u32x4;

use crate::tile::{Col, Tile, from_blocks, to_blocks, transpose};

/// Reads `WORDS` words at the start of each record into columns.
#[inline(always)]
pub(super) fn gather<S: Simd, const WORDS: usize>(
    simd: S,
    tile: &mut Tile<'_>,
    (data, stride): (&[u8], u32),
    into: [Col; 4],
) {
    let (lanes, stride) = (S::u32s::LEN, stride as usize);
    for group in tile.groups::<S>() {
        let last = (tile.len - group * lanes).min(lanes) - 1;
        let records = &data[group * lanes * stride..];
        let columns = if last == lanes - 1 {
            // One bounds check for the whole group.
            let records = &records[..(lanes - 1) * stride + 4 * WORDS];
            gather_group(
                simd,
                #[inline(always)]
                |n| load::<S, WORDS>(simd, records, n * stride),
            )
        } else {
            gather_group(
                simd,
                #[inline(always)]
                |n| load::<S, WORDS>(simd, records, n.min(last) * stride),
            )
        };
        for word in 0..WORDS {
            tile.set_words::<S>(into[word], group, columns[word]);
        }
    }
}

#[inline(always)]
fn gather_group<S: Simd>(simd: S, record: impl Fn(usize) -> u32x4<S>) -> [S::u32s; 4] {
    let rows = [
        from_blocks(
            simd,
            #[inline(always)]
            |b| record(4 * b),
        ),
        from_blocks(
            simd,
            #[inline(always)]
            |b| record(4 * b + 1),
        ),
        from_blocks(
            simd,
            #[inline(always)]
            |b| record(4 * b + 2),
        ),
        from_blocks(
            simd,
            #[inline(always)]
            |b| record(4 * b + 3),
        ),
    ];
    transpose(simd, rows)
}

/// Writes `WORDS` columns to the start of each record.
#[inline(always)]
pub(super) fn scatter<S: Simd, const WORDS: usize>(
    simd: S,
    tile: &Tile<'_>,
    from: [Col; 4],
    (data, stride): (&mut [u8], u32),
) {
    let (lanes, stride) = (S::u32s::LEN, stride as usize);
    for group in tile.groups::<S>() {
        let len = (tile.len - group * lanes).min(lanes);
        let mut columns = [S::u32s::splat(simd, 0); 4];
        for word in 0..WORDS {
            columns[word] = tile.words(simd, from[word], group);
        }
        let records = &mut data[group * lanes * stride..];
        if len == lanes {
            let records = &mut records[..(lanes - 1) * stride + 4 * WORDS];
            scatter_group(
                simd,
                columns,
                #[inline(always)]
                |n, block| store::<S, WORDS>(block, records, n * stride),
            );
        } else {
            scatter_group(
                simd,
                columns,
                #[inline(always)]
                |n, block| {
                    if n < len {
                        store::<S, WORDS>(block, records, n * stride);
                    }
                },
            );
        }
    }
}

#[inline(always)]
fn scatter_group<S: Simd>(simd: S, columns: [S::u32s; 4], mut record: impl FnMut(usize, u32x4<S>)) {
    let rows = transpose(simd, columns);
    for (j, row) in rows.into_iter().enumerate() {
        to_blocks(
            simd,
            row,
            #[inline(always)]
            |b, block| record(4 * b + j, block),
        );
    }
}

/// Copies `WORDS` words from the start of each of `len` records to the start of another's.
#[inline(always)]
pub(super) fn copy<const WORDS: usize>(
    len: usize,
    (from, from_stride): (&[u8], u32),
    (to, to_stride): (&mut [u8], u32),
) {
    const RUN: usize = 4;
    let (size, from_stride, to_stride) = (4 * WORDS, from_stride as usize, to_stride as usize);
    for first in (0..len / RUN).map(|run| run * RUN) {
        let from = &from[first * from_stride..][..(RUN - 1) * from_stride + size];
        let to = &mut to[first * to_stride..][..(RUN - 1) * to_stride + size];
        for n in 0..RUN {
            to[n * to_stride..n * to_stride + size]
                .copy_from_slice(&from[n * from_stride..n * from_stride + size]);
        }
    }
    for n in len / RUN * RUN..len {
        to[n * to_stride..][..size].copy_from_slice(&from[n * from_stride..][..size]);
    }
}

#[inline(always)]
fn load<S: Simd, const WORDS: usize>(simd: S, data: &[u8], at: usize) -> u32x4<S> {
    let mut block = [0u32; 4];
    bytemuck::bytes_of_mut(&mut block)[..4 * WORDS].copy_from_slice(&data[at..at + 4 * WORDS]);
    block.simd_into(simd)
}

#[inline(always)]
fn store<S: Simd, const WORDS: usize>(block: u32x4<S>, data: &mut [u8], at: usize) {
    data[at..at + 4 * WORDS].copy_from_slice(&bytemuck::bytes_of(block.as_array())[..4 * WORDS]);
}

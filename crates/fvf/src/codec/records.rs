//! Up to eight words of each record of a tile: into columns, out of columns, or straight across.

use fearless_simd::prelude::*;
use fearless_simd::u32x4;
use fearless_simd_macros::simd;

use crate::tile::{Col, GROUP, Tile, block, from_blocks, transpose, unrolled};

/// The most words that one pass moves.
pub(super) const WIDEST: usize = 8;

/// Reads `WORDS` words at the start of each record into columns.
#[simd]
pub(super) fn gather<S: Simd, const WORDS: usize>(
    simd: S,
    mut tile: Tile<'_>,
    data: &[u8],
    stride: u32,
    into: &[Col; WIDEST],
) {
    let (lanes, stride, into) = (S::u32s::LEN, stride as usize, tile.checked::<WORDS>(into));
    let whole = tile.whole_groups::<S>();
    for group in 0..whole {
        // One bounds check serves the whole group.
        let records = &data[group * lanes * stride..][..(lanes - 1) * stride + 4 * WORDS];
        gather_group::<S, WORDS>(simd, &mut tile, records, stride, into, group);
    }
    if whole < tile.groups::<S>().end {
        let mut padded = [[0u32; WORDS]; GROUP];
        let padded = bytemuck::bytes_of_mut(&mut padded);
        copy_records::<WORDS>(
            tile.len % lanes,
            (&data[whole * lanes * stride..], stride),
            (padded, 4 * WORDS),
        );
        gather_group::<S, WORDS>(simd, &mut tile, padded, 4 * WORDS, into, whole);
    }
}

#[inline(always)]
fn gather_group<S: Simd, const WORDS: usize>(
    simd: S,
    tile: &mut Tile<'_>,
    records: &[u8],
    stride: usize,
    into: [Col; WORDS],
    group: usize,
) {
    unrolled(
        WORDS.div_ceil(4),
        #[inline(always)]
        |quad| {
            let words = (WORDS - 4 * quad).min(4);
            let mut rows = [S::u32s::splat(simd, 0); 4];
            unrolled(
                4,
                #[inline(always)]
                |j| {
                    rows[j] = from_blocks(
                        simd,
                        #[inline(always)]
                        |b| {
                            let (mut block, at) = ([0u32; 4], (4 * b + j) * stride + 16 * quad);
                            bytemuck::bytes_of_mut(&mut block)[..4 * words]
                                .copy_from_slice(&records[at..at + 4 * words]);
                            u32x4::simd_from(simd, block)
                        },
                    );
                },
            );
            let columns = transpose(simd, rows);
            unrolled(
                words,
                #[inline(always)]
                |n| tile.set_words::<S>(into[4 * quad + n], group, columns[n]),
            );
        },
    );
}

/// Writes `WORDS` columns to the start of each record.
#[simd]
pub(super) fn scatter<S: Simd, const WORDS: usize>(
    simd: S,
    tile: Tile<'_>,
    from: &[Col; WIDEST],
    data: &mut [u8],
    stride: u32,
) {
    let (lanes, stride, from) = (S::u32s::LEN, stride as usize, tile.checked::<WORDS>(from));
    let whole = tile.whole_groups::<S>();
    for group in 0..whole {
        let records = &mut data[group * lanes * stride..][..(lanes - 1) * stride + 4 * WORDS];
        scatter_group::<S, WORDS>(simd, &tile, from, group, records, stride);
    }
    if whole < tile.groups::<S>().end {
        let mut padded = [[0u32; WORDS]; GROUP];
        let padded = bytemuck::bytes_of_mut(&mut padded);
        scatter_group::<S, WORDS>(simd, &tile, from, whole, padded, 4 * WORDS);
        copy_records::<WORDS>(
            tile.len % lanes,
            (padded, 4 * WORDS),
            (&mut data[whole * lanes * stride..], stride),
        );
    }
}

#[inline(always)]
fn scatter_group<S: Simd, const WORDS: usize>(
    simd: S,
    tile: &Tile<'_>,
    from: [Col; WORDS],
    group: usize,
    records: &mut [u8],
    stride: usize,
) {
    let mut rows = [[S::u32s::splat(simd, 0); 4]; 2];
    unrolled(
        WORDS.div_ceil(4),
        #[inline(always)]
        |quad| {
            unrolled(
                (WORDS - 4 * quad).min(4),
                #[inline(always)]
                |n| rows[quad][n] = tile.words(simd, from[4 * quad + n], group),
            );
            rows[quad] = transpose(simd, rows[quad]);
        },
    );
    if WORDS == 4 && stride == 16 {
        // Records that touch are stored a whole vector at a time.
        let each = S::u32s::LEN / 4;
        return unrolled(
            4,
            #[inline(always)]
            |n| {
                let vector = from_blocks(
                    simd,
                    #[inline(always)]
                    |b| block(simd, rows[0][(each * n + b) % 4], (each * n + b) / 4),
                );
                records[16 * each * n..][..16 * each]
                    .copy_from_slice(bytemuck::cast_slice(vector.as_slice()));
            },
        );
    }
    // Record by record, since stores to one cache line are committed together.
    unrolled(
        S::u32s::LEN / 4,
        #[inline(always)]
        |b| {
            unrolled(
                4,
                #[inline(always)]
                |j| {
                    let at = (4 * b + j) * stride;
                    let record = block(simd, rows[0][j], b).combine(block(simd, rows[1][j], b));
                    records[at..at + 4 * WORDS]
                        .copy_from_slice(&bytemuck::bytes_of(record.as_array())[..4 * WORDS]);
                },
            );
        },
    );
}

/// Copies `WORDS` words from the start of each of `len` records to the start of another's.
#[simd]
pub(super) fn copy<S: Simd, const WORDS: usize>(
    _: S,
    len: usize,
    from: &[u8],
    from_stride: u32,
    to: &mut [u8],
    to_stride: u32,
) {
    const RUN: usize = 4;
    let (from_stride, to_stride, whole) =
        (from_stride as usize, to_stride as usize, len / RUN * RUN);
    for first in (0..len / RUN).map(|run| run * RUN) {
        let from = &from[first * from_stride..][..(RUN - 1) * from_stride + 4 * WORDS];
        let to = &mut to[first * to_stride..][..(RUN - 1) * to_stride + 4 * WORDS];
        copy_records::<WORDS>(RUN, (from, from_stride), (to, to_stride));
    }
    if whole < len {
        copy_records::<WORDS>(
            len - whole,
            (&from[whole * from_stride..], from_stride),
            (&mut to[whole * to_stride..], to_stride),
        );
    }
}

#[inline(always)]
fn copy_records<const WORDS: usize>(
    len: usize,
    (from, from_stride): (&[u8], usize),
    (to, to_stride): (&mut [u8], usize),
) {
    for (from_at, to_at) in (0..len).map(|n| (n * from_stride, n * to_stride)) {
        to[to_at..to_at + 4 * WORDS].copy_from_slice(&from[from_at..from_at + 4 * WORDS]);
    }
}

//! Reads the table at a different row for each vertex.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16};
use fearless_simd_macros::simd;

use crate::program::pass::{Lookup, WINDOW};
use crate::tile::{Col, TILE, Tile, array, from_blocks, positive_part, transpose, unrolled};

/// The floats that a lookup can reach for one vertex.
type Window = [f32; 4 * WINDOW];

/// The vertices that go through each phase together. One group alone would mostly wait for its own
/// stores.
const BATCH: usize = 32;

/// The window at row `index + first` of a table that has [`WINDOW`] rows of zeros on each side.
#[inline(always)]
pub(super) fn window(table: &[[f32; 4]], index: f32, first: usize) -> &Window {
    let row = ((index + (first + WINDOW) as f32) as u32).min((table.len() - WINDOW) as u32);
    window_at(table, 4 * row)
}

#[inline(always)]
fn window_at(table: &[[f32; 4]], float: u32) -> &Window {
    let (floats, float) = (table.as_flattened(), float as usize);
    // Said this way, it is one comparison.
    assert!(floats.len() >= 4 * WINDOW && float <= floats.len() - 4 * WINDOW);
    floats[float..].first_chunk().expect("the table is padded")
}

/// The first float of each vertex's window in the padded table. An index far outside finds zeros.
#[inline(always)]
fn starts<S: Simd>(
    simd: S,
    tile: &Tile<'_>,
    (index, first): (Col, usize),
    table: &[[f32; 4]],
    batch: usize,
) -> [u32; BATCH] {
    let last = (table.len() - WINDOW) as f32;
    let mut starts = [0; BATCH];
    for (group, starts) in groups::<S>(batch).zip(starts.chunks_exact_mut(S::u32s::LEN)) {
        let row = tile.floats(simd, index, group) + (first + WINDOW) as f32;
        let row: S::i32s = positive_part(simd, row).min(last).to_int();
        (row.bitcast::<S::u32s>() << 2).store_slice(starts);
    }
    starts
}

/// The groups of a batch. The remainder only tells the compiler that they lie within a column.
#[inline(always)]
fn groups<S: Simd>(batch: usize) -> Range<usize> {
    let (batch, each) = (batch % (TILE / BATCH), BATCH / S::u32s::LEN);
    batch * each..(batch + 1) * each
}

/// Each batch, with how many of its groups hold vertices.
#[inline(always)]
fn batches<S: Simd>(tile: &Tile<'_>) -> impl Iterator<Item = (usize, usize)> + use<S> {
    let (groups, each) = (tile.groups::<S>().end, BATCH / S::u32s::LEN);
    (0..groups.div_ceil(each)).map(move |batch| (batch, each.min(groups - batch * each)))
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, lookup: &Lookup, tile: Tile<'_>, table: &[[f32; 4]]) {
    let wide = lookup.rows.last().is_some_and(|&(row, _)| row >= WINDOW / 2);
    macro_rules! blend {
        ($terms:literal) => {
            if wide {
                blend::<S, $terms, 2>(simd, lookup, tile, table)
            } else {
                blend::<S, $terms, 1>(simd, lookup, tile, table)
            }
        };
    }
    match lookup.weights.len() {
        0 => plain(simd, lookup, tile, table),
        1 => blend!(1),
        2 => blend!(2),
        3 => blend!(3),
        _ => blend!(4),
    }
}

#[simd]
fn plain<S: Simd>(simd: S, lookup: &Lookup, mut tile: Tile<'_>, table: &[[f32; 4]]) {
    let mut windows = [window_at(table, 0); BATCH];
    for (batch, len) in batches::<S>(&tile) {
        let starts = starts(simd, &tile, (lookup.indices[0], lookup.first), table, batch);
        for vertex in 0..BATCH.min(len * S::f32s::LEN) {
            windows[vertex] = window_at(table, starts[vertex]);
        }
        to_columns(
            simd,
            lookup,
            &mut tile,
            (batch, len),
            #[inline(always)]
            |vertex| windows[vertex].as_chunks().0,
        );
    }
}

/// Blends each vertex's `TERMS` windows while they are still rows, of `HALVES` times four rows,
/// which leaves only one result to transpose.
#[simd]
fn blend<S: Simd, const TERMS: usize, const HALVES: usize>(
    simd: S,
    lookup: &Lookup,
    mut tile: Tile<'_>,
    table: &[[f32; 4]],
) {
    #[repr(align(64))]
    struct Blended<const HALVES: usize>([[[f32; 16]; HALVES]; BATCH]);

    let (indices, weights) =
        (tile.checked::<TERMS>(&lookup.indices), tile.checked::<TERMS>(&lookup.weights));
    let Blended(blended) = &mut Blended([[[0.0; 16]; HALVES]; BATCH]);
    for (batch, len) in batches::<S>(&tile) {
        let at: [_; TERMS] = array(
            #[inline(always)]
            |term| starts(simd, &tile, (indices[term], lookup.first), table, batch),
        );
        let first = groups::<S>(batch).start * S::f32s::LEN;
        for vertex in 0..BATCH.min(len * S::f32s::LEN) {
            let mut sums = [f32x16::splat(simd, 0.0); HALVES];
            unrolled(
                TERMS,
                #[inline(always)]
                |term| {
                    let weight =
                        f32::from_bits(tile.columns[weights[term] as usize].0[first + vertex]);
                    let (halves, _) = window_at(table, at[term][vertex]).as_chunks::<16>();
                    unrolled(
                        HALVES,
                        #[inline(always)]
                        |half| {
                            let product = f32x16::load_array_ref(simd, &halves[half]) * weight;
                            sums[half] = if term == 0 { product } else { sums[half] + product };
                        },
                    );
                },
            );
            unrolled(
                HALVES,
                #[inline(always)]
                |half| sums[half].store_array(&mut blended[vertex][half]),
            );
        }
        to_columns(
            simd,
            lookup,
            &mut tile,
            (batch, len),
            #[inline(always)]
            |vertex| blended[vertex].as_flattened().as_chunks().0,
        );
    }
}

/// Transposes the wanted rows of each vertex into their columns, for `len` groups of a batch.
#[inline(always)]
fn to_columns<'w, S: Simd>(
    simd: S,
    lookup: &Lookup,
    tile: &mut Tile<'_>,
    (batch, len): (usize, usize),
    rows: impl Fn(usize) -> &'w [[f32; 4]],
) {
    for &(row, ref into) in &lookup.rows {
        let into = tile.checked::<4>(into);
        for (n, group) in groups::<S>(batch).enumerate().take(len) {
            let blocks = array(
                #[inline(always)]
                |j| {
                    from_blocks(
                        simd,
                        #[inline(always)]
                        |b| {
                            f32x4::load_array_ref(simd, &rows(n * S::u32s::LEN + 4 * b + j)[row])
                                .bitcast()
                        },
                    )
                },
            );
            let columns = transpose(simd, blocks);
            unrolled(
                4,
                #[inline(always)]
                |k| tile.set_words::<S>(into[k], group, columns[k]),
            );
        }
    }
}

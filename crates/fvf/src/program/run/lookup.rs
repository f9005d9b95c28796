//! Reads the table at a different row for each vertex.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16};
use fearless_simd_macros::simd;

use crate::program::pass::{Lookup, WINDOW};
use crate::tile::{Col, GROUP, Tile, from_blocks, transpose, unrolled};

/// The rows that a lookup can reach for one vertex.
type Window = [[f32; 4]; WINDOW];

/// The window at row `index + first` of a table that has [`WINDOW`] rows of zeros on each side.
#[inline(always)]
pub(super) fn window(table: &[[f32; 4]], index: f32, first: usize) -> &Window {
    window_at(table, (index + (first + WINDOW) as f32) as u32)
}

#[inline(always)]
fn window_at(table: &[[f32; 4]], row: u32) -> &Window {
    let last = table.len().checked_sub(WINDOW).expect("the table is padded");
    table[(row as usize).min(last)..].first_chunk().expect("the row was limited")
}

/// The place in the padded table of each vertex's window. An index far outside finds zeros.
#[inline(always)]
fn rows<S: Simd>(simd: S, tile: &Tile<'_>, index: Col, first: usize, group: usize) -> [u32; GROUP] {
    let (row, zero) =
        (tile.floats(simd, index, group) + (first + WINDOW) as f32, S::f32s::splat(simd, 0.0));
    let row: S::i32s = row.simd_gt(zero).select(row, zero).min((1 << 30) as f32).to_int();
    let mut rows = [0; GROUP];
    row.bitcast::<S::u32s>().store_slice(&mut rows[..S::u32s::LEN]);
    rows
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
    for group in tile.groups::<S>() {
        let rows = rows(simd, &tile, lookup.indices[0], lookup.first, group);
        let mut windows = [window_at(table, 0); GROUP];
        for vertex in 0..S::f32s::LEN {
            windows[vertex] = window_at(table, rows[vertex]);
        }
        to_columns(
            simd,
            lookup,
            &mut tile,
            group,
            #[inline(always)]
            |vertex| windows[vertex],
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
    struct Blended([Window; GROUP]);

    let (indices, weights) =
        (tile.checked::<TERMS>(&lookup.indices), tile.checked::<TERMS>(&lookup.weights));
    let mut blended = Blended([Window::default(); GROUP]);
    for group in tile.groups::<S>() {
        let mut at = [[0; GROUP]; TERMS];
        unrolled(
            TERMS,
            #[inline(always)]
            |term| at[term] = rows(simd, &tile, indices[term], lookup.first, group),
        );
        for (vertex, blended) in blended.0.iter_mut().enumerate().take(S::f32s::LEN) {
            let mut sums = [f32x16::splat(simd, 0.0); HALVES];
            unrolled(
                TERMS,
                #[inline(always)]
                |term| {
                    let weight = f32::from_bits(
                        tile.columns[weights[term] as usize].0[group * S::f32s::LEN + vertex],
                    );
                    let (halves, _) =
                        window_at(table, at[term][vertex]).as_flattened().as_chunks::<16>();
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
            let (halves, _) = blended.as_flattened_mut().as_chunks_mut::<16>();
            unrolled(
                HALVES,
                #[inline(always)]
                |half| sums[half].store_array(&mut halves[half]),
            );
        }
        to_columns(
            simd,
            lookup,
            &mut tile,
            group,
            #[inline(always)]
            |vertex| &blended.0[vertex],
        );
    }
}

/// Transposes the wanted rows of each vertex's window into their columns.
#[inline(always)]
fn to_columns<'w, S: Simd>(
    simd: S,
    lookup: &Lookup,
    tile: &mut Tile<'_>,
    group: usize,
    window: impl Fn(usize) -> &'w Window,
) {
    for &(row, into) in &lookup.rows {
        let mut blocks = [S::u32s::splat(simd, 0); 4];
        unrolled(
            4,
            #[inline(always)]
            |j| {
                blocks[j] = from_blocks(
                    simd,
                    #[inline(always)]
                    |b| f32x4::load_array_ref(simd, &window(4 * b + j)[row % WINDOW]).bitcast(),
                );
            },
        );
        let columns = transpose(simd, blocks);
        unrolled(
            4,
            #[inline(always)]
            |n| tile.set_words::<S>(into[n], group, columns[n]),
        );
    }
}

//! The working memory that every kernel shares.
//!
//! Work is done on a tile of vertices at a time, small enough to stay in the first-level cache.
//! A tile is a set of columns, each holding one 32-bit value for every vertex, so a kernel reads
//! like its scalar formula and uses every SIMD lane whatever the layout.

mod allocate;
mod blocks;
mod clamp;
mod prefetch;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(crate) mod x86;

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;

pub(crate) use allocate::{UsesColumns, allocate};
pub(crate) use blocks::{block, from_blocks, transpose};
pub(crate) use clamp::{at_most, positive_part};
pub(crate) use prefetch::Prefetch;

/// The vertices in a full tile.
pub(crate) const TILE: usize = 128;

/// The most vertices in a group, on any instruction set.
pub(crate) const GROUP: usize = 16;

/// The number of a column.
pub(crate) type Col = u32;

/// One value for each vertex of a tile: a float's bits, or a word as it is stored.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Column(pub(crate) [u32; TILE]);

/// The columns of a tile, and how many vertices they hold at present.
///
/// Kernels work on whole groups, of as many vertices as a vector has lanes. The lanes past the last
/// vertex hold leftovers, which are computed with and never stored.
pub(crate) struct Tile<'a> {
    pub(crate) columns: &'a mut [Column],
    pub(crate) len: usize,
}

impl Tile<'_> {
    /// The same tile, by value: a kernel that owns one keeps its pointer and lengths in registers.
    #[inline(always)]
    pub(crate) fn borrow(&mut self) -> Tile<'_> {
        Tile { columns: self.columns, len: self.len }
    }

    /// The first `N` of `cols`, checked now so that the loop that uses them need not be.
    #[inline(always)]
    pub(crate) fn checked<const N: usize>(&self, cols: &[Col]) -> [Col; N] {
        let cols = *cols.first_chunk().expect("enough columns");
        cols.iter().for_each(|&col: &Col| assert!((col as usize) < self.columns.len()));
        cols
    }

    /// How many groups are full of vertices.
    #[inline(always)]
    pub(crate) fn whole_groups<S: Simd>(&self) -> usize {
        self.len.min(TILE) / S::u32s::LEN
    }

    /// The groups that hold vertices.
    #[inline(always)]
    pub(crate) fn groups<S: Simd>(&self) -> Range<usize> {
        // The `min` tells the compiler that no group lies outside a column.
        0..self.len.min(TILE).div_ceil(S::u32s::LEN)
    }

    #[inline(always)]
    pub(crate) fn words<S: Simd>(&self, simd: S, col: Col, group: usize) -> S::u32s {
        S::u32s::from_slice(
            simd,
            &self.columns[col as usize].0[group * S::u32s::LEN..][..S::u32s::LEN],
        )
    }

    #[inline(always)]
    pub(crate) fn set_words<S: Simd>(&mut self, col: Col, group: usize, words: S::u32s) {
        words
            .store_slice(&mut self.columns[col as usize].0[group * S::u32s::LEN..][..S::u32s::LEN]);
    }

    #[inline(always)]
    pub(crate) fn floats<S: Simd>(&self, simd: S, col: Col, group: usize) -> S::f32s {
        self.words(simd, col, group).bitcast()
    }

    #[inline(always)]
    pub(crate) fn set_floats<S: Simd>(&mut self, col: Col, group: usize, floats: S::f32s) {
        self.set_words::<S>(col, group, floats.bitcast());
    }
}

/// Calls `body` with each number below `count`, which is at most 8, as a constant.
#[inline(always)]
pub(crate) fn unrolled(count: usize, mut body: impl FnMut(usize)) {
    macro_rules! each {
        ($($n:literal)+) => { $(if $n < count { body($n) })+ };
    }
    each!(0 1 2 3 4 5 6 7);
}

/// `array::from_fn` for at most 8 items. That one is not always inlined, and a kernel's closure
/// that is left outside it calls a function for every SIMD instruction.
#[inline(always)]
pub(crate) fn array<T: Copy, const N: usize>(item: impl Fn(usize) -> T) -> [T; N] {
    let mut items = [item(0); N];
    unrolled(
        N - 1,
        #[inline(always)]
        |n| items[n + 1] = item(n + 1),
    );
    items
}

thread_local! {
    static SCRATCH: Cell<Vec<Column>> = const { Cell::new(Vec::new()) };
}

/// Lends `work` an empty tile of `columns` columns.
///
/// The memory belongs to the thread and only ever grows. Clearing a tile on the stack instead would
/// take longer than a small run does.
#[inline]
pub(crate) fn with_tile<R>(columns: usize, work: impl FnOnce(&mut Tile<'_>) -> R) -> R {
    let mut scratch = SCRATCH.take();
    if scratch.len() < columns {
        scratch.resize(columns, Column([0; TILE]));
    }
    let result = work(&mut Tile { columns: &mut scratch, len: 0 });
    SCRATCH.set(scratch);
    result
}

/// Grows this thread's tile now, so that a plan's first run need not.
pub(crate) fn reserve(columns: usize) {
    with_tile(columns, |_| ());
}

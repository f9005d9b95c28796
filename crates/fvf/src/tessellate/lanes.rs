//! What the lanes of a kernel stand for.

use fearless_simd::prelude::*;

use crate::tile::{Col, Column, TILE, array};

/// The lanes of the widest vector.
pub(super) const MAX_LANES: usize = 16;

/// Some vertices to be computed, and their place in the columns.
///
/// They are either many points of one piece, or one point of many pieces. The second keeps every
/// lane busy when pieces have few points. The arithmetic is the same, and so are the bits.
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a> {
    /// The four numbers of each point, from the first lane's on.
    pub(super) points: [&'a [f32]; 4],
    /// The one piece, as a row of the nets' columns. With `None`, each row is its own piece.
    pub(super) piece: Option<usize>,
    /// The row that receives the first lane. Whole groups from there on fit in a column.
    pub(super) row: usize,
    pub(super) len: usize,
}

impl Lanes<'_> {
    /// The first lane of each group.
    #[inline(always)]
    pub(super) fn groups<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.len.min(TILE).div_ceil(S::f32s::LEN)).map(|group| group * S::f32s::LEN)
    }

    /// The points of the group that starts at `lane`.
    #[inline(always)]
    pub(super) fn points<S: Simd>(&self, simd: S, lane: usize) -> [S::f32s; 4] {
        array(
            #[inline(always)]
            |n| match self.piece {
                Some(_) => S::f32s::from_slice(simd, &self.points[n][lane..][..S::f32s::LEN]),
                None => S::f32s::splat(simd, self.points[n][0]),
            },
        )
    }

    /// What the pieces of the group that starts at `lane` have in a column of a net.
    #[inline(always)]
    pub(super) fn control<S: Simd>(&self, simd: S, column: &Column, lane: usize) -> S::f32s {
        match self.piece {
            Some(piece) => broadcast(simd, column, piece),
            None => read(simd, column, self.row + lane),
        }
    }
}

/// A vector of `column` from any row on.
#[inline(always)]
pub(super) fn read<S: Simd>(simd: S, column: &Column, row: usize) -> S::f32s {
    S::u32s::from_slice(simd, &column.0[row..][..S::u32s::LEN]).bitcast()
}

/// One row of `column` in every lane.
#[inline(always)]
pub(super) fn broadcast<S: Simd>(simd: S, column: &Column, row: usize) -> S::f32s {
    S::f32s::splat(simd, f32::from_bits(column.0[row % TILE]))
}

#[inline(always)]
pub(super) fn write<S: Simd>(columns: &mut [Column], col: Col, row: usize, floats: S::f32s) {
    floats.bitcast::<S::u32s>().store_slice(&mut columns[col as usize].0[row..][..S::u32s::LEN]);
}

/// The weights of the corners at a point, in the order of `Surface::corners`.
#[inline(always)]
pub(super) fn corner_weights<T: Copy + std::ops::Mul<Output = T>>(
    rect: bool,
    [a, b, c, d]: [T; 4],
) -> [T; 4] {
    if rect { [a * c, b * c, b * d, a * d] } else { [a, c, b, d] }
}

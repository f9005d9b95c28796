//! Bernstein sums: points on Bézier curves and triangles.
//!
//! This is where edges become watertight. Terms are added in rings, by their highest power. On an
//! edge at most two terms of a ring are not zero, and they are mirror images. Adding two floats
//! does not depend on their order, so the sum is the same from either end of the edge, from any side
//! of a triangle, and from a rectangle.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lanes::{Lanes, broadcast, read, write};
use super::surface::triangular;
use crate::tile::{Col, Column, TILE};

/// The sums that give a set of values at each point.
///
/// A rectangle is summed along u first. On a grid that need not be done again for each row, which
/// leaves a quarter of the work.
#[derive(Clone, Debug, Default)]
pub(super) struct Sums {
    pub(super) u: Vec<Sum>,
    pub(super) v: Vec<Sum>,
    pub(super) triangles: Vec<Sum>,
}

impl Sums {
    /// Takes all of the sums.
    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(&self, simd: S, lanes: &Lanes<'_>, columns: &mut [Column]) {
        if self.triangles.is_empty() {
            evaluate(simd, &self.u, Over::U, lanes, columns);
            evaluate(simd, &self.v, Over::V { phase: lanes.row, period: TILE }, lanes, columns);
        } else {
            evaluate(simd, &self.triangles, Over::Triangle, lanes, columns);
        }
    }
}

/// Nets of one degree, to be summed with the same weights.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub(super) degree: usize,
    /// The first of each net's consecutive columns, and the column for its result.
    pub(super) nets: Vec<(Col, Col)>,
}

impl Sum {
    /// Has `sums` take the net at `from` into the column `into`.
    pub(super) fn add(sums: &mut Vec<Self>, degree: usize, from: Col, into: Col) {
        match sums.iter_mut().find(|sum| sum.degree == degree) {
            Some(sum) => sum.nets.push((from, into)),
            None => sums.push(Self { degree, nets: vec![(from, into)] }),
        }
    }
}

/// What a sum runs over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Over {
    /// A row of a rectangular net.
    U,
    /// The results of the rows. Where u repeats they are kept for one `period` and a vector more,
    /// and the first lane finds its own at row `phase`.
    V { phase: usize, period: usize },
    /// A triangular net.
    Triangle,
}

#[simd]
pub(super) fn evaluate<S: Simd>(
    simd: S,
    sums: &[Sum],
    over: Over,
    lanes: &Lanes<'_>,
    columns: &mut [Column],
) {
    for Sum { degree, nets } in sums {
        match (degree, over == Over::Triangle) {
            (0, _) => nets_of::<S, 0, 1>(simd, nets, over, lanes, columns),
            (1, false) => nets_of::<S, 1, 2>(simd, nets, over, lanes, columns),
            (2, false) => nets_of::<S, 2, 3>(simd, nets, over, lanes, columns),
            (3, false) => nets_of::<S, 3, 4>(simd, nets, over, lanes, columns),
            (4, false) => nets_of::<S, 4, 5>(simd, nets, over, lanes, columns),
            (_, false) => nets_of::<S, 5, 6>(simd, nets, over, lanes, columns),
            (1, true) => nets_of::<S, 1, 3>(simd, nets, over, lanes, columns),
            (2, true) => nets_of::<S, 2, 6>(simd, nets, over, lanes, columns),
            (3, true) => nets_of::<S, 3, 10>(simd, nets, over, lanes, columns),
            (4, true) => nets_of::<S, 4, 15>(simd, nets, over, lanes, columns),
            (_, true) => nets_of::<S, 5, 21>(simd, nets, over, lanes, columns),
        }
    }
}

/// Sums nets of degree `D` that have `N` control points each.
#[simd]
fn nets_of<S: Simd, const D: usize, const N: usize>(
    simd: S,
    nets: &[(Col, Col)],
    over: Over,
    lanes: &Lanes<'_>,
    columns: &mut [Column],
) {
    let curve = N == D + 1;
    let [a, b, c, d] = lanes.points;
    let lanes = &Lanes {
        points: if curve && over != Over::U { [c, d, d, d] } else { [a, b, c, c] },
        ..*lanes
    };
    match (lanes.piece, over) {
        (None, _) => {
            let weights = weights::<S, D, N>(simd, lanes.points(simd, 0));
            for row in lanes.groups::<S>().map(|lane| lanes.row + lane) {
                sum::<S, D, N>(
                    nets,
                    &weights,
                    columns,
                    row,
                    #[inline(always)]
                    |column| read(simd, column, row),
                );
            }
        }
        (Some(_), Over::V { mut phase, period }) if curve => {
            let step = if period > S::f32s::LEN { S::f32s::LEN } else { S::f32s::LEN % period };
            for lane in lanes.groups::<S>() {
                let weights = weights::<S, D, N>(simd, lanes.points(simd, lane));
                sum::<S, D, N>(
                    nets,
                    &weights,
                    columns,
                    lanes.row + lane,
                    #[inline(always)]
                    |column| read(simd, column, phase),
                );
                phase = if phase + step < period { phase + step } else { phase + step - period };
            }
        }
        (Some(piece), _) => {
            for lane in lanes.groups::<S>() {
                let weights = weights::<S, D, N>(simd, lanes.points(simd, lane));
                sum::<S, D, N>(
                    nets,
                    &weights,
                    columns,
                    lanes.row + lane,
                    #[inline(always)]
                    |column| broadcast(simd, column, piece),
                );
            }
        }
    }
}

#[inline(always)]
fn sum<S: Simd, const D: usize, const N: usize>(
    nets: &[(Col, Col)],
    weights: &[S::f32s; N],
    columns: &mut [Column],
    row: usize,
    control: impl Fn(&Column) -> S::f32s,
) {
    let terms = const { terms::<D, N>() };
    for &(from, into) in nets {
        let net = &columns[from as usize..][..N];
        let (mut outer, mut ring) = (None, weights[0] * control(&net[terms[0].control]));
        for n in 1..N {
            let term = weights[n] * control(&net[terms[n].control]);
            if terms[n].ring == terms[n - 1].ring {
                ring += term;
            } else {
                (outer, ring) = (Some(add::<S>(outer, ring)), term);
            }
        }
        write::<S>(columns, into, row, add::<S>(outer, ring));
    }
}

#[inline(always)]
fn add<S: Simd>(sum: Option<S::f32s>, term: S::f32s) -> S::f32s {
    if let Some(sum) = sum { sum + term } else { term }
}

/// The weight of each of [`terms`].
#[inline(always)]
fn weights<S: Simd, const D: usize, const N: usize>(simd: S, point: [S::f32s; 4]) -> [S::f32s; N] {
    let mut powers = [[S::f32s::splat(simd, 1.0); 3]; 6];
    for power in 1..=D {
        for axis in 0..3 {
            powers[power][axis] = powers[power - 1][axis] * point[axis];
        }
    }
    let (terms, mut weights) = (const { terms::<D, N>() }, [powers[0][0]; N]);
    for n in 0..N {
        let [i, j, k] = terms[n].powers;
        weights[n] = powers[i][0] * powers[j][1] * powers[k][2] * terms[n].coefficient;
    }
    weights
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) control: usize,
    pub(super) powers: [usize; 3],
    pub(super) coefficient: f32,
    /// The highest of `powers`.
    pub(super) ring: usize,
}

/// The terms of a curve or a triangle, from the outermost ring inwards.
pub(super) const fn terms<const D: usize, const N: usize>() -> [Term; N] {
    const FACTORIAL: [usize; 6] = [1, 1, 2, 6, 24, 120];
    let mut terms = [Term { control: 0, powers: [0; 3], coefficient: 0.0, ring: 0 }; N];
    let (mut control, mut row) = (0, 0);
    while control < N {
        if N == D + 1 {
            row = control;
        } else if control == triangular(row + 1) {
            row += 1;
        }
        let k = if N == D + 1 { 0 } else { control - triangular(row) };
        let (i, j) = (D - row, row - k);
        let ring = if i >= j && i >= k {
            i
        } else if j >= k {
            j
        } else {
            k
        };
        let coefficient = (FACTORIAL[D] / (FACTORIAL[i] * FACTORIAL[j] * FACTORIAL[k])) as f32;

        let mut place = control;
        while place > 0 && terms[place - 1].ring < ring {
            terms[place] = terms[place - 1];
            place -= 1;
        }
        terms[place] = Term { control, powers: [i, j, k], coefficient, ring };
        control += 1;
    }
    terms
}

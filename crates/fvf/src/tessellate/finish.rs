//! From sums to the values of elements.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Detail;
use super::bernstein::Sums;
use super::lanes::{Lanes, MAX_LANES, corner_weights, read, write};
use super::vector::{Cols, Vector};
use crate::texture::{Filter, Sampler};
use crate::tile::{Col, Column};

/// One pass over the vertices that have just been summed.
#[derive(Clone, Debug)]
pub(super) enum Finish {
    Normalize(Cols),
    /// CROSSUV.
    Cross(Cross),
    /// UV, into two columns.
    Uv {
        spans: [f32; 2],
        into: Col,
    },
    /// Each net of four corners gives the value at the nearest of them.
    Nearest(Vec<(Col, Col)>),
    /// LOOKUP, into four columns.
    Lookup {
        uv: [Col; 2],
        position: Cols,
        factor: Option<Col>,
        detail: Detail,
        into: Col,
    },
    /// LOOKUPPRESAMPLED, into four columns.
    Presampled {
        into: Col,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Cross {
    pub(super) tangents: [Cols; 2],
    pub(super) into: Cols,
    /// The tangents again, in columns of their own, for where the first ones span no plane.
    pub(super) retry: (Sums, [Cols; 2]),
}

/// What some passes need to know of the lanes, besides their points.
pub(super) struct Setting<'a> {
    pub(super) rect: bool,
    pub(super) span: [usize; 2],
    /// The first lane's vertex number, and the step to the next lane's.
    pub(super) vertex: (usize, usize),
    pub(super) map: &'a Sampler<'a>,
}

#[simd]
pub(super) fn finish<S: Simd>(
    simd: S,
    steps: &[Finish],
    lanes: &Lanes<'_>,
    setting: &Setting<'_>,
    columns: &mut [Column],
) {
    for step in steps {
        match *step {
            Finish::Normalize(cols) => {
                for row in lanes.groups::<S>().map(|lane| lanes.row + lane) {
                    Vector::read(simd, columns, cols, row)
                        .normalize(simd)
                        .write(columns, cols, row);
                }
            }
            Finish::Cross(ref step) => cross(simd, step, lanes, setting.rect, columns),
            Finish::Uv { spans, into } => {
                for lane in lanes.groups::<S>() {
                    let [a, b, c, d] = lanes.points(simd, lane);
                    let uv = if setting.rect { [b, d] } else { [c, -a + 1.0] };
                    for axis in 0..2 {
                        let whole = (uv[axis] + setting.span[axis] as f32) / spans[axis];
                        write::<S>(columns, into + axis as Col, lanes.row + lane, whole);
                    }
                }
            }
            Finish::Nearest(ref nets) => nearest(simd, nets, lanes, setting.rect, columns),
            Finish::Lookup { uv, position, factor, ref detail, into } => {
                for row in lanes.groups::<S>().map(|lane| lanes.row + lane) {
                    let mut lod = S::f32s::splat(simd, 0.0);
                    if setting.map.mip_filter != Filter::None {
                        let factor =
                            factor.map_or(lod + 1.0, |col| read(simd, &columns[col as usize], row));
                        lod = level_of_detail(
                            simd,
                            detail,
                            Vector::read(simd, columns, position, row),
                            factor,
                        );
                    }
                    let Vector([u, v, w]) = Vector::read(simd, columns, [uv[0], uv[1], uv[1]], row);
                    for (col, channel) in
                        (into..).zip(setting.map.sample_lanes(simd, [u, v, w, lod]))
                    {
                        write::<S>(columns, col, row, channel);
                    }
                }
            }
            Finish::Presampled { into } => {
                let (first, step) = setting.vertex;
                for lane in lanes.groups::<S>() {
                    for (col, channel) in
                        (into..).zip(setting.map.presampled(simd, first + lane * step, step))
                    {
                        write::<S>(columns, col, lanes.row + lane, channel);
                    }
                }
            }
        }
    }
}

/// The unit normal of two tangents, and where they are too near parallel, or one too short beside
/// the other, for it to be more than rounding.
#[inline(always)]
fn normal<S: Simd>(
    simd: S,
    columns: &[Column],
    [u, v]: [Cols; 2],
    row: usize,
) -> (Vector<S>, S::mask32s) {
    const LEAST_SINE: f32 = 1.0 / 65536.0;
    let (u, v) = (Vector::read(simd, columns, u, row), Vector::read(simd, columns, v, row));
    let normal = u.cross(v);
    let length = normal.dot(normal).sqrt();
    let sound = length.simd_gt((u.dot(u) + v.dot(v)) * LEAST_SINE) & length.simd_lt(f32::INFINITY);
    (normal * (S::f32s::splat(simd, 1.0) / length), !sound)
}

#[inline(always)]
fn cross<S: Simd>(simd: S, step: &Cross, lanes: &Lanes<'_>, rect: bool, columns: &mut [Column]) {
    let mut any = S::mask32s::splat(simd, false);
    for row in lanes.groups::<S>().map(|lane| lanes.row + lane) {
        let (normal, unsound) = normal(simd, columns, step.tangents, row);
        normal.write(columns, step.into, row);
        any |= unsound;
    }
    if any.any_true() {
        mend(simd, step, lanes, rect, columns);
    }
}

/// Replaces each unsound normal by the one a little nearer the middle of the piece.
#[simd]
fn mend<S: Simd>(simd: S, step: &Cross, lanes: &Lanes<'_>, rect: bool, columns: &mut [Column]) {
    const NUDGE: f32 = 1.0 / 4096.0;
    let middle = if rect { 0.5 } else { 1.0 / 3.0 };
    let (sums, [retry_u, retry_v]) = &step.retry;
    for lane in lanes.groups::<S>() {
        let row = lanes.row + lane;
        let (sound, unsound) = normal(simd, columns, step.tangents, row);
        if !unsound.any_true() {
            continue;
        }
        let mut nudged = [[0.0; MAX_LANES]; 4];
        for (nudged, number) in nudged.iter_mut().zip(lanes.points(simd, lane)) {
            (number * (1.0 - NUDGE) + middle * NUDGE).store_slice(&mut nudged[..S::f32s::LEN]);
        }
        let points = nudged.each_ref().map(|numbers| &numbers[..]);
        sums.evaluate(simd, &Lanes { points, row, len: S::f32s::LEN, ..*lanes }, columns);
        // At unit length their product can neither overflow nor vanish for being small.
        let u = Vector::read(simd, columns, *retry_u, row).normalize(simd);
        let v = Vector::read(simd, columns, *retry_v, row).normalize(simd);
        u.cross(v).normalize(simd).select(unsound, sound).write(columns, step.into, row);
    }
}

#[inline(always)]
fn nearest<S: Simd>(
    simd: S,
    nets: &[(Col, Col)],
    lanes: &Lanes<'_>,
    rect: bool,
    columns: &mut [Column],
) {
    for lane in lanes.groups::<S>() {
        let weights = corner_weights(rect, lanes.points(simd, lane));
        // Midway between corners their values decide, so that both patches of an edge choose alike.
        let mut ranks = [S::u32s::splat(simd, 0); 4];
        for &(net, _) in nets {
            for (rank, column) in ranks.iter_mut().zip(&columns[net as usize..]) {
                let mixed =
                    (*rank ^ lanes.control(simd, column, lane).bitcast::<S::u32s>()) * 0x9E37_79B1;
                *rank = mixed ^ (mixed >> 15);
            }
        }
        let (mut weight, mut rank) = (weights[0], ranks[0]);
        let mut wins = [S::mask32s::splat(simd, true); 4];
        for corner in 1..4 {
            wins[corner] = weights[corner].simd_gt(weight)
                | (weights[corner].simd_eq(weight) & ranks[corner].simd_lt(rank));
            (weight, rank) = (
                wins[corner].select(weights[corner], weight),
                wins[corner].select(ranks[corner], rank),
            );
        }
        for &(net, into) in nets {
            let mut value = weight;
            for (wins, column) in wins.iter().zip(&columns[net as usize..]) {
                value = wins.select(lanes.control(simd, column, lane), value);
            }
            write::<S>(columns, into, lanes.row + lane, value);
        }
    }
}

/// log₂ of how many times fewer segments than the most an edge at `position` would get.
#[inline(always)]
fn level_of_detail<S: Simd>(
    simd: S,
    detail: &Detail,
    position: Vector<S>,
    factor: S::f32s,
) -> S::f32s {
    let (Vector([x, y, z]), [a, b, c, d]) = (position, detail.depth);
    let (least, most) =
        (S::f32s::splat(simd, detail.min_level), S::f32s::splat(simd, detail.max_level));
    let level = factor * detail.segments[0] / (x * a + y * b + z * c + d);
    let level = (level.simd_ge(0.0) & level.simd_le(most)).select(level, most);
    log2::<S>(most / level.simd_lt(least).select(least, level))
}

/// The logarithm of a positive float, to six places, and exact for powers of two.
#[inline(always)]
fn log2<S: Simd>(x: S::f32s) -> S::f32s {
    let bits: S::i32s = x.bitcast();
    let exponent: S::f32s = ((bits >> 23) - 127).to_float();
    let mantissa: S::f32s = ((bits & 0x007F_FFFF) | 0x3F80_0000).bitcast();
    // ln m = 2 artanh s
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = s * s * (1.0 / 11.0);
    for odd in [9.0, 7.0, 5.0, 3.0] {
        series = (series + 1.0 / odd) * s * s;
    }
    exponent + (series + 1.0) * s * (2.0 * std::f32::consts::LOG2_E)
}

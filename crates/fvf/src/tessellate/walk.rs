//! Walks a range of the output, a tile at a time.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Tessellator;
use super::bernstein::{self, Over};
use super::finish::{Setting, finish};
use super::lanes::Lanes;
use super::net::prepare;
use super::topology::Batch;
use crate::codec::stream::Buffers;
use crate::codec::{Stream, StreamMut, step};
use crate::texture::Sampler;
use crate::tile::{Column, TILE, Tile, array};

/// From this many points on, a piece fills the lanes well enough by itself, and its vertices are
/// written in order.
const MANY_POINTS: usize = 32;

/// One thread's share of a run, whose buffers have been checked.
pub(super) struct Walk<'a> {
    pub(super) plan: &'a Tessellator,
    pub(super) inputs: &'a [Stream<'a>],
    pub(super) map: &'a Sampler<'a>,
    /// The records of `vertices`.
    pub(super) output: StreamMut<'a>,
    pub(super) vertices: Range<usize>,
    pub(super) columns: &'a mut [Column],
}

#[simd]
pub(super) fn run<S: Simd>(simd: S, walk: &mut Walk<'_>) {
    let (batches, wanted) = (&walk.plan.topology.batches, walk.vertices.clone());
    let each = walk.plan.surface.span().control_points();
    let first = batches.partition_point(|batch| batch.vertices.end <= wanted.start);
    for batch in batches[first..].iter().take_while(|batch| batch.vertices.start < wanted.end) {
        let (start, points) = (batch.vertices.start, batch.points.len());
        let (mut next, end) = (start.max(wanted.start), batch.vertices.end.min(wanted.end));
        while next < end {
            let (piece, point) = ((next - start) / points, (next - start) % points);
            let whole = ((end - next) / points).min(TILE);
            let across = point == 0 && points < MANY_POINTS && whole > points / 2;
            let len = match (across, point) {
                (true, _) => whole,
                (false, 0) => (end - next).div_ceil(points).min(TILE),
                // The rest of a piece that another thread began.
                (false, _) => 1,
            };
            let controls = (&batch.controls[piece * each..][..len * each], each);
            prepare(
                simd,
                &walk.plan.stages.prepare,
                walk.inputs,
                controls,
                &mut Tile { columns: walk.columns, len },
            );
            let vertices = next..end.min(next - point + len * points);
            next = vertices.end;
            if across {
                walk.across(simd, batch, vertices.start, len);
            } else {
                walk.along(simd, batch, vertices, point);
            }
        }
    }
}

impl<'a> Walk<'a> {
    /// Writes the `pieces` prepared pieces from vertex `first` on, one point of all at a time.
    #[inline(always)]
    fn across<S: Simd>(&mut self, simd: S, batch: &Batch, first: usize, pieces: usize) {
        let (sums, points) = (&self.plan.stages.sums, batch.points.len());
        let period = batch.period.filter(|_| !sums.u.is_empty()).unwrap_or(points);
        let mut ahead = first + pieces * points;
        for column in 0..period {
            for point in (column..points).step_by(period) {
                let lanes =
                    Lanes { points: self.points(batch, point), piece: None, row: 0, len: pieces };
                if point == column {
                    sums.evaluate(simd, &lanes, self.columns);
                } else {
                    bernstein::evaluate(
                        simd,
                        &sums.v,
                        Over::V { phase: 0, period },
                        &lanes,
                        self.columns,
                    );
                }
                self.finish(simd, batch, &lanes, (first + point, points));
                self.store(simd, (first + point, points), pieces, ahead);
                ahead += pieces;
            }
        }
    }

    /// Writes `vertices` of the prepared pieces in order, from `point` of the first on.
    #[inline(always)]
    fn along<S: Simd>(&mut self, simd: S, batch: &Batch, vertices: Range<usize>, mut point: usize) {
        let (sums, points, width) = (&self.plan.stages.sums, batch.points.len(), S::f32s::LEN);
        let period = batch.period.filter(|period| !sums.u.is_empty() && period + width <= TILE);
        let (mut piece, mut row, mut next) = (0, 0, vertices.start);
        while next < vertices.end {
            let len = (points - point).min(vertices.end - next).min((TILE - row) / width * width);
            let lanes = Lanes { points: self.points(batch, point), piece: Some(piece), row, len };
            if let Some(period) = period {
                if point == 0 || next == vertices.start {
                    let len = points.min(period + width - 1);
                    let rows = Lanes { points: self.points(batch, 0), row: 0, len, ..lanes };
                    bernstein::evaluate(simd, &sums.u, Over::U, &rows, self.columns);
                }
                bernstein::evaluate(
                    simd,
                    &sums.v,
                    Over::V { phase: point % period, period },
                    &lanes,
                    self.columns,
                );
            } else {
                sums.evaluate(simd, &lanes, self.columns);
            }
            self.finish(simd, batch, &lanes, (next, 1));

            (row, next) = (row + len, next + len);
            (piece, point) =
                if point + len == points { (piece + 1, 0) } else { (piece, point + len) };
            if row + width > TILE || next == vertices.end {
                self.store(simd, (next - row, 1), row, next);
                row = 0;
            }
        }
    }

    #[inline(always)]
    fn points(&self, batch: &Batch, first: usize) -> [&'a [f32]; 4] {
        array(
            #[inline(always)]
            |n| &self.plan.topology.points[n][batch.points.start + first..],
        )
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &mut self,
        simd: S,
        batch: &Batch,
        lanes: &Lanes<'_>,
        vertex: (usize, usize),
    ) {
        let setting =
            Setting { rect: self.plan.surface.is_rect(), span: batch.span, vertex, map: self.map };
        finish(simd, &self.plan.stages.finish, lanes, &setting, self.columns);
    }

    /// Encodes `len` rows as every `step`th vertex from `first` on, and meanwhile asks for the memory
    /// of as many vertices from `ahead` on.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, (first, step): (usize, usize), len: usize, ahead: usize) {
        let (stride, steps) = (self.output.stride, &self.plan.encode);
        let data = &mut self.output.data[(first - self.vertices.start) * stride..];
        let mut prefetch = crate::tile::Prefetch::new();
        prefetch.add(data, (ahead - first) * stride, len * stride.min(512), steps.len());
        let outputs = &mut [StreamMut { data, stride: stride * step }];
        let buffers = &mut Buffers::new(&[], outputs);
        buffers.prefetch = prefetch;
        step::run(simd, steps, &mut Tile { columns: self.columns, len }, buffers);
    }
}

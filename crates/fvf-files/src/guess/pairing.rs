//! Which indices go with which vertices.
//!
//! The right indices make short edges. So do wrong ones, if less so, because vertices with close
//! numbers are close in space. What sets the right ones apart is that their range matches the
//! count, or that moving them along by a vertex or two spoils them.

use std::ops::Range;

use fvf::ElementType;
use fvf::codec::{Attribute, Stream};
use glam::Vec3;

use super::extent::{Extent, Profile};
use super::runs::Run;
use super::sample::{Records, best, mean};
use super::tracks::MIN_RECORDS;
use super::unindexed;

/// The most records by which an extent's end is taken to be wrong.
const SLACK: usize = 3;
/// Edge lengths that differ by fewer bits than this are as good as each other.
const TIE: f32 = 0.12;
/// How many runs are tried on one buffer, which keeps the time linear.
const TRIES: usize = 24;

/// The runs of a file, for looking up by place and by size.
pub(super) struct Runs<'a> {
    pub(super) all: &'a [Run],
    /// The vertex count and the number of each run, sorted.
    by_size: Vec<(usize, usize)>,
    /// Whether the user named the run, so that it needs no evidence.
    is_given: bool,
}

impl<'a> Runs<'a> {
    pub(super) fn new(all: &'a [Run], is_given: bool) -> Self {
        let mut by_size: Vec<_> = all.iter().map(|run| run.vertices.end).zip(0..).collect();
        by_size.sort_unstable();
        Self { all, by_size, is_given }
    }

    fn first_after(&self, offset: usize) -> usize {
        self.all.partition_point(|run| run.offset < offset)
    }

    /// Whether no other run lies between this one and `offset`.
    fn is_beside(&self, run: usize, offset: usize) -> bool {
        (run..=run + 1).contains(&self.first_after(offset))
    }

    /// Whether this run and some that follow it use `count` vertices between them.
    fn add_up_to(&self, first: usize, count: usize) -> bool {
        let mut sum = 0;
        self.all[first..].iter().take(8 * TRIES).any(|run| {
            sum += run.vertices.end;
            sum == count
        })
    }

    /// The runs nearest to `offset` that use about `count` vertices.
    fn sized(&self, count: usize, offset: usize) -> impl Iterator<Item = usize> {
        let here = self.first_after(offset);
        (count.saturating_sub(SLACK)..=count + SLACK).flat_map(move |size| {
            let at = self.by_size.partition_point(|&entry| entry < (size, here));
            let near = &self.by_size[around(at, self.by_size.len())];
            near.iter().filter(move |entry| entry.0 == size).map(|entry| entry.1)
        })
    }
}

fn around(at: usize, len: usize) -> Range<usize> {
    let start = at.saturating_sub(TRIES / 2).min(len.saturating_sub(TRIES));
    start..len.min(start + TRIES)
}

/// Part of an extent, with the indices that draw it.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) records: Records,
    /// The runs that fit, in the file's order. There are several where meshes are copies.
    pub(super) runs: Vec<usize>,
    /// In bits, how much shorter the edges are than the mesh is wide.
    pub(super) shortness: f32,
    /// Whether the indices' range is the count that the vertices alone suggest.
    pub(super) is_exact: bool,
    /// Whether it has no indices, and is a list of triangles without them.
    pub(super) is_list: bool,
}

/// One run laid over the vertices.
#[derive(Clone, Copy)]
struct Trial {
    run: usize,
    /// The point that index 0 names.
    base: usize,
    length: f32,
    /// In bits, how much longer the edges get with the base a little off.
    sharpness: f32,
}

/// The positions of an extent and of some records on either side.
pub(super) struct Cloud<'a> {
    profile: &'a Profile<'a>,
    records: Records,
    points: Vec<Vec3>,
    /// The extent's own points.
    own: Range<usize>,
    /// Whether the extent's start was given, and must not move.
    is_pinned: bool,
}

impl<'a> Cloud<'a> {
    pub(super) fn new(
        file: &[u8],
        profile: &'a Profile<'a>,
        Extent { records, lead, .. }: Extent,
        ty: ElementType,
        is_pinned: bool,
    ) -> Option<Self> {
        let Records { offset, stride, count } = records;
        // Wide margins let the indices overrule an extent that stops short.
        let margin = count + 4 * SLACK;
        let before = if is_pinned { 0 } else { margin.min(offset / stride) };
        let end = file.len().min(records.at(count + margin));
        let records = Records::within(offset - before * stride..end, stride);
        let stream = Stream::new(file.get(records.offset + lead..)?, stride);
        let points =
            bytemuck::cast_vec(Attribute::new(stream, ty, records.count).ok()?.to_vec::<3>());
        Some(Self { profile, records, points, own: before..before + count, is_pinned })
    }

    /// Splits the extent into meshes, from its start on.
    pub(super) fn pieces(&self, runs: &Runs<'_>) -> Vec<Piece> {
        let (mut pieces, mut next, mut last_run) = (Vec::<Piece>::new(), self.own.start, None);
        while next + MIN_RECORDS <= self.own.end || pieces.is_empty() {
            let Some(piece) = self.piece_at(next, runs, last_run) else { break };
            last_run = piece.runs.first().copied();
            next = (piece.records.bytes().end - self.records.offset) / self.records.stride;
            pieces.push(piece);
        }
        let count = self.own.end.saturating_sub(next);
        let rest = Records { offset: self.records.at(next), count, ..self.records };
        match pieces.last_mut() {
            // Buffers do end in vertices that nothing draws.
            Some(last) if self.profile.vouches_for(rest, last.records) => {
                last.records.count += count;
            }
            Some(_) if count < MIN_RECORDS => {}
            _ => pieces.push(Piece {
                records: rest,
                runs: Vec::new(),
                shortness: 0.0,
                is_exact: false,
                is_list: unindexed::is_list(&self.points[next..next + count]),
            }),
        }
        pieces
    }

    fn piece_at(&self, start: usize, runs: &Runs<'_>, last_run: Option<usize>) -> Option<Piece> {
        let (left, offset) = (self.own.end - start, self.records.at(start));
        let misfit = |trial: &Trial| {
            let end = trial.base + runs.all[trial.run].vertices.end;
            trial.base.abs_diff(start) + end.abs_diff(self.own.end)
        };
        let lay = |run: usize| self.lay(run, &runs.all[run], start);
        let shortness = |trial: &Trial| self.width(&runs.all[trial.run], trial.base) - trial.length;

        let mut trials: Vec<_> = runs.sized(left, offset).filter_map(lay).collect();
        trials.retain(|trial| shortness(trial) > 0.25 || trial.sharpness > TIE);
        let is_convincing = |t: &Trial| t.sharpness > 2.0 * TIE || misfit(t) == 0;
        if !trials.iter().any(is_convincing) {
            let others = around(runs.first_after(offset), runs.all.len());
            let following = last_run.map(|run| run + 1).filter(|&run| run < runs.all.len());
            let is_sound = |trial: &Trial| {
                let run = &runs.all[trial.run];
                // Wrong indices make longer edges than the vertices do in their own order.
                let in_order = run.faces.iter().map(|&[first, ..]| [first, first + 1, first + 2]);
                let is_tight = trial.length < self.mean_size(in_order, trial.base) + 0.3;
                // A regular grid is never sharp, so what lies around it must speak for it.
                let is_beside =
                    runs.is_beside(trial.run, offset) && 2 * run.vertices.end + SLACK >= left;
                let is_alone = trial.base == start
                    && (last_run.is_none() && (runs.all.len() == 1 || is_beside && is_tight)
                        || runs.add_up_to(trial.run, left));
                let needed = match (is_alone, is_tight) {
                    (true, _) => -TIE,
                    (false, true) => 2.0 * TIE + 4.0 / run.faces.len() as f32,
                    (false, false) => 1.0,
                };
                runs.is_given && last_run.is_none()
                    || shortness(trial) > 0.75 && trial.sharpness > needed
            };
            // Nearly any indices make fair triangles from the start of a list.
            let least =
                if unindexed::is_list(&self.points[start..self.own.end]) { left / 2 } else { 0 };
            let is_large = |&run: &usize| runs.is_given || runs.all[run].vertices.end >= least;
            trials
                .extend(others.chain(following).filter(is_large).filter_map(lay).filter(is_sound));
        }
        let merit = |trial: &Trial| {
            let fit = [1.0, 0.3].get(misfit(trial)).copied().unwrap_or(0.0);
            let is_beside = runs.is_beside(trial.run, offset);
            trial.sharpness + fit - 0.3 * trial.length + 0.4 * f32::from(is_beside)
        };
        let winner = best(trials.iter().copied(), merit)?;
        let count = runs.all[winner.run].vertices.end;
        let is_twin = |trial: &&Trial| {
            (trial.base, runs.all[trial.run].vertices.end) == (winner.base, count)
                && trial.length < winner.length + 0.01
        };
        let mut twins: Vec<_> = trials.iter().filter(is_twin).map(|trial| trial.run).collect();
        twins.sort_unstable();
        Some(Piece {
            records: Records { offset: self.records.at(winner.base), count, ..self.records },
            runs: twins,
            shortness: shortness(&winner),
            is_exact: misfit(&winner) == 0,
            is_list: false,
        })
    }

    /// The best place for a run whose vertices start near `start` or end with the extent.
    fn lay(&self, number: usize, run: &Run, start: usize) -> Option<Trial> {
        let Range { start: lowest, end: count } = run.vertices;
        let near = |base: usize| base.saturating_sub(SLACK)..=base + SLACK;
        let mut bases: Vec<_> = near(start).chain(near(start.saturating_sub(lowest))).collect();
        let flush = self.own.end.saturating_sub(count);
        if flush < start + count / 2 {
            bases.extend(near(flush));
        }
        bases.extend(self.slide(run, start..flush));
        if start > self.own.start {
            bases.retain(|base| base + lowest + SLACK >= start);
        }
        if self.is_pinned && start == 0 {
            bases = vec![0];
        }
        bases.retain(|base| (start + 1..=self.points.len()).contains(&(base + count)));
        bases.sort_unstable();
        bases.dedup();
        // A regular mesh is much the same one vertex on. The records at its ends then decide.
        let merit = |&(base, length): &(usize, f32)| {
            let points = |at: usize| self.profile.points(self.records.at(at), 1).min(0.0);
            let ends =
                (0..count.min(SLACK)).map(|n| points(base + n) + points(base + count - 1 - n));
            let is_in_step = [base, base + lowest].contains(&start);
            let is_flush = base + count == self.own.end;
            0.5 * ends.sum::<f32>() + 2.5 * f32::from(is_in_step) + 1.5 * f32::from(is_flush)
                - 10.0 * length
        };
        let (base, length) =
            best(bases.into_iter().map(|base| (base, self.length(run, base))), merit)?;
        // Indices may overrule the extent, but not by taking in records that are nothing like it.
        let outside =
            (base..base + count).step_by(1 + count / 32).filter(|at| !self.own.contains(at));
        let strangers = outside.filter(|&at| self.profile.points(self.records.at(at), 1) < 0.0);
        (strangers.count() < 3).then_some(())?;
        let beside = [-2, -1, 1, 2].into_iter().filter_map(|shift| base.checked_add_signed(shift));
        let spoilt = beside.map(|base| self.length(run, base)).fold(length + 2.0, f32::min);
        Some(Trial { run: number, base, length, sharpness: spoilt - length })
    }

    /// The best of `bases` by a few triangles, for an extent that has other numbers at both ends.
    fn slide(&self, run: &Run, bases: Range<usize>) -> Option<usize> {
        let faces = || run.faces.iter().copied().step_by(8);
        let is_affordable = 4 * bases.len() <= run.vertices.end;
        best(bases.filter(|_| is_affordable), |&base| -self.mean_size(faces(), base))
    }

    /// The mean logarithm of the size of the run's triangles.
    fn length(&self, run: &Run, base: usize) -> f32 {
        self.mean_size(run.faces.iter().copied(), base)
    }

    /// The same for triangles whose corners are taken from all over the mesh.
    fn width(&self, run: &Run, base: usize) -> f32 {
        let (faces, n) = (&run.faces, run.faces.len());
        let mixed = |at: usize| [0, 1, 2].map(|corner| faces[(at + corner * n / 3) % n][corner]);
        self.mean_size((0..n).map(mixed), base)
    }

    fn mean_size(&self, faces: impl Iterator<Item = [u32; 3]>, base: usize) -> f32 {
        let point = |corner: u32| self.points.get(base + corner as usize).copied();
        mean(faces.filter_map(|[a, b, c]| {
            let (a, b, c) = (point(a)?, point(b)?, point(c)?);
            let squares =
                Vec3::new(a.distance_squared(b), b.distance_squared(c), c.distance_squared(a));
            // Corners that coincide make short edges, but are the mark of wrong indices.
            let size =
                squares.element_sum() * if squares.min_element() == 0.0 { 16.0 } else { 1.0 };
            (size != 0.0).then(|| 0.5 * rough_log2(size.min(1e16)))
        }))
    }
}

/// Within 0.09 of the logarithm: a float's bits grow as that does.
fn rough_log2(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}

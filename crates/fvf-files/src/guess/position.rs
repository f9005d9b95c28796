//! Which bytes of a record could be its position.

use fvf::ElementType::{self, Dec3N, Float3, Float16x4, Short4, Short4N, UDec3, UShort4N};
use glam::Vec4;

use super::direction::Direction;
use super::sample::{Sample, has_one_scale, mean_step, share, smoothness};

/// One way to read positions from a sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// The first byte within a row.
    pub(super) offset: usize,
    pub(super) ty: ElementType,
    /// How much it looks like positions. Below 0, it hardly does.
    pub(super) score: f32,
}

impl Position {
    /// The plausible readings at any byte of a record, best first. `only` fixes the type.
    pub(super) fn all(sample: &Sample, only: Option<ElementType>) -> Vec<Self> {
        let stride = sample.stride;
        let floats: Vec<_> = (0..stride).map(|at| sample.is_float(at)).collect();
        let steady: Vec<_> = (0..stride).map(|at| sample.steadiness(at)).collect();
        let fixed: Vec<_> = (0..stride).map(|at| sample.is_constant(at)).collect();
        let is_float = |at: usize| floats[at % stride];
        let steady = |at: usize| steady[at % stride];
        let offsets = |ty: ElementType| 0..if ty.size() <= stride { stride } else { 0 };
        if let Some(ty) = only {
            let is_plausible =
                |&at: &usize| if ty.size() >= 12 { is_float(at) } else { steady(at + 3) > 0.2 };
            let readings = offsets(ty).filter(is_plausible);
            return ranked(sample, readings.filter_map(|at| Self::rated(sample, at, ty, 3.0)));
        }

        // The bytes rule out nearly every reading, which saves decoding it.
        let has_fixed_w = |at: usize| steady(at + 6).min(steady(at + 7)) > 0.95;
        let moves = |at: usize, step: usize| {
            (0..3).filter(|n| !fixed[(at + n * step) % stride]).count() >= 2
        };
        let is_smooth = |at: usize| steady(at + 1).min(steady(at + 3)).min(steady(at + 5)) > 0.4;
        let wide = offsets(Float3)
            .filter(|&at| (0..3).all(|word| is_float(at + 4 * word)) && moves(at, 4));
        let narrow = offsets(Short4N).filter(|&at| has_fixed_w(at) && moves(at, 2));
        let wide = wide.filter_map(|at| Self::rated(sample, at, Float3, 3.0));
        let usual =
            ranked(sample, wide.chain(narrow.filter_map(|at| Self::sixteen_bits(sample, at))));
        if usual.first().is_some_and(|first| first.score > 5.0) {
            return usual;
        }

        // These have no mark of their own, so they must at least not cut through a float.
        let is_apart = |at: usize, size: usize| {
            let mut cuts = (1..size + 4).filter(|n| n % 4 != 0).map(|n| at + stride + n - 4);
            !cuts.any(|other| is_float(other) && is_float(other + 4) && steady(other + 2) < 0.95)
        };
        let narrow =
            offsets(Short4N).filter(|&at| !has_fixed_w(at) && is_smooth(at) && is_apart(at, 8));
        let packed = offsets(Dec3N).filter(|&at| steady(at + 3) > 0.5 && is_apart(at, 4));
        let narrow = narrow.filter_map(|at| Self::sixteen_bits(sample, at));
        let rare = ranked(sample, narrow.chain(packed.filter_map(|at| Self::ten_bits(sample, at))));
        let mut all = [usual, rare].concat();
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        all
    }

    /// The types with 16-bit components differ most plainly in how they write w = 1.
    fn sixteen_bits(sample: &Sample, offset: usize) -> Option<Self> {
        let has_unit_w =
            |&ty: &ElementType| sample.middle(offset, ty).is_some_and(|value| value.w == 1.0);
        let w = sample.words(offset + 4).map(|word| [word[2], word[3]]);
        let is_w_fixed = share(w.clone().zip(w.skip(1)).map(|(a, b)| a == b)) > 0.9;
        let named = || [Float16x4, Short4N, Short4, UShort4N].into_iter().find(has_unit_w);
        if let Some(ty) = is_w_fixed.then(named).flatten() {
            return Self::rated(sample, offset, ty, 3.5);
        } else if !is_w_fixed && sample.len() < 48 {
            return None;
        }
        let step = |values: &[Vec4]| mean_step(values).truncate().element_sum();
        let halves = sample.points(offset, Float16x4);
        let ty = if has_one_scale(halves.iter().flat_map(|point| point.to_array()), 40.0) {
            Float16x4
        } else if 2.02 * step(&sample.read(offset, UShort4N)) < step(&sample.read(offset, Short4N))
        {
            UShort4N
        } else {
            Short4N
        };
        Self::rated(sample, offset, ty, if is_w_fixed { 1.0 } else { -0.5 })
    }

    fn ten_bits(sample: &Sample, offset: usize) -> Option<Self> {
        sample.words(offset).map(|word| word[3] >> 6).is_sorted().then_some(())?;
        let steps = |ty| mean_step(&sample.read(offset, ty)).truncate();
        let (signed, unsigned) = (steps(Dec3N) / 2.0, steps(UDec3) / 1023.0);
        let is_unsigned = unsigned.element_sum() < 0.98 * signed.element_sum();
        let (ty, steps) = if is_unsigned { (UDec3, unsigned) } else { (Dec3N, signed) };
        // Any other word has low bits that are noise, which steps by a third of its range.
        (steps.max_element() < 0.22).then_some(())?;
        Self::rated(sample, offset, ty, 2.5 - 8.0 * steps.max_element())
    }

    fn rated(sample: &Sample, offset: usize, ty: ElementType, prior: f32) -> Option<Self> {
        let values = sample.read(offset, ty);
        if ty == Float3 && !has_one_scale(values.iter().flat_map(|v| [v.x, v.y, v.z]), 500.0) {
            return None;
        }
        let (steps, smooth) = (mean_step(&values).truncate(), smoothness(&values));
        let moving = (0..3).filter(|&axis| steps[axis] > 1e-4 * steps.max_element());
        let roughest = moving.clone().map(|axis| smooth[axis]).fold(2.0, f32::min);
        // A mesh may be flat, but not a line, and its axes share a unit.
        let flatness = match moving.clone().count() {
            3 => 0.0,
            2 if ty.size() > 4 => 1.0,
            _ => return None,
        };
        let least = moving.map(|axis| steps[axis]).fold(f32::MAX, f32::min);
        let imbalance = (0.25 * (steps.max_element() / least).log2() - 0.4).clamp(0.0, 1.5);
        Some(Self { offset, ty, score: prior + 0.5 * roughest.max(0.0) - flatness - imbalance })
    }
}

/// The best of `readings`, in order.
fn ranked(sample: &Sample, readings: impl Iterator<Item = Position>) -> Vec<Position> {
    let mut readings: Vec<_> = readings.filter(|reading| reading.score > -0.5).collect();
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    readings.truncate(10);
    weigh_directions(sample, &mut readings);
    readings.sort_by(|a, b| b.score.total_cmp(&a.score));
    readings
}

/// Marks down the readings that are part of a direction, and up those that have normals.
fn weigh_directions(sample: &Sample, positions: &mut [Position]) {
    let stride = sample.stride;
    let Some(leader) = positions.first().map(|position| position.offset % 4) else { return };
    // Elements are whole words apart, so the other alignments are worth a look only if they are close.
    let close = positions[0].score - 1.0;
    let is_tried = |at: &usize| {
        at % 4 == leader || positions.iter().any(|p| p.score > close && p.offset % 4 == at % 4)
    };
    let directions = Direction::all(sample, (0..stride).filter(is_tried));
    for position in positions {
        let Position { offset, ty, .. } = *position;
        let overlaps = |direction: &&Direction| {
            direction.bytes().any(|byte| (byte + stride - offset) % stride < ty.size())
        };
        // On a sphere the z of a position and the x and y of its normal make a direction too.
        let is_echo = |d: &Direction| {
            directions.iter().any(|other| {
                other.overlaps(d) && !overlaps(&other) && other.fullness() >= 0.9 * d.fullness()
            })
        };
        let clash = directions.iter().filter(|d| overlaps(d) && !is_echo(d));
        let clash = clash.map(|direction| (20.0 * direction.fullness()).min(1.0));
        let points = if directions.is_empty() { Vec::new() } else { sample.points(offset, ty) };
        let normals = directions.iter().filter(|d| !overlaps(d) && d.offset % 4 == offset % 4);
        let agreement = normals.map(|normal| {
            // A row may start within a record, which puts the normal a row from its position.
            let shifted = match normal.offset < offset {
                true => [&points[..1], &points[..]].concat(),
                false => points[1..].to_vec(),
            };
            let agreement = normal.agreement(&points, false).max(normal.agreement(&shifted, false));
            // A constant direction is square to any two coordinates and a constant.
            agreement * (0.25 + 2.0 * normal.variety()).min(1.0)
        });
        position.score += 4.0 * agreement.fold(0.0, f32::max) - 4.0 * clash.fold(0.0, f32::max);
    }
}

//! Unit vectors, and whether they are the normals of some positions.

use std::ops::Range;

use fvf::ElementType;
use glam::{Vec3, Vec4};

use super::sample::{Sample, mean, share, value_at};

/// The types that directions are stored in, with how far rounding takes each from unit length.
const TYPES: [(ElementType, f32); 6] = [
    (ElementType::Float3, 0.01),
    (ElementType::Short4N, 0.01),
    (ElementType::Float16x4, 0.01),
    (ElementType::Dec3N, 0.015),
    (ElementType::UByte4N, 0.03),
    (ElementType::D3dColor, 0.03),
];

/// What one value of a [`Direction`] turns out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Unit,
    /// Zero or NaN, which exporters leave where a triangle has no area.
    Missing,
    Wrong,
}

/// An element whose values have unit length.
#[derive(Clone, Debug)]
pub(super) struct Direction {
    pub(super) offset: usize,
    pub(super) ty: ElementType,
    tolerance: f32,
    /// One for each row of the sample.
    values: Vec<Vec3>,
}

impl Direction {
    /// Every direction at one of `offsets`. They may overlap.
    pub(super) fn all(sample: &Sample, offsets: impl Iterator<Item = usize>) -> Vec<Self> {
        let readings = offsets.flat_map(|offset| TYPES.map(|(ty, slack)| (offset, ty, slack)));
        let read = |(offset, ty, tolerance)| {
            let mut direction = Self { offset, ty, tolerance, values: Vec::new() };
            let mut misses = 0;
            for row in sample.glance(offset) {
                misses += match direction.fit_of(row) {
                    Fit::Unit => 0,
                    Fit::Missing => 1,
                    Fit::Wrong => 2,
                };
                (misses < 6).then_some(())?;
            }
            direction.values =
                sample.read(offset, ty).into_iter().map(|v| unbiased(ty, v)).collect();
            // One constant float in twenty is a packed unit vector by chance.
            let is_scalar = |value: &Vec4| (0.01..100.0).contains(&value.x.abs());
            let is_chance = ty != ElementType::Float3
                && direction.variety() < 0.02
                && sample.read(offset, ElementType::Float1).iter().all(is_scalar);
            (direction.is_unit() && !is_chance).then_some(direction)
        };
        readings.filter_map(read).collect()
    }

    fn is_unit(&self) -> bool {
        let count = |fit| self.values.iter().filter(|&&value| self.fit(value) == fit).count();
        let unit = count(Fit::Unit);
        2 * unit > self.values.len() && count(Fit::Wrong) <= unit / 5
    }

    fn fit(&self, value: Vec3) -> Fit {
        match value.length_squared() {
            square if (square - 1.0).abs() < 2.0 * self.tolerance => Fit::Unit,
            1e-3.. => Fit::Wrong,
            // Only the biased types cannot write zero exactly.
            square if square > 0.0 && !is_biased(self.ty) => Fit::Wrong,
            _ => Fit::Missing,
        }
    }

    /// What the value at the start of `bytes` is.
    pub(super) fn fit_of(&self, bytes: &[u8]) -> Fit {
        value_at(bytes, self.ty).map_or(Fit::Wrong, |value| self.fit(unbiased(self.ty, value)))
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.ty.size()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.offset < other.bytes().end && other.offset < self.bytes().end
    }

    /// As many of `ranked` as do not overlap, preferring the earlier.
    pub(super) fn disjoint(ranked: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut chosen: Vec<Self> = Vec::new();
        for direction in ranked {
            if !chosen.iter().any(|other| other.overlaps(&direction)) {
                chosen.push(direction);
            }
        }
        chosen
    }

    /// The share of values that differ from the one before and lie along no axis. Without such
    /// values, any 1 beside two zeros passes for a direction.
    pub(super) fn variety(&self) -> f32 {
        let is_slanted = |value: Vec3| value.abs().max_element() < 0.98;
        share(self.values.windows(2).map(|pair| pair[0] != pair[1] && is_slanted(pair[1])))
    }

    /// The share of rows in which all three components count. It tells a direction from a reading
    /// that is one component off.
    pub(super) fn fullness(&self) -> f32 {
        let used = |axis| share(self.values.iter().map(|value| value[axis].abs() > 0.2));
        used(0).min(used(1)).min(used(2))
    }

    /// How well the values serve as normals of `points`: 1 if they do, and about 0 by chance.
    pub(super) fn agreement(&self, points: &[Vec3], has_faces: bool) -> f32 {
        if has_faces {
            let faces = points.as_chunks().0.iter().zip(self.values.as_chunks().0);
            let cosines = faces.filter_map(|([a, b, c], [na, nb, nc])| {
                let face = (b - a).cross(c - a).try_normalize()?;
                Some(face.dot((na + nb + nc).try_normalize()?).abs())
            });
            return 2.0 * mean(cosines) - 1.0;
        }
        // The step to a neighbour lies in the surface, so it is square to the normal.
        let steps = points.windows(2).zip(self.values.windows(2)).filter_map(|(p, n)| {
            Some((p[1] - p[0]).try_normalize()?.dot((n[0] + n[1]).try_normalize()?).abs() < 0.15)
        });
        (share(steps) - 0.15) / 0.85
    }
}

/// Unsigned types hold a direction as `(v + 1) / 2`.
fn is_biased(ty: ElementType) -> bool {
    matches!(ty, ElementType::UByte4N | ElementType::D3dColor)
}

fn unbiased(ty: ElementType, value: Vec4) -> Vec3 {
    if is_biased(ty) { 2.0 * value.truncate() - 1.0 } else { value.truncate() }
}

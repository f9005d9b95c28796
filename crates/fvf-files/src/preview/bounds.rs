//! The box around a model, whatever stray vertices it has.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// About how many points are sorted to find where most of them are.
const SAMPLES: usize = 4096;

/// How many times the size of the middle four fifths of the points a point may be away from them.
const REACH: f64 = 50.0;

/// A box along the axes. Doubles keep its size finite for any floats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) min: DVec3,
    pub(super) max: DVec3,
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
    const ALL: Self = Self { min: DVec3::MIN, max: DVec3::MAX };

    /// The box around `points`, if there are any.
    pub(super) fn of(points: impl ParallelIterator<Item = DVec3>) -> Option<Self> {
        let join = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max) };
        let all = points.map(|point| Self { min: point, max: point }).reduce(|| Self::EMPTY, join);
        all.min.is_finite().then_some(all)
    }

    /// The region outside which one of the finite `points` is a stray.
    pub(super) fn plausible(points: impl Iterator<Item = Vec3>, count: usize) -> Self {
        let mut sample: Vec<Vec3> = points.step_by(count / SAMPLES + 1).collect();
        if sample.is_empty() {
            return Self::ALL;
        }
        let mut core = Self::EMPTY;
        let tenth = sample.len().div_ceil(10).min(sample.len() / 4);
        for axis in 0..3 {
            sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            core.min[axis] = sample[tenth][axis].into();
            core.max[axis] = sample[sample.len() - 1 - tenth][axis].into();
        }
        let reach = REACH * core.size().max_element();
        if reach > 0.0 { Self { min: core.min - reach, max: core.max + reach } } else { Self::ALL }
    }

    pub(super) fn contains(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub(super) fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub(super) fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }
}

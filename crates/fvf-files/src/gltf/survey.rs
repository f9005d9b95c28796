//! The pass over a mesh's values that decides its attributes, before anything is written.

use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::source::{Source, TILE, finite};

/// The vertices that one thread takes at a time.
const SHARE: usize = 64 * TILE;

/// What one element's values range over, with infinities and NaNs taken as zero.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub(super) has_non_finite: bool,
    pub(super) min: Vec4,
    pub(super) max: Vec4,
    /// The least and the greatest squared length of x, y and z. Only directions are measured.
    pub(super) squares: [f32; 2],
}

impl Survey {
    /// That of no values.
    const EMPTY: Self =
        Self { has_non_finite: false, min: Vec4::MAX, max: Vec4::MIN, squares: [f32::MAX, 0.0] };

    /// A survey of each source's `count` values, in one pass. `None` is skipped.
    pub(super) fn of(sources: &[Option<&Source>], count: usize) -> Vec<Self> {
        let empty = || vec![Self::EMPTY; sources.len()];
        let share = |first: usize| {
            let (mut surveys, mut tile) = (empty(), [Vec4::ZERO; TILE]);
            for first in (first..count.min(first + SHARE)).step_by(TILE) {
                for (survey, source) in surveys.iter_mut().zip(sources) {
                    let Some(source) = source else { continue };
                    let values = source.read(first..count.min(first + TILE), &mut tile);
                    *survey = survey.merge(Self::of_tile(source, values));
                }
            }
            surveys
        };
        let shares: Vec<_> = (0..count).into_par_iter().step_by(SHARE).map(share).collect();
        let merge = |a: Vec<Self>, b| std::iter::zip(a, b).map(|(a, b)| a.merge(b)).collect();
        shares.into_iter().fold(empty(), merge)
    }

    fn of_tile(source: &Source, values: &[Vec4]) -> Self {
        let mut survey = Self::EMPTY;
        let mut all_finite = Vec4::ZERO.is_finite_mask();
        for &value in values {
            all_finite &= value.is_finite_mask();
            (survey.min, survey.max) =
                (survey.min.min(finite(value)), survey.max.max(finite(value)));
        }
        survey.has_non_finite = !all_finite.all();
        if source.is_direction() {
            let squares =
                values.iter().map(|&value| Vec3A::splat(source.direction(value).length_squared()));
            let (least, most) =
                squares.fold((Vec3A::MAX, Vec3A::ZERO), |(a, b), s| (a.min(s), b.max(s)));
            survey.squares = [least.x, most.x];
        }
        survey
    }

    fn merge(self, other: Self) -> Self {
        Self {
            has_non_finite: self.has_non_finite || other.has_non_finite,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            squares: [self.squares[0].min(other.squares[0]), self.squares[1].max(other.squares[1])],
        }
    }
}

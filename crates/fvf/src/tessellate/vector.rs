//! A three-vector in each lane.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;

use super::lanes::{read, write};
use crate::tile::{Col, Column, unrolled};

/// The columns of x, y and z.
pub(super) type Cols = [Col; 3];

#[derive(Clone, Copy)]
pub(super) struct Vector<S: Simd>(pub(super) [S::f32s; 3]);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub(super) fn read(simd: S, columns: &[Column], [x, y, z]: Cols, row: usize) -> Self {
        let (x, y, z) = (&columns[x as usize], &columns[y as usize], &columns[z as usize]);
        Self([read(simd, x, row), read(simd, y, row), read(simd, z, row)])
    }

    #[inline(always)]
    pub(super) fn write(self, columns: &mut [Column], cols: Cols, row: usize) {
        unrolled(
            3,
            #[inline(always)]
            |n| write::<S>(columns, cols[n], row, self.0[n]),
        );
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> S::f32s {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        ax * bx + ay * by + az * bz
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    /// The same direction at unit length, or zero where there is none.
    #[inline(always)]
    pub(super) fn normalize(self, simd: S) -> Self {
        self * divide_or_zero(simd, S::f32s::splat(simd, 1.0), self.dot(self).sqrt())
    }

    /// `self` where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub(super) fn select(self, mask: S::mask32s, other: Self) -> Self {
        let ([ax, ay, az], [bx, by, bz]) = (self.0, other.0);
        Self([mask.select(ax, bx), mask.select(ay, by), mask.select(az, bz)])
    }
}

/// `x / length`, or zero where `length` is.
#[inline(always)]
pub(super) fn divide_or_zero<S: Simd>(simd: S, x: S::f32s, length: S::f32s) -> S::f32s {
    length.simd_gt(0.0).select(x / length, S::f32s::splat(simd, 0.0))
}

impl<S: Simd> Add for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl<S: Simd> Sub for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}

impl<S: Simd> Mul<S::f32s> for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: S::f32s) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

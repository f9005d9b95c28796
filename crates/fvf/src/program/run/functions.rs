//! Exponential, logarithm, sine and power, from operations that every processor rounds alike.
//!
//! The polynomials are minimax fits of the relative error.
//! Each is good to about 2⁻²², and exact where the result is a power of two or its exponent.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, TAU};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::tile::unrolled;

const MANTISSA: u32 = 23;

#[derive(Clone, Copy)]
pub(super) enum Function {
    Exp2,
    /// Of the absolute value.
    Log2,
    /// Of radians, plus `phase` turns.
    Sine {
        phase: f64,
    },
    /// Of the absolute value, and not 0. Squaring is several times as fast as a logarithm, and most
    /// specular powers and nearly all spot falloffs are whole.
    Power(u8),
}

impl Function {
    #[inline(never)]
    pub(super) fn apply<S: Simd, const N: usize>(self, simd: S, values: &mut [S::f32s; N]) {
        apply(simd, self, values);
    }
}

#[simd]
fn apply<S: Simd, const N: usize>(simd: S, function: Function, values: &mut [S::f32s; N]) {
    match function {
        Function::Exp2 => {
            for x in values {
                *x = exp2(simd, *x);
            }
        }
        Function::Log2 => {
            for x in values {
                *x = log2(simd, *x);
            }
        }
        Function::Sine { phase } => {
            for x in values {
                *x = sine(simd, *x, phase);
            }
        }
        Function::Power(exponent) => {
            let mut x = *values;
            for bit in (0..exponent.ilog2()).rev() {
                unrolled(
                    N,
                    #[inline(always)]
                    |n| x[n] *= x[n],
                );
                if exponent >> bit & 1 == 1 {
                    unrolled(
                        N,
                        #[inline(always)]
                        |n| x[n] *= values[n],
                    );
                }
            }
            unrolled(
                N,
                #[inline(always)]
                |n| values[n] = x[n].abs(),
            );
        }
    }
}

/// The polynomial with these coefficients, the highest power's first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, x: S::f32s, coefficients: [f32; N]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

#[inline(always)]
fn exp2<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    /// Added to a small number, it rounds it and leaves it as an integer in the low bits.
    const ROUNDER: f32 = (3 << (MANTISSA - 1)) as f32;
    // Both ends lie past the range of floats. A NaN fails the comparisons and stays.
    let x = x.simd_lt(-160.0).select(S::f32s::splat(simd, -160.0), x);
    let x = x.simd_gt(130.0).select(S::f32s::splat(simd, 130.0), x);
    let rounded = x + ROUNDER;
    let fraction = x - (rounded - ROUNDER);
    let power = polynomial(
        simd,
        fraction,
        [0.000_153_211_66, 0.001_339_016_6, 0.009_618_526, 0.055_503_62, 0.240_226_48, LN_2, 1.0],
    );
    // Scaling in two halves lets the result overflow or become subnormal as it should.
    let whole = rounded.bitcast::<S::i32s>() - ROUNDER.to_bits() as i32;
    let half = whole >> 1;
    power
        * ((half + 127) << MANTISSA).bitcast::<S::f32s>()
        * ((whole - half + 127) << MANTISSA).bitcast::<S::f32s>()
}

#[inline(always)]
fn log2<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let (x, zero) = (x.abs(), S::f32s::splat(simd, 0.0));
    let subnormal = x.simd_lt(f32::MIN_POSITIVE);
    let bits: S::i32s = subnormal.select(x * (1 << MANTISSA) as f32, x).bitcast();
    // x = 2^exponent · m with m between √½ and √2, and log m is an odd series in (m − 1)/(m + 1).
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA;
    let m: S::f32s = (bits - (exponent << MANTISSA)).bitcast();
    let s = (m - 1.0) / (m + 1.0);
    let whole = exponent.to_float::<S::f32s>() - subnormal.select(zero + MANTISSA as f32, zero);
    let log =
        whole + s * polynomial(simd, s * s, [0.431_755_75, 0.576_713_56, 0.961_798_85, 2.885_39]);
    let log = x.simd_eq(zero).select(zero + f32::NEG_INFINITY, log);
    x.simd_lt(f32::INFINITY).select(log, x)
}

/// The sine of `x` radians plus `phase` turns.
#[inline(always)]
fn sine<S: Simd>(simd: S, x: S::f32s, phase: f64) -> S::f32s {
    // Double precision keeps the fraction of a turn exact far outside ±π.
    let (low, high) = x.widen();
    let turns = nearest_zero(simd, low, phase).narrow(nearest_zero(simd, high, phase));
    turns * polynomial(simd, turns * turns, [39.710_85, -76.574_98, 81.602_234, -41.341_68, TAU])
}

/// The turn between −¼ and ¼ that has the same sine as `x` radians plus `phase` turns.
#[inline(always)]
fn nearest_zero<S: Simd>(simd: S, x: S::f64s, phase: f64) -> S::f64s {
    let turns = x * (1.0 / std::f64::consts::TAU) + phase;
    let turns = turns - turns.round_ties_even();
    turns.abs().simd_gt(0.25).select(S::f64s::splat(simd, 0.5).copysign(turns) - turns, turns)
}

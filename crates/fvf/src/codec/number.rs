//! The arithmetic of one component: its bits to a float, and back.

use fearless_simd::prelude::*;

use crate::layout::{Field, Number};
use crate::tile::positive_part;

/// How floats become integers and halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearest value, ties to even, saturating at the type's limits.
    ///
    /// NaN becomes 0 in an integer type. Halves keep NaN and the infinities.
    #[default]
    Nearest,
    /// As `ID3DXMesh::CloneMesh` does, faults included.
    ///
    /// It adds ½ and truncates, which moves most negative values up by one, and UBYTE4, SHORT2 and
    /// SHORT4 wrap round. Halves have no NaN or infinity, when read as well as when written: the
    /// highest exponent is an ordinary one, reaching 131008.
    D3dx,
}

/// The bits of a float's mantissa.
const MANTISSA: u32 = 23;
const SIGN: u32 = 0x8000_0000;
const INFINITY: u32 = f32::INFINITY.to_bits();
const QUIET: u32 = 1 << (MANTISSA - 1);
/// 2⁻¹⁴, the least normal half.
const HALF_LEAST_NORMAL: u32 = (127 - 14) << MANTISSA;

/// The value of `field` in each lane of `word`.
#[inline(always)]
pub(crate) fn decode<S: Simd>(simd: S, field: Field, rounding: Rounding, word: S::u32s) -> S::f32s {
    let (shift, bits) = (u32::from(field.shift), u32::from(field.bits));
    let integer: S::i32s = match field.number {
        Number::Float => return word.bitcast(),
        Number::Half => return decode_half(simd, bits, rounding, word >> shift),
        Number::Uint | Number::Unorm => ((word >> shift) & ((1 << bits) - 1)).bitcast(),
        Number::Sint | Number::Snorm => {
            (word << (32 - bits - shift)).bitcast::<S::i32s>() >> (32 - bits)
        }
    };
    let x: S::f32s = integer.to_float();
    match field.number {
        Number::Unorm => divide::<S>(x, field.scale()),
        Number::Snorm => divide::<S>(x, field.scale()).max(-1.0),
        _ => x,
    }
}

/// `x / d` correctly rounded, for whole `x` and `d` = 2ⁿ − 1 of up to 16 bits.
///
/// Multiplying by 1/d is off by one bit for half of all bytes. Split as 2⁻ⁿ + 2⁻ⁿ/d, the first
/// product is exact and the second too small to matter, so fusing the sum changes nothing.
#[inline(always)]
fn divide<S: Simd>(x: S::f32s, d: u32) -> S::f32s {
    let high = 1.0 / f64::from(d + 1);
    x.mul_add(high as f32, x * (high / f64::from(d)) as f32)
}

/// The mantissa bits of a float of `bits` bits with five of exponent. Only halves have a sign.
#[inline(always)]
fn half_mantissa(bits: u32) -> u32 {
    bits.min(15) - 5
}

#[inline(always)]
fn decode_half<S: Simd>(simd: S, bits: u32, rounding: Rounding, half: S::u32s) -> S::f32s {
    let widen = MANTISSA - half_mantissa(bits);
    let magnitude = (half << widen) & ((1 << (MANTISSA + 5)) - (1 << widen));
    let normal: S::f32s = (magnitude + ((127 - 15) << MANTISSA)).bitcast();
    // Exponent 0 stands for 2⁻¹⁴ with no leading one, and only then is this the lesser of the two.
    // No subnormal float arises on the way, which some processors are very slow at.
    let subnormal = normal + normal - f32::from_bits(HALF_LEAST_NORMAL);
    let mut value: S::u32s = normal.min(subnormal).bitcast();
    if rounding == Rounding::Nearest {
        let zero = S::u32s::splat(simd, 0);
        value |= normal.simd_ge(65536.0).select(zero | INFINITY, zero);
        value |= normal.simd_gt(65536.0).select(zero | QUIET, zero);
    }
    if bits == 16 {
        value |= (half << 16) & SIGN;
    }
    value.bitcast()
}

/// The bits that `field` stores for each lane of `x`, in their place in an otherwise empty word.
#[inline(always)]
pub(super) fn encode<S: Simd>(simd: S, field: Field, rounding: Rounding, x: S::f32s) -> S::u32s {
    let (shift, bits) = (u32::from(field.shift), u32::from(field.bits));
    let stored = match field.number {
        Number::Float => return x.bitcast(),
        Number::Half => encode_half(simd, field, rounding, x),
        _ => encode_integer(simd, field, rounding, x),
    };
    (stored & ((1 << bits) - 1)) << shift
}

/// Only the field's own low bits of the result mean anything.
#[inline(always)]
fn encode_integer<S: Simd>(simd: S, field: Field, rounding: Rounding, x: S::f32s) -> S::u32s {
    /// Added to a small number, it rounds it and leaves its two's complement in the low bits.
    const ROUNDER: f32 = (3 << (MANTISSA - 1)) as f32;
    /// Where wrapping stops, so that the conversion cannot overflow.
    const FAR: f32 = (1 << 30) as f32;

    let (low, high) = match (rounding, field.number, field.bits) {
        (Rounding::D3dx, Number::Uint, 8) => (0.0, FAR),
        (Rounding::D3dx, Number::Sint, _) => (-FAR, FAR),
        _ => field.range(),
    };
    // Either way NaN fails the comparison and becomes 0.
    let zero = S::f32s::splat(simd, 0.0);
    let above =
        if low == 0.0 { positive_part(simd, x) } else { x.simd_eq(x).select(x, zero).max(low) };
    let scaled = above.min(high) * field.scale() as f32;
    match rounding {
        Rounding::Nearest => (scaled + ROUNDER).bitcast(),
        Rounding::D3dx => (scaled + 0.5).to_int::<S::i32s>().bitcast(),
    }
}

#[inline(always)]
fn encode_half<S: Simd>(simd: S, field: Field, rounding: Rounding, x: S::f32s) -> S::u32s {
    let signed = field.bits == 16;
    let narrow = MANTISSA - half_mantissa(field.bits.into());
    let zero = S::f32s::splat(simd, 0.0);
    let float: S::u32s = if signed { x } else { x.simd_lt(zero).select(zero, x) }.bitcast();
    let magnitude = float & !SIGN;
    let largest = field.range().1 * if rounding == Rounding::D3dx { 2.0 } else { 1.0 };
    let mut finite = magnitude.min(largest.to_bits());
    if rounding == Rounding::D3dx {
        // D3DX shifts a subnormal result into place before it rounds, losing what lies below 2⁻³⁷.
        const GRID: f32 = (1u64 << 37) as f32;
        let steps: S::i32s = (finite.min(HALF_LEAST_NORMAL).bitcast::<S::f32s>() * GRID).to_int();
        let truncated = steps.to_float::<S::f32s>() * (1.0 / GRID);
        finite = finite.simd_lt(HALF_LEAST_NORMAL).select(truncated.bitcast(), finite);
    }

    // Adding a power of two whose last bit is the half's last bit does the rounding, and leaves the
    // mantissa with its leading one, which carries into the exponent as it should.
    let exponent = (finite & INFINITY).max(HALF_LEAST_NORMAL);
    let rounder = exponent + (narrow << MANTISSA);
    let sum: S::u32s = (finite.bitcast::<S::f32s>() + rounder.bitcast::<S::f32s>()).bitcast();
    let mut half = (sum - rounder) + ((exponent - HALF_LEAST_NORMAL) >> narrow);

    if rounding == Rounding::Nearest {
        let special = magnitude.simd_gt(INFINITY).select(magnitude | QUIET, magnitude) >> narrow;
        half = magnitude
            .simd_ge(INFINITY)
            .select(special & ((1 << (MANTISSA + 5 - narrow)) - 1), half);
    }
    if signed { half | ((float & SIGN) >> 16) } else { half }
}

//! Limits that treat NaN and signed zeros alike on every processor.

use fearless_simd::prelude::*;

/// `x` where it is above 0, and else 0, even for NaN.
#[inline(always)]
pub(crate) fn positive_part<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let zero = S::f32s::splat(simd, 0.0);
    if is_x86(simd) {
        x.max(zero)
    } else if cfg!(target_arch = "aarch64") {
        // The form below becomes FMAXNM there, which lets a signalling NaN through.
        x.simd_eq(x).select(x, zero).max(zero)
    } else {
        x.simd_gt(zero).select(x, zero)
    }
}

/// `x` where it is below `most`, and else `most`.
#[inline(always)]
pub(crate) fn at_most<S: Simd>(simd: S, x: S::f32s, most: S::f32s) -> S::f32s {
    if is_x86(simd) { x.min(most) } else { x.simd_lt(most).select(x, most) }
}

/// There `min` and `max` are one instruction, which gives its second operand unless the first wins.
#[inline(always)]
fn is_x86<S: Simd>(simd: S) -> bool {
    cfg!(any(target_arch = "x86", target_arch = "x86_64")) && !simd.level().is_fallback()
}

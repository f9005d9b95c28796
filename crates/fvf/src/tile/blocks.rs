//! Vectors as rows of 16-byte blocks: the way between records and columns.

use fearless_simd::prelude::*;
use fearless_simd::u32x4;

/// A vector whose block `b` is `block(b)`.
#[inline(always)]
pub(crate) fn from_blocks<S: Simd>(simd: S, block: impl Fn(usize) -> u32x4<S>) -> S::u32s {
    match S::u32s::LEN {
        4 => S::u32s::from_slice(simd, block(0).as_slice()),
        8 => S::u32s::from_slice(simd, block(0).combine(block(1)).as_slice()),
        _ => {
            let (low, high) = (block(0).combine(block(1)), block(2).combine(block(3)));
            S::u32s::from_slice(simd, low.combine(high).as_slice())
        }
    }
}

/// Hands each block of `vector` to `take`, with its number.
#[inline(always)]
pub(crate) fn to_blocks<S: Simd>(simd: S, vector: S::u32s, mut take: impl FnMut(usize, u32x4<S>)) {
    for b in 0..S::u32s::LEN / 4 {
        take(b, u32x4::from_slice(simd, &vector.as_slice()[4 * b..][..4]));
    }
}

/// Transposes the 4 × 4 words at each block position of four vectors.
///
/// If block `b` of vector `j` holds four words of vertex `4b + j`, vector `k` of the result holds
/// word `k` of every vertex in order, and the other way round.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, [a, b, c, d]: [S::u32s; 4]) -> [S::u32s; 4] {
    let (ac_low, ac_high) = (zip::<S, 0>(simd, a, c), zip::<S, 2>(simd, a, c));
    let (bd_low, bd_high) = (zip::<S, 0>(simd, b, d), zip::<S, 2>(simd, b, d));
    [
        zip::<S, 0>(simd, ac_low, bd_low),
        zip::<S, 2>(simd, ac_low, bd_low),
        zip::<S, 0>(simd, ac_high, bd_high),
        zip::<S, 2>(simd, ac_high, bd_high),
    ]
}

/// Interleaves words `FROM` and `FROM + 1` of each block of `a` and `b`. It compiles to one shuffle.
#[inline(always)]
fn zip<S: Simd, const FROM: usize>(simd: S, a: S::u32s, b: S::u32s) -> S::u32s {
    S::u32s::from_fn(
        simd,
        #[inline(always)]
        |lane| if lane % 2 == 0 { &a } else { &b }.as_slice()[lane / 4 * 4 + FROM + lane % 4 / 2],
    )
}

//! Vectors as rows of 16-byte blocks: the way between records and columns.

use fearless_simd::prelude::*;
use fearless_simd::{u32x4, u32x8, u32x16};

/// A vector whose block `b` is `block(b)`.
#[inline(always)]
pub(crate) fn from_blocks<S: Simd>(simd: S, mut block: impl FnMut(usize) -> u32x4<S>) -> S::u32s {
    match S::u32s::LEN {
        4 => S::u32s::from_slice(simd, block(0).as_slice()),
        8 => S::u32s::from_slice(simd, block(0).combine(block(1)).as_slice()),
        _ => {
            let (low, high) = (block(0).combine(block(1)), block(2).combine(block(3)));
            S::u32s::from_slice(simd, low.combine(high).as_slice())
        }
    }
}

/// Block `b` of `vector`.
#[inline(always)]
pub(crate) fn block<S: Simd>(simd: S, vector: S::u32s, b: usize) -> u32x4<S> {
    let half = match S::u32s::LEN {
        4 => return u32x4::from_slice(simd, vector.as_slice()),
        8 => u32x8::from_slice(simd, vector.as_slice()),
        _ if b < 2 => u32x16::from_slice(simd, vector.as_slice()).split().0,
        _ => u32x16::from_slice(simd, vector.as_slice()).split().1,
    };
    if b.is_multiple_of(2) { half.split().0 } else { half.split().1 }
}

/// Transposes the 4 × 4 words at each block position of four vectors.
///
/// If block `b` of vector `j` holds four words of vertex `4b + j`, vector `k` of the result holds
/// word `k` of every vertex in order, and the other way round.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, [a, b, c, d]: [S::u32s; 4]) -> [S::u32s; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip(simd, a, c), zip(simd, b, d));
    let ((x, y), (z, w)) = (zip(simd, ac_low, bd_low), zip(simd, ac_high, bd_high));
    [x, y, z, w]
}

/// Interleaves the words of `a` and `b` within each block: the low halves, and the high ones.
///
/// The portable interleave crosses blocks, which costs twice as much where a vector has several.
#[inline(always)]
fn zip<S: Simd>(simd: S, a: S::u32s, b: S::u32s) -> (S::u32s, S::u32s) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use super::x86::*;

        fearless_simd::kernel!(
            #[inline(always)]
            fn zip512(avx512: Avx512, a: __m512i, b: __m512i) -> (__m512i, __m512i) {
                (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b))
            }
        );
        fearless_simd::kernel!(
            #[inline(always)]
            fn zip256(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
                (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b))
            }
        );
        if let Some(avx512) = simd.level().as_avx512() {
            let (low, high) = zip512(avx512, register::<S, _>(a), register::<S, _>(b));
            return (vector(simd, low), vector(simd, high));
        }
        if let Some(avx2) = simd.level().as_avx2() {
            let (low, high) = zip256(avx2, register::<S, _>(a), register::<S, _>(b));
            return (vector(simd, low), vector(simd, high));
        }
    }
    let _ = simd;
    a.interleave(b)
}

//! Pairs of halves through x86's conversion instructions, which take a third of the time of the
//! portable formulas and give the same bits.

use fearless_simd::prelude::*;

use crate::tile::x86::*;

/// The two floats of each word, if the processor has the instructions.
#[inline(always)]
pub(super) fn widen<S: Simd>(simd: S, words: S::u32s) -> Option<[S::f32s; 2]> {
    fearless_simd::kernel!(
        #[inline(always)]
        fn widen256(avx2: Avx2, words: __m256i) -> (__m256, __m256) {
            let apart = _mm256_shuffle_epi8(
                words,
                _mm256_broadcastsi128_si256(_mm_setr_epi8(
                    0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15,
                )),
            );
            let apart = _mm256_permute4x64_epi64::<0b11_01_10_00>(apart);
            (
                _mm256_cvtph_ps(_mm256_castsi256_si128(apart)),
                _mm256_cvtph_ps(_mm256_extracti128_si256::<1>(apart)),
            )
        }
    );
    let (low, high) = widen256(eight_lanes(simd)?, register::<S, _>(words));
    Some([vector(simd, low).bitcast(), vector(simd, high).bitcast()])
}

/// The reverse, rounding to nearest.
#[inline(always)]
pub(super) fn narrow<S: Simd>(simd: S, [low, high]: [S::f32s; 2]) -> Option<S::u32s> {
    fearless_simd::kernel!(
        #[inline(always)]
        fn narrow256(avx2: Avx2, floats: __m256) -> __m256i {
            _mm256_cvtepu16_epi32(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats))
        }
    );
    let avx2 = eight_lanes(simd)?;
    let low = vector(simd, narrow256(avx2, register::<S, _>(within_range::<S>(low))));
    let high = vector(simd, narrow256(avx2, register::<S, _>(within_range::<S>(high))));
    Some(low | (high << 16))
}

/// The instruction would make an infinity of a finite value that is too large.
#[inline(always)]
fn within_range<S: Simd>(x: S::f32s) -> S::u32s {
    const LARGEST: f32 = 65504.0;
    x.abs().simd_lt(f32::INFINITY).select(x.min(LARGEST).max(-LARGEST), x).bitcast()
}

#[inline(always)]
fn eight_lanes<S: Simd>(simd: S) -> Option<fearless_simd::Avx2> {
    simd.level().as_avx2().filter(|_| S::u32s::LEN == 8)
}

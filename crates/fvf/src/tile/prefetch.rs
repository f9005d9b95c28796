//! Asks for the next tile's memory while this one is worked on.
//!
//! A tile is read, computed and written in turn, so left alone the memory bus would idle for most
//! of the time. Requests are spread over the steps of a tile because a burst of them would stall.

use std::ops::Range;

use fearless_simd::Simd;

const LINE: usize = 64;

/// The most streams that are prefetched. Any others are left to the hardware.
const STREAMS: usize = 16;

/// The cache lines that the next tile will touch, to be requested a share at a time.
pub(crate) struct Prefetch {
    /// Numbers of lines. They are never read through, so they may lie anywhere.
    runs: [Range<usize>; STREAMS],
    /// How many runs have lines left.
    len: usize,
    /// The lines in a share.
    share: usize,
}

impl Prefetch {
    /// Nothing to request.
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { runs: [const { 0..0 }; STREAMS], len: 0, share: 0 }
    }

    /// Replaces what is left by `len` bytes at `offset` in each `(data, offset, len)`, to be requested in
    /// `shares` equal shares. The last is requested first.
    #[inline(always)]
    pub(crate) fn plan<'a>(
        &mut self,
        places: impl Iterator<Item = (&'a [u8], usize, usize)>,
        shares: usize,
    ) {
        let mut lines = 0;
        self.len = 0;
        for (run, (data, offset, len)) in self.runs.iter_mut().zip(places) {
            let start = data.as_ptr().addr().wrapping_add(offset);
            *run = start / LINE..start.wrapping_add(len) / LINE;
            (self.len, lines) = (self.len + 1, lines + run.len());
        }
        self.share = lines.div_ceil(shares);
    }

    /// Requests the next share.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(&mut self, simd: S) {
        let mut share = self.share;
        while let Some(run) = self.runs.get_mut(self.len.wrapping_sub(1)) {
            let (start, lines) = (run.start, share.min(run.len()));
            (start..start + lines).for_each(
                #[inline(always)]
                |line| request(simd, line * LINE),
            );
            (run.start, share) = (start + lines, share - lines);
            if share == 0 {
                break;
            }
            self.len -= 1;
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn request<S: Simd>(simd: S, address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn prefetch(sse2: Sse2, address: usize) {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
        }
    );
    if let Some(sse2) = simd.level().as_sse2() {
        prefetch(sse2, address);
    }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn request<S: Simd>(_: S, _: usize) {}

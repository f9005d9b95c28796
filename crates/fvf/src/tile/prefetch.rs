//! Asks for the next tile's memory while this one is worked on.
//!
//! A tile is read, computed and written in turn, so left alone the memory bus would idle for most
//! of the time. Requests are spread over the steps of a tile because a burst of them would stall.

use fearless_simd::Simd;

const LINE: usize = 64;

/// The most streams that are prefetched. Any others are left to the hardware.
const STREAMS: usize = 16;

/// The cache lines that the next tile will touch, to be requested a share at a time.
pub(crate) struct Prefetch {
    runs: [Run; STREAMS],
    len: usize,
    /// The shares still to be requested.
    left: usize,
}

/// Addresses only: they are never read through, so they may point anywhere.
#[derive(Clone, Copy, Default)]
struct Run {
    next: usize,
    share: usize,
}

impl Prefetch {
    /// Nothing to request.
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { runs: [Run::default(); STREAMS], len: 0, left: 0 }
    }

    /// Forgets what is left.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        (self.len, self.left) = (0, 0);
    }

    /// Adds the `len` bytes that start `offset` bytes into `data`, in `shares` equal shares.
    #[inline(always)]
    pub(crate) fn add(&mut self, data: &[u8], offset: usize, len: usize, shares: usize) {
        if let Some(run) = self.runs.get_mut(self.len) {
            *run = Run {
                next: data.as_ptr().addr().wrapping_add(offset),
                share: len.div_ceil(shares),
            };
            (self.len, self.left) = (self.len + 1, shares);
        }
    }

    /// Requests the next share.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(&mut self, simd: S) {
        let Some(left) = self.left.checked_sub(1) else { return };
        self.left = left;
        for run in self.runs.iter_mut().take(self.len) {
            let end = run.next.wrapping_add(run.share);
            for line in run.next / LINE..end / LINE {
                request(simd, line * LINE);
            }
            run.next = end;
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

//! x86's own vector types, for the few instructions that have no portable form.

#[cfg(target_arch = "x86")]
pub(crate) use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
pub(crate) use std::arch::x86_64::*;

use fearless_simd::prelude::*;

/// `vector` as the register type `R`, which must be as wide. It compiles to nothing.
#[inline(always)]
pub(crate) fn register<S: Simd, R: bytemuck::Pod>(vector: S::u32s) -> R {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(vector.as_slice()))
}

/// The reverse of [`register`].
#[inline(always)]
pub(crate) fn vector<S: Simd, R: bytemuck::Pod>(simd: S, register: R) -> S::u32s {
    S::u32s::from_slice(simd, bytemuck::cast_slice(&[register]))
}

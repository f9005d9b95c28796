//! Which instruction set and how many threads do the work.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use fearless_simd::{Level, Simd};

/// A family of SIMD instructions. All of them give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// No SIMD, on processors that have none of the others.
    Scalar,
    /// Every x86-64 processor.
    Sse2,
    /// x86-64-v2.
    Sse42,
    /// x86-64-v3.
    Avx2,
    /// AVX-512 as on Ice Lake, Zen 4 and later.
    Avx512,
    /// Every 64-bit Arm processor.
    Neon,
    /// WebAssembly built with `simd128`.
    Simd128,
}

impl InstructionSet {
    /// Every instruction set. Within a processor family, later ones are faster.
    pub const ALL: &[Self] = &[
        Self::Scalar,
        Self::Sse2,
        Self::Sse42,
        Self::Avx2,
        Self::Avx512,
        Self::Neon,
        Self::Simd128,
    ];

    /// Those that this processor has, the fastest last.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|set| set.level().is_some())
    }

    /// The name in lower case, such as `sse4.2`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Sse42 => "sse4.2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }

    fn level(self) -> Option<Level> {
        let best = Level::new();
        match self {
            Self::Scalar => best.is_fallback().then_some(best),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => best.as_sse2().map(Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => best.as_sse4_2().map(Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map(Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => best.as_avx512().map(Simd::level),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => best.as_neon().map(Simd::level),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => best.as_wasm_simd128().map(Simd::level),
            _ => None,
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for InstructionSet {
    type Err = UnavailableInstructionSet;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = Self::ALL.iter().find(|set| set.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnavailableInstructionSet { name: name.into() })
    }
}

/// An instruction set was asked for that is unknown, or that this processor lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this processor has no instruction set `{name}`; it has {}",
    InstructionSet::available().map(InstructionSet::name).collect::<Vec<_>>().join(", ")
)]
pub struct UnavailableInstructionSet {
    /// What was asked for.
    pub name: String,
}

/// The share of the processor that a run may use. It changes the speed and never the result.
///
/// The default is the best instruction set and every thread of rayon's current pool. Small runs
/// always stay on the calling thread.
///
/// ```
/// let one_thread = fvf::Cpu::default().with_threads(1);
/// assert_eq!(one_thread.threads(), 1);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    pub(crate) level: Level,
    max_threads: usize,
}

static DEFAULT: OnceLock<Cpu> = OnceLock::new();

impl Default for Cpu {
    #[inline]
    fn default() -> Self {
        DEFAULT
            .get()
            .copied()
            .unwrap_or_else(|| Self { level: Level::new(), max_threads: usize::MAX })
    }
}

impl Cpu {
    /// The same, but on `set`.
    pub fn with_simd(self, set: InstructionSet) -> Result<Self, UnavailableInstructionSet> {
        let level =
            set.level().ok_or_else(|| UnavailableInstructionSet { name: set.name().into() })?;
        Ok(Self { level, ..self })
    }

    /// The same, but on at most `threads` threads. 0 lifts the limit.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { max_threads: if threads == 0 { usize::MAX } else { threads }, ..self }
    }

    /// Makes this the default of the whole process. It is for applications, at start-up: only the
    /// first call counts, and later ones return `false`.
    pub fn make_default(self) -> bool {
        DEFAULT.set(self).is_ok()
    }

    /// How many threads a large run uses.
    pub fn threads(self) -> usize {
        // Asking rayon starts its pool, which a single-threaded caller should not pay for.
        #[cfg(feature = "threads")]
        if self.max_threads > 1 {
            return self.max_threads.min(rayon::current_num_threads());
        }
        self.max_threads.min(1)
    }

    /// The level for a run of `count` vertices. A few are quicker in vectors that they fill.
    #[inline]
    pub(crate) fn level_for(self, count: usize) -> Level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(narrow) = self.level.as_sse4_2().filter(|_| count <= 4) {
            return narrow.level();
        }
        let _ = count;
        self.level
    }

    /// Into how many parts to split `work`, given the least that is worth waking a thread for.
    #[inline]
    pub(crate) fn parts(self, work: usize, least: usize) -> usize {
        if work / 2 < least { 1 } else { self.threads().min(work / least) }
    }
}

/// Maps `parts` through `work` side by side, and keeps their order.
pub(crate) fn side_by_side<P: Send, R: Send>(
    parts: Vec<P>,
    work: impl Fn(P) -> R + Send + Sync,
) -> Vec<R> {
    #[cfg(feature = "threads")]
    use rayon::prelude::*;
    #[cfg(feature = "threads")]
    let parts = parts.into_par_iter();
    #[cfg(not(feature = "threads"))]
    let parts = parts.into_iter();
    parts.map(work).collect()
}

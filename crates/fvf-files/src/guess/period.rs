//! The length of the records that some bytes are made of.
//!
//! Whatever its types, a vertex resembles the one before it: exponents, high bytes and padding
//! recur one stride later. So the stride shows without decoding anything.

use super::sample::{best, mean};

/// The longest stride that is found without a hint.
pub(super) const MAX_STRIDE: usize = 128;
/// The bytes that are compared at a time.
pub(super) const BLOCK: usize = 256;
/// Lags are multiples of four, and reach far enough to see the longest stride twice.
const LAGS: usize = 2 * MAX_STRIDE / 4;
/// How many multiples of a stride are taken into account.
const TEETH: usize = 6;
/// Pixels, samples and indices recur at these distances, and vertices do not.
const SHORT_LAGS: [usize; 3] = [2, 3, 4];

/// How many bytes resemble the byte at each distance after them.
#[derive(Clone)]
pub(super) struct Echoes {
    compared: u32,
    /// Entry `n` is for a distance of `4 * (n + 1)`.
    long: [u32; LAGS],
    short: [u32; SHORT_LAGS.len()],
}

impl Echoes {
    /// Of the block at the start of `bytes`, which should go on past it.
    pub(super) fn of_block(bytes: &[u8]) -> Self {
        let block = &bytes[..bytes.len().min(BLOCK)];
        let at = |lag: usize| alike(block, bytes.get(lag..).unwrap_or_default());
        let long = std::array::from_fn(|n| at(4 * (n + 1)));
        Self { compared: block.len() as u32, long, short: SHORT_LAGS.map(at) }
    }

    /// Of blocks from all over `bytes`.
    pub(super) fn of(bytes: &[u8]) -> Self {
        let starts = (0..bytes.len()).step_by(BLOCK.max(bytes.len() / 48)).skip(1);
        starts.fold(Self::of_block(bytes), |sum, at| sum.plus(&Self::of_block(&bytes[at..])))
    }

    pub(super) fn plus(mut self, other: &Self) -> Self {
        self.compared += other.compared;
        self.long.iter_mut().zip(other.long).for_each(|(sum, more)| *sum += more);
        self.short.iter_mut().zip(other.short).for_each(|(sum, more)| *sum += more);
        self
    }

    /// The stride, if the bytes are records of at least eight bytes.
    pub(super) fn stride(&self) -> Option<usize> {
        self.shortest_stride(0.55)
    }

    /// The same, or a fraction of it that echoes only faintly. A very regular mesh repeats far
    /// better every few vertices than from one to the next.
    pub(super) fn faint_stride(&self) -> Option<usize> {
        self.shortest_stride(0.15)
    }

    /// The shortest stride that echoes with at least `strength` of the best one's.
    fn shortest_stride(&self, strength: f32) -> Option<usize> {
        let chance = self.long.iter().sum::<u32>() as f32 / LAGS as f32;
        let teeth = |words: usize| self.long.iter().skip(words - 1).step_by(words).take(TEETH);
        let comb = |words| mean(teeth(words).map(|&alike| alike as f32)) - chance;
        let longest = best(2..=MAX_STRIDE / 4, |&words| comb(words))?;
        let height = comb(longest);
        (height > 0.04 * self.compared as f32).then_some(())?;
        // Half of the true stride echoes at every other multiple, and the true one at them all.
        let echoes_at_all = |&words: &usize| {
            let mut sorted = Vec::from_iter(teeth(words).map(|&alike| alike as f32));
            sorted.sort_by(f32::total_cmp);
            mean(sorted[..sorted.len() / 2].iter().copied()) - chance >= strength * height
        };
        let mut divisors = (2..longest).filter(|words| longest % words == 0);
        let words = divisors.find(echoes_at_all).unwrap_or(longest);
        let is_finer = self.short.iter().any(|&short| short as f32 >= chance + comb(words));
        (!is_finer).then_some(4 * words)
    }
}

/// How many bytes of `a` are within two of their partner in `b`.
fn alike(a: &[u8], b: &[u8]) -> u32 {
    let is_near = |(a, b): (&u8, &u8)| u8::from(a.wrapping_sub(*b).wrapping_add(2) <= 4);
    // A sum that is one byte wide stays in vector registers, which is 20 times as fast.
    let count =
        |(a, b): (&[u8; 64], &[u8; 64])| a.iter().zip(b).map(is_near).fold(0, u8::wrapping_add);
    a.as_chunks().0.iter().zip(b.as_chunks().0).map(count).map(u32::from).sum()
}

/// Whether `bytes` are ASCII text, whose lines recur much as records do.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| matches!(byte, b'\t'..=b'\r' | b' '..=b'~'))
}

/// Whether most of `bytes` is as evenly spread as compressed or encrypted data is.
pub(super) fn is_noise(bytes: &[u8]) -> bool {
    let is_even = |block: &&[u8]| {
        let mut counts = [0_usize; 256];
        block.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        let collisions: usize = counts.iter().map(|count| count * count.saturating_sub(1)).sum();
        // Two bytes of noise are equal once in 256 times.
        block.len() >= 256 && collisions * 200 < block.len() * block.len()
    };
    let blocks = bytes.chunks(2048).step_by(1 + bytes.len() / (1 << 20));
    2 * blocks.clone().filter(is_even).count() > blocks.len()
}

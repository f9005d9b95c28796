//! How likely a byte is to continue a column of a vertex buffer.

use super::sample::{Sample, is_close, share};

/// The values that are counted as one.
const BIN: usize = 8;

/// What one byte of a record tends to be.
pub(super) struct Habit {
    /// How often it equals its neighbour's, and how often it is close to that.
    same: f32,
    close: f32,
    /// How often it falls in each bin.
    bins: [f32; 256 / BIN],
}

impl Habit {
    pub(super) fn learn(sample: &Sample, offset: usize) -> Self {
        let bytes = sample.words(offset).map(|word| word[0]);
        let same = share(bytes.clone().zip(bytes.clone().skip(1)).map(|(a, b)| a == b));
        let mut bins = [0.0; 256 / BIN];
        bytes.for_each(|byte| bins[usize::from(byte) / BIN] += 1.0 / sample.len() as f32);
        Self { same, close: sample.steadiness(offset) - same, bins }
    }

    /// In bits, how much likelier `byte` is beside `neighbour` than among any other data.
    pub(super) fn evidence(&self, byte: u8, neighbour: u8) -> f32 {
        let follows = if byte == neighbour {
            self.same
        } else {
            f32::from(is_close(byte, neighbour)) * self.close / 12.0
        };
        // Meshes come in parts, so even the steadiest byte may start afresh.
        let afresh = (1.0 - self.same - self.close).max(0.1);
        let here = 0.9 * follows + afresh * self.bins[usize::from(byte) / BIN] / BIN as f32;
        let elsewhere = if byte == 0 { 0.4 } else { 0.6 / 255.0 };
        (here / elsewhere).log2().clamp(-4.0, 5.0)
    }
}

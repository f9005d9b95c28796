//! A cap on what a file may stand for, where it can name the same data many times.

use std::cell::Cell;

/// The bytes that reading one file may still take.
#[derive(Default)]
pub(crate) struct Allowance {
    max: usize,
    left: Cell<usize>,
}

impl Allowance {
    pub(crate) fn new(max: usize) -> Self {
        Self { max, left: Cell::new(max) }
    }

    /// Counts `count` items of `size` bytes before they are made. The error is the cap.
    pub(crate) fn spend(&self, count: usize, size: usize) -> Result<(), usize> {
        self.left.set(self.left.get().checked_sub(count.saturating_mul(size)).ok_or(self.max)?);
        Ok(())
    }
}

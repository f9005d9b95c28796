//! Progress on standard error, if that is a terminal.

use std::fmt::Display;
use std::io::Write;
use std::sync::Once;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that is over sooner shows nothing.
const DELAY: Duration = Duration::from_millis(200);

/// A line that shows how far long work has come. Dropping it clears the line.
pub(crate) struct Progress {
    bar: ProgressBar,
    shown: Once,
}

impl Progress {
    /// Counts the bytes of an output whose length is not known.
    pub(crate) fn bytes(name: impl Display) -> Self {
        let progress = Self::new(None, "{spinner} writing {msg}: {bytes} ({bytes_per_sec})");
        progress.bar.set_message(name.to_string());
        progress
    }

    /// Counts up to `total` things, named by the plural `unit`.
    pub(crate) fn counting(total: usize, unit: &'static str) -> Self {
        let template = "{wide_bar} {human_pos} of {human_len} {msg}, {eta} left";
        let progress = Self::new(Some(total as u64), template);
        progress.bar.set_message(unit);
        progress
    }

    fn new(total: Option<u64>, template: &str) -> Self {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).expect("a valid template"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, shown: Once::new() }
    }

    pub(crate) fn advance(&self, steps: usize) {
        if self.bar.elapsed() > DELAY {
            self.shown.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.inc(steps as u64);
    }

    /// Runs `print` with the line out of its way, and with no other thread printing.
    pub(crate) fn above<R>(&self, print: impl FnOnce() -> R) -> R {
        self.bar.suspend(print)
    }

    /// `out`, counting the bytes that go to it.
    pub(crate) fn watch(&self, out: impl Write) -> impl Write {
        fvf_files::Watched::new(out, |bytes| self.advance(bytes))
    }
}

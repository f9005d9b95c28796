//! The options that every command has: how much of the processor to use.

use crate::failure::Result;

/// Far more than any vertex work can use, and few enough for every system to start.
const MAX_THREADS: i64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Processor")]
pub(crate) struct Machine {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Machine {
    /// Makes these settings the default for the whole process.
    pub(crate) fn apply(&self) -> Result {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        Ok(())
    }
}

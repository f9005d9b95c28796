//! The options that every command has: how much of the processor to use.

use fvf::{Cpu, InstructionSet};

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

    /// The instruction set: sse2, sse4.2, avx2, avx512 or neon. All give the same bits [default: the
    /// best that this processor has]
    #[arg(long, global = true, value_name = "SET")]
    simd: Option<InstructionSet>,
}

impl Machine {
    /// Makes these settings the default for the whole process.
    pub(crate) fn apply(&self) -> Result {
        let mut cpu = Cpu::default();
        if let Some(set) = self.simd {
            cpu = cpu.with_simd(set)?;
        }
        if let Some(threads) = self.threads {
            cpu = cpu.with_threads(threads.into());
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        cpu.make_default();
        Ok(())
    }
}

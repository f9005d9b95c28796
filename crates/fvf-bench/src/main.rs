//! Times `fvf` beside memcpy and its peers, and checks each result against theirs.

mod bindings;
mod codec;
mod data;
mod fixed_function;
mod harness;
mod llvmpipe;
mod shader;
mod tessellate;

use clap::Parser;
use fvf::{Cpu, InstructionSet};

use harness::Bench;

/// Times fvf beside memcpy and llvmpipe. Each figure is the least of many, in nanoseconds a vertex.
#[derive(Parser)]
struct Args {
    /// Only the rows whose names contain one of these words. Those of `bindings` run only if named.
    filters: Vec<String>,
    /// The instruction set, instead of the best one.
    #[arg(long)]
    simd: Option<InstructionSet>,
    /// The vertex counts to time.
    #[arg(long, value_delimiter = ',', default_value = "10000,4000000")]
    vertices: Vec<usize>,
    /// The time to spend on each row.
    #[arg(long, default_value_t = 1.5)]
    seconds: f64,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Args { filters, simd, vertices, seconds } = Args::parse();
    let simd = simd.or(InstructionSet::available().last()).ok_or("no instruction set")?;
    let cpu = Cpu::default().with_simd(simd)?;
    // Asking for the count starts the pool, which must not inherit the pinning below.
    let threads = cpu.threads();
    if let Some(&core) = core_affinity::get_core_ids().unwrap_or_default().last() {
        core_affinity::set_for_current(core);
    }

    let llvmpipe = llvmpipe::Llvmpipe::open()?;
    println!("{simd}, one pinned thread unless a row says {threads}; {}\n", llvmpipe.name());
    let bench = Bench { cpu: cpu.with_threads(1), llvmpipe, filters, counts: vertices, seconds };
    Bench::print_heading();
    codec::rows(&bench);
    tessellate::rows(&bench);
    fixed_function::rows(&bench);
    shader::rows(&bench);
    bindings::rows(&bench);
    Ok(())
}

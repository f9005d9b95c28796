//! The `fvf` command.

mod batch;
mod commands;
mod console;
mod failure;
mod hints;
mod input_args;
mod interrupt;
mod layout_arg;
mod machine;
mod output_args;
mod progress;

use std::process::ExitCode;

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  fvf explain 0x112
  fvf info ship.sdkmesh
  fvf convert ship.sdkmesh -o ship.glb
  fvf convert level.dat --layout 'xyz|normal|tex1' --offset 0x400 --count 598 -o level.glb

Exit status:
  0  done
  1  the input is wrong, or `check` found an error
  2  wrong usage";

/// Explain, check and convert Direct3D 9 vertex data.
#[derive(Parser)]
#[command(name = "fvf", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    machine: machine::Machine,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    interrupt::clean_up_first();
    match cli.machine.apply().and_then(|()| cli.command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

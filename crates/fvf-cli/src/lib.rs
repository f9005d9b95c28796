//! The `fvf` command, as a function, so that the Python package can provide it too.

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

use std::ffi::OsString;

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

/// Find, convert, tessellate and process Direct3D 9 vertex data.
#[derive(Parser)]
#[command(name = "fvf", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    machine: machine::Machine,
}

/// Runs the command and returns its exit status. The first argument is the program's name.
///
/// It takes over the process: it handles interrupts, and exits at once on `--help` or wrong usage.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    interrupt::clean_up_first();
    match cli.machine.apply().and_then(|()| cli.command.run()) {
        Ok(()) => 0,
        Err(failure) => failure.report(),
    }
}

//! `fvf completions`

use std::io::{self, Write};

use clap::CommandFactory;

use crate::Cli;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  fvf completions bash > ~/.local/share/bash-completion/completions/fvf
  fvf completions fish > ~/.config/fish/completions/fvf.fish
  fvf completions powershell >> $PROFILE";

/// Print a script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args) -> Result {
    // The generator panics if a write fails, so it is given a writer that cannot.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "fvf", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

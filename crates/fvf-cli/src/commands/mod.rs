//! The subcommands, one to a file.

mod completions;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(&self) -> Result {
        match self {
            Self::Completions(args) => completions::run(args),
        }
    }
}

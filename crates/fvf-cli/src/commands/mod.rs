//! The subcommands, one to a file.

mod completions;
mod convert;
mod dump;
mod info;
mod repack;
mod view;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Info(info::Args),
    Dump(dump::Args),
    Convert(convert::Args),
    Repack(repack::Args),
    View(view::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(&self) -> Result {
        match self {
            Self::Info(args) => info::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Repack(args) => repack::run(args),
            Self::View(args) => view::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

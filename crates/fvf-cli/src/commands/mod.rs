//! The subcommands, one to a file.

mod check;
mod completions;
mod convert;
mod dump;
mod explain;
mod guess;
mod info;
mod inject;
mod process;
mod repack;
mod shader_info;
mod tessellate;
mod view;

use crate::failure::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Explain(explain::Args),
    Check(check::Args),
    Info(info::Args),
    Dump(dump::Args),
    Convert(convert::Args),
    Repack(repack::Args),
    Tessellate(tessellate::Args),
    Process(process::Args),
    View(view::Args),
    Inject(inject::Args),
    Guess(guess::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(&self) -> Result {
        match self {
            Self::Explain(args) => explain::run(args),
            Self::Check(args) => check::run(args),
            Self::Info(args) => info::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Repack(args) => repack::run(args),
            Self::Tessellate(args) => tessellate::run(args),
            Self::Process(args) => process::run(args),
            Self::View(args) => view::run(args),
            Self::Inject(args) => inject::run(args),
            Self::Guess(args) => guess::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

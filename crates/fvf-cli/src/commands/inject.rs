//! `fvf inject`

use std::io::{self, Write};
use std::path::PathBuf;

use fvf_files::inject::{self, Normals, Options};

use crate::console;
use crate::failure::{Failure, Result};
use crate::input_args::{InputArgs, word};
use crate::output_args::spare;

const EXAMPLES: &str = "\
Examples:
  fvf inject edited.glb --into level.dat --recipe level.toml -o level.new.dat
  fvf inject edited.glb --into hull.vb --layout 'xyz|normal|tex1' --indices hull.ib -o hull.new.vb
  fvf inject edited.glb --into ship.sdkmesh --normals all -o ship.new.sdkmesh

Give the same options as to the `fvf convert` that made the glTF file.";

/// Write an edited glTF back into a copy of the file that it came from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The glTF file, with vertices changed and faces left as they were
    #[arg(value_name = "EDITED.glb")]
    edited: PathBuf,
    /// The original: a file with raw buffers, a recipe or an .sdkmesh
    #[arg(long, value_name = "FILE")]
    into: PathBuf,
    /// The copy to write, or a folder for the copies if the vertices lie in several files
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Whose normals and tangents to take [default: moved for a file from Blender, which lets the
    /// others drift, and else all]
    #[arg(long, value_name = "WHICH", ignore_case = true, value_parser = word::<Normals>())]
    normals: Option<Normals>,
    /// Saturate a value that its type cannot hold, instead of refusing it
    #[arg(long)]
    clamp: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args) -> Result {
    spare(&[args.input.files(), vec![args.edited.clone()]].concat(), &args.output)?;
    let mut options = Options::default();
    (options.normals, options.clamp) = (args.normals, args.clamp);
    let mut original = args.input.reader()?.open(&args.into)?;
    original.release(&args.output);
    let injection =
        inject::plan(&original, &args.edited, &options).map_err(|error| match error {
            inject::Error::File(error) => (*error).into(),
            inject::Error::Misfit { .. } => {
                Failure::from(error).with_help("pass --clamp to saturate it")
            }
            inject::Error::Handedness(_) | inject::Error::OtherLayout { .. } => {
                Failure::from(error)
                    .with_help("give the options that `fvf convert` had, such as --right-handed")
            }
            error => error.into(),
        })?;
    injection.save(&args.output)?;

    injection.notes.iter().for_each(console::note);
    let mut out = io::stdout().lock();
    for (semantic, count) in &injection.changed {
        writeln!(out, "{semantic:<14} {count} changed")?;
    }
    Ok(())
}

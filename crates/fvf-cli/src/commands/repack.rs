//! `fvf repack`

use std::path::PathBuf;

use fvf_files::{InputFormat, OutputFormat};

use crate::failure::{Failure, Result};
use crate::input_args::InputArgs;
use crate::output_args::{Conversion, TargetArgs};

const EXAMPLES: &str = "\
Examples:
  fvf repack hull.vb --layout 'xyz|normal|tex1' --to 'position:float3, normal:dec3n' -o small.bin
  fvf repack level.dat --layout @old.h --offset 0x400 --count 598 --to @new.h --clamp -o level.bin
  fvf repack ship.sdkmesh --to 0x112 --d3dx -o ship.bin";

/// Write vertices in another layout
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("to", |to| to.required(true)))]
pub(crate) struct Args {
    /// A file with raw buffers, a recipe or a model
    file: PathBuf,

    /// The bare vertex buffer to write
    #[arg(short, long, value_name = "OUT.bin")]
    output: PathBuf,

    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args) -> Result {
    let (output, format) = (&args.output, OutputFormat::Bin);
    // Games have their own extensions for buffers, so any will do that does not mean something else.
    if OutputFormat::of(output).unwrap_or(format) != format || InputFormat::of(output).is_some() {
        return Err(Failure::Usage(format!(
            "repack writes a bare vertex buffer, which {} is not; convert writes other formats",
            output.display()
        )));
    }
    let (options, reader) = (args.target.options(format)?, args.input.reader()?);
    let named_files = args.target.files(&args.input);
    Conversion {
        reader,
        texture_folders: Vec::new(),
        named_files,
        index_output: None,
        format,
        options,
    }
    .run_alone(&args.file, output, None)
}

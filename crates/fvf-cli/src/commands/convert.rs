//! `fvf convert`

use std::path::{PathBuf, is_separator};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fvf_files::OutputFormat;
use fvf_files::scene::Scene;

use crate::batch;
use crate::failure::{Failure, Result};
use crate::input_args::InputArgs;
use crate::output_args::{Conversion, TargetArgs, format_of, misplaced_indices};

const EXAMPLES: &str = "\
Examples:
  fvf convert ship.x -o ship.glb
  fvf convert edited.glb -o ship.x --encoding bzip
  fvf convert hull.vb --layout 'xyz|normal|tex1' --indices hull.ib -o hull.obj
  fvf convert level.dat --layout 0x112 --offset 0x400 --count 598 --index-offset 0x4EC0 -o level.glb
  fvf convert level.toml -o level.glb
  fvf convert ship.sdkmesh --to 'position:float3, normal:dec3n' -o ship.bin
  fvf convert models -o converted --format gltf";

/// Convert models or raw buffers to glTF, .x, OBJ, PLY or a bare vertex buffer
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Models, recipes, files with raw buffers, or folders of models or raw files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The file to write, whose extension picks the format, or the folder for several files
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// The format of the files written into a folder [default: glb]
    #[arg(long, ignore_case = true, value_parser = format())]
    format: Option<OutputFormat>,

    /// Also write the index buffer that goes with a .bin output
    #[arg(long, value_name = "FILE")]
    index_output: Option<PathBuf>,
    /// Another folder to look for textures in. Give it as often as needed
    #[arg(long, value_name = "FOLDER", value_parser = crate::input_args::folder)]
    textures: Vec<PathBuf>,

    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    input: InputArgs,
}

fn format() -> impl TypedValueParser<Value = OutputFormat> {
    PossibleValuesParser::new(OutputFormat::ALL.iter().map(|format| format.extension()))
        .map(|name| OutputFormat::from_extension(&name).expect("one of the extensions"))
}

pub(crate) fn run(args: &Args) -> Result {
    let Args { files, output, .. } = args;
    let conversion = |format| -> Result<_> {
        let (options, reader) = (args.target.options(format)?, args.input.reader()?);
        let (texture_folders, index_output) = (args.textures.clone(), args.index_output.clone());
        let named_files = args.target.files(&args.input);
        Ok(Conversion { reader, texture_folders, named_files, index_output, format, options })
    };
    let is_many = files.len() > 1 || files[0].is_dir();
    let is_folder = output.is_dir() || output.to_string_lossy().ends_with(is_separator);
    let named = OutputFormat::of(output).filter(|_| !is_folder);
    if args.index_output.is_some() && named.is_none() {
        return Err(misplaced_indices());
    }
    match (named, args.format) {
        (Some(_), _) if is_many => Err(Failure::Usage(format!(
            "several files need a folder to go into, but {} names one file",
            output.display()
        ))),
        (Some(named), Some(format)) if named != format => Err(Failure::Usage(format!(
            "--format {} does not agree with {}",
            format.extension(),
            output.display()
        ))),
        (None, format) if is_many || is_folder || format.is_some() => {
            batch::run(&conversion(format.unwrap_or(OutputFormat::Glb))?, files, output)
        }
        _ => {
            let conversion = conversion(format_of(output)?)?;
            let supply = |scene: &mut Scene<'_>| conversion.supply(scene);
            conversion.run_alone(&files[0], output, conversion.supplies().then_some(&supply))
        }
    }
}

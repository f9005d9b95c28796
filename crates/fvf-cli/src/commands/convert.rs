//! `fvf convert`

use std::cell::Cell;
use std::path::{PathBuf, is_separator};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fvf_files::raw::Word;
use fvf_files::scene::Scene;
use fvf_files::{Output, OutputFormat, bin, is_same_file};

use crate::batch;
use crate::failure::{Failure, Result};
use crate::input_args::InputArgs;
use crate::output_args::{Conversion, TargetArgs, format_of};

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
    /// Models, recipes, files with raw buffers, or folders of them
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
    #[arg(long, value_name = "FOLDER")]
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
        Ok(Conversion { reader, texture_folders: args.textures.clone(), format, options })
    };
    let is_many = files.len() > 1 || files[0].is_dir();
    let is_folder = output.is_dir() || output.to_string_lossy().ends_with(is_separator);
    let named = OutputFormat::of(output).filter(|_| !is_folder);
    let is_a_file =
        |path: &PathBuf| path == output || files.iter().any(|file| is_same_file(file, path));
    if args
        .index_output
        .as_ref()
        .is_some_and(|path| named != Some(OutputFormat::Bin) || is_a_file(path))
    {
        return Err(Failure::Usage(
            "--index-output needs a .bin output, and a file of its own".into(),
        ));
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
        _ => convert_one(&conversion(format_of(output)?)?, args),
    }
}

fn convert_one(conversion: &Conversion<'_>, args: &Args) -> Result {
    let indices = Cell::new(None);
    let change = |scene: &mut Scene<'_>| {
        conversion.supply(scene)?;
        if let Some(path) = &args.index_output {
            let (bytes, ty) = bin::indices(scene);
            indices.set(Some(Output::holding(path, &bytes)?));
            scene.notes.push(format!(
                "{} has a list of {} {} indices",
                path.display(),
                bytes.len() / ty.size(),
                ty.word()
            ));
        }
        Ok(())
    };
    let changes = conversion.supplies() || args.index_output.is_some();
    conversion.run_alone(&args.files[0], &args.output, changes.then_some(&change))?;
    Ok(indices.take().map_or(Ok(()), Output::commit)?)
}

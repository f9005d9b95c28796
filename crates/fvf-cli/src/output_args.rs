//! The options that say how to write a scene, and the way from an input to an output.

use std::path::{Path, PathBuf};

use fvf_files::bin::Overflow;
use fvf_files::scene::Scene;
use fvf_files::{OutputFormat, SaveOptions};

use crate::console;
use crate::failure::{Failure, Result};
use crate::input_args::{InputArgs, Reader};
use crate::layout_arg::LayoutArg;
use crate::progress::Progress;

/// One file to write.
#[derive(Clone, clap::Args)]
pub(crate) struct OutputArgs {
    /// The file to write, whose extension picks the format
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) target: TargetArgs,
    /// Another folder to look for textures in. Give it as often as needed
    #[arg(long, value_name = "FOLDER")]
    textures: Vec<PathBuf>,
}

/// The layout of a bare vertex buffer.
#[derive(Clone, clap::Args)]
pub(crate) struct TargetArgs {
    /// The layout to write a bare vertex buffer in. What it leaves out is dropped
    #[arg(long, value_name = "LAYOUT")]
    pub(crate) to: Option<LayoutArg>,

    /// Saturate a value that its new type cannot hold, instead of refusing it
    #[arg(long, requires = "to")]
    pub(crate) clamp: bool,

    /// Convert as D3DX's CloneMesh does: its rounding, and its wrapping and clamping
    #[arg(long, requires = "to", conflicts_with = "clamp")]
    pub(crate) d3dx: bool,
}

impl TargetArgs {
    pub(crate) fn options(&self, format: OutputFormat) -> Result<SaveOptions<'static>> {
        if self.to.is_some() && format != OutputFormat::Bin {
            let extension = format.extension();
            return Err(Failure::Usage(format!("--to is for .bin output, not .{extension}")));
        }
        let overflow = match (self.clamp, self.d3dx) {
            (_, true) => Overflow::D3dx,
            (true, _) => Overflow::Clamp,
            _ => Overflow::Refuse,
        };
        let to = self.to.as_ref().map(LayoutArg::parse).transpose()?;
        Ok(SaveOptions { to, overflow, ..SaveOptions::default() })
    }
}

/// The format that an output's extension names.
pub(crate) fn format_of(output: &Path) -> Result<OutputFormat> {
    OutputFormat::of(output).ok_or_else(|| {
        let known: Vec<_> = OutputFormat::ALL.iter().map(|format| format.extension()).collect();
        Failure::Usage(format!("{} must end in one of .{}", output.display(), known.join(", .")))
    })
}

/// Everything about a conversion but its two files.
pub(crate) struct Conversion<'a> {
    pub(crate) reader: Reader,
    pub(crate) texture_folders: Vec<PathBuf>,
    pub(crate) format: OutputFormat,
    pub(crate) options: SaveOptions<'a>,
}

impl Conversion<'_> {
    pub(crate) fn new(input: &InputArgs, output: &OutputArgs) -> Result<Self> {
        let format = format_of(&output.output)?;
        let (options, reader) = (output.target.options(format)?, input.reader()?);
        Ok(Self { reader, texture_folders: output.textures.clone(), format, options })
    }

    /// Converts one file by way of `change`, and returns the notes on it. `progress` is told of
    /// the bytes written.
    pub(crate) fn run(
        &self,
        input: &Path,
        output: &Path,
        change: impl for<'s> FnOnce(Scene<'s>) -> Result<Scene<'s>>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<String>> {
        let mut input = self.reader.open(input)?;
        input.prepare_for(output, self.format)?;
        let mut scene = change(self.reader.scene(&input)?)?;
        if self.format.has_textures() {
            input.load_textures(&mut scene, &self.texture_folders);
        }
        let options = SaveOptions { progress: Some(progress), ..self.options.clone() };
        let notes = fvf_files::save(&scene, output, self.format, &options)?;
        Ok([scene.notes, notes].concat())
    }

    /// Converts one file, with progress and notes on standard error.
    pub(crate) fn run_alone(
        &self,
        input: &Path,
        output: &Path,
        change: impl for<'s> FnOnce(Scene<'s>) -> Result<Scene<'s>>,
    ) -> Result {
        let progress = Progress::bytes(output.display());
        let notes = self.run(input, output, change, &|bytes| progress.advance(bytes))?;
        drop(progress);
        notes.iter().for_each(console::note);
        Ok(())
    }
}

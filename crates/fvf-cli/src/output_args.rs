//! The options that say how to write a scene, and the way from an input to an output.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fvf::Usage;
use fvf_files::bin::{self, Overflow};
use fvf_files::raw::Word;
use fvf_files::scene::Scene;
use fvf_files::x::Encoding;
use fvf_files::{Output, OutputFormat, SaveOptions, is_same_file};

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
    /// Also write the index buffer that goes with a .bin output
    #[arg(long, value_name = "FILE")]
    index_output: Option<PathBuf>,
    /// Another folder to look for textures in. Give it as often as needed
    #[arg(long, value_name = "FOLDER", value_parser = crate::input_args::folder)]
    textures: Vec<PathBuf>,
}

/// The choices that some formats offer.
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
    /// The encoding of a .x file [default: that of a .x input, or else txt]
    #[arg(long, ignore_case = true, value_parser = encoding())]
    encoding: Option<Encoding>,
}

fn encoding() -> impl TypedValueParser<Value = Encoding> {
    PossibleValuesParser::new(Encoding::ALL.map(Encoding::name))
        .map(|name| name.parse().expect("one of the names"))
}

impl TargetArgs {
    /// The files that these options and those of `input` name.
    pub(crate) fn files(&self, input: &InputArgs) -> Vec<PathBuf> {
        let to = self.to.as_ref().and_then(LayoutArg::file).map(PathBuf::from);
        input.files().into_iter().chain(to).collect()
    }
    pub(crate) fn options(&self, format: OutputFormat) -> Result<SaveOptions<'static>> {
        let owners = [
            (self.to.is_some(), "--to", OutputFormat::Bin),
            (self.encoding.is_some(), "--encoding", OutputFormat::X),
        ];
        if let Some((_, option, owner)) =
            owners.iter().find(|&&(is_given, _, owner)| is_given && owner != format)
        {
            let (owner, extension) = (owner.extension(), format.extension());
            return Err(Failure::Usage(format!(
                "{option} is for .{owner} output, not .{extension}"
            )));
        }
        let overflow = match (self.clamp, self.d3dx) {
            (_, true) => Overflow::D3dx,
            (true, _) => Overflow::Clamp,
            _ => Overflow::Refuse,
        };
        let to = self.to.as_ref().map(LayoutArg::parse).transpose()?;
        Ok(SaveOptions { to, overflow, encoding: self.encoding, ..SaveOptions::default() })
    }
}

/// The format that an output's extension names.
pub(crate) fn format_of(output: &Path) -> Result<OutputFormat> {
    OutputFormat::of(output).ok_or_else(|| {
        let known: Vec<_> = OutputFormat::ALL.iter().map(|format| format.extension()).collect();
        Failure::Usage(format!("{} must end in one of .{}", output.display(), known.join(", .")))
    })
}

/// What a command does to a scene between reading and writing it.
pub(crate) type Change<'a> = &'a dyn Fn(&mut Scene<'_>) -> Result;

/// Everything about a conversion but its two files.
pub(crate) struct Conversion<'a> {
    pub(crate) reader: Reader,
    pub(crate) texture_folders: Vec<PathBuf>,
    /// The files that the options name, which no output may replace.
    pub(crate) named_files: Vec<PathBuf>,
    /// Where [`run_alone`](Self::run_alone) puts the indices that go with a vertex buffer.
    pub(crate) index_output: Option<PathBuf>,
    pub(crate) format: OutputFormat,
    pub(crate) options: SaveOptions<'a>,
}

impl Conversion<'_> {
    pub(crate) fn new(input: &InputArgs, output: &OutputArgs) -> Result<Self> {
        let format = format_of(&output.output)?;
        let (options, reader) = (output.target.options(format)?, input.reader()?);
        let OutputArgs { textures: texture_folders, index_output, .. } = output.clone();
        let named_files = output.target.files(input);
        Ok(Self { reader, texture_folders, named_files, index_output, format, options })
    }

    /// Converts one file, and returns the notes on it. `progress` is told of the bytes written.
    pub(crate) fn run(
        &self,
        input: &Path,
        output: &Path,
        change: Option<Change<'_>>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<String>> {
        let mut input = self.reader.open(input)?;
        for path in self.index_output.as_deref().into_iter().chain([output]) {
            spare(&self.named_files, path)?;
        }
        input.prepare_for(output, self.format == OutputFormat::Bin && change.is_none())?;
        if let Some(path) = &self.index_output {
            input.prepare_for(path, false)?;
        }
        let options = SaveOptions { progress: Some(progress), ..self.options.clone() };
        if self.format == OutputFormat::X
            && change.is_none()
            && let Some(document) = input.document()?
        {
            let folders = input.texture_folders(&self.texture_folders);
            return Ok(fvf_files::save_document(document, &folders, output, &options)?);
        }
        let mut scene = input.scene()?;
        if let Some(change) = change {
            change(&mut scene)?;
        }
        if self.format.has_textures() {
            input.load_textures(&mut scene, &self.texture_folders);
        }
        let notes = fvf_files::save(&scene, output, self.format, &options)?;
        Ok([scene.notes, notes].concat())
    }

    /// Whether there is a layout for [`supply`](Self::supply) to fill.
    pub(crate) fn supplies(&self) -> bool {
        self.options.to.is_some()
    }

    /// Generates what the output's layout has and the meshes lack.
    pub(crate) fn supply(&self, scene: &mut Scene<'_>) -> Result {
        let Some(to) = &self.options.to else { return Ok(()) };
        let mut made = BTreeSet::new();
        for mesh in &mut scene.meshes {
            if let Some(bones) = mesh.bones_beyond(to) {
                return Err(Failure::new(format!("the skin of mesh {:?} has {bones} bones, which the layout's weights cannot tell apart", mesh.name)).with_help("add blendindices:ubyte4, or LASTBETA_UBYTE4 to an FVF"));
            }
            if let count @ 1.. = mesh.vertices_beyond(to) {
                scene.notes.push(format!("{count} vertices of mesh {:?} have more bones than the layout, and keep their heaviest", mesh.name));
            }
            made.extend(mesh.supply(to)?.into_iter().map(Usage::name));
        }
        scene.notes.extend(
            (!made.is_empty()).then(|| format!("generated: {}", Vec::from_iter(made).join(", "))),
        );
        Ok(())
    }

    /// Converts one file, with progress and notes on standard error.
    pub(crate) fn run_alone(
        &self,
        input: &Path,
        output: &Path,
        change: Option<Change<'_>>,
    ) -> Result {
        let Some(path) = &self.index_output else { return self.show(input, output, change) };
        let is_taken = is_same_file(path, output) || is_same_file(path, input);
        if self.format != OutputFormat::Bin || is_taken {
            return Err(misplaced_indices());
        }
        let indices = Cell::new(None);
        let with_indices = |scene: &mut Scene<'_>| {
            change.map_or(Ok(()), |change| change(scene))?;
            let (bytes, ty) = bin::indices(scene);
            indices.set(Some(Output::holding(path, &bytes)?));
            let (path, count) = (path.display(), bytes.len() / ty.size());
            scene.notes.push(format!("{path} has a list of {count} {} indices", ty.word()));
            // The indices are written, so the vertex buffer has none to leave out.
            scene.meshes.iter_mut().for_each(|mesh| mesh.parts.clear());
            Ok(())
        };
        self.show(input, output, Some(&with_indices))?;
        Ok(indices.take().map_or(Ok(()), Output::commit)?)
    }

    fn show(&self, input: &Path, output: &Path, change: Option<Change<'_>>) -> Result {
        let progress = Progress::bytes(output.display());
        let notes = self.run(input, output, change, &|bytes| progress.advance(bytes))?;
        drop(progress);
        notes.iter().for_each(console::note);
        Ok(())
    }
}

/// Refuses an `output` that is one of `inputs`.
pub(crate) fn spare(inputs: &[PathBuf], output: &Path) -> Result {
    match inputs.iter().any(|input| is_same_file(input, output)) {
        true => Err(fvf_files::Error::WouldLose { path: output.into() }.into()),
        false => Ok(()),
    }
}

pub(crate) fn misplaced_indices() -> Failure {
    Failure::Usage("--index-output needs a .bin output, and a file of its own".into())
}

//! `fvf process`

use std::cell::Cell;

use std::path::{Path, PathBuf};

use fvf::process::ClipFlags;
use fvf::texture::Sampler;
use fvf_files::process::Options;
use fvf_files::state::Settings;
use fvf_files::textures::Texels;
use fvf_files::{Output, shader};

use crate::console;
use crate::failure::{Failure, Result};
use crate::input_args::InputArgs;
use crate::layout_arg::LayoutArg;
use crate::output_args::{Conversion, OutputArgs};

const EXAMPLES: &str = "\
Examples:
  fvf process hull.vb --layout 'xyz|normal|tex1' --state scene.toml -o screen.bin
  fvf process ship.x --state lights.json --to 'xyz|normal|diffuse|tex1' -o lit.glb
  fvf process hull.vb --layout position:short4 --shader unpack.vso --state scale.json --to xyz -o hull.glb

In --to, POSITIONT (xyzrhw) receives screen coordinates and a FLOAT4 POSITION (xyzw) clip coordinates.
Any other POSITION (xyz) receives world coordinates, or the x, y and z that a shader writes.";

/// Transform, light or shade vertices, as ProcessVertices does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("to", |to| to.help(
    "The layout to process into [default: the shader's outputs, or xyzrhw with the colours and sets in use]"
)), mut_arg("d3dx", |d3dx| d3dx.hide(true)))]
pub(crate) struct Args {
    /// A model, a recipe or a file with raw buffers
    file: PathBuf,
    /// Render states, matrices, lights and constants, as JSON or TOML
    #[arg(long, value_name = "STATE")]
    state: Option<PathBuf>,
    /// A vertex shader to run in place of fixed function: bytecode or assembly
    #[arg(long, value_name = "FILE.vso")]
    shader: Option<PathBuf>,
    /// The image that the shader samples. Give it once for each of s0 to s3
    #[arg(long, value_name = "IMAGE", requires = "shader")]
    sampler: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args) -> Result {
    let mut output = args.output.clone();
    if output.target.d3dx || args.sampler.len() > 4 {
        return Err(Failure::Usage("process takes no --d3dx, and at most four --sampler".into()));
    }
    let to = output.target.to.take().as_ref().map(LayoutArg::parse).transpose()?;
    let mut conversion = Conversion::new(&args.input, &output)?;
    conversion.named_files = args.output.target.files(&args.input);
    conversion
        .named_files
        .extend(args.state.iter().chain(&args.shader).chain(&args.sampler).cloned());
    let shader = args.shader.as_deref().map(shader::open).transpose()?;
    let settings = match &args.state {
        Some(path) => Settings::open(path, shader.as_ref())?,
        None => Settings::new(shader.as_ref()),
    };
    let texels =
        args.sampler.iter().map(|path| Ok(Texels::open(path)?)).collect::<Result<Vec<_>>>()?;
    let textures: Vec<_> = texels.iter().map(Texels::texture).collect();
    let bind = |(texture, states): (_, Sampler<'_>)| Sampler { texture: Some(texture), ..states };
    let samplers: Vec<_> = textures.iter().zip(settings.samplers).map(bind).collect();
    for (register, _) in shader.iter().flat_map(|shader| shader.samplers()) {
        if usize::from(register.number()) >= samplers.len() {
            console::note(format_args!("{register} has no --sampler, so it reads (0, 0, 0, 1)"));
        }
    }

    let mut options = Options::new(&settings.state);
    (options.shader, options.samplers) = (shader.as_ref(), &samplers);
    (options.to, options.clamp) = (to.as_ref(), output.target.clamp);
    let flags = Cell::new(None);
    conversion.run_alone(
        &args.file,
        &output.output,
        Some(&|scene| {
            let mut processed = scene.without_patches()?.processed(&options)?;
            if let (None, Some(mesh)) = (&to, processed.scene.meshes.first()) {
                processed.scene.notes.push(format!("the layout is \"{}\"", mesh.vertices.layout()));
            }
            if settings.state.modes.clipping {
                let (file, note) = start_flags(&processed.clip_flags, &output.output)?;
                flags.set(Some(file));
                processed.scene.notes.push(note);
            }
            *scene = processed.scene;
            Ok(())
        }),
    )?;
    Ok(flags.take().map_or(Ok(()), Output::commit)?)
}

/// The file of clip flags that goes beside `output`, and a note on it.
fn start_flags(flags: &[ClipFlags], output: &Path) -> Result<(Output, String)> {
    let path = output.with_added_extension("clip");
    let file = Output::holding(&path, bytemuck::cast_slice(flags))?;
    let outside = flags.iter().filter(|flags| !flags.is_empty()).count();
    let note = format!(
        "{outside} of {} vertices are outside, and stay in clip coordinates; {} has the flags of each as a u32",
        flags.len(),
        path.display()
    );
    Ok((file, note))
}

//! `fvf dump`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use fvf_files::{shader, table};

use crate::console;
use crate::failure::Result;
use crate::input_args::InputArgs;
use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  fvf dump ship.sdkmesh | head
  fvf dump level.dat --layout 'xyz|normal|tex1' --offset 0x400 --count 10
  fvf dump hull.vb --layout 'position:float16_4, normal:dec3n' --csv > hull.csv";

/// Print each vertex's values, in Direct3D's coordinates, or disassemble a shader
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A model, a recipe, a vertex shader or a file with raw buffers
    file: PathBuf,

    /// Print comma-separated values instead of aligned columns
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(args: &Args) -> Result {
    let reader = args.input.reader()?;
    if reader.recipe.is_none() && shader::is_shader(&args.file) {
        return Ok(write!(io::stdout(), "{}", shader::open(&args.file)?)?);
    }
    let input = reader.open(&args.file)?;
    let scene = input.scene()?;
    scene.notes.iter().for_each(console::note);

    let write = |out: &mut dyn Write| match args.csv {
        true => table::write_csv(&scene, out),
        false => table::write_aligned(&scene, out),
    };
    let mut out = io::stdout().lock();
    // On a terminal the rows are their own progress.
    if out.is_terminal() {
        Ok(write(&mut out)?)
    } else {
        Ok(write(&mut Progress::bytes("the vertices").watch(out))?)
    }
}

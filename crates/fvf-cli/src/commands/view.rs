//! `fvf view`

use std::path::PathBuf;

use fvf_files::preview::{self, BackFaces, Camera, Options, Size, Up, View};

use crate::console;
use crate::failure::{Failure, Result};
use crate::input_args::{InputArgs, word};

const EXAMPLES: &str = "\
Examples:
  fvf view ship.sdkmesh -o ship.png
  fvf view hull.vb --layout 'xyz|normal|tex1' --indices hull.ib --show normals -o hull.png
  fvf view level.dat --layout xyz --stride 32 --primitive points --up z -o level.png
  fvf view soldier.sdkmesh --time 0.5 --yaw 180 --size 600x900 -o soldier.png

Red faces are seen from behind, yellow stripes mark normals that are not of unit length, and
magenta marks NaN or huge texture coordinates.";

/// Draw a model or raw buffers as a PNG, to see whether a layout is right
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A model, a recipe, or a file with raw buffers
    file: PathBuf,

    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,

    /// What the surfaces show
    #[arg(long, value_name = "VIEW", default_value = "shaded", ignore_case = true, value_parser = word::<View>())]
    show: View,

    /// In pixels [default: 1024x768, or the screen that pre-transformed vertices need]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,

    /// What becomes of triangles that face away
    #[arg(long, value_name = "HOW", default_value = "mark", ignore_case = true, value_parser = word::<BackFaces>())]
    back_faces: BackFaces,

    /// Accept normals of any length but 0, as NORMALIZENORMALS does
    #[arg(long)]
    normalize: bool,

    /// A colour as RRGGBB, or "none" for a transparent one
    #[arg(long, value_name = "COLOUR", value_parser = color)]
    background: Option<[u8; 4]>,

    /// The animation to pose, by name or number [default: the first, once --time is given]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,

    /// How far into the clip [default: 0, once --clip is given]
    #[arg(long, value_name = "SECONDS")]
    time: Option<f32>,

    /// Another folder to look for textures in. Give it as often as needed
    #[arg(long, value_name = "FOLDER", value_parser = crate::input_args::folder)]
    textures: Vec<PathBuf>,

    #[command(flatten)]
    camera: CameraArgs,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera (angles are in degrees)")]
struct CameraArgs {
    /// Move round the model to the right. At 0 the camera looks along +z
    #[arg(long, value_name = "ANGLE", allow_negative_numbers = true, default_value_t = Camera::default().yaw)]
    yaw: f32,

    /// Rise above the model. At 90 the camera looks down
    #[arg(long, value_name = "ANGLE", allow_negative_numbers = true, default_value_t = Camera::default().pitch)]
    pitch: f32,

    /// Magnify the picture
    #[arg(long, value_name = "FACTOR", default_value_t = Camera::default().zoom)]
    zoom: f32,

    /// The vertical field of view, or 0 for no perspective
    #[arg(long, value_name = "ANGLE", default_value_t = Camera::default().fov)]
    fov: f32,

    /// The axis that points up
    #[arg(long, value_name = "AXIS", default_value = "y", ignore_case = true, value_parser = word::<Up>())]
    up: Up,

    /// Put the camera here, in the model's coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point, conflicts_with_all = ["yaw", "pitch"])]
    eye: Option<[f32; 3]>,

    /// Look at this point [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    target: Option<[f32; 3]>,
}

type Parsed<T> = std::result::Result<T, &'static str>;

fn size(text: &str) -> Parsed<Size> {
    let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.map(|(width, height)| Size { width, height }).ok_or("expected a size such as 800x600")
}

fn color(text: &str) -> Parsed<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    match u32::from_str_radix(digits, 16) {
        Ok(rgb) if digits.len() == 6 => Ok((rgb << 8 | 0xff).to_be_bytes()),
        _ if text.eq_ignore_ascii_case("none") => Ok([0; 4]),
        _ => Err("expected a colour such as ffffff, or none"),
    }
}

fn point(text: &str) -> Parsed<[f32; 3]> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|all| all.try_into().ok()).ok_or("expected three numbers, such as 0,1.5,-4")
}

impl Args {
    fn options(&self) -> Options {
        let CameraArgs { yaw, pitch, zoom, fov, up, eye, target } = self.camera;
        let (eye, target) = (eye.map(Into::into), target.map(Into::into));
        Options {
            view: self.show,
            size: self.size,
            camera: Camera { yaw, pitch, zoom, fov, up, eye, target },
            back_faces: self.back_faces,
            normalize: self.normalize,
            background: self.background.unwrap_or(Options::default().background),
            clip: self.clip.clone(),
            time: self.time,
        }
    }
}

pub(crate) fn run(args: &Args) -> Result {
    let Args { file, output, .. } = args;
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::Usage(format!("{} must end in .png", output.display())));
    }
    let options = args.options();
    options.check().map_err(|error| Failure::Usage(error.to_string()))?;

    let reader = args.input.reader()?;
    let mut input = reader.open(file)?;
    input.prepare_for(output, false)?;
    let mut scene = input.scene()?;
    input.load_textures(&mut scene, &args.textures);

    let picture = preview::render(&scene, &options)?;
    preview::save(&picture.image, &scene, output)?;
    scene.notes.iter().chain(&picture.findings.notes()).for_each(console::note);
    Ok(())
}

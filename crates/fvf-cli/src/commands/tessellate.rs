//! `fvf tessellate`

use std::path::PathBuf;

use clap::ValueEnum;
use fvf::tessellate::{Basis, Degree, Detail, EdgeStyle, Surface};
use fvf::texture::{Address, Filter, Sampler};
use fvf_files::tessellate::{Displacement, Options};
use fvf_files::textures::Texels;

use crate::failure::{Failure, Result};
use crate::input_args::InputArgs;
use crate::output_args::{Conversion, OutputArgs};

const EXAMPLES: &str = "\
Examples:
  fvf tessellate tiger.x --segments 4 -o tiger.glb
  fvf tessellate teapot.vb --layout xyz --indices teapot.ib --patch rect --segments 16 -o teapot.glb
  fvf tessellate net.vb --layout xyz --patch rect --basis bspline --net 9x7 --segments 48 -o net.obj
  fvf tessellate land.x --segments 32 --degree 1 --displace height.png --scale 4.5 -o land.glb";

/// Turn triangles into curved N-patches, or control points into triangles
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A model, a recipe or a file with raw buffers
    file: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    surface: SurfaceArgs,
    #[command(flatten)]
    detail: DetailArgs,
    #[command(flatten)]
    displacement: DisplacementArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Surface")]
struct SurfaceArgs {
    /// What the vertices control [default: the model's own patches, or else npatch]
    #[arg(long, value_enum, ignore_case = true)]
    patch: Option<Patch>,
    /// The curves of a rect patch [default: bezier]
    #[arg(long, value_enum, ignore_case = true)]
    basis: Option<BasisArg>,
    /// The degree of positions: 1 to 5, or 1 or 3 for N-patches [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=5))]
    degree: Option<u32>,
    /// The control points of each rect patch, for nets of several spans [default: one span]
    #[arg(long, value_name = "WxH", value_parser = net)]
    net: Option<(u32, u32)>,
    /// Give N-patches quadratic normals instead of linear ones
    #[arg(long)]
    quadratic_normals: bool,
    /// Read each row of a rect or tri patch backwards, which turns the surface inside out
    #[arg(long)]
    flip: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Detail")]
struct DetailArgs {
    /// The segments along each edge: one number, or one for each edge of a rect or tri patch
    #[arg(long, value_name = "N", required = true, value_delimiter = ',', value_parser = segments)]
    segments: Vec<f32>,
    /// Let a fraction of a segment count, as D3DPATCHEDGE_CONTINUOUS does
    #[arg(long)]
    continuous: bool,
    /// Give each edge segments × TESSFACTOR / z, from 1 up to this many
    #[arg(long, value_name = "MAX", value_parser = segments)]
    adaptive: Option<f32>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Displacement")]
struct DisplacementArgs {
    /// Move each vertex along its normal by the red or grey value of this image
    #[arg(long, value_name = "IMAGE", requires = "scale")]
    displace: Option<PathBuf>,
    /// The distance that white moves a vertex
    #[arg(long, value_name = "DISTANCE", requires = "displace", allow_negative_numbers = true, value_parser = finite)]
    scale: Option<f32>,
    /// Keep the image's edge beyond 0 and 1 instead of repeating it
    #[arg(long, requires = "displace")]
    no_repeat: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Patch {
    /// Each triangle is curved to agree with its normals
    Npatch,
    /// Each run of control points is a rectangle, row by row
    Rect,
    /// Each run is a Bézier triangle, in rows from its apex
    Tri,
}

#[derive(Clone, Copy, ValueEnum)]
enum BasisArg {
    Bezier,
    Bspline,
    CatmullRom,
}

type Parsed<T> = std::result::Result<T, &'static str>;

fn finite(text: &str) -> Parsed<f32> {
    text.trim().parse().ok().filter(|x: &f32| x.is_finite()).ok_or("expected a number")
}

fn segments(text: &str) -> Parsed<f32> {
    finite(text).ok().filter(|&count| count >= 1.0).ok_or("expected a number of at least 1")
}

fn net(text: &str) -> Parsed<(u32, u32)> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width.trim().parse().ok().zip(height.trim().parse().ok()).ok_or("expected a size such as 7x4")
}

impl SurfaceArgs {
    fn surface(&self) -> Result<Option<Surface>> {
        let Self { patch, basis, degree, net, quadratic_normals, .. } = *self;
        let usage = |message: &str| Err(Failure::Usage(message.into()));
        let is_curved = matches!(basis, Some(BasisArg::Bspline | BasisArg::CatmullRom));
        if patch != Some(Patch::Rect) && (is_curved || net.is_some()) {
            return usage("--net and any --basis but bezier need --patch rect");
        }
        if quadratic_normals && patch.is_some_and(|patch| patch != Patch::Npatch) {
            return usage("--quadratic-normals is for N-patches");
        }
        if patch.is_none() && degree.is_none() && !quadratic_normals {
            return Ok(None);
        }
        let degree = degree.and_then(Degree::from_code).unwrap_or_default();
        let basis = match basis {
            None | Some(BasisArg::Bezier) => Basis::Bezier,
            Some(BasisArg::Bspline) => Basis::BSpline,
            Some(BasisArg::CatmullRom) => Basis::CatmullRom,
        };
        let normal = if quadratic_normals { Degree::Quadratic } else { Degree::Linear };
        Ok(Some(match (patch.unwrap_or(Patch::Npatch), net) {
            (Patch::Npatch, _) => Surface::NPatch { position: degree, normal },
            (Patch::Rect, None) => Surface::rect(basis, degree),
            (Patch::Rect, Some((width, height))) => Surface::Rect { basis, degree, width, height },
            (Patch::Tri, _) => Surface::Tri(degree),
        }))
    }
}

impl DetailArgs {
    fn options(&self, patch: Option<Patch>) -> Result<Options<'static>> {
        let segments = match (&self.segments[..], patch) {
            (&[all], _) => [all; 4],
            (&[a, b, c], Some(Patch::Tri)) => [a, b, c, c],
            (&[a, b, c, d], Some(Patch::Rect)) => [a, b, c, d],
            _ => {
                let rule =
                    "--segments takes one number, 4 with --patch rect, or 3 with --patch tri";
                return Err(Failure::Usage(rule.into()));
            }
        };
        let style = if self.continuous { EdgeStyle::Continuous } else { EdgeStyle::Discrete };
        let max_level = self.adaptive.unwrap_or(1.0);
        let mut options =
            Options::new(Detail { segments, style, max_level, ..Detail::uniform(1.0) });
        options.adaptive = self.adaptive.is_some();
        Ok(options)
    }
}

pub(crate) fn run(args: &Args) -> Result {
    let DisplacementArgs { displace, scale, no_repeat } = &args.displacement;
    let mut options = args.detail.options(args.surface.patch)?;
    options.surface = args.surface.surface()?;
    options.flip = args.surface.flip;
    let mut conversion = Conversion::new(&args.input, &args.output)?;
    conversion.named_files.extend(displace.clone());
    conversion.reader.are_patches = matches!(args.surface.patch, Some(Patch::Rect | Patch::Tri));

    let texels = displace.as_deref().map(Texels::open).transpose()?;
    let texture = texels.as_ref().map(Texels::texture);
    options.displacement = texture.as_ref().zip(*scale).map(|(texture, scale)| {
        let address = [if *no_repeat { Address::Clamp } else { Address::Wrap }; 3];
        let (mag_filter, min_filter) = (Filter::Linear, Filter::Linear);
        Displacement {
            map: Sampler { address, mag_filter, min_filter, ..Sampler::new(texture) },
            scale,
        }
    });
    conversion.run_alone(
        &args.file,
        &args.output.output,
        Some(&|scene| {
            *scene = scene.tessellated(&options)?;
            conversion.supply(scene)
        }),
    )
}

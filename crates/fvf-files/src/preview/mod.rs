//! Pictures of a scene, drawn without a GPU.
//!
//! A preview exists to show whether a layout is right, so it repairs nothing: it lights with the
//! stored normals, marks what is suspect, and counts it in [`Findings`].
//!
//! Vertices are posed and projected once. Primitives are then sorted into bands of rows, and each
//! band, on any thread, finds the nearest primitive at 16 samples a pixel and shades it.

mod bands;
mod bounds;
mod camera;
mod checker;
mod findings;
mod object;
mod options;
mod paint;
mod raster;
mod shade;
mod shape;
mod stage;
mod texture;

use std::io::{self, Write};
use std::path::Path;

use image::ImageError;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use rayon::prelude::*;

pub use self::camera::{Camera, Up};
pub use self::findings::Findings;
pub use self::options::{BackFaces, Options, Size, View};
use self::paint::Images;
use self::raster::{BAND, Samples};
use self::stage::Stage;
use crate::scene::{Scene, SceneError};
use crate::textures::RgbaImage;
use crate::{FileBytes, Output};

/// The samples along each side of a pixel.
const GRID: usize = 4;

/// What [`render`] drew and what it saw.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The pixels, from the top left, with straight alpha.
    pub image: RgbaImage,
    /// What looks wrong.
    pub findings: Findings,
}

/// Why a scene was not drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene's lists do not agree.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The scene's patches cannot be tessellated.
    #[error(transparent)]
    Patches(#[from] crate::scene::MeshError<crate::tessellate::Error>),
    /// The clip that was asked for is not there.
    #[error("there is no clip {wanted:?}; the model has {}", list(clips))]
    NoSuchClip {
        /// The name or number that was given.
        wanted: String,
        /// The names of the scene's clips.
        clips: Vec<String>,
    },
    /// An option has a value that gives no picture.
    #[error("the {option} must be {expected}")]
    Option {
        /// The option.
        option: &'static str,
        /// What would do.
        expected: &'static str,
    },
    /// The scene shows more than a preview draws.
    #[error("the model shows {count} vertices and primitives, but the limit is {max}")]
    TooLarge {
        /// Those of all instances together.
        count: u64,
        /// The most that would do.
        max: u64,
    },
}

fn list(clips: &[String]) -> String {
    let entries = clips.iter().enumerate().map(|(index, name)| format!("{index} {name:?}"));
    if clips.is_empty() { "none".into() } else { Vec::from_iter(entries).join(", ") }
}

/// Draws `scene`. The pixels are the same for any number of threads.
///
/// The time is bounded by the size of the scene plus that of the picture, not by their product:
/// see [`Findings::skipped`].
///
/// ```
/// use fvf::{Vertices, draw::Primitive};
/// use fvf_files::preview::{self, Options, Size};
/// use fvf_files::scene::Mesh;
///
/// let corners: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0];
/// let mesh = Mesh::new(Vertices::new("xyz".parse()?, &corners)?, Primitive::TriangleList);
/// let options = Options { size: Some(Size { width: 64, height: 48 }), ..Options::default() };
///
/// let picture = preview::render(&mesh.into(), &options)?;
/// assert_eq!(picture.image.dimensions(), (64, 48));
/// assert!(picture.findings.coverage > 0.1 && picture.findings.back_faces == 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn render(scene: &Scene, options: &Options) -> Result<Picture, Error> {
    options.check()?;
    scene.check()?;
    let scene = &*scene.without_patches()?;
    let mut findings = Findings::default();
    let images = Images::new(scene, options.view, &mut findings);
    let stage = Stage::new(scene, options, &images, &mut findings)?;
    let (bands, skipped) = bands::sort(&stage);

    let Size { width, height } = stage.size;
    let mut image = RgbaImage::new(width, height);
    let pixels: &mut [[u8; 4]] = bytemuck::cast_slice_mut(&mut image);
    let counts = (pixels.par_chunks_mut(BAND * width as usize).zip(bands).enumerate())
        .map_init(Samples::default, |samples, (band, (pixels, primitives))| {
            samples.draw(&stage, band, &primitives);
            shade::band(&stage, samples, band, pixels)
        })
        .reduce(shade::Counts::default, shade::Counts::add);

    findings.skipped = skipped;
    findings.coverage = counts.covered as f32 / (pixels.len() * GRID * GRID) as f32;
    findings.back_faces = counts.back as f32 / counts.covered.max(1) as f32;
    Ok(Picture { image, findings })
}

/// Writes a picture of `scene` to `path` as PNG.
///
/// A model and its texture often share a name, so a file that holds one of the scene's images is
/// not replaced: that is [`WouldLose`](crate::Error::WouldLose).
pub fn save(image: &RgbaImage, scene: &Scene, path: &Path) -> Result<(), crate::Error> {
    let old = path.is_file().then(|| FileBytes::open(path).ok()).flatten();
    if old.is_some_and(|old| scene.images.values().any(|texture| **texture == *old)) {
        return Err(crate::Error::WouldLose { path: path.into() });
    }
    let mut output = Output::create(path)?;
    write_png(image, &mut output).map_err(crate::Error::writing(path))?;
    output.commit()
}

/// Writes pixels as a PNG file.
pub fn write_png(image: &RgbaImage, out: impl Write) -> io::Result<()> {
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Level(2), FilterType::Up);
    image.write_with_encoder(encoder).map_err(|error| match error {
        ImageError::IoError(error) => error,
        error => io::Error::other(error),
    })
}

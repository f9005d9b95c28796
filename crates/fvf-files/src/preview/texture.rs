//! Textures with mipmaps.

use std::iter::successors;

use fvf::texture::{self, Extent, Filter, Sampler, TexelFormat};
use glam::{Vec2, Vec4, vec2};

use crate::textures::{RgbaImage, is_cut_out};

/// The most samples along a surface that is seen from the side.
const TAPS: usize = 4;

/// An image and its halvings, down to one texel.
pub(super) struct Mipmaps {
    levels: Vec<RgbaImage>,
    is_cut_out: bool,
}

impl Mipmaps {
    pub(super) fn new(image: RgbaImage) -> Self {
        Self { is_cut_out: is_cut_out(&image), levels: successors(Some(image), halve).collect() }
    }

    /// `None` for a size that Direct3D has no texture of.
    pub(super) fn texture(&self) -> Option<Texture<'_>> {
        let image = &self.levels[0];
        let surfaces = self.levels.iter().map(|level| texture::Surface {
            data: level,
            row_pitch: 4 * level.width() as usize,
            slice_pitch: level.len(),
        });
        let extent = Extent::Flat(image.width(), image.height());
        let texels =
            texture::Texture::from_surfaces(TexelFormat::A8B8G8R8, extent, surfaces.collect());
        let size = vec2(image.width() as f32, image.height() as f32);
        Some(Texture { texels: texels.ok()?, image, size, is_cut_out: self.is_cut_out })
    }
}

fn halve(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = image.dimensions();
    let mean = |x: u32, y: u32| {
        let texels = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(i, j)| image[((2 * x + i).min(width - 1), (2 * y + j).min(height - 1))]);
        let sum = |channel| texels.iter().map(|texel| u32::from(texel[channel])).sum::<u32>();
        [0, 1, 2, 3].map(|channel| ((sum(channel) + 2) / 4) as u8).into()
    };
    (width.max(height) > 1 && !image.is_empty())
        .then(|| RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), mean))
}

/// [`Mipmaps`] that can be sampled. Coordinates wrap.
#[derive(Clone)]
pub(super) struct Texture<'a> {
    texels: texture::Texture<'a>,
    image: &'a RgbaImage,
    size: Vec2,
    /// Whether alpha is an outline, and not something else such as gloss.
    pub(super) is_cut_out: bool,
}

impl Texture<'_> {
    /// The colour around `uv`, where a step of one pixel right or down adds one of `steps`.
    pub(super) fn sample(&self, uv: Vec2, steps: [Vec2; 2]) -> Vec4 {
        let [across, down] = steps.map(|step| (step * self.size).length());
        let texels_per_tap = across.min(down).max(across.max(down) / TAPS as f32);
        let level = (texels_per_tap as u32).max(1).ilog2() as f32;
        let step = steps[usize::from(down > across)] / TAPS as f32;
        let mut taps: [[f32; 4]; TAPS] = std::array::from_fn(|tap| {
            let at = uv + step * (tap as f32 - (TAPS - 1) as f32 / 2.0);
            [at.x, at.y, 0.0, level]
        });
        let sampler = Sampler {
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mip_filter: Filter::Point,
            ..Sampler::new(&self.texels)
        };
        sampler.sample(&mut taps);
        taps.into_iter().map(Vec4::from).sum::<Vec4>() / TAPS as f32
    }

    /// Whether the texel at `uv` is more than half opaque. Every sample asks, so nothing is filtered.
    #[inline]
    pub(super) fn is_solid(&self, uv: Vec2) -> bool {
        let wrapped = Vec4::from((uv, uv)).fract_gl().truncate().truncate();
        let at = (wrapped * self.size).min(self.size - 1.0).as_uvec2();
        self.image[at.into()][3] > 127
    }
}

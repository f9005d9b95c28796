//! A texture with its sampler states.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::filter;
use super::{Address, Texture};
use crate::Cpu;
use crate::codec::plan::FILL;
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// How neighbouring texels or levels are combined: `D3DTEXTUREFILTERTYPE`.
    pub enum Filter: u32 {
        /// Between levels, only the most detailed that is allowed. Within one, the same as `Point`.
        None = 0, "NONE";
        /// The texel that holds the coordinate, or the level ⌊lod⌋.
        Point = 1, "POINT";
        /// A mix of the nearest two along each axis.
        Linear = 2, "LINEAR";
    }
}

/// One sampler of the device: a texture and the `D3DSAMP_` states. The defaults are Direct3D's.
///
/// ```
/// use fvf::texture::{Address, Extent, Filter, Sampler, TexelFormat, Texture};
///
/// let ramp = Texture::new(TexelFormat::R32F, Extent::Flat(2, 1), 1, &[10.0_f32, 20.0])?;
/// let sampler =
///     Sampler { mag_filter: Filter::Linear, address: [Address::Clamp; 3], ..Sampler::new(&ramp) };
/// let mut points = [[0.5, 0.0, 0.0, 0.0], [7.0, 0.0, 0.0, 0.0]];
/// sampler.sample(&mut points);
/// assert_eq!(points, [[15.0, 1.0, 1.0, 1.0], [20.0, 1.0, 1.0, 1.0]]);
/// # Ok::<(), fvf::texture::TextureError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sampler<'a> {
    /// The texture. With none, every sample is (0, 0, 0, 1).
    pub texture: Option<&'a Texture<'a>>,
    /// `ADDRESSU`, `ADDRESSV` and `ADDRESSW`. The faces of a cube always clamp.
    pub address: [Address; 3],
    /// `BORDERCOLOR`, as a D3DCOLOR.
    pub border_color: u32,
    /// `MAGFILTER`, which applies where the biased level of detail is at most 0.
    pub mag_filter: Filter,
    /// `MINFILTER`, which applies elsewhere.
    pub min_filter: Filter,
    /// `MIPFILTER`.
    pub mip_filter: Filter,
    /// `MIPMAPLODBIAS`, which is added to every level of detail.
    pub lod_bias: f32,
    /// `MAXMIPLEVEL`: the most detailed level that may be read.
    pub max_mip_level: u32,
    /// `DMAPOFFSET`: the texel at which LOOKUPPRESAMPLED starts.
    pub dmap_offset: u32,
}

impl Default for Sampler<'_> {
    fn default() -> Self {
        Self::UNBOUND
    }
}

impl<'a> Sampler<'a> {
    /// No texture, and the default states.
    pub const UNBOUND: Self = Self {
        texture: None,
        address: [Address::Wrap; 3],
        border_color: 0,
        mag_filter: Filter::Point,
        min_filter: Filter::Point,
        mip_filter: Filter::None,
        lod_bias: 0.0,
        max_mip_level: 0,
        dmap_offset: 0,
    };

    /// `texture` with the default states: wrapping, point filters and no mipmaps.
    pub fn new(texture: &'a Texture<'a>) -> Self {
        Self { texture: Some(texture), ..Self::UNBOUND }
    }

    /// Replaces each point (u, v, w, level of detail) by its sample (red, green, blue, alpha), as
    /// `texldl` does. A 2D texture ignores w, and a cube takes the first three as a direction.
    pub fn sample(&self, points: &mut [[f32; 4]]) {
        self.sample_on(Cpu::default(), points);
    }

    /// [`sample`](Self::sample) with a chosen instruction set.
    pub fn sample_on(&self, cpu: Cpu, points: &mut [[f32; 4]]) {
        dispatch!(cpu.level, simd => self.sample_points(simd, points));
    }

    #[inline(always)]
    fn sample_points<S: Simd>(&self, simd: S, points: &mut [[f32; 4]]) {
        for group in points.chunks_mut(S::f32s::LEN) {
            let mut lanes = [S::f32s::splat(simd, 0.0); 4];
            for (lane, point) in group.iter().enumerate() {
                (0..4).for_each(|n| lanes[n].as_mut_slice()[lane] = point[n]);
            }
            let samples = self.sample_lanes(simd, lanes);
            for (lane, point) in group.iter_mut().enumerate() {
                *point = samples.map(|channel| channel.as_slice()[lane]);
            }
        }
    }

    /// [`sample`](Self::sample) for one point in each lane. Any bits are a safe coordinate, and no
    /// lane affects another.
    #[inline(always)]
    pub(crate) fn sample_lanes<S: Simd>(&self, simd: S, point: [S::f32s; 4]) -> [S::f32s; 4] {
        match self.texture {
            Some(texture) => filter::sample(simd, self, texture, point),
            None => filter::splat(simd, FILL),
        }
    }

    /// What LOOKUPPRESAMPLED gives every `step`th vertex from number `first` on.
    #[inline(always)]
    pub(crate) fn presampled<S: Simd>(&self, simd: S, first: usize, step: usize) -> [S::f32s; 4] {
        match self.texture {
            Some(texture) => filter::numbered(simd, self, texture, first, step),
            None => filter::splat(simd, FILL),
        }
    }
}

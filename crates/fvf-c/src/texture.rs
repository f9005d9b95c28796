//! Textures for displacement and for `texldl`.

use std::ffi::c_void;

use fvf::texture::{Address, Extent, Filter, Sampler, Surface, TexelFormat, Texture};

use crate::pointers::{create, free, known, slice};
use crate::status::{FvfStatus, Result};

/// A view of texels that you own.
pub struct FvfTexture(Texture<'static>);

/// One level of one face, as `LockRect` or `LockBox` gives it.
#[repr(C)]
pub struct FvfSurface {
    /// The first texel.
    pub data: *const c_void,
    /// The bytes from there to the end of the surface.
    pub size: usize,
    /// The bytes from one row to the next.
    pub row_pitch: usize,
    /// The bytes from one slice of a volume to the next.
    pub slice_pitch: usize,
}

/// A texture with its sampler states. All zeros is no texture and Direct3D's defaults.
#[repr(C)]
pub struct FvfSampler {
    /// The texture, or null.
    pub texture: *const FvfTexture,
    /// A `D3DTEXTUREADDRESS` for u, v and w, or 0 to wrap.
    pub address: [u32; 3],
    /// A `D3DCOLOR`.
    pub border_color: u32,
    /// `D3DSAMP_MAGFILTER`: NONE, POINT or LINEAR.
    pub mag_filter: u32,
    /// `D3DSAMP_MINFILTER`.
    pub min_filter: u32,
    /// `D3DSAMP_MIPFILTER`.
    pub mip_filter: u32,
    /// `D3DSAMP_MIPMAPLODBIAS`.
    pub lod_bias: f32,
    /// `D3DSAMP_MAXMIPLEVEL`.
    pub max_mip_level: u32,
    /// `D3DSAMP_DMAPOFFSET`.
    pub dmap_offset: u32,
}

impl FvfSampler {
    pub(crate) unsafe fn sampler<'a>(&self) -> Result<Sampler<'a>> {
        let [u, v, w] =
            self.address.map(|mode| known(Address::from_code, mode.max(1), "address mode"));
        let [mag, min, mip] = [self.mag_filter, self.min_filter, self.mip_filter]
            .map(|filter| known(Filter::from_code, filter, "filter"));
        let Self { border_color, lod_bias, max_mip_level, dmap_offset, .. } = *self;
        let (texture, address) = (self.texture.as_ref().map(|texture| &texture.0), [u?, v?, w?]);
        Ok(Sampler {
            texture,
            address,
            border_color,
            mag_filter: mag?,
            min_filter: min?,
            mip_filter: mip?,
            lod_bias,
            max_mip_level,
            dmap_offset,
        })
    }
}

/// A texture in an uncompressed `D3DFORMAT`. It is flat if `depth` is 0, and a cube of edge `width`
/// if `height` is 0 too. `surfaces` has every level of the first face, then of the next.
///
/// The texels are not copied. They must outlive the texture, and stay unchanged during each run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_texture_new(
    format: u32,
    width: u32,
    height: u32,
    depth: u32,
    surfaces: *const FvfSurface,
    count: usize,
    out: *mut *mut FvfTexture,
) -> FvfStatus {
    create(out, || {
        let extent = match (height, depth) {
            (0, 0) => Extent::Cube(width),
            (_, 0) => Extent::Flat(width, height),
            _ => Extent::Volume(width, height, depth),
        };
        let surface = |&FvfSurface { data, size, row_pitch, slice_pitch }| {
            Ok(Surface { data: slice(data.cast(), size, "data")?, row_pitch, slice_pitch })
        };
        let surfaces =
            slice(surfaces, count, "surfaces")?.iter().map(surface).collect::<Result<_>>()?;
        Ok(FvfTexture(Texture::from_surfaces(
            known(TexelFormat::from_code, format, "texture format")?,
            extent,
            surfaces,
        )?))
    })
}

/// Frees a texture, and not its texels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_texture_free(texture: *mut FvfTexture) {
    free(texture);
}

//! The texels of a texture, checked once.

use super::TexelFormat;
use super::format::Channel;

/// The kind of a texture, and its size in texels at the most detailed level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// A 2D texture: its width and height.
    Flat(u32, u32),
    /// Six square faces of this edge, in the order +x, −x, +y, −y, +z, −z.
    Cube(u32),
    /// A volume: its width, height and depth.
    Volume(u32, u32, u32),
}

impl Extent {
    /// The most texels along an axis.
    pub const MAX: u32 = 1 << 16;

    /// The levels of a full chain, down to one texel.
    pub fn levels(self) -> usize {
        let [width, height, depth] = self.size(0);
        width.max(height).max(depth).ilog2() as usize + 1
    }

    /// The width, height and depth at `level`.
    pub fn size(self, level: usize) -> [u32; 3] {
        self.axes().map(|texels| texels.unbounded_shr(level.min(32) as u32).max(1))
    }

    fn axes(self) -> [u32; 3] {
        match self {
            Self::Flat(width, height) => [width, height, 1],
            Self::Cube(edge) => [edge, edge, 1],
            Self::Volume(width, height, depth) => [width, height, depth],
        }
    }

    fn faces(self) -> usize {
        if matches!(self, Self::Cube(_)) { 6 } else { 1 }
    }

    fn check(self, levels: usize) -> Result<(), TextureError> {
        if let Some(&texels) = self.axes().iter().find(|&texels| !(1..=Self::MAX).contains(texels))
        {
            return Err(TextureError::Size { texels });
        }
        if !(1..=self.levels()).contains(&levels) {
            return Err(TextureError::Levels { levels, max: self.levels() });
        }
        Ok(())
    }
}

/// One level of one face, as `LockRect` or `LockBox` gives it.
#[derive(Clone, Copy, Debug)]
pub struct Surface<'a> {
    /// The bytes, from the first texel on.
    pub data: &'a [u8],
    /// The bytes from one row to the next.
    pub row_pitch: usize,
    /// The bytes from one slice of a volume to the next. Other textures ignore it.
    pub slice_pitch: usize,
}

/// Why texels make no [`Texture`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// An axis is empty or longer than [`Extent::MAX`].
    #[error("the texture is {texels} texels across, but must be 1 to {}", Extent::MAX)]
    Size {
        /// The texels along that axis.
        texels: u32,
    },
    /// There are no levels, or more than a full chain.
    #[error("{levels} mip levels, but a texture of this size has 1 to {max}")]
    Levels {
        /// How many there are.
        levels: usize,
        /// How many a full chain has.
        max: usize,
    },
    /// The faces of a cube do not all have the same levels.
    #[error("{surfaces} surfaces, but a cube needs six for each level")]
    Faces {
        /// How many surfaces there are.
        surfaces: usize,
    },
    /// A surface ends before its last texel does.
    #[error("level {level} of face {face} needs {needed} bytes, but has {len}")]
    TooShort {
        /// The face, which is 0 except in a cube.
        face: usize,
        /// The mip level.
        level: usize,
        /// The bytes up to the end of the last texel.
        needed: u128,
        /// The bytes that there are.
        len: usize,
    },
}

/// Borrowed texels that are known to fill an [`Extent`], with one or more mip levels.
#[derive(Clone, Debug)]
pub struct Texture<'a> {
    format: TexelFormat,
    extent: Extent,
    levels: usize,
    pub(super) channels: [Channel; 4],
    pub(super) texel_size: usize,
    /// Every level of the first face, then of the next.
    pub(super) surfaces: Vec<Surface<'a>>,
}

impl<'a> Texture<'a> {
    /// A texture packed as in a DDS file: the `levels` levels of one face after another, with no
    /// padding. `data` may be bytes, floats or any other plain type.
    pub fn new<T: bytemuck::NoUninit>(
        format: TexelFormat,
        extent: Extent,
        levels: usize,
        data: &'a [T],
    ) -> Result<Self, TextureError> {
        extent.check(levels)?;
        let mut rest: &[u8] = bytemuck::cast_slice(data);
        let surfaces = (0..extent.faces() * levels).map(|surface| {
            let [width, height, depth] = extent.size(surface % levels).map(|n| n as usize);
            let row_pitch = width * format.size();
            let slice_pitch = row_pitch.saturating_mul(height);
            let data;
            (data, rest) = rest.split_at(slice_pitch.saturating_mul(depth).min(rest.len()));
            Surface { data, row_pitch, slice_pitch }
        });
        Self::from_surfaces(format, extent, surfaces.collect())
    }

    /// A texture whose surfaces lie anywhere: every level of the first face, then of the next.
    pub fn from_surfaces(
        format: TexelFormat,
        extent: Extent,
        surfaces: Vec<Surface<'a>>,
    ) -> Result<Self, TextureError> {
        if !surfaces.len().is_multiple_of(extent.faces()) {
            return Err(TextureError::Faces { surfaces: surfaces.len() });
        }
        let (levels, texel_size) = (surfaces.len() / extent.faces(), format.size());
        extent.check(levels)?;
        for (n, surface) in surfaces.iter().enumerate() {
            let (face, level, len) = (n / levels, n % levels, surface.data.len());
            let [width, height, depth] = extent.size(level).map(u128::from);
            let needed = width * texel_size as u128
                + (height - 1) * surface.row_pitch as u128
                + (depth - 1) * surface.slice_pitch as u128;
            if needed > len as u128 {
                return Err(TextureError::TooShort { face, level, needed, len });
            }
        }
        Ok(Self { format, extent, levels, channels: format.channels(), texel_size, surfaces })
    }

    /// How the texels are stored.
    pub fn format(&self) -> TexelFormat {
        self.format
    }

    /// The kind and size.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The number of mip levels.
    pub fn levels(&self) -> usize {
        self.levels
    }
}

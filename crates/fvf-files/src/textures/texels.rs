//! An image file as a texture for the vertex stage.

use std::path::Path;

use fvf::texture::{Extent, TexelFormat, Texture};

use super::decode::{DecodeError, decode_floats};
use crate::{Error, FileBytes};

/// The texels of an image, at the precision that its file has.
#[derive(Clone, Debug)]
pub struct Texels {
    size: (u32, u32),
    floats: Vec<f32>,
}

impl Texels {
    /// Reads the largest level of a DDS, BMP, TGA, PNG or JPEG file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::decode(&FileBytes::open(path)?)
            .map_err(|source| Error::Image { path: path.into(), source: Box::new(source) })
    }

    /// [`open`](Self::open) for a file that is at hand.
    pub fn decode(file: &[u8]) -> Result<Self, DecodeError> {
        let image = decode_floats(file)?;
        let (width, height) = image.dimensions();
        if ![width, height].iter().all(|side| (1..=Extent::MAX).contains(side)) {
            return Err(DecodeError::TooLarge { width, height });
        }
        Ok(Self { size: (width, height), floats: image.into_raw() })
    }

    /// A 2D texture of one level.
    pub fn texture(&self) -> Texture<'_> {
        let extent = Extent::Flat(self.size.0, self.size.1);
        Texture::new(TexelFormat::A32B32G32R32F, extent, 1, &self.floats).expect("a whole image")
    }
}

//! Textures as the vertex stage reads them: displacement maps and `texldl`.
//!
//! A [`Texture`] borrows its texels in one of Direct3D's uncompressed formats. A [`Sampler`] binds
//! it to the sampler states. Filtering is done in floats, with the same bits on every processor.

mod address;
mod filter;
mod format;
mod sampler;
mod surfaces;

pub use address::Address;
pub use format::TexelFormat;
pub use sampler::{Filter, Sampler};
pub use surfaces::{Extent, Surface, Texture, TextureError};

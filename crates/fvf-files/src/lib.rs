//! Direct3D 9 meshes to and from files.

mod error;
pub mod gltf;
pub mod scene;
pub mod sdkmesh;
mod text;
pub mod textures;

pub use error::Error;
pub use text::read_text;

//! Direct3D 9 meshes to and from files.

mod error;
mod text;

pub use error::Error;
pub use text::read_text;

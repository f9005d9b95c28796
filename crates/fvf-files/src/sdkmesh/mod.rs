//! `.sdkmesh` models and `.sdkmesh_anim` animations, the formats of the DirectX SDK's samples.

mod animation;
mod baked;
mod buffers;
mod error;
mod file;
mod frames;
mod material;
mod meshes;
mod record;
mod skin;

use glam::Mat4;

pub use animation::{animation_beside, read_animation};
pub use buffers::{ExtraElement, IndexBuffer, VertexBuffer};
pub use error::Error;
pub use file::{File, MeshRecord, Subset};

use crate::scene::Scene;

/// Reads an `.sdkmesh` file of version 101 or 200. The scene borrows its vertices and indices.
///
/// ```no_run
/// use fvf_files::sdkmesh;
///
/// let bytes = std::fs::read("soldier.sdkmesh")?;
/// let mut scene = sdkmesh::read(&bytes)?;
/// if let Some(path) = sdkmesh::animation_beside("soldier.sdkmesh".as_ref()) {
///     sdkmesh::read_animation(&mut scene, "walk", &std::fs::read(path)?)?;
/// }
/// println!("{} triangles", scene.triangle_count());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(file: &[u8]) -> Result<Scene<'_>, Error> {
    File::parse(file)?.scene()
}

/// The inverse of a world matrix, or the identity where it has none.
fn inverse(world: Mat4) -> Mat4 {
    world.as_dmat4().try_inverse().unwrap_or_default().as_mat4()
}

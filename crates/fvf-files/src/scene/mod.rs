//! The one model that every reader fills and every writer takes.
//!
//! A [`Scene`] is plain data in the source's own space. [`Handedness`] says how to carry it into
//! the right-handed space of glTF, OBJ and PLY. Matrices are `glam`'s: the 16 floats of a Direct3D
//! matrix, in file order, are [`Mat4::from_cols_array`].

mod attributes;
mod blend;
mod check;
mod clip;
mod handedness;
mod material;
mod mesh;
mod pose;
mod supply;
mod surface;
mod transform;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Mat4;

pub(crate) use attributes::{bits, welded};
pub(crate) use blend::Blend;
pub use check::{MeshError, SceneError};
pub use clip::{Channels, Clip, Key, Keys, Track};
pub use handedness::Handedness;
pub(crate) use material::opacity;
pub use material::{Material, TextureSlot};
pub use mesh::{Joint, Mesh, Part, Skin};
pub use pose::Pose;
pub(crate) use surface::{Bias, upright};
pub use transform::Transform;

/// Meshes, the frames that place them, their materials and their animation.
///
/// Objects name each other by their place in these lists. Readers return scenes that pass
/// [`check`](Self::check); the other methods may panic on one that does not.
#[derive(Clone, Debug, Default)]
pub struct Scene<'a> {
    /// The frames. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The meshes, each once however many nodes show it.
    pub meshes: Vec<Mesh<'a>>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The animations.
    pub clips: Vec<Clip>,
    /// The rate in which a `.x` file counts their times, where one is known.
    pub ticks_per_second: Option<f64>,
    /// The bytes of each texture file that is at hand, by the name that a material gives it.
    pub images: BTreeMap<String, Arc<[u8]>>,
    /// Which way z points in all of the above.
    pub handedness: Handedness,
    /// Whether the vertices are still those of a file's buffers. glTF then numbers them, so that
    /// edits can be [injected](crate::inject) back.
    pub numbered: bool,
    /// What the user should know about the reading, one sentence each.
    pub notes: Vec<String>,
}

/// A frame: a transform, and the meshes that it shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The name, which may be empty or repeated.
    pub name: String,
    /// An earlier node, or `None` for a root.
    pub parent: Option<usize>,
    /// From this node's space to its parent's.
    pub local: Mat4,
    /// The meshes shown here.
    pub meshes: Vec<usize>,
}

/// One showing of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    /// The mesh.
    pub mesh: usize,
    /// The node that places it, or `None` for a mesh that no node shows, which stays at the origin.
    pub node: Option<usize>,
}

impl<'a> From<Mesh<'a>> for Scene<'a> {
    fn from(mesh: Mesh<'a>) -> Self {
        Self { meshes: vec![mesh], ..Self::default() }
    }
}

impl Scene<'_> {
    /// Everything to draw: each node's meshes, then the meshes that no node shows.
    pub fn instances(&self) -> Vec<Instance> {
        let mut shown = vec![false; self.meshes.len()];
        let mut instances = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            for &mesh in &node.meshes {
                shown[mesh] = true;
                instances.push(Instance { mesh, node: Some(index) });
            }
        }
        let loose = (0..shown.len()).filter(|&mesh| !shown[mesh]);
        instances.extend(loose.map(|mesh| Instance { mesh, node: None }));
        instances
    }

    /// The triangles of all meshes, with each mesh counted once.
    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(Mesh::triangle_count).sum()
    }

    /// The vertices of all meshes, with each mesh counted once.
    pub fn vertex_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.vertices.len()).sum()
    }

    /// The same scene with other meshes.
    pub(crate) fn with_meshes<'m>(&self, meshes: Vec<Mesh<'m>>) -> Scene<'m> {
        Scene {
            nodes: self.nodes.clone(),
            meshes,
            materials: self.materials.clone(),
            clips: self.clips.clone(),
            ticks_per_second: self.ticks_per_second,
            images: self.images.clone(),
            handedness: self.handedness,
            numbered: false,
            notes: self.notes.clone(),
        }
    }

    /// The same scene, with a copy of whatever it borrowed.
    pub fn into_owned(self) -> Scene<'static> {
        let Self {
            nodes,
            meshes,
            materials,
            clips,
            ticks_per_second,
            images,
            handedness,
            numbered,
            notes,
        } = self;
        let meshes = meshes.into_iter().map(Mesh::into_owned).collect();
        Scene {
            nodes,
            meshes,
            materials,
            clips,
            ticks_per_second,
            images,
            handedness,
            numbered,
            notes,
        }
    }
}

/// How a message names an object: `mesh "Body"`, or `mesh 3` where it has no name.
pub(crate) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}

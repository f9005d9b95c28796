//! Whether a scene's lists agree with each other.

use fvf::draw::Indices;

use super::{Mesh, Scene, label};

/// An object of a scene that names another which is not there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{owner} names {target} {index}, but there are only {count}")]
#[non_exhaustive]
pub struct SceneError {
    /// The object, in words.
    pub owner: String,
    /// The kind of thing that it names, such as "vertex".
    pub target: &'static str,
    /// The number that it gives.
    pub index: usize,
    /// How many there are.
    pub count: usize,
}

/// An error that one mesh of a scene gave.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{mesh}: {error}")]
#[non_exhaustive]
pub struct MeshError<E> {
    /// The mesh, in words.
    pub mesh: String,
    /// What went wrong with it.
    pub error: E,
}

impl Scene<'_> {
    /// Names mesh number `index` in an error.
    pub(crate) fn blame<E>(&self, index: usize) -> impl Fn(E) -> MeshError<E> {
        move |error| MeshError { mesh: label("mesh", index, &self.meshes[index].name), error }
    }
    /// Checks that every index, vertex indices included, names something, and that parents come
    /// before their children.
    pub fn check(&self) -> Result<(), SceneError> {
        for (index, node) in self.nodes.iter().enumerate() {
            let owner = || label("frame", index, &node.name);
            within(node.parent, ("earlier frame", index), owner)?;
            within(node.meshes.iter().copied().max(), ("mesh", self.meshes.len()), owner)?;
        }
        for (index, clip) in self.clips.iter().enumerate() {
            let last = clip.tracks.iter().map(|track| track.node).max();
            within(last, ("frame", self.nodes.len()), || label("clip", index, &clip.name))?;
        }
        self.meshes.iter().enumerate().try_for_each(|(index, mesh)| self.check_mesh(index, mesh))
    }

    fn check_mesh(&self, index: usize, mesh: &Mesh) -> Result<(), SceneError> {
        let vertices = ("vertex", mesh.vertices.len());
        for (number, part) in mesh.parts.iter().enumerate() {
            let owner = || format!("part {number} of {}", label("mesh", index, &mesh.name));
            within(part.material, ("material", self.materials.len()), owner)?;
            let range = part.indices.as_ref().and_then(Indices::range);
            within(range.map(|range| *range.end() as usize), vertices, owner)?;
        }
        for (number, joint) in mesh.skin.iter().flat_map(|skin| &skin.joints).enumerate() {
            let owner = || format!("bone {number} of {}", label("mesh", index, &mesh.name));
            within(Some(joint.node), ("frame", self.nodes.len()), owner)?;
            within(
                joint.weights.iter().map(|&(vertex, _)| vertex as usize).max(),
                vertices,
                owner,
            )?;
        }
        Ok(())
    }
}

fn within(
    index: Option<usize>,
    (target, count): (&'static str, usize),
    owner: impl Fn() -> String,
) -> Result<(), SceneError> {
    match index {
        Some(index) if index >= count => Err(SceneError { owner: owner(), target, index, count }),
        _ => Ok(()),
    }
}

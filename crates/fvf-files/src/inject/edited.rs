//! The edited glTF file.

use std::path::Path;

use glam::{Mat4, Vec4Swizzles};

use super::shape::Shape;
use crate::gltf::read::{File, Geometry};
use crate::gltf::{ReadError, VERTEX_ID};
use crate::scene::{Handedness, Scene};

pub(super) struct Edited {
    pub(super) shape: Shape,
    pub(super) meshes: Vec<EditedMesh>,
    /// The original's number for each vertex, where it has one. Empty if none does.
    pub(super) ids: Vec<Option<u32>>,
    pub(super) is_from_blender: bool,
    pub(super) notes: Vec<String>,
}

pub(super) struct EditedMesh {
    /// Its first vertex in [`Edited::shape`].
    pub(super) first: usize,
    pub(super) geometry: Geometry,
    /// Where it is, if it is shown once.
    pub(super) world: Option<Mat4>,
}

impl Edited {
    pub(super) fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, ReadError> {
        let file = File::open(bytes, folder)?;
        let (nodes, places) = file.nodes(Handedness::Right)?;
        let frames = Scene { nodes, ..Scene::default() };
        let (pose, mut worlds) = (frames.pose(), vec![Vec::new(); file.root.meshes.len()]);
        for (node, place) in file.root.nodes.iter().zip(places) {
            node.mesh
                .and_then(|mesh| worlds.get_mut(mesh))
                .into_iter()
                .for_each(|all| all.push(pose.world(place)));
        }

        let (generator, mut notes) = (&file.root.asset.generator, Vec::new());
        let mixes_colors = generator.contains("Blender I/O v3.4.");
        let (mut shape, mut meshes, mut ids) = (Shape::default(), Vec::new(), Vec::new());
        for (index, worlds) in worlds.into_iter().enumerate() {
            let (mut geometry, first) = (file.geometry(index)?, shape.positions.len());
            let columns = geometry.columns.len();
            geometry.columns.retain(|name, _| !(mixes_colors && name.starts_with("COLOR_")));
            if geometry.columns.len() < columns && notes.is_empty() {
                notes.push("Blender 3.4 exports colours onto the wrong vertices, so colours keep their old values".into());
            }
            let column =
                |name| geometry.columns.get(name).into_iter().flat_map(|column| &column.values);
            shape.positions.extend(column("POSITION").map(|value| value.xyz()));
            shape.uvs.extend(column("TEXCOORD_0").map(|value| value.xy()));
            // An editor blends the ids of a vertex that it adds.
            ids.extend(
                column(VERTEX_ID).map(|id| Some(id.x as u32).filter(|&whole| whole as f32 == id.x)),
            );
            shape.positions.resize(first + geometry.count, Default::default());
            shape.uvs.resize(first + geometry.count, Default::default());
            ids.resize(first + geometry.count, None);
            geometry
                .draws
                .iter()
                .for_each(|draw| shape.add(&draw.indices, draw.primitive.corners(), first));
            meshes.push(EditedMesh {
                first,
                geometry,
                world: worlds.first().copied().filter(|_| worlds.len() == 1),
            });
        }
        if ids.iter().all(Option::is_none) {
            ids.clear();
        }
        Ok(Self { shape, meshes, ids, notes, is_from_blender: generator.contains("Blender") })
    }

    pub(super) fn mesh_of(&self, vertex: u32) -> usize {
        self.meshes.partition_point(|mesh| mesh.first + mesh.geometry.count <= vertex as usize)
    }
}

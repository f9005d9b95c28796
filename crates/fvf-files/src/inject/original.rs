//! The original as its export showed it.

use std::ops::Range;

use glam::{Mat4, Vec4, Vec4Swizzles};

use super::shape::Shape;
use super::weights;
use crate::gltf::{Shown, shown};
use crate::scene::{Scene, label};

pub(super) struct Original<'s> {
    pub(super) scene: &'s Scene<'s>,
    pub(super) shape: Shape,
    pub(super) meshes: Vec<OriginalMesh>,
}

pub(super) struct OriginalMesh {
    /// The mesh, in words.
    pub(super) name: String,
    /// Its place among the vertices of [`Original::shape`].
    pub(super) vertices: Range<usize>,
    pub(super) primitives: usize,
    pub(super) attributes: Vec<Shown>,
    /// How many frames show it.
    pub(super) instances: usize,
    /// Where the export put it, if it is rigid and shown once.
    pub(super) world: Option<Mat4>,
}

impl<'s> Original<'s> {
    pub(super) fn new(scene: &'s Scene<'s>) -> Self {
        let (mut shape, mut meshes, pose) = (Shape::default(), Vec::new(), scene.pose());
        let mut worlds = vec![Vec::new(); scene.meshes.len()];
        scene
            .instances()
            .into_iter()
            .for_each(|shown| worlds[shown.mesh].push(pose.world(shown.node)));
        for (index, (mesh, worlds)) in scene.meshes.iter().zip(worlds).enumerate() {
            let (first, attributes) = (shape.positions.len(), shown(mesh, scene.handedness));
            let vertices = first..first + mesh.vertices.len();
            let column =
                |name| attributes.iter().find(|a| a.name == name).map_or(&[][..], |a| &a.values);
            shape.positions.extend(column("POSITION").iter().map(|value| value.xyz()));
            shape.uvs.extend(column("TEXCOORD_0").iter().copied().map(Vec4::xy));
            shape.close_mesh(index, &vertices, weights::of_original(scene, mesh));
            let first_primitive = shape.primitives.len();

            let rigid = worlds.first().copied().filter(|_| mesh.skin.is_none());
            let swaps = scene.handedness.swaps_corners_under(rigid.unwrap_or_default());
            for part in &mesh.parts {
                let (mut list, corners) = (mesh.list(part).to_vec(), part.primitive.corners());
                if swaps && corners == 3 {
                    list.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
                }
                shape.add(&list, corners, first);
            }
            if mesh.parts.iter().all(|part| mesh.primitive_count(part) == 0) {
                shape.add(&Vec::from_iter(0..vertices.len() as u32), 1, first);
            }
            let world =
                rigid.filter(|_| worlds.len() == 1).map(|world| scene.handedness.matrix(world));
            meshes.push(OriginalMesh {
                name: label("mesh", index, &mesh.name),
                vertices,
                primitives: shape.primitives.len() - first_primitive,
                attributes,
                instances: worlds.len(),
                world,
            });
        }
        Self { scene, shape, meshes }
    }

    /// The mesh that has one of the shape's vertices.
    pub(super) fn mesh_of(&self, vertex: u32) -> &OriginalMesh {
        &self.meshes[self.meshes.partition_point(|mesh| mesh.vertices.end <= vertex as usize)]
    }
}

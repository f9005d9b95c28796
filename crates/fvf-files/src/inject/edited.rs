//! The edited glTF file.

use std::path::Path;

use fvf::{ElementType, Semantic};
use glam::{Mat4, Vec4Swizzles};

use super::shape::Shape;
use super::{names, weights};
use crate::gltf::read::{File, Geometry};
use crate::gltf::{ReadError, VERTEX_ID};
use crate::scene::{Handedness, Scene};

pub(super) struct Edited {
    pub(super) shape: Shape,
    pub(super) meshes: Vec<EditedMesh>,
    /// The original's number for each vertex, where it has one. Empty if none does.
    pub(super) ids: Vec<Option<u32>>,
    /// Whether it has the original's meshes by name. They are then in the original's order.
    pub(super) is_named: bool,
    /// The space and the attributes that its meshes were exported from, for those that say.
    pub(super) origins: Vec<(Handedness, Vec<(Semantic, ElementType)>)>,
    pub(super) is_from_blender: bool,
    pub(super) notes: Vec<String>,
}

pub(super) struct EditedMesh {
    /// Its first vertex in [`Edited::shape`].
    pub(super) first: usize,
    pub(super) geometry: Geometry,
    /// How many nodes show it.
    pub(super) instances: usize,
    /// Where it is, if it is shown once.
    pub(super) world: Option<Mat4>,
}

impl Edited {
    pub(super) fn read(
        bytes: &[u8],
        folder: Option<&Path>,
        original: &Scene<'_>,
    ) -> Result<Self, ReadError> {
        let file = File::open(bytes, folder)?;
        let (nodes, places) = file.nodes(Handedness::Right)?;
        let frames = Scene { nodes, ..Scene::default() };
        let (pose, mut worlds) = (frames.pose(), vec![Vec::new(); file.root.meshes.len()]);
        let mut skins = vec![None; worlds.len()];
        for (node, place) in file.root.nodes.iter().zip(places) {
            if let Some(mesh) = node.mesh.filter(|&mesh| mesh < worlds.len()) {
                worlds[mesh].push(pose.world(place));
                skins[mesh] = node.skin;
            }
        }

        let exported =
            original.meshes.iter().enumerate().filter(|(_, mesh)| !mesh.vertices.is_empty());
        let (numbers, old_names): (Vec<_>, Vec<_>) =
            exported.map(|(n, mesh)| (n, &*mesh.name)).unzip();
        let named = names::places(
            &old_names,
            &Vec::from_iter(file.root.meshes.iter().map(|mesh| &*mesh.name)),
        );
        let is_named = named.is_some();
        let order = named.unwrap_or_else(|| (0..worlds.len()).collect());

        let mixes_colors = file.has_mixed_colors();
        let notes = Vec::from_iter(mixes_colors.then(|| "Blender 3.4 exports colours onto the wrong vertices, so colours keep their old values".into()));
        let (mut shape, mut meshes, mut ids) = (Shape::default(), Vec::new(), Vec::new());
        for (rank, index) in order.into_iter().enumerate() {
            let (mut geometry, first) = (file.geometry(index)?, shape.positions.len());
            geometry.columns.retain(|name, _| !(mixes_colors && name.starts_with("COLOR_")));
            let (number, worlds) = (if is_named { numbers[rank] } else { 0 }, &worlds[index]);
            let column =
                |name| geometry.columns.get(name).into_iter().flat_map(|column| &column.values);
            shape.positions.extend(column("POSITION").map(|value| value.xyz()));
            shape.uvs.extend(column("TEXCOORD_0").map(|value| value.xy()));
            // An editor blends the ids of a vertex that it adds.
            ids.extend(
                column(VERTEX_ID).map(|id| Some(id.x as u32).filter(|&whole| whole as f32 == id.x)),
            );
            let weights = weights::of_edit(&file, skins[index], &geometry);
            shape.close_mesh(number, &(first..first + geometry.count), weights);
            ids.resize(first + geometry.count, None);
            geometry
                .draws
                .iter()
                .for_each(|draw| shape.add(&draw.indices, draw.primitive.corners(), first));
            meshes.push(EditedMesh {
                first,
                geometry,
                instances: worlds.len(),
                world: worlds.first().copied().filter(|_| worlds.len() == 1),
            });
        }
        if ids.iter().all(Option::is_none) {
            ids.clear();
        }
        let origins = (0..meshes.len()).filter_map(|mesh| file.origin(mesh)).collect();
        let is_from_blender = file.root.asset.generator.contains("Blender");
        Ok(Self { shape, meshes, ids, is_named, origins, is_from_blender, notes })
    }

    pub(super) fn mesh_of(&self, vertex: u32) -> usize {
        self.meshes.partition_point(|mesh| mesh.first + mesh.geometry.count <= vertex as usize)
    }
}

//! glTF as input.

mod accessor;
mod animations;
mod file;
mod geometry;
mod materials;
mod schema;
mod vertices;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use fvf::draw::Primitive;
use fvf::{ElementType, Semantic, Usage};
use glam::{Mat4, Quat, Vec3};
use serde::Deserialize;

pub use file::ReadError;
pub(crate) use file::{File, buffer_files};
use file::{Result, fault, item};
pub(crate) use geometry::Geometry;

use super::extras::{ElementExtras, MeshExtras};
use crate::scene::{Handedness, Joint, Mesh, Node, Part, Scene, Skin, label};

/// The scene in a `.glb` or `.gltf` file, in Direct3D's left-handed space unless `handedness` or
/// the file's own record of its source says otherwise.
///
/// A mesh that fvf wrote gets its old layout back. Other files that the model names are looked for
/// in `folder`, and nowhere else.
pub fn read(
    bytes: &[u8],
    folder: Option<&Path>,
    handedness: Option<Handedness>,
) -> Result<Scene<'static>> {
    let file = File::open(bytes, folder)?;
    let recorded =
        || (0..file.root.meshes.len()).find_map(|mesh| file.extras(mesh)).map(|e| e.handedness);
    let mut scene =
        Scene { handedness: handedness.or_else(recorded).unwrap_or_default(), ..Scene::default() };
    let places;
    (scene.nodes, places) = file.nodes(scene.handedness)?;
    file.materials(&mut scene)?;
    file.clips(&places, &mut scene)?;
    if file.root.extensions_used.iter().any(|name| name == "KHR_texture_transform") {
        scene.notes.push("the materials' texture transforms are left out".into());
    }
    if let count @ 2.. = file.root.scenes.len() {
        scene.notes.push(format!("the file's {count} scenes are read as one"));
    }
    if file.has_mixed_colors() {
        scene.notes.push("Blender 3.4 exports colours onto the wrong vertices; check them, or use a later Blender".into());
    }

    // A mesh is read once for each skin and each winding that it is shown with.
    let pose = scene.pose();
    let worlds = Vec::from_iter((0..scene.nodes.len()).map(|node| pose.world(node)));
    let shown = file
        .root
        .nodes
        .iter()
        .zip(&places)
        .filter_map(|(node, &place)| Some((node.mesh?, node.skin, Some(place))));
    let mut is_shown = vec![false; file.root.meshes.len()];
    shown.clone().for_each(|(mesh, ..)| _ = is_shown.get_mut(mesh).map(|is| *is = true));
    let loose = (0..is_shown.len()).filter(|&mesh| !is_shown[mesh]).map(|mesh| (mesh, None, None));
    let mut known = HashMap::new();
    for (index, skin, node) in shown.chain(loose) {
        let world = node.filter(|_| skin.is_none()).map_or(Mat4::IDENTITY, |node| worlds[node]);
        let key = (index, skin, scene.handedness.swaps_corners_under(world));
        if let Entry::Vacant(number) = known.entry(key) {
            let mesh = file.mesh(key, &places, &mut scene)?;
            number.insert(scene.meshes.len());
            scene.meshes.push(mesh);
        }
        node.into_iter().for_each(|node| scene.nodes[node].meshes.push(known[&key]));
    }
    Ok(scene)
}

impl File<'_> {
    /// Whether there are vertex colours from the one version of Blender that mixes them up.
    pub(crate) fn has_mixed_colors(&self) -> bool {
        let mut primitives = self.root.meshes.iter().flat_map(|mesh| &mesh.primitives);
        self.root.asset.generator.contains("Blender I/O v3.4.")
            && primitives.any(|primitive| primitive.attributes.contains_key("COLOR_0"))
    }

    /// The space and the element types that a mesh was exported from, if the file still says.
    pub(crate) fn origin(&self, mesh: usize) -> Option<(Handedness, Vec<(Semantic, ElementType)>)> {
        let MeshExtras { handedness, elements, .. } = self.extras(mesh)?;
        Some((handedness, elements.iter().map(ElementExtras::attribute).collect::<Option<_>>()?))
    }

    fn extras(&self, mesh: usize) -> Option<MeshExtras> {
        MeshExtras::deserialize(self.root.meshes.get(mesh)?.extras.get("fvf")?).ok()
    }

    /// The nodes with each after its parent, and the place among them of each of the file's.
    pub(crate) fn nodes(&self, handedness: Handedness) -> Result<(Vec<Node>, Vec<usize>)> {
        let sources = &self.root.nodes;
        let mut has_parent = vec![false; sources.len()];
        for &child in sources.iter().flat_map(|node| &node.children) {
            item(sources, "node", child)?;
            if std::mem::replace(&mut has_parent[child], true) {
                return Err(fault(format!("node {child}"), "it has two parents"));
            }
        }
        let roots = (0..sources.len()).rev().filter(|&node| !has_parent[node]);
        let mut waiting = Vec::from_iter(roots.map(|root| (root, None)));
        let (mut nodes, mut places) = (Vec::new(), vec![None; sources.len()]);
        while let Some((index, parent)) = waiting.pop() {
            let source = &sources[index];
            let (scale, rotation) = (
                source.scale.map_or(Vec3::ONE, Vec3::from),
                source.rotation.map_or(Quat::IDENTITY, Quat::from_array),
            );
            let parts = || {
                Mat4::from_scale_rotation_translation(scale, rotation, source.translation.into())
            };
            let local =
                handedness.matrix(source.matrix.as_ref().map_or_else(parts, Mat4::from_cols_array));
            places[index] = Some(nodes.len());
            waiting.extend(source.children.iter().rev().map(|&child| (child, places[index])));
            nodes.push(Node { name: source.name.clone(), parent, local, meshes: Vec::new() });
        }
        let place = |(index, place): (usize, Option<usize>)| {
            place.ok_or_else(|| fault(format!("node {index}"), "it is its own ancestor"))
        };
        Ok((nodes, places.into_iter().enumerate().map(place).collect::<Result<_>>()?))
    }

    fn mesh(
        &self,
        (index, skin, swap): (usize, Option<usize>, bool),
        places: &[usize],
        scene: &mut Scene<'_>,
    ) -> Result<Mesh<'static>> {
        let (geometry, source) = (self.geometry(index)?, &self.root.meshes[index]);
        let (name, mut notes) = (label("mesh", index, &source.name), Vec::new());
        if source.primitives.iter().any(|primitive| !primitive.targets.is_empty()) {
            notes.push("has morph targets, which are left out".into());
        }
        self.spend(name.len(), 1)?;
        let extras = self.extras(index);
        if let Some(extras) = &extras {
            self.spend(extras.elements.len(), size_of::<ElementExtras>())?;
            self.spend(geometry.count, extras.last_offsets())?;
        }
        let vertices = vertices::restore(&geometry, extras.as_ref(), scene.handedness, &mut notes);
        let vertices = vertices.map_err(|error| fault(&name, error))?;
        if vertices.len() != geometry.count {
            return Err(fault(name, "it has no attribute that Direct3D knows"));
        }
        let skin =
            skin.map(|skin| self.skin(skin, &geometry, places, scene.handedness)).transpose()?;
        let parts = geometry.draws.into_iter().map(
            |geometry::Draw { primitive, mut indices, material }| {
                if swap && primitive == Primitive::TriangleList {
                    indices
                        .as_chunks_mut::<3>()
                        .0
                        .iter_mut()
                        .for_each(|corners| corners.swap(1, 2));
                }
                Part { primitive, indices: Some(indices.into()), material }
            },
        );
        let mut mesh = Mesh {
            name: source.name.clone(),
            vertices,
            parts: parts.collect(),
            skin,
            patches: None,
        };
        let shaded = source.primitives.iter().filter(|p| p.attributes.contains_key("NORMAL"));
        if (1..source.primitives.len()).contains(&shaded.count()) {
            let is_mirrored = swap != scene.handedness.swaps_corners_under(Mat4::IDENTITY);
            fill_normals(&mut mesh, if is_mirrored { -1.0 } else { 1.0 });
        }
        // Only then was the skin made from the blend elements. In a .x file the two may disagree.
        if geometry.columns.contains_key(super::VERTEX_ID) {
            notes.extend(mesh.follow_skin());
        }
        scene.notes.extend(notes.into_iter().map(|note| format!("{name} {note}")));
        Ok(mesh)
    }

    fn skin(
        &self,
        index: usize,
        geometry: &Geometry,
        places: &[usize],
        handedness: Handedness,
    ) -> Result<Skin> {
        let source = item(&self.root.skins, "skin", index)?;
        self.spend(source.joints.len(), size_of::<Joint>())?;
        let matrices =
            source.inverse_bind_matrices.map(|accessor| self.vectors(accessor)).transpose()?;
        let mut joints = Vec::new();
        for (number, &node) in source.joints.iter().enumerate() {
            let matrix = matrices
                .as_ref()
                .map(|all| item(all, "inverse bind matrix", number))
                .transpose()?;
            let inverse_bind =
                handedness.matrix(matrix.map_or(Mat4::IDENTITY, Mat4::from_cols_array));
            joints.push(Joint {
                node: *item(places, "node", node)?,
                inverse_bind,
                weights: Vec::new(),
            });
        }
        for (vertex, number, weight) in geometry.influences() {
            item(&joints, "joint", number)?;
            joints[number].weights.push((vertex as u32, weight));
        }
        Ok(Skin { joints })
    }
}

/// Gives each vertex whose normal is zero that of its triangles, times `sign`.
fn fill_normals(mesh: &mut Mesh<'_>, sign: f32) {
    let Ok(mut normals) = mesh.vertices.read::<4>(Usage::Normal) else { return };
    for (normal, smooth) in normals.iter_mut().zip(mesh.smooth_normals()) {
        if normal[..3] == [0.0; 3] {
            (sign * smooth).write_to_slice(normal);
        }
    }
    mesh.vertices.write(Usage::Normal, &normals).expect("they were read");
}

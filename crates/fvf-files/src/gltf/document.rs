//! A whole scene as JSON, with the promise of its binary chunk.

use std::collections::HashMap;
use std::mem::take;

use serde_json::{Value, json};

use super::animations::Animations;
use super::binary::{Binary, push};
use super::materials::{Materials, SPECULAR};
use super::meshes::Geometry;
use super::nodes::Nodes;
use super::skins::Skins;
use super::{MAX_IDS, WriteError};
use crate::scene::{Instance, Scene};

/// Everything but the `buffers` list, which differs between `.glb` and `.gltf`.
pub(super) struct Document<'a> {
    pub(super) json: Value,
    pub(super) binary: Binary<'a>,
    pub(super) notes: Vec<String>,
}

impl<'a> Document<'a> {
    pub(super) fn new(scene: &'a Scene) -> Result<Self, WriteError> {
        scene.check()?;
        let (mut binary, mut notes) = (Binary::default(), Vec::new());
        let is_numbered = scene.numbered && scene.vertex_count() <= MAX_IDS;
        let (mut geometry, mut first_id) = (Vec::new(), is_numbered.then_some(0));
        for (index, mesh) in scene.meshes.iter().enumerate() {
            geometry.push(Geometry::new(scene, (index, first_id), &mut binary, &mut notes)?);
            first_id = first_id.map(|first| first + mesh.vertices.len());
        }
        let mut materials = Materials::new(scene, &mut binary, &mut notes);
        let animations = Animations::new(scene, &mut binary, &mut notes);
        let mut nodes = Nodes::new(scene, &animations.nodes, &mut notes);

        // A mesh shown both plain and mirrored needs its triangles wound both ways.
        let mut meshes = Vec::new();
        let mut windings = HashMap::new();
        let mut skins = Skins::default();
        let rest = scene.pose();
        for Instance { mesh, node } in scene.instances() {
            let Some(geometry) = &geometry[mesh] else { continue };
            let skin = geometry.skin().map(|(skin, needs_spare_joint)| {
                let spare = needs_spare_joint.then_some(node);
                skins.add((scene, &rest), &skin.joints, spare, &mut nodes)
            });
            // Joints alone place a skinned mesh.
            let node = node.filter(|_| skin.is_none());
            let swap = scene.handedness.swaps_corners_under(rest.world(node));
            let shown = *windings.entry((mesh, swap)).or_insert_with(|| {
                push(&mut meshes, geometry.mesh(swap, &mut materials, &mut binary))
            });
            nodes.show(shown, skin, &scene.meshes[mesh].name, node);
        }

        let generator = concat!("fvf ", env!("CARGO_PKG_VERSION"));
        let mut json = json!({ "asset": { "version": "2.0", "generator": generator } });
        if materials.list.iter().any(|material| material.get("extensions").is_some()) {
            json["extensionsUsed"] = json!([SPECULAR]);
        }
        let skins = skins.finish(&nodes, &mut binary);
        let (nodes, roots) = nodes.finish();
        json["scene"] = 0.into();
        json["scenes"] =
            json!([if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) }]);
        let textures =
            (0..materials.images.len()).map(|image| json!({ "source": image })).collect();
        for (key, list) in [
            ("nodes", nodes),
            ("meshes", meshes),
            ("skins", skins),
            ("animations", animations.list),
            ("materials", materials.list),
            ("textures", textures),
            ("images", materials.images),
            ("accessors", take(&mut binary.accessors)),
            ("bufferViews", take(&mut binary.views)),
        ] {
            if !list.is_empty() {
                json[key] = list.into();
            }
        }
        Ok(Self { json, binary, notes })
    }
}

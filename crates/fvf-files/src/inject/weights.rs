//! Noticing that skin weights were edited, since they cannot be written back.

use std::hash::BuildHasher;

use glam::Vec4;

use super::names::stem;
use super::pairing::Pairing;
use crate::gltf::read::{File, Geometry};
use crate::scene::{Mesh, Scene};

/// A point for each bone. Editors renumber bones, so vertices are compared by the weighted sum of
/// those points, with the sum of the weights in w.
fn point(bone: &str) -> Vec4 {
    let name = stem(bone).0.trim_end_matches(" scale");
    let [x, y, z, ..] = foldhash::quality::FixedState::default().hash_one(name).to_le_bytes();
    Vec4::new(x.into(), y.into(), z.into(), 255.0) / 255.0
}

pub(super) fn of_original(scene: &Scene<'_>, mesh: &Mesh<'_>) -> Vec<Vec4> {
    let Some(skin) = &mesh.skin else { return Vec::new() };
    let mut sums = vec![Vec4::ZERO; mesh.vertices.len()];
    for joint in &skin.joints {
        let point = point(&scene.nodes[joint.node].name);
        joint.influences().for_each(|(vertex, weight)| sums[vertex] += point * weight);
    }
    sums
}

pub(super) fn of_edit(file: &File<'_>, skin: Option<usize>, geometry: &Geometry) -> Vec<Vec4> {
    let Some(skin) = skin.and_then(|skin| file.root.skins.get(skin)) else { return Vec::new() };
    let name = |&node: &usize| file.root.nodes.get(node).map_or("", |node| &node.name);
    let mut sums = vec![Vec4::ZERO; geometry.count];
    for (vertex, joint, weight) in geometry.influences() {
        sums[vertex] +=
            skin.joints.get(joint).map_or(Vec4::ZERO, |node| point(name(node))) * weight;
    }
    sums
}

/// How many vertices of the original have other weights in the edit.
pub(super) fn changed(old: &[Vec4], new: &[Vec4], pairing: &Pairing) -> usize {
    let differs = |&(a, b): &(u32, u32)| {
        let sums = old.get(a as usize).zip(new.get(b as usize));
        sums.is_some_and(|(a, b)| (a / a.w - b / b.w).length() > 0.01)
    };
    pairing.chunk_by(|a, b| a.0 == b.0).filter(|copies| copies.iter().any(differs)).count()
}

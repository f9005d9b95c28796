//! Skins, and the bind pose that Blender needs to import them without distortion.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{Mat4, Vec3, Vec4};
use serde_json::{Value, json};

use super::binary::Binary;
use super::nodes::Nodes;
use crate::scene::{Joint, Pose, Scene, Transform};

/// Nodes of the document, each with an inverse bind matrix in glTF's space.
type Joints = Vec<(usize, Mat4)>;

/// The skins of a document.
#[derive(Default)]
pub(super) struct Skins {
    list: Vec<Joints>,
    /// Whether the nodes of some skin, less their scales, may differ from its bind pose.
    is_posed: bool,
}

impl Skins {
    /// Adds a skin and returns its number. `spare` asks for one more joint, for the vertices that
    /// have none: it follows the given node, or the world.
    pub(super) fn add(
        &mut self,
        (scene, rest): (&Scene, &Pose),
        joints: &[Joint],
        spare: Option<Option<usize>>,
        nodes: &mut Nodes,
    ) -> usize {
        let mut used = HashSet::new();
        let mut skin = Joints::new();
        for &Joint { node, inverse_bind, .. } in joints {
            self.is_posed |= !(rest.world(node) * inverse_bind).abs_diff_eq(Mat4::IDENTITY, 1e-4);
            // A skin names a node only once, so a second use gets a child in the same place.
            let name = &scene.nodes[node].name;
            let node = if used.insert(node) { node } else { nodes.add(name, Some(node)) };
            skin.push((node, scene.handedness.matrix(inverse_bind)));
        }
        self.is_posed |= even_out_scales(&mut skin, nodes);
        skin.extend(spare.map(|node| (nodes.add("unweighted", node), Mat4::IDENTITY)));
        nodes.give_common_root(skin.iter().map(|&(node, _)| node));
        self.list.push(skin);
        self.list.len() - 1
    }

    /// The skins that meshes use, then those that only state a bind pose.
    pub(super) fn finish(self, nodes: &Nodes, binary: &mut Binary) -> Vec<Value> {
        let mut skin = |joints: &Joints| {
            let matrices = binary.floats(joints.iter().map(|&(_, matrix)| affine(matrix)));
            let joints = Vec::from_iter(joints.iter().map(|&(node, _)| node));
            json!({ "inverseBindMatrices": matrices, "joints": joints })
        };
        let mut skins: Vec<Value> = self.list.iter().map(&mut skin).collect();
        for joints in if self.is_posed { self.bind_poses(nodes) } else { Vec::new() } {
            skins.push(skin(&joints));
            skins.last_mut().expect("just added")["name"] = "bind pose".into();
        }
        skins
    }

    /// One skin for each tree, with every bone of the tree in one mesh's space, unless the skins
    /// say as much already.
    ///
    /// Blender has one rest pose for each armature. It takes a bone's from the last skin that names
    /// the bone and its parent, and otherwise from the node. A mix of those bends the mesh.
    fn bind_poses(&self, nodes: &Nodes) -> Vec<Joints> {
        let mut bones = BTreeMap::<usize, Mat4>::new();
        let mut is_needed = false;
        for skin in &self.list {
            let shared = skin.iter().find_map(|(node, own)| Some((*own, *bones.get(node)?)));
            let shared = shared.filter(|(own, common)| own != common);
            is_needed |= shared.is_some();
            let to_common = shared.map_or(Mat4::IDENTITY, |(own, common)| {
                own.try_inverse().unwrap_or_default() * common
            });
            for &(node, own) in skin {
                bones.entry(node).or_insert(own * to_common);
            }
        }

        // Climb from each joint until the way joins an earlier one. Nodes that are no joint are
        // put where their child's own transform says.
        let joints: HashSet<usize> = bones.keys().copied().collect();
        let mut children = HashMap::<usize, Vec<usize>>::new();
        let mut tops = Vec::new();
        for mut node in Vec::from_iter(bones.keys().copied()) {
            while let Some(parent) = nodes.parent(node) {
                children.entry(parent).or_default().push(node);
                if bones.contains_key(&parent) {
                    break;
                }
                let rigid = Transform { scale: Vec3::ONE, ..nodes.transform(node) };
                bones.insert(parent, rigid.matrix() * bones[&node]);
                node = parent;
            }
            tops.extend(nodes.parent(node).is_none().then_some(node));
        }

        let children = |node: usize| children.get(&node).map_or(&[][..], Vec::as_slice);
        let tree = |mut top: usize| {
            while let (false, &[only]) = (joints.contains(&top), children(top)) {
                top = only;
            }
            let (mut tree, mut waiting) = (Joints::new(), vec![top]);
            while let Some(node) = waiting.pop() {
                tree.push((node, bones[&node]));
                waiting.extend(children(node));
            }
            tree
        };
        let trees: Vec<Joints> = tops.into_iter().map(tree).collect();
        is_needed |= trees.iter().map(Vec::len).sum::<usize>() > joints.len();
        if is_needed { trees } else { Vec::new() }
    }
}

/// Blender's bones have no scale at rest, so it bends a mesh that was bound to bones of different
/// scales. A joint that differs from the median one hands the difference to a child node, which
/// takes its place. Their product, and so the mesh, stays the same. Returns whether any did.
fn even_out_scales(skin: &mut Joints, nodes: &mut Nodes) -> bool {
    let mut matrices = Vec::from_iter(skin.iter().map(|&(_, matrix)| matrix));
    // Turning a bone changes neither this sum of squares nor its sign.
    let size = |matrix: &Mat4| {
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        axes.map(Vec4::length_squared).iter().sum::<f32>().copysign(matrix.determinant())
    };
    matrices.sort_by(|a, b| size(a).total_cmp(&size(b)));
    let median = matrices[matrices.len() / 2];
    let mut changed = false;
    for (node, inverse_bind) in skin {
        let Some(bind) = inverse_bind.try_inverse().map(|bind| median * bind) else { continue };
        let scale = Transform::from_matrix(bind).scale;
        if !scale.abs_diff_eq(Vec3::ONE, 1e-3) && scale.recip().is_finite() {
            *node = nodes.add_scaled(*node, scale.recip());
            *inverse_bind = Mat4::from_scale(scale) * *inverse_bind;
            changed = true;
        }
    }
    changed
}

/// The elements of `matrix` as glTF allows them in a skin.
fn affine(matrix: Mat4) -> [f32; 16] {
    let mut elements = if matrix.is_finite() { matrix } else { Mat4::IDENTITY }.to_cols_array();
    [elements[3], elements[7], elements[11], elements[15]] = [0.0, 0.0, 0.0, 1.0];
    elements
}

//! The node tree, with the skins and animations that hang on it.

use std::collections::{BTreeMap, HashSet};

use glam::{Mat4, Quat, Vec3, Vec4};
use serde_json::{Value, json};

use super::binary::{Binary, push};
use super::object;
use crate::scene::{Scene, Transform, label};

/// The nodes of a document: the scene's own under their own numbers, then those that glTF needs.
pub(super) struct Nodes<'a> {
    scene: &'a Scene<'a>,
    list: Vec<Value>,
    parents: Vec<Option<usize>>,
    pub(super) skins: Vec<Value>,
    /// For each of the scene's nodes, its topmost ancestor in the scene.
    tops: Vec<usize>,
    /// The parent given to trees that share a skin.
    common_root: Option<usize>,
}

impl<'a> Nodes<'a> {
    /// The scene's nodes. `animated` says which ones a clip moves.
    pub(super) fn new(
        scene: &'a Scene,
        animated: &HashSet<usize>,
        notes: &mut Vec<String>,
    ) -> Self {
        let mut this = Self {
            scene,
            list: scene.nodes.iter().map(|node| object(&node.name)).collect(),
            parents: scene.nodes.iter().map(|node| node.parent).collect(),
            skins: Vec::new(),
            tops: Vec::new(),
            common_root: None,
        };
        for (index, node) in scene.nodes.iter().enumerate() {
            this.tops.push(node.parent.map_or(index, |parent| this.tops[parent]));
            let mut note =
                |what| notes.push(format!("{} {what}", label("frame", index, &node.name)));
            let local = scene.handedness.matrix(node.local);
            if !local.is_finite() {
                note("has a matrix that is not finite, so it is left where its parent is");
            } else if !local.row(3).abs_diff_eq(Vec4::W, 1e-4) {
                note("has a projection in its matrix, which glTF cannot hold");
            }
            match Transform::split_shear(local) {
                // glTF has no shear, but two nodes make one between them.
                Some((rotation, outer)) if !animated.contains(&index) => {
                    let parent = this.add(&format!("{} shear", node.name), node.parent);
                    this.parents[index] = Some(parent);
                    this.place(parent, outer);
                    this.place(index, Transform { rotation, ..Transform::IDENTITY });
                }
                shear => {
                    if shear.is_some() {
                        note("is animated, so glTF cannot hold its shear");
                    }
                    // Taken apart before mirroring, as the keys are, so that the signs agree.
                    let Transform { scale, rotation, translation } =
                        Transform::from_matrix(node.local);
                    let rotation = scene.handedness.rotation(rotation);
                    let translation = scene.handedness.vector(translation);
                    this.place(index, Transform { scale, rotation, translation });
                }
            }
        }
        this
    }

    /// Shows a rigid mesh at `node`. A node holds one mesh, so further ones get a child each.
    pub(super) fn show(&mut self, mesh: usize, name: &str, node: Option<usize>) {
        let free = node.filter(|&node| self.list[node].get("mesh").is_none());
        let node = free.unwrap_or_else(|| self.add(name, node));
        self.list[node]["mesh"] = mesh.into();
    }

    /// Shows a skinned mesh on a root of its own. Each joint is a node of the scene, or `None` for
    /// the world, with its inverse bind matrix.
    pub(super) fn show_skinned(
        &mut self,
        mesh: usize,
        name: &str,
        joints: &[(Option<usize>, Mat4)],
        binary: &mut Binary,
    ) {
        let mut used = HashSet::new();
        let mut tops = HashSet::new();
        let mut nodes = Vec::new();
        for &(node, _) in joints {
            // A skin names a node only once, so a second use gets a child in the same place.
            let first_use = node.filter(|&node| used.insert(node));
            let joint = first_use.unwrap_or_else(|| self.add(&format!("{name} joint"), node));
            tops.insert(node.map_or(joint, |node| self.tops[node]));
            nodes.push(joint);
        }
        if tops.len() > 1 {
            self.join(tops);
        }
        let matrices =
            joints.iter().map(|(_, matrix)| affine(self.scene.handedness.matrix(*matrix)));
        let skin = json!({ "inverseBindMatrices": binary.floats(matrices), "joints": nodes });
        let node = self.add(name, None);
        self.list[node]["mesh"] = mesh.into();
        self.list[node]["skin"] = push(&mut self.skins, skin).into();
    }

    /// The nodes, and the numbers of the roots.
    pub(super) fn finish(mut self) -> (Vec<Value>, Vec<usize>) {
        let mut children = BTreeMap::<Option<usize>, Vec<usize>>::new();
        for (node, parent) in self.parents.into_iter().enumerate() {
            children.entry(parent).or_default().push(node);
        }
        let roots = children.remove(&None).unwrap_or_default();
        for (parent, children) in children {
            self.list[parent.expect("the roots are gone")]["children"] = children.into();
        }
        (self.list, roots)
    }

    /// Puts the trees of `nodes` under one root, which the joints of a skin must have.
    fn join(&mut self, nodes: HashSet<usize>) {
        let root = self.common_root.unwrap_or_else(|| self.add("skeleton", None));
        self.common_root = Some(root);
        for mut node in nodes {
            while let Some(parent) = self.parents[node].filter(|&parent| parent != root) {
                node = parent;
            }
            self.parents[node] = Some(root);
        }
    }

    fn add(&mut self, name: &str, parent: Option<usize>) -> usize {
        self.parents.push(parent);
        push(&mut self.list, object(name))
    }

    fn place(&mut self, node: usize, Transform { scale, rotation, translation }: Transform) {
        let node = &mut self.list[node];
        if translation != Vec3::ZERO {
            node["translation"] = json!(translation.to_array());
        }
        if rotation != Quat::IDENTITY {
            node["rotation"] = json!(rotation.to_array());
        }
        if scale != Vec3::ONE {
            node["scale"] = json!(scale.to_array());
        }
    }
}

/// The elements of `matrix` as glTF allows them in a skin.
fn affine(matrix: Mat4) -> [f32; 16] {
    let mut elements = if matrix.is_finite() { matrix } else { Mat4::IDENTITY }.to_cols_array();
    [elements[3], elements[7], elements[11], elements[15]] = [0.0, 0.0, 0.0, 1.0];
    elements
}

//! The node tree.

use std::collections::{BTreeSet, HashSet};

use glam::{Quat, Vec3, Vec4};
use serde_json::{Value, json};

use super::object;
use crate::scene::{Handedness, Scene, Transform, label};

/// The nodes of a document: the scene's own under their own numbers, then those that glTF needs.
#[derive(Default)]
pub(super) struct Nodes {
    list: Vec<Node>,
    /// The parent given to trees that share a skin.
    common_root: Option<usize>,
}

struct Node {
    name: String,
    parent: Option<usize>,
    /// An ancestor at or near the top of the tree, or the node itself, which saves climbing there.
    top: usize,
    transform: Transform,
    mesh: Option<usize>,
    skin: Option<usize>,
}

impl Nodes {
    /// The scene's nodes. `animated` says which ones a clip moves.
    pub(super) fn new(scene: &Scene, animated: &HashSet<usize>, notes: &mut Vec<String>) -> Self {
        let mut this = Self::default();
        for node in &scene.nodes {
            this.add(&node.name, node.parent);
        }
        for (index, node) in scene.nodes.iter().enumerate() {
            let mut note =
                |what| notes.push(format!("{} {what}", label("frame", index, &node.name)));
            if !node.local.is_finite() {
                note("has a matrix that is not finite, so it is left where its parent is");
            } else if !node.local.row(3).abs_diff_eq(Vec4::W, 1e-4) {
                note("has a projection in its matrix, which glTF cannot hold");
            }
            let mut transform = Transform::from_matrix(node.local);
            match Transform::split_shear(node.local) {
                Some(_) if animated.contains(&index) => {
                    note("is animated, so glTF cannot hold its shear");
                }
                // glTF has no shear, but two nodes make one between them.
                Some((rotation, outer)) => {
                    let parent = this.add(&format!("{} shear", node.name), node.parent);
                    this.list[parent].transform = right_handed(outer, scene.handedness);
                    this.list[index].parent = Some(parent);
                    transform = Transform { rotation, ..Transform::IDENTITY };
                }
                None => {}
            }
            this.list[index].transform = right_handed(transform, scene.handedness);
        }
        this
    }

    /// Adds a node in the same place as its parent.
    pub(super) fn add(&mut self, name: &str, parent: Option<usize>) -> usize {
        let index = self.list.len();
        let top = parent.map_or(index, |parent| self.list[parent].top);
        let (name, transform) = (name.to_owned(), Transform::IDENTITY);
        self.list.push(Node { name, parent, top, transform, mesh: None, skin: None });
        index
    }

    /// Adds a child that only scales.
    pub(super) fn add_scaled(&mut self, parent: usize, scale: Vec3) -> usize {
        let node = self.add(&format!("{} scale", self.list[parent].name), Some(parent));
        self.list[node].transform.scale = scale;
        node
    }

    pub(super) fn parent(&self, node: usize) -> Option<usize> {
        self.list[node].parent
    }

    pub(super) fn transform(&self, node: usize) -> Transform {
        self.list[node].transform
    }

    /// Shows a mesh at `node`, or on a root of its own. A node holds one mesh, so further ones get
    /// a child each.
    pub(super) fn show(
        &mut self,
        mesh: usize,
        skin: Option<usize>,
        name: &str,
        node: Option<usize>,
    ) {
        let free = node.filter(|&node| self.list[node].mesh.is_none());
        let node = free.unwrap_or_else(|| self.add(name, node));
        (self.list[node].mesh, self.list[node].skin) = (Some(mesh), skin);
    }

    /// Puts the trees of `joints` under one root if there are several, as a skin demands.
    pub(super) fn give_common_root(&mut self, joints: impl Iterator<Item = usize>) {
        let tops: BTreeSet<usize> = joints.map(|node| self.list[node].top).collect();
        if tops.len() < 2 {
            return;
        }
        let root = self.common_root.unwrap_or_else(|| self.add("skeleton", None));
        self.common_root = Some(root);
        for mut node in tops {
            while let Some(parent) = self.parent(node).filter(|&parent| parent != root) {
                node = parent;
            }
            self.list[node].parent = Some(root);
        }
    }

    /// The nodes, and the numbers of the roots.
    pub(super) fn finish(self) -> (Vec<Value>, Vec<usize>) {
        let mut children = vec![Vec::new(); self.list.len()];
        let mut roots = Vec::new();
        for (index, node) in self.list.iter().enumerate() {
            node.parent.map_or(&mut roots, |parent| &mut children[parent]).push(index);
        }
        (
            self.list.iter().zip(children).map(|(node, children)| node.json(&children)).collect(),
            roots,
        )
    }
}

impl Node {
    fn json(&self, children: &[usize]) -> Value {
        let Transform { scale, rotation, translation } = self.transform;
        let mut node = object(&self.name);
        for (key, value) in [
            ("translation", (translation != Vec3::ZERO).then(|| json!(translation.to_array()))),
            ("rotation", (rotation != Quat::IDENTITY).then(|| json!(rotation.to_array()))),
            ("scale", (scale != Vec3::ONE).then(|| json!(scale.to_array()))),
            ("mesh", self.mesh.map(Value::from)),
            ("skin", self.skin.map(Value::from)),
            ("children", (!children.is_empty()).then(|| children.into())),
        ] {
            if let Some(value) = value {
                node[key] = value;
            }
        }
        node
    }
}

fn right_handed(transform: Transform, handedness: Handedness) -> Transform {
    Transform {
        scale: transform.scale,
        rotation: handedness.rotation(transform.rotation),
        translation: handedness.vector(transform.translation),
    }
}

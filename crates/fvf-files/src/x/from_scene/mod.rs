//! A scene as a document.

mod animation;
mod mesh;

use std::collections::HashSet;

use glam::{Mat4, vec3};

use super::document::MAX_DEPTH;
use super::{Child, Document, Object, Text, Values, WriteError};
use crate::scene::{Handedness, Scene};

impl Document {
    /// The document that holds `scene`, in the text encoding, and notes on what had to change.
    ///
    /// Attributes that have no template of their own keep their types in a `DeclData`.
    pub fn of_scene(scene: &Scene<'_>) -> Result<(Self, Vec<String>), WriteError> {
        scene.check()?;
        let mut names = Names::default();
        let frames = scene
            .nodes
            .iter()
            .enumerate()
            .map(|(n, node)| names.unique(&node.name, "frame", n))
            .collect();
        let mut writer = Writer { scene, frames, names, notes: Vec::new() };

        let mut objects = writer.frames()?;
        let loose = scene.instances().into_iter().filter(|instance| instance.node.is_none());
        objects.extend(loose.filter_map(|instance| writer.mesh(instance.mesh)));
        if scene.handedness == Handedness::Right {
            let mirror = frame_matrix(Mat4::from_scale(vec3(1.0, 1.0, -1.0)));
            let name = writer.names.unique("right_handed", "", 0);
            objects = vec![parent("Frame", name, [mirror].into_iter().chain(objects))];
        }
        objects.extend(writer.clips());
        if writer.names.were_changed {
            writer.notes.push(
                "names were made unique and limited to letters, digits and `_`, as D3DX needs"
                    .into(),
            );
        }
        Ok((Self { objects, ..Self::default() }, writer.notes))
    }
}

struct Writer<'s> {
    scene: &'s Scene<'s>,
    /// The name of each node.
    frames: Vec<Text>,
    names: Names,
    notes: Vec<String>,
}

impl Writer<'_> {
    /// The root frames, with everything in them.
    fn frames(&mut self) -> Result<Vec<Object>, WriteError> {
        // A mesh takes four more levels, down to its texture's name.
        const MAX: usize = MAX_DEPTH - 8;
        let (scene, mut depths, mut frames) = (self.scene, Vec::new(), Vec::new());
        for (node, name) in scene.nodes.iter().zip(self.frames.clone()) {
            depths.push(node.parent.map_or(0, |parent| depths[parent] + 1));
            if depths.last() > Some(&MAX) {
                return Err(WriteError::Limit { what: "levels of frames", max: MAX });
            }
            let meshes = node.meshes.iter().filter_map(|&mesh| self.mesh(mesh));
            frames.push(parent(
                "Frame",
                name,
                [frame_matrix(node.local)].into_iter().chain(meshes),
            ));
        }
        // Children come after their parents, so working backwards finishes each before it is moved.
        let (mut children, mut roots) = (vec![Vec::new(); frames.len()], Vec::new());
        for (index, mut frame) in frames.into_iter().enumerate().rev() {
            frame.children.extend(children[index].drain(..).rev().map(Child::from));
            scene.nodes[index]
                .parent
                .map_or(&mut roots, |parent| &mut children[parent])
                .push(frame);
        }
        roots.reverse();
        Ok(roots)
    }
}

/// An object whose values `fill` gives.
fn object(template: &str, fill: impl FnOnce(&mut Values) -> &mut Values) -> Object {
    let mut values = Values::default();
    fill(&mut values);
    Object::new(template, values)
}

fn parent(template: &str, name: Text, children: impl IntoIterator<Item = Object>) -> Object {
    let children = children.into_iter().map(Child::from).collect();
    Object { name, children, ..Object::new(template, Values::default()) }
}

fn frame_matrix(matrix: Mat4) -> Object {
    object("FrameTransformMatrix", |values| values.push_floats(matrix.as_ref()))
}

/// Gives out names that strict readers accept. References go by name, so no two are alike.
#[derive(Default)]
struct Names {
    taken: HashSet<String>,
    were_changed: bool,
}

impl Names {
    fn unique(&mut self, wanted: &str, kind: &str, index: usize) -> Text {
        let plain = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let mut name = match plain.chars().next() {
            None => format!("{kind}{index}"),
            Some('0'..='9') => format!("_{plain}"),
            _ if super::document::is_keyword(plain.as_bytes()) => format!("_{plain}"),
            _ => plain,
        };
        while !self.taken.insert(name.clone()) {
            name += &format!("_{}", self.taken.len());
        }
        self.were_changed |= kind == "frame" && !wanted.is_empty() && name != wanted;
        name[..].into()
    }
}

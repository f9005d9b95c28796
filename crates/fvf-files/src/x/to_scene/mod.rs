//! What the objects of a document mean.

mod animation;
mod cursor;
mod faces;
mod material;
mod mesh;
mod vertices;

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::Mat4;

use super::error::{Fault, Problem};
use super::{Child, Document, Guid, Object, Reference};
use crate::allowance::Allowance;
use crate::scene::{Node, Scene};
pub(super) use animation::DEFAULT_TICKS;
use cursor::Cursor;

/// The templates that a scene is made from, or that only repeat what those say.
const UNDERSTOOD: &str = "Header Frame FrameTransformMatrix Mesh PatchMesh PatchMesh9 MeshNormals \
    MeshTextureCoords MeshVertexColors MeshMaterialList Material TextureFilename DeclData FVFData \
    SkinWeights XSkinMeshHeader VertexDuplicationIndices FaceAdjacency AnimationSet Animation \
    AnimationKey AnimationOptions AnimTicksPerSecond";

/// `max_reuse` is the most bytes that may be read or made again, as references multiply objects.
pub(super) fn scene(
    document: &Document,
    max_reuse: usize,
    ticks_per_second: Option<f64>,
) -> Result<Scene<'static>, Fault> {
    let mut reader = Reader { allowance: Allowance::new(max_reuse), ..Reader::default() };
    reader.index(document);
    let mut placed = Vec::new();
    for object in &document.objects {
        if object.is("Frame") {
            reader.frames(object, &mut placed)?;
        }
    }
    // Bones name frames, so meshes come once all frames are known.
    for (node, object) in placed {
        let meshes = reader.meshes(object)?;
        reader.scene.nodes[node].meshes.extend(meshes);
    }
    for object in document.objects.iter().filter(|object| is_mesh(object)) {
        reader.meshes(object)?;
    }
    reader.clips(document, ticks_per_second)?;
    Ok(reader.scene)
}

fn is_mesh(object: &Object) -> bool {
    ["Mesh", "PatchMesh", "PatchMesh9"].iter().any(|template| object.is(template))
}

/// Whether a reference to `object` costs nothing by itself. Meshes and materials are read once, and
/// frames count where they are placed.
fn is_shared(object: &Object) -> bool {
    is_mesh(object) || object.is("Material") || object.is("Frame")
}

/// Roughly the bytes of `object`, less those of any shared object in it.
fn size(object: &Object) -> usize {
    let child = |child: &Child| match child {
        Child::Object(object) if is_shared(object) => size_of::<Child>(),
        Child::Object(object) => size(object),
        Child::Reference(reference) => size_of::<Child>() + reference.name.len(),
    };
    let children: usize = object.children.iter().map(child).sum();
    size_of::<Object>() + object.name.len() + object.values.size() + children
}

/// An object's identity.
type Id = *const Object;

#[derive(Default)]
struct Reader<'d> {
    scene: Scene<'static>,
    /// The first object of each template, in lower case, that has a name.
    by_name: HashMap<(Vec<u8>, &'d [u8]), &'d Object>,
    by_guid: HashMap<Guid, &'d Object>,
    /// The first node with each name, and the first made of each frame.
    nodes_by_name: HashMap<&'d [u8], usize>,
    nodes: HashMap<Id, usize>,
    meshes: HashMap<Id, Vec<usize>>,
    materials: HashMap<Id, usize>,
    noted: HashSet<String>,
    allowance: Allowance,
}

impl<'d> Reader<'d> {
    fn note(&mut self, note: String) {
        if self.noted.insert(note.clone()) {
            self.scene.notes.push(note);
        }
    }

    fn spend(&self, bytes: usize, object: &Object) -> Result<(), Fault> {
        let limit = |max| Problem::Limit { what: "bytes once references are followed", max };
        self.allowance.spend(bytes, 1).map_err(|max| limit(max).of(object))
    }

    /// Records what references can name, and notes the objects that a scene has no place for.
    fn index(&mut self, document: &'d Document) {
        let understood = Vec::from_iter(UNDERSTOOD.split(' '));
        let (mut waiting, mut others) =
            (Vec::from_iter(document.objects.iter().rev()), BTreeSet::new());
        while let Some(object) = waiting.pop() {
            if !object.name.is_empty() {
                self.by_name
                    .entry((object.template.to_ascii_lowercase(), &object.name))
                    .or_insert(object);
            }
            object.guid.map(|guid| self.by_guid.entry(guid).or_insert(object));
            if !understood.iter().any(|template| object.is(template)) {
                others.insert(object.template.to_string().escape_debug().to_string());
            }
            let first = waiting.len();
            waiting.extend(object.objects());
            waiting[first..].reverse();
        }
        if !others.is_empty() {
            let list = Vec::from_iter(others).join(", ");
            self.note(format!("only a conversion to .x keeps these objects: {list}"));
        }
    }

    /// The object that a child is or names, where one of `templates` is expected.
    fn resolve(
        &mut self,
        child: &'d Child,
        templates: &[&str],
    ) -> Result<Option<&'d Object>, Fault> {
        let Reference { name, guid } = match child {
            Child::Object(object) => return Ok(Some(object)),
            Child::Reference(reference) => reference,
        };
        let named =
            |template: &&str| self.by_name.get(&(template.to_ascii_lowercase().into(), &name[..]));
        let found =
            templates.iter().find_map(named).or_else(|| self.by_guid.get(guid.as_ref()?)).copied();
        match found {
            None => self.note(format!("there is no {} called {name:?} to refer to", templates[0])),
            Some(object) if is_shared(object) => {}
            Some(object) => self.spend(size(object), object)?,
        }
        Ok(found)
    }

    /// What [`resolve`](Self::resolve) finds for each child of `object`.
    fn children(
        &mut self,
        object: &'d Object,
        templates: &[&str],
    ) -> Result<Vec<&'d Object>, Fault> {
        let resolved = object.children.iter().map(|child| self.resolve(child, templates));
        resolved.filter_map(Result::transpose).collect()
    }

    /// Adds the tree of frames at `root`, and lists each mesh in it with its node.
    fn frames(
        &mut self,
        root: &'d Object,
        placed: &mut Vec<(usize, &'d Object)>,
    ) -> Result<(), Fault> {
        // A frame with no parent to give marks the way back out of it.
        let (mut waiting, mut open) = (vec![(root, Some(None))], HashSet::<Id>::new());
        while let Some((frame, step)) = waiting.pop() {
            let Some(parent) = step else {
                open.remove(&Id::from(frame));
                continue;
            };
            if !open.insert(frame) {
                self.note(format!("{} refers to itself, which is ignored", frame.label()));
                continue;
            }
            self.spend(size(frame), frame)?;
            let node = self.scene.nodes.len();
            self.scene.nodes.push(Node { name: frame.name.to_string(), parent, ..Node::default() });
            self.nodes.entry(frame).or_insert(node);
            self.nodes_by_name.entry(&frame.name).or_insert(node);

            waiting.push((frame, None));
            let first = waiting.len();
            let expected = ["Mesh", "Frame", "PatchMesh9", "PatchMesh", "FrameTransformMatrix"];
            for child in self.children(frame, &expected)? {
                if child.is("Frame") {
                    waiting.push((child, Some(Some(node))));
                } else if is_mesh(child) {
                    placed.push((node, child));
                } else if child.is("FrameTransformMatrix") {
                    self.scene.nodes[node].local =
                        Mat4::from_cols_slice(Cursor::new(child).floats(16)?);
                }
            }
            waiting[first..].reverse();
        }
        Ok(())
    }
}

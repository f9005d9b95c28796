//! A mesh with its attributes, materials and skin.

use std::collections::HashSet;

use fvf::codec::Rounding;
use fvf::tessellate::{Basis, Surface};
use fvf::{Element, ElementType, Layout, Semantic, Usage, Vertices};

use super::{Writer, object};
use crate::scene::{Handedness, Material, Mesh, Skin, TextureSlot, label};
use crate::x::{Child, Object, spiral};

/// The faces or patches of a mesh, as the file lists them.
#[derive(Default)]
struct Faces {
    words: Vec<u32>,
    /// For each, its place in `materials`.
    entries: Vec<u32>,
    materials: Vec<Option<usize>>,
}

impl Writer<'_> {
    /// A mesh is written out wherever it is shown, since few readers follow a reference to one.
    pub(super) fn mesh(&mut self, index: usize) -> Option<Object> {
        let mesh = &self.scene.meshes[index];
        if mesh.vertices.is_empty() {
            return None;
        }
        if mesh.patches.is_none() && mesh.parts.iter().any(|part| part.primitive.corners() < 3) {
            let name = label("mesh", index, &mesh.name);
            self.notes
                .push(format!("{name} has points or lines, of which .x holds only the vertices"));
        }
        let (faces, count) = (self.faces(mesh), [mesh.vertices.len() as u32]);
        let with_faces = |template, head: &[u32], vectors: &[f32]| {
            object(template, |values| {
                values.push_integers(head).push_integers(&count).push_floats(vectors);
                values.push_integers(&[faces.entries.len() as u32]).push_integers(&faces.words)
            })
        };
        let positions = mesh.positions();
        let mut result = match mesh.patches {
            None => with_faces("Mesh", &[], bytemuck::cast_slice(&positions)),
            Some(surface) => {
                with_faces("PatchMesh9", &describe(surface), bytemuck::cast_slice(&positions))
            }
        };
        if !mesh.name.is_empty() {
            result.name = self.names.unique(&mesh.name, "mesh", index);
        }

        let (mut children, mut rest) = (Vec::new(), Vec::new());
        for (element, attribute) in mesh.vertices.attributes() {
            let is_read = mesh
                .vertices
                .layout()
                .find(element.semantic)
                .is_some_and(|e| std::ptr::eq(e, element));
            match (element.semantic.usage, element.ty) {
                _ if element.semantic.index > 0 || !is_read => rest.push(element),
                (Usage::Position, ty) if ty.components() < 4 => {}
                (Usage::BlendWeight | Usage::BlendIndices, _) if mesh.skin.is_some() => {}
                (Usage::Normal, ElementType::Float3) => {
                    children.push(with_faces(
                        "MeshNormals",
                        &[],
                        attribute.to_vec::<3>().as_flattened(),
                    ));
                }
                (Usage::TexCoord, ElementType::Float2) => {
                    children.push(object("MeshTextureCoords", |values| {
                        values
                            .push_integers(&count)
                            .push_floats(attribute.to_vec::<2>().as_flattened())
                    }));
                }
                (
                    Usage::Color,
                    ElementType::Float3 | ElementType::Float4 | ElementType::D3dColor,
                ) => {
                    children.push(object("MeshVertexColors", |values| {
                        let colors = (0..).zip(attribute.to_vec::<4>());
                        colors.fold(values.push_integers(&count), |v, (n, color)| {
                            v.push_integers(&[n]).push_floats(&color)
                        })
                    }));
                }
                _ => rest.push(element),
            }
        }
        let mut kept = renumbered(mesh.vertices.layout(), &rest);
        kept.truncate(Layout::MAX_ELEMENTS - 1 - children.len());
        if kept.len() < rest.len() {
            let (name, lost) = (label("mesh", index, &mesh.name), rest.len() - kept.len());
            self.notes.push(format!(
                "{name} has more elements than .x can tell apart, so it loses {lost}"
            ));
        }
        children.extend(decl_data(mesh, &kept));
        children.extend(self.material_list(&faces));
        children.extend(mesh.skin.iter().flat_map(|skin| self.skin(mesh, skin)));
        result.children = children.into_iter().map(Child::from).collect();
        Some(result)
    }

    fn faces(&self, mesh: &Mesh<'_>) -> Faces {
        let mut faces = Faces::default();
        let order = match (mesh.patches, self.scene.handedness) {
            (Some(surface), _) => spiral::order(surface),
            (None, Handedness::Left) => vec![0, 1, 2],
            (None, Handedness::Right) => vec![0, 2, 1],
        };
        for part in
            mesh.parts.iter().filter(|part| mesh.patches.is_some() || part.primitive.corners() == 3)
        {
            for face in mesh.list(part).to_vec().chunks_exact(order.len()) {
                faces.words.push(order.len() as u32);
                faces.words.extend(order.iter().map(|&place| face[place]));
                faces.entries.push(faces.materials.len() as u32);
            }
            faces.materials.push(part.material);
        }
        faces
    }

    fn material_list(&mut self, faces: &Faces) -> Option<Object> {
        faces.materials.iter().flatten().next()?;
        let counts = [faces.materials.len() as u32, faces.entries.len() as u32];
        let mut list = object("MeshMaterialList", |values| {
            values.push_integers(&counts).push_integers(&faces.entries)
        });
        let plain = Material::default();
        for &index in &faces.materials {
            let source = index.map_or(&plain, |index| &self.scene.materials[index]);
            let mut material = material(source);
            if !source.name.is_empty() {
                material.name = self.names.unique(&source.name, "material", 0);
            }
            list.children.push(material.into());
        }
        Some(list)
    }

    fn skin(&self, mesh: &Mesh<'_>, skin: &Skin) -> Vec<Object> {
        let mut bones = vec![Vec::new(); mesh.vertices.len()];
        for (bone, joint) in skin.joints.iter().enumerate() {
            joint.influences().for_each(|(vertex, _)| bones[vertex].push(bone));
        }
        let of_face = |corners: [u32; 3]| {
            let mut all = corners.map(|corner| &bones[corner as usize][..]).concat();
            all.sort_unstable();
            all.chunk_by(usize::eq).count()
        };
        let per_face = mesh.parts.iter().flat_map(|part| mesh.triangles(part)).map(of_face).max();
        let most = [bones.iter().map(Vec::len).max(), per_face, Some(skin.joints.len())];
        let header = object("XSkinMeshHeader", |values| {
            values.push_integers(&most.map(|n| n.unwrap_or(0) as u32))
        });
        let weights = skin.joints.iter().map(|joint| {
            let (vertices, weights): (Vec<_>, Vec<_>) = joint.weights.iter().copied().unzip();
            object("SkinWeights", |values| {
                values
                    .push_string(self.frames[joint.node].clone())
                    .push_integers(&[vertices.len() as u32]);
                values
                    .push_integers(&vertices)
                    .push_floats(&weights)
                    .push_floats(joint.inverse_bind.as_ref())
            })
        });
        [header].into_iter().chain(weights).collect()
    }
}

/// The type, degree and basis of a `PatchMesh9`.
fn describe(surface: Surface) -> [u32; 3] {
    match surface {
        Surface::Rect { basis, degree, .. } => [1, degree.code(), basis.code()],
        Surface::Tri(degree) => [2, degree.code(), Basis::Bezier.code()],
        Surface::NPatch { position, .. } => [3, position.code(), Basis::Bezier.code()],
    }
}

/// `elements` with a semantic of its own for each, as far as there are any left. The mesh's own
/// list is POSITION0, so one with a fourth component takes a free index, as does any repeat.
fn renumbered(layout: &Layout, elements: &[&Element]) -> Vec<Element> {
    let mut taken = HashSet::from([Usage::Position.into()]);
    let renumber = |&element: &&Element| {
        let is_read = layout.find(element.semantic).is_some_and(|e| std::ptr::eq(e, element));
        let others = (0..=Layout::MAX_USAGE_INDEX)
            .map(|index| Semantic { index, ..element.semantic })
            .filter(|&semantic| layout.find(semantic).is_none());
        let mut choices = is_read.then_some(element.semantic).into_iter().chain(others);
        Some(Element { semantic: choices.find(|&semantic| taken.insert(semantic))?, ..*element })
    };
    elements.iter().filter_map(renumber).collect()
}

fn decl_data(mesh: &Mesh<'_>, elements: &[Element]) -> Option<Object> {
    elements.first()?;
    let layout =
        Layout::packed(elements.iter().map(|e| (e.semantic, e.ty))).expect("some of a layout");
    let from = Layout::new(elements.iter().copied()).expect("some of a layout");
    let source = Vertices::from_streams(from, &mesh.vertices.streams(), mesh.vertices.len());
    let bytes = source
        .expect("the mesh's own streams")
        .repack(&layout, Rounding::Nearest)
        .into_buffers()
        .remove(0);
    let fields =
        elements.iter().flat_map(|e| [e.ty.code(), 0, e.semantic.usage.code(), e.semantic.index]);
    Some(object("DeclData", |values| {
        values
            .push_integers(&[elements.len() as u32])
            .push_integers(&Vec::from_iter(fields.map(u32::from)));
        values
            .push_integers(&[bytes.len() as u32 / 4])
            .push_integers(&bytemuck::pod_collect_to_vec(&bytes))
    }))
}

/// Only the diffuse texture has a template, so any others are the parameters of an effect.
fn material(source: &Material) -> Object {
    let Material { diffuse, specular, power, emissive, textures, .. } = source;
    let mut material = object("Material", |values| {
        values.push_floats(&[&diffuse[..], &[*power], specular, emissive].concat())
    });
    let mut effect = object("EffectInstance", |values| values.push_string("default.fx"));
    for (slot, file) in textures {
        let parameter = match slot {
            TextureSlot::Diffuse => {
                material
                    .children
                    .push(object("TextureFilename", |values| values.push_string(&file[..])).into());
                continue;
            }
            TextureSlot::Normal => "normalTexture",
            TextureSlot::Specular => "specularTexture",
            TextureSlot::Emissive => "emissiveTexture",
            TextureSlot::OcclusionRoughnessMetalness => "roughnessTexture",
            TextureSlot::LightMap => "lightTexture",
        };
        effect.children.push(
            object("EffectParamString", |values| {
                values.push_string(parameter).push_string(&file[..])
            })
            .into(),
        );
    }
    material.children.extend((!effect.children.is_empty()).then(|| effect.into()));
    material
}

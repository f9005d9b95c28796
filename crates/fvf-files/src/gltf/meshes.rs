//! Meshes and their primitives.

use std::io::{self, Write};

use fvf::draw::{IndexType, Primitive};
use serde_json::{Value, json};

use super::attributes::Attributes;
use super::binary::{Binary, Target, U16, U32};
use super::influences::Influences;
use super::materials::Materials;
use super::standard::Standard;
use super::vertices::VertexData;
use super::{WriteError, object};
use crate::scene::{Mesh, Part, Scene, Skin, label};

/// What stands in for the parts of a mesh that draws nothing, so that its vertices are kept.
static ALL_POINTS: Part = Part { primitive: Primitive::PointList, indices: None, material: None };

/// A mesh whose vertices are in the document.
pub(super) struct Geometry<'a> {
    mesh: &'a Mesh<'a>,
    parts: Vec<&'a Part<'a>>,
    attributes: Value,
    extras: Value,
    uv_sets: usize,
    /// `None` for a rigid mesh; otherwise whether the skin needs a joint for unweighted vertices.
    has_spare_joint: Option<bool>,
}

impl<'a> Geometry<'a> {
    /// Adds the vertices of mesh number `index`. glTF cannot hold a mesh that has none.
    pub(super) fn new(
        scene: &'a Scene,
        (index, first_id): (usize, Option<usize>),
        binary: &mut Binary<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Self>, WriteError> {
        let mesh = &scene.meshes[index];
        let name = label("mesh", index, &mesh.name);
        let mut note = |what: &str| notes.push(format!("{name} {what}"));
        let count = mesh.vertices.len();
        if count == 0 {
            note("has no vertices, so it is left out");
            return Ok(None);
        }
        let joints = mesh.skin.as_ref().map_or(0, |skin| skin.joints.len());
        if joints > Influences::MAX_JOINTS {
            return Err(WriteError::TooManyJoints {
                mesh: name,
                count: joints,
                max: Influences::MAX_JOINTS,
            });
        }
        let mut parts: Vec<_> =
            mesh.parts.iter().filter(|part| mesh.primitive_count(part) > 0).collect();
        if parts.is_empty() {
            note("draws nothing, so its vertices are written as points");
            parts.push(&ALL_POINTS);
        }

        let attributes = Attributes::new(mesh, scene.handedness);
        if attributes.find(Standard::Position).is_none() {
            note("has no position, so every vertex is at the origin");
        }
        if attributes.replaces_normals() {
            note(
                "has normals with no direction; its triangles give those, and _NORMAL_0 keeps the originals",
            );
        }
        for element in &attributes.elements {
            if let Some(record) = element.non_finite() {
                let semantic = element.source.element.semantic;
                note(&format!(
                    "has NaN or infinity in {semantic}, which glTF forbids; {record} records them"
                ));
            }
        }

        let influences = mesh.skin.as_ref().and_then(|skin| Influences::new(skin, count));
        let max = Influences::MAX_PER_VERTEX;
        if influences.as_ref().is_some_and(|influences| 4 * influences.sets > max) {
            return Err(WriteError::TooManyInfluences { mesh: name, max });
        }
        Ok(Some(Self {
            mesh,
            parts,
            extras: json!({ "fvf": attributes.extras() }),
            uv_sets: (0..).map_while(|set| attributes.find(Standard::TexCoord(set))).count(),
            has_spare_joint: influences.as_ref().map(|influences| influences.spare_joint.is_some()),
            attributes: VertexData { attributes, influences, first_id, count }.add(binary),
        }))
    }

    /// The skin, if it moves anything, and whether it needs a joint for unweighted vertices.
    pub(super) fn skin(&self) -> Option<(&Skin, bool)> {
        self.mesh.skin.as_ref().zip(self.has_spare_joint)
    }

    /// A glTF mesh of these vertices. `swap` exchanges two corners of each triangle.
    pub(super) fn mesh(
        &self,
        swap: bool,
        materials: &mut Materials,
        binary: &mut Binary<'a>,
    ) -> Value {
        let primitives = self.parts.iter().map(|part| {
            // Strips and fans become lists, since only a list can be wound the other way.
            let mode = [0, 1, 4][part.primitive.corners() - 1];
            let mut primitive = json!({ "attributes": self.attributes, "mode": mode });
            if part.indices.is_some() || part.primitive != Primitive::PointList {
                primitive["indices"] = self.indices(part, swap && mode == 4, binary).into();
            }
            if let Some(material) = part.material {
                primitive["material"] = materials.for_mesh(material, self.uv_sets).into();
            }
            primitive
        });
        let mut mesh = object(&self.mesh.name);
        mesh["primitives"] = primitives.collect();
        mesh["extras"] = self.extras.clone();
        mesh
    }

    fn indices(&self, part: &'a Part, swap: bool, binary: &mut Binary<'a>) -> usize {
        let mesh = self.mesh;
        let count = mesh.primitive_count(part) * part.primitive.corners();
        // glTF keeps 0xFFFF for primitive restart, so a mesh with that vertex needs 32 bits.
        let (ty, component_type) = match mesh.vertices.len() {
            ..=0xFFFF => (IndexType::U16, U16),
            _ => (IndexType::U32, U32),
        };
        let view = binary.stream(count * ty.size(), Target::Indices, move |out| {
            write_indices(mesh, part, swap, ty, out)
        });
        binary.accessor((view, 0), component_type, 1, count)
    }
}

fn write_indices(
    mesh: &Mesh,
    part: &Part,
    swap: bool,
    ty: IndexType,
    out: &mut dyn Write,
) -> io::Result<()> {
    const BATCH: usize = 3 << 15;
    let list = mesh.list(part);
    let (mut wide, mut narrow) = (Vec::new(), Vec::new());
    for first in (0..list.len()).step_by(BATCH) {
        wide.clear();
        wide.extend(
            list.slice(first..list.len().min(first + BATCH)).expect("a part of the list").iter(),
        );
        if swap {
            wide.as_chunks_mut::<3>().0.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        out.write_all(match ty {
            IndexType::U32 => bytemuck::cast_slice(&wide),
            IndexType::U16 => {
                narrow.clear();
                narrow.extend(wide.iter().map(|&index| index as u16));
                bytemuck::cast_slice(&narrow)
            }
        })?;
    }
    Ok(())
}

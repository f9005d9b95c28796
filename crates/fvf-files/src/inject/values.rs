//! Which values an edit has changed, and what they become.

use fvf::Usage;
use glam::{Mat4, Vec4};

use super::edited::Edited;
use super::original::{Original, OriginalMesh};
use super::pairing::Pairing;
use super::patches::Target;
use super::{Error, Injection, Normals};
use crate::buffers::Buffers;
use crate::gltf::Shown;
use crate::scene::Mesh;

/// A normal that Blender turns by more than this was probably meant to turn: about 6°.
const NOTICEABLE: f32 = 0.1;

pub(super) struct Comparison<'a> {
    pub(super) original: &'a Original<'a>,
    pub(super) edited: &'a Edited,
    pub(super) pairing: &'a Pairing,
    pub(super) normals: Normals,
    pub(super) clamp: bool,
}

/// One mesh of the original, with the copies that the edit has of each of its vertices.
struct Subject<'a> {
    mesh: &'a Mesh<'a>,
    shown: &'a OriginalMesh,
    pairs: &'a [(u32, u32)],
    /// For each mesh of the edit, how its object has moved, if it has.
    motions: Vec<Option<Mat4>>,
    /// How far positions move where they go through arithmetic that rounds them.
    position_noise: f32,
    moved: Vec<bool>,
}

impl Comparison<'_> {
    pub(super) fn apply(
        &self,
        buffers: &Buffers,
        injection: &mut Injection<'_>,
    ) -> Result<(), Error> {
        let mut turned = 0;
        let meshes = self.original.scene.meshes.iter().zip(&self.original.meshes);
        for ((mesh, shown), binding) in meshes.zip(&buffers.meshes) {
            let mut subject = self.subject(mesh, shown)?;
            // Positions come first, since they decide whose normals count.
            let mut attributes = Vec::from_iter(&shown.attributes);
            attributes.sort_by_key(|attribute| {
                attribute.name != "POSITION" && attribute.element.semantic.usage != Usage::Position
            });
            for same in attributes.chunk_by(|a, b| a.element == b.element) {
                let element = same[0].element;
                let target = Target::new(buffers, binding, &element, &shown.name, self.clamp);
                let (stored, mut count) =
                    (mesh.vertices.attribute_of(&element).expect("a stored element"), 0);
                for copies in subject.pairs.chunk_by(|a, b| a.0 == b.0) {
                    let vertex = copies[0].0 as usize - shown.vertices.start;
                    let mut changes = [None; 4];
                    for attribute in same {
                        let Some((new, differs)) =
                            self.difference(&subject, attribute, vertex, copies)?
                        else {
                            continue;
                        };
                        if attribute.is_unit && !self.takes_normal(subject.moved[vertex]) {
                            turned += usize::from(
                                (new - attribute.values[vertex]).truncate().length() > NOTICEABLE,
                            );
                            continue;
                        }
                        let value = attribute
                            .stored(new, stored.get(vertex).expect("a vertex of the mesh").into());
                        (0..4).filter(|&n| differs[n]).for_each(|n| changes[n] = Some(value[n]));
                        subject.moved[vertex] |= attribute.name == "POSITION";
                    }
                    count += usize::from(injection.patches.set(&target, vertex, changes)?);
                }
                *injection.changed.entry(element.semantic).or_default() += count;
            }
            if subject.motions.iter().any(Option::is_some) {
                injection.notes.push(format!(
                    "{} was moved as an object, so its vertices move with it",
                    shown.name
                ));
            }
        }
        if turned > 0 && self.normals == Normals::Moved {
            injection.notes.push(format!(
                "{turned} normals or tangents of unmoved vertices differ in the edit, and keep their old values; \
                 set normals to `all` to take them"
            ));
        }
        Ok(())
    }

    fn takes_normal(&self, has_moved: bool) -> bool {
        self.normals == Normals::All || self.normals == Normals::Moved && has_moved
    }

    fn subject<'a>(
        &'a self,
        mesh: &'a Mesh<'a>,
        shown: &'a OriginalMesh,
    ) -> Result<Subject<'a>, Error> {
        let [start, end] = [shown.vertices.start, shown.vertices.end]
            .map(|at| self.pairing.partition_point(|pair| (pair.0 as usize) < at));
        let pairs = &self.pairing[start..end];
        let mut motions = vec![None; self.edited.meshes.len()];
        for index in std::collections::BTreeSet::from_iter(
            pairs.iter().map(|pair| self.edited.mesh_of(pair.1)),
        ) {
            let worlds = shown.world.zip(self.edited.meshes[index].world);
            let has_moved = |(old, new): &(Mat4, Mat4)| {
                !old.abs_diff_eq(
                    *new,
                    1e-4 * old.abs().to_cols_array().into_iter().fold(0.0, f32::max),
                )
            };
            motions[index] =
                worlds.filter(has_moved).and_then(|(old, new)| Some(old.try_inverse()? * new));
            if motions[index].is_some_and(|motion| motion.determinant() < 0.0) {
                return Err(Error::Mirrored { mesh: shown.name.clone() });
            }
            if self.edited.meshes[index].instances > shown.instances.max(1) {
                return Err(Error::Duplicated { mesh: shown.name.clone() });
            }
        }
        let mut moved = vec![false; mesh.vertices.len()];
        for &(vertex, copy) in pairs {
            moved[vertex as usize - shown.vertices.start] |=
                motions[self.edited.mesh_of(copy)].is_some();
        }
        // Blender poses a skinned mesh on the way in and out.
        let is_posed = mesh.skin.is_some() && self.edited.is_from_blender;
        let share = if is_posed { 1e-4 } else { 2e-5 };
        let bounds =
            (is_posed || motions.iter().any(Option::is_some)).then(|| mesh.bounds()).flatten();
        let position_noise =
            bounds.map_or(0.0, |[low, high]| share * low.abs().max(high.abs()).max_element());
        Ok(Subject { mesh, shown, pairs, motions, position_noise, moved })
    }

    /// How far an editor's own rounding can move a component that is `old`.
    fn noise(&self, subject: &Subject<'_>, attribute: &Shown, old: f32) -> f32 {
        let blender = f32::from(self.edited.is_from_blender);
        match attribute.name.as_bytes() {
            b"POSITION" => subject.position_noise,
            // Blender keeps normals to 16 bits against the faces, and colours as bytes of sRGB.
            _ if attribute.is_unit => 5e-4 + 0.01 * blender,
            name if name.starts_with(b"COLOR_") => 0.006 * blender,
            name if name.starts_with(b"TEXCOORD_") => f32::EPSILON * old.abs().max(1.0) * blender,
            _ => 0.0,
        }
    }

    /// The value that the edit gives an attribute of a vertex, and which of its components differ
    /// from the export's, if any do.
    fn difference(
        &self,
        subject: &Subject<'_>,
        attribute: &Shown,
        vertex: usize,
        copies: &[(u32, u32)],
    ) -> Result<Option<(Vec4, [bool; 4])>, Error> {
        let old = attribute.values[vertex];
        let mut values =
            copies.iter().filter_map(|&(_, copy)| self.value(subject, attribute, copy, old));
        let differ = |a: Vec4, b: Vec4| {
            [0, 1, 2, 3].map(|n| {
                let is_close = (a[n] - b[n]).abs() <= self.noise(subject, attribute, old[n]);
                n < attribute.components && !is_close
            })
        };
        let Some(mut new) = values.next() else { return Ok(None) };
        if attribute.is_unit {
            // Editors split a vertex wherever they see a crease, so its copies are averaged.
            new = values
                .fold(new, |sum, value| sum + value)
                .truncate()
                .normalize_or(old.truncate())
                .extend(old.w);
            return Ok(differ(new, old)
                .contains(&true)
                .then_some((new, [true, true, true, false])));
        }
        if let Some(other) = values.find(|&other| differ(new, other).contains(&true)) {
            let stored = subject
                .mesh
                .vertices
                .attribute_of(&attribute.element)
                .and_then(|a| a.get(vertex))
                .unwrap_or_default();
            let [first, second] = [new, other].map(|value| {
                attribute.stored(value, stored.into()).as_ref()[..attribute.components].to_vec()
            });
            let (mesh, semantic) = (subject.shown.name.clone(), attribute.element.semantic);
            return Err(Error::Disagreement { mesh, vertex, semantic, first, second });
        }
        Ok(Some((new, differ(new, old))).filter(|(_, differs)| differs.contains(&true)))
    }

    /// An attribute of one of the edit's vertices, if it has it. Components that it lacks are `old`'s.
    fn value(
        &self,
        subject: &Subject<'_>,
        attribute: &Shown,
        vertex: u32,
        old: Vec4,
    ) -> Option<Vec4> {
        let index = self.edited.mesh_of(vertex);
        let mesh = &self.edited.meshes[index];
        let new = mesh.geometry.columns.get(&attribute.name).map(|column| {
            let new = column.values[vertex as usize - mesh.first];
            Vec4::from([0, 1, 2, 3].map(|n| if n < column.components { new[n] } else { old[n] }))
        });
        match subject.motions[index] {
            Some(motion) if attribute.name == "POSITION" => {
                Some(motion.transform_point3(new?.truncate()).extend(1.0))
            }
            // Editors export few directions, but all that are stored must turn.
            Some(motion) if attribute.turns && self.normals != Normals::Keep => {
                Some(attribute.turned(new.unwrap_or(old), motion))
            }
            _ => new,
        }
    }
}

//! A scene as formats with no frames hold it: every instance in right-handed world space.

use std::collections::BTreeSet;
use std::ops::Range;

use fvf::draw::{Indices, Primitive};
use fvf::layout::Number;
use fvf::{Element, Semantic, Usage};
use glam::Vec3;

use crate::WriteError;
use crate::scene::{Handedness, Instance, Mesh, Part, Pose, Scene, label};

/// The instances of a scene, in the order in which their vertices are numbered.
pub(crate) struct Flat<'s> {
    scene: &'s Scene<'s>,
    pose: Pose<'s>,
    pub(crate) surfaces: Vec<Surface<'s>>,
    pub(crate) vertex_count: usize,
}

/// One instance, with the attributes that such formats know.
pub(crate) struct Surface<'s> {
    pub(crate) mesh: &'s Mesh<'s>,
    /// The mesh's name, or else its frame's.
    pub(crate) name: &'s str,
    /// How many vertices earlier surfaces have.
    pub(crate) first_vertex: usize,
    instance: Instance,
    handedness: Handedness,
}

impl<'s> Flat<'s> {
    pub(crate) fn new(scene: &'s Scene<'s>) -> Result<Self, WriteError> {
        scene.check()?;
        let (mut surfaces, mut count) = (Vec::new(), 0);
        for instance in scene.instances() {
            let mesh = &scene.meshes[instance.mesh];
            if mesh.vertices.is_empty() {
                continue;
            } else if mesh.position_semantic().is_none() {
                let mesh = label("mesh", instance.mesh, &mesh.name);
                return Err(WriteError::NoPosition { mesh });
            }
            let frame = instance.node.filter(|_| mesh.name.is_empty());
            let name = frame.map_or(&mesh.name, |node| &scene.nodes[node].name);
            let handedness = scene.handedness;
            surfaces.push(Surface { mesh, name, first_vertex: count, instance, handedness });
            count += mesh.vertices.len();
        }
        if i32::try_from(count).is_err() {
            return Err(WriteError::TooManyVertices { count });
        }
        Ok(Self { scene, pose: scene.pose(), surfaces, vertex_count: count })
    }

    pub(crate) fn positions(&self, surface: &Surface<'_>) -> Vec<Vec3> {
        self.right_handed(self.pose.positions(surface.instance))
    }

    pub(crate) fn normals(&self, surface: &Surface<'_>) -> Option<Vec<Vec3>> {
        surface.normal()?;
        self.pose.normals(surface.instance).map(|normals| self.right_handed(normals))
    }

    fn right_handed(&self, mut vectors: Vec<Vec3>) -> Vec<Vec3> {
        // Adding zero turns the mirror's −0 into 0.
        vectors.iter_mut().for_each(|v| *v = self.scene.handedness.vector(*v) + Vec3::ZERO);
        vectors
    }

    /// A note on what `format` cannot hold: `more`, and what neither OBJ nor PLY can.
    /// `color_components` is how much of a colour it keeps.
    pub(crate) fn left_out(
        &self,
        format: &str,
        color_components: usize,
        more: Option<&str>,
    ) -> Option<String> {
        let mut lost = BTreeSet::new();
        for surface in &self.surfaces {
            let layout = surface.mesh.vertices.layout();
            let position = surface.mesh.position_semantic().and_then(|found| layout.find(found));
            let kept = [
                (position, 3),
                (surface.normal(), 3),
                (surface.uv(), 2),
                (surface.color(), color_components),
            ];
            for element in layout.stored() {
                let is_this = |found: &Element| std::ptr::eq(found, element);
                match kept.iter().find(|(found, _)| found.is_some_and(is_this)) {
                    None => lost.insert((element.semantic, String::new())),
                    Some(&(_, kept)) if kept < element.ty.components() => {
                        let letters = &"xyzw"[kept..element.ty.components()];
                        lost.insert((element.semantic, format!(".{letters}")))
                    }
                    Some(_) => false,
                };
            }
        }
        let mut names: Vec<_> = lost.iter().map(|(name, part)| format!("{name}{part}")).collect();
        let has_skin = self.surfaces.iter().any(|surface| surface.mesh.skin.is_some());
        let others =
            [has_skin.then_some("skins"), self.scene.clips.first().map(|_| "animation"), more];
        names.extend(others.into_iter().flatten().map(String::from));
        (!names.is_empty()).then(|| {
            format!(
                "left out of the {format} file, though glTF would keep it: {}",
                names.join(", ")
            )
        })
    }
}

impl<'s> Surface<'s> {
    pub(crate) fn len(&self) -> usize {
        self.mesh.vertices.len()
    }

    fn element(&self, usage: Usage) -> Option<&'s Element> {
        self.mesh.vertices.layout().find(usage)
    }

    /// NORMAL0, unless it is packed into fewer than three components in some game's own way.
    pub(crate) fn normal(&self) -> Option<&'s Element> {
        self.element(Usage::Normal).filter(|element| element.ty.components() >= 3)
    }

    pub(crate) fn uv(&self) -> Option<&'s Element> {
        self.element(Usage::TexCoord)
    }

    /// COLOR0, unless its type shows that it holds something other than a colour.
    pub(crate) fn color(&self) -> Option<&'s Element> {
        self.element(Usage::Color).filter(|element| {
            let is_integer = matches!(element.ty.format().number(), Number::Uint | Number::Sint);
            element.ty.components() >= 3 && !is_integer
        })
    }

    /// The texture coordinates of `vertices`, with the origin moved to the bottom left.
    pub(crate) fn uvs(&self, vertices: Range<usize>) -> Option<Vec<[f32; 2]>> {
        let mut uvs = self.read(self.uv()?.semantic, vertices);
        uvs.iter_mut().for_each(|[_, v]| *v = 1.0 - *v);
        Some(uvs)
    }

    pub(crate) fn colors(&self, vertices: Range<usize>) -> Option<Vec<[f32; 4]>> {
        Some(self.read(self.color()?.semantic, vertices))
    }

    fn read<const N: usize>(&self, semantic: Semantic, vertices: Range<usize>) -> Vec<[f32; N]> {
        let vertices = self.mesh.vertices.slice(vertices).expect("part of the vertices");
        vertices.read(semantic).expect("a stored element")
    }

    /// The points, lines or triangles of `part`.
    pub(crate) fn primitives(&self, part: &'s Part<'s>) -> Primitives<'s> {
        let (list, handedness) = (self.mesh.list(part), self.handedness);
        Primitives { list, primitive: part.primitive.list(), handedness }
    }
}

/// A part as a list.
pub(crate) struct Primitives<'s> {
    list: Indices<'s>,
    pub(crate) primitive: Primitive,
    handedness: Handedness,
}

impl Primitives<'_> {
    pub(crate) fn len(&self) -> usize {
        self.primitive.primitive_count(self.list.len())
    }

    /// The corners of these primitives, with triangles wound anticlockwise from the front.
    pub(crate) fn corners(&self, primitives: Range<usize>) -> Vec<u32> {
        let each = self.primitive.corners();
        let list = self.list.slice(primitives.start * each..primitives.end * each);
        let mut corners = list.expect("part of the list").to_vec();
        if self.primitive == Primitive::TriangleList {
            for triangle in corners.as_chunks_mut().0 {
                *triangle = self.handedness.triangle(*triangle);
            }
        }
        corners
    }
}

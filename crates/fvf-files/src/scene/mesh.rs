//! Geometry and skins.

use fvf::Vertices;
use fvf::draw::{Indices, Primitive};
use fvf::tessellate::Surface;
use glam::Mat4;

/// Vertices, and the parts that draw them.
#[derive(Clone, Debug)]
pub struct Mesh<'a> {
    /// The name, which may be empty or repeated.
    pub name: String,
    /// Every attribute, in the type that the source gave it.
    pub vertices: Vertices<'a>,
    /// The draws.
    pub parts: Vec<Part<'a>>,
    /// The bones that move the vertices. Blend elements alone do not make a skin.
    pub skin: Option<Skin>,
    /// What the vertices are the control points of, if anything. Each part is then a point list
    /// that has one patch after another, each in row order.
    pub patches: Option<Surface>,
}

/// One draw, with one material.
#[derive(Clone, Debug)]
pub struct Part<'a> {
    /// How the indices join up.
    pub primitive: Primitive,
    /// The vertices to draw, or `None` for all of the mesh's in order.
    pub indices: Option<Indices<'a>>,
    /// The material, or `None` for plain white.
    pub material: Option<usize>,
}

impl<'a> Mesh<'a> {
    /// A nameless mesh that draws all of `vertices` in order.
    pub fn new(vertices: Vertices<'a>, primitive: Primitive) -> Self {
        let parts = vec![Part { primitive, indices: None, material: None }];
        Self { name: String::new(), vertices, parts, skin: None, patches: None }
    }

    /// The whole points, lines or triangles that `part` draws, degenerate ones included.
    pub fn primitive_count(&self, part: &Part) -> usize {
        part.primitive
            .primitive_count(part.indices.as_ref().map_or(self.vertices.len(), Indices::len))
    }

    /// The triangles of all parts.
    pub fn triangle_count(&self) -> usize {
        let parts = self.parts.iter().filter(|part| part.primitive.corners() == 3);
        parts.map(|part| self.primitive_count(part)).sum()
    }

    /// The corners of each of `part`'s primitives in turn, whether it is a list, a strip or a fan.
    /// An indexed list is borrowed.
    pub fn list<'p>(&self, part: &'p Part) -> Indices<'p> {
        let primitive = part.primitive;
        let used = primitive.vertex_count(self.primitive_count(part));
        match (&part.indices, primitive == primitive.list()) {
            (Some(indices), true) => indices.slice(0..used).expect("no more than there are"),
            (Some(indices), false) => primitive.to_list(&indices.to_vec()).into(),
            (None, true) => Vec::from_iter(0..used as u32).into(),
            (None, false) => primitive.to_list(&Vec::from_iter(0..used as u32)).into(),
        }
    }

    /// The triangles of `part`, wound as the source has them. Points and lines give none.
    pub fn triangles(&self, part: &Part) -> Vec<[u32; 3]> {
        if part.primitive.corners() != 3 {
            return Vec::new();
        }
        self.list(part).to_vec().as_chunks().0.to_vec()
    }

    /// The same mesh, with a copy of whatever it borrowed.
    pub fn into_owned(self) -> Mesh<'static> {
        let Self { name, vertices, parts, skin, patches } = self;
        let own = |Part { primitive, indices, material }: Part| Part {
            primitive,
            indices: indices.map(Indices::into_owned),
            material,
        };
        Mesh {
            name,
            vertices: vertices.into_owned(),
            parts: parts.into_iter().map(own).collect(),
            skin,
            patches,
        }
    }
}

/// The bones of a mesh.
///
/// A vertex's world position is the weighted mean, over the joints that list it, of its position
/// moved by the joint's inverse bind matrix and then by the joint's world matrix. The node that
/// shows the mesh moves only the vertices that no joint lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// The bones. Any number of them may move one vertex.
    pub joints: Vec<Joint>,
}

/// One bone of a [`Skin`].
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// The node that the bone follows.
    pub node: usize,
    /// From the mesh's space to the bone's.
    pub inverse_bind: Mat4,
    /// The vertices that it moves, each with its weight.
    pub weights: Vec<(u32, f32)>,
}

impl Joint {
    /// The vertices and weights that count: those whose weight is positive and finite.
    pub fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let counted = self.weights.iter().filter(|(_, weight)| *weight > 0.0 && weight.is_finite());
        counted.map(|&(vertex, weight)| (vertex as usize, weight))
    }
}

//! The shape that a mesh's attributes describe.

use fvf::codec::Attribute;
use fvf::layout::{Format, Number};
use fvf::{Semantic, Usage};
use glam::{Vec3, Vec4};

use super::Mesh;

/// How many vertices are looked at to tell whether directions are biased.
const SAMPLES: usize = 256;

impl Mesh<'_> {
    /// The element that places the vertices: POSITION, or failing that POSITIONT.
    pub fn position_semantic(&self) -> Option<Semantic> {
        let stored = self.vertices.layout().stored().map(|element| element.semantic);
        let positions = stored.filter(|s| matches!(s.usage, Usage::Position | Usage::PositionT));
        positions.min_by_key(|semantic| (semantic.index, semantic.usage))
    }

    /// Each vertex's position in the mesh's own space.
    ///
    /// Screen positions have y negated, so that the picture is upright. With no position at all,
    /// every vertex is at the origin.
    pub fn positions(&self) -> Vec<Vec3> {
        let Some(semantic) = self.position_semantic() else {
            return vec![Vec3::ZERO; self.vertices.len()];
        };
        let positions = self.vertices.read(semantic).expect("a stored element");
        positions.into_iter().map(|position| upright(position.into(), semantic.usage)).collect()
    }

    /// The least and the greatest corner of the box round the finite [`positions`](Self::positions),
    /// if there are any.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        self.position_semantic()?;
        let finite = self.positions().into_iter().filter(|position| position.is_finite());
        finite.map(|position| [position; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Each vertex's normal, if there is a NORMAL0, at whatever length it has.
    ///
    /// An unsigned type cannot point every way, so games store `(n + 1) / 2` in it. That is undone.
    pub fn normals(&self) -> Option<Vec<Vec3>> {
        let attribute = self.vertices.attribute(Usage::Normal)?;
        let bias = Bias::of(&attribute);
        let normal = |value| bias.remove(Vec3::from_array(value).extend(0.0)).truncate();
        Some(attribute.to_vec().into_iter().map(normal).collect())
    }

    /// Each vertex's unit normal as the triangles around it give it, weighted by area. It is zero
    /// for a vertex that no triangle with an area uses.
    pub fn smooth_normals(&self) -> Vec<Vec3> {
        self.area_normals().into_iter().map(Vec3::normalize_or_zero).collect()
    }

    /// For each vertex, the sum of its triangles' normals, each as long as twice its area.
    pub(crate) fn area_normals(&self) -> Vec<Vec3> {
        let positions = self.positions();
        let mut normals = vec![Vec3::ZERO; positions.len()];
        for corners in self.parts.iter().flat_map(|part| self.triangles(part)) {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            let normal = (b - a).cross(c - a);
            if normal.is_finite() {
                corners.into_iter().for_each(|corner| normals[corner as usize] += normal);
            }
        }
        normals
    }
}

/// A position with y up, which on the screen points down.
#[inline]
pub(crate) fn upright(position: Vec3, usage: Usage) -> Vec3 {
    if usage == Usage::PositionT { position.with_y(-position.y) } else { position }
}

/// How an unsigned type holds a direction: the stored value that stands for 1, if 0 stands for −1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bias(Option<f32>);

impl Bias {
    /// The values are the directions themselves.
    pub(crate) const NONE: Self = Self(None);

    /// The bias that a direction in `format` may have.
    pub(crate) fn of_type(format: impl Into<Format>) -> Self {
        let format = format.into();
        let field = format.field(0).filter(|_| format.components() >= 3);
        let unsigned = field.filter(|field| matches!(field.number, Number::Unorm | Number::Uint));
        Self(unsigned.map(|field| field.range().1))
    }

    /// The bias of an unsigned type, unless its values are nearer to unit length as they are.
    pub(crate) fn of(directions: &Attribute) -> Self {
        let biased = Self::of_type(directions.format());
        if biased == Self::NONE {
            return biased;
        }
        let error = |bias: Self| -> f32 {
            let samples = (0..directions.len()).step_by(directions.len() / SAMPLES + 1);
            let values = samples.filter_map(|vertex| directions.get(vertex));
            values.map(|value| (bias.remove(value.into()).truncate().length() - 1.0).abs()).sum()
        };
        if error(Self::NONE) < error(biased) { Self::NONE } else { biased }
    }

    /// The value that stands for a direction.
    pub(crate) fn apply(self, direction: Vec4) -> Vec4 {
        self.0.map_or(direction, |one| (direction + 1.0) * (one / 2.0))
    }

    /// The direction that a decoded value stands for.
    #[inline]
    pub(crate) fn remove(self, value: Vec4) -> Vec4 {
        self.0.map_or(value, |one| value * (2.0 / one) - 1.0)
    }
}

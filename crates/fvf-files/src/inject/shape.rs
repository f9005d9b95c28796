//! Vertices and primitives, as far as it takes to tell which is which.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

/// The corners of a triangle. A line repeats its second and a point its only one.
pub(super) type Corners = [u32; 3];

/// All the meshes of a file in glTF's space, with vertices numbered from first to last.
#[derive(Default)]
pub(super) struct Shape {
    pub(super) positions: Vec<Vec3>,
    pub(super) uvs: Vec<Vec2>,
    /// For each vertex, a number that only its own mesh has, in the original and in the edit.
    pub(super) meshes: Vec<u32>,
    /// What each vertex's skin weights come to. Those past the end have none.
    pub(super) weights: Vec<Vec4>,
    pub(super) primitives: Vec<Corners>,
}

impl Shape {
    /// Completes the vertices of the mesh `number`, which are those in `vertices`.
    pub(super) fn close_mesh(
        &mut self,
        number: usize,
        vertices: &Range<usize>,
        weights: Vec<Vec4>,
    ) {
        self.positions.resize(vertices.end, Vec3::ZERO);
        self.uvs.resize(vertices.end, Vec2::ZERO);
        self.meshes.resize(vertices.end, number as u32);
        if !weights.is_empty() {
            self.weights.resize(vertices.start, Vec4::ZERO);
            self.weights.extend(weights);
        }
    }
    /// Adds a list of primitives of `corners` corners, whose indices count from vertex `first`.
    ///
    /// Editors drop triangles that repeat a vertex, so those do not count.
    pub(super) fn add(&mut self, list: &[u32], corners: usize, first: usize) {
        for primitive in list.chunks_exact(corners) {
            let [a, b, c] = [0, 1, 2].map(|n| primitive[n.min(corners - 1)] + first as u32);
            if corners < 3 || a != b && b != c && c != a {
                self.primitives.push([a, b, c]);
            }
        }
    }
}

/// The three ways to start going round a triangle. Other primitives have only their own.
pub(super) fn turns([a, b, c]: Corners) -> impl Iterator<Item = Corners> + Clone {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().take(if b == c { 1 } else { 3 })
}

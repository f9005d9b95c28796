//! Vertices that are drawn in order.

use fvf::draw::Primitive;
use glam::Vec3;

use super::sample::{share, spread};

/// Some of the triangles of `count` vertices.
pub(super) fn faces(primitive: Primitive, count: usize) -> Vec<[u32; 3]> {
    let count = if primitive.corners() == 3 { primitive.primitive_count(count) } else { 0 };
    spread(count, 128, 32).map(|n| primitive.corners_of(n).map(|corner| corner as u32)).collect()
}

/// Whether `points` are a list of triangles, which repeats the corners that they share.
pub(super) fn is_list(points: &[Vec3]) -> bool {
    let corners = |face: [u32; 3]| face.map(|corner| points[corner as usize]);
    let faces: Vec<_> =
        faces(Primitive::TriangleList, points.len()).into_iter().map(corners).collect();
    let is_proper = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length_squared() > 0.0;
    let touches = |n: usize| {
        let mut earlier = faces[n.saturating_sub(8)..n].iter();
        earlier.any(|face| faces[n].iter().any(|corner| face.contains(corner)))
    };
    // The vertices of an indexed mesh repeat too, along its seams, but far less.
    let bits = |point: &Vec3| point.to_array().map(f32::to_bits);
    let mut places: Vec<_> = faces.as_flattened().iter().map(bits).collect();
    places.sort_unstable();
    places.dedup();
    4 * places.len() < 9 * faces.len()
        && share(faces.iter().map(is_proper)) > 0.85
        && share((1..faces.len()).map(touches)) > 0.4
}

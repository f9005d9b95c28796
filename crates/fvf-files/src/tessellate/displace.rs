//! Moving vertices along their normals, which in Direct3D is the vertex shader's part.

use fvf::Usage;
use fvf::texture::Sampler;
use glam::Vec3;

use super::Error;
use crate::scene::{Mesh, bits, welded};

/// A height map, and how far it moves a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Displacement<'a> {
    /// The heights, in the first channel. A SAMPLE element reads them by its method; otherwise
    /// they are sampled at TEXCOORD0.
    pub map: Sampler<'a>,
    /// The distance for a height of 1.
    pub scale: f32,
}

impl Displacement<'_> {
    /// Moves the vertices, and gives them the normals of the new shape. Creases stay.
    pub(super) fn apply(&self, mesh: &mut Mesh<'_>) -> Result<(), Error> {
        let heights = mesh.vertices.read::<4>(Usage::Sample).or_else(|_| {
            let uvs = mesh.vertices.read::<2>(Usage::TexCoord).map_err(|_| Error::NoCoordinates)?;
            let mut points: Vec<_> = uvs.into_iter().map(|[u, v]| [u, v, 0.0, 0.0]).collect();
            self.map.sample(&mut points);
            Ok::<_, Error>(points)
        })?;
        let positions = mesh.positions();
        let normals = mesh.normals().unwrap_or_else(|| mesh.smooth_normals());
        let moved: Vec<Vec3> = (positions.iter().zip(&normals).zip(heights))
            .map(|((position, normal), [height, ..])| {
                position + normal.normalize_or_zero() * height * self.scale
            })
            .collect();
        mesh.set_attribute::<3>(Usage::Position, bytemuck::cast_slice(&moved))?;

        // Copies of a point count as one where their normals are within a few degrees.
        let direction = |normal: &Vec3| bits((normal.normalize_or_zero() * 16.0).round());
        let keys = positions.iter().zip(&normals).map(|(&p, normal)| (bits(p), direction(normal)));
        let mut new = welded(mesh.area_normals(), keys);
        let agreement: f32 =
            new.iter().zip(&normals).map(|(a, b)| a.dot(b.normalize_or_zero())).sum();
        for (new, old) in new.iter_mut().zip(normals) {
            *new = (*new * agreement.signum()).normalize_or(old);
        }
        Ok(mesh.set_attribute::<3>(Usage::Normal, bytemuck::cast_slice(&new))?)
    }
}

//! Giving a mesh an attribute that it lacks.

use std::collections::HashMap;

use fvf::codec::Rounding;
use fvf::layout::LayoutError;
use fvf::{ElementType, Layout, Semantic, Usage};
use glam::Vec3;

use super::Mesh;

impl Mesh<'_> {
    /// Stores `values`, one for each vertex, as floats. They replace any attribute of that
    /// semantic. The vertices become one packed stream.
    pub fn set_attribute<const N: usize>(
        &mut self,
        semantic: impl Into<Semantic>,
        values: &[[f32; N]],
    ) -> Result<(), LayoutError> {
        let (semantic, ty) = (semantic.into(), const { ElementType::floats(N).expect("1 to 4") });
        let mut attributes: Vec<_> =
            self.vertices.layout().stored().map(|e| (e.semantic, e.ty)).collect();
        match attributes.iter_mut().rfind(|(other, _)| *other == semantic) {
            Some((_, old)) => *old = ty,
            None => attributes.push((semantic, ty)),
        }
        let layout = Layout::packed(attributes)?;
        if layout != *self.vertices.layout() {
            self.vertices = self.vertices.repack(&layout, Rounding::Nearest);
        }
        self.vertices.write(semantic, values).expect("one value for each vertex");
        Ok(())
    }

    /// Stores the normals that the triangles give. Vertices at one position get the same one.
    pub fn generate_normals(&mut self) -> Result<(), LayoutError> {
        let places = self.positions().into_iter().map(bits);
        let normals = welded(self.area_normals(), places);
        self.set_attribute::<3>(Usage::Normal, bytemuck::cast_slice(&normals))
    }
}

/// A key that equal vectors share.
pub(crate) fn bits(vector: Vec3) -> [u32; 3] {
    // Adding zero turns −0 into 0.
    (vector + Vec3::ZERO).to_array().map(f32::to_bits)
}

/// For each vector, the direction of the sum of all those that have its key.
pub(crate) fn welded<K: std::hash::Hash + Eq>(
    mut vectors: Vec<Vec3>,
    keys: impl Iterator<Item = K>,
) -> Vec<Vec3> {
    let mut firsts =
        HashMap::with_capacity_and_hasher(vectors.len(), foldhash::fast::RandomState::default());
    let groups: Vec<usize> =
        keys.enumerate().map(|(n, key)| *firsts.entry(key).or_insert(n)).collect();
    for (n, &first) in groups.iter().enumerate().filter(|&(n, &first)| n != first) {
        vectors[first] = vectors[first] + vectors[n];
    }
    groups.into_iter().map(|first| vectors[first].normalize_or_zero()).collect()
}

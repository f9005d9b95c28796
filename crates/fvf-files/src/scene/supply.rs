//! Making what a target layout asks for and a mesh lacks.

use fvf::layout::LayoutError;
use fvf::{Layout, Usage};
use glam::{Vec3, Vec4};

use super::blend::blended;
use super::{Bias, Blend, Mesh};

impl Mesh<'_> {
    /// Generates the normals, tangents, binormals, blend weights and blend indices that `to` has
    /// and the mesh lacks, and returns their usages.
    ///
    /// Tangents are MikkTSpace's, and need texture coordinates. Blend elements need a skin, whose
    /// heaviest joints they name. A direction bound for an unsigned type is biased to fit it.
    pub fn supply(&mut self, to: &Layout) -> Result<Vec<Usage>, LayoutError> {
        let own = self.vertices.layout().clone();
        let mut made = Vec::new();
        let lacks = |usage| own.find(usage).is_none();
        let needs = |usage| to.find(usage).is_some() && lacks(usage);
        let needs_frame = (needs(Usage::Tangent) || needs(Usage::Binormal))
            && !(lacks(Usage::TexCoord) && lacks(Usage::Tangent));
        if self.triangle_count() > 0
            && (needs(Usage::Normal) || needs_frame && lacks(Usage::Normal))
        {
            self.generate_normals()?;
            made.push(Usage::Normal);
        }
        if let Some(normals) = self.normals().filter(|_| needs_frame) {
            let tangents = self.tangents(&normals);
            let binormals = tangents.iter().zip(normals).map(|(t, n)| {
                (n.cross(t.truncate()).normalize_or_zero() * t.w.signum()).extend(1.0)
            });
            for (usage, values) in
                [(Usage::Binormal, binormals.collect()), (Usage::Tangent, tangents.clone())]
            {
                if needs(usage) {
                    self.set_attribute::<4>(usage, bytemuck::cast_slice(&values))?;
                    made.push(usage);
                }
            }
        }
        if let Some(skin) = self.skin.as_ref().filter(|_| self.makes_blends(to)) {
            let blends = Blend::heaviest(skin, self.vertices.len(), to)
                .into_iter()
                .map(|blend| blend.rounded(to));
            let weights: Vec<_> = if needs(Usage::BlendIndices) {
                let (indices, weights): (Vec<_>, _) = blends
                    .map(|blend| (blend.bones.map(|bone| bone as f32), blend.weights))
                    .unzip();
                self.set_attribute(Usage::BlendIndices, &indices)?;
                made.push(Usage::BlendIndices);
                weights
            } else {
                blends.map(|blend| [0, 1, 2, 3].map(|bone| blend.share(bone))).collect()
            };
            self.set_attribute(Usage::BlendWeight, &weights)?;
            made.push(Usage::BlendWeight);
        }
        self.bias_directions(to)?;
        Ok(made)
    }

    /// Whether `to` wants blend elements that the mesh lacks, and that a skin could fill.
    pub(super) fn makes_blends(&self, to: &Layout) -> bool {
        let usage = [Usage::BlendIndices, Usage::BlendWeight]
            .into_iter()
            .find(|&usage| to.find(usage).is_some());
        usage.is_some_and(|usage| self.vertices.layout().find(usage).is_none())
            && self.bones_beyond(to).is_none()
    }

    /// The bones of the skin, if `to` wants weights that the mesh lacks, has no indices, and so can
    /// blend fewer than that.
    pub fn bones_beyond(&self, to: &Layout) -> Option<usize> {
        let is_plain =
            to.find(Usage::BlendWeight).is_some() && to.find(Usage::BlendIndices).is_none();
        let lacks = self.vertices.layout().find(Usage::BlendWeight).is_none();
        Some(self.skin.as_ref()?.joints.len())
            .filter(|&bones| is_plain && lacks && bones > blended(to))
    }

    /// Moves signed directions into the range of the unsigned types that `to` has for them.
    fn bias_directions(&mut self, to: &Layout) -> Result<(), LayoutError> {
        for element in to.stored().filter(|element| element.semantic.usage.is_direction()) {
            let Some(source) = self.vertices.attribute(element.semantic) else { continue };
            let (from, bias) = (Bias::of(&source), Bias::of_type(element.ty));
            if Bias::of_type(source.format()) != bias {
                let convert = |value: [f32; 4]| bias.apply(from.remove(value.into())).to_array();
                self.set_attribute(
                    element.semantic,
                    &Vec::from_iter(source.to_vec().into_iter().map(convert)),
                )?;
            }
        }
        Ok(())
    }

    /// The stored tangents, or else generated ones, with the binormal's side in w.
    fn tangents(&self, normals: &[Vec3]) -> Vec<Vec4> {
        if let Some(stored) = self.vertices.attribute(Usage::Tangent) {
            let bias = Bias::of(&stored);
            return stored
                .to_vec()
                .into_iter()
                .map(|value| bias.remove(Vec4::from_array(value)))
                .collect();
        }
        let mut space = TangentSpace {
            triangles: self.parts.iter().flat_map(|part| self.triangles(part)).collect(),
            positions: self.positions(),
            normals,
            uvs: self.vertices.read(Usage::TexCoord).expect("the caller has checked"),
            sums: vec![Vec4::ZERO; normals.len()],
        };
        // It fails only where there are no triangles, and so nothing to give a direction.
        _ = bevy_mikktspace::generate_tangents(&mut space);
        // Vertices are not split, so each takes the mean of its corners.
        space
            .sums
            .iter()
            .map(|sum| sum.truncate().normalize_or(Vec3::X).extend(sum.w.signum()))
            .collect()
    }
}

struct TangentSpace<'a> {
    triangles: Vec<[u32; 3]>,
    positions: Vec<Vec3>,
    normals: &'a [Vec3],
    uvs: Vec<[f32; 2]>,
    sums: Vec<Vec4>,
}

impl bevy_mikktspace::Geometry for TangentSpace<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        let position = self.positions[self.triangles[face][corner] as usize];
        if position.is_finite() { position.into() } else { [0.0; 3] }
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.triangles[face][corner] as usize].normalize_or_zero().into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.triangles[face][corner] as usize]
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        let Some(space) = space else { return };
        let (vertex, tangent) =
            (self.triangles[face][corner] as usize, Vec3::from(space.tangent()));
        let side = self.normals[vertex].cross(tangent).dot(space.bi_tangent().into());
        self.sums[vertex] += tangent.extend(side.signum());
    }
}

//! Making what a target layout asks for and a mesh lacks.

use fvf::layout::LayoutError;
use fvf::{Layout, Usage};
use glam::{Vec3, Vec4};

use super::{Bias, Mesh, Skin};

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
        let is_indexed = needs(Usage::BlendIndices);
        let is_plain = needs(Usage::BlendWeight)
            && to.find(Usage::BlendIndices).is_none()
            && self.bones_beyond(to).is_none();
        if let Some(skin) = self.skin.as_ref().filter(|_| is_indexed || is_plain) {
            let (indices, mut weights) = heaviest(skin, self.vertices.len(), blended(to));
            let field =
                to.find(Usage::BlendWeight).and_then(|element| element.ty.format().field(0));
            if let Some(steps) =
                field.map(|field| field.scale() as f32).filter(|&steps| steps > 1.0)
            {
                weights.iter_mut().for_each(|weights| *weights = rounded(*weights, steps));
            }
            if is_indexed {
                self.set_attribute(Usage::BlendIndices, &indices)?;
                made.push(Usage::BlendIndices);
            } else {
                weights
                    .iter_mut()
                    .zip(indices)
                    .for_each(|(weights, joints)| *weights = by_joint(*weights, joints));
            }
            self.set_attribute(Usage::BlendWeight, &weights)?;
            made.push(Usage::BlendWeight);
        }
        self.bias_directions(to)?;
        Ok(made)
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

/// Direct3D derives the last weight, so a vertex blends one more joint than it has weights.
fn blended(layout: &Layout) -> usize {
    layout.find(Usage::BlendWeight).map_or(1, |element| (element.ty.components() + 1).min(4))
}

/// Weights in whole `steps` that still sum to 1. The first, which is the heaviest, makes it so.
fn rounded(weights: [f32; 4], steps: f32) -> [f32; 4] {
    let [_, b, c, d] = weights.map(|weight| (weight * steps).round());
    [steps - b - c - d, b, c, d].map(|count| count / steps)
}

/// The weights in the order of their joints, which are below 4.
fn by_joint(weights: [f32; 4], joints: [f32; 4]) -> [f32; 4] {
    let mut ordered = [0.0; 4];
    joints.into_iter().zip(weights).for_each(|(joint, weight)| ordered[joint as usize] += weight);
    ordered
}

/// For each vertex, its `count` heaviest joints and their weights, which sum to 1.
fn heaviest(skin: &Skin, vertices: usize, count: usize) -> (Vec<[f32; 4]>, Vec<[f32; 4]>) {
    let mut slots = vec![[(0.0_f32, 0.0_f32); 5]; vertices];
    for (number, joint) in skin.joints.iter().enumerate() {
        for (vertex, weight) in joint.influences() {
            slots[vertex][count] = (number as f32, weight);
            slots[vertex].sort_by(|a, b| b.1.total_cmp(&a.1));
            slots[vertex][count] = (0.0, 0.0);
        }
    }
    let finish = |[a, b, c, d, _]: [(f32, f32); 5]| {
        let weights = Vec4::new(a.1, b.1, c.1, d.1);
        let weights = if a.1 > 0.0 { weights / weights.element_sum() } else { Vec4::X };
        ([a.0, b.0, c.0, d.0], weights.to_array())
    };
    slots.into_iter().map(finish).unzip()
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

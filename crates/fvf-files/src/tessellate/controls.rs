//! A mesh as the tessellator's input.

use fvf::layout::LayoutError;
use fvf::tessellate::Surface;
use fvf::{Element, ElementType, Layout, Method, Usage};

use crate::scene::{Mesh, Part};

/// The control vertices of each part's patches.
pub(super) fn runs(mesh: &Mesh<'_>, surface: Surface) -> Vec<Vec<u32>> {
    let run = |part: &Part<'_>| match (surface, &part.indices) {
        (Surface::NPatch { .. }, _) => mesh.list(part).to_vec(),
        (_, Some(indices)) => indices.to_vec(),
        (_, None) => (0..mesh.vertices.len() as u32).collect(),
    };
    mesh.parts.iter().map(run).collect()
}

/// Mirrors the net of each of some whole patches.
pub(super) fn reverse_rows(points: &mut [u32], surface: Surface) {
    match surface {
        Surface::Rect { width, .. } => {
            points.chunks_mut(width.max(1) as usize).for_each(<[u32]>::reverse);
        }
        Surface::Tri(degree) => {
            for patch in points.chunks_mut(surface.control_points()) {
                for row in 0..=degree.code() as usize {
                    patch[row * (row + 1) / 2..][..=row].reverse();
                }
            }
        }
        Surface::NPatch { .. } => {}
    }
}

/// The mesh with whatever its surface needs, and the declaration to tessellate it by.
///
/// A layout that has methods of its own is taken at its word.
pub(super) fn prepare(
    mut mesh: Mesh<'_>,
    surface: Surface,
) -> Result<(Mesh<'_>, Layout), LayoutError> {
    let mut elements = mesh.vertices.layout().elements().to_vec();
    let position = mesh.vertices.layout().find(Usage::Position).copied();
    let is_plain = elements.iter().all(|element| element.method == Method::Default);
    let Some(position) = position.filter(|_| is_plain) else {
        return Ok((mesh, Layout::new(elements)?));
    };
    let lacks = |usage| mesh.vertices.layout().find(usage).is_none();
    if let Surface::NPatch { .. } = surface {
        match mesh.normals() {
            // This takes the bias out of normals in an unsigned type.
            Some(normals) => {
                mesh.set_attribute::<3>(Usage::Normal, bytemuck::cast_slice(&normals))?;
            }
            None => mesh.generate_normals()?,
        }
        elements = mesh.vertices.layout().elements().to_vec();
    } else {
        let normal =
            Element { method: Method::CrossUv, semantic: Usage::Normal.into(), ..position };
        let uv =
            Element { method: Method::Uv, ..Element::new(Usage::TexCoord, ElementType::Unused, 0) };
        elements.extend([normal, uv].into_iter().filter(|element| lacks(element.semantic.usage)));
    }
    Ok((mesh, Layout::new(elements)?))
}

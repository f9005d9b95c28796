//! A skin from blend elements and a mesh's list of frames.

use fvf::{Layout, Semantic, Usage, Vertices};

use super::Error;
use super::error::at_most;
use crate::scene::{Joint, Pose, Skin};

/// The skin of a mesh that has BLENDINDICES and lists some frames. `rest` is the bind pose.
pub(super) fn from_blend_elements(
    mesh: &str,
    vertices: &Vertices,
    bones: &[usize],
    rest: &Pose,
) -> Result<Option<Skin>, Error> {
    if bones.is_empty() || vertices.layout().find(Usage::BlendIndices).is_none() {
        return Ok(None);
    }
    let joint = |&node: &usize| Joint {
        node,
        inverse_bind: super::inverse(rest.world(node)),
        weights: Vec::new(),
    };
    let mut joints: Vec<Joint> = bones.iter().map(joint).collect();
    for set in 0..=Layout::MAX_USAGE_INDEX {
        let Some(indices) = vertices.attribute(Semantic::new(Usage::BlendIndices, set)) else {
            break;
        };
        // An index kept in a colour reads as a fraction of 255.
        let scale = indices.format().field(0).map_or(1, |field| field.scale()) as f32;
        for (vertex, (indices, weights)) in
            (0..).zip(indices.to_vec::<4>().into_iter().zip(weights(vertices, set)))
        {
            for (index, weight) in
                indices.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0)
            {
                let what = || format!("a blend index of vertex {vertex} of {mesh}");
                let joint = at_most((index * scale).round() as u64, bones.len() - 1, what)?;
                joints[joint].weights.push((vertex, weight));
            }
        }
    }
    Ok(Some(Skin { joints }))
}

/// Four weights for each vertex. Where the first set stores fewer, the next makes up the sum of one.
fn weights(vertices: &Vertices, set: u8) -> Vec<[f32; 4]> {
    /// What rounding can leave over when the stored weights already sum to one.
    const NOTHING: f32 = 1e-6;
    let attribute = vertices.attribute(Semantic::new(Usage::BlendWeight, set));
    let stored = attribute.map_or(0, |attribute| attribute.format().components());
    let mut all = attribute.map_or_else(|| vec![[0.0; 4]; vertices.len()], |a| a.to_vec());
    for weights in all.iter_mut().filter(|_| stored < 4) {
        weights[stored..].fill(0.0);
        let rest = 1.0 - weights.iter().sum::<f32>();
        weights[stored] = if set == 0 && rest > NOTHING { rest } else { 0.0 };
    }
    all
}

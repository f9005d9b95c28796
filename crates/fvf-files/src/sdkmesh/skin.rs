//! A skin from blend elements and a mesh's list of frames.

use fvf::{Layout, Usage, Vertices};

use super::Error;
use super::error::at_most;
use crate::scene::{Blend, Joint, Pose, Skin};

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
        let Some(blends) = Blend::stored(vertices, set) else { break };
        for (vertex, blend) in (0..).zip(blends) {
            for (index, weight) in blend.influences() {
                let what = || format!("a blend index of vertex {vertex} of {mesh}");
                joints[at_most(u64::from(index), bones.len() - 1, what)?]
                    .weights
                    .push((vertex, weight));
            }
        }
    }
    Ok(Some(Skin { joints }))
}

//! What depends only on the distance from the eye: fog and the size of points.

use std::f32::consts::LOG2_E;

use super::geometry::Direction;
use crate::layout::Usage;
use crate::program::{Scalar, dot};
use crate::stage::Stage;
use crate::state::FogMode;

/// The fog factor, from 0 for all fog to 1 for none, if vertex fog is on.
pub(super) fn fog<'b>(stage: &Stage<'b>, eye: Direction<'b>) -> Option<Scalar<'b>> {
    let [start, end, density] =
        stage.uniforms(|state| [state.fog_start, state.fog_end, state.fog_density]);
    let distance = if stage.modes.range_fog { dot(eye, eye).sqrt() } else { eye[2].abs() };
    let depth = distance * density;
    let factor = match stage.modes.fog_mode {
        _ if !stage.modes.fog => return None,
        FogMode::None => return None,
        FogMode::Linear => start.equal(end).select(0.0, (end - distance) / (end - start)),
        FogMode::Exp => (depth * -LOG2_E).exp2(),
        FogMode::Exp2 => (depth * depth * -LOG2_E).exp2(),
    };
    Some(factor.saturate())
}

/// The vertex's own point size, or else the state's.
pub(super) fn point_size<'b>(stage: &Stage<'b>) -> Scalar<'b> {
    stage
        .input(Usage::PointSize)
        .map_or_else(|| stage.uniforms(|state| [state.point_size])[0], |[size, ..]| size)
}

/// The size of a point in pixels, if sizes are in the units of eye space.
pub(super) fn scaled_point_size<'b>(stage: &Stage<'b>, eye: Direction<'b>) -> Option<Scalar<'b>> {
    stage.modes.point_scale.then(|| {
        let [a, b, c] = stage.uniforms(|state| state.point_scale);
        let [height] = stage.uniforms(|state| [state.viewport.height as f32]);
        let squared = dot(eye, eye);
        let divisor = a + squared.sqrt() * b + squared * c;
        stage.limit_point_size(
            divisor.select(point_size(stage) * height / divisor.sqrt(), f32::INFINITY),
        )
    })
}

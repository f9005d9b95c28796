//! From output registers to the elements of the destination.

use super::Lowering;
use crate::codec::plan::FILL;
use crate::stage::Vector;
use crate::{Element, Semantic, Usage};

impl<'b> Lowering<'_, 'b> {
    /// Stores what the shader writes, and leaves every other element as it is.
    pub(super) fn write_outputs(&self) {
        let stage = self.stage;
        let screen = self.output(Usage::Position.into()).map(|clip| stage.project(clip, clip));
        for element in stage.to.stored() {
            let values = match (element.semantic.usage, element.semantic.index) {
                (Usage::PositionT, 0) => self.output(element.semantic).or(screen),
                (Usage::Color, 1) => self.specular(element),
                _ => self.output(element.semantic),
            };
            if let Some(values) = values {
                stage.write(element, values);
            }
        }
    }

    /// Before version 3, fog travels in the specular alpha unless it has an element of its own.
    fn specular(&self, element: &Element) -> Option<Vector<'b>> {
        let color = self.output(element.semantic);
        let merges = self.shader.profile.major() < 3 && self.stage.to.find(Usage::Fog).is_none();
        let Some([fog, ..]) = self.output(Usage::Fog.into()).filter(|_| merges) else {
            return color;
        };
        let [red, green, blue, _] = color.unwrap_or_else(|| self.stage.previous(element));
        Some([red, green, blue, fog])
    }

    /// The lanes of an output, moved to the front and filled out from (0, 0, 0, 1).
    fn output(&self, semantic: Semantic) -> Option<Vector<'b>> {
        let port = self.shader.outputs().iter().find(|port| port.semantic == semantic)?;
        let (register, mut values) = (self.register(port.register), self.stage.literals(FILL));
        let is_clamped =
            self.shader.profile.major() < 3 && matches!(semantic.usage, Usage::Color | Usage::Fog);
        for (value, lane) in values.iter_mut().zip(port.mask.lanes()).take(port.components()) {
            *value = match register[lane] {
                size if semantic == Usage::PointSize.into() => self.stage.limit_point_size(size),
                value if is_clamped => value.saturate(),
                value => value,
            };
        }
        Some(values)
    }
}

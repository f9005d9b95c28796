//! The fixed-function pipeline, written as a vertex program.
//!
//! Every quantity is written down whether or not the destination wants it. The program keeps only
//! what some output depends on.

mod effects;
mod geometry;
mod lighting;
mod table;
mod textures;

use crate::layout::{Element, Semantic, Usage};
use crate::program::Scalar;
use crate::stage::{Stage, Vector};
use geometry::Geometry;
use table::FixedTable;

const DIFFUSE: Semantic = Semantic::new(Usage::Color, 0);
const SPECULAR: Semantic = Semantic::new(Usage::Color, 1);

/// The whole pipeline, for a source that has POSITION 0 or POSITIONT 0.
pub(crate) fn lower(stage: &Stage<'_>) {
    let vertex = match stage.input(Usage::PositionT) {
        Some(screen) => pretransformed(stage, screen),
        None => transformed(stage),
    };
    stage.to.stored().for_each(|element| vertex.write(stage, element));
}

/// Blending or tweening alone: positions and directions go to world space, and the rest is copied.
pub(crate) fn lower_blend(stage: &Stage<'_>) {
    let geometry = Geometry::new(stage, FixedTable::new(stage, false));
    for element in stage.to.stored() {
        match geometry.in_world_space(stage, element.semantic) {
            Some(values) => stage.write(element, values),
            None if stage.modes.copy_data => stage.copy(element, element.semantic),
            None => {}
        }
    }
}

/// What the pipeline makes of a vertex. `None` marks what it does not generate.
struct Vertex<'b> {
    screen: Vector<'b>,
    clip: Vector<'b>,
    geometry: Option<Geometry<'b>>,
    diffuse: Option<Vector<'b>>,
    specular: Option<Vector<'b>>,
    fog: Option<Scalar<'b>>,
    scaled_point_size: Option<Scalar<'b>>,
}

fn pretransformed<'b>(stage: &Stage<'b>, screen: Vector<'b>) -> Vertex<'b> {
    let clip = stage.unproject(screen);
    Vertex {
        screen,
        clip,
        geometry: None,
        diffuse: None,
        specular: None,
        fog: None,
        scaled_point_size: None,
    }
}

fn transformed<'b>(stage: &Stage<'b>) -> Vertex<'b> {
    let table = FixedTable::new(stage, true);
    let geometry = Geometry::new(stage, table);
    let screen = stage.project(geometry.clip, geometry.world);
    let lit = stage.modes.lighting.then(|| lighting::light(stage, &geometry, table));
    Vertex {
        screen,
        clip: geometry.clip,
        diffuse: lit.map(|[diffuse, _]| diffuse),
        specular: lit.map(|[_, specular]| specular).filter(|_| stage.modes.specular),
        fog: effects::fog(stage, geometry.eye),
        scaled_point_size: effects::scaled_point_size(stage, geometry.eye),
        geometry: Some(geometry),
    }
}

impl<'b> Vertex<'b> {
    fn write(&self, stage: &Stage<'b>, element: &Element) {
        let semantic = element.semantic;
        if let (Usage::TexCoord, Some(geometry)) = (semantic.usage, &self.geometry)
            && stage.modes.computes_textures(stage.from)
        {
            textures::write(stage, geometry, element);
        } else if let Some(values) = self.generated(stage, element) {
            stage.write(element, values);
        } else if stage.modes.copy_data {
            match self.fallback(stage, semantic) {
                Some(values) => stage.write(element, values),
                None if semantic.usage == Usage::TexCoord => stage.copy_leading(element, semantic),
                None => stage.copy(element, semantic),
            }
        }
    }

    /// The value of an element that the pipeline generates.
    fn generated(&self, stage: &Stage<'b>, element: &Element) -> Option<Vector<'b>> {
        match (element.semantic.usage, element.semantic.index) {
            (Usage::PositionT, 0) => Some(self.screen),
            (Usage::Position, 0) if element.ty.components() == 4 || self.geometry.is_none() => {
                Some(self.clip)
            }
            (Usage::Color, 0) => self.diffuse,
            (Usage::Color, 1) => match (self.specular, self.fog) {
                (specular, None) => specular,
                (specular, Some(fog)) => {
                    let unlit = || {
                        if stage.modes.copy_data {
                            input_specular(stage)
                        } else {
                            stage.previous(element)
                        }
                    };
                    let [red, green, blue, _] = specular.unwrap_or_else(unlit);
                    Some([red, green, blue, fog])
                }
            },
            (Usage::Fog, 0) => self.fog.map(|fog| alone(stage, fog)),
            (Usage::PointSize, 0) => self.scaled_point_size.map(|size| alone(stage, size)),
            _ => self.geometry.as_ref()?.in_world_space(stage, element.semantic),
        }
    }

    /// The value of an element that is not generated, where that is more than a copy.
    fn fallback(&self, stage: &Stage<'b>, semantic: Semantic) -> Option<Vector<'b>> {
        let absent = stage.from.find(semantic).is_none();
        match (semantic.usage, semantic.index) {
            (Usage::Color, 0) if absent => Some(stage.literals([1.0; 4])),
            (Usage::Fog, 0) if absent => {
                let specular = self.specular.or_else(|| stage.input(SPECULAR));
                Some(alone(stage, specular.map_or(stage.builder.literal(1.0), |[.., alpha]| alpha)))
            }
            (Usage::PointSize, 0) => {
                Some(alone(stage, stage.limit_point_size(effects::point_size(stage))))
            }
            _ => None,
        }
    }
}

fn input_specular<'b>(stage: &Stage<'b>) -> Vector<'b> {
    stage.input(SPECULAR).unwrap_or(stage.literals([0.0; 4]))
}

/// A single value, filled out to four.
fn alone<'b>(stage: &Stage<'b>, x: Scalar<'b>) -> Vector<'b> {
    let [y, z, w] = stage.literals([0.0, 0.0, 1.0]);
    [x, y, z, w]
}

//! Generated and transformed texture coordinates.

use super::geometry::{Direction, Geometry};
use crate::layout::{Element, Semantic, Usage};
use crate::program::{dot, transform};
use crate::stage::{Stage, Vector};
use crate::state::{TexGen, TextureStage};

/// Writes an output set, where sets are numbered by the stages that fill them.
pub(super) fn write<'b>(stage: &Stage<'b>, geometry: &Geometry<'b>, element: &Element) {
    let outputs = stage.modes.texture_outputs(stage.from);
    let filled_by = (0..).zip(outputs).find_map(|(n, output)| {
        Some((n, output.filter(|output| output.set == element.semantic.index)?))
    });
    match filled_by.map(|(n, output)| (n, stage.modes.stages[n], output)) {
        Some((n, texture, output)) if texture.computes() => {
            let mut coordinates = coordinates(stage, geometry, texture);
            if texture.transform_count > 0 {
                coordinates =
                    transform(coordinates, stage.matrix(move |state| state.texture_matrices[n]));
            }
            stage.write_leading(element, coordinates, output.components);
        }
        _ if !stage.modes.copy_data => {}
        Some((_, texture, _)) => {
            stage.copy_leading(element, Semantic::new(Usage::TexCoord, texture.set));
        }
        None => stage.builder.output_copy(element.into(), None),
    }
}

/// A stage's coordinates as its matrix receives them.
fn coordinates<'b>(
    stage: &Stage<'b>,
    geometry: &Geometry<'b>,
    texture: TextureStage,
) -> Vector<'b> {
    let [x, y, z] = match texture.generator {
        TexGen::PassThrough => return padded(stage, Semantic::new(Usage::TexCoord, texture.set)),
        TexGen::Normal => geometry.normal,
        TexGen::Position => geometry.eye,
        TexGen::Reflection => reflection(geometry),
        TexGen::SphereMap => {
            let [x, y, z] = reflection(geometry);
            let from_pole = [x, y, z + 1.0];
            let scale = dot(from_pole, from_pole).sqrt().finite_reciprocal() * 0.5;
            [x * scale + 0.5, y * scale + 0.5, stage.builder.literal(0.0)]
        }
    };
    [x, y, z, stage.builder.literal(1.0)]
}

/// An input set with a 1 directly after its last component. That is why the translation of a
/// two-dimensional texture matrix is in its third row.
fn padded<'b>(stage: &Stage<'b>, set: Semantic) -> Vector<'b> {
    let Some(element) = stage.from.find(set) else { return stage.literals([0.0, 0.0, 0.0, 1.0]) };
    let (values, count) = (stage.builder.input(element.into()), element.ty.components());
    std::array::from_fn(|n| {
        if n < count { values[n] } else { stage.builder.literal(f32::from(n == count)) }
    })
}

fn reflection<'b>(&Geometry { normal, to_viewer, .. }: &Geometry<'b>) -> Direction<'b> {
    let twice_along = dot(to_viewer, normal) * 2.0;
    std::array::from_fn(|n| twice_along * normal[n] - to_viewer[n])
}

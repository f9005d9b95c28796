//! Tweening, blending and the transforms: a vertex in world, eye and clip space.

use super::table::{FixedTable, Palette};
use crate::codec::plan::Slot;
use crate::layout::{Element, ElementType, Number, Semantic, Usage};
use crate::program::{Scalar, dot, normalize, transform};
use crate::stage::{Stage, Vector};
use crate::state::{Matrix, State, VertexBlend, matrix};

pub(super) type Direction<'b> = [Scalar<'b>; 3];

pub(super) struct Geometry<'b> {
    pub(super) world: Vector<'b>,
    /// Not divided by its w.
    pub(super) eye: Direction<'b>,
    pub(super) clip: Vector<'b>,
    /// In eye space. It is zero for a vertex that has none.
    pub(super) normal: Direction<'b>,
    /// The unit vector from the vertex to the viewer.
    pub(super) to_viewer: Direction<'b>,
    world_normal: Direction<'b>,
    /// The columns of the vertex's own world matrix.
    world_matrix: [Vector<'b>; 4],
}

impl<'b> Geometry<'b> {
    pub(super) fn new(stage: &Stage<'b>, table: FixedTable) -> Self {
        let [x, y, z] = tweened(stage, Usage::Position);
        let (position, normal) =
            ([x, y, z, stage.builder.literal(1.0)], tweened(stage, Usage::Normal));

        let (world_matrix, [in_world, in_eye], eye, clip);
        if let Some(palette) = table.palette {
            let terms = blend_terms(stage, palette);
            let entry = |word| stage.builder.table_blend(&terms, word);
            world_matrix = grid(|column, n| entry(4 * column + n));
            let by_entry = |at| transform(normal, grid(|column, n| entry(at + 3 * column + n)));
            // Bones are nearly always rigid, and then their matrices serve for normals too.
            let turned = transform(normal, grid(|column, n| world_matrix[column][n]));
            let unless_rigid =
                stage.uniforms(|state| [f32::from(!state.world.iter().all(matrix::is_rigid))]);
            in_world =
                replaced_if(stage, unless_rigid[0], turned, || by_entry(palette.world_normal));
            in_eye = by_entry(palette.eye_normal);
            let world = transform(position, world_matrix);
            eye = transform(world, stage.matrix(|state| state.view));
            clip = transform(
                world,
                stage.matrix(|state| matrix::multiply(&state.view, &state.projection)),
            );
        } else {
            world_matrix = stage.matrix(|state| *state.world_matrix(0));
            in_world = transform(normal, normal_matrix(stage, |state| *state.world_matrix(0)));
            in_eye = transform(normal, normal_matrix(stage, State::world_view));
            eye = transform(position, stage.matrix(State::world_view));
            clip = transform(position, stage.matrix(State::world_view_projection));
        }

        let eye = xyz(eye);
        let to_viewer = if stage.modes.local_viewer {
            let scale = -dot(eye, eye).sqrt().finite_reciprocal();
            eye.map(|x| x * scale)
        } else {
            stage.literals([0.0, 0.0, -1.0])
        };
        // An infinite matrix must not make NaN of a normal that is not there.
        let has_normal = stage.from.find(Usage::Normal).is_some();
        let [world_normal, normal] = [in_world, in_eye]
            .map(|turned| if has_normal { direction(stage, turned) } else { normal });
        Self {
            world: transform(position, world_matrix),
            eye,
            clip,
            normal,
            to_viewer,
            world_normal,
            world_matrix,
        }
    }

    /// A position, normal, tangent or binormal of the source, in world space.
    pub(super) fn in_world_space(
        &self,
        stage: &Stage<'b>,
        semantic: Semantic,
    ) -> Option<Vector<'b>> {
        let input = stage.input(semantic)?;
        let [x, y, z] = match (semantic.usage, semantic.index) {
            (Usage::Position, 0) => return Some(self.world),
            (Usage::Normal, 0) => self.world_normal,
            (Usage::Tangent | Usage::Binormal, _) => direction(
                stage,
                transform(xyz(input), grid(|column, n| self.world_matrix[column][n])),
            ),
            _ => return None,
        };
        Some([x, y, z, input[3]])
    }
}

pub(super) fn xyz([x, y, z, _]: Vector<'_>) -> Direction<'_> {
    [x, y, z]
}

fn grid<'b, const N: usize>(value: impl Fn(usize, usize) -> Scalar<'b>) -> [[Scalar<'b>; N]; N] {
    std::array::from_fn(|column| std::array::from_fn(|n| value(column, n)))
}

/// `usual`, or `other` in a run where the uniform `condition` is 1. Only then is that computed.
fn replaced_if<'b>(
    stage: &Stage<'b>,
    condition: Scalar<'b>,
    usual: Direction<'b>,
    other: impl FnOnce() -> Direction<'b>,
) -> Direction<'b> {
    let b = stage.builder;
    let result = usual.map(|x| b.variable(x));
    b.repeat([condition, b.literal(0.0), b.literal(0.0)], false);
    result.into_iter().zip(other()).for_each(|(variable, x)| b.set(variable, x));
    b.end();
    result.map(|variable| b.get(variable))
}

fn direction<'b>(stage: &Stage<'b>, vector: Direction<'b>) -> Direction<'b> {
    if stage.modes.normalize_normals { normalize(vector) } else { vector }
}

fn normal_matrix<'b>(stage: &Stage<'b>, of: fn(&State) -> Matrix) -> [Direction<'b>; 3] {
    let values: [_; 9] =
        stage.uniforms(move |state| bytemuck::cast(matrix::normal_columns(&of(state))));
    grid(|column, n| values[3 * column + n])
}

/// The position or normal in model space, or zeros.
fn tweened<'b>(stage: &Stage<'b>, usage: Usage) -> Direction<'b> {
    let first = stage.input(usage).map_or(stage.literals([0.0; 3]), xyz);
    match stage.input(Semantic::new(usage, 1)) {
        Some(second) if stage.modes.vertex_blend == VertexBlend::Tweening => {
            let shares = stage.uniforms(|state| [1.0 - state.tween_factor, state.tween_factor]);
            std::array::from_fn(|n| dot([first[n], second[n]], shares))
        }
        _ => first,
    }
}

/// The row in the table and the weight of each matrix that the vertex blends.
fn blend_terms<'b>(stage: &Stage<'b>, palette: Palette) -> Vec<(Scalar<'b>, Scalar<'b>)> {
    let stored = stage.input(Usage::BlendWeight).map_or(stage.literals([0.0; 3]), xyz);
    let stored = &stored[..palette.matrices - 1];
    let rest = stored
        .iter()
        .copied()
        .reduce(|sum, weight| sum + weight)
        .map_or(stage.builder.literal(1.0), |sum| 1.0 - sum);

    let rows = match stage.from.find(Usage::BlendIndices).filter(|_| palette.indexed) {
        Some(element) => {
            let [last] = stage.uniforms(move |state| [(palette.entries(state) - 1) as f32]);
            indices(stage, element).map(|index| index.min(last) * palette.rows as f32)
        }
        None => stage.literals([0, 1, 2, 3].map(|index| (index * palette.rows) as f32)),
    };
    rows.into_iter().zip(stored.iter().copied().chain([rest])).collect()
}

/// Matrix numbers, whole and not negative.
fn indices<'b>(stage: &Stage<'b>, element: &Element) -> Vector<'b> {
    // Indices in a colour are four bytes in memory order all the same.
    let in_bytes = matches!(element.ty, ElementType::D3dColor | ElementType::UByte4N);
    let slot = Slot::from(&Element {
        ty: if in_bytes { ElementType::UByte4 } else { element.ty },
        ..*element
    });
    let stored = stage.builder.input(slot);
    std::array::from_fn(|n| match slot.format.field(n) {
        None => stage.builder.literal(0.0),
        Some(field) if field.number == Number::Uint => stored[n],
        Some(_) => stored[n].round().max(0.0),
    })
}

//! The table that a fixed-function program indexes: the matrix palette, and then the lights.

use super::lighting;
use crate::layout::Usage;
use crate::program::Scalar;
use crate::stage::{Stage, Table};
use crate::state::{State, TexGen, VertexBlend, matrix};

#[derive(Clone, Copy)]
pub(super) struct FixedTable {
    /// `None` where vertices are not blended.
    pub(super) palette: Option<Palette>,
    lights: bool,
}

/// The shape of the palette. An entry is the columns of a world matrix, and then those of the
/// matrices for normals that are wanted, each in a cache line of its own.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    /// How many each vertex blends.
    pub(super) matrices: usize,
    /// Whether the vertex says which.
    pub(super) indexed: bool,
    /// The rows of an entry.
    pub(super) rows: usize,
    /// Where in an entry the matrix that takes normals to world space is, in floats. 0 for nowhere.
    pub(super) world_normal: usize,
    /// The same for eye space.
    pub(super) eye_normal: usize,
}

impl FixedTable {
    /// Lays the table out and makes it the stage's. `shaded` says whether eye space is wanted at all.
    pub(super) fn new(stage: &Stage<'_>, shaded: bool) -> Self {
        let table =
            Self { palette: Palette::new(stage, shaded), lights: shaded && stage.modes.lighting };
        stage.set_table(table);
        table
    }

    /// The row at which the lights start.
    pub(super) fn first_light(self, state: &State) -> usize {
        self.palette.map_or(0, |palette| palette.entries(state) * palette.rows)
    }
}

impl Table for FixedTable {
    fn rows(&self, state: &State) -> usize {
        self.first_light(state) + if self.lights { lighting::rows(state) } else { 0 }
    }

    fn fill(&self, state: &State, table: &mut [[f32; 4]]) {
        let (entries, lights) = table.split_at_mut(self.first_light(state));
        if let Some(palette) = self.palette {
            palette.fill(state, entries);
        }
        if self.lights {
            lighting::fill(state, lights);
        }
    }
}

impl Palette {
    fn new(stage: &Stage<'_>, shaded: bool) -> Option<Self> {
        let (modes, has) = (stage.modes, |usage| stage.from.find(usage).is_some());
        let indexed = modes.indexed_blend && has(Usage::BlendIndices);
        let matrices = match modes.vertex_blend {
            VertexBlend::Weights0 if indexed => 1,
            blend @ (VertexBlend::Weights1 | VertexBlend::Weights2 | VertexBlend::Weights3)
                if has(Usage::BlendWeight) =>
            {
                usize::from(blend.code()) + 1
            }
            _ => return None,
        };
        let generates = modes
            .stages
            .iter()
            .any(|stage| !matches!(stage.generator, TexGen::PassThrough | TexGen::Position));
        let mut lines = 1;
        let [world_normal, eye_normal] =
            [stage.to.find(Usage::Normal).is_some(), shaded && (modes.lighting || generates)].map(
                |wanted| {
                    let wanted = wanted && has(Usage::Normal);
                    lines += usize::from(wanted);
                    if wanted { 16 * (lines - 1) } else { 0 }
                },
            );
        Some(Self { matrices, indexed, rows: 4 * lines, world_normal, eye_normal })
    }

    /// How many entries there are. One identity stands for all the matrices that were never set.
    pub(super) fn entries(self, state: &State) -> usize {
        if self.indexed {
            (state.world.len() + 1).min(State::MAX_WORLD_MATRICES)
        } else {
            self.matrices
        }
    }

    /// 1 if some matrix is not rigid, and else 0. Only then are the matrices that take normals to world
    /// space filled in. It is kept in the last float of the first one's line.
    pub(super) fn has_world_normals<'b>(self, stage: &Stage<'b>) -> Scalar<'b> {
        stage.builder.table_row(stage.builder.literal(0.0), self.world_normal / 4 + 3)[3]
    }

    fn fill(self, state: &State, entries: &mut [[f32; 4]]) {
        let has_world_normals = self.world_normal > 0 && !state.world.iter().all(matrix::is_rigid);
        for (index, entry) in entries.chunks_exact_mut(self.rows).enumerate() {
            let world = state.world_matrix(index);
            entry[..4].copy_from_slice(&matrix::columns(world));
            let mut put_normal = |at: usize, matrix| {
                // The rest of the line is blended too, and a subnormal left there would be slow.
                let line = &mut entry.as_flattened_mut()[at..at + 16];
                line.fill(0.0);
                line[..9].copy_from_slice(matrix::normal_columns(&matrix).as_flattened());
            };
            if has_world_normals {
                put_normal(self.world_normal, *world);
            }
            if self.eye_normal > 0 {
                put_normal(self.eye_normal, matrix::multiply(world, &state.view));
            }
        }
        if self.world_normal > 0 {
            entries[self.world_normal / 4 + 3][3] = has_world_normals.into();
        }
    }
}

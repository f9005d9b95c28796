//! How finely patches are divided.

use super::{EdgeStyle, Edges, Patches, Surface, TessellateError};
use crate::{Usage, Vertices};

/// The segment counts of a draw, and the render states that bear on them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// `pNumSegs`: the segments of each whole edge, in the order of [`Edges::rect`] or
    /// [`Edges::tri`]. N-patches give the first, the value of `SetNPatchMode`, to every edge.
    pub segments: [f32; 4],
    /// `D3DRS_PATCHEDGESTYLE`.
    pub style: EdgeStyle,
    /// `D3DRS_ADAPTIVETESS_X` to `_W`. Its dot product with (x, y, z, 1) is a position's depth.
    pub depth: [f32; 4],
    /// `D3DRS_MINTESSELLATIONLEVEL`: the fewest segments of an adaptive edge.
    pub min_level: f32,
    /// `D3DRS_MAXTESSELLATIONLEVEL`: the most segments of an adaptive edge, and the level at which
    /// a displacement map shows its full detail.
    pub max_level: f32,
    /// A plan with more vertices than this is refused before it is built. The default is 2²⁶.
    pub max_vertices: u32,
}

impl Detail {
    /// `segments` for every edge, with Direct3D's default states.
    pub const fn uniform(segments: f32) -> Self {
        Self {
            segments: [segments; 4],
            style: EdgeStyle::Discrete,
            depth: [0.0, 0.0, 1.0, 0.0],
            min_level: 1.0,
            max_level: 1.0,
            max_vertices: 1 << 26,
        }
    }

    /// The edges of a patch, with `level(e, segments)` segments for edge `e`.
    pub(super) fn edges(
        &self,
        surface: Surface,
        level: impl Fn(usize, f32) -> f32,
    ) -> Result<Edges, TessellateError> {
        match surface {
            Surface::Rect { .. } => {
                Edges::rect([0, 1, 2, 3].map(|e| level(e, self.segments[e])), self.style)
            }
            Surface::Tri(_) => {
                Edges::tri([0, 1, 2].map(|e| level(e, self.segments[e])), self.style)
            }
            Surface::NPatch { .. } => {
                Edges::tri([0, 1, 2].map(|e| level(e, self.segments[0])), self.style)
            }
        }
    }

    /// The edges of each patch, from the depth and the TESSFACTOR of its corners.
    pub(super) fn adaptive_edges(
        &self,
        patches: &Patches,
        vertices: &Vertices<'_>,
    ) -> Result<Vec<Edges>, TessellateError> {
        let missing = TessellateError::MissingElement {
            what: "adaptive levels",
            semantic: Usage::Position.into(),
        };
        let positions = vertices.attribute(Usage::Position).ok_or(missing)?;
        let factors = vertices.attribute(Usage::TessFactor);
        let end = |vertex: u32| {
            let [x, y, z, _] =
                positions.get(vertex as usize).expect("the vertices hold every control point");
            let factor = factors
                .and_then(|factors| factors.get(vertex as usize))
                .map_or(1.0, |value| value[0]);
            (factor, x * self.depth[0] + y * self.depth[1] + z * self.depth[2] + self.depth[3])
        };
        let (surface, corners) = (patches.surface(), patches.surface().corners());
        let edges = patches.each().map(|controls| {
            let ends = corners.map(|corner| end(controls[corner]));
            self.edges(surface, |e, base| {
                let [a, b] =
                    [ends[e], ends[(e + 1) % 4]].map(|(factor, depth)| base * factor / depth);
                // Behind the eye, and where there is no answer, an edge gets the most.
                let level =
                    Some((a + b) * 0.5).filter(|level| (0.0..=self.max_level).contains(level));
                level.unwrap_or(self.max_level).max(self.min_level)
            })
        });
        edges.collect()
    }
}

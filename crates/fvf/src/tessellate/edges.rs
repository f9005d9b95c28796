//! The segment counts of one patch, and the sizes that follow from them.

use super::TessellateError;
use super::surface::triangular;
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// What the fraction of a segment count does: `D3DPATCHEDGESTYLE`.
    #[derive(Default)]
    pub enum EdgeStyle: u32 {
        /// It is dropped, and the segments are equal.
        #[default]
        Discrete = 0, "DISCRETE";
        /// The count is rounded up to an even number, and the two segments in the middle grow with
        /// the fraction, so that detail changes without popping.
        Continuous = 1, "CONTINUOUS";
    }
}

/// The size of a triangle mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The vertices.
    pub vertices: usize,
    /// The triangles, each of three indices.
    pub triangles: usize,
}

/// The segment counts of the edges of one patch. Counts below 1 are raised to 1.
///
/// ```
/// use fvf::tessellate::{EdgeStyle, Edges, Size};
///
/// let edges = Edges::rect([4.0, 2.0, 4.0, 2.0], EdgeStyle::Discrete)?;
/// assert_eq!(edges.size(), Size { vertices: 15, triangles: 16 });
/// assert_eq!(edges.pattern().triangles()[0], [0, 1, 5]);
/// # Ok::<(), fvf::tessellate::TessellateError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edges {
    spacings: [Spacing; 4],
    count: u8,
    style: EdgeStyle,
}

impl Edges {
    /// The most segments that an edge can have.
    pub const MAX_SEGMENTS: f32 = 4096.0;

    /// The edges v = 0, u = 1, v = 1 and u = 0 of a rectangle.
    pub fn rect(segments: [f32; 4], style: EdgeStyle) -> Result<Self, TessellateError> {
        Self::new(&segments, style)
    }

    /// The edges of a triangle: from the apex to the end of the last row, back along that row, and
    /// up to the apex.
    pub fn tri(segments: [f32; 3], style: EdgeStyle) -> Result<Self, TessellateError> {
        Self::new(&segments, style)
    }

    fn new(segments: &[f32], style: EdgeStyle) -> Result<Self, TessellateError> {
        let mut spacings = [Spacing::equal(1); 4];
        for (spacing, &level) in spacings.iter_mut().zip(segments) {
            if level.is_nan() || level > Self::MAX_SEGMENTS {
                return Err(TessellateError::Segments(level));
            }
            *spacing = match style {
                EdgeStyle::Discrete => Spacing::equal((level as u32).max(1)),
                EdgeStyle::Continuous => Spacing::continuous(level.max(1.0)),
            };
        }
        Ok(Self { spacings, count: segments.len() as u8, style })
    }

    /// The size of the [`pattern`](Self::pattern): what `D3DXRectPatchSize` and `D3DXTriPatchSize`
    /// are asked for.
    pub fn size(&self) -> Size {
        let border: usize = self.spacings().iter().map(|spacing| spacing.segments()).sum();
        let inside = self.inner_points();
        Size { vertices: inside + border, triangles: 2 * inside + border - 2 }
    }

    pub(super) fn spacings(&self) -> &[Spacing] {
        &self.spacings[..self.count.into()]
    }

    /// The points that lie on no edge.
    pub(super) fn inner_points(&self) -> usize {
        match self.inside() {
            Inside::Grid { u, v, .. } => (u.segments() - 1) * (v.segments() - 1),
            Inside::Rows { segments, .. } => triangular(segments.saturating_sub(2)),
            Inside::Rings(spacing) => 6 * triangular(spacing.segments() / 2 - 1) + 1,
        }
    }

    pub(super) fn inside(&self) -> Inside {
        let ([a, b, c, d], discrete) = (self.spacings, self.style == EdgeStyle::Discrete);
        if self.count == 4 {
            let regular = discrete && (a, b) == (c, d);
            let least = Spacing::equal(if regular { 1 } else { 2 });
            Inside::Grid { u: a.max(c).max(least), v: b.max(d).max(least), regular }
        } else if discrete {
            let regular = a == b && b == c;
            let segments = a.max(b).max(c).segments();
            Inside::Rows { segments: if regular { segments } else { segments.max(3) }, regular }
        } else {
            Inside::Rings(a.max(b).max(c))
        }
    }
}

/// What fills a patch. A regular one reaches the edges; any other is stitched to them.
pub(super) enum Inside {
    Grid {
        u: Spacing,
        v: Spacing,
        regular: bool,
    },
    /// Rows from the apex of a triangle.
    Rows {
        segments: usize,
        regular: bool,
    },
    /// Ever smaller triangles about the centre.
    Rings(Spacing),
}

/// Where the points of an edge lie: 1 / level apart from each end, up to the middle. Finer spacings
/// compare as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spacing {
    /// The bits of a positive float, which order as it does.
    level: u32,
    segments: u32,
}

impl Spacing {
    pub(super) fn equal(segments: u32) -> Self {
        Self { level: (segments as f32).to_bits(), segments }
    }

    fn continuous(level: f32) -> Self {
        Self { level: level.to_bits(), segments: 2 * (level / 2.0).ceil() as u32 }
    }

    pub(super) fn segments(self) -> usize {
        self.segments as usize
    }

    /// Point `k` as (1 − t, t). Walking the edge backwards swaps the two exactly.
    pub(super) fn at(self, k: usize) -> [f64; 2] {
        let from_end = k.min(self.segments() - k);
        let near = if 2 * k == self.segments() {
            0.5
        } else {
            from_end as f64 / f64::from(f32::from_bits(self.level))
        };
        if k == from_end { [1.0 - near, near] } else { [near, 1.0 - near] }
    }
}

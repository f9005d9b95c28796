//! The points and triangles into which one patch is divided.

use super::Edges;
use super::edges::{Inside, Spacing};
use super::surface::triangular;

/// A point of a patch: (1 − u, u, 1 − v, v) in a rectangle, and in a triangle the weights of the
/// apex and of the first and the last point of the last row, then 0.
///
/// No number is left for a kernel to derive from another, so no direction is favoured.
pub(super) type Point = [f32; 4];

/// The points and triangles into which one patch is divided. See [`Edges::pattern`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    pub(super) points: Vec<Point>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// The points of each edge, from its corner to the next.
    pub(super) border: Vec<Vec<u32>>,
}

/// Points to stitch, each with its parameter along the edge that they face.
type Side = Vec<(u32, f64)>;

impl Edges {
    /// The points and triangles that these counts give.
    ///
    /// Discrete counts that are equal on opposite edges of a rectangle, or on all edges of a
    /// triangle, give a regular pattern in row order. Any others give a regular inside at the
    /// largest count, stitched to the edges.
    pub fn pattern(&self) -> Pattern {
        let mut pattern = Pattern::default();
        pattern.points.reserve_exact(self.size().vertices);
        pattern.triangles.reserve_exact(self.size().triangles);
        let (mut sides, regular) = match self.inside() {
            Inside::Grid { u, v, regular } => (pattern.grid(u, v, usize::from(!regular)), regular),
            Inside::Rows { segments, regular } => {
                (pattern.rows(segments, usize::from(!regular)), regular)
            }
            Inside::Rings(spacing) => (pattern.rings(spacing), false),
        };
        if !regular {
            sides = pattern.surround(&sides, self.spacings(), 0);
        }
        pattern.border =
            sides.iter().map(|side| side.iter().map(|&(point, _)| point).collect()).collect();
        pattern
    }
}

impl Pattern {
    /// The (u, v) of each point.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        let rect = self.border.len() == 4;
        self.points.iter().map(move |&[a, b, c, d]| if rect { [b, d] } else { [c, 1.0 - a] })
    }

    /// The points of each triangle. All have positive area in (u, v), which makes them front faces
    /// under Direct3D's default cull mode.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    fn push(&mut self, point: [f64; 4]) {
        self.points.push(point.map(|number| number as f32));
    }

    /// Starts with a grid, less `inset` points on every side, and returns its sides.
    fn grid(&mut self, u: Spacing, v: Spacing, inset: usize) -> Vec<Side> {
        let [columns, rows] = [u, v].map(|spacing| spacing.segments() - 2 * inset);
        let at = |row: usize, column: usize| (row * (columns + 1) + column) as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                let ([left, right], [top, bottom]) = (u.at(column + inset), v.at(row + inset));
                self.push([left, right, top, bottom]);
                if row < rows && column < columns {
                    let (next, below) = (at(row, column + 1), at(row + 1, column));
                    self.triangles.extend([[next - 1, next, below], [next, below + 1, below]]);
                }
            }
        }
        vec![
            (0..=columns).map(|n| (at(0, n), u.at(n + inset)[1])).collect(),
            (0..=rows).map(|n| (at(n, columns), v.at(n + inset)[1])).collect(),
            (0..=columns).map(|n| (at(rows, columns - n), u.at(n + inset)[1])).collect(),
            (0..=rows).map(|n| (at(rows - n, 0), v.at(n + inset)[1])).collect(),
        ]
    }

    /// Starts with the rows of a triangle, less `inset` points on every side, and returns its sides.
    fn rows(&mut self, segments: usize, inset: usize) -> Vec<Side> {
        let (spacing, rows) = (Spacing::equal(segments as u32), segments - 3 * inset);
        let at = |row: usize, column: usize| (triangular(row) + column) as u32;
        for row in 0..=rows {
            for column in 0..=row {
                let [a, b, c] =
                    [rows - row, row - column, column].map(|k| spacing.at(k + inset)[1]);
                self.push([a, b, c, 0.0]);
                let (here, below) = (at(row, column), at(row + 1, column));
                self.triangles.extend((row < rows).then_some([here, below + 1, below]));
                self.triangles.extend((row < rows && column < row).then_some([
                    here,
                    here + 1,
                    below + 1,
                ]));
            }
        }
        let t = |n: usize| (n as f64 + 1.5 * inset as f64) / segments as f64;
        vec![
            (0..=rows).map(|n| (at(n, n), t(n))).collect(),
            (0..=rows).map(|n| (at(rows, rows - n), t(n))).collect(),
            (0..=rows).map(|n| (at(rows - n, 0), t(n))).collect(),
        ]
    }

    /// Starts with the centre of a triangle and all rings but the outermost, and returns the sides.
    fn rings(&mut self, spacing: Spacing) -> Vec<Side> {
        self.push([1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0, 0.0]);
        let centre = vec![vec![(0, 0.5)]; 3];
        (1..spacing.segments() / 2)
            .rev()
            .fold(centre, |inner, inset| self.surround(&inner, &[spacing; 3], inset))
    }

    /// Adds a ring that is `inset` points in from the edges, stitches it to the `inner` sides, and
    /// returns its own.
    fn surround(&mut self, inner: &[Side], spacings: &[Spacing], inset: usize) -> Vec<Side> {
        let first = self.points.len() as u32;
        let mut sides = Vec::new();
        for (edge, spacing) in spacings.iter().enumerate() {
            let (start, last) = (self.points.len() as u32, spacing.segments() - inset);
            let depth = spacing.at(inset)[1] / 3.0;
            for k in inset..last {
                let [from, to] = spacing.at(k).map(|weight| weight - depth);
                self.push(match (spacings.len(), edge) {
                    (4, 0) => [from, to, 1.0, 0.0],
                    (4, 1) => [0.0, 1.0, from, to],
                    (4, 2) => [to, from, 0.0, 1.0],
                    (4, _) => [1.0, 0.0, to, from],
                    (_, 0) => [from, 2.0 * depth, to, 0.0],
                    (_, 1) => [2.0 * depth, to, from, 0.0],
                    _ => [to, from, 2.0 * depth, 0.0],
                });
            }
            let mut side: Side = (start..).zip((inset..=last).map(|k| spacing.at(k)[1])).collect();
            if edge + 1 == spacings.len() {
                side[last - inset].0 = first;
            }
            self.stitch(&side, &inner[edge]);
            sides.push(side);
        }
        sides
    }

    /// Fills the strip between two sides, always taking the segment whose middle comes first.
    fn stitch(&mut self, mut outer: &[(u32, f64)], mut inner: &[(u32, f64)]) {
        /// Far above the rounding of a parameter, so that a tie is seen as one.
        const TIE: f64 = 1e-12;
        let middle =
            |side: &[(u32, f64)]| side.get(1).map_or(f64::INFINITY, |next| side[0].1 + next.1);
        while outer.len() > 1 || inner.len() > 1 {
            if middle(outer) <= middle(inner) + TIE {
                self.triangles.push([outer[0].0, outer[1].0, inner[0].0]);
                outer = &outer[1..];
            } else {
                self.triangles.push([outer[0].0, inner[1].0, inner[0].0]);
                inner = &inner[1..];
            }
        }
    }
}

//! Which vertices control which surface.

use super::{Basis, Degree, Surface, TessellateError};
use crate::draw::{Draw, Primitive};

/// `D3DRECTPATCH_INFO`: a rectangle within a larger net of vertices. Every number counts vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RectPatchInfo {
    /// `StartVertexOffsetWidth`: the first column.
    pub first_column: u32,
    /// `StartVertexOffsetHeight`: the first row.
    pub first_row: u32,
    /// The columns.
    pub width: u32,
    /// The rows.
    pub height: u32,
    /// The vertices from one row to the next.
    pub stride: u32,
    /// The kind of curve.
    pub basis: Basis,
    /// Its degree.
    pub degree: Degree,
}

/// `D3DTRIPATCH_INFO`: a run of vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TriPatchInfo {
    /// `StartVertexOffset`: the first vertex.
    pub first_vertex: u32,
    /// `NumVertices`, which must be what the degree needs.
    pub vertices: u32,
    /// The kind of surface, which must be Bézier.
    pub basis: Basis,
    /// Its degree.
    pub degree: Degree,
}

/// Any number of patches of one [`Surface`], as the numbers of their control vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patches {
    surface: Surface,
    controls: Vec<u32>,
}

impl Patches {
    /// The most control points that one patch can have.
    pub const MAX_NET: u64 = 1 << 24;

    /// One patch for each run of [`Surface::control_points`] vertex numbers. For N-patches that is
    /// a triangle list, such as [`Draw::assemble`] gives.
    pub fn new(surface: Surface, controls: Vec<u32>) -> Result<Self, TessellateError> {
        surface.check()?;
        let (found, each) = (controls.len(), surface.control_points());
        if each as u64 > Self::MAX_NET {
            return Err(TessellateError::NetTooLarge {
                points: each as u64,
                last: each as u128 - 1,
            });
        }
        if !found.is_multiple_of(each) {
            return Err(TessellateError::ControlCount { found, each });
        }
        Ok(Self { surface, controls })
    }

    /// The patch that `DrawRectPatch` draws.
    pub fn rect(info: RectPatchInfo) -> Result<Self, TessellateError> {
        let RectPatchInfo { first_column, first_row, width, height, stride, basis, degree } = info;
        let surface = Surface::Rect { basis, degree, width, height };
        surface.check()?;
        let vertex = |row: u32, column: u32| {
            let [first_row, row, stride, first_column, column] =
                [first_row, row, stride, first_column, column].map(u128::from);
            (first_row + row) * stride + first_column + column
        };
        check_net(u64::from(width) * u64::from(height), vertex(height - 1, width - 1))?;
        let rows = (0..height).map(|row| vertex(row, 0) as u32);
        Self::new(surface, rows.flat_map(|first| first..=first + (width - 1)).collect())
    }

    /// The patch that `DrawTriPatch` draws.
    pub fn tri(info: TriPatchInfo) -> Result<Self, TessellateError> {
        let TriPatchInfo { first_vertex, vertices, basis, degree } = info;
        if basis != Basis::Bezier {
            return Err(TessellateError::TriangleBasis(basis));
        }
        let (found, each) = (vertices as usize, Surface::Tri(degree).control_points());
        if found != each {
            return Err(TessellateError::ControlCount { found, each });
        }
        check_net(vertices.into(), u128::from(first_vertex) + u128::from(vertices - 1))?;
        Self::new(Surface::Tri(degree), (first_vertex..=first_vertex + (vertices - 1)).collect())
    }

    /// The N-patches of a triangle list, strip or fan, indexed or not, with the given degrees of
    /// positions and normals.
    ///
    /// Stream frequencies play no part. For a draw that has them, give the result of
    /// [`Draw::assemble`] to [`new`](Self::new).
    pub fn of_draw(
        draw: &Draw<'_>,
        position: Degree,
        normal: Degree,
    ) -> Result<Self, TessellateError> {
        if draw.primitive.list() != Primitive::TriangleList {
            return Err(TessellateError::NotTriangles(draw.primitive));
        }
        Self::new(Surface::NPatch { position, normal }, draw.absolute_list()?)
    }

    /// What each patch is.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// The control vertices of every patch, one patch after another.
    pub fn controls(&self) -> &[u32] {
        &self.controls
    }

    /// The number of patches.
    pub fn len(&self) -> usize {
        self.controls.len() / self.surface.control_points()
    }

    /// Whether there are no patches.
    pub fn is_empty(&self) -> bool {
        self.controls.is_empty()
    }

    /// The vertices that each stream must hold: one more than the highest control vertex.
    pub fn vertices_needed(&self) -> usize {
        self.controls.iter().max().map_or(0, |&last| (last as usize).saturating_add(1))
    }

    pub(super) fn each(&self) -> impl Iterator<Item = &[u32]> {
        self.controls.chunks_exact(self.surface.control_points())
    }

    /// The vertices in use in ascending order, and each control point's place among them.
    pub(super) fn used_vertices(&self) -> (Vec<u32>, Vec<u32>) {
        number(&self.controls)
    }
}

fn check_net(points: u64, last: u128) -> Result<(), TessellateError> {
    if points > Patches::MAX_NET || last > u32::MAX.into() {
        return Err(TessellateError::NetTooLarge { points, last });
    }
    Ok(())
}

/// The distinct `keys` in ascending order, and each key's place among them.
pub(super) fn number<K: Copy + Default + Ord + Into<u64>>(keys: &[K]) -> (Vec<K>, Vec<u32>) {
    // A mesh's keys are spread evenly, so counting their high bits leaves little to sort.
    let highest = keys.iter().max().map_or(0, |&key| key.into());
    let shift = (highest | 1).ilog2().saturating_sub((keys.len() / 8 + 1).ilog2());
    let bucket = |key: K| (key.into() >> shift) as usize;
    let mut ends = vec![0; (highest >> shift) as usize + 2];
    keys.iter().for_each(|&key| ends[bucket(key) + 1] += 1);
    (1..ends.len()).for_each(|n| ends[n] += ends[n - 1]);
    let mut sorted = vec![(K::default(), 0_u32); keys.len()];
    for (&key, at) in keys.iter().zip(0..) {
        sorted[ends[bucket(key)]] = (key, at);
        ends[bucket(key)] += 1;
    }
    sorted
        .chunk_by_mut(|a, b| bucket(a.0) == bucket(b.0))
        .for_each(|alike| alike.sort_unstable_by_key(|&(key, _)| key));

    let (mut distinct, mut places) = (Vec::new(), vec![0; sorted.len()]);
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        equal.iter().for_each(|&(_, at)| places[at as usize] = distinct.len() as u32);
        distinct.push(equal[0].0);
    }
    (distinct, places)
}

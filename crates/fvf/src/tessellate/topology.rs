//! Cuts patches into pieces, numbers the vertices that they give, and joins those into triangles.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use super::edges::Spacing;
use super::lanes::MAX_LANES;
use super::patches::number;
use super::pattern::Point;
use super::{Edges, Patches, Pattern, Size, Surface, TessellateError};

/// Pieces that are evaluated at the same points. Their vertices follow each other, piece by piece.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    pub(super) points: Range<usize>,
    /// After how many points u repeats, if it does.
    pub(super) period: Option<usize>,
    /// Which span of their patch the pieces are, along u and along v.
    pub(super) span: [usize; 2],
    /// The control vertices of one piece after another.
    pub(super) controls: Vec<u32>,
    pub(super) vertices: Range<usize>,
}

/// A pattern whose points have been dealt out to the pieces of a patch.
#[derive(Clone, Debug)]
struct Tiling {
    triangles: Vec<[u32; 3]>,
    /// For each point, which of the patch's pieces has it, and where.
    homes: Vec<(u32, u32)>,
    /// The batch of each piece that a patch does not share, and the places of its control points.
    own: Vec<(usize, Vec<usize>)>,
    pieces: usize,
}

/// Where the vertices of a piece are, as one of its patches sees them.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    batch: u32,
    /// The first, counted from the start of the batch.
    first: u32,
    /// 1, or −1 for an edge that the patch walks backwards.
    step: i32,
}

/// Everything about a tessellation that does not depend on the values in the vertices.
#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    pub(super) size: Size,
    pub(super) batches: Vec<Batch>,
    /// The four numbers of every batch's points, with room to read a whole vector at the last.
    pub(super) points: [Vec<f32>; 4],
    tilings: Vec<Tiling>,
    /// The tiling of each patch.
    patches: Vec<u32>,
    /// The pieces of one patch after another.
    anchors: Vec<Anchor>,
}

impl Topology {
    /// `edges` has an entry for each patch, or one for all. With `share`, N-patches have common
    /// vertices wherever they have common control vertices.
    pub(super) fn new(
        patches: &Patches,
        edges: &[Edges],
        share: bool,
        limit: u32,
    ) -> Result<Self, TessellateError> {
        let edges_of = |patch: usize| &edges[patch.min(edges.len() - 1)];
        let seams = share.then(|| Seams::new(patches, edges_of));
        let mut topology = Self {
            size: measure(patches.len(), edges_of, seams.as_ref(), limit)?,
            ..Self::default()
        };

        let edge_anchors =
            seams.as_ref().map(|seams| topology.add_seams(seams)).unwrap_or_default();
        let mut tilings = Memo::default();
        for (patch, controls) in patches.each().enumerate() {
            let edges = edges_of(patch);
            let tiling = tilings
                .get(*edges, || topology.add_tiling(patches.surface(), edges.pattern(), share));
            topology.patches.push(tiling as u32);
            if let Some(seams) = &seams {
                for side in 0..3 {
                    let mut edge = edge_anchors[seams.edge_of[3 * patch + side] as usize];
                    if controls[side] > controls[(side + 1) % 3] {
                        let last = edges.spacings()[side].segments().saturating_sub(2) as u32;
                        edge = Anchor { first: edge.first + last, step: -1, ..edge };
                    }
                    let corner =
                        Anchor { batch: 0, first: seams.corner_of[3 * patch + side], step: 1 };
                    topology.anchors.extend([corner, edge]);
                }
            }
            for (batch, places) in &topology.tilings[tiling].own {
                let piece = places.iter().map(|&place| controls[place]);
                topology.anchors.push(add_piece(&mut topology.batches, *batch, piece));
            }
        }

        let mut end = 0;
        for batch in &mut topology.batches {
            batch.vertices = end..end + batch.vertices.len();
            end = batch.vertices.end;
        }
        topology.points.iter_mut().for_each(|numbers| numbers.extend([0.25; MAX_LANES]));
        Ok(topology)
    }

    /// Adds a piece for each corner and each edge, as triangles with repeated control vertices.
    /// Batch 0 is the corners. Returns the anchors of the edges.
    fn add_seams(&mut self, seams: &Seams) -> Vec<Anchor> {
        let corners = self.add_batch(&[[1.0, 0.0, 0.0, 0.0]], [0, 0]);
        for &vertex in &seams.corners {
            add_piece(&mut self.batches, corners, [vertex; 3]);
        }
        let mut batches = Memo::default();
        let anchors = seams.edges.iter().zip(&seams.spacings).map(|(&ends, &spacing)| {
            let batch = batches.get(spacing, || {
                let points = (1..spacing.segments()).map(|k| spacing.at(k));
                let points: Vec<_> =
                    points.map(|[from, to]| [from as f32, 0.0, to as f32, 0.0]).collect();
                self.add_batch(&points, [0, 0])
            });
            let (low, high) = ((ends >> 32) as u32, ends as u32);
            add_piece(&mut self.batches, batch, [low, low, high])
        });
        anchors.collect()
    }

    /// With `share`, a patch's first six pieces are its corners and edges, in turn.
    fn add_tiling(&mut self, surface: Surface, pattern: Pattern, share: bool) -> usize {
        const NOWHERE: (u32, u32) = (u32::MAX, 0);
        let Pattern { points, triangles, border } = pattern;
        let (mut homes, shared) = (vec![NOWHERE; points.len()], if share { 6 } else { 0 });
        for (side, points) in (0..shared / 2).zip(&border) {
            homes[points[0] as usize] = (2 * side, 0);
            for (place, &point) in (0..).zip(&points[1..points.len() - 1]) {
                homes[point as usize] = (2 * side + 1, place);
            }
        }

        let (mut pieces, mut piece_of_span) = (Vec::new(), Memo::default());
        let spans = surface.spans();
        for ([a, b, c, d], home) in
            points.into_iter().zip(&mut homes).filter(|(_, home)| **home == NOWHERE)
        {
            let ((across, [a, b]), (down, [c, d])) =
                (locate([a, b], spans[0]), locate([c, d], spans[1]));
            let piece = piece_of_span.get([across, down], || {
                pieces.push(([across, down], Vec::new()));
                pieces.len() - 1
            });
            *home = (shared + piece as u32, pieces[piece].1.len() as u32);
            pieces[piece].1.push([a, b, c, d]);
        }
        let own = pieces
            .iter()
            .map(|(span, points)| (self.add_batch(points, *span), surface.span_controls(*span)));
        let own: Vec<_> = own.collect();
        self.tilings.push(Tiling { triangles, homes, pieces: shared as usize + own.len(), own });
        self.tilings.len() - 1
    }

    fn add_batch(&mut self, points: &[Point], span: [usize; 2]) -> usize {
        let first = self.points[0].len();
        for (n, numbers) in self.points.iter_mut().enumerate() {
            numbers.extend(points.iter().map(|point| point[n]));
        }
        let row = points.iter().position(|point| point[2..] != points[0][2..]);
        let period =
            row.filter(|&row| points.iter().zip(&points[row..]).all(|(a, b)| a[..2] == b[..2]));
        self.batches.push(Batch {
            points: first..first + points.len(),
            period,
            span,
            ..Batch::default()
        });
        self.batches.len() - 1
    }

    /// The number of triangles of each patch.
    pub(super) fn triangle_counts(&self) -> impl ExactSizeIterator<Item = usize> {
        self.patches.iter().map(|&tiling| self.tilings[tiling as usize].triangles.len())
    }

    /// Fills `indices` with the triangles of one patch after another.
    pub(super) fn write_indices<T>(&self, mut indices: &mut [T], store: impl Fn(u32) -> T) {
        let mut anchors = &self.anchors[..];
        for &tiling in &self.patches {
            let Tiling { triangles, homes, pieces, .. } = &self.tilings[tiling as usize];
            let points = triangles.as_flattened();
            let anchors = anchors.split_off(..*pieces).expect("each piece has an anchor");
            let indices = indices.split_off_mut(..points.len()).expect("the length was checked");
            let first = |anchor: &Anchor| {
                self.batches[anchor.batch as usize].vertices.start as u32 + anchor.first
            };
            if let [anchor] = anchors {
                let first = first(anchor);
                indices
                    .iter_mut()
                    .zip(points)
                    .for_each(|(index, point)| *index = store(first + point));
                continue;
            }
            for (index, &point) in indices.iter_mut().zip(points) {
                let (piece, place) = homes[point as usize];
                let anchor = &anchors[piece as usize];
                *index = store(first(anchor).wrapping_add_signed(anchor.step * place as i32));
            }
        }
    }
}

fn add_piece(
    batches: &mut [Batch],
    number: usize,
    controls: impl IntoIterator<Item = u32>,
) -> Anchor {
    let batch = &mut batches[number];
    let first = batch.vertices.end as u32;
    batch.controls.extend(controls);
    batch.vertices.end += batch.points.len();
    Anchor { batch: number as u32, first, step: 1 }
}

/// The size of the result, if it has at most `limit` vertices.
fn measure<'a>(
    patches: usize,
    edges_of: impl Fn(usize) -> &'a Edges,
    seams: Option<&Seams>,
    limit: u32,
) -> Result<Size, TessellateError> {
    let (mut vertices, mut triangles) = (seams.map_or(0, Seams::vertices), 0_usize);
    for edges in (0..patches).map(edges_of) {
        let size = edges.size();
        vertices += if seams.is_some() { edges.inner_points() } else { size.vertices } as u64;
        triangles = triangles.saturating_add(size.triangles);
    }
    if vertices > limit.into() {
        return Err(TessellateError::TooLarge { vertices, limit });
    }
    Ok(Size { vertices: vertices as usize, triangles })
}

/// The span that holds (1 − t, t) on an axis of `spans`, and the same pair within that span. It
/// works from the nearer end, so that a neighbour which runs the other way gets the mirror image.
fn locate([rest, t]: [f32; 2], spans: usize) -> (usize, [f32; 2]) {
    if spans == 1 {
        return (0, [rest, t]);
    }
    let x = f64::from(t.min(rest)) * spans as f64;
    let (span, [far, near]) =
        (x as usize, [1.0 - x.fract(), x.fract()].map(|number| number as f32));
    if t <= rest { (span, [far, near]) } else { (spans - 1 - span, [near, far]) }
}

/// The corners and edges of a triangle list, each once.
struct Seams {
    corners: Vec<u32>,
    /// The lower vertex in the high half, and the higher in the low half.
    edges: Vec<u64>,
    spacings: Vec<Spacing>,
    /// For each side of each triangle, the corner at which it starts and its edge.
    corner_of: Vec<u32>,
    edge_of: Vec<u32>,
}

impl Seams {
    fn new<'a>(triangles: &Patches, edges_of: impl Fn(usize) -> &'a Edges) -> Self {
        let (corners, corner_of) = triangles.used_vertices();
        let sides = triangles
            .each()
            .flat_map(|corners| [0, 1, 2].map(|n| (corners[n], corners[(n + 1) % 3])));
        let (edges, edge_of) = number(&Vec::from_iter(
            sides.map(|(a, b)| u64::from(a.min(b)) << 32 | u64::from(a.max(b))),
        ));
        let mut spacings = vec![Spacing::equal(1); edges.len()];
        for (side, &edge) in edge_of.iter().enumerate() {
            spacings[edge as usize] = edges_of(side / 3).spacings()[side % 3];
        }
        Self { corners, edges, spacings, corner_of, edge_of }
    }

    fn vertices(&self) -> u64 {
        let on_edges: u64 = self.spacings.iter().map(|spacing| spacing.segments() as u64 - 1).sum();
        self.corners.len() as u64 + on_edges
    }
}

/// Numbers made on demand. The key is usually the same as last time, which needs no hashing.
struct Memo<K> {
    last: Option<(K, usize)>,
    earlier: HashMap<K, usize>,
}

impl<K> Default for Memo<K> {
    fn default() -> Self {
        Self { last: None, earlier: HashMap::new() }
    }
}

impl<K: Copy + Eq + Hash> Memo<K> {
    fn get(&mut self, key: K, make: impl FnOnce() -> usize) -> usize {
        match self.last {
            Some((last, number)) if last == key => number,
            last => {
                self.earlier.extend(last);
                let number = self.earlier.get(&key).copied().unwrap_or_else(make);
                self.last = Some((key, number));
                number
            }
        }
    }
}

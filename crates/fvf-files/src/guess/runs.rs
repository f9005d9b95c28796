//! The stretches of a file that could be indices.
//!
//! The corners of a triangle have numbers that are close together, and a buffer as a whole uses
//! nearly every number up to its highest. Neither needs the vertices to be seen.

use std::ops::Range;

use fvf::draw::{IndexType, Indices, Primitive};
use rayon::prelude::*;

use super::Hints;
use super::sample::spread;
use super::topology;

/// The indices that are looked at together, for a first sign of a buffer.
const PROBE: usize = 16;
/// The most that the numbers of neighbouring vertices usually differ by.
const NEAR: u32 = 64;
/// The triangles that a run keeps, to be tried on vertices.
const FACES: usize = 128;

/// A likely index buffer.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub(super) offset: usize,
    pub(super) count: usize,
    pub(super) ty: IndexType,
    pub(super) primitive: Primitive,
    /// From the lowest vertex to the highest.
    pub(super) vertices: Range<usize>,
    /// Some of the triangles that have three different corners.
    pub(super) faces: Vec<[u32; 3]>,
}

impl Run {
    fn new(
        offset: usize,
        ty: IndexType,
        values: &[u32],
        primitive: Primitive,
        base: i32,
    ) -> Option<Self> {
        let count = primitive.primitive_count(values.len());
        let values = &values[..primitive.vertex_count(count)];
        let lowest = values.iter().min()?.checked_add_signed(base)?;
        let highest = values.iter().max()?.checked_add_signed(base)?;
        let face = |n| {
            let corner = |at: usize| values[at.min(values.len() - 1)].wrapping_add_signed(base);
            primitive.corners_of(n).map(corner)
        };
        let faces = spread(count, FACES, 4).map(face).filter(topology::is_proper).collect();
        let vertices = lowest as usize..highest as usize + 1;
        Some(Self { offset, count: values.len(), ty, primitive, vertices, faces })
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.count * self.ty.size()
    }
}

/// Every run that the hints allow, in the file's order.
pub(super) fn find(file: &[u8], hints: &Hints) -> Vec<Run> {
    let types = [IndexType::U16, IndexType::U32].into_iter();
    let types = types.filter(|&ty| hints.index_type.is_none_or(|wanted| wanted == ty));
    let lanes: Vec<_> = types.flat_map(|ty| (0..ty.size()).map(move |at| (ty, at))).collect();
    let search = |&(ty, at): &(IndexType, usize)| {
        let bytes = file.get(at..).unwrap_or_default();
        let stretches = match ty {
            IndexType::U16 => Lane::<2>(bytes.as_chunks().0).stretches(),
            IndexType::U32 => Lane::<4>(bytes.as_chunks().0).stretches(),
        };
        stretches.into_par_iter().flat_map_iter(move |range| {
            let offset = at + range.start * ty.size();
            let values = read(file, offset, range.len(), ty);
            let run = |(range, primitive): (Range<usize>, _)| {
                let offset = offset + range.start * ty.size();
                Run::new(offset, ty, &values[range], primitive, hints.base_vertex)
            };
            topology::buffers(&values, hints.primitive)
                .into_iter()
                .filter_map(run)
                .collect::<Vec<_>>()
        })
    };
    let mut runs: Vec<Run> = lanes.par_iter().flat_map(search).collect();
    runs.sort_by_key(|run| run.offset);
    if hints.index_offset.or(hints.index_count).is_some() {
        runs = cut_to_hints(file, &runs, hints);
    }
    runs
}

/// The runs with the offset and the count that were given.
fn cut_to_hints(file: &[u8], runs: &[Run], hints: &Hints) -> Vec<Run> {
    let cut = |found: Option<&Run>| {
        let offset = hints.index_offset.or(found.map(|run| run.offset))?;
        let ty = found.map(|run| run.ty).or(hints.index_type).unwrap_or_default();
        let end = found.map_or(file.len(), |run| run.bytes().end);
        let count = hints.index_count.unwrap_or(end.saturating_sub(offset) / ty.size());
        let values = read(file, offset, count, ty);
        let primitive = found.map(|run| run.primitive).or(hints.primitive).unwrap_or_default();
        (values.len() == count)
            .then(|| Run::new(offset, ty, &values, primitive, hints.base_vertex))?
    };
    match hints.index_offset {
        Some(at) => {
            let holds = |run: &&Run| run.offset.saturating_sub(64) <= at && at < run.bytes().end;
            Vec::from_iter(cut(runs.iter().rfind(holds)))
        }
        None => {
            let is_long_enough = |run: &&Run| Some(run.count + 12) >= hints.index_count;
            runs.iter().filter(is_long_enough).filter_map(|run| cut(Some(run))).collect()
        }
    }
}

/// As many of `count` indices as the file holds.
fn read(file: &[u8], offset: usize, count: usize, ty: IndexType) -> Vec<u32> {
    let rest = file.get(offset..).unwrap_or_default();
    Indices::from_bytes(&rest[..rest.len().min(count.saturating_mul(ty.size()))], ty).to_vec()
}

/// A file as integers of `N` bytes, at one alignment.
struct Lane<'a, const N: usize>(&'a [[u8; N]]);

impl<const N: usize> Lane<'_, N> {
    fn get(&self, at: usize) -> u32 {
        let mut bytes = [0; 4];
        bytes[..N].copy_from_slice(&self.0[at]);
        u32::from_le_bytes(bytes)
    }

    /// Stretches that hold indices, and some bytes on either side that do not.
    fn stretches(&self) -> Vec<Range<usize>> {
        let probes = (0..self.0.len() / PROBE).into_par_iter().with_min_len(1 << 12);
        let signs: Vec<bool> = probes.map(|n| self.looks_like_indices(n * PROBE)).collect();
        let (mut stretches, mut done) = (Vec::new(), 0);
        for at in (0..signs.len()).filter(|&n| signs[n]).map(|n| n * PROBE) {
            if at >= done {
                let mut highest = (at..at + PROBE).map(|at| self.get(at)).fold(0, u32::max);
                let end = at + self.reach(at..self.0.len(), &mut highest);
                let start = at - self.reach((done..at).rev(), &mut highest);
                stretches.push(start..end);
                done = end.max(at + 1);
            }
        }
        stretches
    }

    fn looks_like_indices(&self, at: usize) -> bool {
        let values: [u32; PROBE] = std::array::from_fn(|n| self.get(at + n));
        let is_near = |a: u32, b: u32| a.abs_diff(b).wrapping_sub(1) < NEAR;
        let near = |&n: &usize| {
            (1..=3).fold(false, |near, back| near | is_near(values[n], values[n - back]))
        };
        // Every other half of 32-bit indices is zero, so they are not taken for 16-bit ones.
        values.iter().fold(0, |all, value| all | value) < 1 << 24
            && (3..PROBE).filter(near).count() >= 9
            && values.iter().filter(|&&value| value == 0).count() < 6
    }

    /// How many of `places` in a row could still be indices.
    fn reach(&self, places: impl Iterator<Item = usize>, highest: &mut u32) -> usize {
        let (mut recent, mut count) = ([u32::MAX; 3], 0);
        let (mut strays, mut repeats, mut gaps) = (0, 0, 0);
        for value in places.map(|at| self.get(at)) {
            let is_near = recent.iter().any(|other| other.abs_diff(value) <= NEAR);
            strays = if is_near { 0 } else { strays + 1 };
            repeats = if value == recent[0] { repeats + 1 } else { 0 };
            // Padding, or the upper halves of 32-bit indices.
            gaps = if value == 0 && recent[1] == 0 {
                gaps + 1
            } else if value == 0 || recent[0] == 0 {
                gaps
            } else {
                0
            };
            if value / 4 > *highest + 16384
                || value >= 1 << 24
                || strays > 12
                || repeats > 4
                || gaps > 3
            {
                break;
            } else if is_near {
                *highest = value.max(*highest);
            }
            recent = [value, recent[0], recent[1]];
            count += 1;
        }
        count
    }
}

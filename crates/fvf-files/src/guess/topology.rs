//! The kind and the exact ends of an index buffer, from how its triangles join up.

use std::cmp::Reverse;
use std::ops::Range;

use fvf::draw::Primitive;

use super::numbering::{between_restarts, dense_pieces, distinct, is_dense, span};
use super::sample::{best, share, spread};

/// Fewer indices than this show no pattern.
pub(super) const MIN_INDICES: usize = 12;
/// The triangles that decide between a list and a strip.
const WINDOW: usize = 384;
/// The most triangles at one end that are searched for in the whole buffer.
const MAX_SEARCHES: usize = 24;

/// Whether the three corners differ.
pub(super) fn is_proper(&[a, b, c]: &[u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// The index buffers among `values`, each with its exact ends. `primitive` fixes their kind.
pub(super) fn buffers(
    values: &[u32],
    primitive: Option<Primitive>,
) -> Vec<(Range<usize>, Primitive)> {
    let pieces = dense_pieces(values, 0..values.len(), 3).into_iter();
    let parts = pieces.flat_map(|piece| between_restarts(values, piece));
    let buffer = |range: Range<usize>| {
        let part = Some(&values[range.clone()]).filter(|part| part.len() >= MIN_INDICES)?;
        let (phases, kind) = arrangement(part, primitive);
        let mut trims: Vec<_> = phases.into_iter().map(|phase| trim(part, phase, kind)).collect();
        if trims.len() > 1 {
            // The right one has every vertex, in the fewest triangles.
            trims.sort_by_cached_key(|kept| {
                let used = distinct(&part[kept.clone()]);
                (span(&part[kept.clone()]).end - used, Reverse(used), kept.len())
            });
        }
        let kept = trims.swap_remove(0);
        let is_sound = kept.len() >= MIN_INDICES && is_dense(&part[kept.clone()]);
        is_sound.then_some((range.start + kept.start..range.start + kept.end, kind))
    };
    parts.filter_map(buffer).collect()
}

/// What kind the primitives are, and the one or more places where the first could start.
fn arrangement(values: &[u32], given: Option<Primitive>) -> (Vec<usize>, Primitive) {
    let triples = values.len() / 3;
    let picked = spread(triples, WINDOW, WINDOW / 3).flat_map(|n| &values[3 * n..][..3]);
    let window: Vec<u32> = picked.copied().collect();
    let as_list = |phase: usize| {
        let faces: &[[u32; 3]] = window[phase..].as_chunks().0;
        let uses = edge_uses(faces.iter().copied());
        let twins = uses.iter().filter(|&&uses| uses > 1).count();
        let shared = 2.0 * twins as f32 / uses.iter().sum::<usize>().max(1) as f32;
        (shared, share(faces.iter().map(|face| !is_proper(face))))
    };
    let lists = [0, 1, 2].map(as_list);
    let merits = lists.map(|(shared, broken)| shared - broken);
    let phase = best(0..3, |&phase| merits[phase]).expect("there are three");
    let (shared, broken) = lists[phase];
    let lead = merits[phase] - merits[(phase + 1) % 3].max(merits[(phase + 2) % 3]);

    // In a list a vertex is used again because an edge is shared. A strip read as one skips those
    // edges, and does about as well from any of the three places.
    let reused = 1.0 - distinct(&window) as f32 / window.len() as f32;
    let slop = 4.0 / window.len() as f32;
    let is_list = broken < 0.12 + 3.0 * slop && shared + 0.02 + slop >= 0.5 * reused
        || broken < 0.3 && lead > 0.05 + broken;
    let is_list = is_list && !(reused > 0.25 && is_sound_strip(&window));
    match given.unwrap_or(if is_list { Primitive::TriangleList } else { Primitive::TriangleStrip })
    {
        Primitive::TriangleList => {
            let is_close = |&other: &usize| merits[other] > merits[phase] - 0.01 - 2.0 * slop;
            ((0..3).filter(is_close).collect(), Primitive::TriangleList)
        }
        other => (vec![0], other),
    }
}

/// Whether the values make a surface as a strip: one that is joined up along its sides, and has
/// no edge with three triangles.
fn is_sound_strip(values: &[u32]) -> bool {
    let uses = edge_uses(values.array_windows().copied());
    share(uses.iter().map(|&uses| uses > 2)) < 0.02
        && share(uses.iter().map(|&uses| uses == 2)) > 0.65
}

/// For each edge of the proper `faces`, how many have it.
fn edge_uses(faces: impl Iterator<Item = [u32; 3]>) -> Vec<usize> {
    let mut edges: Vec<_> = faces.filter(is_proper).flat_map(edges).collect();
    edges.sort_unstable();
    edges.chunk_by(|a, b| a == b).map(<[_]>::len).collect()
}

fn edges([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to)))
}

/// Drops the triangles at either end that are no part of the mesh.
fn trim(values: &[u32], phase: usize, primitive: Primitive) -> Range<usize> {
    let step = if primitive == Primitive::TriangleList { 3 } else { 1 };
    let mut kept = phase..values.len() - (values.len() - phase) % step;
    // Padding goes first from both ends, since its zeros would pass for uses of vertex 0.
    for (is_front, mut searches) in
        [(true, 0), (false, 0), (false, MAX_SEARCHES), (true, MAX_SEARCHES)]
    {
        while kept.len() >= MIN_INDICES && primitive.corners() == 3 {
            let part = &values[kept.clone()];
            let (face, rest) = match is_front {
                true => (part.first_chunk(), &part[step..]),
                false => (part.last_chunk(), &part[..part.len() - step]),
            };
            let face = *face.expect("there are more than three");
            if is_proper(&face) {
                let outer = if is_front { face[0] } else { face[2] };
                let inner = if is_front {
                    [part[2], part[3]]
                } else {
                    [part[part.len() - 3], part[part.len() - 4]]
                };
                let is_stitched = step == 1 && inner[0] == inner[1];
                if searches == 0 || is_stitched || belongs(face, outer, rest, step) {
                    break;
                }
                searches -= 1;
            }
            kept = if is_front { kept.start + step..kept.end } else { kept.start..kept.end - step };
        }
    }
    kept
}

/// Whether `face` shares an edge with `rest`, or has vertices that `rest` leaves room for. In a
/// strip only the `outer` corner is the face's own.
fn belongs(face: [u32; 3], outer: u32, rest: &[u32], step: usize) -> bool {
    let is_own = |corner: u32| step == 3 || corner == outer;
    let fresh = face.iter().filter(|&&corner| is_own(corner) && !rest.contains(&corner)).count();
    let highest = rest.iter().copied().fold(0, u32::max);
    let is_in_line = face.iter().all(|&corner| corner <= highest + fresh as u32);
    // The count of vertices, in the next header, is also one more than the highest index.
    let is_count = fresh == 1 && face.contains(&(highest + 1)) && span(&face).len() > 64;
    let mut own_edges = edges(face).into_iter().filter(|&(from, to)| is_own(from) || is_own(to));
    let others = rest.array_windows::<3>().step_by(step).filter(|other| is_proper(other));
    fresh > 0 && is_in_line && !is_count
        || own_edges.any(|edge| others.clone().any(|&other| edges(other).contains(&edge)))
}

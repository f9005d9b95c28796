//! Index buffers told from the numbers around them, by which numbers they use.

use std::ops::Range;

use super::topology::{MIN_INDICES, is_proper};

/// Cuts `range` at every number that stands apart from the others, which no index does. What is
/// left has fewer numbers, so more of them stand apart: it is cut again, up to `depth` times.
pub(super) fn dense_pieces(values: &[u32], range: Range<usize>, depth: usize) -> Vec<Range<usize>> {
    let part = &values[range.clone()];
    if part.len() < MIN_INDICES {
        return Vec::new();
    }
    let mut clusters = clusters(part);
    if part.iter().all(|value| is_in(&clusters, value)) {
        if clusters.len() == 1 || is_dense(part) {
            return vec![range];
        }
        // Other numbers come in clusters too, but indices are the lowest.
        clusters.truncate(1);
    }
    let pieces = part.split(|value| !is_in(&clusters, value)).scan(range.start, |start, piece| {
        let range = *start..*start + piece.len();
        *start = range.end + 1;
        Some(range)
    });
    pieces.filter(|_| depth > 0).flat_map(|piece| dense_pieces(values, piece, depth - 1)).collect()
}

fn is_in(clusters: &[Range<u32>], value: &u32) -> bool {
    let next = clusters.partition_point(|cluster| cluster.end <= *value);
    clusters.get(next).is_some_and(|cluster| cluster.contains(value))
}

/// The ranges of numbers that are nearly all in `values`, in order.
fn clusters(values: &[u32]) -> Vec<Range<u32>> {
    let span = span(values);
    let used: Vec<u32> = if span.len() <= 8 * values.len() {
        let is_used = usage(values);
        (span.start as u32..)
            .zip(is_used)
            .filter_map(|(value, used)| used.then_some(value))
            .collect()
    } else {
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        sorted
    };
    let close = used.chunk_by(|a, b| b - a <= 3).filter(|close| close.len() >= 8);
    let mut clusters: Vec<_> = close.map(|close| close[0]..close[close.len() - 1] + 1).collect();
    // A few used vertices may lie among unused ones.
    clusters.dedup_by(|next, cluster| {
        let is_near = next.start - cluster.end < 64;
        cluster.end = if is_near { next.end } else { cluster.end };
        is_near
    });
    clusters
}

/// Splits buffers that follow each other directly: the numbering starts again, and the parts on
/// both sides use all their vertices.
pub(super) fn between_restarts(values: &[u32], range: Range<usize>) -> Vec<Range<usize>> {
    let restarts = |&at: &usize| {
        let ahead = &values[at..range.end.min(at + 64)];
        let follows_high = || at >= 3 && values[at - 3..at].iter().all(|&v| v >= 8);
        values[at] < 4
            && ahead
                .first_chunk()
                .is_some_and(|face| is_proper(face) && (span(face).end <= 4 || follows_high()))
            && (0..8).all(|vertex| ahead.contains(&vertex))
    };
    let is_whole = |part: Range<usize>| {
        let part = &values[part];
        // A number on its own is a header's, and no vertex.
        let highest = part.array_windows().map(|&[a, b]| a.min(b)).max().unwrap_or(0) as usize;
        (12..part.len()).contains(&highest)
            && 100 * usage(part).iter().take(highest).filter(|&&used| used).count() > 97 * highest
    };
    let mut cuts: Vec<_> =
        [range.start].into_iter().chain(range.clone().filter(restarts)).collect();
    cuts.dedup_by(|next, cut| *next < *cut + 2 * MIN_INDICES);
    cuts.push(range.end);
    let mut parts: Vec<_> = cuts.array_windows().map(|&[start, end]| start..end).collect();
    parts.dedup_by(|next, part| {
        // A part far longer than the next is taken on trust, which keeps the time linear.
        let is_done = || part.len() > 64 * next.len() || is_whole(part.clone());
        let continues = !(is_whole(next.clone()) && is_done());
        part.end = if continues { next.end } else { part.end };
        continues
    });
    parts
}

/// From the least value to the greatest.
pub(super) fn span(values: &[u32]) -> Range<usize> {
    let (low, high) = values.iter().fold((u32::MAX, 0), |(l, h), &v| (l.min(v), h.max(v)));
    low.min(high) as usize..high as usize + 1
}

/// Whether each number of the values' span is among them.
fn usage(values: &[u32]) -> Vec<bool> {
    let span = span(values);
    let mut is_used = vec![false; span.len()];
    values.iter().for_each(|&value| is_used[value as usize - span.start] = true);
    is_used
}

pub(super) fn distinct(values: &[u32]) -> usize {
    usage(values).into_iter().filter(|&is_used| is_used).count()
}

/// Whether most vertices in the range are used, and none absurdly often.
pub(super) fn is_dense(values: &[u32]) -> bool {
    let span = span(values).len();
    (values.len() / 16..=2 * values.len()).contains(&span) && 10 * distinct(values) >= 6 * span
}

//! The stretches of a file that are records with a position in them.

use std::ops::Range;

use rayon::prelude::*;

use super::Hints;
use super::extent::Profile;
use super::period::{BLOCK, Echoes, is_text};
use super::position::Position;
use super::runs::Run;
use super::sample::{Records, Sample};

/// The bytes that one thread searches. It is fixed, so that the result is the same on any number.
const SLAB: usize = 1 << 22;
/// The records from which a track starts to grow.
const SEED: usize = 96;
/// Fewer records than this show no pattern.
pub(super) const MIN_RECORDS: usize = 8;

/// Blocks in a row that have one stride.
struct Stretch {
    bytes: Range<usize>,
    stride: usize,
}

/// Every track, in the file's order. Each starts at a position, and its ends are rough. One may
/// hold several meshes that have the same layout.
pub(super) fn find(file: &[u8], runs: &[Run], hints: &Hints) -> Vec<Records> {
    let slabs = (0..file.len().div_ceil(SLAB)).into_par_iter();
    let search = |n: usize| search(file, n * SLAB..file.len().min((n + 1) * SLAB), runs, hints);
    let mut tracks: Vec<Records> = slabs.flat_map_iter(search).collect();
    tracks.sort_by_key(|track| track.offset);
    tracks.dedup_by(|next, track| {
        let gap = file.get(track.bytes().end..next.offset).unwrap_or_default();
        let continues = next.stride == track.stride
            && (next.offset - track.offset) % track.stride == 0
            && gap.len() <= 32 * track.stride
            && !gap.chunks(track.stride).any(|record| record.iter().all(|&byte| byte == 0))
            && first_position(file, *track, hints).is_some_and(|position| {
                Profile::learn(file, *track, position)
                    .points(next.at(next.count / 2), MIN_RECORDS / 2)
                    > 0.0
            });
        if continues {
            let end = track.bytes().end.max(next.bytes().end);
            *track = Records::within(track.offset..end, track.stride);
        }
        continues
    });
    tracks
}

/// The track that starts at `offset`.
pub(super) fn at(file: &[u8], offset: usize, hints: &Hints) -> Option<Records> {
    let rest = file.get(offset..)?;
    let measured = [4096, 1024, 512].map(|len| Echoes::of(&rest[..rest.len().min(len)]).stride());
    let stride = hints.stride_for(measured.into_iter().flatten().next())?;
    let count = (rest.len() / stride).min(hints.count.unwrap_or(usize::MAX));
    let seeds =
        [SEED, 24, MIN_RECORDS].map(|seed| Records { offset, stride, count: count.min(seed) });
    let bounds = offset..offset + count * stride;
    let grown = seeds.into_iter().find_map(|seed| grow(file, seed, &bounds, hints));
    let whole = Records { offset, stride, count };
    match (grown, hints.count) {
        (Some(track), None) => Some(Records::within(offset..track.bytes().end, stride)),
        _ => Some(whole).filter(|_| count > 0),
    }
}

fn search(file: &[u8], slab: Range<usize>, runs: &[Run], hints: &Hints) -> Vec<Records> {
    let mut stretches = stretches(file, slab.clone(), runs, hints);
    // The longest have the surest strides, and their tracks take in the doubtful blocks around.
    stretches.sort_by_key(|stretch| std::cmp::Reverse(stretch.bytes.len()));
    let mut is_taken = vec![false; slab.len().div_ceil(BLOCK)];
    let block = |at: usize| (at.clamp(slab.start, slab.end - 1) - slab.start) / BLOCK;
    let mut tracks = Vec::new();
    for Stretch { bytes, stride } in stretches {
        let (mut at, mut skip) = (bytes.start, BLOCK);
        while at < bytes.end {
            let free = (at..bytes.end).step_by(BLOCK).take(SEED * stride / BLOCK + 2);
            let end = at + BLOCK * free.take_while(|&at| !is_taken[block(at)]).count();
            if end == at {
                at += BLOCK;
                continue;
            }
            // The first and last blocks of a stretch may lie partly outside the buffer.
            let margin = ((end - at) / 6).min(BLOCK);
            let seed = Records::within(at + margin..(end - margin).min(file.len()), stride);
            let seed = Records { count: seed.count.max(MIN_RECORDS), ..seed };
            let bounds = free_around(&is_taken, block(at), &slab, file.len());
            let Some(track) = settle(file, seed, &bounds, hints) else {
                (at, skip) = (at + skip, (2 * skip).min(64 * BLOCK));
                continue;
            };
            let Range { start, end } = track.bytes();
            is_taken[block(start + BLOCK / 2)..=block(end.max(start + BLOCK) - BLOCK / 2)]
                .fill(true);
            (at, skip) = (at + BLOCK, BLOCK);
            tracks.push(track);
        }
    }
    tracks
}

/// How far a track from `block` may grow: a little way into the tracks on either side, and into
/// the next slab, so that it is joined to any that continue it.
fn free_around(is_taken: &[bool], block: usize, slab: &Range<usize>, len: usize) -> Range<usize> {
    let start = is_taken[..block].iter().rposition(|&taken| taken).map_or(0, |at| at + 1);
    let free = is_taken[block..].iter().position(|&taken| taken).unwrap_or(is_taken.len() - block);
    let (start, end) = (slab.start + start * BLOCK, slab.start + (block + free) * BLOCK);
    start.saturating_sub(2 * BLOCK)..len.min(end + 2 * BLOCK)
}

fn stretches(file: &[u8], slab: Range<usize>, runs: &[Run], hints: &Hints) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut previous: Option<Echoes> = None;
    for at in slab.step_by(BLOCK) {
        let run = runs.partition_point(|run| run.offset <= at + BLOCK / 2).checked_sub(1);
        let is_indices = run.is_some_and(|run| runs[run].bytes().contains(&(at + BLOCK / 2)));
        if is_indices || is_text(&file[at..file.len().min(at + BLOCK)]) {
            previous = None;
            continue;
        }
        let echoes = Echoes::of_block(&file[at..]);
        let both = previous.replace(echoes.clone()).unwrap_or(echoes.clone()).plus(&echoes);
        let Some(stride) = hints.stride_for(both.stride()) else { continue };
        match stretches.last_mut() {
            Some(last) if last.stride == stride && last.bytes.end + BLOCK >= at => {
                last.bytes.end = at + BLOCK;
            }
            _ => stretches.push(Stretch { bytes: at..at + BLOCK, stride }),
        }
    }
    stretches
}

/// Grows a track, and again if all of it shows another stride than its seed did.
fn settle(file: &[u8], seed: Records, bounds: &Range<usize>, hints: &Hints) -> Option<Records> {
    let mut track = grow(file, seed, bounds, hints)?;
    let echoes = Echoes::of(&file[track.bytes()]);
    let score =
        |records| first_position(file, records, hints).map_or(f32::MIN, |position| position.score);
    // A multiple of the true stride gives positions that are as good, so a longer one must do
    // better. Vectors of one kind, such as positions and normals, echo each other.
    let measured = [echoes.stride(), echoes.faint_stride()].into_iter().flatten();
    let multiples = [2, 3].map(|n| n * track.stride).into_iter().filter(|_| seed.stride == 12);
    for (stride, margin) in measured.map(|s| (s, 0.5)).chain(multiples.map(|s| (s, 1.5))) {
        let stride = hints.stride_for(Some(stride)).filter(|&stride| stride != track.stride);
        let Some(other) = stride.map(|stride| Records::within(track.bytes(), stride)) else {
            continue;
        };
        if score(other) > score(track) + if other.stride < track.stride { -1.5 } else { margin } {
            track = grow(file, other, bounds, hints).unwrap_or(track);
        }
    }
    Some(track)
}

fn first_position(file: &[u8], records: Records, hints: &Hints) -> Option<Position> {
    Position::all(&Sample::of(file, records), hints.position_type()).first().copied()
}

/// The records around `seed` that are like it.
fn grow(file: &[u8], seed: Records, bounds: &Range<usize>, hints: &Hints) -> Option<Records> {
    let (mut found, mut is_doubtful) = (None, true);
    // What holds in a corner of a mesh may not hold all over, so learn again from what was found.
    for _ in 0..3 {
        let known = found.unwrap_or(seed);
        let position = first_position(file, known, hints).filter(|position| position.score > 0.75);
        // A poor reading asks so little that it grows over anything, real meshes included.
        let Some(position) = position else { return found.filter(|_| !is_doubtful) };
        is_doubtful = position.score < 3.0;
        let offset = file.len().min(known.at(known.count / 2) + position.offset);
        let middle = Records { offset, count: 0, ..known };
        let (track, _) = Profile::learn(file, known, position).grow(middle, bounds);
        if track.count < MIN_RECORDS {
            break;
        }
        found = Some(track);
        if track.count <= known.count + known.count / 2 {
            break;
        }
    }
    found
}

//! The further streams that follow a mesh's positions.

use std::ops::Range;

use fvf::{ElementType, Usage};

use super::Reason;
use super::draft::Draft;
use super::naming::Names;
use super::period::Echoes;
use super::sample::{Records, Sample, best, is_close, share, word_at};

/// The most streams that a mesh is given.
const MAX_STREAMS: usize = 6;
/// The most padding between two streams.
const MAX_PADDING: usize = 4096;

/// Adds the streams that come straight after the positions, until the mesh has normals and texture
/// coordinates. `is_free` says whether some bytes are
/// still nobody's.
pub(super) fn attach(file: &[u8], draft: &mut Draft, is_free: impl Fn(Range<usize>) -> bool) {
    if draft.faces.is_empty() {
        return;
    }
    let (points, mut last) = (draft.points(file), draft.piece.records);
    for stream in 1..MAX_STREAMS as u16 {
        if draft.names.has(Usage::Normal) && draft.names.has(Usage::TexCoord) {
            break;
        }
        let name = |records: Records| {
            let sample = Sample::of_faces(file, records, &draft.faces);
            let mut names = Names { opaque: 0, ..draft.names.clone() };
            names.add_stream(stream, &sample, &points, None);
            let has_new_normal = names.agreement > draft.names.agreement.max(0.6);
            let alike =
                |renumber: fn(usize) -> usize| likeness(file, records, &draft.faces, renumber);
            let own = alike(|vertex| vertex);
            let is_sharp = own - alike(|vertex| vertex + 1) > 0.03;
            // On a regular grid nothing is sharp. Pairs of floats are rare enough to do without.
            let is_pair = names.elements.last().is_some_and(|last| last.ty == ElementType::Float2);
            let is_smooth = own - alike(|vertex| vertex.wrapping_mul(7919)) > 0.1;
            let is_named =
                names.opaque == 0 && names.has(Usage::Normal) == draft.names.has(Usage::Normal);
            let is_sound = has_new_normal
                || is_named && is_smooth && (is_sharp || is_pair && records.stride == 8);
            is_sound.then_some((records, own + names.agreement, names))
        };
        let places = places(file, last).filter(|records| is_free(records.bytes()));
        let Some((records, _, names)) = best(places.filter_map(name), |found| found.1) else {
            break;
        };
        draft.score += 4.0 * (names.agreement - draft.names.agreement);
        draft.names = Names { opaque: draft.names.opaque + names.opaque, ..names };
        draft.names.reasons.push(Reason::Stream { offset: records.offset });
        draft.streams.push(records);
        last = records;
    }
}

/// Where a stream could be that follows `last`: directly, aligned, or after zeros.
fn places(file: &[u8], last: Records) -> impl Iterator<Item = Records> {
    let (end, count) = (last.bytes().end, last.count);
    let padding = file.get(end..).unwrap_or_default().iter().take(MAX_PADDING);
    let zeros = padding.take_while(|&&byte| byte == 0).count();
    let mut offsets = vec![end, end.next_multiple_of(16), end + zeros / 4 * 4];
    offsets.retain(|&offset| offset <= end + zeros);
    offsets.sort_unstable();
    offsets.dedup();
    offsets.into_iter().flat_map(move |offset| {
        // Even the narrowest stream is this long, so what comes after it cannot mislead.
        let echoes = Echoes::of(file.get(offset..offset + 4 * count).unwrap_or_default());
        let mut strides = vec![4, 8, 12];
        strides.extend(echoes.stride().into_iter().chain(echoes.faint_stride()));
        strides.sort_unstable();
        strides.dedup();
        let places = strides.into_iter().map(move |stride| Records { offset, stride, count });
        places.filter(|records| records.bytes().end <= file.len())
    })
}

/// The share of bytes that are alike at the two ends of an edge, with the vertices renumbered.
fn likeness(
    file: &[u8],
    records: Records,
    faces: &[[u32; 3]],
    renumber: fn(usize) -> usize,
) -> f32 {
    let edges = faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c]]);
    share(edges.flat_map(|ends| {
        let [a, b] = ends.map(|end| records.at(renumber(end as usize) % records.count));
        (0..records.stride).step_by(4).flat_map(move |at| {
            let (a, b) = (word_at(file, a + at), word_at(file, b + at));
            [1, 2, 3].map(|byte| is_close(a[byte], b[byte]))
        })
    }))
}

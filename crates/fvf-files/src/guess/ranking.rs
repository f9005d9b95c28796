//! From drafts that may compete for bytes to candidates that do not.

use std::collections::BTreeMap;
use std::ops::Range;

use fvf::Layout;
use fvf::draw::Primitive;
use rayon::prelude::*;

use super::draft::Draft;
use super::runs::Run;
use super::sample::Records;
use super::stored::{self, Declarations};
use super::{Candidate, FoundIndices, FoundStream, Hints, Reason, streams};

/// The candidates among `drafts`, best first. `has_runs` is whether the runs are in `file`.
pub(super) fn rank(
    file: &[u8],
    mut drafts: Vec<Draft>,
    runs: &[Run],
    has_runs: bool,
    hints: &Hints,
) -> Vec<Candidate> {
    drafts.retain_mut(|draft| obey(file, draft, runs, hints));
    share_out(&mut drafts, runs.len());
    drafts.sort_by(|a, b| weight(b).total_cmp(&weight(a)));

    if hints.index_offset.is_some() {
        // Indices that are given are laid over every buffer, and belong to one.
        drafts.truncate(1);
    }

    // A stream of normals also makes short edges, so it may pass for a second mesh with the same
    // indices. The best mesh for each run therefore takes its bytes and its streams first.
    let mut best_scores = vec![f32::MIN; runs.len()];
    for (draft, &run) in drafts.iter().flat_map(|d| d.piece.runs.first().map(|run| (d, run))) {
        best_scores[run] = draft.score.max(best_scores[run]);
    }
    let is_sure = |draft: &Draft| {
        draft.piece.runs.first().is_some_and(|&run| draft.score > best_scores[run] - 1.0)
    };
    let (mut claims, mut kept) = (Claims::default(), Vec::new());
    for goes_first in [true, false] {
        let first = kept.len();
        for draft in drafts.extract_if(.., |draft| is_sure(draft) == goes_first) {
            // Several runs may each draw part of one buffer.
            let records = draft.piece.records;
            let lowest = draft.piece.runs.first().map_or(0, |&run| runs[run].vertices.start);
            if claims.take(records.at(lowest)..records.bytes().end) {
                let own = draft.piece.runs.first().filter(|_| has_runs);
                own.into_iter().for_each(|&run| _ = claims.take(runs[run].bytes()));
                kept.push(draft);
            }
        }
        if hints.layout.is_none() {
            let attach = |draft| streams::attach(file, draft, |bytes| claims.is_free(&bytes));
            kept[first..].par_iter_mut().for_each(attach);
        }
        kept[first..]
            .iter()
            .flat_map(|draft| &draft.streams)
            .for_each(|s| _ = claims.take(s.bytes()));
    }

    let declarations = Declarations::find(if kept.is_empty() { &[] } else { file });
    let finish = |draft| finish(file, draft, runs, &declarations, hints);
    let mut candidates: Vec<_> = kept.into_par_iter().map(finish).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates
}

/// A large mesh is less likely to be an accident, and more likely to be the one that is wanted.
fn weight(draft: &Draft) -> f32 {
    draft.score + 0.5 * (draft.piece.records.count.max(1) as f32).log2()
}

/// Gives a draft the count that was hinted, and says whether it is worth showing.
fn obey(file: &[u8], draft: &mut Draft, runs: &[Run], hints: &Hints) -> bool {
    let records = &mut draft.piece.records;
    if let Some(count) = hints.count {
        let is_near = hints.offset.is_some()
            || (count / 2..=count.saturating_mul(2)).contains(&records.count);
        if !is_near || count > (file.len() - records.offset) / records.stride {
            return false;
        }
        records.count = count;
        draft.piece.runs.retain(|&run| runs[run].vertices.end <= count);
        if draft.piece.runs.is_empty()
            && draft.faces.as_flattened().iter().any(|&v| v as usize >= count)
        {
            draft.faces.clear();
            draft.primitive = hints.primitive.unwrap_or(Primitive::PointList);
        }
    }
    let needs_indices = hints.index_offset.or(hints.index_count).is_some();
    let fills_stride =
        |layout: &Layout| hints.stride.unwrap_or(layout.vertex_size(0)) == records.stride;
    let is_as_told = hints.layout.as_ref().is_some_and(fills_stride) && records.count >= 24;
    let is_wanted = match hints.offset {
        Some(offset) => records.offset == offset,
        None => draft.is_credible() || is_as_told && draft.score > 1.0,
    };
    is_wanted && !(needs_indices && draft.piece.runs.is_empty())
}

/// Leaves each draft one run. Copies of a mesh get their copies of its indices in the file's order.
fn share_out(drafts: &mut [Draft], runs: usize) {
    let mut is_used = vec![false; runs];
    for fitting in drafts.iter_mut().map(|draft| &mut draft.piece.runs) {
        if let Some(&run) = fitting.iter().find(|&&run| !is_used[run]).or(fitting.first()) {
            is_used[run] = true;
            *fitting = vec![run];
        }
    }
}

fn finish(
    file: &[u8],
    draft: Draft,
    runs: &[Run],
    declarations: &Declarations,
    hints: &Hints,
) -> Candidate {
    let (records, mut score) = (draft.piece.records, weight(&draft));
    let (mut layout, mut reasons) = (draft.names.layout(), draft.names.reasons);
    let is_searched = hints.layout.is_none() && draft.streams.is_empty();
    let found = is_searched.then(|| declarations.layout_for(file, records, &layout)).flatten();
    let (stored_layout, reason) = found.unzip();
    for reason in reason.into_iter().chain(stored::count(file, records)) {
        reasons.push(reason);
        score += 1.0;
    }
    layout = hints.layout.clone().or(stored_layout).unwrap_or(layout);
    reasons.extend(hints.offset.map(|_| Reason::Hinted));

    let stream = |&Records { offset, stride, .. }| FoundStream { offset, stride };
    let indices = draft.piece.runs.first().map(|&run| {
        let Run { offset, count, ty, .. } = runs[run];
        FoundIndices { offset, count, ty, base_vertex: hints.base_vertex }
    });
    let streams = [&records].into_iter().chain(&draft.streams).map(stream).collect();
    Candidate {
        layout,
        streams,
        count: records.count,
        primitive: draft.primitive,
        indices,
        score,
        reasons,
    }
}

/// The bytes that belong to some mesh: the end of each range, by its start.
#[derive(Default)]
struct Claims(BTreeMap<usize, usize>);

impl Claims {
    /// Whether others have less than a quarter of `bytes`. The ends of neighbours may overlap.
    fn is_free(&self, bytes: &Range<usize>) -> bool {
        let earlier = self.0.range(..bytes.end).rev().take_while(|&(_, &end)| end > bytes.start);
        let shared = earlier.map(|(&start, &end)| end.min(bytes.end) - start.max(bytes.start));
        4 * shared.sum::<usize>() < bytes.len()
    }

    /// Takes `bytes` if they are free.
    fn take(&mut self, bytes: Range<usize>) -> bool {
        let is_taken = self.is_free(&bytes);
        if is_taken {
            self.0.insert(bytes.start, bytes.end);
        }
        is_taken
    }
}

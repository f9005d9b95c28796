//! From a track to the meshes in it.

use fvf::draw::Primitive;
use fvf::{ElementType, Usage};
use glam::Vec3;

use super::extent::{Extent, Profile};
use super::naming::Names;
use super::pairing::{Cloud, Piece, Runs};
use super::position::Position;
use super::sample::{Records, Sample, best};
use super::tracks::MIN_RECORDS;
use super::{Hints, Reason, unindexed};

/// A mesh whose position stream is settled.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) piece: Piece,
    /// The offset and type of the position within a record.
    pub(super) position: (usize, ElementType),
    pub(super) names: Names,
    pub(super) primitive: Primitive,
    /// Some of the triangles, if there are any.
    pub(super) faces: Vec<[u32; 3]>,
    /// The streams after the first.
    pub(super) streams: Vec<Records>,
    /// The weight of the evidence that this is a mesh.
    pub(super) score: f32,
}

/// The meshes in `track`, by whichever reading of its positions makes the most sense.
pub(super) fn all(file: &[u8], track: Records, runs: &Runs<'_>, hints: &Hints) -> Vec<Draft> {
    let sample = Sample::of(file, track);
    let mut positions = Position::all(&sample, hints.position_type());
    if let (Some(_), Some(element)) = (hints.offset, hints.position()) {
        positions = vec![Position { offset: element.offset.into(), ty: element.ty, score: 3.0 }];
    }
    let close = positions.first().map_or(0.0, |best| best.score - 3.0);
    let mut readings: Vec<_> = (positions.into_iter().take(5).filter(|p| p.score >= close))
        .filter_map(|position| {
            let profile = Profile::learn(file, track, position);
            let extent = extent(&profile, track, position, hints)?;
            let score = position.score - (extent.regret / 4.0).min(2.0);
            Some((profile, extent, position.ty, score))
        })
        .collect();
    readings.sort_by(|a, b| b.3.total_cmp(&a.3));
    let close = readings.first().map_or(0.0, |best| best.3 - 2.0);

    let drafts = readings.iter().take(3).filter(|reading| reading.3 >= close);
    let drafts = drafts.filter_map(|(profile, extent, ty, score)| {
        let pieces = Cloud::new(file, profile, *extent, *ty, hints.offset.is_some())?.pieces(runs);
        let draft = |mut piece: Piece| {
            // Only now is it settled which positions are the first and the last.
            let positions = Records { offset: piece.records.offset + extent.lead, ..piece.records };
            let is_open = hints.offset.is_none() && hints.layout.is_none();
            let lead = is_open.then(|| profile.lead_of(positions)).flatten().unwrap_or(extent.lead);
            piece.records.offset = positions.offset - lead;
            Draft::new(file, piece, (lead, *ty), *score, runs, hints)
        };
        Some(pieces.into_iter().map(draft).collect::<Vec<_>>())
    });
    let merit = |drafts: &Vec<Draft>| {
        let counts = drafts.iter().map(|draft| draft.piece.records.count as f32);
        let weighted = drafts.iter().zip(counts.clone()).map(|(draft, count)| draft.score * count);
        weighted.sum::<f32>() / counts.sum::<f32>().max(track.count as f32)
    };
    best(drafts, merit).unwrap_or_default()
}

fn extent(
    profile: &Profile<'_>,
    track: Records,
    position: Position,
    hints: &Hints,
) -> Option<Extent> {
    let lead = hints.position().map(|element| element.offset.into());
    let extent = match hints.offset {
        Some(_) => {
            let lead = position.offset;
            Extent {
                records: track,
                lead,
                regret: if lead.is_multiple_of(4) { 0.0 } else { f32::MAX },
            }
        }
        None => profile.fit(track, lead).filter(|fit| fit.records.count >= MIN_RECORDS)?,
    };
    (extent.lead + position.ty.size() <= track.stride).then_some(extent)
}

impl Draft {
    fn new(
        file: &[u8],
        mut piece: Piece,
        position: (usize, ElementType),
        position_score: f32,
        runs: &Runs<'_>,
        hints: &Hints,
    ) -> Self {
        let (records, mut names) = (piece.records, Names::default());
        let mut score = 0.5 * position_score - f32::from(position.0 > 0);
        let (primitive, faces) = if let Some(&run) = piece.runs.first() {
            let run = &runs.all[run];
            if piece.is_exact {
                names.reasons.push(Reason::IndicesMatchCount);
            }
            if piece.shortness >= 1.0 {
                names.reasons.push(Reason::ShortEdges { ratio: piece.shortness.exp2() });
            }
            score += 2.0 + 2.0 * f32::from(piece.is_exact) + piece.shortness.min(4.0);
            (run.primitive, run.faces.clone())
        } else {
            let primitive = hints.primitive.unwrap_or(if piece.is_list {
                Primitive::TriangleList
            } else {
                Primitive::PointList
            });
            if piece.is_list && primitive == Primitive::TriangleList {
                names.reasons.push(Reason::CornersRepeat);
                score += 3.0;
                piece.records.count -= records.count % 3;
            }
            (primitive, unindexed::faces(primitive, records.count))
        };
        let mut draft =
            Self { piece, position, names, primitive, faces, streams: Vec::new(), score };
        let sample = Sample::of_faces(file, records, &draft.faces);
        draft.names.add_stream(0, &sample, &draft.points(file), Some(position));
        draft.score += 4.0 * draft.names.agreement + f32::from(draft.names.has(Usage::Normal));
        draft
    }

    /// The positions of the rows of any [`Sample::of_faces`] of this mesh.
    pub(super) fn points(&self, file: &[u8]) -> Vec<Vec3> {
        let (offset, ty) = self.position;
        Sample::of_faces(file, self.piece.records, &self.faces).points(offset, ty)
    }

    /// Whether there is more to it than numbers that change smoothly, as animations also do.
    pub(super) fn is_credible(&self) -> bool {
        let count = self.piece.records.count;
        let is_drawn = !self.piece.runs.is_empty() || count >= 24 && !self.faces.is_empty();
        is_drawn && self.score >= 4.5
            || count >= 24 && self.names.agreement > 0.4 && self.score >= 5.0
    }
}

//! Where a vertex buffer starts and ends.
//!
//! What holds for the records in the middle (these words are floats, that vector has unit length)
//! stops holding at the ends. Each word is given points for or against, and the buffer is the
//! stretch with the most.

use std::ops::Range;

use super::direction::{Direction, Fit};
use super::habit::Habit;
use super::period::is_text;
use super::position::Position;
use super::sample::{
    Records, Sample, best, is_close, is_ordinary_float, mean, share, spread, word_at,
};

/// How far the points may fall below their peak before the search for more records ends.
const PATIENCE: f32 = 100.0;
/// The records that are passed at a time where all is well.
const LEAP: usize = 6;
/// The points that a layout gets for starting with its position, as nearly all do.
const LEAD_PRIOR: f32 = 5.0;

/// What one word of a record is known to hold.
#[derive(Clone, Copy)]
enum Column {
    /// A float, whose magnitude has so far been below these bits.
    Float { largest: u32 },
    /// The z and w of a 16-bit position, with the one value that w has.
    FixedW([u8; 2]),
    /// Padding that is always zero.
    Blank,
    /// Anything else, with how often each byte is close to its neighbour's.
    Other { steadiness: [f32; 4] },
}

/// What the records of one buffer have in common.
pub(super) struct Profile<'a> {
    file: &'a [u8],
    stride: usize,
    /// Where one of the positions is in the file.
    anchor: usize,
    position_size: usize,
    /// From the position on.
    columns: Vec<Column>,
    /// With offsets from the position. The first is the likeliest normal.
    directions: Vec<Direction>,
}

/// The records that fit a [`Profile`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) records: Records,
    /// The bytes of a record before its position.
    pub(super) lead: usize,
    /// How many points better the ends would fit if the position did not start a record.
    pub(super) regret: f32,
}

impl<'a> Profile<'a> {
    /// Learns from `records`, within which `position` has its offset.
    pub(super) fn learn(file: &'a [u8], records: Records, position: Position) -> Self {
        let Records { stride, count, .. } = records;
        let (anchor, position_size) = (records.offset + position.offset, position.ty.size());
        let count = count - usize::from(count > 1 && position.offset > 0);
        let sample = Sample::of(file, Records { offset: anchor, stride, count });
        let column = |at: usize| {
            let middle = sample.words(at).nth(sample.len() / 2).unwrap_or_default();
            let has_fixed_w = || share(sample.words(at).map(|word| word[2..] == middle[2..])) > 0.9;
            let is_packed = at < position_size && position_size < 12;
            if at == 4 && position_size == 8 && has_fixed_w() {
                Column::FixedW([middle[2], middle[3]])
            } else if sample.words(at).all(|word| word == [0; 4]) {
                Column::Blank
            } else if !is_packed && sample.is_float(at) {
                let floats = sample.words(at).filter(|&word| is_ordinary_float(word));
                Column::Float { largest: floats.map(magnitude).fold(0, u32::max) }
            } else {
                Column::Other { steadiness: [0, 1, 2, 3].map(|n| sample.steadiness(at + n)) }
            }
        };
        let columns = (0..stride).step_by(4).map(column).collect();
        let mut directions = Direction::all(&sample, (position_size..stride).step_by(4));
        directions.retain(|direction| direction.bytes().end <= stride && direction.variety() > 0.1);
        let points = sample.points(0, position.ty);
        let rank =
            |d: &Direction| (1e3 * (d.agreement(&points, false) + 0.3 * d.fullness())) as i32;
        directions.sort_by_cached_key(|direction| -rank(direction));
        let directions = Direction::disjoint(directions);
        Self { file, stride, anchor, position_size, columns, directions }
    }

    /// Whether `records` are more of the buffer, although no index names them. If other data could
    /// pass for them, they must be few and fit as well as those before them.
    pub(super) fn vouches_for(&self, records: Records, after: Records) -> bool {
        let mean = |records: Records| {
            let picked = spread(records.count, 24, 1).map(|n| self.points(records.at(n), 1));
            mean(picked)
        };
        match self.is_strict() {
            true => 2 * records.count < after.count,
            false => {
                32 * records.count < after.count
                    && records.count > 2
                    && mean(records) > 0.8 * mean(after)
            }
        }
    }

    /// Whether it asks so much of a record that other data cannot pass for one.
    fn is_strict(&self) -> bool {
        !self.directions.is_empty()
            || matches!(self.columns.get(1), Some(Column::FixedW(w)) if *w != [0; 2])
    }

    /// The points of the word at `at`, which is `offset` bytes after a position.
    fn word(&self, at: usize, offset: usize) -> f32 {
        if at >= self.file.len() {
            return -30.0;
        }
        let word = word_at(self.file, at);
        let direction = self.directions.iter().position(|direction| direction.offset == offset);
        let unit = direction.map_or(0.0, |n| match self.directions[n].fit_of(&self.file[at..]) {
            Fit::Unit => 8.0,
            Fit::Wrong if n == 0 => -8.0 - 3.0 * self.columns.len() as f32,
            Fit::Wrong | Fit::Missing => -3.0,
        });
        unit + match self.columns[offset / 4] {
            Column::FixedW(w) if word[2..] != w => -30.0,
            // Padding is far more often zero than a vertex is.
            _ if word == [0; 4] => -0.5,
            Column::FixedW(_) => 8.0,
            Column::Blank => -3.0,
            Column::Float { .. } if !is_ordinary_float(word) => -10.0,
            // Adding to the bits multiplies: this is four times the largest.
            Column::Float { largest } if magnitude(word) > largest + (2 << 23) => -2.0,
            // A 4096th of it. Digits read as floats are that small, and so is a rounded zero.
            Column::Float { largest } if magnitude(word) + (12 << 23) < largest => -1.0,
            Column::Float { .. } => 3.0,
            Column::Other { steadiness } => {
                let inward =
                    if at < self.anchor { at + self.stride } else { at.wrapping_sub(self.stride) };
                let neighbour = word_at(self.file, inward);
                let points = |n: usize| match (steadiness[n], is_close(word[n], neighbour[n])) {
                    (0.97.., true) => 1.25,
                    (0.97.., false) => -2.5,
                    (0.5.., true) => 1.0,
                    (0.5.., false) => -0.5,
                    _ => 0.0,
                };
                (0..4).map(points).sum()
            }
        }
    }

    /// The points of `count` records from `offset`.
    pub(super) fn points(&self, offset: usize, count: usize) -> f32 {
        let stride = self.stride;
        let first = (offset + stride - self.anchor % stride) % stride;
        let record = |start: usize| {
            let before = (first..stride).step_by(4).map(|at| self.word(start + at - first, at));
            let after = (0..first).step_by(4).map(|at| self.word(start + stride - first + at, at));
            before.chain(after).sum::<f32>()
        };
        (0..count).map(|n| record(offset + n * stride)).sum()
    }

    /// How many of up to `limit` records belong, and their points.
    fn reach(&self, limit: usize, offset_of: impl Fn(usize) -> usize) -> (usize, f32) {
        let points = |n: usize| {
            let record = &self.file[offset_of(n)..][..self.stride];
            let is_foreign =
                record.iter().all(|&byte| byte == 0) || self.stride >= 16 && is_text(record);
            if is_foreign { -0.6 * PATIENCE } else { self.points(offset_of(n), 1) }
        };
        let (mut peak, mut sum, mut next) = ((0, 0.0), 0.0, 0);
        while next < limit && sum >= peak.1 - PATIENCE && next <= peak.0 + 16 {
            // Deep in a buffer, a record that fits speaks for the few before it.
            let leaps = next == peak.0 && next > 96 && next + LEAP <= limit;
            let leap = leaps.then(|| points(next + LEAP - 1)).filter(|&points| points > 4.0);
            sum += leap.unwrap_or_else(|| points(next));
            next += if leap.is_some() { LEAP } else { 1 };
            if sum > peak.1 {
                peak = (next, sum);
            }
        }
        peak
    }

    /// How many of the records at `offsets`, from one end inwards, are better left out. A track
    /// that grew from beside a mesh has some.
    fn misfits(&self, offsets: impl Iterator<Item = usize>) -> usize {
        let (mut trough, mut sum) = ((0, 0.0), 0.0);
        for (n, offset) in offsets.enumerate() {
            sum += self.points(offset, 1);
            if sum < trough.1 {
                trough = (n + 1, sum);
            } else if sum > trough.1 + 4.0 * PATIENCE || n > trough.0 + 64 {
                break;
            }
        }
        trough.0
    }

    /// Widens `core` to all that fits within `bounds`, and gives the points that it gained.
    pub(super) fn grow(&self, core: Records, bounds: &Range<usize>) -> (Records, f32) {
        let (Range { start, end }, stride) = (core.bytes(), self.stride);
        let room = [start.saturating_sub(bounds.start), bounds.end.saturating_sub(end)];
        let (before, first) = self.reach(room[0] / stride, |n| start - (n + 1) * stride);
        let (after, second) = self.reach(room[1] / stride, |n| end + n * stride);
        let bytes = start - before * stride..end + after * stride;
        (Records::within(bytes, stride), first + second)
    }

    /// The exact ends of a buffer that is known to within a few records. `lead` fixes the bytes
    /// before the position.
    pub(super) fn fit(&self, rough: Records, lead: Option<usize>) -> Option<Extent> {
        let stride = self.stride;
        let margin = (rough.count / 3).clamp(1, 6);
        let positions = Records { offset: self.anchor, ..rough };
        let first = self.misfits((0..rough.count / 2).map(|n| positions.at(n))) + margin;
        let last =
            self.misfits((rough.count / 2..rough.count).rev().map(|n| positions.at(n))) + margin;
        let (inner, count) = (positions.at(first), rough.count.saturating_sub(first + last));
        let near = rough.offset.saturating_sub(64 * stride)
            ..self.file.len().min(rough.at(rough.count + 64));
        let with_lead = |lead: usize| {
            let core = Records { offset: inner.checked_sub(lead)?, stride, count };
            (core.bytes().end <= self.file.len()).then_some(())?;
            let (records, points) = self.grow(core, &near);
            Some((records, lead, points + self.lead_gain(Records { offset: inner, ..core }, lead)))
        };
        let fits: Vec<_> = self.leads(lead).filter_map(with_lead).collect();
        let most = fits.iter().map(|fit| fit.2).fold(f32::MIN, f32::max);
        let &(records, lead, _) =
            best(&fits, |fit| fit.2 + if fit.1 == 0 { 2.0 * LEAD_PRIOR } else { 0.0 })?;
        let regret = most - fits[0].2 + self.spill(records, lead);
        Some(Extent { records, lead, regret })
    }

    /// The points of the words just before `records` that would fit as the end of one more. They
    /// are the sign of a position that is read some words late.
    fn spill(&self, records: Records, lead: usize) -> f32 {
        let backs = (4..self.stride.min(records.offset + 1)).step_by(4).take(2);
        let word =
            |back| self.word(records.offset - back, (2 * self.stride - lead - back) % self.stride);
        backs.map(word).take_while(|&points| points > 0.0).sum()
    }

    /// The lead of a buffer whose `positions` are known exactly. The bytes in doubt lie either
    /// before the first position or after the last, and each of them is weighed in both places.
    pub(super) fn lead_of(&self, positions: Records) -> Option<usize> {
        let (Range { start, end }, stride) = (positions.bytes(), self.stride);
        let inner = Records { count: positions.count.saturating_sub(1), ..positions };
        let sample = Sample::of(self.file, inner);
        let mut gain = 0.0;
        let leads = self.leads(None).take_while(|&lead| lead <= start).map(|lead| {
            if lead > 0 {
                let habits = [0, 1, 2, 3].map(|n| Habit::learn(&sample, stride - lead + n));
                let evidence = |at: usize, neighbour: usize| {
                    let (word, other) = (word_at(self.file, at), word_at(self.file, neighbour));
                    let bytes = (0..4).map(|n| habits[n].evidence(word[n], other[n]));
                    bytes.sum::<f32>() + 0.5 * self.word(at, stride - lead)
                };
                let (head, tail) = (start - lead, end - lead);
                gain += evidence(head, head + stride) - evidence(tail, tail.saturating_sub(stride));
            }
            (lead, gain + if lead == 0 { LEAD_PRIOR } else { 0.0 })
        });
        let fits = leads.filter(|(lead, _)| end - lead <= self.file.len());
        best(fits, |&(_, gain)| gain).map(|(lead, _)| lead)
    }

    fn leads(&self, given: Option<usize>) -> impl Iterator<Item = usize> {
        given.map_or(0..=self.stride - self.position_size, |lead| lead..=lead).step_by(4)
    }

    /// What records that start at `positions` gain by starting `lead` bytes earlier.
    fn lead_gain(&self, positions: Records, lead: usize) -> f32 {
        let Range { start, end } = positions.bytes();
        let word = |end: usize, back: usize| self.word(end - back, self.stride - back);
        (4..=lead).step_by(4).map(|back| word(start, back) - word(end, back)).sum()
    }
}

fn magnitude(word: [u8; 4]) -> u32 {
    u32::from_le_bytes(word) & (u32::MAX >> 1)
}

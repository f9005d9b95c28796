//! A few records, copied out to be tried as one type after another.

use std::ops::Range;

use fvf::ElementType;
use fvf::codec::{Attribute, Stream};
use glam::{Vec3, Vec4};

/// The most rows that are taken from a buffer.
const ROWS: usize = 192;
/// Rows are taken in runs of this many, so that most follow their neighbour in the mesh.
const RUN: usize = 24;

/// Records in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Records {
    pub(super) offset: usize,
    pub(super) stride: usize,
    pub(super) count: usize,
}

impl Records {
    /// The whole records in `bytes`.
    pub(super) fn within(bytes: Range<usize>, stride: usize) -> Self {
        Self { offset: bytes.start, stride, count: bytes.len() / stride }
    }

    /// Where a record starts.
    pub(super) fn at(&self, record: usize) -> usize {
        self.offset + record * self.stride
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.offset..self.at(self.count)
    }
}

/// Up to `limit` numbers below `count`, in evenly spaced runs of `run`. They keep away from the
/// ends, which are the least sure.
pub(super) fn spread(count: usize, limit: usize, run: usize) -> impl Iterator<Item = usize> {
    let (runs, skipped) = (limit.div_ceil(run), count.saturating_sub(limit));
    (0..count.min(limit)).map(move |n| n + (2 * (n / run) + 1) * skipped / (2 * runs))
}

/// Rows of bytes, each of which starts with one record.
pub(super) struct Sample {
    bytes: Vec<u8>,
    width: usize,
    pub(super) stride: usize,
    /// Whether each three rows are the corners of a triangle.
    pub(super) has_faces: bool,
}

impl Sample {
    /// Some of `records`, in their order.
    pub(super) fn of(file: &[u8], records: Records) -> Self {
        Self::gather(file, records, spread(records.count, ROWS, RUN), false)
    }

    /// The corners of `faces`, or some records in order if there are no faces.
    pub(super) fn of_faces(file: &[u8], records: Records, faces: &[[u32; 3]]) -> Self {
        if faces.is_empty() {
            return Self::of(file, records);
        }
        Self::gather(file, records, faces.as_flattened().iter().map(|&v| v as usize), true)
    }

    fn gather(
        file: &[u8],
        records: Records,
        rows: impl Iterator<Item = usize>,
        has_faces: bool,
    ) -> Self {
        // Where a record starts is not yet known, so an element may reach into the next.
        let width = records.stride + ElementType::Float4.size();
        let mut bytes = Vec::with_capacity(rows.size_hint().0 * width);
        for row in rows {
            let rest = file.get(records.at(row)..).unwrap_or_default();
            let end = bytes.len() + width;
            bytes.extend_from_slice(&rest[..rest.len().min(width)]);
            bytes.resize(end, 0);
        }
        Self { bytes, width, stride: records.stride, has_faces }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    /// The element of type `ty` at `offset` in each row.
    pub(super) fn read(&self, offset: usize, ty: ElementType) -> Vec<Vec4> {
        let stream = Stream::new(self.bytes.get(offset..).unwrap_or_default(), self.width);
        let values = Attribute::new(stream, ty, self.len()).map(|values| values.to_vec::<4>());
        values.unwrap_or_default().into_iter().map(Vec4::from).collect()
    }

    /// [`read`](Self::read) without w.
    pub(super) fn points(&self, offset: usize, ty: ElementType) -> Vec<Vec3> {
        self.read(offset, ty).into_iter().map(Vec4::truncate).collect()
    }

    /// The element of type `ty` at `offset` in the middle row.
    pub(super) fn middle(&self, offset: usize, ty: ElementType) -> Option<Vec4> {
        value_at(self.bytes.get(self.len() / 2 * self.width + offset..)?, ty)
    }

    /// A few rows from `offset` on, which are enough to turn down most readings.
    pub(super) fn glance(&self, offset: usize) -> impl Iterator<Item = &[u8]> {
        spread(self.len(), 8, 1).map(move |row| &self.bytes[row * self.width + offset..])
    }

    /// The four bytes at `offset` in each row.
    pub(super) fn words(&self, offset: usize) -> impl Iterator<Item = [u8; 4]> + Clone {
        self.bytes.chunks_exact(self.width).map(move |row| word_at(row, offset))
    }

    /// Each word at `offset` with the next row's.
    fn steps(&self, offset: usize) -> impl Iterator<Item = ([u8; 4], [u8; 4])> {
        self.words(offset).zip(self.words(offset).skip(1))
    }

    /// The share of rows in which the byte at `offset` is close to the next row's.
    pub(super) fn steadiness(&self, offset: usize) -> f32 {
        share(self.steps(offset).map(|(a, b)| is_close(a[0], b[0])))
    }

    pub(super) fn is_constant(&self, offset: usize) -> bool {
        self.steps(offset).all(|(a, b)| a == b)
    }

    /// Whether the word at `offset` is a float, and not two halves that look like one.
    pub(super) fn is_float(&self, offset: usize) -> bool {
        let mut odd = self.words(offset).filter(|&word| !is_ordinary_float(word));
        if odd.nth(self.len() / 16).is_some() {
            return false;
        }
        // Once a float's high half changes its low half is noise, where a second number is not.
        let moved = self.steps(offset).filter(|(a, b)| a[..2] != b[..2] && a[2..] != b[2..]);
        let (steps, close) = moved.fold((0, 0), |(steps, close), (a, b)| {
            (steps + 1, close + usize::from(is_close(a[1], b[1])))
        });
        steps < 8 || 5 * close < 2 * steps
    }
}

/// The value at the start of `bytes`.
pub(super) fn value_at(bytes: &[u8], ty: ElementType) -> Option<Vec4> {
    Attribute::new(Stream::new(bytes, 0), ty, 1).ok()?.get(0).map(Vec4::from)
}

/// The four bytes at `offset`, or zeros where `bytes` has ended.
pub(super) fn word_at(bytes: &[u8], offset: usize) -> [u8; 4] {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().unwrap_or_default()
}

pub(super) fn is_close(a: u8, b: u8) -> bool {
    a.wrapping_sub(b).wrapping_add(6) <= 12
}

/// Whether these bits are zero or a float that a model could hold. The range goes far down, as
/// rounding leaves tiny numbers where zero was meant.
pub(super) fn is_ordinary_float(word: [u8; 4]) -> bool {
    let magnitude = u32::from_le_bytes(word) & (u32::MAX >> 1);
    magnitude == 0 || (1e-20_f32.to_bits()..1e7_f32.to_bits()).contains(&magnitude)
}

/// The share of `tests` that hold, which is 0 if there are none.
pub(super) fn share(tests: impl Iterator<Item = bool>) -> f32 {
    mean(tests.map(f32::from))
}

/// The mean, which is 0 if there are no values.
pub(super) fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0, 0.0_f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}

/// The first of `items` with the highest score.
pub(super) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, item)| item)
}

/// The mean step from one value to the next.
pub(super) fn mean_step(values: &[Vec4]) -> Vec4 {
    mean_distance(values, 1)
}

/// For each component, in bits, how much closer neighbours are than values far apart.
pub(super) fn smoothness(values: &[Vec4]) -> Vec4 {
    let far = mean_distance(values, values.len() / 2) + mean_distance(values, values.len() / 3);
    (0.5 * far / mean_step(values)).map(|ratio| if ratio > 0.0 { ratio.log2() } else { 0.0 })
}

fn mean_distance(values: &[Vec4], lag: usize) -> Vec4 {
    let distances = values.iter().zip(values.iter().cycle().skip(lag)).map(|(a, b)| (a - b).abs());
    distances.filter(|distance| distance.is_finite()).sum::<Vec4>() / values.len().max(1) as f32
}

/// Whether the large numbers are within `ratio` of the usual ones, and those not tiny. Other bits
/// that are read as floats range far more widely.
pub(super) fn has_one_scale(values: impl Iterator<Item = f32>, ratio: f32) -> bool {
    let mut sizes: Vec<f32> = values.map(f32::abs).filter(|&size| size != 0.0).collect();
    let last = sizes.len().saturating_sub(1);
    let mut rank = |at| *sizes.select_nth_unstable_by(at, f32::total_cmp).1;
    last > 0 && {
        let (usual, large) = (rank(last * 2 / 3), rank(last - last / 50));
        large < ratio * usual && usual > 1e-4
    }
}

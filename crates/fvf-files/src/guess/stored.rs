//! What a file says of its own buffers: declarations, FVF codes and counts.

use fvf::layout::{Fvf, RawElement};
use fvf::{Element, Layout, Usage};
use rayon::prelude::*;

use super::Reason;
use super::sample::{Records, word_at};

/// The bytes before a buffer that are taken for its header.
const HEADER: usize = 128;
/// How many declarations on either side of a buffer are tried on it.
const TRIES: usize = 64;

/// The vertex declarations in a file, each with its offset, in order.
pub(super) struct Declarations(Vec<(usize, Layout)>);

impl Declarations {
    pub(super) fn find(file: &[u8]) -> Self {
        let ends = file.par_windows(RawElement::SIZE).with_min_len(1 << 16);
        let ends = ends.positions(|bytes| bytes == RawElement::END.to_bytes());
        Self(ends.filter_map(|end| ending_at(file, end)).collect())
    }

    /// The layout that the file gives for `records`, if it has one that bears out `guessed`.
    pub(super) fn layout_for(
        &self,
        file: &[u8],
        records: Records,
        guessed: &Layout,
    ) -> Option<(Layout, Reason)> {
        let agrees = |layout: &Layout| agrees(layout, guessed, records.stride);
        let here = self.0.partition_point(|(offset, _)| *offset < records.offset);
        let (before, after) =
            (self.0[..here].iter().rev().take(TRIES), self.0[here..].iter().take(TRIES));
        if let Some((offset, layout)) = before.chain(after).find(|(_, layout)| agrees(layout)) {
            return Some((layout.clone(), Reason::StoredDeclaration { offset: *offset }));
        }
        header(file, records).find_map(|(offset, number)| {
            // Small numbers are everywhere, and many of them are codes.
            let code = Some(Fvf(number))
                .filter(|code| code.0 > 0x100 && code.vertex_size() == records.stride)?;
            let layout =
                code.layout().ok().filter(|layout| layout.fvf() == Some(code) && agrees(layout))?;
            Some((layout, Reason::StoredFvf { offset, code }))
        })
    }
}

/// Where the header gives the number of `records`.
pub(super) fn count(file: &[u8], records: Records) -> Option<Reason> {
    let found = header(file, records).find(|&(_, number)| number as usize == records.count);
    found.map(|(offset, _)| Reason::StoredCount { offset })
}

/// The 32-bit numbers before a buffer, nearest first, with their offsets.
fn header(file: &[u8], records: Records) -> impl Iterator<Item = (usize, u32)> {
    let offsets = (4..=HEADER.min(records.offset)).map(move |back| records.offset - back);
    offsets.map(|at| (at, u32::from_le_bytes(word_at(file, at))))
}

/// The declaration of one stream whose end marker is at `end`.
fn ending_at(file: &[u8], end: usize) -> Option<(usize, Layout)> {
    let raw = file[..end].as_rchunks().1.iter().rev().map(|&bytes| RawElement::from_bytes(bytes));
    let first = raw.clone().take(Layout::MAX_ELEMENTS).position(|element| element.offset == 0)?;
    let mut elements: Vec<_> = raw.take(first + 1).collect();
    elements.reverse();
    let layout = Layout::from_raw(elements).ok().filter(|layout| layout.stream_count() == 1)?;
    Some((end - (first + 1) * RawElement::SIZE, layout))
}

/// Whether `stored` fills the stride and has what the data shows beyond doubt.
fn agrees(stored: &Layout, guessed: &Layout, stride: usize) -> bool {
    let is_certain = |e: &&Element| matches!(e.semantic.usage, Usage::Position | Usage::Normal);
    let is_stored = |element: &Element| {
        stored.stored().any(|other| {
            let bits = |element: &Element| element.ty.format().field(0).map(|field| field.bits);
            let is_alike = bits(other) == bits(element);
            other.offset == element.offset
                && other.semantic.usage == element.semantic.usage
                && is_alike
        })
    };
    stored.vertex_size(0) == stride
        && stored.find(Usage::Normal).is_some() == guessed.find(Usage::Normal).is_some()
        && guessed.elements().iter().filter(is_certain).all(is_stored)
}

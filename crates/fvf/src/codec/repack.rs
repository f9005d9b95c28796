//! A plan that converts vertices from one layout to another.

use fearless_simd::dispatch;

use super::plan::{Planner, Slot, Source};
use super::step::{self, Step};
use super::stream::{PREFETCH_FROM, Sizes, share};
use super::{BufferError, Rounding, Stream, StreamMut};
use crate::tile::{self, TILE};
use crate::{Cpu, Layout};

/// How decoded floats lie in memory. Each attribute has as many floats as its type stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arrangement {
    /// One stream, in the layout that [`Layout::as_floats`] gives.
    Interleaved,
    /// One stream for each element of [`Layout::stored`], in that order.
    Planar,
}

/// Converts vertices between two layouts in one pass. Build it once and run it on any buffers.
///
/// Elements pair up by semantic. Equal types are copied as bytes, and unequal ones go through four
/// floats. An output element with no partner becomes zero bytes. Bytes that no output element
/// covers are left as they are, so a run can update part of a vertex.
///
/// ```
/// use fvf::codec::{Repack, Stream, StreamMut};
///
/// let plan = Repack::new(&"color:d3dcolor".parse()?, &"color:float4".parse()?);
/// let colors = [0xFF_FF_00_00_u32, 0x00_00_00_FF];
/// let mut floats = [[0.0_f32; 4]; 2];
/// plan.run(&[Stream::new(&colors, 4)], &mut [StreamMut::new(&mut floats, 16)], 2)?;
/// assert_eq!(floats, [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Repack {
    steps: Vec<Step>,
    columns: usize,
    sizes: Sizes,
}

impl Repack {
    /// A plan from `from` to `to` that rounds to nearest.
    pub fn new(from: &Layout, to: &Layout) -> Self {
        Self::with_rounding(from, to, Rounding::Nearest)
    }

    /// A plan from `from` to `to` that rounds as told.
    pub fn with_rounding(from: &Layout, to: &Layout, rounding: Rounding) -> Self {
        let pairs =
            to.stored().map(|element| (element.into(), from.partner(to, element).map(Slot::from)));
        Self::between(pairs, rounding)
    }

    /// A plan from `layout` to floats.
    pub fn decode(layout: &Layout, floats: Arrangement) -> Self {
        Self::between(
            float_slots(layout, floats).map(|(stored, floats)| (floats, Some(stored))),
            Rounding::Nearest,
        )
    }

    /// A plan from floats to `layout`: the reverse of [`decode`](Self::decode).
    pub fn encode(layout: &Layout, floats: Arrangement, rounding: Rounding) -> Self {
        Self::between(
            float_slots(layout, floats).map(|(stored, floats)| (stored, Some(floats))),
            rounding,
        )
    }

    /// A plan that fills the first slot of each pair from the second.
    pub(crate) fn between(
        pairs: impl IntoIterator<Item = (Slot, Option<Slot>)>,
        rounding: Rounding,
    ) -> Self {
        let pairs: Vec<_> = pairs.into_iter().collect();
        let mut planner = Planner::new(rounding, 0, pairs.iter().filter_map(|&(_, from)| from));
        planner.write(
            pairs.into_iter().map(|(to, from)| (to, from.map_or(Source::Zero, Source::Input))),
        );
        let (mut steps, count, sizes) = planner.finish();
        let columns = tile::allocate(&mut steps, count, 0);
        tile::reserve(columns);
        Self { steps, columns, sizes }
    }

    /// Converts `count` vertices. `inputs` and `outputs` are indexed by stream number.
    ///
    /// Each buffer needs `(count − 1) × stride + vertex size` bytes; a stream that the plan does not
    /// touch may be [`Stream::default`]. On an error nothing has been written. A run that stays on
    /// the thread that built the plan allocates nothing.
    #[inline]
    pub fn run(
        &self,
        inputs: &[Stream<'_>],
        outputs: &mut [StreamMut<'_>],
        count: usize,
    ) -> Result<(), BufferError> {
        self.run_on(Cpu::default(), inputs, outputs, count)
    }

    /// [`run`](Self::run) with a chosen instruction set and number of threads.
    pub fn run_on(
        &self,
        cpu: Cpu,
        inputs: &[Stream<'_>],
        outputs: &mut [StreamMut<'_>],
        count: usize,
    ) -> Result<(), BufferError> {
        self.sizes.check(inputs, outputs, count)?;
        if self.steps.is_empty() {
            return Ok(());
        }
        share(
            cpu,
            (inputs, outputs),
            (count, self.sizes.traffic()),
            |buffers, count| {
                tile::with_tile(self.columns, |tile| {
                    let len = self.tile_len(count);
                    for first in (0..count).step_by(len) {
                        tile.len = buffers.seek((first, len), count, self.steps.len());
                        dispatch!(cpu.level_for(count), simd => step::run(simd, &self.steps, tile, buffers));
                    }
                });
            },
            |(), ()| (),
        );
        Ok(())
    }

    /// Where a step would prefetch more than a core can have in flight, half a tile is faster.
    #[inline]
    fn tile_len(&self, count: usize) -> usize {
        const IN_FLIGHT: usize = 1024;
        let stalls =
            count >= PREFETCH_FROM && TILE * self.sizes.traffic() > IN_FLIGHT * self.steps.len();
        if stalls { TILE / 2 } else { TILE }
    }
}

/// Each stored element of `layout`, with the place of its floats.
fn float_slots(layout: &Layout, arrangement: Arrangement) -> impl Iterator<Item = (Slot, Slot)> {
    let floats = layout.as_floats();
    layout.stored().enumerate().map(move |(n, element)| {
        let interleaved = Slot::from(&floats.elements()[n]);
        match arrangement {
            Arrangement::Interleaved => (element.into(), interleaved),
            Arrangement::Planar => (element.into(), Slot::alone(n, interleaved.format)),
        }
    })
}

impl Layout {
    /// The element of this layout that feeds `element` of the layout `to`.
    ///
    /// Where a semantic repeats, the two layouts' elements pair up from the last one backwards, so
    /// that a layout converted to itself loses nothing.
    pub(crate) fn partner(&self, to: &Layout, element: &crate::Element) -> Option<&crate::Element> {
        let alike = |other: &&crate::Element| other.semantic == element.semantic;
        let from_last =
            to.stored().rev().filter(alike).position(|other| std::ptr::eq(other, element))?;
        self.stored().rev().filter(alike).nth(from_last).or_else(|| self.find(element.semantic))
    }
}

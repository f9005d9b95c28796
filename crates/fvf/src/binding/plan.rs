//! How a whole layout is bound.

use super::{Buffer, Fetch, Obstacle, Step, Target};
use crate::codec::plan::Slot;
use crate::codec::{BufferError, Repack, Rounding, Stream, StreamMut};
use crate::draw::Frequencies;
use crate::layout::{Element, Layout};

/// The buffers and attributes that give a shader on another API what Direct3D 9 gave it.
///
/// It keeps within the limits that every implementation of the API has.
///
/// ```
/// use fvf::binding::{Plan, Target};
/// use fvf::codec::Stream;
///
/// let layout = "position:short2".parse()?;
/// let plan = Plan::with_strides(&layout, Target::WebGpu, &[6])?;
/// let buffer = &plan.buffers()[0];
/// assert_eq!(buffer.repack.unwrap().to_string(), "the stride, 6, is not a multiple of 4");
///
/// let stream = Stream::new(&[1_i16, 2, 0, 3, 4], 6);
/// assert_eq!(plan.repack(buffer, &[stream], 2)?, [1, 0, 2, 0, 3, 0, 4, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    target: Target,
    buffers: Vec<Buffer>,
    attributes: Vec<Attribute>,
    /// For each stream, how many times a repack writes each record.
    repeats: [usize; Layout::MAX_STREAMS],
}

/// A shader input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attribute {
    /// The element, as the layout declares it.
    pub element: Element,
    /// Its number in the shader: its place in [`Plan::attributes`].
    pub location: usize,
    /// The [`Buffer::slot`] that holds it.
    pub slot: usize,
    /// Its first byte in a record of that buffer.
    pub offset: usize,
    /// Its format, and what the shader must do to it.
    pub fetch: Fetch,
    /// What to use where that format is missing. It needs no other buffer or offset.
    pub fallback: Option<Fetch>,
}

/// Why a layout cannot be bound, even by repacking.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The layout stores nothing.
    #[error("the layout has no attributes to bind")]
    Empty,
    /// There are more attributes than [`Target::max_attributes`].
    #[error(
        "the layout has {count} attributes, but {target} guarantees only {}; leave out those that the shader does not read",
        target.max_attributes()
    )]
    TooManyAttributes {
        /// The API.
        target: Target,
        /// The attributes.
        count: usize,
    },
}

impl Plan {
    /// The plan for packed streams of per-vertex data.
    pub fn new(layout: &Layout, target: Target) -> Result<Self, PlanError> {
        Self::with_strides(layout, target, &[])
    }

    /// The plan for these strides, by stream number. A stream that has none is packed.
    pub fn with_strides(
        layout: &Layout,
        target: Target,
        strides: &[usize],
    ) -> Result<Self, PlanError> {
        Self::with_frequencies(layout, target, strides, &Frequencies::default())
    }

    /// The plan for these strides and settings of `SetStreamSourceFreq`.
    pub fn with_frequencies(
        layout: &Layout,
        target: Target,
        strides: &[usize],
        frequencies: &Frequencies,
    ) -> Result<Self, PlanError> {
        let attributes = attributes(layout, target)?;
        let streams = (0..layout.stream_count()).filter_map(|stream| {
            let stride = strides.get(stream).copied().unwrap_or(layout.vertex_size(stream));
            let mine = attributes.iter().filter(|a| a.slot == stream).map(|a| &a.element);
            mine.clone().next()?;
            Some(Buffer::new(target, (stream, stride, frequencies.get(stream)), mine))
        });
        let buffers = Vec::from_iter(streams);
        let mut repeats = [1; Layout::MAX_STREAMS];
        buffers.iter().for_each(|buffer| repeats[buffer.stream] = buffer.repeats());

        let mut plan = Self { target, buffers, attributes, repeats };
        if target == Target::WebGpu {
            plan.renumber();
        }
        plan.pack();
        Ok(plan)
    }

    /// Closes the gaps between slots, and merges streams that step alike if there are too many.
    fn renumber(&mut self) {
        let (count, max) = (self.buffers.len(), self.target.max_buffers());
        for buffer in std::mem::take(&mut self.buffers) {
            let stream = buffer.stream;
            let alike = self.buffers.iter().position(|other| other.step == buffer.step);
            let slot = alike.filter(|_| count > max).unwrap_or(self.buffers.len());
            match self.buffers.get_mut(slot) {
                Some(merged) => merged.repack = Some(Obstacle::TooManyStreams { count, max }),
                None => self.buffers.push(Buffer { slot, ..buffer }),
            }
            let moved = self.attributes.iter_mut();
            moved.filter(|a| usize::from(a.element.stream) == stream).for_each(|a| a.slot = slot);
        }
    }

    /// Lays out the buffers that are repacked. Every type's size is a multiple of four, so
    /// attributes end to end suit every API.
    fn pack(&mut self) {
        for buffer in self.buffers.iter_mut().filter(|buffer| buffer.repack.is_some()) {
            let mut end = 0;
            for attribute in self.attributes.iter_mut().filter(|a| a.slot == buffer.slot) {
                attribute.offset = end;
                end += attribute.element.ty.size();
            }
            buffer.stride = if buffer.step == Step::Constant { 0 } else { end };
        }
    }

    /// The same plan with every optional format replaced by its fallback.
    pub fn with_fallbacks(mut self) -> Self {
        for attribute in &mut self.attributes {
            attribute.fetch = attribute.fallback.take().unwrap_or(attribute.fetch);
        }
        self
    }

    /// The API.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The buffers to bind, in the order of their slots.
    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// The stored elements in the layout's order. Of those with one semantic, only the last counts.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The attributes that `buffer` holds.
    pub fn attributes_in(&self, buffer: &Buffer) -> impl Iterator<Item = &Attribute> + Clone {
        self.attributes.iter().filter(|attribute| attribute.slot == buffer.slot)
    }

    /// The layout of the buffers as they are bound, with slots for streams.
    pub fn bound_layout(&self) -> Layout {
        Layout::new(self.attributes.iter().map(Attribute::bound))
            .expect("no more elements and no higher streams than the source has")
    }

    /// The bytes of `buffer` for `count` vertices, or instances if that is how it steps.
    ///
    /// `streams` are the Direct3D 9 buffers by stream number. Values keep their bits.
    pub fn repack(
        &self,
        buffer: &Buffer,
        streams: &[Stream<'_>],
        count: usize,
    ) -> Result<Vec<u8>, BufferError> {
        let attributes = self.attributes_in(buffer);
        let size =
            attributes.clone().map(|a| a.bound().bytes().end).fold(buffer.stride, usize::max);
        let records = match buffer.step {
            Step::Vertex => count,
            Step::Instance(divisor) => count.div_ceil(divisor as usize),
            Step::Constant => 1,
        };
        for Attribute { element, .. } in attributes.clone() {
            let stream = usize::from(element.stream);
            let source = streams.get(stream).ok_or(BufferError::MissingStream { stream })?;
            source.check(stream, element.bytes().end, records.div_ceil(self.repeats[stream]))?;
        }

        let mut bytes = vec![0; records.saturating_mul(size)];
        let same_stream = |a: &Attribute, b: &Attribute| a.element.stream == b.element.stream;
        for run in Vec::from_iter(attributes.copied()).chunk_by(same_stream) {
            let pairs = run.iter().map(|attribute| {
                let to = Element { stream: 0, ..attribute.bound() };
                (Slot::from(&to), Some(Slot::from(&attribute.element)))
            });
            let copy = Repack::between(pairs, Rounding::Nearest);
            let repeats = self.repeats[usize::from(run[0].element.stream)].min(records);
            for first in 0..repeats {
                let output = StreamMut { data: &mut bytes[first * size..], stride: repeats * size };
                copy.run(streams, &mut [output], (records - first).div_ceil(repeats))?;
            }
        }
        Ok(bytes)
    }
}

impl Attribute {
    /// The element where it is bound, with its slot for a stream.
    fn bound(&self) -> Element {
        let element = Element::new(self.element.semantic, self.element.ty, self.offset as u16);
        Element { stream: self.slot as u16, ..element }
    }
}

/// The attributes of `layout`, each still in its own stream and at its own offset.
fn attributes(layout: &Layout, target: Target) -> Result<Vec<Attribute>, PlanError> {
    let counts = |&element: &&Element| {
        layout.find(element.semantic).is_some_and(|last| std::ptr::eq(last, element))
    };
    let attributes =
        layout.stored().filter(counts).enumerate().filter_map(|(location, &element)| {
            Some(Attribute {
                element,
                location,
                slot: element.stream.into(),
                offset: element.offset.into(),
                fetch: target.fetch(element.ty)?,
                fallback: target.fallback(element.ty),
            })
        });
    let attributes = Vec::from_iter(attributes);
    match attributes.len() {
        0 => Err(PlanError::Empty),
        count if count > target.max_attributes() => {
            Err(PlanError::TooManyAttributes { target, count })
        }
        _ => Ok(attributes),
    }
}

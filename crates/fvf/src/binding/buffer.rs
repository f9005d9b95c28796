//! One vertex buffer of a plan, and what keeps a stream from being bound as it is.

use super::Target;
use crate::draw::Frequency;
use crate::layout::{Element, Semantic};

/// When a buffer moves on to its next record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// After each vertex.
    Vertex,
    /// After this many instances. Vulkan needs its vertex-attribute-divisor feature for more than 1.
    Instance(u32),
    /// Never, and the stride is 0. Metal says so with its constant step function, and OpenGL with
    /// `glBindVertexBuffer`, since `glVertexAttribPointer` takes stride 0 to mean packed.
    Constant,
}

/// A vertex buffer to bind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Buffer {
    /// Where to bind it. That is the stream's number, but on WebGPU the slots have no gaps.
    pub slot: usize,
    /// The stream that it comes from: the first, if it merges several.
    pub stream: usize,
    /// The bytes from one record to the next.
    pub stride: usize,
    /// When it moves on.
    pub step: Step,
    /// Why it must be made by [`Plan::repack`](super::Plan::repack), or `None` if the stream's own
    /// bytes will do.
    pub repack: Option<Obstacle>,
}

/// Why a stream cannot be bound as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// An attribute's offset is not aligned.
    #[error("{semantic} is at offset {offset}, which is not a multiple of {alignment}")]
    Offset {
        /// The attribute.
        semantic: Semantic,
        /// Its offset.
        offset: usize,
        /// What that must be a multiple of.
        alignment: usize,
    },
    /// The stride is not aligned.
    #[error("the stride, {stride}, is not a multiple of {alignment}")]
    Stride {
        /// The stride.
        stride: usize,
        /// What it must be a multiple of.
        alignment: usize,
    },
    /// The stride, or the end of an attribute, is beyond [`Target::max_stride`].
    #[error("a record has {size} bytes, but the most is {max}")]
    TooLong {
        /// The bytes of a record.
        size: usize,
        /// The limit.
        max: usize,
    },
    /// An attribute reaches into the next record.
    #[error("{semantic} ends after the stride, {stride}")]
    Overhang {
        /// The attribute.
        semantic: Semantic,
        /// The stride.
        stride: usize,
    },
    /// Each record serves several vertices or instances, and the API has no way to say so.
    #[error("each record is used {0} times in a row")]
    Divisor(u32),
    /// There are more streams than [`Target::max_buffers`], so those that step alike are merged.
    #[error("there are {count} streams, but the most is {max}")]
    TooManyStreams {
        /// The streams in use.
        count: usize,
        /// The limit.
        max: usize,
    },
}

impl Buffer {
    /// The buffer for `stream`, of which the shader reads `elements`.
    pub(super) fn new<'a>(
        target: Target,
        (stream, stride, frequency): (usize, usize, Frequency),
        mut elements: impl Iterator<Item = &'a Element>,
    ) -> Self {
        let (step, repeats) = match frequency {
            _ if stride == 0 => (Step::Constant, 1),
            Frequency::Instance(0) => (Step::Constant, 1),
            Frequency::Instance(divisor) if target == Target::WebGpu => {
                (Step::Instance(1), divisor)
            }
            Frequency::Instance(divisor) => (Step::Instance(divisor), 1),
            Frequency::Divider(divider) => (Step::Vertex, divider),
            Frequency::Indexed(_) => (Step::Vertex, 1),
        };
        let stride = if step == Step::Constant { 0 } else { stride };
        let repack = (repeats > 1)
            .then_some(Obstacle::Divisor(repeats))
            .or_else(|| elements.find_map(|element| Obstacle::of(target, element, stride)));
        Self { slot: stream, stream, stride, step, repack }
    }

    /// How many records of the repacked buffer each one of the stream becomes.
    pub(super) fn repeats(&self) -> usize {
        if let Some(Obstacle::Divisor(repeats)) = self.repack { repeats as usize } else { 1 }
    }
}

impl Obstacle {
    fn of(target: Target, element: &Element, stride: usize) -> Option<Self> {
        let (semantic, bytes) = (element.semantic, element.bytes());
        let (alignment, max) = (target.alignment(element.ty), target.max_stride());
        let size = stride.max(bytes.end);
        if !bytes.start.is_multiple_of(alignment) {
            Some(Self::Offset { semantic, offset: bytes.start, alignment })
        } else if !stride.is_multiple_of(alignment) {
            Some(Self::Stride { stride, alignment })
        } else if size > max {
            Some(Self::TooLong { size, max })
        } else if target == Target::WebGpu && (1..bytes.end).contains(&stride) {
            Some(Self::Overhang { semantic, stride })
        } else {
            None
        }
    }
}

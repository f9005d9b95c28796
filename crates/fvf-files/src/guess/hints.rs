//! What the user already knows.

use fvf::draw::{IndexType, Primitive};
use fvf::{Element, ElementType, Layout, Usage};

use super::period::MAX_STRIDE;

/// Settings that every candidate must have. Each that is `None` is searched for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    /// What a vertex is. It must have one stream, and a position.
    pub layout: Option<Layout>,
    /// The first byte of the first vertex.
    pub offset: Option<usize>,
    /// The bytes from one vertex to the next, from 4 to [`MAX_STRIDE`](Self::MAX_STRIDE).
    pub stride: Option<usize>,
    /// The number of vertices.
    pub count: Option<usize>,
    /// How the vertices join up.
    pub primitive: Option<Primitive>,
    /// The first byte of the first index.
    pub index_offset: Option<usize>,
    /// The number of indices.
    pub index_count: Option<usize>,
    /// Their width.
    pub index_type: Option<IndexType>,
    /// What is added to each. It is never searched for.
    pub base_vertex: i32,
}

/// Why no file could fit some [`Hints`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HintError {
    /// The layout has no position in stream 0, or has other streams.
    #[error("to be searched for, a layout must have one stream, with a position in it")]
    Layout,
    /// The stride is too short for a vertex, or too long.
    #[error("the stride is {stride}, but it must be from {least} to {}", Hints::MAX_STRIDE)]
    Stride {
        /// The stride that was given, or the layout's size.
        stride: usize,
        /// The size of the layout, or of the smallest position.
        least: usize,
    },
    /// A count is zero.
    #[error("a count must be more than 0")]
    ZeroCount,
}

impl Hints {
    /// The longest stride that can be given. Without a hint, the longest that is found is 128.
    pub const MAX_STRIDE: usize = 8 * MAX_STRIDE;

    pub(super) fn check(&self) -> Result<(), HintError> {
        let least = self.layout.as_ref().map_or(4, |layout| layout.vertex_size(0));
        let stride = self.stride.unwrap_or(least);
        if self.layout.as_ref().is_some_and(|l| l.stream_count() != 1 || self.position().is_none())
        {
            Err(HintError::Layout)
        } else if !(least..=Self::MAX_STRIDE).contains(&stride) {
            Err(HintError::Stride { stride, least })
        } else if self.count == Some(0) || self.index_count == Some(0) {
            Err(HintError::ZeroCount)
        } else {
            Ok(())
        }
    }

    pub(super) fn position(&self) -> Option<&Element> {
        let layout = self.layout.as_ref()?;
        layout.find(Usage::Position).or(layout.find(Usage::PositionT))
    }

    pub(super) fn position_type(&self) -> Option<ElementType> {
        self.position().map(|element| element.ty)
    }

    /// The stride to try on bytes that showed the stride `measured`.
    pub(super) fn stride_for(&self, measured: Option<usize>) -> Option<usize> {
        let size = self.layout.as_ref().map(|layout| layout.vertex_size(0));
        let is_roomy = |stride: &usize| Some(*stride) >= size;
        self.stride.or(measured.filter(is_roomy)).or(size.filter(|_| self.offset.is_some()))
    }
}

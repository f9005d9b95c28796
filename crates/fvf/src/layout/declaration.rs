//! A vertex declaration whose every field is in range.

use std::sync::Arc;

use super::raw::Unchecked;
use super::{Element, ElementType, Semantic};

/// The elements of a vertex: a vertex declaration, or what an FVF code stands for.
///
/// A layout can always be read, but it need not be one that Direct3D accepts: games ship
/// overlapping and unaligned elements. Clones share their elements.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    elements: Arc<[Element]>,
}

/// Why a list of elements is no [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// There are more than [`Layout::MAX_ELEMENTS`].
    #[error("{count} elements, but a declaration holds at most {}", Layout::MAX_ELEMENTS)]
    TooManyElements {
        /// How many there are.
        count: usize,
    },
    /// One of an element's numbers is too large.
    #[error("element {element} has {field} {found}, but the largest is {max}")]
    OutOfRange {
        /// The element's place in the list.
        element: usize,
        /// Which number, such as "stream".
        field: &'static str,
        /// Its value.
        found: usize,
        /// The largest value allowed.
        max: usize,
    },
}

impl Layout {
    /// The most elements that a declaration can have: `MAXD3DDECLLENGTH`.
    pub const MAX_ELEMENTS: usize = 64;
    /// The most streams that a declaration can use.
    pub const MAX_STREAMS: usize = 16;
    /// The largest usage index.
    pub const MAX_USAGE_INDEX: u8 = 15;

    /// A layout of exactly these elements, in this order.
    pub fn new(elements: impl IntoIterator<Item = Element>) -> Result<Self, LayoutError> {
        let elements: Arc<[Element]> = elements.into_iter().collect();
        if elements.len() > Self::MAX_ELEMENTS {
            return Err(LayoutError::TooManyElements { count: elements.len() });
        }
        for (place, &element) in elements.iter().enumerate() {
            Unchecked::from(element).check(place)?;
        }
        Ok(Self { elements })
    }

    /// A layout with these attributes in stream 0, each directly after the one before.
    pub fn packed<S: Into<Semantic>>(
        attributes: impl IntoIterator<Item = (S, ElementType)>,
    ) -> Result<Self, LayoutError> {
        let mut end = 0u16;
        Self::new(attributes.into_iter().map(|(semantic, ty)| {
            let element = Element::new(semantic, ty, end);
            end = end.saturating_add(ty.size() as u16);
            element
        }))
    }

    /// The elements, in the order in which they were declared.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// The elements that have bytes of their own: those for which [`Element::is_stored`] holds, and
    /// any derivative that shares its place with none of them.
    pub fn stored(&self) -> impl DoubleEndedIterator<Item = &Element> + Clone {
        let place = |element: &Element| (element.stream, element.offset);
        let aliases = move |element: &Element| {
            self.elements.iter().any(|other| other.is_stored() && place(other) == place(element))
        };
        self.elements.iter().filter(move |e| e.is_stored() || e.ty.size() > 0 && !aliases(e))
    }

    /// The stored element with this semantic. Where there are several, the last one counts.
    pub fn find(&self, semantic: impl Into<Semantic>) -> Option<&Element> {
        let semantic = semantic.into();
        self.stored().rfind(|element| element.semantic == semantic)
    }

    /// The bytes that a record of `stream` needs, as `D3DXGetDeclVertexSize` counts them: gaps
    /// count and trailing padding does not. An unused stream needs none.
    pub fn vertex_size(&self, stream: usize) -> usize {
        let read =
            self.elements.iter().filter(|e| usize::from(e.stream) == stream && e.ty.size() > 0);
        read.map(|element| element.bytes().end).max().unwrap_or(0)
    }

    /// One more than the highest stream that an element reads.
    pub fn stream_count(&self) -> usize {
        let read = self.elements.iter().filter(|element| element.ty.size() > 0);
        read.map(|element| usize::from(element.stream) + 1).max().unwrap_or(0)
    }

    /// The stored attributes as floats, packed into stream 0: what decoding gives.
    pub fn as_floats(&self) -> Self {
        let floats = self
            .stored()
            .filter_map(|e| Some((e.semantic, ElementType::floats(e.ty.components())?)));
        Self::packed(floats).expect("no more elements and no other indices than this layout has")
    }
}

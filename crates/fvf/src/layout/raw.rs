//! Elements as they are found in files and in memory, where any byte can have any value.

use bytemuck::{Pod, Zeroable};

use super::{Element, ElementType, Layout, LayoutError, Method, Semantic, Usage};

/// `D3DVERTEXELEMENT9`, with nothing checked.
///
/// ```
/// use fvf::layout::{Layout, RawElement};
///
/// let bytes = [[0, 0, 12, 0, 2, 0, 3, 0], RawElement::END.to_bytes()];
/// let layout = Layout::from_raw(bytes.map(RawElement::from_bytes))?;
/// assert_eq!(layout.to_string(), "normal:float3@12");
/// assert!(layout.to_raw().map(RawElement::to_bytes).eq(bytes));
/// # Ok::<(), fvf::layout::LayoutError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct RawElement {
    /// The stream, or 0xFF to end the list.
    pub stream: u16,
    /// The first byte within a record of that stream.
    pub offset: u16,
    /// The code of an [`ElementType`].
    pub ty: u8,
    /// The code of a [`Method`].
    pub method: u8,
    /// The code of a [`Usage`].
    pub usage: u8,
    /// Which of several with that usage.
    pub usage_index: u8,
}

const _: () = assert!(size_of::<RawElement>() == RawElement::SIZE && align_of::<RawElement>() == 2);

impl RawElement {
    /// The size of the binary form.
    pub const SIZE: usize = 8;

    /// `D3DDECL_END()`.
    pub const END: Self = Self::from_bytes([0xFF, 0, 0, 0, ElementType::Unused.code(), 0, 0, 0]);

    /// Reads the little-endian binary form.
    pub const fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        let [s0, s1, o0, o1, ty, method, usage, usage_index] = bytes;
        let (stream, offset) = (u16::from_le_bytes([s0, s1]), u16::from_le_bytes([o0, o1]));
        Self { stream, offset, ty, method, usage, usage_index }
    }

    /// The little-endian binary form.
    pub const fn to_bytes(self) -> [u8; Self::SIZE] {
        let ([s0, s1], [o0, o1]) = (self.stream.to_le_bytes(), self.offset.to_le_bytes());
        [s0, s1, o0, o1, self.ty, self.method, self.usage, self.usage_index]
    }

    /// Whether this ends a list. Only the stream decides that.
    pub const fn is_end(self) -> bool {
        self.stream == Self::END.stream
    }

    /// [`Layout::vertex_size`] for a list that may be no layout. An unknown type takes no bytes.
    pub fn vertex_size(list: &[Self], stream: usize) -> usize {
        let own =
            Self::before_end(list).iter().filter(|element| usize::from(element.stream) == stream);
        let size = |element: &Self| {
            ElementType::from_code(element.ty).map(ElementType::size).filter(|&size| size > 0)
        };
        own.filter_map(|element| Some(usize::from(element.offset) + size(element)?))
            .max()
            .unwrap_or(0)
    }

    /// The elements before the first end marker, whose number `D3DXGetDeclLength` returns.
    pub fn before_end(list: &[Self]) -> &[Self] {
        &list[..list.iter().position(|element| element.is_end()).unwrap_or(list.len())]
    }
}

impl From<Element> for RawElement {
    fn from(Element { stream, offset, ty, method, semantic }: Element) -> Self {
        let (usage, usage_index) = (semantic.usage.code(), semantic.index);
        Self { stream, offset, ty: ty.code(), method: method.code(), usage, usage_index }
    }
}

/// An element's numbers as they were given. In text they can be too large even for a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unchecked {
    pub stream: u32,
    pub offset: u16,
    pub ty: u32,
    pub method: u32,
    pub usage: u32,
    pub usage_index: u32,
}

/// One of an element's numbers, with the largest value that it may have.
pub(super) struct Bounded {
    pub field: &'static str,
    pub found: usize,
    pub max: usize,
}

impl Unchecked {
    /// The type, method, usage, usage index and stream.
    pub(super) fn numbers(&self) -> [Bounded; 5] {
        [
            ("type", self.ty, ElementType::ALL.len() - 1),
            ("method", self.method, Method::ALL.len() - 1),
            ("usage", self.usage, Usage::ALL.len() - 1),
            ("usage index", self.usage_index, Layout::MAX_USAGE_INDEX.into()),
            ("stream", self.stream, Layout::MAX_STREAMS - 1),
        ]
        .map(|(field, found, max)| Bounded { field, found: found as usize, max })
    }

    /// The element that these numbers stand for. `element` is its place in the list.
    pub(super) fn check(&self, element: usize) -> Result<Element, LayoutError> {
        let too_large = self.numbers().into_iter().find(|number| number.found > number.max);
        if let Some(Bounded { field, found, max }) = too_large {
            return Err(LayoutError::OutOfRange { element, field, found, max });
        }
        Ok(Element {
            stream: self.stream as u16,
            offset: self.offset,
            ty: ElementType::ALL[self.ty as usize],
            method: Method::ALL[self.method as usize],
            semantic: Semantic::new(Usage::ALL[self.usage as usize], self.usage_index as u8),
        })
    }
}

impl From<RawElement> for Unchecked {
    fn from(raw: RawElement) -> Self {
        Self {
            stream: raw.stream.into(),
            offset: raw.offset,
            ty: raw.ty.into(),
            method: raw.method.into(),
            usage: raw.usage.into(),
            usage_index: raw.usage_index.into(),
        }
    }
}

impl From<Element> for Unchecked {
    fn from(element: Element) -> Self {
        RawElement::from(element).into()
    }
}

impl Layout {
    /// The layout of the elements before the first end marker, or of all if there is none.
    pub fn from_raw(list: impl IntoIterator<Item = RawElement>) -> Result<Self, LayoutError> {
        Self::from_unchecked(list.into_iter().take_while(|raw| !raw.is_end()).map(Unchecked::from))
    }

    /// The elements followed by the end marker, as `GetDeclaration` returns them.
    pub fn to_raw(&self) -> impl Iterator<Item = RawElement> + Clone {
        self.elements().iter().copied().map(RawElement::from).chain([RawElement::END])
    }

    pub(super) fn from_unchecked(
        list: impl Iterator<Item = Unchecked>,
    ) -> Result<Self, LayoutError> {
        let elements = list.enumerate().map(|(place, element)| element.check(place));
        Self::new(elements.collect::<Result<Vec<_>, _>>()?)
    }
}

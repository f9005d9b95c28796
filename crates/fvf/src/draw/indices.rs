//! Index buffers of either width.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// The width of an index, as a `D3DFORMAT`.
    #[derive(Default)]
    pub enum IndexType: u32 {
        /// 16 bits, unsigned.
        #[default]
        U16 = 101, "INDEX16";
        /// 32 bits, unsigned.
        U32 = 102, "INDEX32";
    }
}

impl IndexType {
    /// The size of one index in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }
}

/// 16- or 32-bit indices, borrowed at any alignment or owned.
///
/// ```
/// use fvf::draw::{IndexType, Indices};
///
/// let indices = Indices::from_bytes(&[2, 0, 7, 0, 3, 0], IndexType::U16);
/// assert_eq!(indices.to_vec(), [2, 7, 3]);
/// assert_eq!(indices.range(), Some(2..=7));
/// ```
#[derive(Clone, Debug)]
pub struct Indices<'a>(Storage<'a>);

#[derive(Clone, Debug)]
enum Storage<'a> {
    Bytes(Cow<'a, [u8]>, IndexType),
    /// A `Vec<u32>` cannot become a `Vec<u8>` without a copy.
    Words(Vec<u32>),
}

impl<'a> Indices<'a> {
    /// The whole little-endian indices in `bytes`.
    pub fn from_bytes(bytes: &'a [u8], ty: IndexType) -> Self {
        Self(Storage::Bytes(Cow::Borrowed(&bytes[..bytes.len() / ty.size() * ty.size()]), ty))
    }

    /// Their width.
    pub fn ty(&self) -> IndexType {
        match self.0 {
            Storage::Bytes(_, ty) => ty,
            Storage::Words(_) => IndexType::U32,
        }
    }

    /// The indices as they are stored.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Storage::Bytes(bytes, _) => bytes,
            Storage::Words(words) => bytemuck::cast_slice(words),
        }
    }

    /// The number of indices.
    pub fn len(&self) -> usize {
        self.as_bytes().len() / self.ty().size()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.as_bytes().is_empty()
    }

    /// One index, or `None` past the end.
    pub fn get(&self, at: usize) -> Option<u32> {
        self.slice(at..at.checked_add(1)?)?.iter().next()
    }

    /// Every index in order. `fold`, `for_each` and `extend` run at full speed for either width.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> + Clone {
        let (narrow, wide): (&[u8], &[u8]) = match self.ty() {
            IndexType::U16 => (self.as_bytes(), &[]),
            IndexType::U32 => (&[], self.as_bytes()),
        };
        let narrow = narrow.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes).into());
        narrow.chain(wide.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)))
    }

    /// Every index, widened.
    pub fn to_vec(&self) -> Vec<u32> {
        self.iter().collect()
    }

    /// From the least index to the greatest, or `None` if there are none.
    pub fn range(&self) -> Option<RangeInclusive<u32>> {
        let (least, greatest) =
            self.iter().fold((u32::MAX, 0), |(low, high), index| (low.min(index), high.max(index)));
        (least <= greatest).then_some(least..=greatest)
    }

    /// A view of some of the indices, or `None` if `range` reaches past the end.
    pub fn slice(&self, range: Range<usize>) -> Option<Indices<'_>> {
        let size = self.ty().size();
        let bytes =
            self.as_bytes().get(range.start.checked_mul(size)?..range.end.checked_mul(size)?)?;
        Some(Indices::from_bytes(bytes, self.ty()))
    }

    /// The same indices, borrowing nothing.
    pub fn into_owned(self) -> Indices<'static> {
        Indices(match self.0 {
            Storage::Bytes(bytes, ty) => Storage::Bytes(Cow::Owned(bytes.into_owned()), ty),
            Storage::Words(words) => Storage::Words(words),
        })
    }
}

/// Equal values are equal, whatever their width.
impl PartialEq for Indices<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<'a> From<&'a [u16]> for Indices<'a> {
    fn from(indices: &'a [u16]) -> Self {
        Self::from_bytes(bytemuck::cast_slice(indices), IndexType::U16)
    }
}

impl<'a> From<&'a [u32]> for Indices<'a> {
    fn from(indices: &'a [u32]) -> Self {
        Self::from_bytes(bytemuck::cast_slice(indices), IndexType::U32)
    }
}

impl From<Vec<u32>> for Indices<'_> {
    fn from(indices: Vec<u32>) -> Self {
        Self(Storage::Words(indices))
    }
}

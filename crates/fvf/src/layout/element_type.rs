//! The 17 element types, and the one table that says how each is stored.

use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// How an element is stored: `D3DDECLTYPE`.
    ///
    /// Every type expands to four floats. Components that it lacks come from (0, 0, 0, 1).
    pub enum ElementType: u8 {
        /// One float.
        Float1 = 0, "FLOAT1";
        /// Two floats.
        Float2 = 1, "FLOAT2";
        /// Three floats.
        Float3 = 2, "FLOAT3";
        /// Four floats.
        Float4 = 3, "FLOAT4";
        /// Bytes B, G, R, A, read as (R, G, B, A) from 0 to 1.
        D3dColor = 4, "D3DCOLOR";
        /// Four bytes, from 0 to 255.
        UByte4 = 5, "UBYTE4";
        /// Two 16-bit integers, from −32768 to 32767.
        Short2 = 6, "SHORT2";
        /// Four 16-bit integers, from −32768 to 32767.
        Short4 = 7, "SHORT4";
        /// Four bytes, from 0 to 1.
        UByte4N = 8, "UBYTE4N";
        /// Two 16-bit integers, from −1 to 1.
        Short2N = 9, "SHORT2N";
        /// Four 16-bit integers, from −1 to 1.
        Short4N = 10, "SHORT4N";
        /// Two 16-bit integers, from 0 to 1.
        UShort2N = 11, "USHORT2N";
        /// Four 16-bit integers, from 0 to 1.
        UShort4N = 12, "USHORT4N";
        /// Three 10-bit integers, from 0 to 1023. The top two bits are ignored.
        UDec3 = 13, "UDEC3";
        /// Three 10-bit integers, from −1 to 1. The top two bits are ignored.
        Dec3N = 14, "DEC3N";
        /// Two half floats.
        Float16x2 = 15, "FLOAT16_2";
        /// Four half floats.
        Float16x4 = 16, "FLOAT16_4";
        /// Nothing is stored: the tessellator generates the value.
        Unused = 17, "UNUSED";
    }
}

impl ElementType {
    /// The 17 types that store something: all but [`Unused`](Self::Unused).
    pub const STORED: &[Self] = Self::ALL.split_at(17).0;

    /// How the type's bits are arranged and what they mean.
    pub const fn format(self) -> Format {
        use Number::{Float, Half, Sint, Snorm, Uint, Unorm};
        match self {
            Self::Float1 => Format::new(Float, [32, 0, 0, 0]),
            Self::Float2 => Format::new(Float, [32, 32, 0, 0]),
            Self::Float3 => Format::new(Float, [32, 32, 32, 0]),
            Self::Float4 => Format::new(Float, [32; 4]),
            Self::D3dColor => Format { bgra: true, ..Format::new(Unorm, [8; 4]) },
            Self::UByte4 => Format::new(Uint, [8; 4]),
            Self::Short2 => Format::new(Sint, [16, 16, 0, 0]),
            Self::Short4 => Format::new(Sint, [16; 4]),
            Self::UByte4N => Format::new(Unorm, [8; 4]),
            Self::Short2N => Format::new(Snorm, [16, 16, 0, 0]),
            Self::Short4N => Format::new(Snorm, [16; 4]),
            Self::UShort2N => Format::new(Unorm, [16, 16, 0, 0]),
            Self::UShort4N => Format::new(Unorm, [16; 4]),
            Self::UDec3 => Format::new(Uint, [10, 10, 10, 0]),
            Self::Dec3N => Format::new(Snorm, [10, 10, 10, 0]),
            Self::Float16x2 => Format::new(Half, [16, 16, 0, 0]),
            Self::Float16x4 => Format::new(Half, [16; 4]),
            Self::Unused => Format::new(Float, [0; 4]),
        }
    }

    /// The type that holds `components` floats, if that is 1 to 4.
    pub const fn floats(components: usize) -> Option<Self> {
        match components {
            1 => Some(Self::Float1),
            2 => Some(Self::Float2),
            3 => Some(Self::Float3),
            4 => Some(Self::Float4),
            _ => None,
        }
    }

    /// The size in bytes.
    pub const fn size(self) -> usize {
        self.format().size()
    }

    /// How many components are stored.
    pub const fn components(self) -> usize {
        self.format().components()
    }
}

/// What the bits of one component mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// An IEEE single float.
    Float,
    /// A float with five exponent bits: an IEEE half at 16 bits, and unsigned below that.
    Half,
    /// An unsigned integer.
    Uint,
    /// A two's-complement integer.
    Sint,
    /// An unsigned integer divided by its largest value.
    Unorm,
    /// A two's-complement integer divided by its largest value, and no less than −1.
    Snorm,
}

/// The arrangement of a stored value: up to four components, packed from the lowest bit.
///
/// [`ElementType::format`] gives Direct3D 9's. The constants here are the later formats that
/// `.sdkmesh` files mix with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    number: Number,
    bits: [u8; 4],
    bgra: bool,
}

impl Format {
    /// `DXGI_FORMAT_R10G10B10A2_UNORM`.
    pub const R10G10B10A2_UNORM: Self = Self::new(Number::Unorm, [10, 10, 10, 2]);
    /// `DXGI_FORMAT_R11G11B10_FLOAT`.
    pub const R11G11B10_FLOAT: Self = Self::new(Number::Half, [11, 11, 10, 0]);
    /// `DXGI_FORMAT_R8G8B8A8_SNORM`.
    pub const R8G8B8A8_SNORM: Self = Self::new(Number::Snorm, [8; 4]);

    const fn new(number: Number, bits: [u8; 4]) -> Self {
        Self { number, bits, bgra: false }
    }

    /// What each component's bits mean.
    pub const fn number(self) -> Number {
        self.number
    }

    /// Whether x and z change places in memory, as in D3DCOLOR.
    pub const fn is_bgra(self) -> bool {
        self.bgra
    }

    /// How many components are stored.
    pub const fn components(self) -> usize {
        let [x, y, z, w] = self.bits;
        (x > 0) as usize + (y > 0) as usize + (z > 0) as usize + (w > 0) as usize
    }

    /// The size in bytes, always a multiple of four.
    pub const fn size(self) -> usize {
        let [x, y, z, w] = self.bits;
        ((x + y + z + w) as usize).div_ceil(32) * 4
    }

    /// The widths of the fields in any one word of the format, from the lowest bit up.
    pub(crate) const fn word_bits(self) -> [u8; 4] {
        match self.bits {
            [32, ..] => [32, 0, 0, 0],
            [16, ..] => [16, 16, 0, 0],
            bits => bits,
        }
    }

    /// Where `component` (0 for x) is stored, or `None` if it is filled from (0, 0, 0, 1).
    pub fn field(self, component: usize) -> Option<Field> {
        let place = if self.bgra && matches!(component, 0 | 2) { 2 - component } else { component };
        let bits = *self.bits.get(place).filter(|&&bits| bits > 0)?;
        let start: u8 = self.bits[..place].iter().sum();
        Some(Field { number: self.number, word: start / 32, shift: start % 32, bits })
    }

    /// The stored components, from x on.
    pub fn fields(self) -> impl Iterator<Item = Field> {
        (0..4).map_while(move |component| self.field(component))
    }
}

impl From<ElementType> for Format {
    fn from(ty: ElementType) -> Self {
        ty.format()
    }
}

/// One stored component of a [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Field {
    /// What the bits mean.
    pub number: Number,
    /// Which of the value's little-endian 32-bit words holds them.
    pub word: u8,
    /// The lowest bit within that word.
    pub shift: u8,
    /// How many bits there are.
    pub bits: u8,
}

impl Field {
    /// The stored integer that stands for 1.0. It is 1 unless the field is normalised.
    pub const fn scale(self) -> u32 {
        match self.number {
            Number::Unorm => (1 << self.bits) - 1,
            Number::Snorm => (1 << (self.bits - 1)) - 1,
            _ => 1,
        }
    }

    /// The least and the greatest finite value that the field decodes to.
    pub const fn range(self) -> (f32, f32) {
        let values = (1u64 << self.bits) as f32;
        match self.number {
            Number::Float => (f32::MIN, f32::MAX),
            Number::Half if self.bits == 16 => (-65504.0, 65504.0),
            Number::Half => (0.0, 65536.0 - 1048576.0 / values),
            Number::Uint => (0.0, values - 1.0),
            Number::Sint => (-values / 2.0, values / 2.0 - 1.0),
            Number::Unorm => (0.0, 1.0),
            Number::Snorm => (-1.0, 1.0),
        }
    }
}

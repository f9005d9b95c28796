//! The texel formats, and the table that says where each keeps its channels.

use crate::d3d_enum::d3d_enum;
use crate::layout::{Field, Number};

d3d_enum! {
    /// How a texel is stored: `D3DFORMAT`. A name lists its channels from the highest bits down.
    ///
    /// Channels that a format lacks read as 1, except that A8 is black.
    pub enum TexelFormat: u32 {
        /// Three bytes of colour.
        R8G8B8 = 20, "R8G8B8";
        /// Bytes B, G, R, A.
        A8R8G8B8 = 21, "A8R8G8B8";
        /// Bytes B, G, R and one that is ignored.
        X8R8G8B8 = 22, "X8R8G8B8";
        /// 16 bits of colour.
        R5G6B5 = 23, "R5G6B5";
        /// 15 bits of colour.
        X1R5G5B5 = 24, "X1R5G5B5";
        /// 15 bits of colour and one of alpha.
        A1R5G5B5 = 25, "A1R5G5B5";
        /// Four bits for each channel.
        A4R4G4B4 = 26, "A4R4G4B4";
        /// A byte of alpha.
        A8 = 28, "A8";
        /// Ten bits for each colour, red lowest.
        A2B10G10R10 = 31, "A2B10G10R10";
        /// Bytes R, G, B, A.
        A8B8G8R8 = 32, "A8B8G8R8";
        /// Bytes R, G, B and one that is ignored.
        X8B8G8R8 = 33, "X8B8G8R8";
        /// 16 bits of red and of green.
        G16R16 = 34, "G16R16";
        /// Ten bits for each colour, blue lowest.
        A2R10G10B10 = 35, "A2R10G10B10";
        /// 16 bits for each channel.
        A16B16G16R16 = 36, "A16B16G16R16";
        /// A byte of grey.
        L8 = 50, "L8";
        /// A byte of grey and one of alpha.
        A8L8 = 51, "A8L8";
        /// Two signed bytes, from −1 to 1.
        V8U8 = 60, "V8U8";
        /// Four signed bytes, from −1 to 1.
        Q8W8V8U8 = 63, "Q8W8V8U8";
        /// Two signed 16-bit values, from −1 to 1.
        V16U16 = 64, "V16U16";
        /// 16 bits of grey.
        L16 = 81, "L16";
        /// One half float.
        R16F = 111, "R16F";
        /// Two half floats.
        G16R16F = 112, "G16R16F";
        /// Four half floats.
        A16B16G16R16F = 113, "A16B16G16R16F";
        /// One float.
        R32F = 114, "R32F";
        /// Two floats.
        G32R32F = 115, "G32R32F";
        /// Four floats.
        A32B32G32R32F = 116, "A32B32G32R32F";
    }
}

/// Where one of red, green, blue and alpha comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Channel {
    Stored(Field),
    Constant(f32),
}

impl TexelFormat {
    /// The size of one texel in bytes.
    pub fn size(self) -> usize {
        self.parts().1.iter().map(|&(_, bits)| usize::from(bits)).sum::<usize>() / 8
    }

    /// Red, green, blue and alpha.
    pub(super) fn channels(self) -> [Channel; 4] {
        let absent = if self == Self::A8 { 0.0 } else { 1.0 };
        let mut channels = [Channel::Constant(absent); 4];
        let ((number, parts), mut start) = (self.parts(), 0);
        for &(name, bits) in parts {
            let field =
                Channel::Stored(Field { number, word: start / 32, shift: start % 32, bits });
            match name {
                'r' => channels[0] = field,
                'g' => channels[1] = field,
                'b' => channels[2] = field,
                'a' => channels[3] = field,
                'l' => channels[..3].fill(field),
                _ => {}
            }
            start += bits;
        }
        channels
    }

    /// What the bits mean, and each part's name and width from the lowest bit up.
    fn parts(self) -> (Number, &'static [(char, u8)]) {
        use Number::{Float, Half, Snorm, Unorm};
        match self {
            Self::R8G8B8 => (Unorm, &[('b', 8), ('g', 8), ('r', 8)]),
            Self::A8R8G8B8 => (Unorm, &[('b', 8), ('g', 8), ('r', 8), ('a', 8)]),
            Self::X8R8G8B8 => (Unorm, &[('b', 8), ('g', 8), ('r', 8), ('x', 8)]),
            Self::R5G6B5 => (Unorm, &[('b', 5), ('g', 6), ('r', 5)]),
            Self::X1R5G5B5 => (Unorm, &[('b', 5), ('g', 5), ('r', 5), ('x', 1)]),
            Self::A1R5G5B5 => (Unorm, &[('b', 5), ('g', 5), ('r', 5), ('a', 1)]),
            Self::A4R4G4B4 => (Unorm, &[('b', 4), ('g', 4), ('r', 4), ('a', 4)]),
            Self::A8 => (Unorm, &[('a', 8)]),
            Self::A2B10G10R10 => (Unorm, &[('r', 10), ('g', 10), ('b', 10), ('a', 2)]),
            Self::A8B8G8R8 => (Unorm, &[('r', 8), ('g', 8), ('b', 8), ('a', 8)]),
            Self::X8B8G8R8 => (Unorm, &[('r', 8), ('g', 8), ('b', 8), ('x', 8)]),
            Self::G16R16 => (Unorm, &[('r', 16), ('g', 16)]),
            Self::A2R10G10B10 => (Unorm, &[('b', 10), ('g', 10), ('r', 10), ('a', 2)]),
            Self::A16B16G16R16 => (Unorm, &[('r', 16), ('g', 16), ('b', 16), ('a', 16)]),
            Self::L8 => (Unorm, &[('l', 8)]),
            Self::A8L8 => (Unorm, &[('l', 8), ('a', 8)]),
            Self::V8U8 => (Snorm, &[('r', 8), ('g', 8)]),
            Self::Q8W8V8U8 => (Snorm, &[('r', 8), ('g', 8), ('b', 8), ('a', 8)]),
            Self::V16U16 => (Snorm, &[('r', 16), ('g', 16)]),
            Self::L16 => (Unorm, &[('l', 16)]),
            Self::R16F => (Half, &[('r', 16)]),
            Self::G16R16F => (Half, &[('r', 16), ('g', 16)]),
            Self::A16B16G16R16F => (Half, &[('r', 16), ('g', 16), ('b', 16), ('a', 16)]),
            Self::R32F => (Float, &[('r', 32)]),
            Self::G32R32F => (Float, &[('r', 32), ('g', 32)]),
            Self::A32B32G32R32F => (Float, &[('r', 32), ('g', 32), ('b', 32), ('a', 32)]),
        }
    }
}

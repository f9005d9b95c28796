//! Vertex formats, and what each API calls them.
//!
//! Every API names a format by its fields and by how they are read, and numbers them in a regular
//! way, so both are worked out here and not listed.

use std::fmt;

use super::Target;
use crate::layout::{Format, Number};

/// The fields of a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// One to four of 32 bits.
    Words(u32),
    /// Two or four of 16 bits.
    Shorts(u32),
    Bytes,
    /// Bytes in the order B, G, R, A.
    Bgra,
    /// Three of 10 bits and one of 2.
    Tens,
}

impl Shape {
    pub(super) fn of(format: Format) -> Self {
        let components = format.components() as u32;
        match format.word_bits()[0] {
            32 => Self::Words(components),
            16 => Self::Shorts(components),
            10 => Self::Tens,
            _ if format.is_bgra() => Self::Bgra,
            _ => Self::Bytes,
        }
    }

    /// The bits of the first field, and the number of fields.
    fn fields(self) -> (u32, u32) {
        match self {
            Self::Words(count) => (32, count),
            Self::Shorts(count) => (16, count),
            Self::Bytes | Self::Bgra => (8, 4),
            Self::Tens => (10, 4),
        }
    }

    /// As Vulkan and DXGI spell it, apart from Vulkan's packed formats.
    fn channels(self) -> String {
        let (bits, count) = self.fields();
        match self {
            Self::Bgra => "B8G8R8A8".to_owned(),
            Self::Tens => "R10G10B10A2".to_owned(),
            _ => "RGBA".chars().take(count as usize).map(|name| format!("{name}{bits}")).collect(),
        }
    }
}

/// A vertex format of one API. It prints as that API spells it.
///
/// ```
/// use fvf::{ElementType, binding::Target};
///
/// let format = Target::Vulkan.fetch(ElementType::Short2N).unwrap().format;
/// assert_eq!((format.to_string(), format.code()), ("VK_FORMAT_R16G16_SNORM".into(), Some(78)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NativeFormat {
    pub(super) target: Target,
    pub(super) shape: Shape,
    pub(super) number: Number,
    /// Whether the API converts integers to floats on the way to the shader.
    pub(super) scaled: bool,
}

impl NativeFormat {
    /// `GL_BGRA`, which OpenGL takes in place of a size.
    pub const GL_BGRA: u32 = 0x80E1;

    /// Its `VkFormat`, `DXGI_FORMAT` or `MTLVertexFormat`, or OpenGL's `type` argument. WebGPU's
    /// formats have only names.
    pub fn code(self) -> Option<u32> {
        match self.target {
            Target::Vulkan => Some(self.vulkan().1),
            Target::D3d11 => Some(self.dxgi().1),
            Target::Gl => Some(self.gl().1),
            Target::Metal => Some(self.metal().1),
            Target::WebGpu => None,
        }
    }

    /// OpenGL's `size` argument: the number of fields, or [`GL_BGRA`](Self::GL_BGRA).
    pub fn gl_size(self) -> u32 {
        if self.shape == Shape::Bgra { Self::GL_BGRA } else { self.shape.fields().1 }
    }

    /// Whether integers are divided by their largest value: OpenGL's `normalized` argument.
    pub fn is_normalized(self) -> bool {
        matches!(self.number, Number::Unorm | Number::Snorm)
    }

    /// [`Uint`](Number::Uint) or [`Sint`](Number::Sint) if the shader receives such integers, and
    /// otherwise [`Float`](Number::Float).
    pub fn received(self) -> Number {
        match self.number {
            Number::Uint | Number::Sint if !self.scaled => self.number,
            _ => Number::Float,
        }
    }

    fn is_signed(self) -> bool {
        matches!(self.number, Number::Sint | Number::Snorm)
    }

    fn vulkan(self) -> (String, u32) {
        let (suffix, place) = match (self.number, self.scaled) {
            (Number::Unorm, _) => ("UNORM", 0),
            (Number::Snorm, _) => ("SNORM", 1),
            (Number::Uint, true) => ("USCALED", 2),
            (Number::Sint, true) => ("SSCALED", 3),
            (Number::Uint, false) => ("UINT", 4),
            (Number::Sint, false) => ("SINT", 5),
            (Number::Float | Number::Half, _) => ("SFLOAT", 6),
        };
        let unorm = match self.shape {
            Shape::Bytes => 37,
            Shape::Bgra => 44,
            Shape::Tens => return (format!("VK_FORMAT_A2B10G10R10_{suffix}_PACK32"), 64 + place),
            Shape::Shorts(count) => 63 + 7 * count,
            Shape::Words(count) => 91 + 3 * count,
        };
        (format!("VK_FORMAT_{}_{suffix}", self.shape.channels()), unorm + place)
    }

    fn dxgi(self) -> (String, u32) {
        let (suffix, place) = match self.number {
            Number::Float | Number::Half => ("FLOAT", 0),
            Number::Unorm => ("UNORM", 1),
            Number::Uint => ("UINT", 2),
            Number::Snorm => ("SNORM", 3),
            Number::Sint => ("SINT", 4),
        };
        let code = match self.shape {
            Shape::Words(count) => [41, 16, 6, 2][count as usize - 1],
            Shape::Shorts(2) => 34 + place,
            Shape::Shorts(_) => 10 + place,
            Shape::Tens => 23 + place,
            // The sRGB format comes after UNORM.
            Shape::Bytes => 27 + place + u32::from(place > 1),
            Shape::Bgra => 87,
        };
        (format!("DXGI_FORMAT_{}_{suffix}", self.shape.channels()), code)
    }

    pub(super) fn gl(self) -> (&'static str, u32) {
        match (self.shape, self.is_signed()) {
            (Shape::Words(_), _) => ("GL_FLOAT", 0x1406),
            _ if self.number == Number::Half => ("GL_HALF_FLOAT", 0x140B),
            (Shape::Shorts(_), true) => ("GL_SHORT", 0x1402),
            (Shape::Shorts(_), false) => ("GL_UNSIGNED_SHORT", 0x1403),
            (Shape::Bytes | Shape::Bgra, _) => ("GL_UNSIGNED_BYTE", 0x1401),
            (Shape::Tens, true) => ("GL_INT_2_10_10_10_REV", 0x8D9F),
            (Shape::Tens, false) => ("GL_UNSIGNED_INT_2_10_10_10_REV", 0x8368),
        }
    }

    fn metal(self) -> (String, u32) {
        // Each family but Float and UInt starts with its two-field format.
        let (family, pair) = match (self.shape, self.number) {
            (Shape::Bgra, _) => return ("MTLVertexFormatUChar4Normalized_BGRA".to_owned(), 42),
            (Shape::Tens, _) => return ("MTLVertexFormatInt1010102Normalized".to_owned(), 40),
            (Shape::Words(_), Number::Uint) => ("UInt", 37),
            (Shape::Words(_), _) => ("Float", 29),
            (Shape::Bytes, Number::Unorm) => ("UChar", 7),
            (Shape::Bytes, _) => ("UChar", 1),
            (Shape::Shorts(_), Number::Half) => ("Half", 25),
            (Shape::Shorts(_), Number::Unorm) => ("UShort", 19),
            (Shape::Shorts(_), Number::Snorm) => ("Short", 22),
            (Shape::Shorts(_), _) => ("Short", 16),
        };
        let count = self.shape.fields().1;
        let digit = if count > 1 { count.to_string() } else { String::new() };
        let suffix = if self.is_normalized() { "Normalized" } else { "" };
        (format!("MTLVertexFormat{family}{digit}{suffix}"), pair + count - 2)
    }

    fn webgpu(self) -> String {
        let family = match self.number {
            Number::Float | Number::Half => "float",
            Number::Uint => "uint",
            Number::Sint => "sint",
            Number::Unorm => "unorm",
            Number::Snorm => "snorm",
        };
        match self.shape.fields() {
            (bits, 1) => format!("{family}{bits}"),
            _ if self.shape == Shape::Bgra => format!("{family}8x4-bgra"),
            (bits, count) => format!("{family}{bits}x{count}"),
        }
    }
}

/// OpenGL's prints as the three arguments that `glVertexAttribPointer` takes.
impl fmt::Display for NativeFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.target {
            Target::Vulkan => self.vulkan().0,
            Target::D3d11 => self.dxgi().0,
            Target::Metal => self.metal().0,
            Target::WebGpu => self.webgpu(),
            Target::Gl => {
                let size = match self.gl_size() {
                    Self::GL_BGRA => "GL_BGRA".to_owned(),
                    count => count.to_string(),
                };
                let normalized = if self.is_normalized() { "GL_TRUE" } else { "GL_FALSE" };
                format!("{size}, {}, {normalized}", self.gl().0)
            }
        })
    }
}

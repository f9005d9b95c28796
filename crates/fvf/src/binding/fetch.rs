//! Which format reads each element type, and what is then left to the shader.

use super::format::Shape;
use super::{NativeFormat, Target};
use crate::layout::{ElementType, Number};

bitflags::bitflags! {
    /// What a shader must do to an attribute to get Direct3D 9's four floats, in this order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[repr(transparent)]
    pub struct Fix: u32 {
        /// Take x, y and z from bits 0, 10 and 20 of one unsigned integer.
        const UNPACK = 0x01;
        /// Sign-extend each 10-bit field.
        const SIGN_EXTEND = 0x02;
        /// Convert integers to floats.
        const TO_FLOAT = 0x04;
        /// Divide by 511, and raise what is below −1 to −1.
        const NORMALIZE = 0x08;
        /// Exchange x and z.
        const SWAP_XZ = 0x10;
        /// Replace w by 1.
        const SET_W = 0x20;
    }
}

/// One way to get an element into a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fetch {
    /// The format to declare.
    pub format: NativeFormat,
    /// What the shader must then do.
    pub fix: Fix,
}

impl Target {
    /// The format that comes closest to `ty`, or `None` for UNUSED.
    ///
    /// If there is a [`fallback`](Self::fallback), some implementations lack this format.
    pub fn fetch(self, ty: ElementType) -> Option<Fetch> {
        let (shape, number) = (Shape::of(ty.format()), ty.format().number());
        let scaled = matches!(self, Self::Vulkan | Self::Gl);
        let (shape, number) = match (self, shape, number) {
            _ if ty == ElementType::Unused => return None,
            (Self::D3d11, Shape::Tens, _) => (shape, Number::Uint),
            (Self::WebGpu, Shape::Tens, _) | (Self::Metal, Shape::Tens, Number::Uint) => {
                (Shape::Words(1), Number::Uint)
            }
            _ => (shape, number),
        };
        Some(Fetch::new(ty, NativeFormat { target: self, shape, number, scaled }))
    }

    /// A format for `ty` that every implementation has, if that of [`fetch`](Self::fetch) is optional.
    pub fn fallback(self, ty: ElementType) -> Option<Fetch> {
        let first = self.fetch(ty)?.format;
        let (shape, number) = match (self, first.shape, first.number) {
            (Self::Gl | Self::Metal | Self::WebGpu, Shape::Bgra, number) => (Shape::Bytes, number),
            (Self::Vulkan, Shape::Tens, _) => (Shape::Words(1), Number::Uint),
            (Self::Vulkan, shape, number @ (Number::Uint | Number::Sint)) => (shape, number),
            _ => return None,
        };
        Some(Fetch::new(ty, NativeFormat { target: self, shape, number, scaled: false }))
    }
}

impl Fetch {
    /// The fix is whatever `format` does differently from `ty`.
    fn new(ty: ElementType, format: NativeFormat) -> Self {
        let shape = Shape::of(ty.format());
        let lost_sign =
            ty.format().number() != format.number && ty.format().number() == Number::Snorm;
        let mut fix = Fix::empty();
        fix.set(Fix::UNPACK, shape == Shape::Tens && format.shape != shape);
        fix.set(Fix::SIGN_EXTEND | Fix::NORMALIZE, lost_sign);
        fix.set(Fix::TO_FLOAT, format.received() != Number::Float);
        fix.set(Fix::SWAP_XZ, shape == Shape::Bgra && format.shape != shape);
        fix.set(Fix::SET_W, shape == Shape::Tens);
        Self { format, fix }
    }
}

//! One element of a mesh, decoded a tile at a time.

use std::ops::Range;

use fvf::codec::{Attribute, Repack, Stream, StreamMut};
use fvf::{Element, ElementType, Layout, Usage};
use glam::{Vec3A, Vec4};

use crate::scene::Bias;

/// The vertices that are converted together. Their records stay in the first two caches.
pub(super) const TILE: usize = 512;

/// A stored element, with the plan that decodes it.
pub(super) struct Source<'a> {
    pub(super) element: Element,
    pub(super) bias: Bias,
    stream: Stream<'a>,
    plan: Repack,
}

impl<'a> Source<'a> {
    pub(super) fn new(element: &Element, attribute: &Attribute, streams: &[Stream<'a>]) -> Self {
        let alone = |ty, offset| {
            Layout::new([Element::new(Usage::TexCoord, ty, offset)]).expect("one plain element")
        };
        Self {
            element: *element,
            bias: if element.semantic.usage.is_direction() {
                Bias::of(attribute)
            } else {
                Bias::NONE
            },
            stream: streams[usize::from(element.stream)],
            plan: Repack::new(&alone(element.ty, element.offset), &alone(ElementType::Float4, 0)),
        }
    }

    /// Decodes up to a tile of `vertices` into the start of `tile`, and returns that part.
    pub(super) fn read<'t>(&self, vertices: Range<usize>, tile: &'t mut [Vec4]) -> &'t mut [Vec4] {
        let values = &mut tile[..vertices.len()];
        let (from, to) = (self.stream.skip(vertices.start), StreamMut::new(values, 16));
        self.plan.run(&[from], &mut [to], vertices.len()).expect("vertices that the mesh has");
        values
    }

    pub(super) fn is_direction(&self) -> bool {
        self.element.semantic.usage.is_direction()
    }

    /// The direction that a decoded value stands for, at whatever length it has.
    #[inline]
    pub(super) fn direction(&self, value: Vec4) -> Vec3A {
        Vec3A::from_vec4(self.bias.remove(finite(value)))
    }
}

/// `value` with zero for each infinity and NaN, which glTF forbids.
#[inline]
pub(super) fn finite(value: Vec4) -> Vec4 {
    Vec4::select(value.is_finite_mask(), value, Vec4::ZERO)
}

/// What [`finite`] removes: 0 for a finite value, and otherwise one more than its 23 mantissa
/// bits, with its sign. So the infinities are 1 and −1.
pub(super) fn non_finite_code(value: f32) -> f32 {
    let code = ((value.to_bits() & 0x007f_ffff) + 1) as f32;
    if value.is_finite() { 0.0 } else { code.copysign(value) }
}

/// The value that [`non_finite_code`] stands for, unless it was finite.
pub(super) fn from_non_finite_code(code: f32) -> Option<f32> {
    let mantissa = (code.abs() as u32).checked_sub(1)? & 0x007f_ffff;
    Some(f32::from_bits(code.to_bits() & 0x8000_0000 | f32::INFINITY.to_bits() | mantissa))
}

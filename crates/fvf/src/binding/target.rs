//! The modern APIs, and what each accepts.

use crate::d3d_enum::d3d_enum;
use crate::draw::{IndexType, Indices, Primitive};
use crate::layout::ElementType;

d3d_enum! {
    /// A graphics API that Direct3D 9 data is bound to. The numbers are this library's own.
    pub enum Target: u32 {
        /// Vulkan.
        Vulkan = 0, "Vulkan";
        /// Direct3D 11. The formats are also those of Direct3D 10 and 12.
        D3d11 = 1, "Direct3D 11";
        /// OpenGL 3.3 or OpenGL ES 3.0, and later.
        Gl = 2, "OpenGL";
        /// Metal.
        Metal = 3, "Metal";
        /// WebGPU, and so wgpu.
        WebGpu = 4, "WebGPU";
    }
}

impl Target {
    /// The attributes that every implementation allows.
    pub const fn max_attributes(self) -> usize {
        match self {
            Self::D3d11 => 32,
            Self::Metal => 31,
            Self::Vulkan | Self::Gl | Self::WebGpu => 16,
        }
    }

    /// The vertex buffers that every implementation allows.
    pub const fn max_buffers(self) -> usize {
        match self {
            Self::WebGpu => 8,
            _ => self.max_attributes(),
        }
    }

    /// The longest record that every implementation allows.
    pub const fn max_stride(self) -> usize {
        match self {
            Self::Metal => usize::MAX,
            _ => 2048,
        }
    }

    /// What the offset and the stride of an attribute of type `ty` must be multiples of.
    pub(super) fn alignment(self, ty: ElementType) -> usize {
        match (self, ty.format().word_bits()) {
            (Self::Vulkan | Self::Gl, [bits @ (8 | 16), ..]) => usize::from(bits / 8),
            _ => 4,
        }
    }

    /// Indices that draw on this API what `indices` draws on Direct3D 9, with their primitive.
    ///
    /// A fan becomes a list everywhere but on OpenGL, since even Vulkan may lack fans. A 16-bit
    /// strip that holds 0xFFFF is widened where that always means a restart. Anything else is
    /// handed back as it is. For a fan without indices, pass the numbers of its vertices.
    ///
    /// ```
    /// use fvf::binding::Target;
    /// use fvf::draw::Primitive;
    ///
    /// let fan: &[u16] = &[5, 6, 7, 8];
    /// let (primitive, list) = Target::Metal.indices(Primitive::TriangleFan, fan.into());
    /// assert_eq!((primitive, list.to_vec()), (Primitive::TriangleList, vec![6, 7, 5, 7, 8, 5]));
    /// ```
    pub fn indices(self, primitive: Primitive, indices: Indices<'_>) -> (Primitive, Indices<'_>) {
        let always_restarts = matches!(self, Self::D3d11 | Self::Metal | Self::WebGpu);
        let narrow = indices.ty() == IndexType::U16;
        match primitive {
            Primitive::TriangleFan if self != Self::Gl => {
                let list = primitive.to_list(&indices.to_vec());
                let list = if narrow {
                    let list = Vec::from_iter(list.iter().map(|&index| index as u16));
                    Indices::from(&list[..]).into_owned()
                } else {
                    list.into()
                };
                (primitive.list(), list)
            }
            Primitive::LineStrip | Primitive::TriangleStrip
                if always_restarts && narrow && indices.iter().any(|index| index == 0xFFFF) =>
            {
                (primitive, indices.to_vec().into())
            }
            _ => (primitive, indices),
        }
    }
}

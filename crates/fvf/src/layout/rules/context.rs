//! What a layout is checked against: the device, the pipeline and the draw.

use std::ops::{Range, RangeInclusive};

use crate::layout::{ElementType, Layout, Semantic};

/// The generation of a driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Driver {
    /// A DirectX 7 driver that processes the vertices itself.
    Dx7,
    /// A DirectX 8 driver that processes the vertices itself.
    Dx8,
    /// Any driver before DirectX 9, with the runtime processing the vertices in software.
    Pre9,
    /// A DirectX 9 driver without ps_3_0.
    Ps2,
    /// A DirectX 9 driver with ps_3_0.
    #[default]
    Ps3,
}

/// The driver, and the fields of `D3DCAPS9` that the rules read. The default has every cap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Caps {
    /// The generation of the driver. It does not change the other fields.
    pub driver: Driver,
    /// `DeclTypes`: the optional element types.
    pub decl_types: u32,
    /// `FVFCaps`: the number of texture sets, and [`FVF_PSIZE`](Self::FVF_PSIZE).
    pub fvf_caps: u32,
    /// `DevCaps`.
    pub dev_caps: u32,
    /// `DevCaps2`.
    pub dev_caps2: u32,
    /// `TextureCaps`.
    pub texture_caps: u32,
    /// `MaxStreams`. An old driver reports 0, and has one stream.
    pub max_streams: u32,
}

impl Caps {
    /// `D3DFVFCAPS_TEXCOORDCOUNTMASK`.
    pub const FVF_TEXCOORDCOUNTMASK: u32 = 0xFFFF;
    /// `D3DFVFCAPS_PSIZE`.
    pub const FVF_PSIZE: u32 = 0x0010_0000;
    /// `D3DDEVCAPS_RTPATCHES`.
    pub const DEV_RTPATCHES: u32 = 0x0040_0000;
    /// `D3DDEVCAPS2_DMAPNPATCH`.
    pub const DEV2_DMAPNPATCH: u32 = 0x02;
    /// `D3DDEVCAPS2_PRESAMPLEDDMAPNPATCH`.
    pub const DEV2_PRESAMPLEDDMAPNPATCH: u32 = 0x20;
    /// `D3DDEVCAPS2_VERTEXELEMENTSCANSHARESTREAMOFFSET`.
    pub const DEV2_SHARE_OFFSET: u32 = 0x40;
    /// `D3DPTEXTURECAPS_PROJECTED`.
    pub const TEXTURE_PROJECTED: u32 = 0x0400;
    /// `D3DPTEXTURECAPS_CUBEMAP`.
    pub const TEXTURE_CUBEMAP: u32 = 0x0800;

    /// The bit of `DeclTypes` that `ty` needs. It is 0 for the types that every device has.
    pub const fn decl_type_bit(ty: ElementType) -> u32 {
        const FIRST_NEW: u8 = ElementType::UByte4N.code();
        match (ty, ty.code()) {
            (ElementType::UByte4, _) => 1,
            (ElementType::Unused, _) | (_, ..FIRST_NEW) => 0,
            (_, code) => 2 << (code - FIRST_NEW),
        }
    }

    pub(super) const fn shares_offsets(&self) -> bool {
        self.dev_caps2 & Self::DEV2_SHARE_OFFSET != 0
    }
}

impl Default for Caps {
    fn default() -> Self {
        Self {
            driver: Driver::Ps3,
            decl_types: u32::MAX,
            fvf_caps: Self::FVF_PSIZE | 8,
            dev_caps: u32::MAX,
            dev_caps2: u32::MAX,
            texture_caps: u32::MAX,
            max_streams: Layout::MAX_STREAMS as u32,
        }
    }
}

/// What processes the vertices. The default is a vs_3_0 shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pipeline {
    /// Fixed function.
    FixedFunction,
    /// A vertex shader.
    Shader {
        /// The major version: 1, 2 or 3.
        version: u8,
        /// The inputs that it declares.
        inputs: Vec<Semantic>,
    },
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::Shader { version: 3, inputs: Vec::new() }
    }
}

/// What the layout is about to be used for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// The input of draws that are not known yet.
    #[default]
    Input,
    /// The input of this draw.
    Draw(DrawCall),
    /// The destination of `ProcessVertices`.
    Output,
}

/// What the rules need to know of a draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawCall {
    /// What is drawn.
    pub shape: Shape,
    /// The stride of each stream, from stream 0. Streams past the end are not checked.
    pub strides: Vec<usize>,
    /// The indices, if the draw has any.
    pub indices: Option<IndexBounds>,
}

/// What a draw makes of its vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A list of points.
    Points,
    /// A list or strip of lines.
    Lines,
    /// A list, strip or fan of triangles.
    #[default]
    Triangles,
    /// Triangles with N-patches switched on.
    NPatches,
    /// `DrawRectPatch`.
    RectPatch,
    /// `DrawTriPatch`.
    TriPatch,
}

/// The indices that a draw promises to use, and those that it does use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IndexBounds {
    /// `MinIndex..MinIndex + NumVertices`.
    pub promised: Range<u64>,
    /// The least and the greatest index that the draw reads.
    pub used: RangeInclusive<u32>,
}

//! One entry of a vertex declaration.

use std::fmt;
use std::ops::Range;

use super::ElementType;
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// What an element is for: `D3DDECLUSAGE`.
    pub enum Usage: u8 {
        /// The position in model space. Index 1 is the target of a tween.
        Position = 0, "POSITION";
        /// Skinning weights.
        BlendWeight = 1, "BLENDWEIGHT";
        /// Indices into the matrix palette.
        BlendIndices = 2, "BLENDINDICES";
        /// The normal. Index 1 is the target of a tween.
        Normal = 3, "NORMAL";
        /// The size of a point.
        PointSize = 4, "PSIZE";
        /// Texture coordinates, and by custom any data that has no usage of its own.
        TexCoord = 5, "TEXCOORD";
        /// The tangent.
        Tangent = 6, "TANGENT";
        /// The binormal, or bitangent.
        Binormal = 7, "BINORMAL";
        /// The rate of adaptive tessellation.
        TessFactor = 8, "TESSFACTOR";
        /// The position on the screen. Index 0 bypasses vertex processing.
        PositionT = 9, "POSITIONT";
        /// Index 0 is the diffuse colour and index 1 the specular.
        Color = 10, "COLOR";
        /// The fog factor.
        Fog = 11, "FOG";
        /// Depth.
        Depth = 12, "DEPTH";
        /// A sample of the displacement map.
        Sample = 13, "SAMPLE";
    }
}

impl Usage {
    /// Whether the data is a normal, a tangent or a binormal.
    pub const fn is_direction(self) -> bool {
        matches!(self, Self::Normal | Self::Tangent | Self::Binormal)
    }
}

d3d_enum! {
    /// What the tessellator does with an element: `D3DDECLMETHOD`.
    #[derive(Default)]
    pub enum Method: u8 {
        /// Copies it, or interpolates it when tessellating.
        #[default]
        Default = 0, "DEFAULT";
        /// Gives its derivative along u.
        PartialU = 1, "PARTIALU";
        /// Gives its derivative along v.
        PartialV = 2, "PARTIALV";
        /// Gives the cross product of its two derivatives.
        CrossUv = 3, "CROSSUV";
        /// Gives the patch's own u and v.
        Uv = 4, "UV";
        /// Samples the displacement map at its x and y.
        Lookup = 5, "LOOKUP";
        /// Reads the displacement map by vertex number.
        LookupPresampled = 6, "LOOKUPPRESAMPLED";
    }
}

impl Method {
    /// Whether it is PARTIALU, PARTIALV or CROSSUV, which read another element's bytes.
    pub const fn is_derivative(self) -> bool {
        matches!(self, Self::PartialU | Self::PartialV | Self::CrossUv)
    }

    /// Whether it is LOOKUP or LOOKUPPRESAMPLED, which read the displacement map.
    pub const fn is_lookup(self) -> bool {
        matches!(self, Self::Lookup | Self::LookupPresampled)
    }

    /// Whether it is UV or LOOKUPPRESAMPLED, which read nothing from the vertex.
    pub const fn is_generated(self) -> bool {
        matches!(self, Self::Uv | Self::LookupPresampled)
    }
}

/// A usage with its index: the name by which elements are paired and shader inputs bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Semantic {
    /// What the data is for.
    pub usage: Usage,
    /// Which of several with that usage, from 0 to 15.
    pub index: u8,
}

impl Semantic {
    /// The given usage and index.
    pub const fn new(usage: Usage, index: u8) -> Self {
        Self { usage, index }
    }
}

/// A usage alone means index 0.
impl From<Usage> for Semantic {
    fn from(usage: Usage) -> Self {
        Self::new(usage, 0)
    }
}

/// Prints as `TEXCOORD1`.
impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.usage, self.index))
    }
}

/// Where one attribute of a vertex is stored, how, and what it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element {
    /// The stream that holds it.
    pub stream: u16,
    /// Its first byte within a record of that stream.
    pub offset: u16,
    /// How it is stored.
    pub ty: ElementType,
    /// What the tessellator does with it.
    pub method: Method,
    /// What it is for.
    pub semantic: Semantic,
}

impl Element {
    /// An element of stream 0 with the default method.
    pub fn new(semantic: impl Into<Semantic>, ty: ElementType, offset: u16) -> Self {
        Self { stream: 0, offset, ty, method: Method::Default, semantic: semantic.into() }
    }

    /// The bytes of a record that the element reads.
    pub const fn bytes(&self) -> Range<usize> {
        self.offset as usize..self.offset as usize + self.ty.size()
    }

    /// The bytes that this element and `other` both read, if there are any.
    pub fn shared_bytes(&self, other: &Self) -> Option<Range<usize>> {
        let (mine, theirs) = (self.bytes(), other.bytes());
        let shared = mine.start.max(theirs.start)..mine.end.min(theirs.end);
        (self.stream == other.stream && !shared.is_empty()).then_some(shared)
    }

    /// Whether the element's own value is in the buffer.
    ///
    /// It is not for an UNUSED element, nor for one that the tessellator derives from other data.
    /// A LOOKUP element counts: its coordinates are stored.
    pub const fn is_stored(&self) -> bool {
        !matches!(self.ty, ElementType::Unused)
            && matches!(self.method, Method::Default | Method::Lookup)
    }
}

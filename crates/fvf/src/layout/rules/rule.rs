//! The catalogue of rules: each one's name, what it asks, and how to meet it.

use std::fmt;

macro_rules! rules {
    ($($(#[$doc:meta])+ $variant:ident = $name:literal, $mend:expr;)+) => {
        /// Something that Direct3D asks of an FVF code or a declaration.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])+ $variant,)+
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that reports use, such as `offset-aligned`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// What to change so that the rule is met.
            pub fn mend(self) -> &'static str {
                match self {
                    $(Self::$variant => $mend,)+
                }
            }
        }
    };
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

rules! {
    // FVF codes
    /// Bits 0x0001 and 0x2000 are clear.
    FvfReserved = "fvf-reserved",
        "clear those bits; if the number came from Direct3D 8, it may be a shader handle";
    /// Bit 0x4000 appears only as part of XYZW.
    FvfPosition = "fvf-position", "clear bit 0x4000, or make the position XYZW";
    /// There are at most eight texture sets.
    FvfTexCount = "fvf-tex-count", "use one of TEX0 to TEX8, or a declaration for more sets";
    /// XYZRHW does not come with NORMAL.
    FvfRhwNormal = "fvf-rhw-normal", "drop NORMAL, or use XYZ so that the vertex is lit";
    /// There is at most one LASTBETA flag, and only with XYZB1 to XYZB5.
    FvfLastbeta = "fvf-lastbeta", "keep one LASTBETA flag with XYZB1 to XYZB5, and none otherwise";
    /// `FVFCaps` allows that many texture sets.
    FvfTexCap = "fvf-tex-cap", "use fewer texture sets";
    /// PSIZE needs its bit of `FVFCaps`.
    FvfPsizeCap = "fvf-psize-cap", "drop PSIZE and set the POINTSIZE render state";

    // Every declaration
    /// The list ends with the end marker.
    EndMarker = "end-marker", "add D3DDECL_END() after the last element";
    /// There are at most 64 elements.
    MaxElements = "max-elements", "remove elements, or pack several into one";
    /// The type is at most 17.
    TypeRange = "type-range", "use one of the D3DDECLTYPE values";
    /// The method is at most 6.
    MethodRange = "method-range", "use one of the D3DDECLMETHOD values, usually DEFAULT";
    /// The usage is at most 13.
    UsageRange = "usage-range", "use one of the D3DDECLUSAGE values; TEXCOORD suits custom data";
    /// The usage index is at most 15.
    UsageIndexRange = "usage-index-range", "use an index from 0 to 15, or another usage";
    /// The stream is below `MaxStreams`.
    StreamRange = "stream-range", "move the element to a lower stream";
    /// The offset is a multiple of 4.
    OffsetAligned = "offset-aligned",
        "pad the vertex so that the element starts at a multiple of 4";
    /// UNUSED comes only with UV or LOOKUPPRESAMPLED.
    UnusedNeedsMethod = "unused-needs-method", "remove the element: padding needs none";
    /// No two elements have the same usage and index.
    UniqueSemantic = "unique-semantic", "give one of them another usage index";
    /// The elements of a stream are next to each other in the list.
    StreamGrouped = "stream-grouped", "list each stream's elements together";
    /// Offsets do not fall within a stream, unless the device can share offsets.
    OffsetSorted = "offset-sorted", "list the stream's elements in the order of their offsets";
    /// No byte is in two elements, unless the device can share offsets.
    NoOverlap = "no-overlap", "give each element bytes of its own";
    /// `DeclTypes` has the bit of each type.
    TypeCap = "type-cap",
        "repack it as floats, D3DCOLOR, SHORT2 or SHORT4, which every device reads";
    /// TESSFACTOR is FLOAT1 with index 0.
    TessfactorShape = "tessfactor-shape", "declare it as `tessfactor:float1`";

    // Methods
    /// UV and LOOKUPPRESAMPLED have type UNUSED, stream 0 and offset 0.
    GeneratedIsUnused = "generated-is-unused", "give it type UNUSED, stream 0 and offset 0";
    /// PARTIALU, PARTIALV and CROSSUV read FLOAT3, FLOAT4, D3DCOLOR, UBYTE4 or SHORT4.
    DerivativeType = "derivative-type", "derive it from FLOAT3, FLOAT4, D3DCOLOR, UBYTE4 or SHORT4";
    /// A derivative has the stream, offset and type of a stored element.
    DerivativeSource = "derivative-source",
        "give it the stream, offset and type of the element to derive it from";
    /// LOOKUP reads FLOAT2, FLOAT3 or FLOAT4.
    LookupType = "lookup-type", "store its coordinates as FLOAT2, FLOAT3 or FLOAT4";
    /// A LOOKUP at another element's offset has that element's type.
    LookupAliasType = "lookup-alias-type", "give the two the same type";
    /// The two lookup methods have usage SAMPLE, and nothing else has.
    LookupIsSample = "lookup-is-sample",
        "use SAMPLE together with LOOKUP or LOOKUPPRESAMPLED, or use neither";
    /// There is at most one lookup.
    LookupSingle = "lookup-single", "keep one lookup element";
    /// Beside a lookup, every other method is DEFAULT.
    LookupExclusive = "lookup-exclusive", "store the value in the vertex, or drop the lookup";
    /// The device has RTPATCHES, DMAPNPATCH or PRESAMPLEDDMAPNPATCH, as the method needs.
    MethodCap = "method-cap", "tessellate beforehand and store the value in the vertex";

    // Draws
    /// A declaration or a non-zero FVF code is set.
    DrawHasDeclaration = "draw-has-declaration",
        "set a declaration or a non-zero code before drawing";
    /// Draws other than rectangle and triangle patches use only DEFAULT and the lookups.
    DrawMethods = "draw-methods", "store the value in the vertex, or draw with DrawRectPatch";
    /// A lookup needs a vertex shader and N-patches.
    LookupProgrammable = "lookup-programmable", "set a vertex shader and switch N-patches on";
    /// Rectangle and triangle patches have no lookup.
    PatchNoLookup = "patch-no-lookup", "drop the lookup, or draw N-patches";
    /// Triangle patches do not use UV, PARTIALU or PARTIALV.
    RectOnlyMethods = "rect-only-methods",
        "store the value in the vertex, or draw with DrawRectPatch";
    /// A tessellated vertex has no type above SHORT4.
    TessTypes = "tess-types", "repack it as floats, D3DCOLOR, UBYTE4, SHORT2 or SHORT4";
    /// Points and lines use only DEFAULT.
    PointLineDefault = "point-line-default", "store the value in the vertex";
    /// The declaration has every input of a vs_1_1 shader.
    Vs1InputsPresent = "vs1-inputs-present", "add the element, or remove the input from the shader";
    /// The declaration has every input of a later shader. Direct3D allows a missing one, which
    /// reads as zeros, so this is a warning at any level.
    ShaderInputsPresent = "shader-inputs-present", "add the element, unless zeros will do";
/// A stride is 0 or covers the vertex. With an FVF code it is 0 or equals the vertex's size.
    StrideCovers = "stride-covers", "pass the size of the vertex as the stride";
    /// Every index is among the `NumVertices` that start at `MinIndex`.
    IndexInRange = "index-in-range", "widen MinIndex and NumVertices to cover every index";

    // Fixed function
    /// POSITION 0 is there and is FLOAT3.
    FfPosition = "ff-position", "declare `position:float3`, or use a vertex shader";
    /// There are no unused bytes between elements.
    FfNoGaps = "ff-no-gaps", "close the gap, or declare its bytes as a TEXCOORD";
    /// UV feeds TEXCOORD or BLENDWEIGHT.
    FfUvUsage = "ff-uv-usage", "make it a TEXCOORD or BLENDWEIGHT, or use a vertex shader";
    /// A derivative reads FLOAT3 and feeds POSITION, NORMAL, BLENDWEIGHT or TEXCOORD.
    FfDerivative = "ff-derivative",
        "derive a POSITION, NORMAL, BLENDWEIGHT or TEXCOORD from FLOAT3, or use a vertex shader";
    /// BLENDINDICES is UBYTE4.
    FfIndicesType = "ff-indices-type", "store the indices as UBYTE4";
    /// In a Direct3D 8 declaration, the normal is FLOAT3.
    D3d8FfNormal = "d3d8-ff-normal", "store the normal as FLOAT3, or use a vertex shader";
    /// A Direct3D 8 declaration has no D3DVSD_SKIP.
    D3d8FfSkip = "d3d8-ff-skip", "declare the skipped bytes as a TEXCOORD, or use a vertex shader";

    // Transformed vertices
    /// Only stream 0 is used.
    PtStreamZero = "pt-stream-zero", "interleave the streams into stream 0";
    /// Offsets do not fall.
    PtSorted = "pt-sorted", "list the elements in the order of their offsets";
    /// Every method is DEFAULT.
    PtDefaultMethod = "pt-default-method", "store the value in the vertex";
    /// There is no POSITION 0.
    PtNoPosition = "pt-no-position", "keep either POSITION0 or POSITIONT0";
    /// Before DirectX 9: the order and the types are those of an FVF code.
    Pre9FvfShaped = "pre9-fvf-shaped",
        "keep to FLOAT4 POSITIONT, FLOAT1 PSIZE, D3DCOLOR COLOR0 and COLOR1, and float \
         TEXCOORD0 to 7, in that order";
    /// Before DirectX 9: texture sets are numbered from 0 without gaps.
    Pre9TexDense = "pre9-tex-dense", "number the texture sets from 0 without gaps";
    /// Without ps_3_0: the order and the types are those of an FVF code.
    Ps2FvfShaped = "ps2-fvf-shaped", Self::Pre9FvfShaped.mend();
    /// Without ps_3_0: texture sets are numbered from 0 without gaps.
    Ps2TexDense = "ps2-tex-dense", Self::Pre9TexDense.mend();
    /// With ps_3_0: elements share an offset only if the device can share offsets.
    Ps3ShareOffset = "ps3-share-offset", Self::NoOverlap.mend();

    // Hardware processing on old drivers
    /// DirectX 8: no byte is in two elements.
    Dx8NoOverlap = "dx8-no-overlap", Self::NoOverlap.mend();
    /// DirectX 8: no type is above SHORT4.
    Dx8Types = "dx8-types", Self::TessTypes.mend();
    /// DirectX 8, fixed function: the methods are DEFAULT, CROSSUV and UV.
    Dx8Methods = "dx8-methods", "store the value in the vertex";
    /// DirectX 8, fixed function: elements without a Direct3D 8 register come last and fit the free
    /// texture sets, and every method is then DEFAULT.
    Dx8Tail = "dx8-tail", "declare the extra data as TEXCOORD0 to 7, or use a vertex shader";
    /// DirectX 7: stream 0 only, the semantics of Direct3D 8 in FVF order, and texture sets without
    /// gaps.
    Dx7Fvf = "dx7-fvf", "repack the vertex as an FVF code describes it";
    /// DirectX 7: texture sets are FLOAT2, unless `TextureCaps` has PROJECTED or CUBEMAP.
    Dx7TexFloat2 = "dx7-tex-float2", "store the set as FLOAT2";

    // Outputs of ProcessVertices
    /// Only stream 0 is used.
    OutStreamZero = "out-stream-zero", Self::PtStreamZero.mend();
    /// Every method is DEFAULT.
    OutDefaultMethod = "out-default-method", "use the method DEFAULT";
    /// Every type is FLOAT1 to FLOAT4 or D3DCOLOR.
    OutTypes = "out-types", "write floats or D3DCOLOR, and repack afterwards";
    /// No byte is in two elements.
    OutNoOverlap = "out-no-overlap", Self::NoOverlap.mend();
    /// POSITION 0 and POSITIONT 0 are not both there.
    OutOnePosition = "out-one-position", Self::PtNoPosition.mend();
    /// The shader is vs_3_0.
    OutNeedsVs3 = "out-needs-vs3", "use a vs_3_0 shader, or give the destination an FVF code";
}

//! The states that decide which operations a vertex goes through.

use std::collections::BTreeMap;

use crate::d3d_enum::d3d_enum;
use crate::{ElementType, Layout, Semantic, Usage};

d3d_enum! {
    /// Where a colour of the material comes from: `D3DMATERIALCOLORSOURCE`. The material stands in
    /// for a colour that the vertex lacks.
    pub enum MaterialSource: u8 {
        /// The material.
        Material = 0, "MATERIAL";
        /// The vertex's diffuse colour.
        Color1 = 1, "COLOR1";
        /// The vertex's specular colour.
        Color2 = 2, "COLOR2";
    }
}

d3d_enum! {
    /// How the fog factor falls with the distance d: `D3DFOGMODE`.
    pub enum FogMode: u8 {
        /// It is not computed.
        None = 0, "NONE";
        /// exp(−density · d)
        Exp = 1, "EXP";
        /// exp(−(density · d)²)
        Exp2 = 2, "EXP2";
        /// (end − d) / (end − start)
        Linear = 3, "LINEAR";
    }
}

d3d_enum! {
    /// `D3DVERTEXBLENDFLAGS`. There is one more matrix than weights, which takes what they leave of 1.
    pub enum VertexBlend: u16 {
        /// World matrix 0 alone.
        Disable = 0, "DISABLE";
        /// Two matrices.
        Weights1 = 1, "1WEIGHTS";
        /// Three matrices.
        Weights2 = 2, "2WEIGHTS";
        /// Four matrices.
        Weights3 = 3, "3WEIGHTS";
        /// Mixes positions and normals 0 and 1 by the tween factor.
        Tweening = 255, "TWEENING";
        /// One matrix, chosen by index.
        Weights0 = 256, "0WEIGHTS";
    }
}

d3d_enum! {
    /// Where a stage's coordinates come from: the high half of `D3DTSS_TEXCOORDINDEX`.
    pub enum TexGen: u16 {
        /// A set of the vertex.
        PassThrough = 0, "PASSTHRU";
        /// The normal in eye space.
        Normal = 1, "CAMERASPACENORMAL";
        /// The position in eye space.
        Position = 2, "CAMERASPACEPOSITION";
        /// The view direction, mirrored about the normal.
        Reflection = 3, "CAMERASPACEREFLECTIONVECTOR";
        /// That direction, mapped to a disc.
        SphereMap = 4, "SPHEREMAP";
    }
}

/// Which features are on. Processors can be cached by this value and their two layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modes {
    /// `LIGHTING`, which is on by default.
    pub lighting: bool,
    /// `SPECULARENABLE`.
    pub specular: bool,
    /// `LOCALVIEWER`: highlights and reflections see the eye at the origin, not infinitely far away.
    pub local_viewer: bool,
    /// `NORMALIZENORMALS`.
    pub normalize_normals: bool,
    /// `COLORVERTEX`, without which the four sources are ignored.
    pub color_vertex: bool,
    /// `DIFFUSEMATERIALSOURCE`.
    pub diffuse_source: MaterialSource,
    /// `SPECULARMATERIALSOURCE`.
    pub specular_source: MaterialSource,
    /// `AMBIENTMATERIALSOURCE`.
    pub ambient_source: MaterialSource,
    /// `EMISSIVEMATERIALSOURCE`.
    pub emissive_source: MaterialSource,
    /// `VERTEXBLEND`.
    pub vertex_blend: VertexBlend,
    /// `INDEXEDVERTEXBLENDENABLE`: BLENDINDICES chooses the matrices.
    pub indexed_blend: bool,
    /// `FOGENABLE`.
    pub fog: bool,
    /// `FOGVERTEXMODE`.
    pub fog_mode: FogMode,
    /// `RANGEFOGENABLE`: fog follows the distance from the eye, not the depth.
    pub range_fog: bool,
    /// `POINTSCALEENABLE`.
    pub point_scale: bool,
    /// `CLIPPING`, which is on by default. It gives clip flags, and leaves vertices that have any
    /// in clip coordinates.
    pub clipping: bool,
    /// `CLIPPLANEENABLE`: one bit for each user plane.
    pub clip_planes: u8,
    /// The texture stages.
    pub stages: [TextureStage; Self::STAGES],
    /// Off for `D3DPV_DONOTCOPYDATA`: what fixed function does not generate keeps its old bytes.
    pub copy_data: bool,
    /// In shaders, 0 times anything is 0 and infinities pass through. When it is off, products
    /// follow IEEE and `rcp`, `rsq`, `exp`, `log` and `pow` stay finite.
    pub zero_wins: bool,
}

impl Default for Modes {
    fn default() -> Self {
        Self {
            lighting: true,
            specular: false,
            local_viewer: true,
            normalize_normals: false,
            color_vertex: true,
            diffuse_source: MaterialSource::Color1,
            specular_source: MaterialSource::Color2,
            ambient_source: MaterialSource::Material,
            emissive_source: MaterialSource::Material,
            vertex_blend: VertexBlend::Disable,
            indexed_blend: false,
            fog: false,
            fog_mode: FogMode::None,
            range_fog: false,
            point_scale: false,
            clipping: true,
            clip_planes: 0,
            stages: std::array::from_fn(|n| TextureStage::reading(n as u8)),
            copy_data: true,
            zero_wins: false,
        }
    }
}

/// The coordinates of one texture stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureStage {
    /// The input set: the low half of `TEXCOORDINDEX`.
    pub set: u8,
    /// What takes its place, if anything.
    pub generator: TexGen,
    /// How many components of the product with the stage's matrix are output, up to 4. With 0 the
    /// matrix is not used.
    pub transform_count: u8,
    /// Whether the rasteriser will divide by the last component. Vertices are left undivided.
    pub projected: bool,
    /// Whether the stage has a texture. One that has none takes no output set.
    pub textured: bool,
}

impl TextureStage {
    /// A stage that takes input set `set` as it is.
    pub const fn reading(set: u8) -> Self {
        Self {
            set,
            generator: TexGen::PassThrough,
            transform_count: 0,
            projected: false,
            textured: true,
        }
    }

    /// Whether the stage generates or transforms its coordinates.
    pub fn computes(&self) -> bool {
        self.generator != TexGen::PassThrough || self.transform_count > 0
    }
}

/// Where a stage's coordinates are in the vertices that fixed function outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureOutput {
    /// The output set: the stage's `TEXCOORDINDEX` for drawing the result.
    pub set: u8,
    /// How many components it has. That is 0 if the input lacks the stage's set.
    pub components: usize,
    /// The component that the others must be divided by after interpolation, if any.
    pub divisor: Option<usize>,
}

impl Modes {
    /// The number of texture stages.
    pub const STAGES: usize = 8;

    /// Whether output sets are numbered by the stages that fill them, rather than copied one to one.
    pub(crate) fn computes_textures(&self, from: &Layout) -> bool {
        let pretransformed = from.find(Usage::PositionT).is_some();
        !pretransformed && self.stages.iter().any(|stage| stage.textured && stage.computes())
    }

    /// The destination that Direct3D asks for when fixed function processes `from`: POSITIONT, the
    /// point size and colours that there are, and the texture sets.
    pub fn destination(&self, from: &Layout) -> Layout {
        let has = |usage, index| from.find(Semantic::new(usage, index)).is_some();
        let is_fogged = self.fog && self.fog_mode != FogMode::None;
        let mut outputs = BTreeMap::new();
        if self.computes_textures(from) {
            let stages = self.texture_outputs(from).into_iter().flatten();
            outputs.extend(stages.map(|output| (output.set, output.components)));
        } else {
            let sets = from.stored().filter(|e| e.semantic.usage == Usage::TexCoord);
            outputs.extend(sets.map(|e| (e.semantic.index, e.ty.components())));
        }
        let has_specular = self.lighting && self.specular || is_fogged || has(Usage::Color, 1);
        let leading = [
            (true, Usage::PositionT, 0, ElementType::Float4),
            (
                self.point_scale || has(Usage::PointSize, 0),
                Usage::PointSize,
                0,
                ElementType::Float1,
            ),
            (self.lighting || has(Usage::Color, 0), Usage::Color, 0, ElementType::D3dColor),
            (has_specular, Usage::Color, 1, ElementType::D3dColor),
        ];
        let leading = (leading.into_iter().filter(|&(is_wanted, ..)| is_wanted))
            .map(|(_, usage, index, ty)| (Semantic::new(usage, index), ty));
        let sets = outputs.into_iter().filter_map(|(set, components)| {
            Some((Semantic::new(Usage::TexCoord, set), ElementType::floats(components)?))
        });
        Layout::packed(leading.chain(sets)).expect("at most 20 elements")
    }

    /// For each stage that has a texture, where fixed function puts its coordinates.
    ///
    /// If no stage generates or transforms, every set keeps its number. Otherwise each stage takes
    /// the next set, except that those which pass the same input set through share one.
    pub fn texture_outputs(&self, from: &Layout) -> [Option<TextureOutput>; Self::STAGES] {
        let renumbered = self.computes_textures(from);
        let (mut outputs, mut sets) = ([None::<TextureOutput>; Self::STAGES], 0..);
        for (n, stage) in self.stages.iter().enumerate().filter(|(_, stage)| stage.textured) {
            let computes = renumbered && stage.computes();
            let shares = |&earlier: &usize| {
                !computes
                    && !self.stages[earlier].computes()
                    && self.stages[earlier].set == stage.set
            };
            let set = match (0..n).filter(shares).find_map(|earlier| outputs[earlier]) {
                _ if !renumbered => stage.set,
                Some(shared) => shared.set,
                None => sets.next().unwrap_or(0),
            };
            let components = match stage.transform_count {
                _ if !computes => from
                    .find(Semantic::new(Usage::TexCoord, stage.set))
                    .map_or(0, |e| e.ty.components()),
                0 => 3,
                count => count.min(4).into(),
            };
            let divisor = components.checked_sub(1).filter(|_| stage.projected);
            outputs[n] = Some(TextureOutput { set, components, divisor });
        }
        outputs
    }
}

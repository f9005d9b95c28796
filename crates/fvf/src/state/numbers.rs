//! The state through Direct3D's own numbers, for wrappers that forward its calls.

use super::{Color, FogMode, Light, MaterialSource, Matrix, Modes, State, TexGen, VertexBlend};
use crate::ElementType;
use crate::codec::{Attribute, Stream};
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// The values of `D3DRENDERSTATETYPE` that vertex processing reads.
    #[expect(missing_docs, reason = "each is documented by the field of `State` or `Modes` that it sets")]
    pub enum RenderState: u32 {
        FogEnable = 28, "FOGENABLE";
        SpecularEnable = 29, "SPECULARENABLE";
        FogStart = 36, "FOGSTART";
        FogEnd = 37, "FOGEND";
        FogDensity = 38, "FOGDENSITY";
        RangeFogEnable = 48, "RANGEFOGENABLE";
        Clipping = 136, "CLIPPING";
        Lighting = 137, "LIGHTING";
        Ambient = 139, "AMBIENT";
        FogVertexMode = 140, "FOGVERTEXMODE";
        ColorVertex = 141, "COLORVERTEX";
        LocalViewer = 142, "LOCALVIEWER";
        NormalizeNormals = 143, "NORMALIZENORMALS";
        DiffuseMaterialSource = 145, "DIFFUSEMATERIALSOURCE";
        SpecularMaterialSource = 146, "SPECULARMATERIALSOURCE";
        AmbientMaterialSource = 147, "AMBIENTMATERIALSOURCE";
        EmissiveMaterialSource = 148, "EMISSIVEMATERIALSOURCE";
        VertexBlend = 151, "VERTEXBLEND";
        ClipPlaneEnable = 152, "CLIPPLANEENABLE";
        PointSize = 154, "POINTSIZE";
        PointSizeMin = 155, "POINTSIZE_MIN";
        PointScaleEnable = 157, "POINTSCALEENABLE";
        PointScaleA = 158, "POINTSCALE_A";
        PointScaleB = 159, "POINTSCALE_B";
        PointScaleC = 160, "POINTSCALE_C";
        PointSizeMax = 166, "POINTSIZE_MAX";
        IndexedVertexBlendEnable = 167, "INDEXEDVERTEXBLENDENABLE";
        TweenFactor = 170, "TWEENFACTOR";
    }
}

/// The field that a render state sets, by kind, for code that reads states from text.
#[derive(Debug)]
#[expect(missing_docs, reason = "each variant is its type")]
pub enum StateValue<'a> {
    Bool(&'a mut bool),
    Float(&'a mut f32),
    Color(&'a mut Color),
    PlaneMask(&'a mut u8),
    FogMode(&'a mut FogMode),
    MaterialSource(&'a mut MaterialSource),
    VertexBlend(&'a mut VertexBlend),
}

/// Why a state was not set. It keeps its old value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// A number that the state's enumeration lacks.
    #[error("{state} has no value {value:#x}")]
    UnknownValue {
        /// Direct3D's name for the state.
        state: &'static str,
        /// The number.
        value: u32,
    },
    /// An index past the last of its kind.
    #[error("there is no {what} {index}; the last is {}", count - 1)]
    NoSuch {
        /// The kind, such as "texture stage".
        what: &'static str,
        /// The index.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A point or spot light with attenuation below 0.
    #[error("light {light} has attenuation {attenuation:?}, which may not be negative")]
    NegativeAttenuation {
        /// The light's number.
        light: u32,
        /// Its three factors.
        attenuation: [f32; 3],
    },
}

impl State {
    /// The field that `state` sets.
    pub fn render_state_mut(&mut self, state: RenderState) -> StateValue<'_> {
        use StateValue::{Bool, Float};
        let modes = &mut self.modes;
        match state {
            RenderState::FogEnable => Bool(&mut modes.fog),
            RenderState::SpecularEnable => Bool(&mut modes.specular),
            RenderState::FogStart => Float(&mut self.fog_start),
            RenderState::FogEnd => Float(&mut self.fog_end),
            RenderState::FogDensity => Float(&mut self.fog_density),
            RenderState::RangeFogEnable => Bool(&mut modes.range_fog),
            RenderState::Clipping => Bool(&mut modes.clipping),
            RenderState::Lighting => Bool(&mut modes.lighting),
            RenderState::Ambient => StateValue::Color(&mut self.ambient),
            RenderState::FogVertexMode => StateValue::FogMode(&mut modes.fog_mode),
            RenderState::ColorVertex => Bool(&mut modes.color_vertex),
            RenderState::LocalViewer => Bool(&mut modes.local_viewer),
            RenderState::NormalizeNormals => Bool(&mut modes.normalize_normals),
            RenderState::DiffuseMaterialSource => {
                StateValue::MaterialSource(&mut modes.diffuse_source)
            }
            RenderState::SpecularMaterialSource => {
                StateValue::MaterialSource(&mut modes.specular_source)
            }
            RenderState::AmbientMaterialSource => {
                StateValue::MaterialSource(&mut modes.ambient_source)
            }
            RenderState::EmissiveMaterialSource => {
                StateValue::MaterialSource(&mut modes.emissive_source)
            }
            RenderState::VertexBlend => StateValue::VertexBlend(&mut modes.vertex_blend),
            RenderState::ClipPlaneEnable => StateValue::PlaneMask(&mut modes.clip_planes),
            RenderState::PointSize => Float(&mut self.point_size),
            RenderState::PointSizeMin => Float(&mut self.point_size_min),
            RenderState::PointScaleEnable => Bool(&mut modes.point_scale),
            RenderState::PointScaleA => Float(&mut self.point_scale[0]),
            RenderState::PointScaleB => Float(&mut self.point_scale[1]),
            RenderState::PointScaleC => Float(&mut self.point_scale[2]),
            RenderState::PointSizeMax => Float(&mut self.point_size_max),
            RenderState::IndexedVertexBlendEnable => Bool(&mut modes.indexed_blend),
            RenderState::TweenFactor => Float(&mut self.tween_factor),
        }
    }

    /// `SetRenderState`. Floats are passed as their bits, and any bits are accepted. A state that
    /// has no bearing on vertices is ignored, so every call can be forwarded.
    pub fn set_render_state(&mut self, state: u32, value: u32) -> Result<(), StateError> {
        let Some(state) = RenderState::from_code(state) else { return Ok(()) };
        let name = state.name();
        match self.render_state_mut(state) {
            StateValue::Bool(field) => *field = value != 0,
            StateValue::Float(field) => *field = f32::from_bits(value),
            StateValue::Color(field) => *field = unpack_color(value),
            StateValue::PlaneMask(field) => *field = value as u8 & 0x3F,
            StateValue::FogMode(field) => *field = known(name, value, FogMode::from_code)?,
            StateValue::MaterialSource(field) => {
                *field = known(name, value, MaterialSource::from_code)?;
            }
            StateValue::VertexBlend(field) => *field = known(name, value, VertexBlend::from_code)?,
        }
        Ok(())
    }

    /// `SetTextureStageState`. Only `TEXCOORDINDEX` (11) and `TEXTURETRANSFORMFLAGS` (24) bear on
    /// vertices, and the others are ignored.
    pub fn set_texture_stage_state(
        &mut self,
        stage: usize,
        state: u32,
        value: u32,
    ) -> Result<(), StateError> {
        let missing =
            StateError::NoSuch { what: "texture stage", index: stage, count: Modes::STAGES };
        let stage = self.modes.stages.get_mut(stage).ok_or(missing)?;
        match state {
            11 => {
                let unknown = StateError::UnknownValue { state: "TEXCOORDINDEX", value };
                stage.generator = TexGen::from_code((value >> 16) as u16).ok_or(unknown)?;
                stage.set = u8::try_from(value & 0xFFFF).unwrap_or(u8::MAX);
            }
            24 => {
                // Games pass invalid counts, with which Windows applies no matrix.
                stage.transform_count = Some(value as u8).filter(|&count| count <= 4).unwrap_or(0);
                stage.projected = value & 256 != 0;
            }
            _ => {}
        }
        Ok(())
    }

    /// `SetTransform`: 2 is the view, 3 the projection, 16 to 23 are the texture matrices and 256 to
    /// 511 the world matrices.
    pub fn set_transform(&mut self, transform: u32, matrix: Matrix) -> Result<(), StateError> {
        match transform {
            2 => self.view = matrix,
            3 => self.projection = matrix,
            16..24 => self.texture_matrices[transform as usize - 16] = matrix,
            256..512 => self.set_world_matrix((transform - 256) as u8, matrix),
            value => {
                return Err(StateError::UnknownValue { state: "D3DTRANSFORMSTATETYPE", value });
            }
        }
        Ok(())
    }

    /// `SetLight`. As in Direct3D, that neither switches the light on nor off, whatever its
    /// [`enabled`](Light::enabled) says, and a new light is off.
    pub fn set_light(&mut self, index: u32, light: Light) -> Result<(), StateError> {
        if light.ty != super::LightType::Directional
            && light.attenuation.iter().any(|&factor| factor < 0.0)
        {
            return Err(StateError::NegativeAttenuation {
                light: index,
                attenuation: light.attenuation,
            });
        }
        let enabled = self.lights.get(&index).is_some_and(|old| old.enabled);
        self.lights.insert(index, Light { enabled, ..light });
        Ok(())
    }

    /// `LightEnable`. A light that was never set becomes [`Light::default`].
    pub fn enable_light(&mut self, index: u32, enabled: bool) {
        self.lights.entry(index).or_default().enabled = enabled;
    }
}

/// The value of an enumeration that `lookup` finds under the number `value`.
fn known<C: TryFrom<u32>, T>(
    state: &'static str,
    value: u32,
    lookup: fn(C) -> Option<T>,
) -> Result<T, StateError> {
    C::try_from(value).ok().and_then(lookup).ok_or(StateError::UnknownValue { state, value })
}

/// The channels of a `D3DCOLOR`, which is `0xAARRGGBB`.
pub fn unpack_color(d3dcolor: u32) -> Color {
    let stored = [d3dcolor];
    let attribute = Attribute::new(Stream::new(&stored, 4), ElementType::D3dColor, 1);
    attribute.ok().and_then(|attribute| attribute.get(0)).expect("four bytes hold a colour")
}

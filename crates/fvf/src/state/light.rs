//! Lights and the material.

use super::Color;
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// `D3DLIGHTTYPE`.
    pub enum LightType: u32 {
        /// Shines from a position in all directions.
        Point = 1, "POINT";
        /// Shines from a position within a cone.
        Spot = 2, "SPOT";
        /// Shines along a direction from infinitely far away, with no range or attenuation.
        Directional = 3, "DIRECTIONAL";
    }
}

/// `D3DLIGHT9`, and whether it is on. Positions and directions are in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Whether it shines at all.
    pub enabled: bool,
    /// Its kind.
    pub ty: LightType,
    /// The colour that surfaces scatter. Alpha has no effect, here or in the other two.
    pub diffuse: Color,
    /// The colour of highlights.
    pub specular: Color,
    /// The colour that reaches surfaces whichever way they face.
    pub ambient: Color,
    /// Where a point or spot light is.
    pub position: [f32; 3],
    /// Where a directional or spot light points. It need not have unit length.
    pub direction: [f32; 3],
    /// The distance beyond which a point or spot light adds nothing.
    pub range: f32,
    /// The power with which a spot light fades from its inner cone to its outer.
    pub falloff: f32,
    /// At distance d, the light is divided by `[0] + [1]·d + [2]·d²`.
    pub attenuation: [f32; 3],
    /// The whole angle of the inner cone, in radians.
    pub theta: f32,
    /// The whole angle of the outer cone, in radians.
    pub phi: f32,
}

/// What Direct3D makes when a light that was never set is enabled: white, along +z.
impl Default for Light {
    fn default() -> Self {
        Self {
            enabled: true,
            ty: LightType::Directional,
            diffuse: [1.0, 1.0, 1.0, 0.0],
            specular: [0.0; 4],
            ambient: [0.0; 4],
            position: [0.0; 3],
            direction: [0.0, 0.0, 1.0],
            range: 0.0,
            falloff: 0.0,
            attenuation: [0.0; 3],
            theta: 0.0,
            phi: 0.0,
        }
    }
}

impl Light {
    /// A directional light with this diffuse and specular colour.
    pub fn directional(direction: [f32; 3], color: Color) -> Self {
        Self { direction, diffuse: color, specular: color, ..Self::default() }
    }

    /// A point light with this diffuse and specular colour, which does not fade with distance.
    pub fn point(position: [f32; 3], color: Color) -> Self {
        let (range, attenuation) = (f32::MAX.sqrt(), [1.0, 0.0, 0.0]);
        Self {
            ty: LightType::Point,
            position,
            range,
            attenuation,
            ..Self::directional([0.0, 0.0, 1.0], color)
        }
    }
}

/// `D3DMATERIAL9`. The default is all zeros, which lights to black.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Material {
    /// What it scatters of diffuse light. Its alpha becomes the vertex's.
    pub diffuse: Color,
    /// What it reflects of ambient light.
    pub ambient: Color,
    /// What it reflects in highlights. Its alpha becomes that of the specular colour.
    pub specular: Color,
    /// What it gives off itself.
    pub emissive: Color,
    /// How tight highlights are.
    pub power: f32,
}

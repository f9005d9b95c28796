//! How a part looks.

use std::collections::BTreeMap;

/// A `D3DMATERIAL9` with its textures. The default is matt white.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The name, which may be empty or repeated.
    pub name: String,
    /// Red, green, blue and opacity. They multiply the diffuse texture.
    pub diffuse: [f32; 4],
    /// The colour of highlights.
    pub specular: [f32; 3],
    /// The exponent of highlights.
    pub power: f32,
    /// The light that the surface gives off. It multiplies the emissive texture.
    pub emissive: [f32; 3],
    /// File names as the model spells them: the keys of [`Scene::images`](super::Scene::images).
    pub textures: BTreeMap<TextureSlot, String>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            diffuse: [1.0; 4],
            specular: [0.0; 3],
            power: 0.0,
            emissive: [0.0; 3],
            textures: BTreeMap::new(),
        }
    }
}

/// What a texture is for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum TextureSlot {
    /// The base colour.
    Diffuse,
    /// Normals in tangent space.
    Normal,
    /// The colour of highlights.
    Specular,
    /// The light given off.
    Emissive,
    /// Occlusion in red, roughness in green and metalness in blue.
    OcclusionRoughnessMetalness,
    /// Baked lighting. Unlike the others, it uses the second set of texture coordinates.
    LightMap,
}

/// A stored alpha as an opacity. Exporters leave 0 where nothing blends, which would hide the model.
pub(crate) fn opacity(alpha: f32) -> f32 {
    if alpha == 0.0 { 1.0 } else { alpha }
}

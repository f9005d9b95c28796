//! The parts of glTF's JSON that are read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// Declares structures whose every field has a default and a name in camel case.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $ty:ty),* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(crate) struct $name {
            $($(#[$meta])* pub(crate) $field: $ty),*
        }
    )*};
}

objects! {
    Root {
        asset: Asset, extensions_used: Vec<String>, extensions_required: Vec<String>,
        buffers: Vec<Buffer>,
        buffer_views: Vec<View>, accessors: Vec<Accessor>, meshes: Vec<Mesh>, nodes: Vec<Node>,
        skins: Vec<Skin>, animations: Vec<Animation>, materials: Vec<Material>,
        textures: Vec<Texture>, images: Vec<Image>, scenes: Vec<serde::de::IgnoredAny>
    }
    Asset { version: String, generator: String }
    Buffer { uri: Option<String> }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Accessor {
        buffer_view: Option<usize>, byte_offset: usize, component_type: u32, normalized: bool,
        count: usize, #[serde(rename = "type")] shape: String, sparse: Option<Sparse>
    }
    Sparse { count: usize, indices: SparseList, values: SparseList }
    SparseList { buffer_view: usize, byte_offset: usize, component_type: u32 }
    Mesh { name: String, primitives: Vec<Primitive>, extras: Value }
    Primitive {
        attributes: BTreeMap<String, usize>, indices: Option<usize>, material: Option<usize>,
        mode: Option<u32>, targets: Vec<Value>
    }
    Node {
        name: String, children: Vec<usize>, mesh: Option<usize>, skin: Option<usize>,
        matrix: Option<[f32; 16]>, translation: [f32; 3], rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Sampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    Sampler { input: usize, output: usize, interpolation: String }
    Material {
        name: String, pbr_metallic_roughness: Pbr, normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>, emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3], alpha_mode: String, extensions: Value, extras: Value
    }
    Pbr {
        base_color_factor: Option<[f32; 4]>, base_color_texture: Option<TextureUse>,
        roughness_factor: Option<f32>, metallic_roughness_texture: Option<TextureUse>
    }
    TextureUse { index: usize, tex_coord: usize }
    Texture { source: Option<usize> }
    Image { name: String, uri: Option<String>, buffer_view: Option<usize> }
}

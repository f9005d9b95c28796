//! Materials and their images.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::binary::{Binary, push};
use super::extras::MaterialExtras;
use super::object;
use crate::scene::{Material, Scene, TextureSlot};
use crate::textures::{Portable, portable, quoted};

/// The extension that holds a specular texture.
pub(super) const SPECULAR: &str = "KHR_materials_specular";

/// The materials, textures and images of a document. Texture `n` shows image `n`.
#[derive(Default)]
pub(super) struct Materials<'a> {
    pub(super) list: Vec<Value>,
    pub(super) images: Vec<Value>,
    sources: &'a [Material],
    embedded: HashMap<&'a str, Embedded>,
    /// Copies for meshes that lack a set of texture coordinates, by material and sets at hand.
    variants: HashMap<(usize, usize), usize>,
}

#[derive(Clone, Copy)]
struct Embedded {
    texture: usize,
    is_cut_out: bool,
}

impl<'a> Materials<'a> {
    /// The scene's materials under their own numbers, with their images converted in parallel.
    pub(super) fn new(scene: &'a Scene, binary: &mut Binary<'a>, notes: &mut Vec<String>) -> Self {
        let mut names_by_file = BTreeMap::<&[u8], Vec<&str>>::new();
        for (name, file) in &scene.images {
            names_by_file.entry(file).or_default().push(name);
        }
        let mut files: Vec<_> = names_by_file.into_iter().collect();
        files.sort_by_key(|(_, names)| names[0]);
        let converted: Vec<_> = files.par_iter().map(|(file, _)| portable(file)).collect();

        let mut this = Self { sources: &scene.materials, ..Self::default() };
        for ((_, names), converted) in files.iter().zip(converted) {
            match converted {
                Ok(Portable { file, format, is_cut_out }) => {
                    let mut image = object(file_stem(names[0]));
                    image["mimeType"] = format.to_mime_type().into();
                    image["bufferView"] = binary.bytes(file).into();
                    let embedded = Embedded { texture: push(&mut this.images, image), is_cut_out };
                    this.embedded.extend(names.iter().map(|&name| (name, embedded)));
                }
                Err(error) => {
                    notes.push(format!("texture {} is left out: {error}", quoted(names[0])));
                }
            }
        }
        this.list = this.sources.iter().map(|source| this.material(source, usize::MAX)).collect();
        this
    }

    /// The material to name on a mesh with `uv_sets` sets of texture coordinates. glTF forbids a
    /// texture whose set is missing.
    pub(super) fn for_mesh(&mut self, material: usize, uv_sets: usize) -> usize {
        let source = &self.sources[material];
        if self.textures_of(source).all(|(slot, _)| uv_set(slot) < uv_sets) {
            return material;
        }
        let variant = self.material(source, uv_sets);
        *self.variants.entry((material, uv_sets)).or_insert_with(|| push(&mut self.list, variant))
    }

    fn textures_of(&self, source: &Material) -> impl Iterator<Item = (TextureSlot, Embedded)> {
        let textures = source.textures.iter();
        textures.filter_map(|(&slot, name)| Some((slot, *self.embedded.get(name.as_str())?)))
    }

    fn material(&self, source: &Material, uv_sets: usize) -> Value {
        const PBR: &str = "pbrMetallicRoughness";
        let mut material = object(&source.name);
        material[PBR] = json!({
            "baseColorFactor": source.diffuse.map(fraction),
            "metallicFactor": 0.0,
            "roughnessFactor": roughness(source),
        });
        // An emissive factor whose texture is missing would light the whole surface.
        let mut emits = !source.textures.contains_key(&TextureSlot::Emissive);
        for (slot, image) in self.textures_of(source).filter(|(slot, _)| uv_set(*slot) < uv_sets) {
            let texture = json!({ "index": image.texture, "texCoord": uv_set(slot) });
            match slot {
                TextureSlot::Diffuse => {
                    material[PBR]["baseColorTexture"] = texture;
                    if image.is_cut_out {
                        material["alphaMode"] = "MASK".into();
                    }
                }
                TextureSlot::Normal => material["normalTexture"] = texture,
                TextureSlot::Specular => {
                    material["extensions"][SPECULAR]["specularColorTexture"] = texture;
                }
                TextureSlot::Emissive => (material["emissiveTexture"], emits) = (texture, true),
                TextureSlot::OcclusionRoughnessMetalness => {
                    material[PBR]["metallicFactor"] = 1.0.into();
                    material[PBR]["roughnessFactor"] = 1.0.into();
                    material[PBR]["metallicRoughnessTexture"] = texture.clone();
                    material["occlusionTexture"] = texture;
                }
                TextureSlot::LightMap => material["occlusionTexture"] = texture,
            }
        }
        if emits && source.emissive != [0.0; 3] {
            material["emissiveFactor"] = json!(source.emissive.map(fraction));
        }
        if source.diffuse[3] < 1.0 {
            material["alphaMode"] = "BLEND".into();
        }
        material["extras"]["fvf"] = json!(MaterialExtras::from(source));
        material
    }
}

fn uv_set(slot: TextureSlot) -> usize {
    usize::from(slot == TextureSlot::LightMap)
}

pub(super) fn fraction(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
}

/// The roughness whose highlight is as wide as Blinn-Phong's at the material's power.
pub(super) fn roughness(material: &Material) -> f32 {
    let shines = material.power > 0.0 && material.specular.iter().any(|&channel| channel > 0.0);
    if shines { (2.0 / (material.power + 2.0)).sqrt().sqrt() } else { 1.0 }
}

/// The reverse of [`roughness`], up to the largest power that `lit` takes.
pub(super) fn power(roughness: f32) -> f32 {
    (2.0 / roughness.powi(4) - 2.0).clamp(0.0, 128.0)
}

fn file_stem(name: &str) -> &str {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

//! glTF materials as Direct3D's.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde::Deserialize;

use super::file::{File, Result, embedded, fault, file_name, item};
use super::schema::{self, TextureUse};
use crate::gltf::extras::MaterialExtras;
use crate::gltf::materials::{SPECULAR, fraction, power, roughness};
use crate::scene::{Material, Scene, TextureSlot, label};

impl File<'_> {
    pub(super) fn materials(&self, scene: &mut Scene<'_>) -> Result<()> {
        let mut names = HashMap::new();
        for source in &self.root.materials {
            let mut material = colors(source);
            for (slot, texture) in textures(source) {
                let Some(image) = item(&self.root.textures, "texture", texture)?.source else {
                    continue;
                };
                if let Entry::Vacant(name) = names.entry(image) {
                    name.insert(self.image(image, material.textures.get(&slot), scene)?);
                }
                self.spend(names[&image].len(), 1)?;
                material.textures.insert(slot, names[&image].clone());
            }
            let base = &source.pbr_metallic_roughness.base_color_texture;
            let uses = [base, &source.normal_texture, &source.emissive_texture];
            if let Some(set) = uses.into_iter().flatten().map(|u| u.tex_coord).find(|&set| set > 0)
            {
                scene.notes.push(format!(
        "{} has a texture on TEXCOORD_{set}, but Direct3D's materials use the first set",
        label("material", scene.materials.len(), &source.name)
    ));
            }
            scene.materials.push(material);
        }
        Ok(())
    }

    /// The file name of an image. One that is embedded is added to the scene, under its old name
    /// if that is known.
    fn image(
        &self,
        index: usize,
        old_name: Option<&String>,
        scene: &mut Scene<'_>,
    ) -> Result<String> {
        let image = item(&self.root.images, "image", index)?;
        let bytes = match (image.buffer_view, image.uri.as_deref()) {
            (Some(view), _) => self.view(view)?.0.to_vec(),
            (None, uri) => match embedded(uri.unwrap_or_default()) {
                Some(bytes) => bytes.map_err(|error| fault(format!("image {index}"), error))?,
                None => return Ok(file_name(uri.unwrap_or_default())),
            },
        };
        self.spend(bytes.len(), 1)?;
        let mut name = old_name.unwrap_or(&image.name).clone();
        while name.is_empty() || scene.images.contains_key(&name) {
            name = format!("{index}{name}");
        }
        scene.images.insert(name.clone(), bytes.into());
        Ok(name)
    }
}

/// The recorded Direct3D values, apart from those that an editor has changed.
fn colors(source: &schema::Material) -> Material {
    let mut material = Material { name: source.name.clone(), ..Material::default() };
    if let Some(extras) =
        source.extras.get("fvf").and_then(|extras| MaterialExtras::deserialize(extras).ok())
    {
        let MaterialExtras { diffuse, specular, power, emissive, textures } = extras;
        material = Material { diffuse, specular, power, emissive, textures, ..material };
    }
    let pbr = &source.pbr_metallic_roughness;
    let (mut diffuse, rough) =
        (pbr.base_color_factor.unwrap_or([1.0; 4]), pbr.roughness_factor.unwrap_or(1.0));
    if !matches!(&*source.alpha_mode, "BLEND" | "MASK") {
        diffuse[3] = 1.0;
    }
    if material.diffuse.map(fraction) != diffuse {
        material.diffuse = diffuse;
    }
    if material.emissive.map(fraction) != source.emissive_factor
        && !material.textures.contains_key(&TextureSlot::Emissive)
    {
        material.emissive = source.emissive_factor;
    }
    if (roughness(&material) - rough).abs() > 1e-4 && pbr.metallic_roughness_texture.is_none() {
        (material.specular, material.power) = ([fraction(1.0 - rough); 3], power(rough));
    }
    material
}

fn textures(source: &schema::Material) -> impl Iterator<Item = (TextureSlot, usize)> {
    let index = |texture: &Option<TextureUse>| texture.as_ref().map(|texture| texture.index);
    let specular = source.extensions[SPECULAR]["specularColorTexture"]["index"].as_u64();
    let light_map = source.occlusion_texture.as_ref().filter(|texture| texture.tex_coord == 1);
    let slots = [
        (TextureSlot::Diffuse, index(&source.pbr_metallic_roughness.base_color_texture)),
        (TextureSlot::Normal, index(&source.normal_texture)),
        (TextureSlot::Specular, specular.map(|index| index as usize)),
        (TextureSlot::Emissive, index(&source.emissive_texture)),
        (
            TextureSlot::OcclusionRoughnessMetalness,
            index(&source.pbr_metallic_roughness.metallic_roughness_texture),
        ),
        (TextureSlot::LightMap, light_map.map(|texture| texture.index)),
    ];
    slots.into_iter().filter_map(|(slot, index)| Some((slot, index?)))
}

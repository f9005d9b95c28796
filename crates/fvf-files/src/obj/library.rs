//! The `.mtl` file and the textures that go beside an OBJ file.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::scene::{Material, Scene, TextureSlot};
use crate::textures::{add_beside, file_name, quoted};

/// What a part with no material uses, since `usemtl` lasts until the next one.
const PLAIN: &str = "plain";

/// The materials of an OBJ file.
#[derive(Clone, Debug)]
pub struct Library {
    /// The files to write: `ship.mtl`, and textures as `ship.obj.0.png` and so on.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The `.mtl` file's name.
    pub(super) name: String,
    /// A different word for each of the scene's materials.
    materials: Vec<String>,
}

impl Library {
    /// The library for `scene` written to `obj`, or `None` if it has no materials.
    pub fn new(scene: &Scene<'_>, obj: &Path, notes: &mut Vec<String>) -> Option<Self> {
        scene.materials.first()?;
        let mut files = Vec::new();
        let mut textures = BTreeMap::new();
        let mut taken = HashSet::from([PLAIN.to_owned()]);
        let mut materials = Vec::new();
        let mut text = format!("# written by fvf\n{}", colors(PLAIN, &Material::default()));

        for (index, material) in scene.materials.iter().enumerate() {
            let mut name = super::name("material", index, &material.name);
            while !taken.insert(name.clone()) {
                name += &format!("_{index}");
            }
            text += &colors(&name, material);
            materials.push(name);
            for (&slot, texture) in &material.textures {
                let Some(keyword) = keyword(slot) else {
                    notes.push(format!("OBJ has no place for the texture {}", quoted(texture)));
                    continue;
                };
                // One that is not at hand keeps its name, so that the user can put it beside the file.
                let own = || file_name(Path::new(&texture.replace('\\', "/")));
                let add = || add_beside(scene, texture, obj, &mut files, notes).unwrap_or_else(own);
                text += &format!("{keyword} {}\n", textures.entry(texture).or_insert_with(add));
            }
        }
        let path = obj.with_extension("mtl");
        let name = file_name(&path);
        files.push((path, text.into_bytes()));
        Some(Self { files, name, materials })
    }

    pub(super) fn material(&self, material: Option<usize>) -> &str {
        material.map_or(PLAIN, |material| &self.materials[material])
    }
}

fn colors(name: &str, material: &Material) -> String {
    let numbers = |values: &[f32]| -> String {
        values.iter().map(|&v| format!(" {}", if v.is_finite() { v } else { 0.0 })).collect()
    };
    let Material { diffuse, specular, power, emissive, .. } = material;
    let lines = [
        ("Kd", &diffuse[..3]),
        ("d", &diffuse[3..]),
        ("Ks", specular),
        ("Ns", &[*power]),
        ("Ke", emissive),
    ];
    let lines = lines.map(|(keyword, values)| format!("{keyword}{}\n", numbers(values)));
    format!("\nnewmtl {name}\n{}", lines.concat())
}

fn keyword(slot: TextureSlot) -> Option<&'static str> {
    match slot {
        TextureSlot::Diffuse => Some("map_Kd"),
        TextureSlot::Specular => Some("map_Ks"),
        TextureSlot::Emissive => Some("map_Ke"),
        TextureSlot::Normal => Some("map_Bump"),
        TextureSlot::OcclusionRoughnessMetalness | TextureSlot::LightMap => None,
    }
}

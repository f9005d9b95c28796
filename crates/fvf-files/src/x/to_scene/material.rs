//! Materials, and which face has which.

use std::collections::BTreeSet;

use super::Reader;
use super::cursor::Cursor;
use crate::scene::{Material, TextureSlot, opacity};
use crate::x::error::Fault;
use crate::x::{Document, Object};

pub(super) struct MaterialList<'d> {
    by_face: &'d [u32],
    /// The scene's number for each of the list's materials that exists.
    materials: Vec<Option<usize>>,
}

impl MaterialList<'_> {
    /// A list that is too short repeats its last entry.
    #[inline]
    pub(super) fn of_face(&self, face: usize) -> Option<usize> {
        let entry = self.by_face.get(face).or(self.by_face.last()).unwrap_or(&0);
        *self.materials.get(*entry as usize)?
    }
}

impl<'d> Reader<'d> {
    pub(super) fn material_list(&mut self, object: &'d Object) -> Result<MaterialList<'d>, Fault> {
        let mut cursor = Cursor::new(object);
        let (_, by_face) = (cursor.count()?, cursor.list()?);
        let mut materials = Vec::new();
        for child in &object.children {
            match self.resolve(child, &["Material"])? {
                Some(material) if material.is("Material") => {
                    materials.push(Some(self.material(material)?));
                }
                Some(_) => {}
                None => materials.push(None),
            }
        }
        if by_face.iter().any(|&entry| entry as usize >= materials.len()) {
            self.note("some faces name a material that their list lacks, so they have none".into());
        }
        Ok(MaterialList { by_face, materials })
    }

    fn material(&mut self, object: &'d Object) -> Result<usize, Fault> {
        if let Some(&known) = self.materials.get(&std::ptr::from_ref(object)) {
            return Ok(known);
        }
        let [r, g, b, a, power, sr, sg, sb, er, eg, eb] =
            *Cursor::new(object).floats(11)?.as_array().expect("eleven");
        let (diffuse, specular, emissive) = ([r, g, b, opacity(a)], [sr, sg, sb], [er, eg, eb]);
        let mut material = Material {
            name: object.name.to_string(),
            diffuse,
            power,
            specular,
            emissive,
            ..Material::default()
        };

        let children = self.children(object, &["TextureFilename", "EffectInstance"])?;
        let parameters = children
            .iter()
            .filter(|child| child.is("EffectInstance"))
            .flat_map(|effect| effect.objects());
        for child in children.iter().copied().chain(parameters) {
            if let Some((slot, file)) = texture(child) {
                material.textures.entry(slot).or_insert(file);
            }
        }
        self.materials.insert(object, self.scene.materials.len());
        self.scene.materials.push(material);
        Ok(self.scene.materials.len() - 1)
    }
}

impl Document {
    /// The file names of the textures, wherever they stand.
    pub(crate) fn texture_names(&self) -> BTreeSet<String> {
        let (mut names, mut waiting) = (BTreeSet::new(), Vec::from_iter(&self.objects));
        while let Some(object) = waiting.pop() {
            names.extend(texture(object).map(|(_, file)| file));
            waiting.extend(object.objects());
        }
        names
    }
}

/// The texture that an object names, if any.
fn texture(object: &Object) -> Option<(TextureSlot, String)> {
    let (slot, file) = match object.values.strings() {
        [file] if object.is("TextureFilename") => (TextureSlot::Diffuse, file),
        [file] if object.is("NormalmapFilename") => (TextureSlot::Normal, file),
        [name, file] if object.is("EffectParamString") => {
            (slot(&name.to_string(), &file.to_string())?, file)
        }
        _ => return None,
    };
    (!file.is_empty()).then(|| (slot, file.to_string()))
}

/// What an effect's parameter is for, going by its name, if its value is an image.
fn slot(parameter: &str, file: &str) -> Option<TextureSlot> {
    let (parameter, file) = (parameter.to_ascii_lowercase(), file.to_ascii_lowercase());
    [".dds", ".bmp", ".tga", ".png", ".jpg", ".jpeg"]
        .iter()
        .find(|extension| file.ends_with(*extension))?;
    let clues = [
        ("normal", Some(TextureSlot::Normal)),
        ("spec", Some(TextureSlot::Specular)),
        ("emiss", Some(TextureSlot::Emissive)),
        ("light", Some(TextureSlot::LightMap)),
        ("rough", Some(TextureSlot::OcclusionRoughnessMetalness)),
        ("env", None),
        ("cube", None),
        ("reflect", None),
        ("bump", None),
        ("height", None),
        ("detail", None),
    ];
    clues
        .into_iter()
        .find(|(clue, _)| parameter.contains(clue))
        .map_or(Some(TextureSlot::Diffuse), |(_, slot)| slot)
}

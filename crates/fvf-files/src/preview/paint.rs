//! Materials as a view shows them.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::checker::checker;
use super::texture::{Mipmaps, Texture};
use super::{Findings, View};
use crate::scene::{Material, Scene, TextureSlot};
use crate::textures::decode;

/// However clear a material is, this much of it is drawn.
const MIN_OPACITY: f32 = 0.25;

/// What colours a surface, apart from its vertices.
#[derive(Clone)]
pub(super) struct Paint<'a> {
    pub(super) diffuse: Vec3,
    pub(super) opacity: f32,
    pub(super) specular: Vec3,
    pub(super) power: f32,
    pub(super) emissive: Vec3,
    pub(super) texture: Option<Texture<'a>>,
}

impl<'a> Paint<'a> {
    /// White, with enough gloss to show how the normals turn.
    const PLAIN: Self = Self {
        diffuse: Vec3::ONE,
        opacity: 1.0,
        specular: Vec3::splat(0.5),
        power: 48.0,
        emissive: Vec3::ZERO,
        texture: None,
    };

    /// The paint of each of the scene's materials, and then that of parts which have none.
    pub(super) fn all(scene: &Scene, view: View, images: &'a Images) -> Vec<Self> {
        if view != View::Shaded {
            let texture = images.checker.as_ref().and_then(Mipmaps::texture);
            return vec![Self { texture, ..Self::PLAIN }; scene.materials.len() + 1];
        }
        let paint = |material: &Material| {
            let fraction = |color: Vec3| color.map(|channel| channel.max(0.0)).min(Vec3::ONE);
            let image =
                diffuse_file(scene, material).and_then(|(_, file)| images.diffuse.get(file));
            // An emissive colour without its texture would light the whole surface.
            let emits = !material.textures.contains_key(&TextureSlot::Emissive);
            let shines = material.power > 0.0;
            Self {
                diffuse: fraction(Vec4::from(material.diffuse).truncate()),
                opacity: material.diffuse[3].max(MIN_OPACITY),
                specular: if shines { fraction(material.specular.into()) } else { Vec3::ZERO },
                power: material.power.max(8.0),
                emissive: if emits { fraction(material.emissive.into()) } else { Vec3::ZERO },
                texture: image.and_then(Mipmaps::texture),
            }
        };
        scene.materials.iter().map(paint).chain([Self::PLAIN]).collect()
    }
}

/// The pixels of the textures that a view needs.
pub(super) struct Images<'s> {
    /// By the bytes of its file, which several names may share.
    diffuse: BTreeMap<&'s [u8], Mipmaps>,
    checker: Option<Mipmaps>,
}

impl<'s> Images<'s> {
    pub(super) fn new(scene: &'s Scene, view: View, findings: &mut Findings) -> Self {
        let materials = scene.materials.iter().filter(|_| view == View::Shaded);
        let named = materials.filter_map(|material| diffuse_file(scene, material));
        let names: BTreeMap<_, _> = named.map(|(name, file)| (file, name)).collect();
        let decoded: Vec<_> =
            names.par_iter().map(|(file, _)| decode(file).map(Mipmaps::new)).collect();
        let mut diffuse = BTreeMap::new();
        for ((file, name), decoded) in names.into_iter().zip(decoded) {
            match decoded {
                Ok(image) => drop(diffuse.insert(file, image)),
                Err(error) => findings.bad_textures.push((name.into(), error.to_string())),
            }
        }
        Self { diffuse, checker: (view == View::Uv).then(checker).map(Mipmaps::new) }
    }
}

fn diffuse_file<'s>(scene: &'s Scene, material: &Material) -> Option<(&'s str, &'s [u8])> {
    let (name, file) = scene.images.get_key_value(material.textures.get(&TextureSlot::Diffuse)?)?;
    Some((name, file))
}

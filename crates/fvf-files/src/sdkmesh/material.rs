//! The material record, which is all that differs between the two versions.

use super::record::Record;
use crate::scene::{Material, TextureSlot, opacity};

/// A record of version 101: a `D3DMATERIAL9` and three textures.
pub(super) fn classic(record: Record) -> Material {
    use TextureSlot::{Diffuse, Normal, Specular};
    let textures = textures(record, [(Diffuse, 360), (Normal, 620), (Specular, 880)]);
    let [red, green, blue, alpha] = record.floats(1140);
    // Exporters that leave the look to a shader write zeros, which would hide the texture.
    let is_unset =
        [red, green, blue] == [0.0; 3] && (alpha == 0.0 || textures.contains_key(&Diffuse));
    let [red, green, blue] = if is_unset { [1.0; 3] } else { [red, green, blue] };
    Material {
        name: record.name(),
        diffuse: [red, green, blue, opacity(alpha)],
        specular: record.floats(1172),
        emissive: record.floats(1188),
        power: record.floats::<1>(1204)[0],
        textures,
    }
}

/// A record of version 200: four textures for physically based shading.
pub(super) fn physical(record: Record) -> Material {
    use TextureSlot::{Diffuse, Emissive, Normal, OcclusionRoughnessMetalness};
    let slots =
        [(OcclusionRoughnessMetalness, 100), (Diffuse, 360), (Normal, 620), (Emissive, 880)];
    let textures = textures(record, slots);
    Material {
        name: record.name(),
        diffuse: [1.0, 1.0, 1.0, opacity(record.floats::<1>(1140)[0])],
        emissive: [f32::from(textures.contains_key(&Emissive)); 3],
        textures,
        ..Material::default()
    }
}

fn textures<const N: usize>(
    record: Record,
    slots: [(TextureSlot, usize); N],
) -> std::collections::BTreeMap<TextureSlot, String> {
    slots.into_iter().filter_map(|(slot, at)| Some((slot, record.path(at)?))).collect()
}

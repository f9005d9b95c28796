//! The parts of a STATE that have keys of their own.

use fvf::state::{Light, LightType, Material, State, TexGen, Viewport};
use fvf::texture::{Address, Filter, Sampler};

use super::field::{Field, Result};
use crate::raw::parse_integer;

/// The keys of a texture stage. At the top of a STATE they set stage 0.
pub(super) const STAGE_KEYS: &[&str] =
    &["TEXCOORDINDEX", "TEXTURETRANSFORMFLAGS", "texture_matrix", "textured"];

/// `D3DTEXTURETRANSFORMFLAGS`.
const TRANSFORM_FLAGS: &[(&str, u32)] = &[
    ("DISABLE", 0),
    ("COUNT1", 1),
    ("COUNT2", 2),
    ("COUNT3", 3),
    ("COUNT4", 4),
    ("PROJECTED", 256),
];

/// One matrix, or any of the palette by number.
pub(super) fn world(field: &Field<'_>, state: &mut State) -> Result<()> {
    let is_one = field.value.get(0).is_some_and(|first| {
        first.as_array().is_none_or(|row| row.len() == 4 && row[0].is_number())
    });
    if is_one {
        state.set_world_matrix(0, field.matrix()?);
        return Ok(());
    }
    for (index, matrix) in field.numbered(State::MAX_WORLD_MATRICES)? {
        state.set_world_matrix(index as u8, matrix.matrix()?);
    }
    Ok(())
}

pub(super) fn viewport(field: &Field<'_>) -> Result<Viewport> {
    let mut viewport = Viewport::default();
    for (key, field) in field.entries(&["x", "y", "width", "height", "min_z", "max_z"])? {
        let pixels = || field.integer(0..=u32::MAX);
        match key {
            "x" => viewport.x = pixels()?,
            "y" => viewport.y = pixels()?,
            "width" => viewport.width = pixels()?,
            "height" => viewport.height = pixels()?,
            "min_z" => viewport.min_z = field.float()?,
            _ => viewport.max_z = field.float()?,
        }
    }
    Ok(viewport)
}

pub(super) fn material(field: &Field<'_>) -> Result<Material> {
    let mut material = Material::default();
    for (key, field) in field.entries(&["diffuse", "ambient", "specular", "emissive", "power"])? {
        match key {
            "diffuse" => material.diffuse = field.color()?,
            "ambient" => material.ambient = field.color()?,
            "specular" => material.specular = field.color()?,
            "emissive" => material.emissive = field.color()?,
            _ => material.power = field.float()?,
        }
    }
    Ok(material)
}

pub(super) fn lights(field: &Field<'_>, state: &mut State) -> Result<()> {
    for (index, field) in field.numbered(u32::MAX as usize)? {
        let light = light(&field)?;
        state.set_light(index as u32, light).map_err(|error| field.error(error))?;
        state.enable_light(index as u32, light.enabled);
    }
    Ok(())
}

/// A light that is on. As in a cleared `D3DLIGHT9`, whatever is left out is 0.
fn light(field: &Field<'_>) -> Result<Light> {
    const KEYS: &str = "type enabled diffuse specular ambient position direction range falloff attenuation theta phi";
    let mut light = Light { diffuse: [0.0; 4], direction: [0.0; 3], ..Light::default() };
    let entries = field.entries(&Vec::from_iter(KEYS.split(' ')))?;
    if !entries.iter().any(|&(key, _)| key == "type") {
        return Err(field.error("a light needs a `type`: POINT, SPOT or DIRECTIONAL"));
    }
    for (key, field) in entries {
        match key {
            "type" => light.ty = field.word(LightType::ALL, |ty| (ty.name(), ty.code()))?,
            "enabled" => light.enabled = field.bool()?,
            "diffuse" => light.diffuse = field.color()?,
            "specular" => light.specular = field.color()?,
            "ambient" => light.ambient = field.color()?,
            "position" => light.position = field.floats()?,
            "direction" => light.direction = field.floats()?,
            "range" => light.range = field.float()?,
            "falloff" => light.falloff = field.float()?,
            "attenuation" => light.attenuation = field.floats()?,
            "theta" => light.theta = field.float()?,
            _ => light.phi = field.float()?,
        }
    }
    Ok(light)
}

/// Sets one of [`STAGE_KEYS`].
pub(super) fn stage(key: &str, field: &Field<'_>, stage: usize, state: &mut State) -> Result<()> {
    let mut set = |number, value| {
        state.set_texture_stage_state(stage, number, value).map_err(|error| field.error(error))
    };
    match key {
        "TEXCOORDINDEX" => {
            let generators = TexGen::ALL.iter().map(|g| (g.name(), u32::from(g.code()) << 16));
            let generators = Vec::from_iter(generators);
            // A name with no number leaves the stage on its own set.
            let is_name = |text: &str| !text.contains('|') && parse_integer::<u32>(text).is_none();
            let own = if field.value.as_str().is_some_and(is_name) { stage as u32 } else { 0 };
            set(11, field.flags(&generators)? | own)?;
        }
        "TEXTURETRANSFORMFLAGS" => set(24, field.flags(TRANSFORM_FLAGS)?)?,
        "texture_matrix" => state.texture_matrices[stage] = field.matrix()?,
        _ => state.modes.stages[stage].textured = field.bool()?,
    }
    Ok(())
}

pub(super) fn sampler(field: &Field<'_>) -> Result<Sampler<'static>> {
    const KEYS: &str = "ADDRESSU ADDRESSV ADDRESSW BORDERCOLOR MAGFILTER MINFILTER MIPFILTER MIPMAPLODBIAS MAXMIPLEVEL";
    let mut sampler = Sampler::UNBOUND;
    for (key, field) in field.entries(&Vec::from_iter(KEYS.split(' ')))? {
        let address = || field.word(Address::ALL, |mode| (mode.name(), mode.code()));
        let filter = || field.word(Filter::ALL, |filter| (filter.name(), filter.code()));
        match key {
            "ADDRESSU" => sampler.address[0] = address()?,
            "ADDRESSV" => sampler.address[1] = address()?,
            "ADDRESSW" => sampler.address[2] = address()?,
            "BORDERCOLOR" => sampler.border_color = field.integer(0..=u32::MAX)?,
            "MAGFILTER" => sampler.mag_filter = filter()?,
            "MINFILTER" => sampler.min_filter = filter()?,
            "MIPFILTER" => sampler.mip_filter = filter()?,
            "MIPMAPLODBIAS" => sampler.lod_bias = field.float()?,
            _ => sampler.max_mip_level = field.integer(0..=u32::MAX)?,
        }
    }
    Ok(sampler)
}

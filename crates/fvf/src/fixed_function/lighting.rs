//! Lights and materials.
//!
//! The program has one loop for each type of light, and reads the lights from the table. So lights
//! can come, go and change type without a new program, and none pays for another type's work.

use glam::DVec3;

use super::geometry::{Direction, Geometry, xyz};
use super::table::FixedTable;
use super::{DIFFUSE, SPECULAR};
use crate::program::{Scalar, dot};
use crate::stage::{Stage, Vector};
use crate::state::{Color, Light, LightType, MaterialSource, State, matrix};

/// The rows that a light takes in the table.
const ROWS: usize = 6;

/// Stands in for an infinite factor. Sums of many stay finite, so that a zero colour still gives zero.
const HUGE: f32 = 1e30;

/// A light in eye space, as the table holds it and as the program reads it.
struct Packed<T> {
    position: [T; 3],
    range: T,
    /// The unit vector against the light's direction.
    towards: [T; 3],
    falloff: T,
    attenuation: [T; 3],
    cos_outer: T,
    diffuse: [T; 3],
    cos_inner: T,
    specular: [T; 3],
    ambient: [T; 3],
}

impl<T: Copy> Packed<T> {
    fn from_rows(rows: [[T; 4]; ROWS]) -> Self {
        let [
            (position, range),
            (towards, falloff),
            (attenuation, cos_outer),
            (diffuse, cos_inner),
            (specular, _),
            (ambient, _),
        ] = rows.map(|[x, y, z, w]| ([x, y, z], w));
        Self {
            position,
            range,
            towards,
            falloff,
            attenuation,
            cos_outer,
            diffuse,
            cos_inner,
            specular,
            ambient,
        }
    }
}

fn to_rows(light: &Light, state: &State) -> [[f32; 4]; ROWS] {
    let row = |values: &[f32], last| [values[0], values[1], values[2], last];
    let [position, direction] = [row(&light.position, 1.0), row(&light.direction, 0.0)]
        .map(|v| matrix::apply(v, &state.view));
    let towards = -DVec3::new(direction[0].into(), direction[1].into(), direction[2].into())
        .normalize_or_zero();
    // The platform's own cosine would differ from one system to the next.
    let cone = |angle: f32| if light.ty == LightType::Spot { libm::cosf(angle / 2.0) } else { 0.0 };
    [
        row(&position, light.range),
        row(&towards.as_vec3().to_array(), light.falloff),
        row(&light.attenuation, cone(light.phi)),
        row(&light.diffuse, cone(light.theta)),
        light.specular,
        light.ambient,
    ]
}

fn of_type(state: &State, ty: LightType) -> impl Iterator<Item = &Light> {
    state.lights.values().filter(move |light| light.enabled && light.ty == ty)
}

/// The rows that the lights take.
pub(super) fn rows(state: &State) -> usize {
    ROWS * state.lights.values().filter(|light| light.enabled).count()
}

/// Writes the lights, sorted by type.
pub(super) fn fill(state: &State, table: &mut [[f32; 4]]) {
    let lights = LightType::ALL.iter().flat_map(|&ty| of_type(state, ty));
    lights.zip(table.as_chunks_mut().0).for_each(|(light, rows)| *rows = to_rows(light, state));
}

/// The lit diffuse and specular colours.
pub(super) fn light<'b>(
    stage: &Stage<'b>,
    geometry: &Geometry<'b>,
    table: FixedTable,
) -> [Vector<'b>; 2] {
    let b = stage.builder;
    let [power] = stage.uniforms(|state| [state.material.power]);
    let zero = stage.literals([0.0; 3]);
    let sums = [xyz(stage.uniforms(|state| state.ambient)), zero, zero]
        .map(|sum| sum.map(|channel| b.variable(channel)));

    for (earlier, &ty) in LightType::ALL.iter().enumerate() {
        let [count, first] = stage.uniforms(move |state| {
            let before: usize =
                LightType::ALL[..earlier].iter().map(|&ty| of_type(state, ty).count()).sum();
            [of_type(state, ty).count() as f32, (table.first_light(state) + ROWS * before) as f32]
        });
        let row = b.repeat([count, first, b.literal(ROWS as f32)], false);
        let light = Packed::from_rows(std::array::from_fn(|n| b.table_row(row, n)));
        let factors = factors(stage, geometry, ty, &light, power);
        for ((sum, color), factor) in
            sums.iter().zip([light.ambient, light.diffuse, light.specular]).zip(factors)
        {
            (0..3).for_each(|n| b.set(sum[n], b.get(sum[n]) + factor * color[n]));
        }
        b.end();
    }

    let [ambient, diffuse, specular] = sums.map(|sum| sum.map(|channel| b.get(channel)));
    let modes = stage.modes;
    let ca = surface(stage, modes.ambient_source, |state| state.material.ambient);
    let cd = surface(stage, modes.diffuse_source, |state| state.material.diffuse);
    let cs = surface(stage, modes.specular_source, |state| state.material.specular);
    let ce = surface(stage, modes.emissive_source, |state| state.material.emissive);
    [
        std::array::from_fn(|n| {
            if n < 3 { ce[n] + ca[n] * ambient[n] + cd[n] * diffuse[n] } else { cd[3] }.saturate()
        }),
        std::array::from_fn(|n| if n < 3 { cs[n] * specular[n] } else { cs[3] }.saturate()),
    ]
}

/// One colour of the surface: the vertex's if it is asked for and there, else the material's.
fn surface<'b>(
    stage: &Stage<'b>,
    source: MaterialSource,
    material: fn(&State) -> Color,
) -> Vector<'b> {
    let from_vertex = match source {
        MaterialSource::Color1 if stage.modes.color_vertex => stage.input(DIFFUSE),
        MaterialSource::Color2 if stage.modes.color_vertex => stage.input(SPECULAR),
        _ => None,
    };
    from_vertex.unwrap_or_else(|| stage.uniforms(material))
}

/// How much of a light's ambient, diffuse and specular colour reaches the vertex.
fn factors<'b>(
    stage: &Stage<'b>,
    geometry: &Geometry<'b>,
    ty: LightType,
    light: &Packed<Scalar<'b>>,
    power: Scalar<'b>,
) -> [Scalar<'b>; 3] {
    // The unit vector to the light is `offset * scale`, which is cheaper left apart.
    let (offset, scale, strength) = match ty {
        LightType::Directional => {
            let one = stage.builder.literal(1.0);
            (light.towards, one, one)
        }
        LightType::Point => positional(geometry.eye, light),
        LightType::Spot => {
            let (offset, scale, strength) = positional(geometry.eye, light);
            (offset, scale, cone(dot(offset, light.towards) * scale, light) * strength)
        }
    };
    let facing = dot(geometry.normal, offset) * scale;
    let diffuse = facing.saturate() * strength;

    let halfway: Direction<'b> = std::array::from_fn(|n| geometry.to_viewer[n] + offset[n] * scale);
    let shortening = dot(halfway, halfway).sqrt().finite_reciprocal();
    let glint = dot(geometry.normal, halfway) * shortening;
    let highlight = (glint.pow(power) * strength).min(HUGE);
    [strength, diffuse, facing.select(glint.select(highlight, 0.0), 0.0)]
}

/// The vector to a light that has a position, one over its length, and what distance leaves of the
/// light.
fn positional<'b>(
    eye: Direction<'b>,
    light: &Packed<Scalar<'b>>,
) -> (Direction<'b>, Scalar<'b>, Scalar<'b>) {
    let offset: Direction<'b> = std::array::from_fn(|n| light.position[n] - eye[n]);
    let squared = dot(offset, offset);
    let distance = squared.sqrt();
    let scale = distance.finite_reciprocal();
    let in_range = light.range.at_least(distance);
    let [constant, linear, quadratic] = light.attenuation;
    let strength = (1.0 / (constant + distance * linear + squared * quadratic)).min(HUGE);
    (offset, scale, in_range.select(strength, 0.0))
}

/// What a spot light's cone leaves of it, at the cosine `rho` from its axis.
fn cone<'b>(rho: Scalar<'b>, light: &Packed<Scalar<'b>>) -> Scalar<'b> {
    let within_outer = rho - light.cos_outer;
    let fading = (within_outer / (light.cos_inner - light.cos_outer)).pow(light.falloff).min(1.0);
    light.cos_inner.less(rho).select(1.0, within_outer.select(fading, 0.0))
}

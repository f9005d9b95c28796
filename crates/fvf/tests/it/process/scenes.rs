//! Seeded random states, with vertices to match.

use fastrand::Rng;
use fvf::state::{
    FogMode, Light, LightType, Material, MaterialSource, Matrix, State, TexGen, VertexBlend,
    Viewport,
};
use fvf::{Layout, Usage, Vertices};

pub(crate) struct Scene {
    pub(crate) state: State,
    pub(crate) vertices: Vertices<'static>,
    pub(crate) to: Layout,
}

fn between<const N: usize>(rng: &mut Rng, low: f32, high: f32) -> [f32; N] {
    [(); N].map(|()| low + (high - low) * rng.f32())
}

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.u32(..all.len() as u32) as usize]
}

/// An affine matrix that is far from singular.
fn affine(rng: &mut Rng) -> Matrix {
    let mut matrix = [(); 4].map(|()| between(rng, -0.3, 0.3));
    for (n, row) in matrix.iter_mut().enumerate() {
        row[n] += 1.0;
        row[3] = f32::from(n == 3);
    }
    matrix
}

fn light(rng: &mut Rng) -> Light {
    let [range, falloff, theta, wider] = between(rng, 0.3, 1.5);
    Light {
        enabled: rng.u8(..8) > 0,
        ty: pick(rng, LightType::ALL),
        diffuse: between(rng, 0.0, 0.6),
        specular: between(rng, 0.0, 0.6),
        ambient: between(rng, 0.0, 0.1),
        position: between(rng, -3.0, 3.0),
        direction: between(rng, -1.0, 1.0),
        attenuation: between(rng, 0.05, 0.5),
        range: 5.0 * range,
        falloff,
        theta,
        phi: theta + wider,
    }
}

fn vertices(rng: &mut Rng, layout: &str, count: usize) -> Vertices<'static> {
    let layout: Layout = layout.parse().unwrap();
    let mut vertices = Vertices::zeroed(layout.clone(), count);
    for element in layout.stored() {
        let value = |_| match element.semantic.usage {
            Usage::BlendIndices => [(); 4].map(|()| rng.u8(..7).into()),
            Usage::BlendWeight => between(rng, 0.0, 0.33),
            Usage::Color | Usage::PointSize => between(rng, 0.0, 1.0),
            _ => between(rng, -1.0, 1.0),
        };
        vertices.write(element.semantic, &Vec::from_iter((0..count).map(value))).unwrap();
    }
    vertices
}

/// Transforms, lights and fog, within what Wine's ProcessVertices gets right.
pub(crate) fn basic(seed: u64, count: usize) -> Scene {
    let rng = &mut Rng::with_seed(seed);
    let mut state = State { world: vec![affine(rng)], view: affine(rng), ..State::default() };
    state.view[3][2] += 4.0;
    state.projection =
        [[3.0, 0.0, 0.0, 0.0], [0.0, 3.5, 0.0, 0.0], [0.0, 0.0, 1.2, 1.0], [0.0, 0.0, -3.9, 0.0]];
    let [x, y] = [(); 2].map(|()| rng.u32(..8));
    state.viewport =
        Viewport { x, y, width: 20 + 4 * y, height: 20 + 4 * x, min_z: 0.25, max_z: 0.75 };
    let [diffuse, ambient, specular] = [(); 3].map(|()| between(rng, 0.0, 1.0));
    let (emissive, power) = (between(rng, 0.0, 0.2), 1.0 + 30.0 * rng.f32());
    state.material = Material { diffuse, ambient, specular, emissive, power };
    state.lights = (0..rng.u32(..6)).map(|index| (index, light(rng))).collect();
    state.ambient = [(); 4].map(|()| f32::from(rng.u8(..60)) / 255.0);
    [state.fog_start, state.fog_end, state.fog_density] =
        [2.0 + rng.f32(), 4.0 + rng.f32(), 0.4 * rng.f32()];

    let modes = &mut state.modes;
    (modes.clipping, modes.lighting, modes.specular) = (false, rng.u8(..5) > 0, true);
    [modes.local_viewer, modes.normalize_normals, modes.color_vertex, modes.range_fog] =
        [(); 4].map(|()| rng.bool());
    [modes.diffuse_source, modes.specular_source, modes.ambient_source, modes.emissive_source] =
        [(); 4].map(|()| pick(rng, MaterialSource::ALL));
    (modes.fog, modes.fog_mode) = (true, pick(rng, FogMode::ALL));
    let from = format!("xyz|normal|tex1{}", pick(rng, &["", "|diffuse", "|diffuse|specular"]));
    let to = "xyzrhw|diffuse|specular|tex1".parse().unwrap();
    Scene { state, vertices: vertices(rng, &from, count), to }
}

/// Every feature, with packed inputs and float outputs.
pub(crate) fn full(seed: u64, count: usize) -> Scene {
    let (mut state, rng) = (basic(seed, 0).state, &mut Rng::with_seed(!seed));
    state.world.extend([(); 4].map(|()| affine(rng)));
    state.texture_matrices = [(); 8].map(|()| [(); 4].map(|()| between(rng, -1.0, 1.0)));
    state.clip_planes = [(); 6].map(|()| between(rng, -0.2, 1.0));
    (state.tween_factor, state.point_scale) = (rng.f32(), between(rng, 0.1, 1.0));
    (state.point_size_min, state.point_size_max) = (1.5, 12.0);

    let modes = &mut state.modes;
    [modes.clipping, modes.specular, modes.indexed_blend, modes.point_scale] =
        [(); 4].map(|()| rng.bool());
    (modes.vertex_blend, modes.clip_planes) =
        (pick(rng, VertexBlend::ALL), rng.u8(..64) & rng.u8(..64));
    (modes.stages[0].generator, modes.stages[0].transform_count) =
        (pick(rng, TexGen::ALL), rng.u8(..=4));
    let from = format!(
        "position:{}, blendweight:{}, blendindices:ubyte4, normal:{}, position1:float3, normal1:float3,
         psize:float1, color0:d3dcolor, color1:ubyte4n, texcoord:{}",
        pick(rng, &["float3", "float16_4", "short4n"]),
        pick(rng, &["float3", "ubyte4n"]),
        pick(rng, &["float3", "dec3n"]),
        pick(rng, &["float1", "float2", "float3", "float16_2"]),
    );
    let to = "positiont:float4, normal:float3, psize:float1, color0:float4, color1:float4, texcoord:float4";
    Scene { state, vertices: vertices(rng, &from, count), to: to.parse().unwrap() }
}

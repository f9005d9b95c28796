//! Fixed function one vertex at a time in double precision, written from the formulas.

use fvf::state::{FogMode, LightType, MaterialSource, Matrix, State, TexGen, VertexBlend};
use fvf::{Semantic, Usage, Vertices};
use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};

pub(super) struct Output {
    pub(super) position: DVec4,
    pub(super) flags: u32,
    pub(super) world_normal: DVec3,
    pub(super) size: f64,
    pub(super) colors: [DVec4; 2],
    pub(super) texture: Vec<f64>,
}

fn matrix(matrix: &Matrix) -> DMat4 {
    Mat4::from_cols_array_2d(matrix).as_dmat4()
}

fn wide(values: [f32; 4]) -> DVec4 {
    Vec4::from(values).as_dvec4()
}

/// For a vertex of [`scenes::full`](super::scenes::full).
pub(super) fn process(state: &State, vertices: &Vertices<'_>, vertex: usize) -> Output {
    let input = |usage, index| {
        wide(vertices.attribute(Semantic::new(usage, index)).unwrap().get(vertex).unwrap())
    };
    let modes = &state.modes;
    let t =
        if modes.vertex_blend == VertexBlend::Tweening { state.tween_factor.into() } else { 0.0 };
    let [position, normal] =
        [Usage::Position, Usage::Normal].map(|u| input(u, 0).lerp(input(u, 1), t).truncate());

    let (view, mut world, mut normals) = (matrix(&state.view), DVec4::ZERO, [DVec3::ZERO; 2]);
    for (index, weight) in bones(state, input(Usage::BlendWeight, 0), input(Usage::BlendIndices, 0))
    {
        let bone = matrix(state.world_matrix(index));
        world += weight * (bone * position.extend(1.0));
        for (sum, matrix) in normals.iter_mut().zip([bone, view * bone]) {
            *sum += weight * (matrix.inverse().transpose() * normal.extend(0.0)).truncate();
        }
    }
    let [world_normal, normal] =
        normals.map(|n| if modes.normalize_normals { n.normalize() } else { n });
    let (eye, clip) = ((view * world).truncate(), matrix(&state.projection) * view * world);
    let to_viewer = if modes.local_viewer { -eye.normalize() } else { DVec3::NEG_Z };

    let mut colors = [input(Usage::Color, 0), input(Usage::Color, 1)];
    if modes.lighting {
        let [diffuse, specular] = light(state, colors, [eye, normal, to_viewer]);
        colors = [diffuse, if modes.specular { specular } else { colors[1] }];
    }
    colors[1].w = fog(state, eye).unwrap_or(colors[1].w);

    let mut size = input(Usage::PointSize, 0).x;
    if modes.point_scale {
        let powers = DVec3::new(1.0, eye.length(), eye.length_squared());
        size *= f64::from(state.viewport.height)
            / Vec3::from(state.point_scale).as_dvec3().dot(powers).sqrt();
    }
    let stored = vertices.layout().find(Usage::TexCoord).unwrap().ty.components();
    let texture =
        texture(state, &input(Usage::TexCoord, 0).to_array()[..stored], [eye, normal, to_viewer]);
    let (position, flags) = project(state, clip, world);
    let size = size.clamp(state.point_size_min.into(), state.point_size_max.into());
    Output { position, flags, world_normal, size, colors, texture }
}

fn bones(state: &State, weights: DVec4, indices: DVec4) -> Vec<(usize, f64)> {
    let stored = match state.modes.vertex_blend {
        VertexBlend::Disable | VertexBlend::Tweening => return vec![(0, 1.0)],
        blend => &weights.to_array()[..usize::from(blend.code() % 256)],
    };
    let all = stored.iter().copied().chain([1.0 - stored.iter().sum::<f64>()]).enumerate();
    all.map(|(n, weight)| (if state.modes.indexed_blend { indices[n] as usize } else { n }, weight))
        .collect()
}

fn project(state: &State, clip: DVec4, world: DVec4) -> (DVec4, u32) {
    let [x, y, z, w] = clip.to_array();
    let planes = (0..6).map(|n| {
        state.modes.clip_planes >> n & 1 == 1 && wide(state.clip_planes[n]).dot(world) < 0.0
    });
    let outside = [x < -w, x > w, y > w, y < -w, z < 0.0, z > w].into_iter().chain(planes);
    let flags =
        outside.zip(0..).map(|(is, bit)| u32::from(is && state.modes.clipping) << bit).sum();
    let view = state.viewport;
    let screen = DVec4::new(
        f64::from(view.x) + (1.0 + x / w) * f64::from(view.width) / 2.0,
        f64::from(view.y) + (1.0 - y / w) * f64::from(view.height) / 2.0,
        f64::from(view.min_z) + z / w * f64::from(view.max_z - view.min_z),
        1.0 / w,
    );
    (if flags == 0 { screen } else { clip }, flags)
}

fn light(state: &State, colors: [DVec4; 2], [eye, normal, to_viewer]: [DVec3; 3]) -> [DVec4; 2] {
    let (mut ambient, mut diffuse, mut specular) = (wide(state.ambient), DVec4::ZERO, DVec4::ZERO);
    for light in state.lights.values().filter(|light| light.enabled) {
        let in_eye =
            |v: [f32; 3], w| (matrix(&state.view) * Vec3::from(v).as_dvec3().extend(w)).truncate();
        let axis = in_eye(light.direction, 0.0).normalize();
        let (mut to_light, mut k) = (-axis, 1.0);
        if light.ty != LightType::Directional {
            let d;
            (to_light, d) = (in_eye(light.position, 1.0) - eye).normalize_and_length();
            let sum = Vec3::from(light.attenuation).as_dvec3().dot(DVec3::new(1.0, d, d * d));
            k = if d > light.range.into() { 0.0 } else { 1.0 / sum };
        }
        if light.ty == LightType::Spot {
            let [inner, outer] =
                [light.theta, light.phi].map(|angle| (f64::from(angle) / 2.0).cos());
            k *= ((-to_light.dot(axis) - outer) / (inner - outer))
                .clamp(0.0, 1.0)
                .powf(light.falloff.into());
        }
        let (facing, glint) =
            (normal.dot(to_light), normal.dot((to_light + to_viewer).normalize()));
        ambient += k * wide(light.ambient);
        diffuse += k * facing.clamp(0.0, 1.0) * wide(light.diffuse);
        if facing > 0.0 && glint > 0.0 {
            specular += k * glint.powf(state.material.power.into()) * wide(light.specular);
        }
    }
    let (modes, material) = (&state.modes, &state.material);
    let surface = |source, own| match source {
        MaterialSource::Color1 if modes.color_vertex => colors[0],
        MaterialSource::Color2 if modes.color_vertex => colors[1],
        _ => wide(own),
    };
    let (cd, cs) = (
        surface(modes.diffuse_source, material.diffuse),
        surface(modes.specular_source, material.specular),
    );
    let lit = surface(modes.emissive_source, material.emissive)
        + surface(modes.ambient_source, material.ambient) * ambient
        + cd * diffuse;
    [lit.with_w(cd.w), (cs * specular).with_w(cs.w)]
        .map(|color| color.clamp(DVec4::ZERO, DVec4::ONE))
}

fn fog(state: &State, eye: DVec3) -> Option<f64> {
    let d = if state.modes.range_fog { eye.length() } else { eye.z.abs() };
    let [start, end, density] = [state.fog_start, state.fog_end, state.fog_density].map(f64::from);
    match state.modes.fog_mode {
        FogMode::None => None,
        FogMode::Linear => Some(((end - d) / (end - start)).clamp(0.0, 1.0)),
        FogMode::Exp => Some((-density * d).exp()),
        FogMode::Exp2 => Some((-(density * d).powi(2)).exp()),
    }
}

fn texture(state: &State, set: &[f64], [eye, normal, to_viewer]: [DVec3; 3]) -> Vec<f64> {
    let (stage, r) = (state.modes.stages[0], 2.0 * to_viewer.dot(normal) * normal - to_viewer);
    let m = 2.0 * (r + DVec3::Z).length();
    let input = match stage.generator {
        TexGen::PassThrough => set.to_vec(),
        TexGen::Normal => normal.to_array().into(),
        TexGen::Position => eye.to_array().into(),
        TexGen::Reflection => r.to_array().into(),
        TexGen::SphereMap => vec![r.x / m + 0.5, r.y / m + 0.5, 0.0],
    };
    let padded = DVec4::from_slice(&[&input[..], &[1.0, 0.0, 0.0]].concat());
    match stage.transform_count.into() {
        0 => input,
        count => (matrix(&state.texture_matrices[0]) * padded).to_array()[..count].into(),
    }
}

//! The same work one vertex at a time, with the layouts fixed at compile time.

use fvf::state::{LightType, State, TexGen};
use glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::Work;

pub(super) fn process(work: &Work, input: &[f32], output: &mut [f32]) {
    if work.is_skin() {
        skin(&work.state, input, output);
    } else {
        shade(&work.state, input, output);
    }
}

/// The bones are rigid, so normals take the same matrix as positions.
fn skin(state: &State, input: &[f32], output: &mut [f32]) {
    for (vertex, output) in input.as_chunks::<10>().0.iter().zip(output.as_chunks_mut::<6>().0) {
        let weights = [vertex[3], vertex[4], vertex[5], 1.0 - (vertex[3] + vertex[4] + vertex[5])];
        let bones = vertex[6]
            .to_le_bytes()
            .map(|index| Mat4::from_cols_array_2d(&state.world[usize::from(index)]));
        let matrix: Mat4 = bones.into_iter().zip(weights).map(|(bone, weight)| bone * weight).sum();
        matrix.transform_point3(Vec3::from_slice(vertex)).write_to_slice(output);
        matrix.transform_vector3(Vec3::from_slice(&vertex[7..])).write_to_slice(&mut output[3..]);
    }
}

fn shade(state: &State, input: &[f32], output: &mut [f32]) {
    let [to_clip, to_eye] = [state.world_view_projection(), state.world_view()]
        .map(|matrix| Mat4::from_cols_array_2d(&matrix));
    let [scale, offset] = state.viewport.scale_and_offset().map(Vec3::from);
    let normals = state.modes.lighting.then(|| to_eye.inverse().transpose());
    let stride = if normals.is_some() { 8 } else { 7 };
    for (vertex, output) in input.as_chunks::<8>().0.iter().zip(output.chunks_exact_mut(stride)) {
        let clip = to_clip * Vec3::from_slice(vertex).extend(1.0);
        (clip.xyz() / clip.w * scale + offset).extend(1.0 / clip.w).write_to_slice(output);
        output[4] = f32::from_bits(u32::MAX);
        output[stride - 2..].copy_from_slice(&vertex[6..]);
        if let Some(normals) = normals {
            let eye = to_eye.transform_point3a(Vec3A::from_slice(vertex));
            let normal = normals.transform_vector3a(Vec3A::from_slice(&vertex[3..])).normalize();
            output[4..6].copy_from_slice(&light(state, eye, normal).map(pack));
            if state.modes.stages[0].generator == TexGen::SphereMap {
                let reflected = eye.normalize().reflect(normal);
                (reflected.truncate() / (2.0 * (reflected + Vec3A::Z).length()) + 0.5)
                    .write_to_slice(&mut output[6..]);
            }
        }
    }
}

fn light(state: &State, eye: Vec3A, normal: Vec3A) -> [Vec4; 2] {
    let (view, to_viewer, material) =
        (Mat4::from_cols_array_2d(&state.view), -eye.normalize(), &state.material);
    let (mut ambient, mut diffuse, mut specular) =
        (Vec4::from(state.ambient), Vec4::ZERO, Vec4::ZERO);
    for light in state.lights.values() {
        let towards = || -view.transform_vector3a(light.direction.into()).normalize();
        let (to_light, mut strength) = if light.ty == LightType::Directional {
            (towards(), 1.0)
        } else {
            let (to_light, d) =
                (view.transform_point3a(light.position.into()) - eye).normalize_and_length();
            (
                to_light,
                if d > light.range {
                    0.0
                } else {
                    1.0 / Vec3::from(light.attenuation).dot(Vec3::new(1.0, d, d * d))
                },
            )
        };
        if light.ty == LightType::Spot {
            let (inner, outer) = ((light.theta / 2.0).cos(), (light.phi / 2.0).cos());
            strength *= ((to_light.dot(towards()) - outer) / (inner - outer))
                .clamp(0.0, 1.0)
                .powf(light.falloff);
        }
        let (facing, glint) =
            (normal.dot(to_light), normal.dot((to_light + to_viewer).normalize()));
        ambient += strength * Vec4::from(light.ambient);
        diffuse += strength * facing.clamp(0.0, 1.0) * Vec4::from(light.diffuse);
        if facing > 0.0 && glint > 0.0 {
            specular += strength * glint.powf(material.power) * Vec4::from(light.specular);
        }
    }
    let lit = Vec4::from(material.emissive)
        + Vec4::from(material.ambient) * ambient
        + Vec4::from(material.diffuse) * diffuse;
    let alpha = if state.modes.fog {
        (-(eye.z * state.fog_density).powi(2)).exp()
    } else {
        material.specular[3]
    };
    [lit.with_w(material.diffuse[3]), (Vec4::from(material.specular) * specular).with_w(alpha)]
}

fn pack(color: Vec4) -> f32 {
    f32::from_le_bytes((color.zyxw() * 255.0 + 0.5).to_array().map(|channel| channel as u8))
}

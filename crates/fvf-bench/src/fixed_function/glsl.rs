//! A vertex shader made for one state, as a driver would make it: no loops and no tests of type.

use fvf::state::{LightType, TexGen};
use glam::{Mat4, Vec3};

use super::Work;

/// A shader's source, the names of its outputs, and its constants.
pub(crate) type Glsl = (String, &'static [&'static str], Vec<[f32; 4]>);

pub(crate) const SKIN: &str = "
    vec4 w = vec4(weights, 1.0 - (weights.x + weights.y + weights.z));
    ivec4 i = 3 * ivec4(indices);
    mat3x4 m;
    for (int r = 0; r < 3; r++) m[r] = w.x * c[i.x + r] + w.y * c[i.y + r] + w.z * c[i.z + r] + w.w * c[i.w + r];
    o0 = vec4(position, 1.0) * m;
    o1 = vec4(normal, 0.0) * m;";

/// The source of a shader whose inputs are those of a skinned vertex.
pub(crate) fn skinned(body: &str) -> String {
    format!(
        "layout(location = 0) in vec3 position;
        layout(location = 1) in vec3 weights;
        layout(location = 2) in vec4 indices;
        layout(location = 3) in vec3 normal;
        uniform vec4 c[192];
        out vec3 o0, o1;
        void main() {{ {body} }}"
    )
}

pub(super) fn shader(work: &Work) -> Glsl {
    let state = &work.state;
    if work.is_skin() {
        let columns = |bone| {
            Mat4::from_cols_array_2d(bone).transpose().to_cols_array_2d().into_iter().take(3)
        };
        return (skinned(SKIN), &["o0", "o1"], state.world.iter().flat_map(columns).collect());
    }

    let mut constants = Vec::new();
    let mut c = |values: &[f32]| {
        constants.push(std::array::from_fn(|n| values.get(n).copied().unwrap_or(0.0)));
        format!("c[{}].{}", constants.len() - 1, &"xyzw"[..values.len()])
    };
    let view = Mat4::from_cols_array_2d(&state.view);
    let normals =
        Mat4::from_cols_array_2d(&state.world_view()).inverse().transpose().to_cols_array_2d();
    let [to_clip, to_eye, normals] = [state.world_view_projection(), state.world_view(), normals]
        .map(|rows| format!("mat4({})", rows.map(|row| c(&row)).join(",")));
    let [scale, offset] = state.viewport.scale_and_offset().map(|values| c(&values));
    let mut body = format!(
        "vec4 clip = {to_clip} * vec4(position, 1.0);
        float rhw = 1.0 / clip.w;
        screen = vec4(clip.xyz * rhw * {scale} + {offset}, rhw);
        diffuse = 0xFFFFFFFFu;
        uv_out = uv;
        vec3 P = ({to_eye} * vec4(position, 1.0)).xyz, N = normalize(mat3({normals}) * normal), V = normalize(-P);
        vec3 A = {}, D = vec3(0), S = vec3(0), L;
        float k, d, nl, nh, power = {};",
        c(&state.ambient[..3]),
        c(&[state.material.power]),
    );

    for light in state.lights.values() {
        let towards = c(&(-view.transform_vector3(light.direction.into())).normalize().to_array());
        if light.ty == LightType::Directional {
            body += &format!("L = {towards}; k = 1.0;");
        } else {
            let position = c(&view.transform_point3(Vec3::from(light.position)).to_array());
            let (range, attenuation) = (c(&[light.range]), c(&light.attenuation));
            body += &format!(
                "L = {position} - P; d = length(L); L /= d; k = d > {range} ? 0.0 : 1.0 / dot({attenuation}, vec3(1.0, d, d * d));"
            );
        }
        if light.ty == LightType::Spot {
            let (inner, outer) = ((light.theta / 2.0).cos(), (light.phi / 2.0).cos());
            let cone = c(&[outer, 1.0 / (inner - outer), light.falloff]);
            body += &format!(
                "k *= pow(clamp((dot(L, {towards}) - {cone}.x) * {cone}.y, 0.0, 1.0), {cone}.z);"
            );
        }
        let [ambient, diffuse, specular] =
            [light.ambient, light.diffuse, light.specular].map(|color| c(&color[..3]));
        body += &format!(
            "nl = dot(N, L); nh = dot(N, normalize(L + V));
            A += k * {ambient}; D += k * clamp(nl, 0.0, 1.0) * {diffuse};
            S += (nl > 0.0 && nh > 0.0 ? k * pow(nh, power) : 0.0) * {specular};"
        );
    }

    let material = &state.material;
    let [ce, ca, cd, cs] =
        [material.emissive, material.ambient, material.diffuse, material.specular]
            .map(|color| c(&color));
    let density = c(&[state.fog_density]);
    let alpha = if state.modes.fog {
        format!("exp(-P.z * P.z * {density} * {density})")
    } else {
        format!("{cs}.a")
    };
    if state.modes.lighting {
        body += &format!(
            "diffuse = packUnorm4x8(vec4({ce}.rgb + {ca}.rgb * A + {cd}.rgb * D, {cd}.a).bgra);
            specular = packUnorm4x8(vec4({cs}.rgb * S, {alpha}).bgra);"
        );
    }
    if state.modes.stages[0].generator == TexGen::SphereMap {
        body += "vec3 R = reflect(-V, N); uv_out = R.xy / (2.0 * length(R + vec3(0, 0, 1))) + 0.5;";
    }
    let source = format!(
        "layout(location = 0) in vec3 position;
        layout(location = 1) in vec3 normal;
        layout(location = 2) in vec2 uv;
        uniform vec4 c[{}];
        out vec4 screen; flat out uint diffuse; {} uint specular; out vec2 uv_out;
        void main() {{ {body} }}",
        constants.len(),
        if state.modes.lighting { "flat out" } else { "" },
    );
    let outputs: &[&str] = if state.modes.lighting {
        &["screen", "diffuse", "specular", "uv_out"]
    } else {
        &["screen", "diffuse", "uv_out"]
    };
    (source, outputs, constants)
}

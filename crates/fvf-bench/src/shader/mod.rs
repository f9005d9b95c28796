//! Vertex shaders, beside the same work in GLSL.

use fastrand::Rng;
use fvf::process::Processor;
use fvf::state::State;

use crate::fixed_function::{self, Race};
use crate::harness::Bench;

const LIGHTS: &str = "
    o0 = vec4(position, 1.0) * mat3x4(c[0], c[1], c[2]);
    o1 = vec3(0.0);
    for (int n = 4; n < 12; n += 2) o1 += c[n + 1].xyz * max(dot(normalize(c[n].xyz - position), normal), 0.0);";

const BRANCHES: &str = "
    if (position.x > normal.x) {
        o0 = vec4(position, 1.0) * mat3x4(c[0], c[1], c[2]);
        o1 = vec4(normal, 0.0) * mat3x4(c[0], c[1], c[2]);
    } else {
        o0 = vec4(position, 1.0) * mat3x4(c[3], c[4], c[5]);
        o1 = normalize(normal);
    }";

pub(crate) fn rows(bench: &Bench) {
    let (mut state, mut rng) = (State::default(), Rng::with_seed(5));
    state.modes.clipping = false;
    state.constants.floats = (0..192).map(|_| [(); 4].map(|()| 2.0 * rng.f32() - 1.0)).collect();
    let [from, to] = ["xyzb4|lastbeta_ubyte4|normal", "position:float3, texcoord:float3"]
        .map(fixed_function::layout);
    for (name, text, glsl) in [
        ("shader", include_str!("skin.vsh"), fixed_function::SKIN),
        ("shader, four lights in a loop", include_str!("lights.vsh"), LIGHTS),
        ("shader, diverging branches", include_str!("branches.vsh"), BRANCHES),
    ] {
        let shader = text.parse().expect("a valid shader");
        let processor = Processor::shader(&shader, &state, &from, &to).expect("a short shader");
        let glsl =
            (fixed_function::skinned(glsl), &["o0", "o1"][..], state.constants.floats.clone());
        for &count in bench.counts(name) {
            Race {
                name,
                cpu: bench.cpu,
                processor: &processor,
                state: &state,
                glsl: &glsl,
                scalar: None,
            }
            .run(bench, count);
        }
    }
}

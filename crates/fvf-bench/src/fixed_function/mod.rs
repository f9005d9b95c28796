//! Transform, lighting and skinning, with the state as a run-time value.

mod glsl;
mod race;
mod scalar;

use std::hint::black_box;

use fastrand::Rng;
use fvf::process::Processor;
use fvf::state::{FogMode, Light, LightType, Material, Matrix, State, TexGen, VertexBlend};
use fvf::{Cpu, Layout};
use glam::{Mat4, Quat, Vec3};

use crate::harness::{Bench, Row};
pub(crate) use glsl::{SKIN, skinned};
pub(crate) use race::Race;

const BONES: u8 = 64;

/// One row's work.
struct Work {
    state: State,
    from: Layout,
    to: Layout,
}

pub(crate) fn rows(bench: &Bench) {
    use LightType::{Directional, Point, Spot};
    let three = [Directional, Point, Point];
    let eight = [Directional, Directional, Point, Point, Point, Point, Spot, Spot];
    let mut effects = lit(&[Spot, Spot]);
    (effects.state.modes.fog, effects.state.modes.fog_mode) = (true, FogMode::Exp2);
    effects.state.modes.stages[0].generator = TexGen::SphereMap;

    for (name, work) in [
        ("transform", transform()),
        ("lit", lit(&three)),
        ("lit, one light", lit(&[Directional])),
        ("lit, eight lights", lit(&eight)),
        ("lit, two spots, fog, sphere map", effects),
        ("skin", skin()),
    ] {
        bench.counts(name).iter().for_each(|&count| race(bench, name, bench.cpu, &work, count));
    }
    for &count in bench.counts("lit, all threads").iter().filter(|&&count| count >= 1_000_000) {
        race(bench, "lit, all threads", bench.cpu.with_threads(0), &lit(&three), count);
    }
    if !bench.counts("plan building").is_empty() {
        let work = lit(&three);
        let ours = &mut || drop(black_box(work.processor()));
        bench.run(Row { name: "plan building, for lit", vertices: 1, bytes: 0, ours, peer: None });
    }
}

pub(crate) fn layout(text: &str) -> Layout {
    text.parse().expect("a valid layout")
}

fn rigid(rng: &mut Rng) -> Matrix {
    let mut vector = || Vec3::from_array([(); 3].map(|()| rng.f32() - 0.5));
    Mat4::from_rotation_translation(Quat::from_scaled_axis(vector() * 3.0), vector())
        .to_cols_array_2d()
}

fn transform() -> Work {
    let mut state = State { world: vec![rigid(&mut Rng::with_seed(1))], ..State::default() };
    state.view[3] = [0.2, -0.1, 5.0, 1.0];
    state.projection =
        [[1.3, 0.0, 0.0, 0.0], [0.0, 1.7, 0.0, 0.0], [0.0, 0.0, 1.01, 1.0], [0.0, 0.0, -1.01, 0.0]];
    (state.modes.lighting, state.modes.clipping) = (false, false);
    Work { state, from: layout("xyz|normal|tex1"), to: layout("xyzrhw|diffuse|tex1") }
}

fn lit(lights: &[LightType]) -> Work {
    let (Work { mut state, from, .. }, rng) = (transform(), &mut Rng::with_seed(2));
    (state.modes.lighting, state.modes.specular, state.modes.normalize_normals) =
        (true, true, true);
    state.ambient = [0.1; 4];
    state.material = Material {
        diffuse: [0.9, 0.7, 0.5, 1.0],
        ambient: [0.5; 4],
        specular: [0.8; 4],
        emissive: [0.02; 4],
        power: 16.0,
    };
    for (index, &ty) in (0..).zip(lights) {
        let position = [(); 3].map(|()| 8.0 * rng.f32() - 4.0);
        let color = [(); 4].map(|()| (0.5 + rng.f32()) / lights.len() as f32);
        let (direction, attenuation) = (position.map(|x| -x), [1.0, 0.05, 0.01]);
        let light = Light {
            ty,
            direction,
            attenuation,
            ambient: [0.02; 4],
            range: 100.0,
            ..Light::point(position, color)
        };
        state.lights.insert(index, Light { theta: 0.3, phi: 0.9, falloff: 1.5, ..light });
    }
    Work { state, from, to: layout("xyzrhw|diffuse|specular|tex1") }
}

fn skin() -> Work {
    let rng = &mut Rng::with_seed(3);
    let mut state = State { world: (0..BONES).map(|_| rigid(rng)).collect(), ..State::default() };
    (state.modes.vertex_blend, state.modes.indexed_blend) = (VertexBlend::Weights3, true);
    Work { state, from: layout("xyzb4|lastbeta_ubyte4|normal"), to: layout("xyz|normal") }
}

impl Work {
    fn is_skin(&self) -> bool {
        self.state.modes.indexed_blend
    }

    fn processor(&self) -> Processor {
        let build = if self.is_skin() { Processor::blend } else { Processor::fixed_function };
        build(black_box(&self.state), &self.from, &self.to).expect("a valid state")
    }
}

fn race(bench: &Bench, name: &str, cpu: Cpu, work: &Work, count: usize) {
    let (processor, glsl) = (&work.processor(), &glsl::shader(work));
    let scalar =
        &|input: &[f32], output: &mut [f32]| scalar::process(black_box(work), input, output);
    Race { name, cpu, processor, state: &work.state, glsl, scalar: Some(scalar) }.run(bench, count);
}

//! Transform, lighting and skinning, with the state as a run-time value.

mod glsl;
mod scalar;

use std::hint::black_box;

use fastrand::Rng;
use fvf::codec::{Stream, StreamMut};
use fvf::process::{Job, Processor};
use fvf::state::{FogMode, Light, LightType, Material, Matrix, State, TexGen, VertexBlend};
use fvf::{Cpu, Layout, Usage};
use glam::{Mat4, Quat, Vec3};

use crate::harness::{Bench, FEW, Row};
use crate::{data, llvmpipe};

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

fn layout(text: &str) -> Layout {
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
    let (Work { state, from, to }, rng) = (work, &mut Rng::with_seed(4));
    let input = data::vertices_with(from, count, |element| match element.semantic.usage {
        Usage::BlendIndices => [(); 4].map(|()| rng.u8(..BONES).into()),
        Usage::BlendWeight => [(); 4].map(|()| rng.f32() / 3.0),
        _ => [(); 4].map(|()| 2.0 * rng.f32() - 1.0),
    });
    let (processor, strides) = (work.processor(), [from, to].map(|layout| layout.vertex_size(0)));
    let mut output = vec![1; count * strides[1]];
    let bytes = input.len() + output.len();
    let ours = &mut || {
        let (inputs, outputs) =
            (&[Stream::new(&input, strides[0])], &mut [StreamMut::new(&mut output, strides[1])]);
        processor
            .run(black_box(state), Job { cpu, ..Job::new(inputs, outputs, count) })
            .expect("the buffers fit");
    };

    let expected = if count < FEW {
        let (input, mut expected) =
            (bytemuck::pod_collect_to_vec(&input), vec![0f32; count * strides[1] / 4]);
        let peer = &mut || scalar::process(black_box(work), black_box(&input), &mut expected);
        bench.run(Row { name, vertices: count, bytes, ours, peer: Some(("scalar loop", peer)) });
        bytemuck::cast_slice(&expected).to_vec()
    } else {
        let (glsl, outputs, constants) = glsl::shader(work);
        let job = llvmpipe::Job {
            glsl: &glsl,
            outputs,
            layout: from.clone(),
            vertices: &input,
            count,
            ..Default::default()
        };
        let peer = bench.llvmpipe.prepare(&llvmpipe::Job {
            constants: &constants,
            output_stride: strides[1],
            ..job
        });
        bench.run(Row {
            name,
            vertices: count,
            bytes,
            ours,
            peer: Some(("llvmpipe", &mut || peer.run())),
        });
        peer.output()
    };
    data::assert_close(name, to, &output, &expected, 2e-3);
}

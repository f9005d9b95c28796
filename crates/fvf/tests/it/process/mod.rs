//! Fixed function.

mod model;
pub(crate) mod scenes;
mod wine;

use fvf::codec::{Stream, StreamMut};
use fvf::process::{ClipFlags, Job, ProcessError, Processor};
use fvf::state::{Light, State, VertexBlend};
use fvf::{Cpu, Layout, Semantic, Usage, Vertices};

use crate::model::cpus;
use scenes::Scene;

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

/// The bytes and the clip flags that `processor` gives on `cpu`.
pub(crate) fn run(
    processor: &Processor,
    state: &State,
    vertices: &Vertices<'_>,
    cpu: Cpu,
) -> (Vec<u8>, Vec<ClipFlags>) {
    let (count, stride) = (vertices.len(), processor.destination().vertex_size(0));
    let (mut bytes, mut flags) = (vec![0; count * stride], vec![ClipFlags::all(); count]);
    let (inputs, outputs) = (vertices.streams(), &mut [StreamMut::new(&mut bytes, stride)]);
    processor
        .run(state, Job { cpu, clip_flags: Some(&mut flags), ..Job::new(&inputs, outputs, count) })
        .unwrap();
    (bytes, flags)
}

impl Scene {
    fn processor(&self) -> Processor {
        Processor::fixed_function(&self.state, self.vertices.layout(), &self.to).unwrap()
    }
}

#[test]
fn random_states_agree_with_the_scalar_model() {
    for seed in 0..400 {
        let scene = scenes::full(seed, 21);
        let out = scene.processor().process(&scene.state, &scene.vertices).unwrap();
        let (mut union, mut intersection) = (0, u32::MAX);
        for vertex in 0..scene.vertices.len() {
            let expected = model::process(&scene.state, &scene.vertices, vertex);
            let check = |usage, index, expected: &[f64]| {
                let found = out
                    .vertices
                    .attribute(Semantic::new(usage, index))
                    .unwrap()
                    .get(vertex)
                    .unwrap();
                let is_close =
                    |(&a, b): (&f32, &f64)| (f64::from(a) - b).abs() <= 2e-4 * b.abs().max(1.0);
                assert!(
                    found.iter().zip(expected).all(is_close),
                    "seed {seed}, {usage}{index}: {found:?}, not {expected:?}"
                );
            };
            check(Usage::PositionT, 0, expected.position.as_ref());
            check(Usage::Normal, 0, expected.world_normal.as_ref());
            check(Usage::PointSize, 0, &[expected.size]);
            check(Usage::Color, 0, expected.colors[0].as_ref());
            check(Usage::Color, 1, expected.colors[1].as_ref());
            check(Usage::TexCoord, 0, &expected.texture);
            assert_eq!(
                out.clip_flags.get(vertex).map_or(0, ClipFlags::bits),
                expected.flags,
                "seed {seed}"
            );
            (union, intersection) = (union | expected.flags, intersection & expected.flags);
        }
        assert_eq!(
            [out.clip_status.union.bits(), out.clip_status.intersection.bits()],
            [union, intersection]
        );
    }
}

#[test]
fn every_instruction_set_count_and_thread_count_gives_the_same_bits() {
    for seed in 0..40 {
        let scene = scenes::full(seed, if seed < 2 { 60_000 } else { 300 });
        let (processor, Scene { state, vertices, .. }) = (scene.processor(), &scene);
        let expected = run(&processor, state, vertices, Cpu::default());
        for cpu in cpus() {
            assert!(run(&processor, state, vertices, cpu) == expected, "seed {seed} on {cpu:?}");
            let few =
                run(&processor, state, &vertices.slice(0..1 + seed as usize % 7).unwrap(), cpu);
            assert!(expected.0.starts_with(&few.0), "seed {seed} on {cpu:?}");
        }
    }
}

#[test]
fn wild_values_give_the_same_bits_and_no_panic() {
    const WILD: [f32; 6] = [f32::NAN, f32::INFINITY, f32::MIN, 0.0, -1e9, 1e-42];
    let from = layout(
        "position:float3, blendweight:float3, blendindices:float4, normal:float3, normal1:float3",
    );
    for seed in 0..60 {
        let (Scene { mut state, to, .. }, mut rng) =
            (scenes::full(seed, 0), fastrand::Rng::with_seed(seed));
        let mut value = || if rng.bool() { WILD[rng.usize(..6)] } else { 300.0 * rng.f32() };
        let floats: Vec<f32> = (0..16 * 40).map(|_| value()).collect();
        state.world[seed as usize % 5] = [[if seed % 2 == 0 { 0.0 } else { value() }; 4]; 4];
        state
            .lights
            .insert(9, Light { attenuation: [0.0; 3], ..Light::point([value(); 3], [1.0; 4]) });
        let vertices = Vertices::new(from.clone(), &floats).unwrap();
        let processor = Processor::fixed_function(&state, &from, &to).unwrap();
        let expected = run(&processor, &state, &vertices, Cpu::default());
        assert!(
            cpus().all(|cpu| run(&processor, &state, &vertices, cpu) == expected),
            "seed {seed}"
        );
    }
}

#[test]
fn a_built_processor_follows_the_state_without_allocating() {
    let (scene, other) = (scenes::full(3, 4), scenes::full(4, 4));
    let state = State { modes: scene.state.modes, ..other.state.clone() };
    let (processor, fresh) =
        (scene.processor(), Scene { state: state.clone(), ..scenes::full(3, 4) }.processor());
    let (expected, _) = run(&fresh, &state, &scene.vertices, Cpu::default());
    let (inputs, mut bytes) = (scene.vertices.streams(), vec![0; expected.len()]);
    let outputs = &mut [StreamMut::new(&mut bytes, scene.to.vertex_size(0))];
    let counted = allocation_counter::measure(|| {
        _ = processor.run(&state, Job::new(&inputs, outputs, 4)).unwrap();
    });
    assert_eq!((counted.count_total, bytes), (0, expected));
    assert_eq!(
        processor.process(&other.state, &scene.vertices).unwrap_err(),
        ProcessError::ModesChanged
    );
}

#[test]
fn start_indices_and_do_not_copy_data_leave_other_bytes_alone() {
    let mut state = State::default();
    (state.modes.lighting, state.modes.copy_data) = (false, false);
    let processor =
        Processor::fixed_function(&state, &layout("xyz|tex1"), &layout("xyzrhw|tex1")).unwrap();
    let (source, mut out) = ([[9.0_f32; 5], [0.5, 0.5, 0.25, 1.0, 1.0]], [[7.0_f32; 6]; 4]);
    let (inputs, outputs) = (&[Stream::new(&source, 20)], &mut [StreamMut::new(&mut out, 24)]);
    processor
        .run(&state, Job { source_start: 1, destination_start: 2, ..Job::new(inputs, outputs, 1) })
        .unwrap();
    assert!(
        processor.run(&state, Job { source_start: 2, ..Job::new(inputs, outputs, 1) }).is_err()
    );
    assert_eq!(out, [[7.0; 6], [7.0; 6], [480.0, 120.0, 0.25, 1.0, 7.0, 7.0], [7.0; 6]]);
}

#[test]
fn blending_alone_reads_both_forms_of_the_last_beta_in_memory_order() {
    let mut state = State::default();
    (state.modes.vertex_blend, state.modes.indexed_blend) = (VertexBlend::Weights1, true);
    state.set_world_matrix(
        200,
        glam::Mat4::from_translation([8.0, 0.0, 0.0].into()).to_cols_array_2d(),
    );
    let vertex = [1.0, 2.0, 3.0, 0.25, 0.5, f32::from_le_bytes([200, 255, 0, 0])];
    for from in ["xyzb3|lastbeta_ubyte4", "xyzb3|lastbeta_d3dcolor"].map(layout) {
        let processor = Processor::blend(&state, &from, &layout("xyz")).unwrap();
        let out = processor.process(&state, &Vertices::new(from, &vertex).unwrap()).unwrap();
        assert_eq!(out.vertices.read::<3>(Usage::Position).unwrap(), [[3.0, 2.0, 3.0]]);
    }
}

#[test]
fn normals_follow_rigid_bones_and_lean_away_from_stretched_ones() {
    let mut state = State::default();
    (state.modes.vertex_blend, state.modes.indexed_blend) = (VertexBlend::Weights0, true);
    let quarter_turn =
        [[0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [5.0, 0.0, 0.0, 1.0]];
    state.world = vec![quarter_turn; 2];
    let records = [0, 1].map(|bone| [0.0, 0.0, 0.0, f32::from_bits(bone), 0.5, 0.25, 1.0]);
    let vertices = Vertices::new(layout("xyzb1|lastbeta_ubyte4|normal"), &records).unwrap();
    let processor = Processor::blend(&state, vertices.layout(), &layout("xyz|normal")).unwrap();
    let normals = |state: &State| {
        processor.process(state, &vertices).unwrap().vertices.read::<3>(Usage::Normal).unwrap()
    };

    assert_eq!(normals(&state), [[-0.25, 0.5, 1.0]; 2]);
    state.world[1] = glam::Mat4::from_scale([2.0, 1.0, 4.0].into()).to_cols_array_2d();
    assert_eq!(normals(&state), [[-0.25, 0.5, 1.0], [0.25, 0.25, 0.25]]);
}

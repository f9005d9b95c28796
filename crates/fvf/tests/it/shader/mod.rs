//! Vertex shaders.

mod compiled;
mod errors;
mod instructions;
mod model;
pub(crate) mod random;

use fvf::process::Processor;
use fvf::shader::{Shader, assemble};
use fvf::state::State;
use fvf::{Cpu, Usage, Vertices};
use glam::Vec4;

use crate::model::cpus;
use crate::process::{run, scenes};
use crate::wine::{Call, Script};
use random::Program;

impl Program {
    fn results(&self, shader: &Shader, cpu: Cpu) -> Vec<[f32; 4]> {
        let to = random::OUTPUT.parse().unwrap();
        let processor =
            Processor::shader(shader, &self.state, self.vertices.layout(), &to).unwrap();
        bytemuck::pod_collect_to_vec(&run(&processor, &self.state, &self.vertices, cpu).0)
    }
}

#[test]
fn random_programs_agree_with_the_scalar_model_to_the_bit() {
    let bits = |vector: [f32; 4]| vector.map(|x| if x.is_nan() { f32::NAN } else { x }.to_bits());
    let cpus = Vec::from_iter(cpus());
    for seed in 0..1500 {
        let mut program = Program::new(seed, [3, 20, 140][seed as usize % 3], false);
        program.state.modes.zero_wins = seed % 5 == 0;
        let results = program
            .results(&program.to_string().parse().unwrap(), cpus[seed as usize % cpus.len()]);
        for (vertex, found) in results.into_iter().enumerate() {
            let expected = model::run(&program, vertex);
            assert!(
                bits(found) == bits(expected),
                "seed {seed}, vertex {vertex}: {found:?}, not {expected:?}\n{program}"
            );
        }
    }
}

/// What a vs_2_0 `body` leaves in r0 for each value of v0.
fn results(body: &str, constants: &[[f32; 4]], inputs: &[[f32; 4]], cpu: Cpu) -> Vec<[f32; 4]> {
    let shader = format!("vs_2_0\ndcl_position v0\n{body}\nmov oPos, r0").parse().unwrap();
    let mut state = State::default();
    state.constants.set_floats(0, constants).unwrap();
    let vertices = Vertices::new("xyzw".parse().unwrap(), inputs).unwrap();
    let processor = Processor::shader(&shader, &state, vertices.layout(), vertices.layout());
    bytemuck::pod_collect_to_vec(&run(&processor.unwrap(), &state, &vertices, cpu).0)
}

#[test]
fn whole_and_other_powers_are_as_close_as_floats_allow() {
    let inputs = Vec::from_iter((-20..=20).map(|n| [0.8 + n as f32 / 50.0, 0.0, 0.0, 0.0]));
    for (cpu, power) in Vec::from_iter(cpus())
        .into_iter()
        .cycle()
        .zip([0.0, 1.0, 2.0, 7.0, 9.6, 16.0, 50.0, 91.0, -3.0])
    {
        for (found, [x, ..]) in
            results("pow r0, -v0.x, c0.x", &[[power; 4]], &inputs, cpu).into_iter().zip(&inputs)
        {
            let expected = f64::from(*x).powf(power.into());
            assert!((f64::from(found[0]) / expected - 1.0).abs() < 2e-5, "{x}^{power}: {found:?}");
        }
    }
}

#[test]
fn weighted_constants_are_summed_in_the_order_written() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let constants = Vec::from_iter((0..8).map(|_| [(); 4].map(|()| rng.f32() - 0.5)));
    let inputs = Vec::from_iter((0..200).map(|_| [(); 4].map(|()| 12.0 * rng.f32() - 2.0)));
    // Five terms are more than one read of the table blends.
    let body = "mova a0, v0\nmul r0, c0[a0.x], v0.w\nmad r0, v0.z, c0[a0.y], r0\n\
                mad r0, c0[a0.z], v0.y, r0\nmad r0, c0[a0.w], v0.x, r0\nmad r0, c0[a0.x], v0, r0";
    let expected = inputs.iter().map(|&[x, y, z, w]| {
        let c = |index: f32| {
            Vec4::from(*constants.get(index.round() as isize as usize).unwrap_or(&[0.0; 4]))
        };
        (c(x) * w + c(y) * z + c(z) * y + c(w) * x + c(x) * Vec4::new(x, y, z, w)).to_array()
    });
    let expected = Vec::from_iter(expected);
    cpus().for_each(|cpu| assert_eq!(results(body, &constants, &inputs, cpu), expected));
}

#[test]
fn a_disassembly_assembles_to_the_same_tokens() {
    for text in (0..100).map(|seed| Program::new(seed, 0, false).to_string()) {
        assert_eq!(assemble(&text.parse::<Shader>().unwrap().to_string()), assemble(&text));
    }
    let mad = [0x0500_0004, 0x8003_0002, 0x90E4_0001, 0xA1E4_2005, 0xB055_0000, 0x80FF_0000];
    let tokens =
        assemble("vs_2_0\ndcl_normal v1\nmad r2.xy, v1, -c[a0.y + 5], r0.w\nmov oPos, r2").unwrap();
    assert_eq!(tokens[4..10], mad);
}

#[test]
#[ignore = "needs Wine and MinGW"]
fn wine_assembles_and_draws_the_same() {
    const VERTICES: usize = 24;
    let (programs, mut script) = (
        Vec::from_iter((0..100).map(|seed| Program::new(seed, VERTICES, true))),
        Script::default(),
    );
    for program in &programs {
        let constants = &program.state.constants;
        let booleans = constants.booleans.iter().map(|&truth| u32::from(truth));
        let words = Vec::from_iter(
            booleans.chain(constants.integers.concat().into_iter().map(i32::cast_unsigned)),
        );
        script.call(Call::Constants, &words, bytemuck::cast_slice(&constants.floats));
        let text = format!("{program}\0");
        script.call(
            Call::Shade,
            &[VERTICES as u32],
            &[program.vertices.streams()[0].data, text.as_bytes()].concat(),
        );
    }
    let results: Vec<u32> = bytemuck::pod_collect_to_vec(&script.run());
    let mut results = &results[..];
    for program in &programs {
        let len = *results.split_off_first().unwrap() as usize / 4;
        let (tokens, drawn) =
            (results.split_off(..len).unwrap(), results.split_off(..4 * VERTICES).unwrap());
        assert_eq!(tokens, assemble(&program.to_string()).unwrap(), "{program}");
        let ours = program.results(&Shader::from_tokens(tokens).unwrap(), Cpu::default());
        for (a, b) in ours.concat().into_iter().zip(drawn.iter().copied().map(f32::from_bits)) {
            assert!((a - b).abs() <= 1e-4 * b.abs().max(1.0), "{a}, not {b}\n{program}");
        }
    }
}

#[test]
fn a_dp4_transform_equals_fixed_function_to_the_bit() {
    let text = "vs_1_1\ndcl_position v0\ndp4 oPos.x, v0, c0\ndp4 oPos.y, v0, c1\ndp4 oPos.z, v0, c2\ndp4 oPos.w, v0, c3";
    let shader = text.parse().unwrap();
    for (seed, to) in (0..50).zip(["xyzw", "xyzrhw"].into_iter().cycle()) {
        let (scenes::Scene { mut state, vertices, .. }, to) =
            (scenes::basic(seed, 50), to.parse().unwrap());
        let columns = glam::Mat4::from_cols_array_2d(&state.world_view_projection()).transpose();
        state.constants.floats = columns.to_cols_array_2d().into();
        let [shaded, fixed] = [
            Processor::shader(&shader, &state, vertices.layout(), &to),
            Processor::fixed_function(&state, vertices.layout(), &to),
        ]
        .map(|processor| run(&processor.unwrap(), &state, &vertices, Cpu::default()));
        assert_eq!(shaded, fixed);
    }
}

#[test]
fn a_tessellated_displaced_instanced_draw_feeds_a_shader() {
    use fvf::codec::Stream;
    use fvf::draw::{Draw, Frequency, Primitive};
    use fvf::tessellate::{Degree, Detail, Patches, Surface, Tessellator};
    use fvf::texture::{Extent, Sampler, TexelFormat, Texture};

    let layout = "position:float3, normal:float3, sample:float2:lookup, stream 1: texcoord:float1"
        .parse()
        .unwrap();
    let corners = [[0.0_f32, 0.0], [0.0, 1.0], [1.0, 0.0]]
        .map(|[x, y]| [x, y, 0.0, 0.0, 0.0, 1.0, x * 0.9, 0.0]);
    let mut draw = Draw::indexed(Primitive::TriangleList, [0_u16, 1, 2][..].into());
    draw.frequencies.set(0, Frequency::Indexed(2)).unwrap();
    draw.frequencies.set(1, Frequency::Instance(1)).unwrap();
    let drawn = draw
        .assemble(&layout, &[Stream::new(&corners, 32), Stream::new(&[100.0_f32, 200.0], 4)])
        .unwrap();

    let flat = Surface::NPatch { position: Degree::Linear, normal: Degree::Linear };
    let plan = Tessellator::new(
        &layout,
        &Patches::new(flat, drawn.indices).unwrap(),
        &Detail::uniform(2.0),
    )
    .unwrap();
    let map = Texture::new(TexelFormat::R32F, Extent::Flat(3, 1), 1, &[1.0_f32, 2.0, 3.0]).unwrap();
    let vertices = plan.vertices(&drawn.vertices.streams(), &Sampler::new(&map)).unwrap();

    let text = "vs_2_0\ndcl_position v0\ndcl_normal v1\ndcl_sample v2\ndcl_texcoord v3
        mad r0, v1, v2.x, v0\nadd r0.y, r0, v3.x\nmov oPos, r0";
    let state = Default::default();
    let processor =
        Processor::shader(&text.parse().unwrap(), &state, plan.layout(), &"xyz".parse().unwrap());
    let positions = processor
        .unwrap()
        .process(&state, &vertices)
        .unwrap()
        .vertices
        .read(Usage::Position)
        .unwrap();
    assert!(positions.iter().all(|[x, _, z]| *z == 1.0 + 2.0 * x));
    assert_eq!(
        [100.0, 200.0].map(|from| positions
            .iter()
            .filter(|[_, y, _]| (from..from + 2.0).contains(y))
            .count()),
        [6, 6]
    );
}

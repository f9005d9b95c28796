//! Against Wine's ProcessVertices.

use fvf::state::{RenderState, State, StateValue};
use fvf::{Semantic, Usage, Vertices};

use super::scenes::{self, Scene};
use crate::wine::{self, Call, Script};

const VERTICES: usize = 12;
/// The scenes whose results are in `tests/data/wine/process.bin`. `FVF_RECORD=1` writes it anew.
const RECORDED: u64 = 40;

#[test]
fn recorded_results_agree() {
    compare(RECORDED, include_bytes!("../../data/wine/process.bin"));
}

#[test]
#[ignore = "needs Wine and MinGW"]
fn hundreds_of_scenes_agree() {
    let mut script = Script::default();
    (0..400).for_each(|seed| add(&mut script, &scenes::basic(seed, VERTICES)));
    let results = script.run();
    compare(400, &results);
    wine::record("process.bin", &results[..results.len() / 400 * RECORDED as usize]);
}

fn compare(scenes: u64, results: &[u8]) {
    for (seed, theirs) in (0..scenes).zip(results.chunks(results.len() / scenes as usize)) {
        let scene = scenes::basic(seed, VERTICES);
        let ours = scene.processor().process(&scene.state, &scene.vertices).unwrap().vertices;
        let theirs = Vertices::new(scene.to, theirs).unwrap();
        assert_eq!(theirs.len(), VERTICES);
        for (element, ours) in ours.attributes() {
            let Semantic { usage, .. } = element.semantic;
            let theirs = theirs.read::<4>(element.semantic).unwrap();
            for (a, b) in ours.to_vec::<4>().concat().into_iter().zip(theirs.concat()) {
                let tolerance =
                    if usage == Usage::Color { 1.01 / 255.0 } else { 1e-5 * b.abs().max(10.0) };
                assert!(
                    (a - b).abs() <= tolerance,
                    "seed {seed}, {}: {a}, not {b}",
                    element.semantic
                );
            }
        }
    }
}

fn add(script: &mut Script, Scene { state, vertices, to }: &Scene) {
    for &render_state in RenderState::ALL {
        script.call(Call::RenderState, &[render_state.code(), value(state, render_state)], &[]);
    }
    for (number, matrix) in [(256, &state.world[0]), (2, &state.view), (3, &state.projection)] {
        script.call(Call::Transform, &[number], bytemuck::bytes_of(matrix));
    }
    let (v, m) = (state.viewport, state.material);
    script.call(
        Call::Viewport,
        &[v.x, v.y, v.width, v.height],
        bytemuck::bytes_of(&[v.min_z, v.max_z]),
    );
    let material = [&m.diffuse[..], &m.ambient, &m.specular, &m.emissive, &[m.power]].concat();
    script.call(Call::Material, &[], bytemuck::cast_slice(&material));
    for index in 0..6 {
        let l = state
            .lights
            .get(&index)
            .copied()
            .unwrap_or(fvf::state::Light { enabled: false, ..Default::default() });
        let fields = [
            &l.diffuse[..],
            &l.specular,
            &l.ambient,
            &l.position,
            &l.direction,
            &[l.range, l.falloff],
            &l.attenuation,
            &[l.theta, l.phi],
        ];
        script.call(
            Call::Light,
            &[index, l.enabled.into(), l.ty.code()],
            bytemuck::cast_slice(&fields.concat()),
        );
    }
    let [from, to] = [vertices.layout(), to].map(|layout| layout.fvf().unwrap().0);
    script.call(Call::Process, &[from, to, VERTICES as u32], vertices.streams()[0].data);
}

fn value(state: &State, render_state: RenderState) -> u32 {
    match state.clone().render_state_mut(render_state) {
        StateValue::Bool(&mut value) => value.into(),
        StateValue::Float(value) => value.to_bits(),
        StateValue::Color(&mut [r, g, b, a]) => {
            u32::from_be_bytes([a, r, g, b].map(|x| (x * 255.0).round() as u8))
        }
        StateValue::PlaneMask(&mut value) => value.into(),
        StateValue::FogMode(value) => value.code().into(),
        StateValue::MaterialSource(value) => value.code().into(),
        StateValue::VertexBlend(value) => value.code().into(),
    }
}

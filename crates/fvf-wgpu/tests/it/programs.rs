//! Fixed function and shaders, as compute passes and as vertex stages.

use std::sync::Arc;

use fvf::process::{ClipFlags, Processor};
use fvf::state::{State, VertexBlend};
use fvf::{Layout, Usage, Vertices};
use fvf_wgpu::{Gpu, Job, ProcessPass, Stream, VertexStage};

use crate::probe::Probe;
use crate::random::{self, Program};
use crate::scenes::{self, Scene};
use crate::support::*;

/// A GPU's powers and exponentials are estimates, and a specular power magnifies their error.
const TOLERANCE: f32 = 1e-4;

const VARYINGS: &str =
    "position:float4, normal:float3, color0:float4, color1:float4, texcoord:float3";

struct Case<'a> {
    name: String,
    processor: Arc<Processor>,
    state: &'a State,
    vertices: &'a Vertices<'a>,
}

impl<'a> Case<'a> {
    fn fixed(name: String, state: &'a State, vertices: &'a Vertices<'a>, to: &Layout) -> Self {
        let processor = Processor::fixed_function(state, vertices.layout(), to).unwrap().into();
        Self { name, processor, state, vertices }
    }

    fn shader(text: &str, state: &'a State, vertices: &'a Vertices<'a>, to: &str) -> Self {
        let processor =
            Processor::shader(&text.parse().unwrap(), state, vertices.layout(), &layout(to));
        Self { name: text.to_owned(), processor: processor.unwrap().into(), state, vertices }
    }

    fn computed(&self, gpu: &Gpu) -> (Vertices<'static>, Vec<ClipFlags>) {
        let (count, from) = (self.vertices.len(), Uploaded::new(gpu, self.vertices));
        let to = Uploaded::zeroed(gpu, self.processor.destination(), count);
        let (inputs, outputs, flags) = (from.streams(), to.streams(), gpu.zeroed(4 * count as u64));
        let clip_flags = self.state.modes.clipping.then_some(Stream::new(&flags, 4));
        let pass = ProcessPass::new(&gpu.device, self.processor.clone()).unwrap();
        let job = Job { clip_flags, ..Job::new(&inputs, &outputs, count) };
        submit(gpu, |encoder| pass.record(encoder, self.state, job).unwrap());
        (to.download(), clip_flags.map_or(Vec::new(), |_| gpu.download(&flags).unwrap()))
    }

    fn drawn(&self, functions: &str) -> Vertices<'static> {
        let stage = VertexStage::new(self.processor.clone(), &[]).unwrap();
        let probe = Probe {
            wgsl: stage.wgsl(0) + functions,
            call: "process_vertex(fetch_vertex(input))",
            members: self.processor.destination(),
            buffers: stage.buffers(),
            group: Some(stage.bind_group(&GPU.device, self.state).unwrap()),
        };
        probe.draw(self.vertices)
    }

    fn check_computed(&self, gpu: &Gpu) {
        let expected = self.processor.process(self.state, self.vertices).unwrap();
        let (found, flags) = self.computed(gpu);
        assert_eq!(flags, expected.clip_flags, "{}", self.name);
        assert_close(&found, &expected.vertices, TOLERANCE, &self.name);
    }

    fn check_drawn(&self) {
        let expected = self.processor.process(self.state, self.vertices).unwrap().vertices;
        assert_close(&self.drawn(""), &expected, TOLERANCE, &self.name);
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn the_conformance_scenes_agree() {
    let to = "positiont:float4, psize:float1, fog:float1, color0:d3dcolor, color1:d3dcolor, texcoord:float4";
    let cases = crate::conformance::cases();
    assert!(cases.len() > 100);
    for (n, case) in cases.into_iter().enumerate() {
        Case::fixed(case.name.clone(), &case.state, &case.vertices, &layout(to))
            .check_computed(&GPU);
        let to = layout("position:float4, color0:float4, color1:float4, fog:float1");
        if n % 3 == 0 {
            Case::fixed(case.name, &case.state, &case.vertices, &to).check_drawn();
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn random_states_agree() {
    for seed in 0..32 {
        let Scene { state, vertices, to } =
            [scenes::full, scenes::basic][usize::from(seed % 4 == 3)](seed, 70);
        Case::fixed(format!("seed {seed}"), &state, &vertices, &to).check_computed(&GPU);
        if seed % 4 == 0 {
            Case::fixed(format!("seed {seed}"), &state, &vertices, &layout(VARYINGS)).check_drawn();
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn random_shaders_agree() {
    for seed in 0..60 {
        let mut program = Program::new(seed, 70, false);
        program.state.modes.zero_wins = seed % 5 == 0;
        let to = format!("position:float4, {}", random::OUTPUT);
        let case = Case::shader(&program.to_string(), &program.state, &program.vertices, &to);
        case.check_computed(&GPU);
        if seed % 4 == 0 {
            case.check_drawn();
        }
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn estimated_functions_agree() {
    let Program { state, vertices, .. } = Program::new(0, 200, false);
    let text = "vs_3_0 \n dcl_texcoord0 v0 \n dcl_texcoord1 v1 \n dcl_position o0 \n dcl_color0 o1 \n dcl_color1 o2
        exp r0.x, v0.x \n log r0.y, v0.y \n mov r1, v1 \n pow r0.z, v0.z, r1.z \n rsq r0.w, v0.w \n mov o0, r0
        lit o1, v0 \n sincos r1.xy, v0.x \n mov o2, r1";
    Case::shader(text, &state, &vertices, "position:float4, color0:float4, color1:float4")
        .check_computed(&GPU);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn processing_is_split_past_the_limits() {
    let Scene { mut state, vertices, to } = scenes::full(1, 2000);
    state.modes.clipping = true;
    Case::fixed("split".into(), &state, &vertices, &to).check_computed(&SMALL_GPU);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn blend_indices_in_a_colour_are_read_in_both_ways() {
    let mut state = scenes::full(0, 0).state;
    (state.modes.vertex_blend, state.modes.indexed_blend) = (VertexBlend::Weights1, true);
    let vertex = [1.0, 2.0, 3.0, 0.25, f32::from_le_bytes([4, 1, 2, 63])];
    let vertices = Vertices::new(layout("xyzb2 | lastbeta_d3dcolor"), &vertex).unwrap();
    let to = layout("position:float4, blendindices:float4");
    Case::fixed("indices".into(), &state, &vertices, &to).check_drawn();
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_vertex_stage_samples_through_the_callers_function() {
    let text = "vs_3_0 \n dcl_position v0 \n dcl_2d s1 \n dcl_position o0 \n texldl r0, v0, s1 \n mov o0, r0";
    let (state, vertices) =
        (State::default(), Vertices::new(layout("xyzw"), &[1.0_f32, 2.0, 3.0, 4.0]).unwrap());
    let drawn = Case::shader(text, &state, &vertices, "xyzw")
        .drawn("fn sample_s1(at: vec4f) -> vec4f { return at.wzyx; }");
    assert_eq!(drawn.read(Usage::Position).unwrap(), [[4.0, 3.0, 2.0, 1.0]]);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn loops_past_the_budget_are_stopped() {
    // Mesa stops a loop by itself after 65535 passes. This body is long enough to be stopped sooner.
    let body = "mad r0.yz, r0, v0, v0 \n".repeat(25) + "add r0.x, r0, v0 \n";
    let (open, close) = ("rep i0 \n".repeat(4), "endrep \n".repeat(4));
    let text = format!(
        "vs_3_0 \n dcl_position v0 \n dcl_position o0 \n defi i0, 255, 0, 0, 0
         mov r0, v0 \n {open} {body} {close} mov o0, r0"
    );
    let (state, vertices) =
        (State::default(), Vertices::new(layout("xyz"), &[1.0_f32; 3]).unwrap());
    let (found, _) = Case::shader(&text, &state, &vertices, "xyz").computed(&GPU);
    let [passes] = found.read(Usage::Position).unwrap()[0];
    assert!((15_000.0..25_000.0).contains(&passes), "{passes}");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn one_encoder_holds_runs_with_different_states() {
    let (mut state, xyz) = (State::default(), layout("xyz"));
    let pass =
        ProcessPass::new(&GPU.device, Processor::blend(&state, &xyz, &xyz).unwrap()).unwrap();
    let (from, to) = (GPU.upload(&[1.0_f32, 2.0, 3.0]), GPU.zeroed(24));
    submit(&GPU, |encoder| {
        for (offset, x) in [(0, 10.0), (12, 20.0)] {
            state.world = vec![glam::Mat4::from_translation(glam::Vec3::X * x).to_cols_array_2d()];
            let (inputs, outputs) =
                ([Stream::new(&from, 12)], [Stream { buffer: &to, offset, stride: 12 }]);
            pass.record(encoder, &state, Job::new(&inputs, &outputs, 1)).unwrap();
        }
    });
    assert_eq!(GPU.download::<f32>(&to).unwrap(), [11.0, 2.0, 3.0, 21.0, 2.0, 3.0]);
}

//! Generated code, without a device.

use fvf::binding::{Language, generate};
use fvf::process::Processor;
use fvf::state::State;
use fvf_wgpu::{VertexBuffers, VertexStage};
use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::random::Program;
use crate::scenes::{self, Scene};
use crate::support::{all_types, layout};

#[track_caller]
fn validate(source: &str) {
    let module = wgpu::naga::front::wgsl::parse_str(source);
    let module = module.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let verdict = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    verdict.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
}

fn stage(processor: Result<Processor, fvf::process::ProcessError>) -> String {
    VertexStage::new(processor.unwrap(), &[]).unwrap().wgsl(2)
}

#[test]
fn generated_wgsl_passes_naga() {
    all_types().for_each(|layout| validate(&generate(&layout, Language::Wgsl).unwrap()));
    let to = layout("xyzw | diffuse | specular | tex1");
    for seed in 0..20 {
        let Scene { state, vertices, .. } = scenes::full(seed, 0);
        validate(&stage(Processor::fixed_function(&state, vertices.layout(), &to)));
        let program = Program::new(seed, 0, false);
        let shader = program.to_string().parse().unwrap();
        validate(&stage(Processor::shader(
            &shader,
            &program.state,
            program.vertices.layout(),
            &to,
        )));
    }
}

#[test]
fn a_vertex_stage_reads_like_its_shader() {
    let text = "vs_3_0 \n dcl_position v0 \n dcl_position o0 \n dcl_fog o1.x
        mov r0, v0 \n loop aL, i0 \n add r0.x, r0, c1[aL] \n endloop \n mov o0, r0 \n mov o1.x, c0.y";
    let (from, to) =
        (layout("position:short2, normal:float3"), layout("position:float4, fog:float1"));
    insta::assert_snapshot!(stage(Processor::shader(
        &text.parse().unwrap(),
        &State::default(),
        &from,
        &to
    )));
}

/// What `fvf explain --as wgpu` prints, checked below to be current.
#[rustfmt::skip]
#[allow(unreachable_pub, reason = "it is written for the root of a library")]
mod generated;

#[test]
fn generated_wgpu_code_compiles_and_matches_the_library() {
    let layout = layout("position:short4, normal:dec3n, stream 2: color:d3dcolor, fog:float1");
    assert_eq!(generate(&layout, Language::Wgpu).unwrap(), include_str!("wgsl/generated.rs"));
    assert_eq!(generated::VERTEX_BUFFERS[..], VertexBuffers::new(&layout, &[]).unwrap().layouts());
    validate(generated::VERTEX_WGSL);
}

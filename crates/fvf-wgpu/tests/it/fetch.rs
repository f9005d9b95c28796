//! Vertex fetch through a render pipeline, with the generated WGSL.

use fvf::Vertices;
use fvf::binding::{Plan, Target};
use fvf::codec::Stream;
use fvf::draw::{Frequencies, Frequency};
use fvf_wgpu::VertexBuffers;

use crate::probe::Probe;
use crate::support::{all_types, assert_close, layout, random_vertices};

/// One unit in the last place of 1: a GPU may multiply by a reciprocal where the CPU divides.
const TOLERANCE: f32 = f32::EPSILON;

fn fetch(plan: Plan, vertices: &Vertices<'_>) -> Vertices<'static> {
    let (wgsl, buffers) = (plan.shader(), &VertexBuffers::from_plan(plan).unwrap());
    let call = "fetch_vertex(input)";
    Probe { wgsl, call, members: vertices.layout(), buffers, group: None }.draw(vertices)
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn all_17_types_give_the_cpus_values() {
    for layout in all_types() {
        let vertices = random_vertices(&layout, Probe::WIDTH as usize);
        let plan = Plan::new(&layout, Target::WebGpu).unwrap();
        assert_close(&fetch(plan.clone(), &vertices), &vertices, TOLERANCE, "native");
        assert_close(&fetch(plan.with_fallbacks(), &vertices), &vertices, TOLERANCE, "fallback");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn what_webgpu_refuses_works_once_repacked() {
    let streams = Vec::from_iter((0..10).map(|n| format!("stream {n}: texcoord{n}:short2")));
    let unaligned = "normal:dec3n@1, color:d3dcolor@3, stream 5: position:float3@4000";
    for layout in [&streams.join(", "), unaligned].map(layout) {
        let vertices = random_vertices(&layout, 50);
        let plan = Plan::new(&layout, Target::WebGpu).unwrap();
        assert!(plan.buffers().iter().all(|buffer| buffer.repack.is_some()));
        assert_close(&fetch(plan, &vertices), &vertices, TOLERANCE, "repacked");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn instance_data_and_stride_zero_step_as_in_direct3d() {
    let layout = layout("position:float1, stream 1: fog:float1, stream 2: psize:float1");
    let mut frequencies = Frequencies::default();
    frequencies.set(1, Frequency::Instance(1)).unwrap();
    let plan = Plan::with_frequencies(&layout, Target::WebGpu, &[4, 4, 0], &frequencies).unwrap();
    let data = [[1.0_f32, 2.0, 3.0], [10.0, 20.0, 30.0], [7.0, 8.0, 9.0]];
    let streams = data.each_ref().map(|floats| Stream::new(floats, 4));
    let drawn = fetch(plan, &Vertices::from_streams(layout, &streams, 3).unwrap());
    // The probe reads the nth attribute in the nth instance.
    let rows = Vec::from_iter(drawn.attributes().map(|(_, row)| row.to_vec::<1>().concat()));
    assert_eq!(rows, [[1.0, 2.0, 3.0], [20.0; 3], [7.0; 3]]);
}

//! What is refused, and in which words.

use fvf::binding::{Plan, Target};
use fvf::process::Processor;
use fvf::state::State;
use fvf::tessellate::{Degree, Detail, Patches, Surface, Tessellator};
use fvf_wgpu::*;

use crate::support::{GPU, layout, submit};

fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn no_adapter_says_so() {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::empty();
    let gpu = Gpu::on(&wgpu::Instance::new(descriptor), Default::default());
    assert!(message(gpu).starts_with("no GPU adapter was found; install a Vulkan driver"));
}

#[test]
fn a_render_pipeline_needs_webgpu_and_a_position() {
    let xyz = layout("xyz");
    let plan = Plan::new(&xyz, Target::Metal).unwrap();
    assert_eq!(
        message(VertexBuffers::from_plan(plan)),
        "the plan is for Metal, and not for WebGPU"
    );
    let processor = Processor::fixed_function(&State::default(), &xyz, &xyz).unwrap();
    assert!(matches!(VertexStage::new(processor, &[]), Err(Error::NoClipPosition)));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn wrong_buffers_are_refused_before_anything_is_recorded() {
    let pass = RepackPass::decode(&GPU.device, &layout("position:short2")).unwrap();
    let (from, to) = (GPU.upload(&[!0_u32; 4]), GPU.zeroed(32));
    let usage = wgpu::BufferUsages::VERTEX;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false };
    let vertex_only = GPU.device.create_buffer(&descriptor);
    let (input, output) = (Stream::new(&from, 4), Stream::new(&to, 8));
    submit(&GPU, |encoder| {
        let mut refusal =
            |inputs: &[_], output, count| message(pass.record(encoder, inputs, &[output], count));
        let refusals = [
            refusal(&[], output, 1),
            refusal(&[Stream::new(&vertex_only, 4)], output, 1),
            refusal(&[Stream { offset: 1, ..input }], output, 4),
            refusal(&[Stream { stride: 0, ..input }], output, 5),
            refusal(&[input], Stream { offset: 2, ..output }, 1),
            refusal(&[input], Stream { stride: 4, ..output }, 1),
            refusal(&[input], Stream::new(&from, 8), 1),
        ];
        let expected = [
            "the pass uses input stream 0, but no buffer was given for it",
            "input stream 0 was created without `BufferUsages::STORAGE`",
            "input stream 0 needs 20 bytes, counted in whole words, but has 16",
            "output stream 0 needs 40 bytes, counted in whole words, but has 32",
            "every offset and the stride of output stream 0 must be multiples of 4",
            "output stream 0 has stride 4, less than the 8 bytes of a vertex",
            "output stream 0 is in the same buffer as an input",
        ];
        assert_eq!(refusals, expected);
        assert!(refusal(&[input], output, usize::MAX).starts_with("input stream 0 needs"));
        pass.record(encoder, &[], &[], 0).unwrap();
    });
    assert_eq!(GPU.download::<u32>(&to).unwrap(), [0; 8]);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn what_a_compute_pass_cannot_do_is_refused() {
    let (device, xyzw) = (&GPU.device, layout("xyzw"));
    let text = "vs_3_0 \n dcl_position v0 \n dcl_2d s1 \n dcl_position o0 \n texldl r0, v0, s1 \n mov o0, r0";
    let sampling = Processor::shader(&text.parse().unwrap(), &State::default(), &xyzw, &xyzw);
    assert!(matches!(ProcessPass::new(device, sampling.unwrap()), Err(Error::Texture(1))));

    let streams = Vec::from_iter((0..7).map(|n| format!("stream {n}: texcoord{n}:float1")));
    assert_eq!(
        message(RepackPass::decode(device, &layout(&streams.join(", ")))),
        "the pass needs a max_storage_buffers_per_shader_stage of 9, but the device's is 8"
    );
    assert!(matches!(
        RepackPass::new(device, &xyzw, &layout("position:float1@2")),
        Err(Error::Unaligned(_))
    ));

    let displaced = layout("position:float3, normal:float3, sample:float2:lookup");
    for (layout, surface) in [(xyzw, Surface::Tri(Degree::Linear)), (displaced, Surface::N_PATCH)] {
        let patches = Patches::new(surface, vec![0, 1, 2]).unwrap();
        let tessellator = Tessellator::new(&layout, &patches, &Detail::uniform(2.0)).unwrap();
        assert!(matches!(TessellatePass::new(device, &tessellator), Err(Error::NotNPatches)));
    }
}

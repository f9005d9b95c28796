//! Which buffers are repacked, into what, and which indices are converted.

use fvf::binding::{Plan, PlanError, Step, Target};
use fvf::codec::{BufferError, Stream};
use fvf::draw::{Frequencies, Frequency, IndexType, Primitive};

use super::layout;

/// Why each target, from Vulkan to WebGPU, would repack stream 0.
fn obstacles(text: &str, stride: usize) -> Vec<String> {
    let reason = |&target| {
        let plan = Plan::with_strides(&layout(text), target, &[stride]).unwrap();
        plan.buffers()[0].repack.map_or(String::new(), |obstacle| obstacle.to_string())
    };
    Target::ALL.iter().map(reason).collect()
}

#[test]
fn a_stream_is_repacked_only_where_it_must_be() {
    assert_eq!(obstacles("xyz | normal | tex1", 32), [""; 5]);
    assert_eq!(obstacles("xyz", 0), [""; 5]);

    let offset = "NORMAL0 is at offset 2, which is not a multiple of 4";
    assert_eq!(obstacles("normal:short2n@2", 8), ["", offset, "", offset, offset]);
    assert_eq!(obstacles("normal:dec3n@2", 8), [offset; 5]);
    let stride = "the stride, 5, is not a multiple of 4";
    assert_eq!(obstacles("diffuse", 5), ["", stride, "", stride, stride]);
    let long = "a record has 2052 bytes, but the most is 2048";
    assert_eq!(obstacles("xyz", 2052), [long, long, long, "", long]);
    assert_eq!(obstacles("xyz", 8), ["", "", "", "", "POSITION0 ends after the stride, 8"]);
}

#[test]
fn a_repack_moves_the_bytes_and_checks_the_length() {
    let layout = layout("color:d3dcolor@1, normal:dec3n@3");
    let plan = Plan::with_strides(&layout, Target::Metal, &[7]).unwrap();
    let (buffer, bytes) = (&plan.buffers()[0], Vec::from_iter(0..14_u8));
    assert_eq!(plan.bound_layout(), super::layout("color:d3dcolor, normal:dec3n"));
    assert_eq!(
        plan.repack(buffer, &[Stream::new(&bytes, 7)], 2).unwrap(),
        [1, 2, 3, 4, 3, 4, 5, 6, 8, 9, 10, 11, 10, 11, 12, 13]
    );
    assert_eq!(plan.repack(buffer, &[Stream::new(&bytes, 7)], 0).unwrap(), [0_u8; 0]);
    let refused = plan.repack(buffer, &[Stream::new(&bytes, 7)], usize::MAX);
    assert!(matches!(refused, Err(BufferError::TooShort { .. })));
}

#[test]
fn webgpu_repeats_records_for_want_of_a_divisor() {
    let layout = layout("position:float1, stream 3: color:ubyte4, stream 4: fog:float1");
    let mut frequencies = Frequencies::default();
    frequencies.set(3, Frequency::Instance(2)).unwrap();
    frequencies.set(4, Frequency::Instance(0)).unwrap();
    let plan = |target| Plan::with_frequencies(&layout, target, &[], &frequencies).unwrap();
    let summary = |plan: &Plan| {
        Vec::from_iter(
            plan.buffers().iter().map(|b| (b.slot, b.stride, b.step, b.repack.is_some())),
        )
    };
    assert_eq!(
        summary(&plan(Target::D3d11)),
        [
            (0, 4, Step::Vertex, false),
            (3, 4, Step::Instance(2), false),
            (4, 0, Step::Constant, false)
        ]
    );
    let plan = plan(Target::WebGpu);
    assert_eq!(
        summary(&plan),
        [
            (0, 4, Step::Vertex, false),
            (1, 4, Step::Instance(1), true),
            (2, 0, Step::Constant, false)
        ]
    );
    let mut streams = [Stream::default(); 4];
    streams[3] = Stream::new(&[0x0101_0101_u32, 0x0202_0202], 4);
    let repacked = plan.repack(&plan.buffers()[1], &streams, 3).unwrap();
    assert_eq!(repacked, [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2]);
}

#[test]
fn webgpu_merges_more_than_eight_streams() {
    let text = Vec::from_iter((0..9).map(|n| format!("stream {n}: texcoord{n}:ubyte4"))).join(", ");
    assert_eq!(Plan::new(&layout(&text), Target::Vulkan).unwrap().buffers().len(), 9);
    let plan = Plan::new(&layout(&text), Target::WebGpu).unwrap();
    let [buffer] = plan.buffers() else { panic!("{plan:?}") };
    let data = Vec::from_iter((0..9_u8).map(|n| [[n; 4], [10 + n; 4]]));
    let streams = Vec::from_iter(data.iter().map(|records| Stream::new(records, 4)));
    let expected = Vec::from_iter((0..9).chain(10..19).flat_map(|n: u8| [n; 4]));
    assert_eq!((buffer.stride, plan.repack(buffer, &streams, 2).unwrap()), (36, expected));
}

#[test]
fn only_stored_elements_that_count_are_attributes() {
    let text = "position:float3, normal:float3:crossuv@0, color:float1@12, color:float2@16";
    let plan = Plan::new(&layout(text), Target::D3d11).unwrap();
    assert_eq!(plan.bound_layout(), layout("position:float3, color:float2@16"));

    let text = Vec::from_iter((0..16).map(|n| format!("texcoord{n}:float1"))).join(", ");
    let crowded = layout(&format!("position:float3, {text}"));
    assert!(Plan::new(&crowded, Target::Metal).is_ok());
    let error = PlanError::TooManyAttributes { target: Target::WebGpu, count: 17 };
    assert_eq!(Plan::new(&crowded, Target::WebGpu), Err(error));
    assert_eq!(Plan::new(&fvf::Layout::default(), Target::Gl), Err(PlanError::Empty));
}

#[test]
fn fans_become_lists_and_strips_lose_their_restarts() {
    use IndexType::{U16, U32};
    use Primitive::{LineStrip, TriangleFan, TriangleList, TriangleStrip};
    let convert = |target: Target, primitive, indices: &[u16]| {
        let (primitive, indices) = target.indices(primitive, indices.into());
        (primitive, indices.ty(), indices.to_vec())
    };
    for &target in Target::ALL {
        let fan = match target {
            Target::Gl => (TriangleFan, U16, vec![9, 1, 2, 0xFFFF]),
            _ => (TriangleList, U16, vec![1, 2, 9, 2, 0xFFFF, 9]),
        };
        assert_eq!(convert(target, TriangleFan, &[9, 1, 2, 0xFFFF]), fan);
        let width = if matches!(target, Target::Vulkan | Target::Gl) { U16 } else { U32 };
        for strip in [LineStrip, TriangleStrip] {
            assert_eq!(convert(target, strip, &[0, 0xFFFF, 1]), (strip, width, vec![0, 0xFFFF, 1]));
            assert_eq!(convert(target, strip, &[0, 0xFFFE, 1]).1, U16);
        }
        assert_eq!(convert(target, TriangleList, &[0, 0xFFFF, 1]).1, U16);
    }
}

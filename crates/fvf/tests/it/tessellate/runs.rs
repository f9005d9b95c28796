//! Buffers, threads, limits and handles.

use fvf::Cpu;
use fvf::codec::{BufferError, Stream};
use fvf::draw::IndexType;
use fvf::tessellate::{CapturedPatch, Size, TessellateError};

use super::*;

const BICUBIC: Surface = Surface::rect(Basis::Bezier, Degree::Cubic);

#[test]
fn a_patch_is_the_same_alone_in_a_crowd_and_on_any_thread() {
    let rng = &mut Rng::with_seed(11);
    let spline = Surface::rect(Basis::BSpline, Degree::Cubic);
    for (surface, count, segments) in [
        (BICUBIC, 9001, 2.0),
        (spline, 301, 16.0),
        (BICUBIC, 1, 300.0),
        (Surface::Tri(Degree::Cubic), 7001, 3.0),
    ] {
        let (each, detail) = (surface.control_points(), Detail::uniform(segments));
        let net = random_points(rng, each * count);
        let input = Vertices::new(patch_layout(), &net).unwrap();
        let crowd =
            tessellate(&input, &in_order(surface, net.len()), &detail).0.into_buffers().remove(0);
        let plan = Tessellator::new(input.layout(), &in_order(surface, each), &detail).unwrap();
        for (net, expected) in net.chunks(each).zip(crowd.chunks(crowd.len() / count)).step_by(7) {
            assert!(
                plan.vertices(&[Stream::new(net, 12)], &Sampler::UNBOUND).unwrap().into_buffers()
                    [0]
                    == expected
            );
        }
    }
}

#[test]
fn a_run_allocates_nothing_and_touches_only_its_elements() {
    let net = random_points(&mut Rng::with_seed(12), 16 * 20);
    for segments in [2.0, 9.0] {
        let plan = Tessellator::new(
            &patch_layout(),
            &in_order(BICUBIC, net.len()),
            &Detail::uniform(segments),
        )
        .unwrap();
        let plan = plan.with_output(&"position:float3@4".parse().unwrap());
        let mut output = vec![[7.0_f32; 5]; plan.size().vertices + 1];
        let (cpu, inputs) = (Cpu::default(), [Stream::new(&net, 12)]);
        let allocations = allocation_counter::measure(|| {
            plan.run_on(cpu, &inputs, &Sampler::UNBOUND, StreamMut::new(&mut output, 20)).unwrap();
        });
        assert_eq!(allocations.count_total, 0);
        assert_eq!(output.pop(), Some([7.0; 5]));
        assert!(
            output
                .iter()
                .all(|record| record.map(|x| x == 7.0) == [true, false, false, false, true])
        );
    }
}

#[test]
fn elements_may_come_from_several_streams() {
    let fog = Element { stream: 2, ..Element::new(Usage::Fog, ElementType::Float1, 4) };
    let layout =
        Layout::new([Element::new(Usage::PointSize, ElementType::Float1, 0), fog]).unwrap();
    let streams =
        [Stream::new(&[0.0_f32, 2.0, 4.0], 4), Stream::default(), Stream::new(&[0.0_f32, 8.0], 0)];
    let patches = Patches::new(Surface::Tri(Degree::Linear), vec![2, 2, 1]).unwrap();
    let (mut first, mut again) = ([[0.0_f32; 2]; 3], [[0.0_f32; 2]; 3]);
    let plan = Tessellator::new(&layout, &patches, &Detail::uniform(1.0)).unwrap();
    plan.run(&streams, StreamMut::new(&mut first, 8)).unwrap();
    assert_eq!(first, [[4.0, 8.0], [4.0, 8.0], [2.0, 8.0]]);

    let mut handle =
        CapturedPatch::new(&layout, &patches, &Detail::uniform(1.0), &streams).unwrap();
    assert!(handle.set_detail(&Detail::uniform(f32::NAN)).is_err());
    handle.run(StreamMut::new(&mut again, 8)).unwrap();
    assert_eq!(again, first);
}

#[test]
fn buffers_that_are_too_small_are_refused_before_anything_is_written() {
    let plan = Tessellator::new(
        &"fog:float1".parse().unwrap(),
        &in_order(BICUBIC, 16),
        &Detail::uniform(1.0),
    )
    .unwrap();
    let (input, mut output) = ([1.0_f32; 16], [0.0_f32; 4]);
    let short = plan.run(&[Stream::new(&input[..15], 4)], StreamMut::new(&mut output, 4));
    assert!(matches!(short, Err(BufferError::TooShort { count: 16, len: 60, .. })));
    let short = plan.run(&[Stream::new(&input, 4)], StreamMut::new(&mut output[..3], 4));
    assert!(matches!(short, Err(BufferError::TooShort { count: 4, len: 12, .. })));
    assert_eq!(output, [0.0; 4]);

    let mut indices = [9_u8; 13];
    let short = plan.write_indices(IndexType::U32, &mut indices);
    assert_eq!(short, Err(TessellateError::IndexBufferTooShort { needed: 24, len: 13 }));
    plan.write_indices(IndexType::U16, &mut indices).unwrap();
    assert_eq!(indices, [0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 2, 0, 9]);
}

#[test]
fn sizes_past_a_limit_are_refused_before_anything_is_built() {
    let plan = |patches: usize, segments| {
        Tessellator::new(
            &patch_layout(),
            &in_order(BICUBIC, 16 * patches),
            &Detail::uniform(segments),
        )
    };
    let allocations = allocation_counter::measure(|| {
        let limit = TessellateError::TooLarge { vertices: 500 * 4001 * 4001, limit: 1 << 26 };
        assert_eq!(plan(500, 4000.0).unwrap_err(), limit);
    });
    assert!(allocations.bytes_max < 100_000);
    let narrow = plan(1, 256.0).unwrap().write_indices(IndexType::U16, &mut []);
    assert_eq!(narrow, Err(TessellateError::IndicesTooNarrow { vertices: 257 * 257 }));

    let empty = plan(0, 4000.0).unwrap();
    assert_eq!(empty.size(), Size::default());
    assert_eq!(empty.run(&[Stream::default()], StreamMut::new::<u8>(&mut [], 56)), Ok(()));
}

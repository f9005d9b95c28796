//! Views, and buffers that do not fit.

use fvf::codec::{BufferError, Repack, Rounding, Stream, StreamMut};
use fvf::{Element, ElementType, Layout, Usage, Vertices};

use super::single;

#[test]
fn a_buffer_that_does_not_fit_is_refused_and_nothing_is_written() {
    let plan = Repack::new(&single(ElementType::Short2), &single(ElementType::Float2));
    let (input, mut output) = ([0u8; 20], [7u8; 24]);
    let mut run = |from, to, count| {
        let error =
            plan.run(&[Stream::new(&input, from)], &mut [StreamMut::new(&mut output, to)], count);
        error.unwrap_err().to_string()
    };
    assert_eq!(
        run(9, 8, 3),
        "3 vertices of 4 bytes at stride 9 need 22 bytes, but stream 0 has 20"
    );
    assert_eq!(
        run(4, 8, 4),
        "4 vertices of 8 bytes at stride 8 need 32 bytes, but stream 0 has 24"
    );
    assert_eq!(run(4, 4, 2), "output stream 0 has stride 4, less than the 8 bytes of a vertex");
    assert!(run(usize::MAX, 8, 1).contains("the largest is 16777216"));
    assert!(run(0, 8, usize::MAX).ends_with("stream 0 has 24"));
    assert_eq!(plan.run(&[], &mut [], 1), Err(BufferError::MissingStream { stream: 0 }));
    assert_eq!(output, [7; 24]);
}

#[test]
fn bytes_left_over_mean_a_wrong_layout() {
    let error = Vertices::new(single(ElementType::Float3), &[0u8; 32]).unwrap_err();
    assert_eq!(
        error,
        BufferError::TooShort { stream: 0, count: 3, stride: 12, vertex_size: 12, len: 32 }
    );
}

#[test]
fn writing_separates_overlapping_records_and_spares_other_attributes() {
    let layout =
        Layout::packed([(Usage::Position, ElementType::Float1), (Usage::Fog, ElementType::Float1)])
            .unwrap();
    let mut vertices =
        Vertices::from_streams(layout, &[Stream::new(&[1f32, 2.0, 3.0], 4)], 2).unwrap();
    assert_eq!(vertices.read::<1>(Usage::Fog).unwrap(), [[2.0], [3.0]]);
    vertices.write(Usage::Position, &[[8.0], [9.0]]).unwrap();
    assert_eq!(vertices.streams()[0].data, bytemuck::bytes_of(&[8f32, 2.0, 9.0, 3.0]));
    assert_eq!(
        vertices.write(Usage::Fog, &[[0.0]]),
        Err(BufferError::WrongCount { values: 1, vertices: 2 })
    );
    assert_eq!(
        vertices.read::<3>(Usage::Normal),
        Err(BufferError::MissingAttribute(Usage::Normal.into()))
    );
}

#[test]
fn slices_and_selections_pick_vertices() {
    let vertices = Vertices::new(single(ElementType::Float1), &[0f32, 1.0, 2.0, 3.0]).unwrap();
    assert_eq!(vertices.slice(1..3).unwrap().read::<1>(Usage::TexCoord).unwrap(), [[1.0], [2.0]]);
    assert!(vertices.slice(4..4).unwrap().read::<1>(Usage::TexCoord).unwrap().is_empty());
    assert_eq!(
        vertices.select(&[3, 0, 3]).unwrap().read::<1>(Usage::TexCoord).unwrap(),
        [[3.0], [0.0], [3.0]]
    );
    assert_eq!(
        vertices.select(&[4]).unwrap_err(),
        BufferError::NoSuchVertex { vertex: 4, count: 4 }
    );
    assert_eq!(
        vertices.slice(2..5).unwrap_err(),
        BufferError::NoSuchVertex { vertex: 4, count: 4 }
    );
}

#[test]
fn repeated_semantics_survive_a_repack() {
    let twice = |ty| Layout::packed([(Usage::Normal, ty); 2]).unwrap();
    let vertices = Vertices::new(twice(ElementType::Short2), &[1i16, 2, 3, 4]).unwrap();
    assert_eq!(vertices.read::<2>(Usage::Normal).unwrap(), [[3.0, 4.0]]);
    let repacked = vertices.repack(&twice(ElementType::Float2), Rounding::Nearest);
    assert_eq!(repacked.streams()[0].data, bytemuck::bytes_of(&[1f32, 2.0, 3.0, 4.0]));
}

#[test]
fn an_unbound_stream_reads_as_zero_bytes() {
    let layout = Layout::new([Element::new(Usage::Color, ElementType::Float4, u16::MAX)]).unwrap();
    let vertices = Vertices::from_streams(layout, &[Stream::UNBOUND], 2).unwrap();
    assert_eq!(vertices.read::<4>(Usage::Color).unwrap(), [[0.0; 4]; 2]);
}

#[test]
fn a_run_allocates_nothing() {
    let plan = Repack::new(&single(ElementType::Dec3N), &single(ElementType::Float16x4));
    let (input, mut output) = ([0u32; 1000], [0u64; 1000]);
    let allocations = allocation_counter::measure(|| {
        for count in [4, 1000] {
            plan.run(&[Stream::new(&input, 4)], &mut [StreamMut::new(&mut output, 8)], count)
                .unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
}

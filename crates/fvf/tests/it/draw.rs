//! Primitives, indices, frequencies and instancing.

use fvf::codec::{BufferError, Stream};
use fvf::draw::{Draw, DrawError, Frequencies, Frequency, IndexType, Indices, Primitive};
use fvf::{Element, ElementType, Layout, Semantic, Usage};

use crate::conformance::{cases, hex_u32};

/// One float in each of `streams`, as the texture set of that number.
fn one_float_in(streams: impl IntoIterator<Item = u8>) -> Layout {
    let element = |n| Element {
        stream: u16::from(n),
        ..Element::new(Semantic::new(Usage::TexCoord, n), ElementType::Float1, 0)
    };
    Layout::new(streams.into_iter().map(element)).unwrap()
}

/// The record that each corner of `draw` reads from `stream`, of two streams of ten.
fn records(draw: &Draw<'_>, stream: u8) -> Result<Vec<u32>, DrawError> {
    let numbers: Vec<f32> = (0..10u8).map(f32::from).collect();
    let drawn = draw.assemble(&one_float_in([0, 1]), &[Stream::new(&numbers, 4); 2])?;
    let values = drawn.vertices.read::<1>(Semantic::new(Usage::TexCoord, stream))?;
    Ok(drawn.indices.iter().map(|&index| values[index as usize][0] as u32).collect())
}

#[test]
fn frequencies_are_accepted_as_on_windows() {
    for case in cases("formats/stream_freq.json") {
        let (stream, setting) =
            (case["stream"].as_u64().unwrap() as usize, hex_u32(&case["setting"]));
        let mut frequencies = Frequencies::default();
        let result = Frequency::from_setting(setting)
            .and_then(|frequency| frequencies.set(stream, frequency));
        assert_eq!(result.is_ok(), case["ok"] == true, "{case}");
        assert_eq!(frequencies.get(stream).setting(), if result.is_ok() { setting } else { 1 });
    }
}

#[test]
fn instances_are_counted_as_on_windows() {
    for case in cases("formats/instance_count.json") {
        let mut frequencies = Frequencies::default();
        for (stream, setting) in case["settings"].as_array().unwrap().iter().enumerate() {
            frequencies.set(stream, Frequency::from_setting(hex_u32(setting)).unwrap()).unwrap();
        }
        let layout = one_float_in(
            case["streams_used"].as_array().unwrap().iter().map(|n| n.as_u64().unwrap() as u8),
        );
        assert_eq!(case["instances"], frequencies.instances(&layout), "{case}");
    }
}

#[test]
fn each_primitive_type_becomes_its_list() {
    let expected: [&[u32]; 6] = [
        &[2, 3, 4, 5, 6],
        &[2, 3, 4, 5],
        &[2, 3, 3, 4, 4, 5, 5, 6],
        &[2, 3, 4],
        &[2, 3, 4, 3, 5, 4, 4, 5, 6],
        &[3, 4, 2, 4, 5, 2, 5, 6, 2],
    ];
    for (&primitive, expected) in Primitive::ALL.iter().zip(expected) {
        assert_eq!(
            records(&Draw { start: 2, ..Draw::new(primitive, 5) }, 0).unwrap(),
            expected,
            "{primitive}"
        );
        assert!(records(&Draw::new(primitive, primitive.corners() - 1), 0).unwrap().is_empty());
    }
}

#[test]
fn indices_take_a_start_and_a_signed_base_and_never_restart() {
    let unaligned = [0xEE, 9, 9, 0xFF, 0xFF, 0xFD, 0xFF, 0xFE, 0xFF];
    let indices = Indices::from_bytes(&unaligned[1..], IndexType::U16);
    let draw = Draw {
        start: 1,
        primitive_count: 1,
        base_vertex: -65530,
        ..Draw::indexed(Primitive::TriangleStrip, indices)
    };
    assert_eq!(records(&draw, 0).unwrap(), [5, 3, 4]);

    let failure = |draw: Draw<'_>| records(&draw, 0).unwrap_err();
    assert_eq!(
        failure(Draw { start: 2, ..draw.clone() }),
        DrawError::TooFewIndices { start: 2, count: 3, len: 4 }
    );
    assert_eq!(
        failure(Draw { base_vertex: -65534, ..draw.clone() }),
        DrawError::BeforeFirstVertex { index: 65533, base_vertex: -65534 }
    );
    let too_short =
        BufferError::TooShort { stream: 0, count: 11, stride: 4, vertex_size: 4, len: 40 };
    assert_eq!(failure(Draw { base_vertex: -65525, ..draw }), too_short.into());
}

#[test]
fn instance_data_steps_by_its_divisor_and_ignores_the_base_vertex() {
    let mut draw = Draw { base_vertex: 4, ..Draw::indexed(Primitive::LineList, vec![3, 1].into()) };
    draw.frequencies.set(0, Frequency::Indexed(3)).unwrap();
    assert_eq!(records(&draw, 0).unwrap(), [7, 5], "no stream has instance data");
    for (divisor, expected) in [(1, [0, 0, 1, 1, 2, 2]), (2, [0, 0, 0, 0, 1, 1]), (0, [0; 6])] {
        draw.frequencies.set(1, Frequency::Instance(divisor)).unwrap();
        assert_eq!(records(&draw, 0).unwrap(), [7, 5, 7, 5, 7, 5]);
        assert_eq!(records(&draw, 1).unwrap(), expected);
    }
    draw.frequencies.set(0, Frequency::Indexed(1 << 29)).unwrap();
    assert!(matches!(records(&draw, 0), Err(DrawError::TooLarge { .. })));
    assert_eq!(
        records(&Draw { indices: None, ..draw }, 1).unwrap(),
        [0, 0],
        "only indexed draws are instanced"
    );
}

#[test]
fn a_divider_applies_only_without_indices() {
    let mut draw = Draw { start: 3, ..Draw::new(Primitive::PointList, 5) };
    draw.frequencies.set(1, Frequency::Divider(2)).unwrap();
    assert_eq!(records(&draw, 0).unwrap(), [3, 4, 5, 6, 7]);
    assert_eq!(records(&draw, 1).unwrap(), [1, 1, 2, 2, 3]);
    assert_eq!(
        records(&Draw { indices: Some((0..8).collect::<Vec<_>>().into()), ..draw }, 1).unwrap(),
        [3, 4, 5, 6, 7]
    );
}

//! Random layouts, strides and counts against the scalar model.

use fastrand::Rng;
use fvf::codec::{Arrangement, Repack, Rounding, Stream, StreamMut};
use fvf::{Cpu, Element, ElementType, Layout, Semantic, Usage, Vertices};

use crate::model::{self, cpus};

/// Up to 12 elements over three streams, with gaps and sometimes at odd offsets.
fn layout(rng: &mut Rng) -> Layout {
    let mut indices: Vec<u8> = (0..12).collect();
    rng.shuffle(&mut indices);
    let (streams, ragged, mostly_floats) = (rng.u16(1..=3), rng.u8(..4) == 0, rng.bool());
    let mut ends = [0; 3];
    let elements = indices[..rng.usize(1..=12)].iter().map(|&index| {
        let ty = ElementType::STORED[if mostly_floats && rng.u8(..5) > 0 {
            usize::from(index) % 4
        } else {
            rng.usize(..17)
        }];
        let stream = rng.u16(..streams);
        let offset = ends[usize::from(stream)]
            + if ragged { rng.u16(..6) } else { 4 * u16::from(rng.u8(..8) == 0) };
        ends[usize::from(stream)] = offset + ty.size() as u16;
        Element { stream, ..Element::new(Semantic::new(Usage::TexCoord, index), ty, offset) }
    });
    Layout::new(elements).unwrap()
}

/// Random bytes for `count` records of each stream, with not one to spare.
fn buffers(
    rng: &mut Rng,
    layout: &Layout,
    count: usize,
    may_overlap: bool,
) -> Vec<(Vec<u8>, usize)> {
    let sizes = (0..layout.stream_count()).map(|stream| layout.vertex_size(stream));
    let buffer = |size: usize| {
        let stride = match rng.u8(..6) {
            0 if may_overlap => rng.usize(..=size),
            1 if may_overlap => 0,
            2 => size + rng.usize(..20),
            _ => size,
        };
        let mut data = vec![0; if count == 0 { 0 } else { (count - 1) * stride + size }];
        rng.fill(&mut data);
        (data, stride)
    };
    sizes.map(buffer).collect()
}

fn streams(buffers: &[(Vec<u8>, usize)]) -> Vec<Stream<'_>> {
    buffers.iter().map(|(data, stride)| Stream::new(data, *stride)).collect()
}

fn streams_mut(buffers: &mut [(Vec<u8>, usize)]) -> Vec<StreamMut<'_>> {
    buffers.iter_mut().map(|(data, stride)| StreamMut::new(data, *stride)).collect()
}

fn stored<'a>(buffers: &'a [(Vec<u8>, usize)], element: &Element, vertex: usize) -> &'a [u8] {
    let (data, stride) = &buffers[usize::from(element.stream)];
    &data[vertex * stride..][element.bytes()]
}

#[test]
fn repacking_matches_the_model_and_touches_nothing_else() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let from = layout(rng);
        let to = if rng.u8(..8) == 0 { from.clone() } else { layout(rng) };
        let count = if rng.bool() { rng.usize(..20) } else { rng.usize(..400) };
        let rounding = if rng.u8(..4) == 0 { Rounding::D3dx } else { Rounding::Nearest };
        let (inputs, before) = (buffers(rng, &from, count, true), buffers(rng, &to, count, false));

        let mut expected = before.clone();
        for (element, vertex) in
            to.elements().iter().flat_map(|element| (0..count).map(move |vertex| (element, vertex)))
        {
            let bytes = match from.find(element.semantic) {
                None => vec![0; element.ty.size()],
                Some(source) if source.ty == element.ty => stored(&inputs, source, vertex).to_vec(),
                Some(source) => model::encode(
                    element.ty,
                    model::decode(source.ty, stored(&inputs, source, vertex), rounding),
                    rounding,
                ),
            };
            let (data, stride) = &mut expected[usize::from(element.stream)];
            data[vertex * *stride..][element.bytes()].copy_from_slice(&bytes);
        }

        let plan = Repack::with_rounding(&from, &to, rounding);
        for cpu in cpus() {
            let mut found = before.clone();
            plan.run_on(cpu, &streams(&inputs), &mut streams_mut(&mut found), count).unwrap();
            assert!(found == expected, "seed {seed} on {cpu:?}: {plan:?}");
        }
    }
}

#[test]
fn planar_and_interleaved_floats_match_the_model_both_ways() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (layout, count) = (layout(rng), rng.usize(1..300));
        let inputs = buffers(rng, &layout, count, false);
        let value = |element: &Element, vertex| {
            model::decode(element.ty, stored(&inputs, element, vertex), Rounding::Nearest)
        };
        let bytes = |element: &Element, vertex| {
            bytemuck::bytes_of(&value(element, vertex))[..4 * element.ty.components()].to_vec()
        };

        let plane = |element| {
            (
                (0..count).flat_map(|vertex| bytes(element, vertex)).collect(),
                bytes(element, 0).len(),
            )
        };
        let planar: Vec<(Vec<u8>, usize)> = layout.elements().iter().map(plane).collect();
        let records = (0..count).flat_map(|vertex| {
            layout.elements().iter().flat_map(move |element| bytes(element, vertex))
        });
        let interleaved = vec![(records.collect(), layout.as_floats().vertex_size(0))];

        for (arrangement, floats) in
            [(Arrangement::Planar, planar), (Arrangement::Interleaved, interleaved)]
        {
            let mut found: Vec<_> =
                floats.iter().map(|(data, stride)| (vec![0; data.len()], *stride)).collect();
            Repack::decode(&layout, arrangement)
                .run(&streams(&inputs), &mut streams_mut(&mut found), count)
                .unwrap();
            assert!(found == floats, "seed {seed} {arrangement:?}");

            let mut encoded = buffers(rng, &layout, count, false);
            let plan = Repack::encode(&layout, arrangement, Rounding::Nearest);
            plan.run(&streams(&floats), &mut streams_mut(&mut encoded), count).unwrap();
            for (element, vertex) in
                layout.elements().iter().flat_map(|element| (0..count).map(move |n| (element, n)))
            {
                let expected = model::encode(element.ty, value(element, vertex), Rounding::Nearest);
                assert_eq!(
                    stored(&encoded, element, vertex),
                    expected,
                    "seed {seed} {arrangement:?}"
                );
            }
        }
    }
}

#[test]
fn threads_give_the_same_bytes() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let (from, to, count) = (layout(rng), layout(rng), rng.usize(200_000..300_000));
        let (inputs, mut alone) =
            (buffers(rng, &from, count, true), buffers(rng, &to, count, false));
        let (plan, mut shared) = (Repack::new(&from, &to), alone.clone());
        plan.run_on(
            Cpu::default().with_threads(1),
            &streams(&inputs),
            &mut streams_mut(&mut alone),
            count,
        )
        .unwrap();
        plan.run(&streams(&inputs), &mut streams_mut(&mut shared), count).unwrap();
        assert!(alone == shared, "seed {seed}");
    }
}

#[test]
fn misfits_are_the_values_that_encoding_moves_by_a_step() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (from, to, count) = (layout(rng), layout(rng), rng.usize(..2500));
        let inputs = buffers(rng, &from, count, true);
        let mut expected = Vec::new();
        for (vertex, element) in
            (0..count).flat_map(|vertex| to.elements().iter().map(move |element| (vertex, element)))
        {
            let Some(source) = from.find(element.semantic) else { continue };
            let value =
                model::decode(source.ty, stored(&inputs, source, vertex), Rounding::Nearest);
            let kept = model::decode(
                element.ty,
                &model::encode(element.ty, value, Rounding::Nearest),
                Rounding::Nearest,
            );
            let step = match element.ty {
                ElementType::Float16x2 | ElementType::Float16x4 => 32.0,
                ty => 1.0 / ty.format().field(0).unwrap().scale() as f32,
            };
            let moved = |c: &usize| {
                let (value, kept) = (value[*c], kept[*c]);
                value.is_nan() != kept.is_nan()
                    || value != kept && (value >= kept + step || value <= kept - step)
            };
            expected.extend(
                (0..element.ty.components()).filter(moved).map(|c| (vertex, element.semantic, c)),
            );
        }
        let vertices = Vertices::from_streams(from, &streams(&inputs), count).unwrap();
        let found: Vec<_> = vertices
            .misfits(&to)
            .map(|misfit| (misfit.vertex, misfit.semantic, misfit.component))
            .collect();
        assert!(found == expected, "seed {seed}");
    }
}

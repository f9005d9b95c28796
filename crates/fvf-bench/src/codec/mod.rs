//! Decode, encode and repack.

mod peers;

use std::hint::black_box;

use fastrand::Rng;
use fvf::codec::{Arrangement, Repack, Rounding, Stream, StreamMut};
use fvf::{Cpu, ElementType as Ty, Layout, Semantic, Usage};

use crate::data;
use crate::harness::{Bench, FEW, Row, Times};
use crate::llvmpipe::Job;
use peers::{scalar_loop, shader};

pub(crate) const PACKED: [Ty; 7] =
    [Ty::Float3, Ty::Dec3N, Ty::UByte4N, Ty::D3dColor, Ty::Float16x2, Ty::UByte4, Ty::UByte4N];
pub(crate) const REPACKED: [Ty; 7] =
    [Ty::Float3, Ty::Short4N, Ty::Float16x4, Ty::UByte4N, Ty::Float2, Ty::UByte4, Ty::D3dColor];

pub(crate) fn rows(bench: &Bench) {
    let (packed, repacked) = (layout(PACKED), layout(REPACKED));
    let floats = packed.as_floats();
    for (name, from, to) in
        [("decode", &packed, &floats), ("encode", &floats, &packed), ("repack", &packed, &repacked)]
    {
        for &count in bench.counts(name) {
            let peer = if count < FEW { "scalar loop" } else { "llvmpipe" };
            Bench::print(
                name,
                count,
                peer,
                race(bench, bench.cpu, [from, to], count, bench.seconds),
            );
        }
    }
    for &count in bench.counts("repack, all threads").iter().filter(|&&count| count >= 1_000_000) {
        let times =
            race(bench, bench.cpu.with_threads(0), [&packed, &repacked], count, bench.seconds);
        Bench::print("repack, all threads", count, "llvmpipe", times);
    }
    planar(bench, &packed);
    random(bench);
    if !bench.counts("plan building").is_empty() {
        let ours = &mut || drop(black_box(Repack::new(black_box(&packed), &repacked)));
        bench.run(Row {
            name: "plan building, for a repack",
            vertices: 1,
            bytes: 0,
            ours,
            peer: None,
        });
    }
}

pub(crate) fn layout(types: impl IntoIterator<Item = Ty>) -> Layout {
    Layout::packed((0..).zip(types).map(|(n, ty)| (Semantic::new(Usage::TexCoord, n), ty)))
        .expect("at most 16 types")
}

/// Times the conversion of `from` to `to`, and checks it against the peer's.
fn race(bench: &Bench, cpu: Cpu, [from, to]: [&Layout; 2], count: usize, seconds: f64) -> Times {
    let (input, mut output) =
        (data::vertices(&mut Rng::with_seed(1), from, count), vec![1; count * to.vertex_size(0)]);
    let (plan, bytes, strides) =
        (Repack::new(from, to), input.len() + output.len(), [from, to].map(|l| l.vertex_size(0)));
    let ours = &mut || {
        let (input, output) =
            (Stream::new(black_box(&input), strides[0]), StreamMut::new(&mut output, strides[1]));
        plan.run_on(cpu, &[input], &mut [output], count).expect("the buffers fit");
    };
    let mut time = |peer: &mut dyn FnMut()| {
        Bench::time(Row { name: "", vertices: count, bytes, ours, peer: Some(("", peer)) }, seconds)
    };
    let (times, expected) = if count < FEW {
        let mut expected = vec![0; count * strides[1]];
        (time(&mut || scalar_loop(black_box([from, to]), strides, &input, &mut expected)), expected)
    } else {
        let (glsl, names) = shader([from, to]);
        let outputs: Vec<_> = names.iter().map(String::as_str).collect();
        let job = Job {
            glsl: &glsl,
            outputs: &outputs,
            layout: from.clone(),
            vertices: &input,
            count,
            ..Job::default()
        };
        let peer = bench.llvmpipe.prepare(&Job { output_stride: strides[1], ..job });
        (time(&mut || peer.run()), peer.output())
    };
    data::assert_close("repack", to, &output, &expected, 1e-6);
    times
}

fn planar(bench: &Bench, layout: &Layout) {
    let (decode, stride) = (Repack::decode(layout, Arrangement::Planar), layout.vertex_size(0));
    let encode = Repack::encode(layout, Arrangement::Planar, Rounding::Nearest);
    for &count in bench.counts("decode to planes, encode from planes") {
        let original = data::vertices(&mut Rng::with_seed(2), layout, count);
        let mut planes: Vec<_> =
            layout.stored().map(|element| vec![1f32; count * element.ty.components()]).collect();
        let (bytes, mut again) =
            (count * (stride + layout.as_floats().vertex_size(0)), vec![1; original.len()]);

        let mut outputs: Vec<_> = planes
            .iter_mut()
            .map(|plane| (4 * plane.len() / count, plane))
            .map(|(stride, plane)| StreamMut::new(plane, stride))
            .collect();
        let ours = &mut || {
            decode
                .run_on(bench.cpu, &[Stream::new(&original, stride)], &mut outputs, count)
                .unwrap();
        };
        bench.run(Row { name: "decode to planes", vertices: count, bytes, ours, peer: None });

        let inputs: Vec<_> =
            planes.iter().map(|plane| Stream::new(plane, 4 * plane.len() / count)).collect();
        let ours = &mut || {
            encode
                .run_on(bench.cpu, &inputs, &mut [StreamMut::new(&mut again, stride)], count)
                .unwrap();
        };
        bench.run(Row { name: "encode from planes", vertices: count, bytes, ours, peer: None });
        assert!(again == original, "decoding and encoding changed the vertices");
    }
}

/// Pairs of layouts of 2 to 10 elements, with every type as likely as any other.
fn random(bench: &Bench) {
    const PAIRS: u64 = 21;
    for &count in bench.counts("random layouts") {
        let time = |seed| {
            let rng = &mut Rng::with_seed(seed);
            let elements = rng.usize(2..=10);
            let [from, to] =
                [(); 2].map(|()| layout((0..elements).map(|_| Ty::STORED[rng.usize(..17)])));
            race(bench, bench.cpu, [&from, &to], count, bench.seconds / 8.0)
        };
        let mut times: Vec<_> = (0..PAIRS).map(time).collect();
        // Each size is ranked by its own limit: the peer in the cache, and memory beyond it.
        let shortfall =
            |t: &Times| t.ours / if count < 1_000_000 { t.peer.unwrap_or(1.0) } else { t.memcpy };
        times.sort_by(|a, b| shortfall(a).total_cmp(&shortfall(b)));
        let peer = if count < FEW { "scalar loop" } else { "llvmpipe" };
        for (rank, at) in [("best", 0), ("median", times.len() / 2), ("worst", times.len() - 1)] {
            Bench::print(&format!("random layouts, {rank} of {PAIRS}"), count, peer, times[at]);
        }
    }
}

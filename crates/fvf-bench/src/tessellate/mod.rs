//! Bicubic patches and N-patches. Times are for each vertex of fvf's output.

use std::hint::black_box;

use fastrand::Rng;
use fvf::codec::{Stream, StreamMut};
use fvf::tessellate::{
    Basis, Degree, Detail, EdgeStyle, Edges, Patches, Pattern, Surface, Tessellator,
};
use fvf::texture::Sampler;
use fvf::{Cpu, Element, ElementType as Ty, Layout, Method, Semantic, Usage, Vertices};

use crate::data;
use crate::harness::{Bench, Row};
use crate::llvmpipe::Job;

/// Patches over a bumpy sheet, and the same work for llvmpipe.
struct Work {
    input: Vertices<'static>,
    patches: Patches,
    pattern: Pattern,
    glsl: &'static str,
    outputs: &'static [&'static str],
}

pub(crate) fn rows(bench: &Bench) {
    type Maker = fn(usize, f32) -> Work;
    let kinds: [(_, Maker, _); 2] = [("bicubic", bicubic, 15.0), ("N-patch", n_patch, 8.0)];
    for (kind, work, usual) in kinds {
        for segments in [usual, 2.0, 3.0, 64.0] {
            let name = format!("{kind}, {segments} segments");
            for &count in bench.counts(&name) {
                race(bench, &name, bench.cpu, &work(count, segments), segments);
            }
        }
        let name = format!("{kind}, all threads");
        for &count in bench.counts(&name).iter().filter(|&&count| count >= 1_000_000) {
            race(bench, &name, bench.cpu.with_threads(0), &work(count, usual), usual);
        }
        let name = format!("plan building, for a {kind}");
        if !bench.counts(&name).is_empty() {
            let Work { input, patches, .. } = work(1, usual);
            let ours = &mut || {
                drop(black_box(Tessellator::new(
                    input.layout(),
                    &patches,
                    &Detail::uniform(usual),
                )));
            };
            bench.run(Row { name: &name, vertices: 1, bytes: 0, ours, peer: None });
        }
    }
}

/// `side` × `side` vertices a unit apart, each a position and a normal, or only the position.
fn sheet(layout: Layout, side: usize) -> Vertices<'static> {
    let (mut rng, mut vertices) = (Rng::with_seed(1), Vertices::zeroed(layout, side * side));
    let mut bumpy = |point: [f32; 3]| point.map(|x| x + rng.f32() / 4.0);
    // The sheet folds back on itself, so that llvmpipe's derivatives lose little to large numbers.
    let fold = |n: usize| (n % 24).abs_diff(12) as f32;
    let positions: Vec<_> =
        (0..side * side).map(|n| bumpy([fold(n % side), fold(n / side), 0.0])).collect();
    vertices.write(Usage::Position, &positions).expect("one value for each vertex");
    if vertices.layout().find(Usage::Normal).is_some() {
        let normals: Vec<_> = positions.iter().map(|_| bumpy([0.0, 0.0, 1.0])).collect();
        vertices.write(Usage::Normal, &normals).expect("one value for each vertex");
    }
    vertices
}

/// About `count` vertices of position, both derivatives and normal.
fn bicubic(count: usize, segments: f32) -> Work {
    let pattern = Edges::rect([segments; 4], EdgeStyle::Discrete).expect("few segments").pattern();
    let patches = count.div_ceil(pattern.points().len());
    let across = patches.isqrt() + 1;
    let side = 3 * across + 1;
    let control = |patch: usize, n: usize| {
        (3 * (patch / across) + n / 4) * side + 3 * (patch % across) + n % 4
    };
    let controls = (0..16 * patches).map(|n| control(n / 16, n % 16) as u32).collect();
    let methods = [Method::Default, Method::PartialU, Method::PartialV, Method::CrossUv];
    let elements =
        [Usage::Position, Usage::Tangent, Usage::Binormal, Usage::Normal].into_iter().zip(methods);
    let layout = Layout::new(
        elements.map(|(usage, method)| Element { method, ..Element::new(usage, Ty::Float3, 0) }),
    );
    Work {
        input: sheet(layout.expect("four elements"), side),
        patches: Patches::new(Surface::rect(Basis::Bezier, Degree::Cubic), controls)
            .expect("whole patches"),
        pattern,
        glsl: include_str!("bicubic.vert"),
        outputs: &["position", "du", "dv", "normal"],
    }
}

/// About `count` vertices of position and quadratic normal, from an indexed mesh.
fn n_patch(count: usize, segments: f32) -> Work {
    let pattern = Edges::tri([segments; 3], EdgeStyle::Discrete).expect("few segments").pattern();
    let triangles = (2 * count).div_ceil(pattern.triangles().len());
    let across = (triangles / 2).isqrt() + 1;
    let corners = |n: usize| {
        let (first, side) = (n / 2 / across * (across + 1) + n / 2 % across, across + 1);
        [[0, 1, side], [1, side + 1, side]][n % 2].map(|step| (first + step) as u32)
    };
    let surface = Surface::NPatch { position: Degree::Cubic, normal: Degree::Quadratic };
    let layout = Layout::packed([(Usage::Position, Ty::Float3), (Usage::Normal, Ty::Float3)]);
    Work {
        input: sheet(layout.expect("two elements"), across + 1),
        patches: Patches::new(surface, (0..triangles).flat_map(corners).collect())
            .expect("whole triangles"),
        pattern,
        glsl: include_str!("n_patch.vert"),
        outputs: &["position", "normal"],
    }
}

/// Times a row, and checks every triangle's corners against llvmpipe's.
///
/// llvmpipe draws the pattern once for each patch, with the control points as instance data. It
/// cannot share the vertices of an edge, so its time is scaled down to as many as fvf writes.
fn race(bench: &Bench, name: &str, cpu: Cpu, work: &Work, segments: f32) {
    let plan = Tessellator::new(work.input.layout(), &work.patches, &Detail::uniform(segments))
        .expect("a valid plan");
    let (inputs, stride, vertices) =
        (work.input.streams(), plan.layout().vertex_size(0), plan.size().vertices);
    let mut output = vec![1; vertices * stride];
    let bytes = inputs[0].data.len() + output.len();
    let ours = &mut || {
        let output = StreamMut::new(&mut output, stride);
        plan.run_on(cpu, black_box(&inputs), &Sampler::UNBOUND, output).expect("the buffers fit");
    };

    let instances = work
        .input
        .select(work.patches.controls())
        .expect("the sheet holds them")
        .into_buffers()
        .remove(0);
    let (layout, glsl) = instanced(instances.len() / work.patches.len() / 4, work.glsl);
    let points: Vec<_> = work.pattern.points().collect();
    let peer = bench.llvmpipe.prepare(&Job {
        glsl: &glsl,
        outputs: work.outputs,
        layout,
        vertices: Stream::new(&points, 8).data,
        count: points.len(),
        instances: &instances,
        output_stride: stride,
        ..Job::default()
    });
    let mut times = Bench::time(
        Row { name, vertices, bytes, ours, peer: Some(("", &mut || peer.run())) },
        bench.seconds,
    );
    times.peer =
        times.peer.map(|time| time * vertices as f64 / (work.patches.len() * points.len()) as f64);
    Bench::print(name, vertices, "llvmpipe", times);

    let (theirs, corners) = (peer.output(), work.pattern.triangles().as_flattened());
    let mut expected = vec![0; output.len()];
    for (patch, indices) in plan.indices().chunks(corners.len()).enumerate() {
        for (&index, &point) in indices.iter().zip(corners) {
            let record = &theirs[(patch * points.len() + point as usize) * stride..][..stride];
            expected[index as usize * stride..][..stride].copy_from_slice(record);
        }
    }
    data::assert_close(name, plan.layout(), &output, &expected, 1e-3);
}

/// The layout and the shader for patches of `words` floats.
fn instanced(words: usize, body: &str) -> (Layout, String) {
    let control = |n: usize| {
        let ty = Ty::floats((words - 4 * n).min(4)).expect("one to four floats");
        Element {
            stream: 1,
            ..Element::new(Semantic::new(Usage::Color, n as u8), ty, 16 * n as u16)
        }
    };
    let vectors = words.div_ceil(4);
    let elements =
        [Element::new(Usage::TexCoord, Ty::Float2, 0)].into_iter().chain((0..vectors).map(control));
    let glsl = format!(
        "layout(location = 0) in vec2 uv;
        layout(location = 1) in vec4 controls[{vectors}];
        #define WORD(n) controls[(n) / 4][(n) % 4]
        #define CONTROL(n) vec3(WORD(3 * (n)), WORD(3 * (n) + 1), WORD(3 * (n) + 2))
        {body}"
    );
    (Layout::new(elements).expect("at most 13 elements"), glsl)
}

//! Times a processor beside its peer, and checks its results.

use std::hint::black_box;

use fastrand::Rng;
use fvf::codec::{Stream, StreamMut};
use fvf::process::{Job, Processor};
use fvf::state::State;
use fvf::{Cpu, Usage};

use super::BONES;
use super::glsl::Glsl;
use crate::harness::{Bench, FEW, Row};
use crate::{data, llvmpipe};

/// The same work in a plain loop, from one buffer to another.
type Scalar<'a> = &'a dyn Fn(&[f32], &mut [f32]);

pub(crate) struct Race<'a> {
    pub(crate) name: &'a str,
    pub(crate) cpu: Cpu,
    pub(crate) processor: &'a Processor,
    pub(crate) state: &'a State,
    pub(crate) glsl: &'a Glsl,
    /// The peer for a few vertices, where llvmpipe is no fair one.
    pub(crate) scalar: Option<Scalar<'a>>,
}

impl Race<'_> {
    pub(crate) fn run(&self, bench: &Bench, count: usize) {
        let Self { name, cpu, processor, state, glsl: (glsl, outputs, constants), scalar } = *self;
        let (from, to, rng) = (processor.source(), processor.destination(), &mut Rng::with_seed(4));
        let input = data::vertices_with(from, count, |element| match element.semantic.usage {
            Usage::BlendIndices => [(); 4].map(|()| rng.u8(..BONES).into()),
            Usage::BlendWeight => [(); 4].map(|()| rng.f32() / 3.0),
            _ => [(); 4].map(|()| 2.0 * rng.f32() - 1.0),
        });
        let [input_stride, output_stride] = [from, to].map(|layout| layout.vertex_size(0));
        let mut output = vec![1; count * output_stride];
        let (vertices, bytes) = (count, input.len() + output.len());
        let ours = &mut || {
            let (inputs, outputs) = (
                &[Stream::new(&input, input_stride)],
                &mut [StreamMut::new(&mut output, output_stride)],
            );
            processor
                .run(black_box(state), Job { cpu, ..Job::new(inputs, outputs, count) })
                .expect("the buffers fit");
        };
        let expected = match scalar {
            Some(scalar) if count < FEW => {
                let (input, mut expected) =
                    (bytemuck::pod_collect_to_vec(&input), vec![0f32; count * output_stride / 4]);
                let peer = &mut || scalar(black_box(&input), &mut expected);
                bench.run(Row { name, vertices, bytes, ours, peer: Some(("scalar loop", peer)) });
                bytemuck::cast_slice(&expected).to_vec()
            }
            _ => {
                let job = llvmpipe::Job {
                    glsl,
                    outputs,
                    layout: from.clone(),
                    vertices: &input,
                    count,
                    constants,
                    output_stride,
                    ..Default::default()
                };
                let peer = bench.llvmpipe.prepare(&job);
                bench.run(Row {
                    name,
                    vertices,
                    bytes,
                    ours,
                    peer: Some(("llvmpipe", &mut || peer.run())),
                });
                peer.output()
            }
        };
        data::assert_close(name, to, &output, &expected, 2e-3);
    }
}

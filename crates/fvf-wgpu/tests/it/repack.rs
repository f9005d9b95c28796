//! Decoding and repacking in a compute pass.

use fvf::codec::{self, Repack, Rounding};
use fvf::{Layout, Vertices};
use fvf_wgpu::{Gpu, RepackPass, Stream};

use crate::support::*;

fn repack(gpu: &Gpu, vertices: &Vertices<'_>, to: &Layout) -> Vertices<'static> {
    let pass = RepackPass::new(&gpu.device, vertices.layout(), to).unwrap();
    let (from, to) = (Uploaded::new(gpu, vertices), Uploaded::zeroed(gpu, to, vertices.len()));
    submit(gpu, |encoder| {
        pass.record(encoder, &from.streams(), &to.streams(), vertices.len()).unwrap();
    });
    to.download()
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn decoding_is_exact() {
    for layout in all_types() {
        // Every half of every word takes all of its values, and so does every shorter field.
        let words = layout.vertex_size(0) / 4;
        let halves = (0..=u16::MAX).flat_map(|n| [n, n.wrapping_mul(40503)].repeat(words));
        let halves = Vec::from_iter(halves);
        let vertices = Vertices::new(layout.clone(), &halves).unwrap();
        assert_close(&repack(&GPU, &vertices, &layout.as_floats()), &vertices, 0.0, "decoded");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn encoding_rounds_and_saturates_as_the_cpu_does() {
    for layout in all_types() {
        let mut floats = random_vertices(&layout.as_floats(), 20_000).into_buffers().remove(0);
        let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.5, 2.5, -1.5, 65520.0].repeat(40);
        floats[..4 * wild.len()].copy_from_slice(bytemuck::cast_slice(&wild));
        let floats = Vertices::from_vec(layout.as_floats(), floats).unwrap();
        let expected = floats.repack(&layout, Rounding::Nearest);
        assert_close(&repack(&GPU, &floats, &layout), &expected, 0.0, "encoded");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn unaligned_buffers_beyond_the_limits_are_split_and_gaps_are_kept() {
    const COUNT: usize = 3001;
    let from = layout("position:short4@1, normal:dec3n@10, stream 1: color:d3dcolor");
    let to = layout("normal:float3, color:ubyte4n@16, fog:float1, position:short4");
    let pass = RepackPass::new(&SMALL_GPU.device, &from, &to).unwrap();
    // The first pair meets the binding limit in the input, the second in the output, and the third
    // meets the dispatch limit.
    let narrow = RepackPass::new(&SMALL_GPU.device, &from, &layout("color:ubyte4n")).unwrap();
    for (pass, to, from_stride, to_stride) in
        [(&pass, &to, 101, 32), (&pass, &to, 15, 40), (&narrow, &layout("color:ubyte4n"), 14, 4)]
    {
        let [source, color, mut expected] = [3 + COUNT * from_stride, 4, 12 + COUNT * to_stride]
            .map(|len| {
                let mut rng = fastrand::Rng::with_seed(len as u64);
                Vec::from_iter((0..len).map(|_| rng.u8(..)))
            });
        let buffers = [&source, &color, &expected].map(|bytes| SMALL_GPU.upload(bytes));
        let inputs = [
            Stream { buffer: &buffers[0], offset: 3, stride: from_stride as u32 },
            Stream::new(&buffers[1], 0),
        ];
        let output = Stream { buffer: &buffers[2], offset: 12, stride: to_stride as u32 };
        submit(&SMALL_GPU, |encoder| pass.record(encoder, &inputs, &[output], COUNT).unwrap());

        let inputs = [codec::Stream::new(&source[3..], from_stride), codec::Stream::new(&color, 0)];
        let output = codec::StreamMut::new(&mut expected[12..], to_stride);
        Repack::new(&from, to).run(&inputs, &mut [output], COUNT).unwrap();
        assert!(SMALL_GPU.download::<u8>(&buffers[2]).unwrap() == expected, "stride {from_stride}");
    }
}

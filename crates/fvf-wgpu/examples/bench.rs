//! Times the compute passes beside a copy of as many bytes on the same device.
//!
//! ```console
//! $ cargo run --release -p fvf-wgpu --example bench -- [VERTICES]
//! ```
//!
//! Times are by the wall clock, from recording to completion, and the least of several turns.

use std::error::Error;
use std::time::{Duration, Instant};

use fvf::process::Processor;
use fvf::state::{Light, State, VertexBlend};
use fvf::tessellate::{Detail, Patches, Surface, Tessellator};
use fvf::{Layout, Usage, Vertices};
use fvf_wgpu::{Gpu, Job, ProcessPass, RepackPass, Stream, TessellatePass};
use wgpu::{Buffer, CommandEncoder};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Records some work from the first buffer to the second.
type Work<'a> = &'a dyn Fn(&mut CommandEncoder, &Buffer, &Buffer) -> Result;

const TURNS: usize = 5;
/// Runs in one submission, so that waiting for the device is a small part of the time.
const BATCH: u32 = 16;

const PACKED: &str = "position:short4n, normal:dec3n, color:d3dcolor, texcoord:float16_2";
const SKINNED: &str = "position:float3, blendweight:float3, blendindices:ubyte4, normal:float3";
const PLAIN: &str = "xyz | normal | tex1";

fn main() -> Result {
    let count = std::env::args().nth(1).map_or(Ok(4_000_000), |count| count.parse())?;
    let gpu = &Gpu::new(wgpu::Limits::default())?;
    let most = gpu.device.limits().max_buffer_size as usize / 64;
    if !(1000..=most).contains(&count) {
        return Err(format!("the number of vertices must be from 1000 to {most}").into());
    }
    println!("{} ({:?}, {:?})", gpu.info.name, gpu.info.backend, gpu.info.device_type);
    if gpu.info.device_type == wgpu::DeviceType::Cpu {
        println!("This driver runs on the CPU, so these figures say nothing about any GPU.");
    }
    println!(
        "\nNanoseconds for each vertex written. The copy reads and writes as many bytes in all.\n"
    );
    println!("{:<10}{:>10}{:>30}{:>30}", "", "", "on the device", "with transfers");
    let columns = format!("{:>10}{:>10}{:>10}", "pass", "copy", "of copy");
    println!("{:<10}{:>10}{columns}{columns}", "", "vertices");

    decode(gpu, count)?;
    let mut state =
        State { world: vec![glam::Mat4::IDENTITY.to_cols_array_2d(); 64], ..State::default() };
    state.modes.clipping = false;
    state.lights.insert(0, Light::directional([0.0, 0.0, 1.0], [1.0; 4]));
    state.lights.insert(1, Light::point([2.0, 0.0, 0.0], [1.0; 4]));
    let lit =
        Processor::fixed_function(&state, &PLAIN.parse()?, &"xyzrhw | diffuse | tex1".parse()?)?;
    process(gpu, "lit", lit, &state, count)?;
    (state.modes.vertex_blend, state.modes.indexed_blend) = (VertexBlend::Weights3, true);
    let skin = Processor::blend(&state, &SKINNED.parse()?, &"xyz | normal".parse()?)?;
    process(gpu, "skin", skin, &state, count)?;
    n_patch(gpu, count)
}

fn decode(gpu: &Gpu, count: usize) -> Result {
    let from = vertices(&PACKED.parse()?, count)?;
    let (pass, to) = (RepackPass::decode(&gpu.device, from.layout())?, from.layout().as_floats());
    row(gpu, "decode", &from, (&to, count), |encoder, input, output| {
        pass.record(encoder, &[input], &[output], count)
    })
}

fn process(gpu: &Gpu, name: &str, processor: Processor, state: &State, count: usize) -> Result {
    let (from, to) = (vertices(processor.source(), count)?, processor.destination().clone());
    let pass = ProcessPass::new(&gpu.device, processor)?;
    row(gpu, name, &from, (&to, count), |encoder, input, output| {
        pass.record(encoder, state, Job::new(&[input], &[output], count))
    })
}

/// A strip of triangles at 8 segments, which gives 36 vertices for each.
fn n_patch(gpu: &Gpu, count: usize) -> Result {
    let from = vertices(&PLAIN.parse()?, count / 36)?;
    let strip = Vec::from_iter(0..from.len() as u32);
    let patches =
        Patches::new(Surface::N_PATCH, fvf::draw::Primitive::TriangleStrip.to_list(&strip))?;
    let tessellator = Tessellator::new(from.layout(), &patches, &Detail::uniform(8.0))?;
    let pass = TessellatePass::new(&gpu.device, &tessellator)?;
    let to = (tessellator.layout(), tessellator.size().vertices);
    row(gpu, "N-patch", &from, to, |encoder, input, output| pass.record(encoder, &[input], output))
}

fn vertices(layout: &Layout, count: usize) -> Result<Vertices<'static>> {
    let (mut vertices, mut rng) =
        (Vertices::zeroed(layout.clone(), count), fastrand::Rng::with_seed(0));
    for element in layout.stored() {
        let scale = if element.semantic.usage == Usage::BlendIndices { 63.0 } else { 0.3 };
        let values = (0..count).map(|_| [(); 4].map(|()| rng.f32() * scale));
        vertices.write(element.semantic, &Vec::from_iter(values))?;
    }
    Ok(vertices)
}

fn row(
    gpu: &Gpu,
    name: &str,
    from: &Vertices<'_>,
    (to, count): (&Layout, usize),
    record: impl Fn(
        &mut CommandEncoder,
        Stream<'_>,
        Stream<'_>,
    ) -> std::result::Result<(), fvf_wgpu::Error>,
) -> Result {
    let [from_stride, to_stride] = [from.layout(), to].map(|layout| layout.vertex_size(0) as u32);
    let (input, output_size) = (from.streams()[0].data, count * to_stride as usize);
    let ours = time(gpu, input, output_size, &|encoder, input, output| {
        Ok(record(encoder, Stream::new(input, from_stride), Stream::new(output, to_stride))?)
    })?;
    let half = ((input.len() + output_size) / 2).next_multiple_of(4);
    let copy = time(gpu, &vec![1; half], half, &|encoder, input, output| {
        encoder.copy_buffer_to_buffer(input, 0, output, 0, None);
        Ok(())
    })?;

    print!("{name:<10}{count:>10}");
    for times in [[ours[0], copy[0]], [ours[1], copy[1]]] {
        let [ours, copy] = times.map(|time| time.as_secs_f64() * 1e9 / count as f64);
        print!("{ours:>10.3}{copy:>10.3}{:>9.0}%", 100.0 * copy / ours);
    }
    println!();
    Ok(())
}

/// The time of one run on buffers that are already there, and of one with its upload and download.
fn time(gpu: &Gpu, data: &[u8], output_size: usize, work: Work<'_>) -> Result<[Duration; 2]> {
    let (input, output) = (gpu.upload(data), gpu.zeroed(output_size as u64));
    let run = |runs| -> Result {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        (0..runs).try_for_each(|_| work(&mut encoder, &input, &output))?;
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    };
    let mut least = [Duration::MAX; 2];
    for _ in 0..TURNS {
        let start = Instant::now();
        run(BATCH)?;
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        least[0] = least[0].min(start.elapsed() / BATCH);

        let start = Instant::now();
        gpu.queue.write_buffer(&input, 0, data);
        run(1)?;
        gpu.download::<u8>(&output)?;
        least[1] = least[1].min(start.elapsed());
    }
    Ok(least)
}

//! Devices, transfers and comparisons.

use std::sync::LazyLock;

use fvf::layout::Number;
use fvf::{ElementType, Layout, Semantic, Usage, Vertices};
use fvf_wgpu::{Gpu, Stream};
use wgpu::{Buffer, Limits};

/// A device with WebGPU's default limits.
pub(crate) static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(Limits::default()).unwrap());

/// A device that binds 4 KiB and dispatches 192 threads.
pub(crate) static SMALL_GPU: LazyLock<Gpu> = LazyLock::new(|| {
    Gpu::new(Limits {
        max_storage_buffer_binding_size: 4096,
        max_compute_workgroups_per_dimension: 3,
        ..Limits::default()
    })
    .unwrap()
});

pub(crate) fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

/// Two layouts that between them have all 17 types.
pub(crate) fn all_types() -> impl Iterator<Item = Layout> {
    ElementType::STORED.chunks(9).map(|types| {
        let semantics = (0..).map(|n| Semantic::new(Usage::TexCoord, n));
        Layout::packed(semantics.zip(types.iter().copied())).unwrap()
    })
}

/// Vertices of random bits, apart from floats, which are ordinary. The first few are extremes.
pub(crate) fn random_vertices(layout: &Layout, count: usize) -> Vertices<'static> {
    const EXTREMES: [u32; 6] = [0, !0, 0x8000_8000, 0x7FFF_7FFF, 0x2008_0200, 0x7C00_FBFF];
    let (mut vertices, mut rng) =
        (Vertices::zeroed(layout.clone(), count), fastrand::Rng::with_seed(1));
    for stream in vertices.streams_mut().into_iter().filter(|stream| stream.stride > 0) {
        rng.fill(stream.data);
        for (record, word) in stream.data.chunks_mut(stream.stride).zip(EXTREMES) {
            record.iter_mut().zip(word.to_le_bytes().into_iter().cycle()).for_each(|(a, b)| *a = b);
        }
    }
    for element in layout.stored().filter(|element| element.ty.format().number() == Number::Float) {
        let value = |_| [(); 4].map(|()| (2.0 * rng.f32() - 1.0) * 4_f32.powi(rng.i32(0..10)));
        vertices.write(element.semantic, &Vec::from_iter((0..count).map(value))).unwrap();
    }
    vertices
}

/// The streams of some vertices, on a device.
pub(crate) struct Uploaded<'a> {
    gpu: &'a Gpu,
    layout: Layout,
    count: usize,
    buffers: Vec<(Buffer, usize)>,
}

impl<'a> Uploaded<'a> {
    pub(crate) fn new(gpu: &'a Gpu, vertices: &Vertices<'_>) -> Self {
        let buffers = vertices.streams().iter().map(|s| (gpu.upload(s.data), s.stride)).collect();
        Self { gpu, layout: vertices.layout().clone(), count: vertices.len(), buffers }
    }

    pub(crate) fn zeroed(gpu: &'a Gpu, layout: &Layout, count: usize) -> Self {
        Self::new(gpu, &Vertices::zeroed(layout.clone(), count))
    }

    pub(crate) fn streams(&self) -> Vec<Stream<'_>> {
        self.buffers.iter().map(|(buffer, stride)| Stream::new(buffer, *stride as u32)).collect()
    }

    pub(crate) fn download(&self) -> Vertices<'static> {
        let download = |(buffer, stride): &(Buffer, usize)| {
            (self.gpu.download::<u8>(buffer).unwrap(), *stride)
        };
        let bytes = Vec::from_iter(self.buffers.iter().map(download));
        let streams = Vec::from_iter(
            bytes.iter().map(|(data, stride)| fvf::codec::Stream::new(data, *stride)),
        );
        Vertices::from_streams(self.layout.clone(), &streams, self.count).unwrap().into_owned()
    }
}

pub(crate) fn submit(gpu: &Gpu, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    record(&mut encoder);
    gpu.queue.submit([encoder.finish()]);
}

/// Whether `found` is within `tolerance` of `expected`: relative above 1, and absolute below.
pub(crate) fn is_close(found: f32, expected: f32, tolerance: f32) -> bool {
    found == expected
        || found.is_nan() && expected.is_nan()
        || expected.is_finite() && (found - expected).abs() <= tolerance * expected.abs().max(1.0)
}

/// Compares every attribute. Where the GPU has rounded an inexact value to a normalised integer, that
/// may also be one step out.
#[track_caller]
pub(crate) fn assert_close(
    found: &Vertices<'_>,
    expected: &Vertices<'_>,
    tolerance: f32,
    case: &str,
) {
    assert_eq!(found.len(), expected.len());
    for (element, found) in found.attributes() {
        let (semantic, field) = (element.semantic, element.ty.format().field(0).unwrap());
        let step =
            if tolerance > 0.0 && field.scale() > 1 { 1.0 / field.scale() as f32 } else { 0.0 };
        let pairs = found.to_vec::<4>().into_iter().zip(expected.read::<4>(semantic).unwrap());
        for (vertex, (found, expected)) in pairs.enumerate() {
            assert!(
                (0..4).all(|n| is_close(found[n], expected[n], tolerance + step)),
                "{case}, vertex {vertex}, {semantic} as {}: {found:?}, not {expected:?}",
                element.ty
            );
        }
    }
}

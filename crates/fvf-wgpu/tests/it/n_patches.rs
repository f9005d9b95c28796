//! N-patches in a compute pass.

use fvf::tessellate::{Degree, Detail, Patches, Surface, Tessellator};
use fvf::texture::Sampler;
use fvf::{Usage, Vertices};
use fvf_wgpu::{Error, Gpu, TessellatePass};

use crate::support::*;

const TOLERANCE: f32 = 1e-5;

/// Bones follow the nearest corner, so a wrong choice of corner shows as a wrong value.
const SKINNED: &str = "position:float3, normal:dec3n, color:d3dcolor, \
                       stream 1: blendweight:ubyte4n, blendindices:ubyte4, texcoord:short2n";

fn controls(count: usize) -> Vertices<'static> {
    let (mut vertices, mut rng) =
        (random_vertices(&layout(SKINNED), count), fastrand::Rng::with_seed(2));
    let positions = Vec::from_iter((0..count).map(|_| [(); 3].map(|()| rng.f32())));
    vertices.write(Usage::Position, &positions).unwrap();
    // The extremes have zero normals and opposite ones, whose mean has no direction.
    vertices.slice(6..count).unwrap().into_owned()
}

fn strip(surface: Surface, vertices: &Vertices<'_>) -> Patches {
    let indices = Vec::from_iter(0..vertices.len() as u32);
    Patches::new(surface, fvf::draw::Primitive::TriangleStrip.to_list(&indices)).unwrap()
}

fn check(gpu: &Gpu, tessellator: &Tessellator, controls: &Vertices<'_>) -> Result<(), Error> {
    let expected = tessellator.vertices(&controls.streams(), &Sampler::UNBOUND).unwrap();
    let from = Uploaded::new(gpu, controls);
    let to = Uploaded::zeroed(gpu, tessellator.layout(), expected.len());
    let (pass, mut result) = (TessellatePass::new(&gpu.device, tessellator)?, Ok(()));
    submit(gpu, |encoder| result = pass.record(encoder, &from.streams(), to.streams()[0]));
    result.map(|()| assert_close(&to.download(), &expected, TOLERANCE, "N-patches"))
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn every_degree_agrees() {
    use Degree::{Cubic, Linear, Quadratic};
    let controls = controls(40);
    let floats = layout("position:float4, normal:float3, blendindices:float4, fog:float1");
    for (position, normal, segments) in [
        (Cubic, Linear, 4.0),
        (Cubic, Quadratic, 3.0),
        (Linear, Quadratic, 2.5),
        (Linear, Linear, 2.0),
    ] {
        let patches = strip(Surface::NPatch { position, normal }, &controls);
        let plan =
            Tessellator::new(controls.layout(), &patches, &Detail::uniform(segments)).unwrap();
        check(&GPU, &plan, &controls).unwrap();
        check(&GPU, &plan.with_output(&floats), &controls).unwrap();
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn meshes_beyond_the_limits_are_split_unless_a_triangle_is() {
    let controls = controls(1500);
    let plan =
        |patches| Tessellator::new(controls.layout(), &patches, &Detail::uniform(3.0)).unwrap();
    check(&SMALL_GPU, &plan(strip(Surface::N_PATCH, &controls)), &controls).unwrap();

    let far_apart = Patches::new(Surface::N_PATCH, vec![0, 1, 1000]).unwrap();
    assert_eq!(
        check(&SMALL_GPU, &plan(far_apart), &controls).unwrap_err().to_string(),
        "the pass needs a max_storage_buffer_binding_size of 20020, but the device's is 4096"
    );
}

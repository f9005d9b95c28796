//! The two ways of reading a displacement map.

use fvf::texture::{Address, Extent, Filter, TexelFormat, Texture};

use super::*;

const FLAT: Surface = Surface::NPatch { position: Degree::Linear, normal: Degree::Linear };
const CORNERS: [[f32; 3]; 4] =
    [[0.0, 0.0, 1.0], [1.0, 0.0, 3.0], [0.0, 1.0, 16.0], [1.0, 1.0, 9.0]];

/// Two triangles whose positions are also the coordinates of any LOOKUP.
fn square(method: Method, detail: &Detail) -> (Vertices<'static>, Tessellator) {
    let ty = if method == Method::Lookup { ElementType::Float3 } else { ElementType::Unused };
    let layout = [
        Element::new(Usage::Position, ElementType::Float3, 0),
        derived(Usage::Sample, method, ty, 0),
    ];
    let input = Vertices::new(Layout::new(layout).unwrap(), &CORNERS).unwrap();
    let plan = Tessellator::new(
        input.layout(),
        &Patches::new(FLAT, vec![0, 1, 2, 1, 3, 2]).unwrap(),
        detail,
    )
    .unwrap();
    assert_eq!(plan.layout(), &"position:float3, sample:float1".parse().unwrap());
    (input, plan)
}

#[test]
fn lookup_samples_at_the_interpolated_coordinates() {
    let texels = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0_f32];
    let texture = Texture::new(TexelFormat::G32R32F, Extent::Flat(2, 2), 1, &texels).unwrap();
    let map = Sampler {
        mag_filter: Filter::Linear,
        address: [Address::Clamp; 3],
        ..Sampler::new(&texture)
    };
    let (input, plan) = square(Method::Lookup, &Detail::uniform(8.0));
    let plan = plan.with_output(&"sample:float4, position:float2, fog:float1".parse().unwrap());
    let output = run(&plan, &input, &map);
    for (sample, xy) in output
        .read(Usage::Sample)
        .unwrap()
        .into_iter()
        .zip(output.read::<2>(Usage::Position).unwrap())
    {
        let [x, y] = xy.map(|x| (2.0 * x - 0.5).clamp(0.0, 1.0));
        assert_eq!(sample, [x, y, 1.0, 1.0]);
    }
    assert_eq!(output.read(Usage::Fog).unwrap(), [[0.0]; 81]);
    assert_eq!(
        run(&plan, &input, &Sampler::UNBOUND).read(Usage::Sample).unwrap(),
        [[0.0, 0.0, 0.0, 1.0]; 81]
    );
}

#[test]
fn the_level_of_detail_follows_the_depth() {
    // Each level holds its own number.
    let texels: Vec<f32> =
        (0..5).flat_map(|level| vec![level as f32; 256 >> (2 * level)]).collect();
    let texture = Texture::new(TexelFormat::R32F, Extent::Flat(16, 16), 5, &texels).unwrap();
    let map = Sampler { mip_filter: Filter::Linear, ..Sampler::new(&texture) };
    let (input, plan) = square(
        Method::Lookup,
        &Detail { max_level: 12.0, min_level: 1.5, ..Detail::uniform(20.0) },
    );
    let output = run(&plan, &input, &map);
    for (sample, position) in
        vectors(&output, Usage::Sample).into_iter().zip(vectors(&output, Usage::Position))
    {
        let lod = 12_f64.log2() - (20.0 / position.z).clamp(1.5, 12.0).log2();
        assert!((sample.x - lod).abs() < 2e-6, "{sample} {lod}");
    }
}

#[test]
fn presampled_counts_through_unshared_triangles() {
    let texels: Vec<f32> = (0..15).map(|n| n as f32).collect();
    let texture = Texture::new(TexelFormat::R32F, Extent::Flat(5, 3), 1, &texels).unwrap();
    let samples = |segments, dmap_offset, address| {
        let (input, plan) = square(Method::LookupPresampled, &Detail::uniform(segments));
        let map = Sampler {
            dmap_offset,
            address: [address; 3],
            mag_filter: Filter::Linear,
            ..Sampler::new(&texture)
        };
        run(&plan, &input, &map).read::<1>(Usage::Sample).unwrap().concat()
    };
    assert_eq!(samples(1.0, 0, Address::Wrap), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(samples(1.0, 12, Address::Clamp), [12.0, 13.0, 14.0, 10.0, 11.0, 12.0]);
    assert_eq!(samples(1.0, 12, Address::Border), [12.0, 13.0, 14.0, 0.0, 0.0, 0.0]);
    let wrapped: Vec<_> = (0..90).map(|n| ((u64::from(u32::MAX) + n) % 15) as f32).collect();
    assert_eq!(samples(8.0, u32::MAX, Address::Wrap), wrapped);
}

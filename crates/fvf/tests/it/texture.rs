//! The sampler against a scalar one that follows Direct3D's rules word for word.

use fvf::texture::{Address, Extent, Filter, Sampler, Surface, TexelFormat, Texture, TextureError};
use fvf::{Cpu, InstructionSet};

fn sample(sampler: &Sampler<'_>, point: [f32; 4]) -> [f32; 4] {
    let mut points = [point];
    sampler.sample(&mut points);
    points[0]
}

#[test]
fn formats_put_their_channels_where_their_names_say() {
    let bytes: Vec<u8> = (0..16).map(|n| 0x35 + 11 * n).collect();
    for &format in TexelFormat::ALL {
        let name = format.name();
        let widths = name.split(char::is_alphabetic).filter_map(|digits| digits.parse().ok());
        let parts: Vec<(char, u32)> =
            name.matches(char::is_alphabetic).flat_map(str::chars).zip(widths).collect();
        let mut rest = u128::from_le_bytes(bytes[..].try_into().unwrap());
        let mut expected = if name == "A8" { [0.0; 4] } else { [1.0; 4] };
        for &(channel, bits) in parts.iter().rev() {
            let raw = (rest & ((1 << bits) - 1)) as u32;
            rest >>= bits;
            let value = match (name.ends_with('F'), name.contains('U'), bits) {
                (true, _, 32) => f32::from_bits(raw),
                (true, ..) => half::f16::from_bits(raw as u16).to_f32(),
                (_, true, _) => {
                    ((raw << (32 - bits)) as i32 >> (32 - bits)) as f32
                        / ((1 << (bits - 1)) - 1) as f32
                }
                _ => raw as f32 / ((1 << bits) - 1) as f32,
            };
            for (slot, letters) in expected.iter_mut().zip(["RLU", "GLV", "BLW", "AQ"]) {
                *slot = if letters.contains(channel) { value } else { *slot };
            }
        }
        assert_eq!(
            format.size() as u32 * 8,
            parts.iter().map(|part| part.1).sum::<u32>(),
            "{name}"
        );
        let texture = Texture::new(format, Extent::Flat(1, 1), 1, &bytes[..format.size()]).unwrap();
        assert_eq!(sample(&Sampler::new(&texture), [0.0; 4]), expected, "{name}");
    }
}

fn address(mode: Address, i: i64, n: i64) -> Option<i64> {
    match mode {
        Address::Wrap => Some(i.rem_euclid(n)),
        Address::Mirror => Some(i.rem_euclid(2 * n)).map(|j| if j < n { j } else { 2 * n - 1 - j }),
        Address::Clamp => Some(i.clamp(0, n - 1)),
        Address::Border => (0..n).contains(&i).then_some(i),
        Address::MirrorOnce => Some(if i < 0 { -1 - i } else { i }.min(n - 1)),
    }
}

/// The red of a sample from an R32F texture with `surfaces`.
fn oracle(sampler: &Sampler<'_>, surfaces: &[Vec<f32>], point: [f32; 4]) -> f64 {
    let texture = sampler.texture.unwrap();
    let [x, y, z, lod] = point.map(f64::from);
    let (mut uvw, mut modes, mut face) = ([x, y, z], sampler.address, 0);
    if let Extent::Cube(_) = texture.extent() {
        let faces = [[x, -z, -y], [-x, z, -y], [y, x, z], [-y, x, -z], [z, x, -y], [-z, -x, -y]];
        face = (0..6).max_by(|&a, &b| faces[a][0].total_cmp(&faces[b][0])).unwrap();
        let [m, s, t] = faces[face];
        (uvw, modes) = ([(s / m + 1.0) / 2.0, (t / m + 1.0) / 2.0, 0.0], [Address::Clamp; 3]);
    }
    if !matches!(texture.extent(), Extent::Volume(..)) {
        uvw[2] = 0.5;
    }
    let lod = lod + f64::from(sampler.lod_bias);
    let filter = if lod <= 0.0 { sampler.mag_filter } else { sampler.min_filter };
    let at_level = |level: f64| {
        let size = texture.extent().size(level as usize).map(i64::from);
        let taps = |axis: usize| {
            let x = uvw[axis] * size[axis] as f64;
            let x = if filter == Filter::Linear { x - 0.5 } else { x.floor() };
            [(0, 1.0 - (x - x.floor())), (1, x - x.floor())]
                .map(|(n, weight)| (address(modes[axis], x.floor() as i64 + n, size[axis]), weight))
        };
        let surface = &surfaces[face * texture.levels() + level as usize];
        let tap = |n: usize| {
            let [x, y, z] = [0, 1, 2].map(|axis| taps(axis)[n >> axis & 1]);
            let at = || Some(x.0? + size[0] * (y.0? + size[1] * z.0?));
            at().map_or(0.2, |at| surface[at as usize].into()) * x.1 * y.1 * z.1
        };
        (0..8).map(tap).sum::<f64>()
    };
    let lod = if sampler.mip_filter == Filter::None { 0.0 } else { lod };
    let lod = lod.max(sampler.max_mip_level.into()).min((texture.levels() - 1) as f64);
    let fraction = if sampler.mip_filter == Filter::Linear { lod.fract() } else { 0.0 };
    at_level(lod.floor()) * (1.0 - fraction) + at_level(lod.ceil()) * fraction
}

#[test]
fn random_states_agree_with_the_scalar_sampler_and_across_instruction_sets() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let [width, height, depth] = [(); 3].map(|()| rng.u32(1..10));
        let extent = [
            Extent::Flat(width, height),
            Extent::Volume(width, height, depth),
            Extent::Cube(width),
        ][round % 3];
        let levels = rng.usize(1..=extent.levels());
        let surfaces: Vec<Vec<f32>> = (0..levels * [1, 1, 6][round % 3])
            .map(|n| {
                (0..extent.size(n % levels).iter().product()).map(|_: u32| rng.f32()).collect()
            })
            .collect();
        let data = surfaces.concat();
        let texture = Texture::new(TexelFormat::R32F, extent, levels, &data).unwrap();
        let [mag_filter, min_filter, mip_filter] =
            [(); 3].map(|()| *rng.choice(Filter::ALL).unwrap());
        let sampler = Sampler {
            address: [(); 3].map(|()| *rng.choice(Address::ALL).unwrap()),
            border_color: 0x0033_0000,
            mag_filter,
            min_filter,
            mip_filter,
            lod_bias: rng.i8(-4..4) as f32 / 4.0,
            max_mip_level: rng.u32(0..3),
            ..Sampler::new(&texture)
        };
        let points: Vec<[f32; 4]> = (0..37)
            .map(|_| [(); 4].map(|()| (2 * rng.i32(-2000..2000) + 1) as f32 / 1024.0))
            .collect();
        let results = InstructionSet::available().map(|set| {
            let mut samples = points.clone();
            sampler.sample_on(Cpu::default().with_simd(set).unwrap(), &mut samples);
            samples
        });
        let results: Vec<_> = results.collect();
        assert!(results.iter().all(|samples| *samples == results[0]));
        for (&point, sample) in points.iter().zip(&results[0]) {
            let expected = oracle(&sampler, &surfaces, point);
            assert!((f64::from(sample[0]) - expected).abs() < 1e-5, "{point:?} {sampler:?}");
        }
    }
}

#[test]
fn any_coordinate_gives_a_texel() {
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30, -1e-30, 0.0];
    for extent in [Extent::Flat(5, 3), Extent::Cube(4), Extent::Volume(3, 4, 2)] {
        let texture = Texture::new(TexelFormat::L8, extent, 3, &[255_u8; 200]).unwrap();
        for &mode in Address::ALL {
            let sampler = Sampler {
                address: [mode; 3],
                border_color: u32::MAX,
                min_filter: Filter::Linear,
                mip_filter: Filter::Linear,
                ..Sampler::new(&texture)
            };
            for set in InstructionSet::available() {
                let mut points: Vec<_> =
                    (0..2401).map(|n| [1, 7, 49, 343].map(|d| odd[n / d % 7])).collect();
                sampler.sample_on(Cpu::default().with_simd(set).unwrap(), &mut points);
                assert!(points.iter().all(|&sample| sample == [1.0; 4]));
            }
        }
    }
}

#[test]
fn no_texture_reads_as_opaque_black() {
    assert_eq!(sample(&Sampler::default(), [0.5; 4]), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn rows_may_be_padded_but_not_cut_short() {
    let texture = |data| {
        let surface = Surface { data, row_pitch: 4, slice_pitch: 0 };
        Texture::from_surfaces(TexelFormat::L8, Extent::Flat(2, 2), vec![surface])
    };
    let padded = texture(&[0, 0, 9, 9, 0, 255]).unwrap();
    assert_eq!(sample(&Sampler::new(&padded), [0.75, 0.75, 0.0, 0.0]), [1.0; 4]);
    let short = TextureError::TooShort { face: 0, level: 0, needed: 6, len: 5 };
    assert_eq!(texture(&[0; 5]).unwrap_err(), short);

    let packed =
        |extent, levels| Texture::new(TexelFormat::L8, extent, levels, &[0_u8; 64]).unwrap_err();
    assert_eq!(packed(Extent::Flat(0, 1), 1), TextureError::Size { texels: 0 });
    assert_eq!(packed(Extent::Flat(4, 1), 4), TextureError::Levels { levels: 4, max: 3 });
    assert_eq!(
        packed(Extent::Cube(4), 1),
        TextureError::TooShort { face: 4, level: 0, needed: 16, len: 0 }
    );
}

//! Digests of results, recorded on x86-64, that every other processor must give too.
//!
//! They say nothing about what is right. All NaNs count as one, since processors differ in the sign
//! and payload of those that arithmetic makes. No input may depend on the width of `usize`.

use fastrand::Rng;
use fvf::codec::Rounding;
use fvf::process::Processor;
use fvf::shader::Shader;
use fvf::state::State;
use fvf::tessellate::{Degree, Detail, EdgeStyle, Surface, Tessellator};
use fvf::texture::{Extent, Filter, Sampler, TexelFormat, Texture};
use fvf::{ElementType, Layout, Usage, Vertices};

use crate::process::scenes;
use crate::shader::random::{self, Program};
use crate::tessellate::{bases, in_order, patch_layout, random_points};

/// FNV-1a, a word at a time.
struct Digest(u64);

impl Digest {
    fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        for word in words {
            self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x100_0000_01B3).rotate_left(23);
        }
    }

    fn values(&mut self, vertices: &Vertices<'_>) {
        for element in vertices.layout().stored() {
            let values = vertices.read::<4>(element.semantic).unwrap().concat();
            self.words(values.into_iter().map(|x| if x.is_nan() { u32::MAX } else { x.to_bits() }));
        }
    }
}

fn random_bytes(rng: &mut Rng, layout: Layout, count: usize) -> Vertices<'static> {
    let bytes = (0..count * layout.vertex_size(0)).map(|_| rng.u8(..)).collect();
    Vertices::from_vec(layout, bytes).unwrap()
}

fn shade(digest: &mut Digest, shader: &Shader, state: &State, vertices: &Vertices<'_>) {
    let to = random::OUTPUT.parse().unwrap();
    let processor = Processor::shader(shader, state, vertices.layout(), &to).unwrap();
    digest.values(&processor.process(state, vertices).unwrap().vertices);
}

#[test]
fn codec() {
    let (mut digest, rng) = (Digest::new(), &mut Rng::with_seed(1));
    let single = |ty| Layout::packed([(Usage::TexCoord, ty)]).unwrap();
    for &from in ElementType::STORED {
        let vertices = random_bytes(rng, single(from), 501);
        for &to in ElementType::STORED {
            digest.values(&vertices.repack(&single(to), Rounding::Nearest));
            digest.values(&vertices.repack(&single(to), Rounding::D3dx));
        }
    }
    assert_eq!(digest.0, 0x6460_9729_0A45_BF79);
}

#[test]
fn tessellator() {
    let (mut digest, rng) = (Digest::new(), &mut Rng::with_seed(2));
    let curved = Surface::NPatch { position: Degree::Cubic, normal: Degree::Quadratic };
    let surfaces = (bases().map(|(basis, degree)| Surface::rect(basis, degree)))
        .chain(Degree::ALL.iter().map(|&degree| Surface::Tri(degree)))
        .map(|surface| (surface, patch_layout()))
        .chain([(curved, "position:float3, normal:float3, sample:float2:lookup".parse().unwrap())]);
    let texels = Vec::from_iter((0..16).map(|_| rng.f32()));
    let texture = Texture::new(TexelFormat::R32F, Extent::Flat(4, 4), 1, &texels).unwrap();
    let map = Sampler { mag_filter: Filter::Linear, ..Sampler::new(&texture) };
    for (surface, layout) in surfaces {
        let count = 3 * surface.control_points();
        let net = random_points(rng, 8 * count);
        let input = Vertices::new(layout, &net[..]).unwrap();
        for &style in EdgeStyle::ALL {
            for segments in [[2.0; 4], [11.5; 4], [1.0, 3.25, 9.0, 6.5]] {
                let detail = Detail { segments, style, ..Detail::uniform(1.0) };
                let plan =
                    Tessellator::new(input.layout(), &in_order(surface, count), &detail).unwrap();
                digest.values(&plan.vertices(&input.streams(), &map).unwrap());
                digest.words(plan.indices());
            }
        }
    }
    assert_eq!(digest.0, 0xEAA0_EE7B_16D8_4768);
}

#[test]
fn fixed_function() {
    let mut digest = Digest::new();
    for seed in 0..200 {
        let scenes::Scene { state, vertices, to } = scenes::full(seed, 37);
        let processor = Processor::fixed_function(&state, vertices.layout(), &to).unwrap();
        let processed = processor.process(&state, &vertices).unwrap();
        digest.values(&processed.vertices);
        digest.words(processed.clip_flags.iter().map(|flags| flags.bits()));
    }
    assert_eq!(digest.0, 0x4BDA_B0DC_8F31_4BCE);
}

#[test]
fn shaders() {
    let (mut digest, rng) = (Digest::new(), &mut Rng::with_seed(4));
    for program in (0..200).map(|seed| Program::new(seed, 37, false)) {
        shade(
            &mut digest,
            &program.to_string().parse().unwrap(),
            &program.state,
            &program.vertices,
        );
    }

    // Those programs leave out the instructions that are approximations. These get any bits at all.
    let inputs = [ElementType::Float4, ElementType::Float16x4].map(|ty| {
        let layout = Layout::packed([(Usage::Position, ty), (Usage::Normal, ty)]).unwrap();
        random_bytes(rng, layout, 2001)
    });
    for instruction in [
        "rcp r0, v0.x",
        "rsq r0, v0.x",
        "exp r0, v0.x",
        "log r0, v0.x",
        "pow r0, v0.x, r1.x",
        "sincos r0.xy, v0.x",
        "nrm r0, v0",
        "lit r0, v0",
        "frc r0, v0",
        "min r0, v0, r1",
        "max r0, v0, r1",
        "sge r0, v0, r1",
        "mul_sat r0, v0, r1",
    ] {
        let text = format!(
            "vs_3_0 \n dcl_position v0 \n dcl_normal v1 \n dcl_position o0 \n dcl_texcoord o1
             mov r0, v1 \n mov r1, v1 \n {instruction} \n mov o0, v0 \n mov o1, r0"
        );
        for vertices in &inputs {
            shade(&mut digest, &text.parse().unwrap(), &State::default(), vertices);
        }
    }
    assert_eq!(digest.0, 0x8C04_91B3_3E02_8C34);
}

#[test]
fn a_signalling_nan_saturates_to_zero() {
    let from = "position:float4".parse().unwrap();
    let vertices =
        Vertices::new(from, &[0x7F80_0001_u32, 0xFFA0_0000, 0x7FC0_0000, 1 << 31]).unwrap();
    let shader = "vs_3_0 \n dcl_position v0 \n dcl_position o0 \n mov_sat o0, v0".parse().unwrap();
    let (state, layout) = (State::default(), vertices.layout());
    let processor = Processor::shader(&shader, &state, layout, layout).unwrap();
    assert_eq!(processor.process(&state, &vertices).unwrap().vertices.into_buffers(), [[0; 16]]);
}

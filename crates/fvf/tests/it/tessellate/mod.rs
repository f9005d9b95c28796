//! The tessellator against mathematics in double precision.

mod detail;
mod lookups;
mod n_patches;
mod oracle;
mod patches;
mod patterns;
mod runs;
mod seams;

use fastrand::Rng;
use fvf::codec::StreamMut;
use fvf::tessellate::{Basis, Degree, Detail, EdgeStyle, Patches, Surface, Tessellator};
use fvf::texture::Sampler;
use fvf::{Element, ElementType, Layout, Method, Semantic, Usage, Vertices};
use glam::{DVec3, Vec3};

use crate::model::cpus;

/// An element that the tessellator derives from the one at `offset`.
fn derived(semantic: impl Into<Semantic>, method: Method, ty: ElementType, offset: u16) -> Element {
    Element { method, ..Element::new(semantic, ty, offset) }
}

/// A position, with its tangents, its normal and its parameters.
pub(crate) fn patch_layout() -> Layout {
    let ty = ElementType::Float3;
    Layout::new([
        Element::new(Usage::Position, ty, 0),
        derived(Usage::Tangent, Method::PartialU, ty, 0),
        derived(Usage::Binormal, Method::PartialV, ty, 0),
        derived(Usage::Normal, Method::CrossUv, ty, 0),
        derived(Usage::TexCoord, Method::Uv, ElementType::Unused, 0),
    ])
    .unwrap()
}

/// Every basis at every degree that it has.
pub(crate) fn bases() -> impl Iterator<Item = (Basis, Degree)> {
    let splines = [Basis::Bezier, Basis::BSpline].into_iter();
    let splines = splines.flat_map(|basis| Degree::ALL.iter().map(move |&degree| (basis, degree)));
    splines.chain([(Basis::CatmullRom, Degree::Cubic)])
}

pub(crate) fn random_points(rng: &mut Rng, count: usize) -> Vec<Vec3> {
    (0..count).map(|_| Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0))).collect()
}

/// Uniform or not, discrete or continuous.
fn random_detail(rng: &mut Rng) -> Detail {
    let mut detail = Detail::uniform(rng.f32() * 14.0);
    if rng.bool() {
        detail.segments = [(); 4].map(|()| rng.f32() * 14.0);
    }
    Detail { style: *rng.choice(EdgeStyle::ALL).unwrap(), ..detail }
}

/// Patches whose control points are the first `count` vertices in order.
pub(crate) fn in_order(surface: Surface, count: usize) -> Patches {
    Patches::new(surface, (0..count as u32).collect()).unwrap()
}

/// The output of `plan`, which must be the same on every instruction set.
fn run(plan: &Tessellator, input: &Vertices<'_>, map: &Sampler<'_>) -> Vertices<'static> {
    let output = plan.vertices(&input.streams(), map).unwrap();
    let expected = output.streams()[0];
    for cpu in cpus() {
        let mut bytes = vec![0xAB_u8; expected.data.len()];
        plan.run_on(cpu, &input.streams(), map, StreamMut::new(&mut bytes, expected.stride))
            .unwrap();
        assert!(bytes == expected.data, "{cpu:?}");
    }
    output
}

fn tessellate(
    input: &Vertices<'_>,
    patches: &Patches,
    detail: &Detail,
) -> (Vertices<'static>, Vec<u32>) {
    let plan = Tessellator::new(input.layout(), patches, detail).unwrap();
    (run(&plan, input, &Sampler::UNBOUND), plan.indices())
}

fn vectors(vertices: &Vertices<'_>, usage: Usage) -> Vec<DVec3> {
    vertices.read(usage).unwrap().into_iter().map(|xyz| Vec3::from(xyz).into()).collect()
}

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3, tolerance: f64) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

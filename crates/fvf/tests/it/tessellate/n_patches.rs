//! N-patches: their shape, their draws and their shared edges.

use std::collections::HashSet;

use fvf::draw::{Draw, Primitive};
use fvf::tessellate::{Size, TessellateError};

use super::*;

const QUADRATIC: Surface = Surface::NPatch { position: Degree::Cubic, normal: Degree::Quadratic };

/// An octahedron, with each face starting at another corner.
const OCTAHEDRON: [[u32; 3]; 8] =
    [[0, 1, 2], [3, 2, 1], [2, 3, 4], [4, 0, 2], [1, 0, 5], [5, 3, 1], [3, 5, 4], [4, 5, 0]];

fn layout() -> Layout {
    "position:float3, normal:float3, texcoord:float3".parse().unwrap()
}

#[test]
fn random_triangles_agree_with_the_published_formulas() {
    let rng = &mut Rng::with_seed(9);
    for round in 0..60 {
        let position = [Degree::Linear, Degree::Cubic][round % 2];
        let surface = Surface::NPatch {
            position,
            normal: [Degree::Linear, Degree::Quadratic][round / 2 % 2],
        };
        let count = 3 * rng.usize(1..[3, 150][round / 4 % 2]);
        let (p, mut n) = (random_points(rng, count), random_points(rng, count));
        n[0] *= f32::from(rng.bool());
        // The texture coordinates say which triangle a vertex is from, and where.
        let uvw = |k: usize| [Vec3::ZERO, Vec3::X, Vec3::Y][k % 3].with_z((k / 3) as f32);
        let data: Vec<_> = (0..count).map(|k| [p[k], n[k], uvw(k)]).collect();
        let input = Vertices::new(layout(), &data).unwrap();
        let (output, indices) = tessellate(&input, &in_order(surface, count), &random_detail(rng));

        let [positions, normals, places] =
            [Usage::Position, Usage::Normal, Usage::TexCoord].map(|u| vectors(&output, u));
        for (k, &DVec3 { x, y, z }) in places.iter().enumerate() {
            let corners = |values: &[Vec3]| {
                [0, 1, 2].map(|corner| values[3 * z.round() as usize + corner].into())
            };
            let [position, normal] =
                oracle::n_patch(surface, corners(&p), corners(&n), [1.0 - x - y, x, y]);
            assert_near(positions[k], position, 2e-6);
            assert_near(normals[k] * normal.length(), normal, 2e-5);
        }
        // Each source triangle is covered once, in order, and keeps its winding.
        let mut areas = vec![0.0; count / 3];
        let triangles =
            indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|k| places[k as usize]));
        triangles
            .clone()
            .for_each(|[a, b, c]| areas[a.z.round() as usize] += (b - a).cross(c - a).z);
        assert!(areas.iter().all(|area| (area - 1.0).abs() < 1e-5));
        assert!(triangles.is_sorted_by_key(|[a, ..]| a.z.round()));
    }
}

#[test]
fn the_unit_axes_give_the_known_points() {
    let data = Vec3::AXES.map(|axis| [axis; 3]);
    let input = Vertices::new(layout(), &data).unwrap();
    let positions = vectors(
        &tessellate(&input, &in_order(QUADRATIC, 3), &Detail::uniform(6.0)).0,
        Usage::Position,
    );
    assert_eq!(positions[..3], DVec3::AXES);
    for known in [DVec3::new(0.625, 0.625, 0.0), DVec3::splat(4.0 / 9.0)] {
        assert!(positions.iter().any(|position| position.distance(known) < 1e-7));
    }
}

/// Every side of every triangle must be met by its opposite.
fn assert_closed<T: Copy + Eq + std::hash::Hash>(corners: &[T]) {
    let sides: HashSet<_> =
        corners.chunks(3).flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]).collect();
    assert_eq!(sides.len(), corners.len());
    assert!(sides.iter().all(|&(a, b)| sides.contains(&(b, a))));
}

#[test]
fn a_closed_mesh_stays_closed_with_or_without_indices() {
    let rng = &mut Rng::with_seed(10);
    let layout: Layout =
        "position:float3, normal:float3, tessfactor:float1, blendweight:float1, blendindices:ubyte4".parse().unwrap();
    for round in 0..100 {
        let mut bytes: Vec<f32> = (0..6 * 9).map(|_| rng.f32() + 0.1).collect();
        bytes.iter_mut().step_by(3).for_each(|value| *value -= 0.5);
        let indexed = Vertices::new(layout.clone(), &bytes).unwrap();
        let separate = indexed.select(OCTAHEDRON.as_flattened()).unwrap();
        let detail = Detail { max_level: 12.0, ..random_detail(rng) };
        let records = |input: &Vertices<'_>, patches: Patches| {
            let plan = match round % 2 {
                0 => Tessellator::new(&layout, &patches, &detail),
                _ => Tessellator::adaptive(&layout, &patches, &detail, &input.streams()),
            };
            let plan = plan.unwrap();
            let drawn = run(&plan, input, &Sampler::UNBOUND).select(&plan.indices()).unwrap();
            (drawn.into_buffers().remove(0), plan)
        };
        let (shared, plan) =
            records(&indexed, Patches::new(QUADRATIC, OCTAHEDRON.concat()).unwrap());
        assert_closed(&plan.indices());
        let Size { vertices, triangles } = plan.size();
        assert_eq!(2 * vertices, triangles + 4, "Euler's formula");

        let (unshared, _) = records(&separate, in_order(QUADRATIC, 24));
        assert!(shared == unshared);
    }
}

#[test]
fn bones_and_their_weights_come_from_the_nearest_corner() {
    let layout = "position:float3, blendweight:float1, blendindices:float1".parse().unwrap();
    let data =
        [[1.0, 0.0, 0.0, 0.125, 7.0], [0.0, 1.0, 0.0, 0.25, 8.0], [0.0, 0.0, 1.0, 0.5, 9.0_f32]];
    let input = Vertices::new(layout, &data).unwrap();
    let flat = Surface::NPatch { position: Degree::Linear, normal: Degree::Linear };
    for surface in [flat, Surface::Tri(Degree::Linear)] {
        let plan =
            Tessellator::new(input.layout(), &in_order(surface, 3), &Detail::uniform(6.0)).unwrap();
        let output = run(&plan, &input, &Sampler::UNBOUND).into_buffers().remove(0);
        let output: Vec<[f32; 5]> = bytemuck::pod_collect_to_vec(&output);
        for (vertex, origin) in output.iter().zip(plan.origins()) {
            let corner = data.iter().position(|corner| corner[3..] == vertex[3..]).unwrap();
            assert_eq!(vertex[corner], Vec3::from_slice(vertex).max_element());
            let mixed: Vec3 =
                origin.iter().map(|&(corner, weight)| Vec3::AXES[corner as usize] * weight).sum();
            assert_eq!(mixed, Vec3::from_slice(vertex));
        }
    }
}

#[test]
fn strips_and_fans_become_lists_of_one_winding() {
    let controls = |draw: Draw<'_>| {
        Patches::of_draw(&draw, Degree::Cubic, Degree::Linear).map(|p| p.controls().to_vec())
    };
    let strip = Draw { start: 5, ..Draw::new(Primitive::TriangleStrip, 4) };
    assert_eq!(controls(strip), Ok(vec![5, 6, 7, 6, 8, 7]));
    let fan = Draw {
        base_vertex: -2,
        ..Draw::indexed(Primitive::TriangleFan, [9_u16, 3, 4, 5][..].into())
    };
    assert_eq!(controls(fan), Ok(vec![1, 2, 7, 2, 3, 7]));
    let lines = Draw::new(Primitive::LineStrip, 4);
    assert_eq!(controls(lines), Err(TessellateError::NotTriangles(Primitive::LineStrip)));
}

#[test]
fn degenerate_triangles_give_numbers() {
    let data = [[Vec3::X, Vec3::Y, Vec3::ZERO], [Vec3::Z, -Vec3::Y, Vec3::ZERO]];
    let patches = Patches::new(QUADRATIC, vec![0, 0, 1, 1, 1, 1, 0, 1, 0]).unwrap();
    let (output, indices) =
        tessellate(&Vertices::new(layout(), &data).unwrap(), &patches, &Detail::uniform(4.0));
    assert!(
        [Usage::Position, Usage::Normal]
            .iter()
            .flat_map(|&usage| vectors(&output, usage))
            .all(DVec3::is_finite)
    );
    assert_eq!(indices.iter().max(), Some(&(output.len() as u32 - 1)));
}

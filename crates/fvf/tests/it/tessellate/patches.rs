//! Rectangular and triangular patches, and the methods that they take.

use fvf::codec::Rounding;
use fvf::tessellate::{RectPatchInfo, TessellateError, TriPatchInfo};

use super::patterns::{assert_tiles, segments};
use super::*;
use crate::model;

/// Checks every output of one patch against the oracle and its finite differences.
fn check(surface: Surface, net: &[Vec3], detail: &Detail) {
    let input = Vertices::new(patch_layout(), net).unwrap();
    let (output, indices) = tessellate(&input, &in_order(surface, net.len()), detail);
    let uvs = output.read::<2>(Usage::TexCoord).unwrap();
    let (sides, area) = if matches!(surface, Surface::Tri(_)) { (3, 0.5) } else { (4, 1.0) };
    let border = detail.segments[..sides].iter().map(|&level| segments(level, detail.style)).sum();
    assert_tiles(&uvs, indices.as_chunks().0, area, border);

    let net: Vec<DVec3> = net.iter().map(|&point| point.into()).collect();
    let [positions, du, dv, normals] =
        [Usage::Position, Usage::Tangent, Usage::Binormal, Usage::Normal]
            .map(|usage| vectors(&output, usage));
    for (n, uv) in uvs.iter().enumerate() {
        let at = |du: f64, dv: f64| {
            oracle::point(surface, &net, [f64::from(uv[0]) + du, f64::from(uv[1]) + dv])
        };
        assert_near(positions[n], at(0.0, 0.0), 5e-6);
        // Where spans meet at an angle, the slope on either side is right.
        for (found, [u, v]) in [(du[n], [1e-6, 0.0]), (dv[n], [0.0, 1e-6])] {
            let slopes = [1.0, -2.0]
                .map(|by| (at(u * (by + 1.0), v * (by + 1.0)) - at(u * by, v * by)) * 1e6);
            assert!(
                slopes.iter().any(|slope| slope.distance(found) < 0.01),
                "{surface:?} {uv:?}: {found} {slopes:?}"
            );
        }
        assert_near(normals[n], du[n].cross(dv[n]).normalize(), 2e-3);
    }
}

#[test]
fn rectangles_agree_with_de_casteljau_and_de_boor() {
    let rng = &mut Rng::with_seed(3);
    for (basis, degree) in bases() {
        for round in 0..8 {
            let [width, height] = [(); 2].map(|()| degree.code() + 1 + rng.u32(0..=round));
            let net = random_points(rng, (width * height) as usize);
            check(Surface::Rect { basis, degree, width, height }, &net, &random_detail(rng));
        }
    }
}

#[test]
fn grids_of_any_width_agree_with_de_casteljau() {
    let rng = &mut Rng::with_seed(4);
    for across in [1, 2, 3, 4, 7, 15, 16, 31, 64, 111, 112, 123, 124, 130, 300] {
        let detail =
            Detail { segments: [across, 5, across, 5].map(|n| n as f32), ..Detail::uniform(0.0) };
        check(Surface::rect(Basis::Bezier, Degree::Cubic), &random_points(rng, 16), &detail);
    }
}

#[test]
fn triangles_agree_with_de_casteljau() {
    let rng = &mut Rng::with_seed(5);
    for surface in Degree::ALL.repeat(8).into_iter().map(Surface::Tri) {
        check(surface, &random_points(rng, surface.control_points()), &random_detail(rng));
    }
}

#[test]
fn every_type_is_decoded_interpolated_and_stored_again() {
    let (rng, surface) = (&mut Rng::with_seed(6), Surface::rect(Basis::CatmullRom, Degree::Cubic));
    for &ty in ElementType::STORED {
        let values = random_points(rng, 16).into_iter().map(|point| (point * 1.2).extend(0.5));
        let scale = ty.format().field(0).unwrap().range().1.min(200.0);
        let bytes: Vec<_> =
            values.flat_map(|v| model::encode(ty, (v * scale).into(), Rounding::Nearest)).collect();
        let decoded =
            bytes.chunks(ty.size()).map(|bytes| model::decode(ty, bytes, Rounding::Nearest));
        let net: Vec<DVec3> = decoded.map(|value| Vec3::from_slice(&value).into()).collect();
        let layout =
            [Element::new(Usage::Color, ty, 0), derived(Usage::Tangent, Method::PartialU, ty, 0)];
        let input = Vertices::new(Layout::new(layout).unwrap(), &bytes).unwrap();
        let (output, _) = tessellate(&input, &in_order(surface, 16), &Detail::uniform(4.0));
        assert_eq!(
            output.layout(),
            &Layout::packed([(Usage::Color, ty), (Usage::Tangent, ElementType::Float3)]).unwrap()
        );

        let field = ty.format().field(0).unwrap();
        let step = if ty.name().starts_with("FLOAT") {
            f64::from(scale) / 1024.0
        } else {
            1.0 / f64::from(field.scale())
        };
        let [low, high] =
            [field.range().0, field.range().1].map(|limit| DVec3::splat(limit.into()));
        for (n, (value, tangent)) in vectors(&output, Usage::Color)
            .into_iter()
            .zip(vectors(&output, Usage::Tangent))
            .enumerate()
        {
            let at = |du| {
                oracle::point(surface, &net, [(n % 5) as f64 / 4.0 + du, (n / 5) as f64 / 4.0])
            };
            assert_near(value, at(0.0).clamp(low, high), step * 0.87);
            assert_near(tangent, (at(1e-6) - at(-1e-6)) / 2e-6, f64::from(scale) * 1e-5);
        }
    }
}

#[test]
fn normals_face_the_viewer_even_where_an_edge_collapses() {
    // Flat, with u along +x and v along −y, whatever is squeezed to a point.
    let squeezes: [fn(f32, f32) -> [f32; 2]; 5] = [
        |u, v| [u, v],
        |u, v| [u * v, v],
        |u, v| [u, v * (3.0 - u)],
        |u, v| [u * (v - 1.0).max(0.0), (v - 1.0).max(0.0)],
        |u, v| [u.max(1.0), v.min(2.0)],
    ];
    for (squeeze, scale) in
        squeezes.into_iter().flat_map(|squeeze| [1e-9, 1.0, 1e12].map(|scale| (squeeze, scale)))
    {
        let net = (0..16).map(|n| squeeze((n % 4) as f32, (n / 4) as f32));
        let net: Vec<_> = net.map(|[x, y]| Vec3::new(x + 0.3, 0.7 - y, 5.0) * scale).collect();
        let input = Vertices::new(patch_layout(), &net).unwrap();
        for (patches, segments) in [(1, 9.0), (40, 2.0)] {
            let controls = (0..16 * patches).map(|n| n % 16).collect();
            let patches =
                Patches::new(Surface::rect(Basis::Bezier, Degree::Cubic), controls).unwrap();
            let (output, _) = tessellate(&input, &patches, &Detail::uniform(segments));
            vectors(&output, Usage::Normal)
                .into_iter()
                .for_each(|normal| assert_near(normal, DVec3::NEG_Z, 1e-6));
        }
    }
    let point = Vertices::new(patch_layout(), &[Vec3::ONE; 10]).unwrap();
    let (output, _) =
        tessellate(&point, &in_order(Surface::Tri(Degree::Cubic), 10), &Detail::uniform(2.0));
    assert_eq!(vectors(&output, Usage::Normal), [DVec3::ZERO; 6]);
}

#[test]
fn patch_infos_select_the_documented_vertices() {
    let info = RectPatchInfo {
        first_column: 1,
        width: 4,
        height: 4,
        stride: 5,
        ..RectPatchInfo::default()
    };
    let rows = [[1, 2, 3, 4], [6, 7, 8, 9], [11, 12, 13, 14], [16, 17, 18, 19]];
    assert_eq!(Patches::rect(info).unwrap().controls(), rows.as_flattened());
    assert_eq!(
        Patches::rect(RectPatchInfo { first_row: 4, ..info }).unwrap().vertices_needed(),
        40
    );
    let tri =
        TriPatchInfo { first_vertex: 7, vertices: 3, degree: Degree::Linear, basis: Basis::Bezier };
    assert_eq!(Patches::tri(tri).unwrap().controls(), [7, 8, 9]);
}

#[test]
fn what_has_no_meaning_is_refused() {
    let info = RectPatchInfo { width: 4, height: 4, stride: 4, ..RectPatchInfo::default() };
    let tri = TriPatchInfo { vertices: 10, ..TriPatchInfo::default() };
    let strictly = |info| Patches::rect(info).unwrap().surface().check_strictly().unwrap_err();
    let plan = |surface: Surface, element| {
        let layout =
            Layout::new([Element::new(Usage::Position, ElementType::Float3, 0), element]).unwrap();
        Tessellator::new(&layout, &in_order(surface, 3), &Detail::uniform(2.0)).unwrap_err()
    };
    let flat = Surface::NPatch { position: Degree::Linear, normal: Degree::Linear };
    let errors: [TessellateError; _] = [
        Patches::rect(RectPatchInfo { height: 3, ..info }).unwrap_err(),
        Patches::rect(RectPatchInfo { basis: Basis::CatmullRom, degree: Degree::Linear, ..info })
            .unwrap_err(),
        Patches::rect(RectPatchInfo { first_row: u32::MAX, ..info }).unwrap_err(),
        Patches::rect(RectPatchInfo { width: u32::MAX, height: u32::MAX, stride: 0, ..info })
            .unwrap_err(),
        Patches::tri(TriPatchInfo { basis: Basis::BSpline, ..tri }).unwrap_err(),
        Patches::tri(TriPatchInfo { vertices: 9, ..tri }).unwrap_err(),
        Patches::new(Surface::NPatch { position: Degree::Quintic, normal: Degree::Linear }, vec![])
            .unwrap_err(),
        strictly(RectPatchInfo { degree: Degree::Quadratic, ..info }),
        strictly(RectPatchInfo { width: 7, height: 7, ..info }),
        strictly(RectPatchInfo { width: 5, basis: Basis::BSpline, ..info }),
        plan(Surface::N_PATCH, Element::new(Usage::Fog, ElementType::Float1, 12)),
        plan(flat, derived(Usage::Normal, Method::CrossUv, ElementType::Float3, 0)),
        plan(
            Surface::Tri(Degree::Linear),
            derived(Usage::Sample, Method::Lookup, ElementType::Float3, 0),
        ),
        plan(
            Surface::Tri(Degree::Linear),
            derived(Usage::Tangent, Method::PartialU, ElementType::Unused, 0),
        ),
    ];
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"), @r"
    a net of 4 × 3 control points must be at least 4 × 4
    a Catmull-Rom patch cannot be LINEAR, only CUBIC
    a net of 16 control points ends at vertex 17179869195, but the limits are 16777216 and 4294967295
    a net of 18446744065119617025 control points ends at vertex 4294967294, but the limits are 16777216 and 4294967295
    a triangular patch cannot be BSPLINE, only BEZIER
    9 control points do not make whole patches of 10
    N-patch positions cannot be QUINTIC, only LINEAR or CUBIC
    a patch in a draw cannot be QUADRATIC, only LINEAR, CUBIC or QUINTIC
    a net of 7 × 7 control points must be exactly 4 × 4
    a net of 5 × 4 control points must be square, such as 5 × 5
    cubic N-patches need NORMAL0, which the layout lacks
    element 1 has type FLOAT3 and method CROSSUV, which needs rectangular or triangular patches
    element 1 has type FLOAT3 and method LOOKUP, which needs N-patches
    element 1 has type UNUSED and method PARTIALU, which needs stored data
    ");
    assert_eq!(Patches::rect(info).unwrap().surface().check_strictly(), Ok(()));
}

//! Adaptive levels.

use fvf::tessellate::Edges;

use super::*;

/// Checks the levels of one adaptive patch whose control points have these (depth, TESSFACTOR).
fn assert_levels(surface: Surface, controls: &[[f32; 2]], detail: &Detail, expected: &[f32]) {
    let data: Vec<_> = controls.iter().map(|&[z, factor]| [0.0, 0.0, z, factor]).collect();
    let input =
        Vertices::new("position:float3, tessfactor:float1".parse().unwrap(), &data).unwrap();
    let patches = in_order(surface, controls.len());
    let plan = Tessellator::adaptive(input.layout(), &patches, detail, &input.streams()).unwrap();
    let edges = match *expected {
        [a, b, c, d] => Edges::rect([a, b, c, d], detail.style),
        _ => Edges::tri(expected.try_into().unwrap(), detail.style),
    };
    let edges = edges.unwrap();
    assert_eq!(plan.size(), edges.size());
    if !matches!(surface, Surface::NPatch { .. } | Surface::Rect { width: 5.., .. }) {
        assert_eq!(plan.indices(), edges.pattern().triangles().concat());
    }
}

#[test]
fn an_edge_gets_the_mean_of_its_ends_within_the_limits() {
    let flat = Surface::NPatch { position: Degree::Linear, normal: Degree::Linear };
    let detail = Detail { min_level: 2.0, max_level: 20.0, ..Detail::uniform(12.0) };
    assert_levels(flat, &[[1.0, 1.0], [2.0, 1.0], [4.0, 2.0]], &detail, &[9.0, 6.0, 9.0]);
    assert_levels(flat, &[[0.1, 1.0], [99.0, 1.0], [99.0, 1.0]], &detail, &[20.0, 2.0, 20.0]);
    assert_levels(flat, &[[-1.0, 1.0], [3.0, 1.0], [0.0, 0.0]], &detail, &[20.0; 3]);
    assert_levels(flat, &[[1.0, 1.0]; 3], &Detail::uniform(12.0), &[1.0; 3]);
    let shifted = Detail { depth: [0.0, 0.0, 2.0, 1.0], ..detail };
    assert_levels(flat, &[[1.0, 1.0]; 3], &shifted, &[4.0; 3]);
}

#[test]
fn the_ends_are_the_corners_or_the_points_one_step_in() {
    let detail = Detail { segments: [1.0, 2.0, 3.0, 1.0], max_level: 64.0, ..Detail::uniform(0.0) };
    let net = |len: usize, corners: &[usize]| {
        let mut net = vec![[1.0, 50.0]; len];
        corners
            .iter()
            .zip([2.0, 4.0, 8.0, 6.0])
            .for_each(|(&corner, factor)| net[corner][1] = factor);
        net
    };
    let rect = |basis, width| Surface::Rect { basis, degree: Degree::Cubic, width, height: 4 };
    let levels = [3.0, 12.0, 21.0, 4.0];
    assert_levels(rect(Basis::Bezier, 4), &net(16, &[0, 3, 15, 12]), &detail, &levels);
    assert_levels(rect(Basis::CatmullRom, 4), &net(16, &[5, 6, 10, 9]), &detail, &levels);
    assert_levels(rect(Basis::BSpline, 6), &net(24, &[7, 10, 16, 13]), &detail, &levels);
    assert_levels(Surface::Tri(Degree::Cubic), &net(10, &[0, 9, 6]), &detail, &[3.0, 12.0, 15.0]);
}

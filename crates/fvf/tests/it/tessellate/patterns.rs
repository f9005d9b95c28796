//! Patterns tile their domain.

use std::collections::HashSet;

use fvf::tessellate::{Edges, Size, TessellateError};
use glam::{DVec2, Vec2};

use super::*;

/// Positive triangles that add up to the domain, with every inner edge met once in each direction.
pub(super) fn assert_tiles(points: &[[f32; 2]], triangles: &[[u32; 3]], area: f64, border: usize) {
    let (mut sides, mut total) = (HashSet::new(), 0.0);
    for &[a, b, c] in triangles {
        assert!([(a, b), (b, c), (c, a)].into_iter().all(|side| sides.insert(side)));
        let [a, b, c] = [a, b, c].map(|point| DVec2::from(Vec2::from(points[point as usize])));
        assert!((b - a).perp_dot(c - a) > 0.0, "{a} {b} {c}");
        total += (b - a).perp_dot(c - a) / 2.0;
    }
    assert!((total - area).abs() < 1e-6, "{total}");
    assert_eq!(sides.iter().filter(|&&(a, b)| !sides.contains(&(b, a))).count(), border);
    assert_eq!(sides.iter().map(|side| side.0).collect::<HashSet<_>>().len(), points.len());
}

pub(super) fn segments(level: f32, style: EdgeStyle) -> usize {
    let level = level.max(1.0);
    (if style == EdgeStyle::Discrete { level.floor() } else { 2.0 * (level / 2.0).ceil() }) as usize
}

fn check(levels: &[f32], style: EdgeStyle) {
    let n: Vec<_> = levels.iter().map(|&level| segments(level, style)).collect();
    let (border, most) = (n.iter().sum::<usize>(), *n.iter().max().unwrap());
    let (edges, area, inside) = match *levels {
        [a, b, c, d] => {
            let least = if (n[0], n[1]) == (n[2], n[3]) { 1 } else { 2 };
            let inside = (n[0].max(n[2]).max(least) - 1) * (n[1].max(n[3]).max(least) - 1);
            (Edges::rect([a, b, c, d], style), 1.0, inside)
        }
        _ => {
            let m = if border == 3 * most { most.max(2) } else { most.max(3) };
            let rings = 3 * (most / 2) * (most / 2).saturating_sub(1) + 1;
            let inside = if style == EdgeStyle::Discrete { (m - 1) * (m - 2) / 2 } else { rings };
            (Edges::tri(levels.try_into().unwrap(), style), 0.5, inside)
        }
    };
    let (size, pattern) = edges.map(|edges| (edges.size(), edges.pattern())).unwrap();
    assert_eq!(size, Size { vertices: inside + border, triangles: 2 * inside + border - 2 });
    assert_eq!(
        (pattern.points().len(), pattern.triangles().len()),
        (size.vertices, size.triangles)
    );
    assert_tiles(&pattern.points().collect::<Vec<_>>(), pattern.triangles(), area, border);
}

#[test]
fn every_small_discrete_pattern_tiles_its_domain() {
    for n in 0..7 * 7 * 7 * 7 {
        let levels = [1, 7, 49, 343].map(|digit| (n / digit % 7 + 1) as f32);
        check(&levels[..if n < 343 { 3 } else { 4 }], EdgeStyle::Discrete);
        check(&levels, EdgeStyle::Discrete);
    }
}

#[test]
fn random_patterns_tile_their_domain() {
    let mut rng = Rng::with_seed(2);
    for round in 0..1500 {
        let most = [3, 8, 40][round % 3];
        let levels = [(); 4].map(|()| rng.i32(-8..most * 64) as f32 / 64.0);
        check(&levels[..rng.usize(3..=4)], *rng.choice(EdgeStyle::ALL).unwrap());
    }
}

#[test]
fn regular_patterns_are_in_row_order() {
    let grid = Edges::rect([2.9, 1.0, 2.0, 0.0], EdgeStyle::Discrete).unwrap().pattern();
    assert!(grid.points().eq([
        [0.0, 0.0],
        [0.5, 0.0],
        [1.0, 0.0],
        [0.0, 1.0],
        [0.5, 1.0],
        [1.0, 1.0]
    ]));
    assert_eq!(grid.triangles(), [[0, 1, 3], [1, 4, 3], [1, 2, 4], [2, 5, 4]]);

    let rows = Edges::tri([2.0; 3], EdgeStyle::Discrete).unwrap().pattern();
    assert!(rows.points().eq([
        [0.0, 0.0],
        [0.0, 0.5],
        [0.5, 0.5],
        [0.0, 1.0],
        [0.5, 1.0],
        [1.0, 1.0]
    ]));
    assert_eq!(rows.triangles(), [[0, 2, 1], [1, 4, 3], [1, 2, 4], [2, 5, 4]]);
}

#[test]
fn each_count_belongs_to_its_own_edge() {
    let on = |edges: Edges, line: fn([f32; 2]) -> f32| {
        edges.pattern().points().filter(|&point| line(point).abs() < 1e-6).count() - 1
    };
    let rect = Edges::rect([2.0, 3.0, 4.0, 5.0], EdgeStyle::Discrete).unwrap();
    let found = [
        on(rect, |p| p[1]),
        on(rect, |p| 1.0 - p[0]),
        on(rect, |p| 1.0 - p[1]),
        on(rect, |p| p[0]),
    ];
    assert_eq!(found, [2, 3, 4, 5]);
    let tri = Edges::tri([2.0, 3.0, 4.0], EdgeStyle::Discrete).unwrap();
    assert_eq!([on(tri, |p| p[0] - p[1]), on(tri, |p| 1.0 - p[1]), on(tri, |p| p[0])], [2, 3, 4]);
}

#[test]
fn continuous_points_do_not_jump_at_an_even_level() {
    let points = |level: f32, rect: bool| {
        let style = EdgeStyle::Continuous;
        let edges =
            if rect { Edges::rect([level; 4], style) } else { Edges::tri([level; 3], style) };
        edges.unwrap().pattern().points().map(Vec2::from).collect::<Vec<_>>()
    };
    for (level, rect) in [(2.0, true), (2.0, false), (6.0, true), (6.0, false)] {
        let (before, after) = (points(level, rect), points(level + 0.001, rect));
        assert!(after.len() > before.len());
        assert!(after.iter().all(|new| before.iter().any(|old| old.distance(*new) < 0.001)));
    }
}

#[test]
fn counts_that_are_no_number_or_too_large_are_refused() {
    for level in [f32::NAN, f32::INFINITY, 4097.0] {
        let error = Edges::tri([1.0, level, 1.0], EdgeStyle::Discrete).unwrap_err();
        assert!(
            matches!(error, TessellateError::Segments(found) if found.to_bits() == level.to_bits())
        );
    }
}

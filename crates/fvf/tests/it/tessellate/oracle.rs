//! The surfaces in double precision, by other algorithms than the tessellator's.

use fvf::tessellate::{Basis, Degree, Surface};
use glam::DVec3;

fn de_casteljau(points: &[DVec3], t: f64) -> DVec3 {
    match points {
        [point] => *point,
        _ => de_casteljau(&points.windows(2).map(|w| w[0].lerp(w[1], t)).collect::<Vec<_>>(), t),
    }
}

/// On whole-number knots, between 0 and 1.
fn de_boor(points: &[DVec3], t: f64) -> DVec3 {
    let (mut points, degree) = (points.to_vec(), points.len() - 1);
    for round in 1..=degree {
        for j in (round..=degree).rev() {
            let share = (t + (degree - j) as f64) / (degree + 1 - round) as f64;
            points[j] = points[j - 1].lerp(points[j], share);
        }
    }
    points[degree]
}

/// The Barry-Goldman pyramid, on the knots −1, 0, 1, 2.
fn catmull_rom(p: &[DVec3], t: f64) -> DVec3 {
    let [a, b, c] = [p[0].lerp(p[1], t + 1.0), p[1].lerp(p[2], t), p[2].lerp(p[3], t - 1.0)];
    a.lerp(b, (t + 1.0) / 2.0).lerp(b.lerp(c, t / 2.0), t)
}

fn curve(basis: Basis, degree: Degree, points: &[DVec3], t: f64) -> DVec3 {
    let degree = degree.code() as usize;
    let step = if basis == Basis::Bezier { degree } else { 1 };
    let spans: Vec<_> = points.windows(degree + 1).step_by(step).collect();
    let x = t * spans.len() as f64;
    let span = (x as usize).min(spans.len() - 1);
    let evaluate = [de_casteljau, de_boor, catmull_rom][basis.code() as usize];
    evaluate(spans[span], x - span as f64)
}

fn triangle(points: &[DVec3], degree: usize, weights: [f64; 3]) -> DVec3 {
    if degree == 0 {
        return points[0];
    }
    let at = |row: usize, column: usize| points[row * (row + 1) / 2 + column];
    let smaller =
        (0..degree).flat_map(|row| (0..=row).map(move |column| (row, column))).map(|(r, c)| {
            at(r, c) * weights[0] + at(r + 1, c) * weights[1] + at(r + 1, c + 1) * weights[2]
        });
    triangle(&smaller.collect::<Vec<_>>(), degree - 1, weights)
}

/// The point of a rectangular or triangular patch at (u, v).
pub(super) fn point(surface: Surface, net: &[DVec3], [u, v]: [f64; 2]) -> DVec3 {
    match surface {
        Surface::Rect { basis, degree, width, .. } => {
            let rows: Vec<_> =
                net.chunks(width as usize).map(|row| curve(basis, degree, row, u)).collect();
            curve(basis, degree, &rows, v)
        }
        Surface::Tri(degree) => triangle(net, degree.code() as usize, [1.0 - v, v - u, u]),
        Surface::NPatch { .. } => panic!("an N-patch needs normals"),
    }
}

/// The position and the normal of a PN triangle, as published.
pub(super) fn n_patch(surface: Surface, p: [DVec3; 3], n: [DVec3; 3], w: [f64; 3]) -> [DVec3; 2] {
    let Surface::NPatch { position, normal } = surface else { panic!("not an N-patch") };
    let n = n.map(DVec3::normalize_or_zero);
    let pairs = [(0, 1), (1, 2), (2, 0), (1, 0), (2, 1), (0, 2)];
    let e = |(i, j): (usize, usize)| (2.0 * p[i] + p[j] - (p[j] - p[i]).dot(n[i]) * n[i]) / 3.0;
    let m = |(i, j): (usize, usize)| {
        let edge = p[j] - p[i];
        let k = if edge == DVec3::ZERO {
            0.0
        } else {
            2.0 * edge.dot(n[i] + n[j]) / edge.length_squared()
        };
        (n[i] + n[j] - k * edge).normalize_or_zero()
    };
    let corners =
        |values: [DVec3; 3], power| (0..3).map(|i| values[i] * w[i].powi(power)).sum::<DVec3>();
    let (rim, mean) = (pairs.map(e).iter().sum::<DVec3>() / 6.0, p.iter().sum::<DVec3>() / 3.0);
    let cubic = corners(p, 3)
        + pairs.map(|(i, j)| 3.0 * w[i] * w[i] * w[j] * e((i, j))).iter().sum::<DVec3>()
        + 6.0 * w[0] * w[1] * w[2] * (rim + (rim - mean) / 2.0);
    let quadratic =
        corners(n, 2) + pairs[..3].iter().map(|&(i, j)| w[i] * w[j] * m((i, j))).sum::<DVec3>();
    [
        if position == Degree::Cubic { cubic } else { corners(p, 1) },
        if normal == Degree::Quadratic { quadratic } else { corners(n, 1) },
    ]
}

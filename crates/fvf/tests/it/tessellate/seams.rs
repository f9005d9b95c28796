//! Neighbours agree to the bit, whichever way they run and whatever their other counts.

use std::collections::BTreeSet;

use fvf::tessellate::Surface::Tri;

use super::*;

/// The bits of the positions along edge `edge` of one patch.
fn edge_bits(
    rng: &mut Rng,
    surface: Surface,
    net: &[Vec3],
    edge: usize,
    shared: &Detail,
) -> BTreeSet<[u32; 3]> {
    let mut detail = Detail { style: shared.style, ..random_detail(rng) };
    detail.segments[edge] = shared.segments[0];
    let input = Vertices::new(patch_layout(), net).unwrap();
    let (output, _) = tessellate(&input, &in_order(surface, net.len()), &detail);
    let distance = |[u, v]: [f32; 2]| match surface {
        Tri(_) => [v - u, 1.0 - v, u][edge],
        _ => [v, 1.0 - u, 1.0 - v, u][edge],
    };
    let points = output
        .read::<3>(Usage::Position)
        .unwrap()
        .into_iter()
        .zip(output.read(Usage::TexCoord).unwrap());
    let bits: BTreeSet<_> = points
        .filter(|&(_, uv)| distance(uv) < 1e-6)
        .map(|(xyz, _)| xyz.map(f32::to_bits))
        .collect();
    assert_eq!(bits.len(), patterns::segments(shared.segments[0], shared.style) + 1);
    bits
}

/// Random points whose z is a zero of either sign or not zero, since signs can leak across a patch.
fn awkward_points(rng: &mut Rng, count: usize) -> Vec<Vec3> {
    random_points(rng, count)
        .into_iter()
        .map(|point| point.with_z([point.z, 0.0, -0.0, -0.0][rng.usize(..4)]))
        .collect()
}

/// The first edge of a net of `rows`, after the net has been mirrored and turned at random.
fn turned_rect(
    rng: &mut Rng,
    (basis, degree): (Basis, Degree),
    mut rows: Vec<Vec<Vec3>>,
    shared: &Detail,
) -> BTreeSet<[u32; 3]> {
    if rng.bool() {
        rows.iter_mut().for_each(|row| row.reverse());
    }
    let turns = rng.usize(..4);
    for _ in 0..turns {
        rows = (0..rows[0].len())
            .map(|column| rows.iter().rev().map(|row| row[column]).collect())
            .collect();
    }
    let surface =
        Surface::Rect { basis, degree, width: rows[0].len() as u32, height: rows.len() as u32 };
    edge_bits(rng, surface, &rows.concat(), turns, shared)
}

#[test]
fn rectangles_meet_rectangles() {
    let rng = &mut Rng::with_seed(7);
    for (basis, degree) in bases().flat_map(|kind| [kind; 20]) {
        let d = degree.code() as usize;
        let (step, overlap) = if basis == Basis::Bezier { (d, 1) } else { (1, d) };
        let [width, above, below] = [(); 3].map(|()| d + 1 + step * rng.usize(..3));
        let rows: Vec<_> =
            (0..above + below - overlap).map(|_| awkward_points(rng, width)).collect();
        let (upper, lower) =
            (rows[..above].iter().rev().cloned().collect(), rows[above - overlap..].to_vec());
        let shared = random_detail(rng);
        let upper = turned_rect(rng, (basis, degree), upper, &shared);
        assert_eq!(upper, turned_rect(rng, (basis, degree), lower, &shared), "{basis} {degree}");
    }
}

#[test]
fn triangles_meet_triangles_and_rectangles() {
    let rng = &mut Rng::with_seed(8);
    for degree in Degree::ALL.repeat(10) {
        let d = degree.code() as usize;
        let (rows, shared) =
            ((0..=d).map(|_| awkward_points(rng, d + 1)).collect::<Vec<_>>(), random_detail(rng));
        let expected = turned_rect(rng, (Basis::Bezier, degree), rows.clone(), &shared);
        for (edge, reversed) in (0..6).map(|n| (n / 2, n % 2 == 1)) {
            let mut net = awkward_points(rng, Tri(degree).control_points());
            for k in 0..=d {
                let (row, column) = [(k, k), (d, k), (k, 0)][edge];
                net[row * (row + 1) / 2 + column] = rows[0][if reversed { d - k } else { k }];
            }
            assert_eq!(
                edge_bits(rng, Tri(degree), &net, edge, &shared),
                expected,
                "{degree} {edge}"
            );
        }
    }
}

//! A mesh and other data that are made from formulas.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec3, vec2, vec3};

use super::bury::Model;

/// A lopsided torus of `along` by `round` quads.
pub(super) fn torus(along: u32, round: u32) -> Model {
    let point = |u: f32, v: f32| {
        let (a, b) = (u * TAU + 0.3, v * TAU + 0.7);
        let tube = 0.5 + 0.15 * (3.0 * a).sin() + 0.05 * (2.0 * b + a).cos();
        let reach = 2.0 + tube * b.cos();
        vec3(reach * a.cos() + 0.4, tube * b.sin() + 0.5 * (2.0 * a).cos(), reach * a.sin() - 1.0)
    };
    let normal = |u: f32, v: f32| {
        let across = point(u, v + 1e-3) - point(u, v - 1e-3);
        across.cross(point(u + 1e-3, v) - point(u - 1e-3, v)).normalize()
    };
    let grid = (0..=along).flat_map(|i| (0..=round).map(move |j| (i, j)));
    let uvs: Vec<_> =
        grid.map(|(i, j)| vec2(i as f32 / along as f32, j as f32 / round as f32)).collect();
    let ring = round + 1;
    let quads = (0..along).flat_map(|i| (0..round).map(move |j| i * ring + j));
    Model {
        name: format!("torus {along} by {round}"),
        positions: uvs.iter().map(|uv| point(uv.x, uv.y)).collect(),
        normals: uvs.iter().map(|uv| normal(uv.x, uv.y)).collect::<Vec<Vec3>>(),
        triangles: quads
            .flat_map(|n| [[n, n + 1, n + ring], [n + 1, n + ring + 1, n + ring]])
            .collect(),
        uvs,
    }
}

pub(super) fn noise(len: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; len];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Noise, text and a smooth picture.
pub(super) fn fillers() -> Vec<Vec<u8>> {
    let text =
        (0..900).map(|n| format!("{:.4}; {:.4}; line {n},\n", (n as f32).sin(), n as f32 / 7.0));
    let pixel = |n: u32| [(n % 128 * 2) as u8, (n / 128) as u8, (n % 128 + n / 128) as u8, 255];
    vec![
        noise(20_000, 1),
        String::from_iter(text).into_bytes(),
        (0..128 * 64).flat_map(pixel).collect(),
    ]
}

//! A coarse torus for the tessellator to round off, and a height map to put ribs on it.

use std::error::Error;
use std::f64::consts::TAU;

use fvf::Vertices;
use fvf::draw::Primitive;
use fvf_files::scene::{Material, Mesh, Part, Scene};
use fvf_files::x::Document;
use glam::{DVec3, dvec3};

use super::File;

/// The quads along the tube, and round it.
const ALONG: u32 = 8;
const ROUND: u32 = 6;
const RADIUS: f64 = 0.4;

/// The model and the map.
pub(crate) fn files() -> Result<[File; 2], Box<dyn Error>> {
    let floats: Vec<f32> =
        (0..=ALONG).flat_map(|along| (0..=ROUND).flat_map(move |n| vertex(along, n))).collect();
    let vertices = Vertices::new("xyz|normal|tex1".parse()?, &floats)?;
    let primitive = Primitive::TriangleList;
    let parts = vec![Part { primitive, indices: Some(indices().into()), material: Some(0) }];
    let mesh = Mesh { name: "ring".into(), parts, ..Mesh::new(vertices, primitive) };
    let (diffuse, specular) = ([0.9, 0.65, 0.25, 1.0], [0.5; 3]);
    let brass = Material { diffuse, specular, power: 32.0, ..Material::default() };
    let scene = Scene { materials: vec![brass], ..mesh.into() };

    let mut model = Vec::new();
    Document::of_scene(&scene)?.0.write(&mut model)?;
    Ok([("ring.x", model), ("ribs.tga", ribs())])
}

/// Values have four decimals, so that the last bit of a platform's sine cannot show in the file.
fn vertex(along: u32, round: u32) -> impl Iterator<Item = f32> {
    let (u, v) = (f64::from(along) / f64::from(ALONG), f64::from(round) / f64::from(ROUND));
    let outward = dvec3((u * TAU).cos(), 0.0, (u * TAU).sin());
    let normal = (v * TAU).cos() * outward + (v * TAU).sin() * DVec3::Y;
    let values = [outward + RADIUS * normal, normal].into_iter().flat_map(|all| all.to_array());
    values.chain([u, v]).map(|value| ((value * 1e4).round() / 1e4 + 0.0) as f32)
}

/// Two triangles for each quad, clockwise from outside.
fn indices() -> Vec<u32> {
    let ring = ROUND + 1;
    let quads = (0..ALONG).flat_map(|along| (0..ROUND).map(move |round| along * ring + round));
    quads.flat_map(|first| [0, 1, ring, 1, ring + 1, ring].map(|step| first + step)).collect()
}

/// A grey TGA file of 128 × 1 pixels, with 16 waves.
fn ribs() -> Vec<u8> {
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 128, 0, 1, 0, 8, 0];
    [header.to_vec(), [10, 79, 176, 245, 245, 176, 79, 10].repeat(16)].concat()
}

//! A trefoil knot, packed as a game of 2005 might have shipped it: a header, vertices and indices.

use std::error::Error;
use std::f64::consts::TAU;
use std::path::Path;

use fvf::{Layout, Usage, Vertices};
use fvf_files::raw::{RawIndices, RawMesh, RawStream, Recipe};
use glam::{DVec3, dvec3};

use super::File;

const DATA: &str = "knot.dat";
/// Integer types only, so that the last bit of a platform's sine cannot show in the file.
const LAYOUT: &str = "position:short4n, normal:dec3n, color:d3dcolor, texcoord:ushort2n";
/// The quads along the tube, and round it.
const ALONG: u16 = 144;
const ROUND: u16 = 16;
const RADIUS: f64 = 0.16;

/// The data and its recipe.
pub(crate) fn files() -> Result<[File; 2], Box<dyn Error>> {
    let layout: Layout = LAYOUT.parse()?;
    let (vertices, indices) = (vertices(layout.clone())?, indices());
    let counts = [vertices.len(), indices.len()];

    let mut data = b"KNOT".to_vec();
    data.extend([1, counts[0], counts[1]].into_iter().flat_map(|n| (n as u32).to_le_bytes()));
    let offset = data.len();
    data.extend(vertices.into_buffers().concat());
    let index_offset = data.len();
    data.extend(indices.into_iter().flat_map(u16::to_le_bytes));

    let indices = RawIndices { offset: index_offset, count: Some(counts[1]), ..Default::default() };
    let mesh = RawMesh {
        name: "knot".into(),
        streams: vec![RawStream { offset, ..RawStream::default() }],
        count: Some(counts[0]),
        indices: Some(indices),
        ..RawMesh::new(layout)
    };
    let recipe = Recipe { file: Some(DATA.into()), ..mesh.into() };
    Ok([(DATA, data), ("knot.toml", recipe.to_toml(Path::new("")).into_bytes())])
}

/// The middle of the tube, and its first two derivatives.
fn curve(t: f64) -> [DVec3; 3] {
    // Each derivative of a sine multiplies it by its frequency and moves it on by a quarter turn.
    [0, 1, 2].map(|order| {
        let wave = |frequency: f64, quarters: i32| {
            frequency.powi(order) * (frequency * t + f64::from(order + quarters) * TAU / 4.0).sin()
        };
        let (sin, cos) = (|f| wave(f, 0), |f| wave(f, 1));
        0.27 * dvec3(sin(1.0) + 2.0 * sin(2.0), cos(1.0) - 2.0 * cos(2.0), -sin(3.0))
    })
}

fn vertices(layout: Layout) -> Result<Vertices<'static>, Box<dyn Error>> {
    let (mut positions, mut normals, mut colors, mut uvs) = (vec![], vec![], vec![], vec![]);
    for along in 0..=ALONG {
        let u = f64::from(along) / f64::from(ALONG);
        let [centre, velocity, acceleration] = curve(u * TAU);
        let side = velocity.cross(acceleration).normalize();
        let inward = side.cross(velocity).normalize();
        let hue = dvec3(0.0, 1.0 / 3.0, 2.0 / 3.0).map(|phase| ((u + phase) * TAU).cos());
        for round in 0..=ROUND {
            let v = f64::from(round) / f64::from(ROUND);
            let normal = (v * TAU).cos() * inward + (v * TAU).sin() * side;
            positions.push((centre + RADIUS * normal).as_vec3().to_array());
            normals.push(normal.as_vec3().to_array());
            colors.push((0.49 + 0.45 * hue).as_vec3().to_array());
            uvs.push([u as f32, v as f32]);
        }
    }
    let mut vertices = Vertices::zeroed(layout, positions.len());
    vertices.write(Usage::Position, &positions)?;
    vertices.write(Usage::Normal, &normals)?;
    vertices.write(Usage::Color, &colors)?;
    vertices.write(Usage::TexCoord, &uvs)?;
    Ok(vertices)
}

/// Two triangles for each quad, clockwise from outside.
fn indices() -> Vec<u16> {
    let ring = ROUND + 1;
    let quads = (0..ALONG).flat_map(|along| (0..ROUND).map(move |round| along * ring + round));
    quads.flat_map(|first| [0, 1, ring, 1, ring + 1, ring].map(|step| first + step)).collect()
}

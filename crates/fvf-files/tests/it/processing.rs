//! Fixed function against results recorded on Windows, and whole scenes through the vertex stage.

use fvf::process::Processor;
use fvf::state::State;
use fvf::{Layout, Semantic, Usage, Vertices, draw::Primitive};
use fvf_files::process::Options;
use fvf_files::scene::{Mesh, Node, Scene};
use glam::{Mat4, Vec2, vec3};
use serde_json::Value;

use crate::support::conformance::{cases, hex, numbers};

const EVERYTHING: &str =
    "positiont:float4, psize:float1, fog:float1, color0:d3dcolor, color1:d3dcolor, texcoord:float4";

#[test]
fn every_recorded_scene_agrees() {
    let (cases, to) = (cases(), EVERYTHING.parse::<Layout>().unwrap());
    assert!(cases.len() > 100);
    for case in cases {
        let processor =
            Processor::fixed_function(&case.state, case.vertices.layout(), &to).unwrap();
        let out = processor.process(&case.state, &case.vertices).unwrap().vertices;
        for (vertex, json) in case.json["vertices"].as_array().unwrap().iter().enumerate() {
            for (key, expected) in json["out"].as_object().unwrap() {
                let (found, expected) = observed(&out, vertex, key, expected);
                let agrees = |(&a, &b): (&f32, &f32)| is_within(a, b, &case.json["tolerance"]);
                assert!(
                    found.iter().zip(&expected).all(agrees),
                    "{}: {key} is {found:?}, not {expected:?}",
                    case.name
                );
            }
        }
        let corners =
            Vec::from_iter(out.read::<2>(Usage::PositionT).unwrap().into_iter().map(Vec2::from));
        for (key, is_inside) in [("covers", true), ("misses", false)] {
            for pixel in case.json[key].as_array().into_iter().flatten() {
                let pixel = Vec2::from_slice(&numbers(pixel));
                assert_eq!(strip_covers(&corners, pixel), is_inside, "{}: {pixel}", case.name);
            }
        }
    }
}

/// What was computed and what was recorded for one key. Colours are in steps of 1/255.
fn observed(
    out: &Vertices<'_>,
    vertex: usize,
    key: &str,
    expected: &Value,
) -> (Vec<f32>, Vec<f32>) {
    let attribute = |usage, index| out.attribute(Semantic::new(usage, index)).unwrap();
    let floats = |usage| (attribute(usage, 0).get(vertex).unwrap().to_vec(), numbers(expected));
    let bytes = |bytes: &[u8]| Vec::from_iter(bytes.iter().map(|&byte| f32::from(byte)));
    let color =
        bytes(attribute(Usage::Color, key.starts_with("specular").into()).bytes(vertex).unwrap());
    match key {
        "screen" | "screen_x" => floats(Usage::PositionT),
        "fog" => floats(Usage::Fog),
        "point_size" => floats(Usage::PointSize),
        "texcoord" => floats(Usage::TexCoord),
        "diffuse" | "specular" => (color, bytes(&hex(expected).to_le_bytes())),
        "diffuse_rgb" | "specular_rgb" => (color, bytes(&hex(expected).to_le_bytes()[..3])),
        "diffuse_alpha" => (vec![color[3]], numbers(expected)),
        _ => panic!("unknown key {key}"),
    }
}

fn is_within(a: f32, b: f32, tolerance: &Value) -> bool {
    match tolerance["ulps"].as_u64() {
        Some(ulps) => a == b || u64::from(a.to_bits().abs_diff(b.to_bits())) <= ulps,
        None => {
            (a - b).abs() <= numbers(tolerance.as_object().unwrap().values().next().unwrap())[0]
        }
    }
}

fn strip_covers(corners: &[Vec2], pixel: Vec2) -> bool {
    corners.windows(3).any(|t| {
        let sides = [0, 1, 2].map(|n| (t[(n + 1) % 3] - t[n]).perp_dot(pixel - t[n]));
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    })
}

fn point_at(x: f32) -> Scene<'static> {
    let vertices =
        Vertices::from_vec("xyz".parse().unwrap(), bytemuck::bytes_of(&[x, 0.0, 0.0]).into());
    Mesh::new(vertices.unwrap(), Primitive::PointList).into()
}

#[test]
fn a_frame_comes_before_the_world_matrix() {
    let mut scene = point_at(1.0);
    let node = |x| Node {
        local: Mat4::from_translation(vec3(x, 0.0, 0.0)),
        meshes: vec![0],
        ..Node::default()
    };
    scene.nodes = vec![node(10.0), node(0.0)];
    let state = State {
        world: vec![Mat4::from_scale(vec3(2.0, 1.0, 1.0)).to_cols_array_2d()],
        ..State::default()
    };
    let (to, mut options) = ("xyz".parse().unwrap(), Options::new(&state));
    options.to = Some(&to);
    let processed = scene.processed(&options).unwrap().scene;
    assert_eq!(
        Vec::from_iter(processed.meshes.iter().map(|mesh| mesh.positions()[0].x)),
        [22.0, 2.0]
    );
}

#[test]
fn a_result_that_does_not_fit_is_refused_unless_clamped() {
    let (state, to) = (State::default(), "position:short2n".parse().unwrap());
    let mut options = Options::new(&state);
    options.to = Some(&to);
    let error = point_at(3.0).processed(&options).unwrap_err();
    assert_eq!(error.to_string(), "mesh 0: vertex 0: POSITION0.x is 3, but SHORT2N holds -1 to 1");
    options.clamp = true;
    assert_eq!(point_at(3.0).processed(&options).unwrap().scene.meshes[0].positions()[0].x, 1.0);
}

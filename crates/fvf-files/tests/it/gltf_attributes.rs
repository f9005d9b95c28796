//! What becomes of each element in glTF.

use fastrand::Rng;
use fvf::ElementType::*;
use fvf::Usage::*;
use fvf::draw::Primitive;
use fvf::{Element, Layout, Method, Vertices};
use fvf_files::scene::{Handedness, Mesh, Scene};
use glam::Vec3;

use crate::support::glb::Glb;
use crate::support::scenes::{TRIANGLE, mesh, random_vertices};

fn glb(mesh: Mesh) -> Glb {
    Glb::of(&mesh.into())
}

#[test]
fn plain_elements_take_the_standard_names_with_z_mirrored() {
    let glb = glb(mesh(&[
        TRIANGLE,
        (Normal, 0, Float3, &[[0.0, 0.0, -1.0, 1.0]; 3]),
        (Color, 0, D3dColor, &[[1.0, 0.2, 0.0, 0.4]; 3]),
        (TexCoord, 0, Float16x2, &[[0.25, 3.0, 0.0, 1.0]; 3]),
    ]));
    assert_eq!(glb.names(), ["POSITION", "NORMAL", "COLOR_0", "TEXCOORD_0"]);
    assert_eq!(glb.attribute("POSITION"), [0.0, 0.0, -1.0, 0.0, 1.0, -1.0, 1.0, 0.0, -1.0]);
    assert_eq!(glb.attribute("NORMAL"), [0.0, 0.0, 1.0].repeat(3));
    assert_eq!(glb.attribute("COLOR_0"), [1.0, 0.2, 0.0, 0.4].repeat(3));
    assert_eq!(glb.attribute("TEXCOORD_0"), [0.25, 3.0].repeat(3));
    assert_eq!(glb.numbers(&glb.primitive()["indices"]), [0.0, 2.0, 1.0]);
    assert!(glb.notes.is_empty());
}

#[test]
fn what_a_standard_attribute_would_lose_travels_beside_it() {
    let glb = glb(mesh(&[
        TRIANGLE,
        (Normal, 0, Float3, &[[0.0, 0.0, -2.0, 1.0]; 3]),
        (Color, 0, Float3, &[[2.0, -1.0, 0.5, 1.0]; 3]),
        (TexCoord, 2, Float3, &[[1.0, 2.0, 3.0, 1.0]; 3]),
        (BlendWeight, 6, Float1, &[[7.0; 4]; 3]),
    ]));
    for (name, value) in [
        ("NORMAL", &[0.0, 0.0, 1.0][..]),
        ("_NORMAL_0", &[0.0, 0.0, 2.0]),
        ("COLOR_0", &[1.0, 0.0, 0.5]),
        ("_COLOR_0", &[2.0, -1.0, 0.5]),
        ("TEXCOORD_0", &[1.0, 2.0]),
        ("_TEXCOORD_2", &[1.0, 2.0, 3.0]),
        ("_BLENDWEIGHT_6", &[7.0, 0.0, 0.0]),
    ] {
        assert_eq!(glb.attribute(name), value.repeat(3), "{name}");
    }
}

#[test]
fn a_specular_colour_alone_does_not_tint_the_mesh() {
    assert_eq!(
        glb(mesh(&[TRIANGLE, (Color, 1, D3dColor, &[[0.0; 4]; 3])])).names(),
        ["POSITION", "_COLOR_1"]
    );
}

#[test]
fn the_last_of_a_repeated_semantic_is_the_one_shown() {
    let layout = Layout::packed([(TexCoord, Float2); 2]).unwrap();
    let vertices = Vertices::new(layout, &[1.0_f32, 2.0, 3.0, 4.0]).unwrap();
    let glb = glb(Mesh::new(vertices, Primitive::PointList));
    assert_eq!(glb.attribute("TEXCOORD_0"), [3.0, 4.0]);
    assert_eq!(glb.attribute("_TEXCOORD_0_HIDDEN_1"), [1.0, 2.0]);
    assert_eq!(glb.attribute("POSITION"), [0.0; 3]);
    assert_eq!(glb.notes, ["mesh 0 has no position, so every vertex is at the origin"]);
}

#[test]
fn an_element_that_stores_nothing_is_only_recorded() {
    let derived =
        |usage, ty, offset| Element { method: Method::CrossUv, ..Element::new(usage, ty, offset) };
    let elements = [
        derived(Normal, Float3, 0),
        Element::new(Position, Float3, 0),
        derived(Tangent, Float1, 12),
    ];
    let vertices = Vertices::new(Layout::new(elements).unwrap(), &[1.0_f32; 4]).unwrap();
    let glb = glb(Mesh::new(vertices, Primitive::PointList));
    assert_eq!(glb.names(), ["POSITION", "_TANGENT_0"]);
    let records = &glb.json["meshes"][0]["extras"]["fvf"]["elements"];
    assert_eq!(
        [&records[0]["method"], &records[1]["standard"], &records[2]["exact"]],
        ["CROSSUV", "POSITION", "_TANGENT_0"]
    );
}

#[test]
fn screen_positions_are_shown_upright() {
    let glb = glb(mesh(&[(PositionT, 0, Float4, &[[320.0, 240.0, 0.5, 0.25]; 3])]));
    assert_eq!(glb.attribute("POSITION")[..3], [320.0, -240.0, -0.5]);
    assert_eq!(glb.attribute("_POSITIONT_0")[..4], [320.0, 240.0, 0.5, 0.25]);
}

#[test]
fn a_normal_with_no_direction_comes_from_the_triangle() {
    let normals = [[0.0, 0.0, -1.0, 1.0], [0.0; 4], [f32::NAN; 4]];
    let glb = glb(mesh(&[TRIANGLE, (Normal, 0, Float3, &normals)]));
    assert_eq!(glb.attribute("NORMAL"), [0.0, 0.0, 1.0].repeat(3));
    assert_eq!(glb.notes.len(), 2, "{:?}", glb.notes);
}

#[test]
fn directions_in_unsigned_types_lose_their_bias() {
    for (ty, one) in [(UByte4N, 1.0), (D3dColor, 1.0), (UByte4, 255.0), (UDec3, 1023.0)] {
        let stored = [0.2, 0.5, 0.1, 0.0].map(|value| value * one);
        let normal = glb(mesh(&[TRIANGLE, (Normal, 0, ty, &[stored; 3])])).attribute("NORMAL");
        assert!(
            Vec3::from_slice(&normal).abs_diff_eq(Vec3::new(-0.6, 0.0, 0.8), 0.01),
            "{ty}: {normal:?}"
        );
    }
    let plain = glb(mesh(&[TRIANGLE, (Normal, 0, UByte4N, &[[0.0, 1.0, 0.0, 1.0]; 3])]));
    assert_eq!(plain.attribute("NORMAL")[..3], [0.0, 1.0, 0.0]);
}

#[test]
fn a_tangents_w_rebuilds_the_mirrored_binormal() {
    let normal = (Normal, 0, Float3, &[[0.0, 0.0, -1.0, 1.0]; 3][..]);
    for side in [1.0, -1.0] {
        // cross(normal, tangent) is -y, so both of these say that the binormal is side * y.
        let with_binormal = mesh(&[
            TRIANGLE,
            normal,
            (Tangent, 0, Float3, &[[1.0, 0.0, 0.0, 1.0]; 3]),
            (Binormal, 0, Float3, &[[0.0, side, 0.0, 1.0]; 3]),
        ]);
        let with_w = mesh(&[TRIANGLE, normal, (Tangent, 0, Float4, &[[1.0, 0.0, 0.0, -side]; 3])]);
        for glb in [with_binormal, with_w].map(glb) {
            let (normal, tangent) = (glb.attribute("NORMAL"), glb.attribute("TANGENT"));
            let binormal = Vec3::from_slice(&normal).cross(Vec3::from_slice(&tangent)) * tangent[3];
            assert_eq!(binormal, side * Vec3::Y);
        }
    }
}

/// Follows `docs/gltf.md` to get each element's values back.
#[test]
fn every_value_of_a_random_layout_can_be_restored() {
    let mut rng = Rng::with_seed(7);
    for round in 0..300 {
        let count = if round == 0 { 70_000 } else { rng.usize(1..4) };
        let mut scene =
            Scene::from(Mesh::new(random_vertices(&mut rng, count), Primitive::PointList));
        scene.handedness = if rng.bool() { Handedness::Left } else { Handedness::Right };
        let glb = Glb::of(&scene);
        let records = glb.json["meshes"][0]["extras"]["fvf"]["elements"].as_array().unwrap();
        let custom = glb.names().into_iter().filter(|name| name.starts_with('_'));
        let lengths = Vec::from_iter(custom.map(|name| glb.attribute(name).len()));
        assert!(lengths.iter().all(|&length| length == lengths[0]), "Blender needs one width");
        assert_eq!(records.len(), scene.meshes[0].vertices.layout().elements().len());

        for (record, (element, attribute)) in
            records.iter().zip(scene.meshes[0].vertices.attributes())
        {
            assert_eq!(record["type"], element.ty.name());
            let named = |key: &str| record[key].as_str().map(|name| glb.attribute(name));
            let values = named("exact").or(named("standard")).unwrap();
            let codes = named("non_finite");
            let is_left = scene.handedness == Handedness::Left;
            let is_spatial =
                matches!(element.semantic.usage, Position | Normal | Tangent | Binormal);
            let is_mirrored = is_left && is_spatial && record["biased"].is_null();
            let stored = element.ty.components();
            for (vertex, expected) in attribute.to_vec::<4>().into_iter().enumerate() {
                let mut value = [0.0, 0.0, 0.0, 1.0];
                let width = values.len() / count;
                value[..width].copy_from_slice(&values[vertex * width..][..width]);
                for component in 0..stored {
                    let (found, expected) = (value[component], expected[component]);
                    let code = codes
                        .as_ref()
                        .map_or(0.0, |codes| codes[vertex * codes.len() / count + component]);
                    if code == 0.0 {
                        assert_eq!(
                            if is_mirrored && component == 2 { -found } else { found },
                            expected,
                            "{record}"
                        );
                    } else {
                        let bits =
                            (code.to_bits() & 1 << 31) | 0x7f80_0000 | (code.abs() as u32 - 1);
                        assert_eq!(bits, expected.to_bits(), "{record}");
                    }
                }
            }
        }
    }
}

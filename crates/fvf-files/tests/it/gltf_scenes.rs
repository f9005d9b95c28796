//! Primitives, nodes, skins, clips and materials in glTF.

use base64::Engine;
use fastrand::Rng;
use fvf::draw::Primitive;
use fvf::{ElementType, Usage};
use fvf_files::gltf::{WriteError, write_glb, write_gltf};
use fvf_files::scene::*;
use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::glb::Glb;
use crate::support::scenes::{TRIANGLE, keys, mesh, node, random_scene, random_vertices};
use crate::support::{blender, validator};

fn points(count: usize) -> Mesh<'static> {
    let positions: Vec<_> = (0..count).map(|n| [n as f32, (n * n % 7) as f32, 1.0, 1.0]).collect();
    mesh(&[(Usage::Position, 0, ElementType::Float3, &positions)])
}

#[test]
fn each_primitive_becomes_a_list_of_whole_primitives() {
    for (primitive, mode, indices) in [
        (Primitive::PointList, 0, &[4, 3, 2, 1, 0][..]),
        (Primitive::LineList, 1, &[4, 3, 2, 1]),
        (Primitive::LineStrip, 1, &[4, 3, 3, 2, 2, 1, 1, 0]),
        (Primitive::TriangleList, 4, &[4, 2, 3]),
        (Primitive::TriangleStrip, 4, &[4, 2, 3, 3, 2, 1, 2, 0, 1]),
        (Primitive::TriangleFan, 4, &[3, 4, 2, 2, 4, 1, 1, 4, 0]),
    ] {
        let part = Part { primitive, indices: Some(vec![4, 3, 2, 1, 0].into()), material: None };
        let glb = Glb::of(&Mesh { parts: vec![part], ..points(5) }.into());
        assert_eq!(glb.primitive()["mode"], mode);
        let expected: Vec<f32> = indices.iter().map(|&index: &u8| index.into()).collect();
        assert_eq!(glb.numbers(&glb.primitive()["indices"]), expected, "{primitive}");
    }
}

#[test]
fn index_0xffff_needs_32_bits() {
    for (count, component_type) in [(0xFFFF, 5123), (0x10000, 5125), (200_001, 5125)] {
        let glb = Glb::of(&points(count).into());
        assert_eq!(glb.json["accessors"][1]["componentType"], component_type);
        let expected = (0..count / 3).flat_map(|n| [3 * n, 3 * n + 2, 3 * n + 1].map(|i| i as f32));
        assert!(expected.eq(glb.numbers(&glb.primitive()["indices"])));
    }
}

#[test]
fn a_mirrored_frame_gets_its_own_winding_of_the_same_vertices() {
    let mut scene = Scene::from(mesh(&[TRIANGLE]));
    let mirror = Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    scene.nodes = vec![node(None, mirror, &[0]), node(Some(0), mirror, &[0])];
    for (handedness, expected) in [
        (Handedness::Left, [[0.0, 1.0, 2.0], [0.0, 2.0, 1.0]]),
        (Handedness::Right, [[0.0, 2.0, 1.0], [0.0, 1.0, 2.0]]),
    ] {
        let glb = Glb::of(&Scene { handedness, ..scene.clone() });
        let [mirrored, plain] = [0, 1].map(|mesh| &glb.json["meshes"][mesh]["primitives"][0]);
        assert_eq!([mirrored, plain].map(|p| glb.numbers(&p["indices"])), expected);
        assert_eq!(mirrored["attributes"], plain["attributes"]);
    }
}

/// Six bones in two trees, one of them used twice, and a vertex that none of them moves.
fn skinned() -> Scene<'static> {
    let mut scene = Scene::from(points(6));
    let place = |n: usize| {
        let n = n as f32;
        Mat4::from_rotation_translation(Quat::from_rotation_y(n), vec3(n, 1.0, -n))
    };
    scene.nodes = (0..5_usize).map(|n| node(n.checked_sub(2), place(n), &[])).collect();
    scene.nodes.push(node(Some(0), place(5), &[0]));
    let joint = |n: usize| Joint {
        node: n % 5,
        inverse_bind: place(n + 3),
        weights: vec![(0, n as f32 + 1.0), (1 + n as u32 % 4, 0.5)],
    };
    scene.meshes[0].skin = Some(Skin { joints: (0..6).map(joint).collect() });
    let turn = keys(&[(0.0, Quat::from_rotation_x(0.3)), (1.0, Quat::from_rotation_z(1.0))]);
    let tracks = vec![
        Track { node: 0, keys: Keys::Rotation(turn) },
        Track { node: 3, keys: Keys::Matrix(keys(&[(0.0, place(1)), (1.0, place(2))])) },
    ];
    scene.clips.push(Clip { name: "turn".into(), tracks });
    scene
}

#[test]
fn a_skin_keeps_every_influence_from_the_heaviest_down() {
    let glb = Glb::of(&skinned());
    let vertex = |name: &str, vertex: usize| {
        [0, 1]
            .map(|set| glb.attribute(&format!("{name}_{set}"))[4 * vertex..][..4].to_vec())
            .concat()
    };
    assert_eq!(vertex("JOINTS", 0), [5.0, 4.0, 3.0, 2.0, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(vertex("WEIGHTS", 0), [6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0, 0.0].map(|w| w / 21.0));
    assert_eq!((vertex("JOINTS", 5)[0], vertex("WEIGHTS", 5)[0]), (6.0, 1.0));
    let spare = &glb.json["skins"][0]["joints"][6];
    assert_eq!(glb.json["nodes"][5]["children"], json!([spare]), "the node that shows the mesh");
}

#[test]
fn a_texture_is_named_only_on_meshes_with_coordinates_for_it() {
    let mut tga = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_fn(2, 1, |x, _| [200, 100, 50, 255 * x as u8].into());
    pixels.write_to(&mut tga, image::ImageFormat::Tga).unwrap();
    let mut meshes = [
        mesh(&[TRIANGLE, (Usage::TexCoord, 0, ElementType::Float2, &[[0.0; 4]; 3])]),
        mesh(&[TRIANGLE]),
    ];
    meshes.iter_mut().for_each(|mesh| mesh.parts[0].material = Some(0));
    let textures = [(TextureSlot::Diffuse, r"art\leaf.tga".to_owned())].into();
    let glb = Glb::of(&Scene {
        meshes: meshes.into(),
        materials: vec![Material { textures, ..Material::default() }],
        images: [(r"art\leaf.tga".into(), tga.into_inner().into())].into(),
        ..Scene::default()
    });

    let material = |mesh: usize| {
        &glb.json["materials"]
            [glb.json["meshes"][mesh]["primitives"][0]["material"].as_u64().unwrap() as usize]
    };
    assert_eq!(material(0)["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
    assert_eq!(material(0)["alphaMode"], "MASK");
    assert_eq!(material(1)["pbrMetallicRoughness"]["baseColorTexture"], Value::Null);
    assert_eq!(material(1)["extras"]["fvf"]["textures"], json!({ "diffuse": r"art\leaf.tga" }));
    let png = glb.view(&glb.json["images"][0]["bufferView"]);
    assert_eq!(
        image::load_from_memory_with_format(png, image::ImageFormat::Png).unwrap().into_rgba8(),
        pixels
    );
}

#[test]
fn gltf_holds_the_same_as_glb() {
    let mut scene = skinned();
    scene.nodes[0].name = "data:application/octet-stream;base64,".into();
    let mut text = Vec::new();
    write_gltf(&scene, &mut text).unwrap();
    let mut json: Value = serde_json::from_slice(&text).unwrap();
    let uri = json["buffers"][0].as_object_mut().unwrap().remove("uri").unwrap();
    let data =
        base64::prelude::BASE64_STANDARD.decode(uri.as_str().unwrap().split_once(',').unwrap().1);
    let glb = Glb::of(&scene);
    assert_eq!(json, glb.json);
    assert_eq!(data.unwrap(), *gltf::Glb::from_slice(&glb.bytes).unwrap().bin.unwrap());
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let mut rng = Rng::with_seed(1);
    let mut scenes: Vec<_> = (0..30).map(|_| random_scene(&mut rng)).collect();
    scenes.push(Mesh::new(random_vertices(&mut rng, 100_000), Primitive::TriangleStrip).into());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Vec::from_iter(scenes.iter().map(|scene| Glb::of(scene).bytes)))
    });
    assert!(one == three);
}

#[test]
fn an_index_past_the_vertices_is_refused_before_anything_is_written() {
    let mut mesh = points(3);
    mesh.parts[0].indices = Some(vec![0, 1, 3].into());
    let mut out = Vec::new();
    let error = write_glb(&mesh.into(), &mut out).unwrap_err();
    assert_eq!(error.to_string(), "part 0 of mesh 0 names vertex 3, but there are only 3");
    assert!(out.is_empty());
}

#[test]
fn a_full_disk_is_an_error() {
    let scene = points(200_000).into();
    assert!(matches!(write_glb(&scene, &mut vec![0; 1 << 21][..]), Err(WriteError::Io(_))));
    assert!(matches!(write_gltf(&scene, &mut vec![0; 1 << 21][..]), Err(WriteError::Io(_))));
}

#[test]
#[ignore = "needs gltf-validator"]
fn random_scenes_are_valid() {
    let seeded =
        (0..1500).map(|seed| (format!("seed {seed}"), random_scene(&mut Rng::with_seed(seed))));
    let fixed =
        [("empty", Scene::default()), ("0xFFFF", points(0x10002).into()), ("skinned", skinned())];
    let scenes = seeded.chain(fixed.map(|(name, scene)| (name.to_owned(), scene)));
    validator::assert_valid(&Vec::from_iter(
        scenes.map(|(name, scene)| (name, Glb::of(&scene).bytes)),
    ));
}

#[test]
#[ignore = "needs Blender"]
fn blender_shows_skins_shears_and_odd_attributes_where_the_scene_has_them() {
    let mut sheared = Scene::from(points(6));
    let shear = Mat4::from_scale(vec3(3.0, -1.0, 0.5)) * Mat4::from_rotation_z(0.6);
    let step = Mat4::from_translation(Vec3::ONE);
    sheared.nodes = vec![node(None, step * shear, &[0, 0]), node(Some(0), step, &[0])];

    let values = [[f32::NAN, 0.0, 9.0, -1.0], [0.0; 4], [0.5; 4]];
    let odd = Usage::ALL.iter().flat_map(|&usage| [0, 3].map(|index| (usage, index)));
    let odd = odd.skip(1).zip(ElementType::STORED.iter().cycle());
    let mut elements =
        Vec::from_iter(odd.map(|((usage, index), &ty)| (usage, index, ty, &values[..])));
    elements.push(TRIANGLE);

    // A second mesh, modelled in another space and unit, shares some of the bones.
    let mut shared = skinned();
    let mut second = shared.meshes[0].clone();
    let joints = &mut second.skin.as_mut().unwrap().joints;
    *joints = joints[2..5].to_vec();
    let space = step * Mat4::from_scale(Vec3::splat(-0.5));
    joints.iter_mut().for_each(|joint| joint.inverse_bind *= space);
    shared.meshes.push(second);

    let mut scaled = skinned();
    let joints = &mut scaled.meshes[0].skin.as_mut().unwrap().joints;
    for (joint, scale) in [(0, vec3(2.0, 1.0, 0.5)), (3, vec3(1.0, 1.0, -1.0))] {
        joints[joint].inverse_bind = Mat4::from_scale(scale) * joints[joint].inverse_bind;
    }

    let mut scenes = vec![skinned(), shared, scaled, sheared, mesh(&elements).into()];
    scenes.extend(Primitive::ALL.iter().map(|&p| Mesh::new(points(6).vertices, p).into()));
    blender::assert_same_positions(&Vec::from_iter(&scenes), &[0.0, 0.5, 1.0], 1e-5);
}

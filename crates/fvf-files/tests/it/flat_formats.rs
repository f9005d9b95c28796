//! OBJ and PLY, for scenes that no raw buffer gives.

use std::path::Path;

use fvf::{ElementType, Usage};
use fvf_files::scene::{Material, Scene, TextureSlot};
use fvf_files::{WriteError, obj, ply};
use glam::{Mat4, vec3};

use crate::support::scenes::{TRIANGLE, mesh, node, random_scene};

fn obj_lines(scene: &Scene, start: &str) -> Vec<String> {
    let library = obj::Library::new(scene, Path::new("a.obj"), &mut Vec::new());
    let mut text = Vec::new();
    obj::write(scene, library.as_ref(), &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    text.lines().filter(|line| line.starts_with(start)).map(String::from).collect()
}

#[test]
fn each_instance_is_placed_by_its_frames() {
    let shift = Mat4::from_translation(vec3(10.0, 0.0, 2.0));
    let nodes =
        vec![node(None, shift, &[0]), node(Some(0), Mat4::from_scale(vec3(2.0, 2.0, 2.0)), &[0])];
    let scene = Scene { nodes, ..mesh(&[TRIANGLE]).into() };
    let positions = obj_lines(&scene, "v ");
    assert_eq!([&positions[2], &positions[5]], ["v 11.0 0.0 -3.0", "v 12.0 0.0 -4.0"]);
    assert_eq!(obj_lines(&scene, "f "), ["f 1 3 2", "f 4 6 5"]);
}

#[test]
fn obj_numbers_each_kind_of_line_by_itself() {
    let values = &[[0.0, 0.0, 1.0, 1.0]; 3][..];
    let uv = (Usage::TexCoord, 0, ElementType::Float2, values);
    let normal = (Usage::Normal, 0, ElementType::Float3, values);
    let meshes =
        vec![mesh(&[TRIANGLE, normal]), mesh(&[TRIANGLE, uv]), mesh(&[TRIANGLE, uv, normal])];
    let faces = obj_lines(&Scene { meshes, ..Scene::default() }, "f ");
    assert_eq!(faces, ["f 1//1 3//3 2//2", "f 4/1 6/3 5/2", "f 7/4/4 9/6/6 8/5/5"]);
}

#[test]
fn names_stay_one_word_and_materials_stay_apart() {
    let mut scene = Scene::from(mesh(&[TRIANGLE]));
    scene.meshes[0].name = "a\nv 9 9 9 #\\".into();
    let parts = [Some(0), Some(1), None]
        .map(|material| fvf_files::scene::Part { material, ..scene.meshes[0].parts[0].clone() });
    scene.meshes[0].parts = parts.into();
    let textures = [(TextureSlot::Diffuse, r"C:\art\skin.dds".to_owned())].into();
    scene.materials =
        vec![Material { name: "red paint".into(), textures, ..Material::default() }; 2];

    assert_eq!(obj_lines(&scene, "o "), ["o a_v_9_9_9___"]);
    assert_eq!(
        obj_lines(&scene, "usemtl"),
        ["usemtl red_paint", "usemtl red_paint_1", "usemtl plain"]
    );
    let library = obj::Library::new(&scene, Path::new("a.obj"), &mut Vec::new()).unwrap();
    let [(path, text)] = &library.files[..] else { panic!("only the .mtl file") };
    assert_eq!(path, Path::new("a.mtl"));
    assert!(text.ends_with(b"\nmap_Kd skin.dds\n"));
}

/// The bytes that a PLY header promises after itself.
fn promised(header: &str) -> usize {
    let (mut count, mut bytes) = (0, 0);
    for line in header.lines() {
        match Vec::from_iter(line.split(' '))[..] {
            ["element", _, number] => count = number.parse().unwrap(),
            ["property", "uchar", _] => bytes += count,
            ["property", "float" | "int", _] => bytes += 4 * count,
            ["property", "list", ..] => bytes += (1 + 3 * 4) * count,
            _ => {}
        }
    }
    bytes
}

#[test]
fn any_scene_gives_well_formed_files() {
    let (mut rng, mut written) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..500 {
        let (scene, mut file) = (random_scene(&mut rng), Vec::new());
        if let Err(error) = ply::write(&scene, &mut file) {
            assert!(matches!(error, WriteError::NoPosition { .. }), "{error}");
            continue;
        }
        let body = file.windows(11).position(|word| word == b"end_header\n").unwrap() + 11;
        assert_eq!(promised(str::from_utf8(&file[..body]).unwrap()), file.len() - body);
        for line in obj_lines(&scene, "v") {
            assert!(
                line.split(' ').skip(1).all(|n| n.parse::<f32>().unwrap().is_finite()),
                "{line}"
            );
        }
        written += 1;
    }
    assert!(written > 50);
}

//! `.x` files that are made here.

use fvf::draw::Primitive;
use fvf::tessellate::{Basis, Degree, Surface};
use fvf::{Semantic, Usage, Vertices};
use fvf_files::scene::{Mesh, Scene, TextureSlot};
use fvf_files::x::{self, Document, Encoding, FloatSize};
use glam::{Vec3, vec3};

use crate::support::glb::Glb;

pub(crate) const TRIANGLE: &str = "3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;";
pub(crate) const IDENTITY: &str = "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;;";

/// Something of everything, a private template and an undeclared one included.
const RICH: &str = r#"xof 0303txt 0032
template Door { <01234567-89ab-cdef-0123-456789abcdef> SDWORD n; DWORD count; array STRING keys[count]; [...] }
Door front { -2; 2; "a\\b", "{"; Hinge { 1; 0.1; -1.#INF00; } }
Material red { 1.0;0.0;0.0;0.5;; 8.0; 1.0;1.0;1.0;; 0.0;0.0;0.0;; TextureFileName { "maps\\red.bmp"; } }
Frame root { FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }
  Frame bone { }
  Mesh quad { 4; 0;0;0;, 0;1;0;, 1;1;0;, 1;0;0.333333343;; 2; 3;0,1,2;, 3;0,2,3;;
    MeshNormals { 2; 0;0;-1;, 0;1;0;; 2; 3;0,0,0;, 3;1,1,1;; }
    MeshVertexColors { 1; 2; 0.5;0.25;0.0;1.0;;; }
    DeclData { 1; 14;0;6;0;; 4; 511, 511, 511, 523264; }
    MeshMaterialList { 1; 1; 0;; { red } }
    SkinWeights { "bone"; 2; 0, 2; 1.0, 1.0; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-5,1;; } } }
AnimTicksPerSecond { 10; }
AnimationSet turn { Animation { { bone } AnimationKey { 0; 2; 0;4;1,0,0,0;;, 10;4;0.70710678,0,0,0.70710678;;; } } }
"#;

fn read(body: &str) -> Scene<'static> {
    x::read(format!("xof 0303txt 0032\n{body}").as_bytes(), None).unwrap()
}

fn sample(name: &str) -> Scene<'static> {
    let path = format!("{}/tests/data/x/{name}.x", env!("CARGO_MANIFEST_DIR"));
    x::read(&std::fs::read(path).unwrap(), None).unwrap()
}

pub(crate) fn written(document: &Document, encoding: Encoding) -> Vec<u8> {
    let mut file = Vec::new();
    Document { encoding, ..document.clone() }.write(&mut file).unwrap();
    file
}

pub(crate) fn rich() -> Scene<'static> {
    x::read(RICH.as_bytes(), None).unwrap()
}

#[test]
fn files_that_trip_other_tools_give_their_listed_results() {
    let uvs = |scene: &Scene<'_>, set| {
        scene.meshes[0].vertices.read::<2>(Semantic::new(Usage::TexCoord, set))
    };
    assert_eq!(uvs(&sample("fvfdata_uv2"), 1).unwrap(), [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    let declared = sample("decldata_normal_uv");
    assert_eq!(declared.meshes[0].normals().unwrap(), [Vec3::NEG_Z; 3]);
    assert!(uvs(&declared, 0).is_ok());
    let skinned = sample("empty_skinweights");
    let joints = &skinned.meshes[0].skin.as_ref().unwrap().joints;
    assert!(
        joints
            .iter()
            .any(|joint| skinned.nodes[joint.node].name == "b" && joint.weights.is_empty())
    );
    for (name, instances) in
        [("empty_mesh", 1), ("matrix_one_semicolon", 1), ("mesh_by_reference", 2)]
    {
        let scene = sample(name);
        assert_eq!(
            (scene.meshes.len(), scene.triangle_count(), scene.instances().len()),
            (1, 1, instances),
            "{name}"
        );
    }
}

#[test]
fn a_scene_has_split_vertices_skin_and_animation() {
    let scene = rich();
    let mesh = &scene.meshes[0];
    assert_eq!(mesh.triangles(&mesh.parts[0]), [[0, 1, 2], [4, 5, 3]]);
    assert_eq!(
        mesh.normals().unwrap(),
        [Vec3::NEG_Z, Vec3::NEG_Z, Vec3::NEG_Z, Vec3::Y, Vec3::Y, Vec3::Y]
    );
    assert_eq!(
        mesh.vertices.read::<4>(Usage::Color).unwrap()[4..],
        [[1.0; 4], [0.5, 0.25, 0.0, 1.0]]
    );
    assert_eq!(mesh.vertices.read::<3>(Usage::Tangent).unwrap()[3], [0.0, 1.0, 0.0]);
    assert_eq!(scene.materials[0].textures[&TextureSlot::Diffuse], r"maps\red.bmp");
    // The stored quarter turn takes +x to −y. Both copies of the third position follow the bone.
    let posed = scene.pose_at(&scene.clips[0], 1.0).positions(scene.instances()[0]);
    assert!([2, 5].iter().all(|&n| posed[n].abs_diff_eq(vec3(1.0, -1.0, 0.0), 1e-6)), "{posed:?}");
    assert_eq!(scene.notes, ["only a conversion to .x keeps these objects: Door, Hinge"]);
}

#[test]
fn every_encoding_keeps_every_object_and_gives_one_gltf() {
    let glb = Glb::of(&rich()).bytes;
    for float_size in [FloatSize::Single, FloatSize::Double] {
        let original = Document { float_size, ..Document::parse(RICH.as_bytes()).unwrap() };
        let mut document = original.clone();
        for encoding in Encoding::ALL.into_iter().chain([Encoding::Text]) {
            let file = written(&document, encoding);
            document = Document::parse(&file).unwrap();
            assert_eq!(document.objects, original.objects, "{encoding}");
            assert!(document.templates.contains(&original.templates[0]));
            assert!(Glb::of(&x::read(&file, None).unwrap()).bytes == glb, "{encoding}");
        }
    }
}

#[test]
fn a_template_that_text_would_misread_is_refused_there() {
    for name in [".Vertices", "12", "-1.5", "two words", ""] {
        let objects = vec![x::Object::new(name, x::Values::default())];
        let error = Document { objects, ..Document::default() }.write(std::io::sink()).unwrap_err();
        assert!(matches!(error, x::WriteError::NotText { text } if text == name));
    }
}

#[test]
fn any_float_keeps_its_bits_through_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    let floats: Vec<_> = (0..40_000).map(|_| f32::from_bits(rng.u32(..))).collect();
    let mut values = x::Values::default();
    values.push_integers(&[floats.len() as u32]).push_floats(&floats);
    let document =
        Document { objects: vec![x::Object::new("FloatKeys", values)], ..Document::default() };
    assert!(
        Document::parse(&written(&document, Encoding::CompressedText)).unwrap().objects
            == document.objects
    );
}

#[test]
fn a_scene_survives_being_written() {
    let scene = rich();
    let again =
        x::read(&written(&Document::of_scene(&scene).unwrap().0, Encoding::Text), None).unwrap();
    assert_eq!((&again.nodes, &again.materials), (&scene.nodes, &scene.materials));
    assert_eq!(
        again.meshes[0].vertices.streams()[0].data,
        scene.meshes[0].vertices.streams()[0].data
    );
    assert_eq!(again.meshes[0].skin, scene.meshes[0].skin);
    assert_eq!(again.clips[0].channels()[&1].rotation, scene.clips[0].channels()[&1].rotation);
}

#[test]
fn elements_with_one_semantic_are_written_under_free_indices() {
    let layout = ["position:float3"].into_iter().chain(["fog:float1"; 17]).collect::<Vec<_>>();
    let floats = Vec::from_iter((-3..17_i8).map(f32::from));
    let vertices = Vertices::new(layout.join(",").parse().unwrap(), &floats).unwrap();
    let (document, notes) =
        Document::of_scene(&Mesh::new(vertices, Primitive::TriangleList).into()).unwrap();
    assert_eq!(notes, ["mesh 0 has more elements than .x can tell apart, so it loses 1"]);
    let again = x::read(&written(&document, Encoding::Text), None).unwrap();
    // The last of them is the one that Direct3D reads, so it keeps its index.
    for (index, value) in (0..).zip([16_u8].into_iter().chain(0..15)) {
        let fog = again.meshes[0].vertices.read(Semantic::new(Usage::Fog, index));
        assert_eq!(fog.unwrap(), [[f32::from(value)]]);
    }
}

#[test]
fn files_as_exporters_and_editors_leave_them_read_like_clean_ones() {
    let glb = |file: &[u8]| Glb::of(&x::read(file, None).unwrap()).bytes;
    let utf16 = format!("\u{feff}{RICH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (n, variant) in [
        RICH.replace('\n', "\r\n").into_bytes(),
        RICH.replace('\n', " # comment\r").into_bytes(),
        format!("\u{feff}\n{RICH}}}\0\x1a").into_bytes(),
        RICH.replace(',', ";").replace(";;", ";;;").replace("}\n", "};\n").into_bytes(),
        RICH.replace("{ red }", "{red}")
            .replace("Mesh", "MESH")
            .replace("8.0", "0.8E+1")
            .into_bytes(),
        utf16,
    ]
    .iter()
    .enumerate()
    {
        assert!(glb(variant) == glb(RICH.as_bytes()), "variant {n}");
    }
}

#[test]
fn patches_go_from_a_spiral_to_rows_and_back() {
    for (head, surface, rows) in [
        (
            "1; 3; 0;",
            Surface::rect(Basis::Bezier, Degree::Cubic),
            &[0, 1, 2, 3, 11, 12, 13, 4, 10, 15, 14, 5, 9, 8, 7, 6][..],
        ),
        ("2; 3; 0;", Surface::Tri(Degree::Cubic), &[0, 8, 1, 7, 9, 2, 6, 5, 4, 3]),
    ] {
        let (count, list) =
            (rows.len(), String::from_iter((0..rows.len()).map(|n| format!("{n},"))));
        let scene = read(&format!(
            "PatchMesh9 {{ {head} {count}; {} 1; {count}; {list} }}",
            "0;0;0;,".repeat(count)
        ));
        let again =
            x::read(&written(&Document::of_scene(&scene).unwrap().0, Encoding::Binary), None)
                .unwrap();
        for mesh in [&scene.meshes[0], &again.meshes[0]] {
            assert_eq!(
                (mesh.patches, &mesh.list(&mesh.parts[0]).to_vec()[..]),
                (Some(surface), rows)
            );
        }
    }
}

#[test]
fn an_alpha_of_zero_does_not_hide_the_model() {
    let material = "Material { 1;0.5;0.25;0;; 1; 0;0;0;; 0;0;0;; }";
    let scene = read(&format!("Mesh {{ {TRIANGLE} MeshMaterialList {{ 1; 1; 0;; {material} }} }}"));
    assert_eq!(scene.materials[0].diffuse, [1.0, 0.5, 0.25, 1.0]);
}

#[test]
fn keys_that_count_frames_play_at_thirty_a_second() {
    let clip = |last| {
        format!(
            "Frame f {{}} AnimationSet {{ Animation {{ AnimationKey {{ 4; 2; 0;16;{IDENTITY} {last};16;{IDENTITY} }} {{f}} }} }}"
        )
    };
    assert_eq!([60, 9600].map(|last| read(&clip(last)).clips[0].duration()), [2.0, 2.0]);
    assert_eq!(
        x::read(format!("xof 0303txt 0032 {}", clip(60)).as_bytes(), Some(20.0)).unwrap().clips[0]
            .duration(),
        3.0
    );
}

#[test]
fn errors_say_what_and_where() {
    let doubling =
        String::from_iter((0..40).map(|n| format!("Frame f{n} {{ {{f{0}}} {{f{0}}} }}", n + 1)));
    for (body, message) in [
        (
            "Mesh m {\n 1; 0; oops; 0;; 0; }".into(),
            r#"line 3, column 8, in Mesh "m": expected a number, found "oops""#,
        ),
        (
            "Mesh { 4000000000; }".into(),
            "a count of 4000000000 is more than the rest of the file can hold",
        ),
        (
            "\nMesh { 1; 0;0;0;; 1; 3;0,0,7;; }".into(),
            "line 3, column 1, in Mesh: there is no vertex 7; there are only 1",
        ),
        (
            format!("Mesh {{ {TRIANGLE} FVFData {{ 256; 1; 0; }} }}"),
            "in FVFData: expected 6 dwords, found 1",
        ),
        (
            format!("Mesh {{ {TRIANGLE} MeshNormals {{ 1; 0;0;1;; 1; 2;0,0;; }} }}"),
            "expected 3 corners in a face, found 2",
        ),
        ("Frame {".repeat(2000), "more than 1024 levels of nesting"),
        (doubling, "bytes once references are followed"),
    ] {
        let error =
            x::read(format!("xof 0303txt 0032\n{body}").as_bytes(), None).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(read("Frame a { {a} }").notes[0].contains("refers to itself"));
}

#[test]
fn a_damaged_file_gives_an_error_or_a_scene_that_can_be_written() {
    let (document, mut rng, mut read) =
        (Document::parse(RICH.as_bytes()).unwrap(), fastrand::Rng::with_seed(2), 0);
    for file in Encoding::ALL.map(|encoding| written(&document, encoding)) {
        for round in 0..600 {
            let (mut file, at) = (file.clone(), rng.usize(..file.len()));
            if round % 3 == 0 {
                file.truncate(at);
            } else {
                file[at] = [rng.u8(..), rng.u8(b'0'..=b'9')][round % 2];
            }
            if let Ok(scene) = x::read(&file, None) {
                read += usize::from(!Glb::of(&scene).bytes.is_empty());
            }
        }
    }
    assert!(read > 100);
}

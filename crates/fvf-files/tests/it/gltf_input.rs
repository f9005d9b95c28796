//! Reading glTF.

use base64::Engine;
use fvf::codec::Rounding;
use fvf::draw::Primitive;
use fvf::{ElementType, Layout, Semantic, Usage, Vertices};
use fvf_files::scene::{Joint, Mesh, Node, Scene, Skin};
use fvf_files::{Error, Input, gltf};
use glam::{Mat4, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::glb::Glb;

fn through_gltf(scene: &Scene<'_>) -> Scene<'static> {
    gltf::read(&Glb::of(scene).bytes, None, None).unwrap()
}

#[test]
fn any_layout_comes_back_with_its_types_and_values() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let usages = Usage::ALL
            .iter()
            .filter(|&&usage| usage == Usage::Position || rng.u8(..3) == 0)
            .collect::<Vec<_>>();
        let layout = Layout::packed(
            usages.into_iter().map(|&usage| (usage, ElementType::STORED[rng.usize(..17)])),
        )
        .unwrap();
        let bytes = (0..6 * layout.vertex_size(0)).map(|_| rng.u8(..)).collect();
        let mesh =
            Mesh::new(Vertices::from_vec(layout.clone(), bytes).unwrap(), Primitive::TriangleList);
        let again = through_gltf(&mesh.clone().into()).meshes.remove(0);
        assert_eq!(again.vertices.layout(), &layout);
        assert_eq!(again.triangles(&again.parts[0]), [[0, 1, 2], [3, 4, 5]]);
        let floats = |mesh: &Mesh<'_>| {
            mesh.vertices.repack(&layout.as_floats(), Rounding::Nearest).into_buffers()
        };
        assert!(floats(&again) == floats(&mesh), "seed {seed}: {layout}");
    }
}

#[test]
fn skins_animation_and_materials_come_back() {
    let scene = crate::x::rich();
    let again = through_gltf(&scene);
    assert_eq!(again.materials, scene.materials);
    for time in [0.0, 0.4, 1.0] {
        let [a, b] = [&scene, &again]
            .map(|scene| scene.pose_at(&scene.clips[0], time).positions(scene.instances()[0]));
        assert!(a.iter().zip(&b).all(|(a, b)| a.abs_diff_eq(*b, 1e-5)), "{a:?} {b:?}");
    }
}

/// A strip of four vertices with byte colours, a sparse change to one, and a stepped animation.
fn foreign() -> Value {
    let floats = [0.0_f32, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0];
    let bytes = [bytemuck::cast_slice(&floats), &[3, 0, 51, 255][..], &[0; 12]].concat();
    let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
    let sparse = json!({ "count": 1, "indices": { "bufferView": 0, "byteOffset": 60, "componentType": 5121 }, "values": { "bufferView": 0, "byteOffset": 48 } });
    json!({
        "asset": { "version": "2.0" }, "buffers": [{ "uri": uri }], "bufferViews": [{ "buffer": 0, "byteLength": 76 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse },
            { "bufferView": 0, "byteOffset": 60, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" },
            { "bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 4, "type": "VEC2" },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1, "TEXCOORD_0": 4 }, "mode": 5 }] }],
        "nodes": [{ "mesh": 0 }, { "children": [0], "translation": [0, 0, 3] }],
        "animations": [{ "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
                         "samplers": [{ "input": 2, "output": 3, "interpolation": "STEP" }] }],
    })
}

fn read(json: &Value) -> Result<Scene<'static>, gltf::ReadError> {
    gltf::read(json.to_string().as_bytes(), None, None)
}

#[test]
fn another_tools_file_becomes_left_handed() {
    let scene = read(&foreign()).unwrap();
    let mesh = &scene.meshes[0];
    assert_eq!(
        mesh.vertices.layout().to_string(),
        "position0:float3, color0:float4, texcoord0:float2".parse::<Layout>().unwrap().to_string()
    );
    assert_eq!(mesh.positions()[2..], [vec3(0.0, 1.0, -1.0), vec3(2.0, 2.0, -2.0)]);
    assert_eq!(mesh.vertices.read::<4>(Usage::Color).unwrap()[0][1..], [0.0, 0.2, 1.0]);
    assert_eq!(mesh.triangles(&mesh.parts[0]), [[0, 2, 1], [1, 2, 3]]);
    let place = |time| scene.pose_at(&scene.clips[0], time).world(1).w_axis.truncate();
    assert_eq!([0.9, 1.1].map(place), [vec3(0.0, 0.0, -4.0), vec3(1.0, 0.0, -4.0)]);
}

#[test]
fn a_wrong_file_names_the_object() {
    for (pointer, value, message) in [
        ("/accessors/1/count", json!(5), "accessor 1: 5 items at stride 4 do not fit in 16 bytes"),
        ("/accessors/1/count", json!(1_u64 << 60), "the file: it unpacks to more than 256 MiB"),
        ("/nodes/0/mesh", json!(4), "mesh 4: there are only 1"),
        ("/nodes/1/children", json!([1]), "node 1: it is its own ancestor"),
        ("/buffers/0/uri", json!("../../etc/passwd"), "is not in the model's folder"),
        ("/asset/version", json!("1.0"), "expected glTF 2"),
    ] {
        let mut json = foreign();
        *json.pointer_mut(pointer).unwrap() = value;
        let error = read(&json).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_file_of_a_buffer_is_not_replaced() {
    let (folder, mut json) = (tempfile::tempdir().unwrap(), foreign());
    let path = |name| folder.path().join(name);
    json["buffers"][0]["uri"] = "the%20model.bin".into();
    for name in ["model.gltf", "the model.bin", "other.bin"] {
        std::fs::write(path(name), json.to_string()).unwrap();
    }
    let mut input = Input::open(&path("model.gltf")).unwrap();
    input.prepare_for(&path("other.bin"), true).unwrap();
    let refused = input.prepare_for(&path("the model.bin"), true);
    assert!(matches!(refused, Err(Error::WouldLose { .. })));
}

#[test]
fn a_target_gets_the_normals_tangents_and_weights_that_it_needs() {
    // u grows with −x and v with y, on a face that looks along −z.
    let floats: [f32; 15] =
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    let mut mesh = Mesh::new(
        Vertices::new("xyz|tex1".parse().unwrap(), &floats).unwrap(),
        Primitive::TriangleList,
    );
    mesh.supply(&"normal:float3, tangent:ubyte4n, binormal:dec3n".parse().unwrap()).unwrap();
    let first = |mesh: &Mesh<'_>, usage| {
        Vec3::from(mesh.vertices.read(Semantic::new(usage, 0)).unwrap()[0])
    };
    assert_eq!(
        [Usage::Normal, Usage::Tangent, Usage::Binormal].map(|usage| first(&mesh, usage)),
        [Vec3::NEG_Z, vec3(0.0, 0.5, 0.5), Vec3::Y]
    );

    let mut skinned = crate::x::rich().meshes.remove(0);
    skinned.supply(&"xyzb2|lastbeta_ubyte4".parse().unwrap()).unwrap();
    assert_eq!(first(&skinned, Usage::BlendWeight), Vec3::X);
}

#[test]
fn edited_weights_reach_the_blend_elements_under_their_old_numbers() {
    let layout: Layout =
        "position:float3, blendweight:ubyte4n, blendindices:ubyte4".parse().unwrap();
    let records =
        |blends: [[u8; 8]; 3]| blends.map(|blend| [&[0; 12], &blend[..]].concat()).concat();
    let old = [[51, 204, 0, 0, 1, 0, 9, 9], [255, 0, 0, 0, 2, 0, 0, 0], [255, 0, 0, 0, 0, 0, 0, 0]];
    for order in [[0, 1, 2], [2, 0, 1]] {
        let weights = [vec![(0, 0.8), (2, 0.4)], vec![(0, 0.2)], vec![(1, 1.0), (2, 0.6)]];
        let joint = |node: usize| Joint {
            node,
            inverse_bind: Mat4::IDENTITY,
            weights: weights[node].clone(),
        };
        let vertices = Vertices::from_vec(layout.clone(), records(old)).unwrap();
        let skin = Some(Skin { joints: order.map(joint).into() });
        let mut scene = Scene::from(Mesh { skin, ..Mesh::new(vertices, Primitive::TriangleList) });
        scene.nodes.resize(3, Node::default());
        scene.numbered = true;
        let again = through_gltf(&scene).meshes.remove(0).vertices.into_buffers();
        assert_eq!(again, [records([old[0], old[1], [153, 102, 0, 0, 2, 0, 0, 0]])]);
    }
}

#[test]
fn a_primitive_without_normals_gets_those_of_its_faces() {
    let mut json = foreign();
    json["accessors"][0].as_object_mut().unwrap().remove("sparse");
    json["meshes"][0]["primitives"] = json!([
        { "attributes": { "POSITION": 0 }, "mode": 5 },
        { "attributes": { "POSITION": 0, "NORMAL": 0 }, "mode": 5 },
    ]);
    for x in [1, -1] {
        json["nodes"][0]["scale"] = json!([x, 1, 1]);
        assert_eq!(read(&json).unwrap().meshes[0].normals().unwrap()[..4], [Vec3::NEG_Z; 4]);
    }
}

#[test]
fn an_opaque_material_has_no_alpha_and_notes_name_what_changes() {
    let mut json = foreign();
    let pbr = json!({ "baseColorFactor": [1, 1, 1, 0.25], "baseColorTexture": { "index": 0, "texCoord": 1 } });
    json["materials"] = json!([{ "pbrMetallicRoughness": pbr }, { "pbrMetallicRoughness": pbr, "alphaMode": "BLEND" }]);
    (json["textures"], json["scenes"]) = (json!([{}]), json!([{}, {}]));
    let Scene { materials, notes, .. } = read(&json).unwrap();
    assert_eq!([materials[0].diffuse[3], materials[1].diffuse[3]], [1.0, 0.25]);
    assert!(
        ["TEXCOORD_1", "2 scenes"].iter().all(|word| notes.concat().contains(word)),
        "{notes:?}"
    );
}

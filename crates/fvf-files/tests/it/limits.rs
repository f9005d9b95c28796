//! Small files that stand for far more than they hold.

use fvf_files::x::{self, Encoding};
use fvf_files::{gltf, textures};
use serde_json::{Value, json};

use crate::x::{IDENTITY, TRIANGLE, written};

fn x_file(body: &str) -> Vec<u8> {
    format!("xof 0303txt 0032 {body}").into_bytes()
}

#[test]
fn references_cannot_multiply_an_x_file_without_end() {
    const GUID: &str = "<01234567-89ab-cdef-0123-456789abcdef>";
    let many = |text: &str| text.repeat(5000);
    let doubled = |last: String| {
        let frames = (0..14).map(|n| format!("Frame f{n} {{ {{f{0}}} {{f{0}}} }}", n + 1));
        format!("{} Frame f14 {{ {last} }}", String::from_iter(frames))
    };
    let (zeros, numbers) = (many("0,"), String::from_iter((0..5000).map(|n| format!("{n},"))));
    let weights = format!("\"b\"; 5000; {zeros} {zeros} {IDENTITY}");
    for body in [
        format!(
            "Frame f {{}} Animation a {{ {{f}} AnimationKey {{ 2; 5000; {} }} }} AnimationSet {{ {} }}",
            many("0; 3; 0,0,0;"),
            many("{a}")
        ),
        doubled(format!("Frame {} {{}}", many("name"))),
        doubled(many("Other {}")),
        format!(
            "SkinWeights {{ {GUID} {weights} }} Mesh {{ {TRIANGLE} {} }}",
            many(&format!("{{ {GUID} }}"))
        ),
        // Normals split one position into 5000 vertices, and a bone names it 5000 times.
        format!(
            "Mesh {{ 1; 0;0;0; 1; 5000; {zeros} MeshNormals {{ 5000; {} 1; 5000; {numbers} }} SkinWeights {{ {weights} }} }}",
            many("0;0;1;")
        ),
    ] {
        let error = x::read(&x_file(&body), None).unwrap_err().to_string();
        assert!(
            error.contains("bytes once references are followed, which is the limit"),
            "{error}"
        );
    }
}

#[test]
fn compression_cannot_multiply_an_x_file_without_end() {
    let block = [0xFF, 0xFF, 2, 0, b'C', b'K'];
    let claims = [&b"xof 0303tzip0032\0\0\0\0"[..], &block.repeat(600)].concat();
    let error = x::read(&claims, None).unwrap_err().to_string();
    assert!(error.contains("bytes once unpacked, which is the limit"), "{error}");

    let strings =
        x::Document::parse(&x_file(&format!("Other {{ {} }}", "\"a\";".repeat(1_200_000))));
    let file = written(&strings.unwrap(), Encoding::CompressedBinary);
    let error = x::read(&file, None).unwrap_err().to_string();
    assert!(error.contains("objects and strings, which is the limit"), "{error}");
}

#[test]
fn one_vertex_cannot_make_every_other_as_large_as_it_likes() {
    let write = |bones| {
        let bones = (0..bones).map(|n| format!("SkinWeights {{ \"b{n}\"; 1; 0; 1; {IDENTITY} }}"));
        let file = x_file(&format!("Mesh m {{ {TRIANGLE} {} }}", String::from_iter(bones)));
        gltf::write_glb(&x::read(&file, None).unwrap(), std::io::sink())
    };
    write(256).unwrap();
    let error = write(257).unwrap_err().to_string();
    assert_eq!(error, "a vertex of mesh \"m\" follows more than 256 bones, which is the limit");
}

#[test]
fn sharing_cannot_multiply_a_gltf_file_without_end() {
    let zeros = |count: usize, ty| json!({ "componentType": 5126, "count": count, "type": ty });
    let plain = json!({ "attributes": { "POSITION": 0 } });
    let far = json!({ "fvf": { "handedness": "left", "strides": [], "elements": [{
        "stream": 0, "offset": 65000, "type": "FLOAT3", "method": "DEFAULT",
        "usage": "POSITION", "usage_index": 0, "standard": "POSITION",
    }] } });
    let empty = Value::from_iter((0..300).map(|n| (format!("_A{n}"), 1)));
    let skinned = Value::from_iter((0..500).map(|skin| json!({ "mesh": 0, "skin": skin })));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.bin"), vec![0; 1 << 20]).unwrap();
    for mut file in [
        json!({ "accessors": [zeros(10_000, "VEC3")], "meshes": [{ "primitives": [plain], "extras": far }] }),
        json!({
            "accessors": [zeros(100_000, "VEC3"), zeros(0, "VEC3")],
            "meshes": [{ "primitives": [{ "attributes": empty }, plain] }],
        }),
        json!({
            "accessors": [zeros(1, "VEC3"), zeros(20_000_000, "SCALAR")],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 6 }] }],
        }),
        json!({
            "accessors": [zeros(0, "VEC3")], "meshes": [{ "primitives": vec![&plain; 500] }],
            "skins": vec![json!({ "joints": [0] }); 500], "nodes": skinned,
        }),
        json!({
            "images": [{ "uri": "n".repeat(100_000) }], "textures": [{ "source": 0 }],
            "materials": vec![json!({ "normalTexture": { "index": 0 } }); 5000],
        }),
        json!({
            "buffers": vec![json!({ "uri": "a.bin" }); 100],
            "accessors": [zeros(100_000_000, "VEC3")], "meshes": [{ "primitives": [plain] }],
        }),
    ] {
        file["asset"] = json!({ "version": "2.0" });
        let result = gltf::read(file.to_string().as_bytes(), Some(folder.path()), None);
        let error = result.map(drop).unwrap_err().to_string();
        assert_eq!(error, "the file: it unpacks to more than 256 MiB plus 64 times its size");
    }
}

#[test]
fn an_image_of_any_format_is_refused_by_the_size_in_its_header() {
    // A run-length TGA of grey pixels.
    let header = [0, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 32, 8, 0];
    let error = textures::decode(&header).unwrap_err().to_string();
    assert_eq!(error, "it has 16384 × 8192 pixels, but the limit is 67108864 in all");
}

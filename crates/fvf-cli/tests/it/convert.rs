//! `fvf convert` for one file.

use std::process::Command;

use crate::support::{Folder, corpus, floats, in_workspace, quad};

const LAYOUT: &str = "position:float3,normal:float3,color:d3dcolor,texcoord:float2,tangent:float3";

/// A red triangle at z = 1 that faces the origin: clockwise from there, with normals along −z.
fn triangle() -> Folder {
    let vertex = |x, y| {
        let rest = floats(&[x, y / 4.0, 1.0, 0.0, 0.0]);
        [floats(&[x, y, 1.0, 0.0, 0.0, -1.0]), vec![0, 0, 255, 128], rest].concat()
    };
    let folder = Folder::new();
    folder.write("a.vb", [vertex(0.0, 0.0), vertex(0.0, 1.0), vertex(1.0, 0.0)].concat());
    folder
}

#[test]
fn obj_is_mirrored_rewound_and_says_what_it_left_out() {
    let folder = triangle();
    let (out, err) = folder.line(&format!("convert a.vb --layout {LAYOUT} -o a.OBJ"), 0);
    let expected = "# written by fvf\no mesh0\n\
        v 0.0 0.0 -1.0 1.0 0.0 0.0\nv 0.0 1.0 -1.0 1.0 0.0 0.0\nv 1.0 0.0 -1.0 1.0 0.0 0.0\n\
        vt 0.0 1.0\nvt 0.0 0.75\nvt 1.0 1.0\n\
        vn 0.0 0.0 1.0\nvn 0.0 0.0 1.0\nvn 0.0 0.0 1.0\n\
        f 1/1/1 3/3/3 2/2/2\n";
    assert_eq!(folder.text("a.OBJ"), expected);
    assert!(out.is_empty() && err.ends_with(": TANGENT0, COLOR0.w\n"), "{err}");
}

#[test]
fn ply_is_mirrored_rewound_and_says_what_it_left_out() {
    let folder = triangle();
    let (_, err) = folder.line(&format!("convert a.vb --layout {LAYOUT} -o a.ply"), 0);
    let property = |ty, names: &str| -> String {
        names.split(' ').map(|name| format!("property {ty} {name}\n")).collect()
    };
    let header = format!(
        "ply\nformat binary_little_endian 1.0\ncomment written by fvf\nelement vertex 3\n{}{}\
         element face 1\nproperty list uchar int vertex_indices\nend_header\n",
        property("float", "x y z nx ny nz s t"),
        property("uchar", "red green blue alpha")
    );
    let vertex =
        |x, y, t| [floats(&[x, y, -1.0, 0.0, 0.0, 1.0, x, t]), vec![255, 0, 0, 128]].concat();
    let vertices = [vertex(0.0, 0.0, 1.0), vertex(0.0, 1.0, 0.75), vertex(1.0, 0.0, 1.0)];
    let face = vec![3, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0];
    assert_eq!(folder.read("a.ply"), [header.into_bytes(), vertices.concat(), face].concat());
    assert!(err.ends_with(": TANGENT0\n"), "{err}");
}

#[test]
fn gltf_is_mirrored_unless_the_source_is_right_handed() {
    let folder = triangle();
    for (option, z) in [("", -1.0), ("--right-handed", 1.0)] {
        let (_, err) =
            folder.line(&format!("convert a.vb --layout {LAYOUT} {option} -o a.gltf"), 0);
        let json: serde_json::Value = serde_json::from_slice(&folder.read("a.gltf")).unwrap();
        let position = json["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64();
        assert_eq!(json["accessors"][position.unwrap() as usize]["max"][2].as_f64(), Some(z));
        assert_eq!(err, "");
    }
}

#[test]
fn bin_keeps_the_bytes_and_the_stride_unless_given_a_layout() {
    let folder = Folder::new();
    folder.write("a.dat", floats(&[9.0, 1.0, 2.0, 3.0, 8.0, 4.0, 5.0, 6.0]));
    let line = "convert a.dat --layout xyz --offset 4 --stride 16 -o a.bin";
    folder.line(line, 0);
    assert_eq!(folder.read("a.bin"), floats(&[1.0, 2.0, 3.0, 8.0, 4.0, 5.0, 6.0, 0.0]));
    folder.line(&format!("{line} --to xyz"), 0);
    assert_eq!(folder.read("a.bin"), floats(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
}

#[test]
fn what_cannot_be_written_is_refused() {
    let folder = Folder::new();
    folder.write("a.vb", quad());
    folder.refuses("convert a.vb --layout xyz -o a.fbx", 2, &["a.fbx", ".glb"]);
    folder.refuses("convert a.vb --layout xyz --to xyz -o a.glb", 2, &["--to"]);
    folder.refuses("convert a.vb --layout xyz --format obj -o a.glb", 2, &["--format"]);
    folder.refuses("convert a.vb --layout normal:float3 -o a.obj", 1, &["no POSITION"]);
    folder.refuses("convert a.vb --layout xyz -o gone/a.glb", 1, &["cannot write gone/a.glb"]);
    assert_eq!(folder.list(""), ["a.vb"]);
}

#[test]
fn the_sample_converts_without_a_word() {
    let (folder, sample) = (Folder::new(), in_workspace("samples/knot.toml"));
    let said = folder.run(&["convert", sample.to_str().unwrap(), "-o", "knot.glb"], 0);
    assert_eq!(said, Default::default());
    assert!(folder.read("knot.glb").starts_with(b"glTF"));
}

#[test]
#[ignore = "needs the corpus and assimp"]
fn assimp_finds_the_same_model_in_every_format() {
    let folder = Folder::new();
    folder.write("tiger.sdkmesh", corpus("dxsdk-legacy/tiger.sdkmesh"));
    folder.write("tiger.bmp", corpus("dxsdk-legacy/tiger.bmp"));
    let reports = ["a.glb", "a.obj", "a.ply"].map(|name| {
        folder.line(&format!("convert tiger.sdkmesh -o {name}"), 0);
        let output = Command::new("assimp").arg("info").arg(folder.path(name)).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let wanted = ["Faces:", "Minimum point", "Maximum point"];
        wanted.map(|start| text.lines().find(|line| line.starts_with(start)).unwrap().to_owned())
    });
    assert_eq!([&reports[1], &reports[2]], [&reports[0]; 2]);
    assert!(folder.text("a.mtl").contains("map_Kd a.obj.0.png\n"));
    assert!(folder.read("a.obj.0.png").starts_with(b"\x89PNG"));
}

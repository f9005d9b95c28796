//! The command with `.x` files.

use serde_json::json;

use crate::support::{Folder, in_workspace};

/// A quad in a frame that moves it by 5 along z, and an object of no known template.
const MODEL: &str = "xof 0303txt 0032
Door front { 2; \"oak\"; }
Frame f { FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1;; }
  Mesh { 4; 0;0;0;, 0;1;0;, 1;1;0;, 1;0;0.1;; 1; 4;0,1,2,3;; } }";

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 0.1]];

#[test]
fn every_encoding_keeps_the_vertices_and_the_unknown_object() {
    let folder = Folder::new();
    folder.write("a.x", MODEL);
    for encoding in ["txt", "bin", "tzip", "bzip"] {
        assert_eq!(folder.line(&format!("convert a.x --encoding {encoding} -o b.x"), 0).1, "");
        assert_eq!(folder.read("b.x")[8..16], *format!("{encoding:4}0032").as_bytes());
        folder.line("convert b.x -o b.bin", 0);
        assert_eq!(folder.rows("b.bin"), CORNERS);
        folder.line("convert b.x --encoding txt -o c.x", 0);
        assert!(
            folder.text("c.x").contains("Door front") && folder.text("c.x").contains("\"oak\"")
        );
    }
}

#[test]
fn a_model_comes_back_from_gltf_in_its_place() {
    let folder = Folder::new();
    let (_, notes) = folder.write("a.x", MODEL).line("convert a.x -o a.glb", 0);
    assert!(notes.contains("only a conversion to .x keeps these objects: Door"), "{notes}");
    folder.line("convert a.glb -o b.x", 0);
    folder.line("process b.x --to xyz -o b.bin --index-output b.ib", 0);
    assert_eq!(folder.rows("b.bin"), CORNERS.map(|[x, y, z]| [x, y, z + 5.0]));
    assert_eq!(folder.read("b.ib"), crate::support::shorts(&[0, 1, 2, 0, 2, 3]));
}

#[test]
fn a_patch_mesh_is_listed_as_patches_and_converts_at_eight_segments() {
    let patch = "PatchMesh9 { 1; 1; 0; 4; 0;0;0;, 1;0;0;, 1;1;0;, 0;1;0;; 1; 4; 0,1,2,3;; }";
    let folder = Folder::new();
    folder.write("a.x", format!("xof 0303txt 0032\n{patch}")).line("convert a.x -o a.glb", 0);
    let part = json!({"primitive": "rect-patches", "count": 1, "material": null});
    assert_eq!(folder.json("info a.x", 0)["meshes"][0]["parts"], json!([part]));
    assert_eq!(folder.json("info a.glb", 0)["triangles"], 2 * 8 * 8);
}

#[test]
fn an_error_gives_its_line() {
    let folder = Folder::new();
    folder.write("a.x", MODEL.replace("0,1,2,3;;", "0,1,two,3;;"));
    folder.refuses("convert a.x -o a.glb", 1, &["a.x", "line 4", "two"]);
    folder.refuses("convert a.x --encoding bin -o a.glb", 2, &["--encoding"]);
}

/// A triangle with a texture, bound to two bones, of which one has keys at frames 0, 1 and 2.
const SKINNED: &str = "xof 0303txt 0032
Frame a {} Frame b {}
Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
  MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { \"ribs.tga\"; } } }
  SkinWeights { \"a\"; 2; 0,1; 0.5,0.25; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }
  SkinWeights { \"b\"; 3; 0,1,2; 0.5,0.75,1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; } }
AnimationSet go { Animation { { a } AnimationKey { 2; 3; 0;3;0,0,0;;, 1;3;1,0,0;;, 2;3;4,0,0;;; } } }";

#[test]
fn a_texture_goes_beside_the_output_under_its_own_name_if_that_is_free() {
    let (folder, texture) =
        (Folder::new(), std::fs::read(in_workspace("samples/ribs.tga")).unwrap());
    folder.write("in/a.x", SKINNED).write("in/ribs.tga", &texture).write("taken/ribs.tga", "mine");
    for output in ["b.x", "in/b.x", "taken/b.x"] {
        folder.line(&format!("convert in/a.x --ticks-per-second 30 -o {output}"), 0);
    }
    assert!(folder.text("b.x").contains("\"ribs.tga\"") && folder.read("ribs.tga") == texture);
    assert_eq!(folder.list("in"), ["a.x", "b.x", "ribs.tga"]);
    assert!(
        folder.text("taken/b.x").contains("\"b.x.0.png\"")
            && folder.text("taken/ribs.tga") == "mine"
    );
}

#[test]
fn keys_come_back_from_gltf_at_the_rate_asked_for() {
    let folder = Folder::new();
    folder.write("a.x", SKINNED).line("convert a.x -o a.glb", 0);
    folder.line("convert a.glb --ticks-per-second 30 -o b.x", 0);
    let text = folder.text("b.x").replace(|c: char| c.is_whitespace(), "");
    assert!(text.contains("AnimTicksPerSecond{30;}") && text.contains("2;3;4.0"), "{text}");
}

#[test]
fn a_skin_becomes_weights_that_sum_to_one() {
    let folder = Folder::new();
    folder.write("a.x", SKINNED).line("convert a.x --to blendweight:float1 -o a.bin", 0);
    assert_eq!(folder.rows("a.bin"), [[0.5], [0.25], [0.0]]);
    folder.line("convert a.x --to blendweight:ubyte4n,blendindices:ubyte4 -o a.bin", 0);
    let sums = folder
        .read("a.bin")
        .chunks(8)
        .map(|v| v[..4].iter().map(|&w| u32::from(w)).sum())
        .collect::<Vec<u32>>();
    assert_eq!(sums, [255; 3]);

    let third =
        "SkinWeights { \"c\"; 1; 0; 1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; } SkinWeights { \"a\"";
    folder.write("b.x", SKINNED.replace("SkinWeights { \"a\"", third) + " Frame c {}");
    folder.refuses("convert b.x --to xyzb1 -o b.bin", 1, &["has 3 bones", "LASTBETA_UBYTE4"]);
}

#[test]
fn a_copy_brings_its_textures() {
    let (folder, texture) =
        (Folder::new(), std::fs::read(in_workspace("samples/ribs.tga")).unwrap());
    folder
        .write("in/a.x", SKINNED)
        .write("maps/ribs.tga", &texture)
        .write("taken/ribs.tga", "mine");
    folder.line("convert in/a.x --textures maps -o b.x", 0);
    assert_eq!(folder.read("ribs.tga"), texture);
    let (_, notes) = folder.line("convert in/a.x --textures maps -o taken/b.x", 0);
    assert!(notes.contains("is not copied") && folder.text("taken/ribs.tga") == "mine");
}

#[test]
fn the_first_of_many_models_keeps_a_texture_name() {
    let (folder, mut texture) =
        (Folder::new(), std::fs::read(in_workspace("samples/ribs.tga")).unwrap());
    for n in 0..8 {
        texture[100] = n;
        folder.write(&format!("{n}/m{n}.x"), SKINNED).write(&format!("{n}/ribs.tga"), &texture);
    }
    folder.line("convert 0 1 2 3 4 5 6 7 --ticks-per-second 30 --format x -o out", 0);
    assert_eq!(folder.read("out/ribs.tga")[100], 0);
    assert!((1..8).all(|n| folder.text(&format!("out/m{n}.x")).contains(&format!("m{n}.x.0.png"))));
}

#[test]
fn notes_name_what_a_bare_buffer_loses() {
    let folder = Folder::new();
    folder.write("a.x", SKINNED).write("b.x", MODEL);
    for (line, note) in [
        ("b.x -o b.bin", "left out of the .bin file: the frames"),
        ("a.x -o a.csv", "left out of the .csv file: bones, animation, materials"),
        ("a.x --to blendindices:ubyte4 -o a.bin", "2 vertices of mesh \"\" have more bones"),
    ] {
        let (_, notes) = folder.line(&format!("convert {line}"), 0);
        assert!(notes.contains(note), "{notes}");
    }
}

//! The command with `.x` files.

use serde_json::json;

use crate::support::Folder;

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

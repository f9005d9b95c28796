//! `fvf process` with fixed function.

use crate::support::{Folder, floats};

/// Two vertices that face the eye, of which the second is to the right of the frustum.
fn folder(state: &str) -> Folder {
    let vertices = [[0.5, -0.5, 0.25, 0.0, 0.0, -1.0], [2.0, 0.0, 0.5, 0.0, 0.0, -1.0]];
    let folder = Folder::new();
    folder.write("a.vb", floats(vertices.as_flattened())).write("state", state);
    folder
}

/// Writes `a.bin`, and returns the notes.
fn process(folder: &Folder, to: &str) -> String {
    folder.line(&format!("process a.vb --layout xyz|normal --state state --to {to} -o a.bin"), 0).1
}

#[test]
fn each_kind_of_position_gets_its_space() {
    let folder = folder(
        "world = [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1]\nprojection = [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,2]",
    );
    process(&folder, "xyz");
    assert_eq!(folder.rows("a.bin")[0], [0.5, 0.5, 0.25]);
    process(&folder, "xyzw");
    assert_eq!(folder.rows("a.bin")[0], [0.5, 0.5, 0.25, 2.0]);
    process(&folder, "xyzrhw");
    assert_eq!(folder.rows("a.bin"), [[400.0, 180.0, 0.125, 0.5], [640.0, 120.0, 0.25, 0.5]]);
}

#[test]
fn a_light_follows_the_cosine() {
    // The light meets the normal at a cosine of 4/5.
    let folder = folder(
        r#"{"material": {"diffuse": [1, 0.5, 0]},
            "lights": [{"type": "DIRECTIONAL", "direction": [3, 0, 4], "diffuse": [1, 1, 1]}]}"#,
    );
    assert_eq!(process(&folder, "diffuse"), "");
    assert_eq!(folder.read("a.bin"), [0, 102, 204, 255].repeat(2));
    let (_, notes) = folder.line("process a.vb --layout xyz --state state -o a.bin", 0);
    assert!(notes.contains("has no normals"), "{notes}");
}

#[test]
fn a_state_that_leaves_the_mesh_dark_gets_a_note() {
    for state in ["", "[[lights]]\ntype = 'POINT'\ndiffuse = [1, 1, 1]"] {
        assert!(process(&folder(state), "diffuse").contains("no light reaches it"));
    }
    assert_eq!(process(&folder("LIGHTING = false"), "diffuse"), "");
}

#[test]
fn clipping_leaves_outside_vertices_in_clip_space_and_writes_their_flags() {
    let folder = folder("CLIPPING = true");
    assert!(process(&folder, "xyzrhw").contains("1 of 2 vertices are outside"));
    assert_eq!(folder.rows("a.bin"), [[480.0, 360.0, 0.25, 1.0], [2.0, 0.0, 0.5, 1.0]]);
    assert_eq!(folder.read("a.bin.clip"), [0, 0, 0, 0, 2, 0, 0, 0]);
}

#[test]
fn a_bad_state_or_a_value_that_does_not_fit_writes_nothing() {
    let folder = folder("LIGHTNG = false");
    let line = "process a.vb --layout xyz|normal -o a.bin";
    folder.refuses(&format!("{line} --state state"), 1, &["LIGHTNG", "`LIGHTING`"]);
    folder.refuses(&format!("{line} --to position:short4n"), 1, &["vertex 1", "SHORT4N"]);
    assert_eq!(folder.list(""), ["a.vb", "state"]);
}

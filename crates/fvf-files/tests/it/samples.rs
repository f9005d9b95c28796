//! The files of `samples/`.

#[path = "../../examples/samples/knot.rs"]
mod knot;

use fvf_files::Input;

use crate::support::workspace;

#[test]
fn they_are_what_their_generator_writes() {
    for (name, bytes) in knot::files().unwrap() {
        let committed = std::fs::read(workspace().join("samples").join(name)).unwrap();
        assert!(committed == bytes, "{name} is stale: run `cargo run --example samples`");
    }
}

#[test]
fn the_knot_faces_the_way_of_its_normals() {
    let input = Input::open(&workspace().join("samples/knot.toml")).unwrap();
    let mesh = &input.scene().unwrap().meshes[0];
    for (stored, of_faces) in mesh.normals().unwrap().into_iter().zip(mesh.smooth_normals()) {
        assert!(stored.dot(of_faces) > 0.9);
    }
}

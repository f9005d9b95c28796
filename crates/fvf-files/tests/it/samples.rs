//! The files of `samples/`.

#[path = "../../examples/samples/knot.rs"]
mod knot;
#[path = "../../examples/samples/ring.rs"]
mod ring;

use fvf_files::Input;

use crate::support::workspace;

type File = (&'static str, Vec<u8>);

#[test]
fn they_are_what_their_generator_writes() {
    for (name, bytes) in [knot::files().unwrap(), ring::files().unwrap()].concat() {
        let committed = std::fs::read(workspace().join("samples").join(name)).unwrap();
        assert!(committed == bytes, "{name} is stale: run `cargo run --example samples`");
    }
}

#[test]
fn they_face_the_way_of_their_normals() {
    for name in ["samples/knot.toml", "samples/ring.x"] {
        let input = Input::open(&workspace().join(name)).unwrap();
        let mesh = &input.scene().unwrap().meshes[0];
        for (stored, of_faces) in mesh.normals().unwrap().into_iter().zip(mesh.smooth_normals()) {
            assert!(stored.dot(of_faces) > 0.8);
        }
    }
}

//! What the fuzz targets do with whatever they have read.

use std::fmt::Display;
use std::io;

use fvf::Layout;
use fvf::binding::{Language, generate};
use fvf_files::scene::Scene;
use fvf_files::{gltf, ply, x};

/// Keeps all work on the calling thread, so that an input always has the same coverage.
pub fn stay_on_this_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// The value, or else nothing once the error has been put into words.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// A layout must read back from its own text, and have every other form or an error.
pub fn use_layout(layout: &Layout) {
    if !layout.elements().is_empty() {
        assert_eq!(layout.to_string().parse().as_ref(), Ok(layout));
    }
    assert_eq!(Layout::from_raw(layout.to_raw()).as_ref(), Ok(layout));
    _ = (layout.fvf(), layout.d3dx_fvf(), layout.as_floats());
    accepted(generate(layout, Language::ALL[layout.vertex_size(0) % Language::ALL.len()]));
}

/// A scene must be consistent, and what is written from it must be readable.
pub fn use_scene(scene: &Scene<'_>) {
    scene.check().unwrap();
    // A small file may rightly stand for a large scene, which would only slow the search.
    if scene.vertex_count().max(scene.triangle_count()).max(scene.nodes.len()) > 20_000 {
        return;
    }
    if let Some(scene) = accepted(scene.without_patches()) {
        let mut glb = Vec::new();
        if accepted(gltf::write_glb(&scene, &mut glb)).is_some() {
            gltf::read(&glb, None, None).unwrap();
        }
        accepted(ply::write(&scene, io::sink()));
    }
    if let Some((document, _)) = accepted(x::Document::of_scene(scene)) {
        let mut file = Vec::new();
        if accepted(x::Document { encoding: x::Encoding::Binary, ..document }.write(&mut file))
            .is_some()
        {
            x::read(&file, None).unwrap();
        }
    }
}

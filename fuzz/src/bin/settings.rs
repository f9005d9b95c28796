//! Recipes and states, each applied to the sample knot.
#![no_main]

use std::path::Path;

use fvf::Vertices;
use fvf::draw::Primitive;
use fvf_files::Input;
use fvf_files::process::Options;
use fvf_files::raw::Recipe;
use fvf_files::scene::{Mesh, Scene};
use fvf_files::state::Settings;
use fvf_fuzz::{accepted, stay_on_this_thread};

const KNOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/knot.dat");
const LAYOUT: &str = "xyzb4 | lastbeta_ubyte4 | normal | psize | diffuse | specular | tex2";

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    if let Some(recipe) = accepted(Recipe::from_toml(&text, Path::new(""))) {
        use_recipe(recipe);
    }
    if let Some(settings) = accepted(Settings::from_text(&text, None)) {
        let data = &include_bytes!("../../../samples/knot.dat")[..3 * 68];
        let vertices = Vertices::new(LAYOUT.parse().unwrap(), data).unwrap();
        let scene = Scene::from(Mesh::new(vertices, Primitive::TriangleList));
        accepted(scene.processed(&Options::new(&settings.state)));
    }
});

fn use_recipe(mut recipe: Recipe) {
    Recipe::from_toml(&recipe.to_toml(Path::new("")), Path::new("")).unwrap();
    // No file that the input names is ever opened.
    recipe.file = None;
    for mesh in &mut recipe.meshes {
        mesh.file = None;
        mesh.streams.iter_mut().for_each(|stream| stream.file = None);
        mesh.indices.iter_mut().for_each(|indices| indices.file = None);
    }
    if let Some(input) = accepted(Input::with_recipe(KNOT.as_ref(), recipe)) {
        input.scene().unwrap().check().unwrap();
    }
}

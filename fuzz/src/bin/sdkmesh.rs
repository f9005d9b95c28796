//! An `.sdkmesh` file, and the `.sdkmesh_anim` file that follows the word `ANIM` in it.
#![no_main]

use fvf_files::sdkmesh;
use fvf_fuzz::{accepted, stay_on_this_thread, use_scene};

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |bytes: &[u8]| {
    let Some(mut scene) = accepted(sdkmesh::read(bytes)) else { return };
    if let Some(at) = bytes.windows(4).rposition(|word| word == b"ANIM") {
        accepted(sdkmesh::read_animation(&mut scene, "clip", &bytes[at + 4..]));
    }
    use_scene(&scene);
});

//! `.glb` and `.gltf` files.
#![no_main]

use fvf_files::gltf;
use fvf_fuzz::{accepted, stay_on_this_thread, use_scene};

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |bytes: &[u8]| {
    if let Some(scene) = accepted(gltf::read(bytes, None, None)) {
        use_scene(&scene);
    }
});

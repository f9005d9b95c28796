//! `.x` files in every encoding, as a document and as a scene.
#![no_main]

use fvf_files::x::{self, Document, Encoding};
use fvf_fuzz::{accepted, stay_on_this_thread, use_scene};

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |bytes: &[u8]| {
    let Some(mut document) = accepted(Document::parse(bytes)) else { return };
    // Compression is slow and blind to the content, so few inputs get it.
    document.encoding = match bytes.len() % 16 {
        0 => Encoding::CompressedText,
        1 => Encoding::CompressedBinary,
        2..10 => Encoding::Text,
        _ => Encoding::Binary,
    };
    let mut file = Vec::new();
    if accepted(document.write(&mut file)).is_some() {
        Document::parse(&file).unwrap();
    }
    if let Some(scene) = accepted(x::read(bytes, None)) {
        use_scene(&scene);
    }
});

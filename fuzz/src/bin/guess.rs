//! Any bytes, searched for meshes. The first eight choose the hints.
#![no_main]

use fvf::draw::{IndexType, Primitive};
use fvf_files::guess::{self, Hints};
use fvf_files::scene::Scene;
use fvf_fuzz::{accepted, stay_on_this_thread};

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |bytes: &[u8]| {
    let Some((&[given, numbers @ ..], bytes)) = bytes.split_first_chunk::<8>() else { return };
    let hint = |n: usize| (given >> n & 1 == 1).then_some(usize::from(numbers[n]));
    // The largest byte stands for the largest number.
    let size = |n| hint(n).map(|number| if number == 255 { usize::MAX } else { number });
    let layouts = ["xyz", "xyz | normal | tex1", "color:d3dcolor, position:short4n"];
    let hints = Hints {
        offset: size(0),
        stride: size(1),
        count: size(2),
        index_offset: size(3),
        index_count: size(4),
        layout: hint(5).map(|n| layouts[n % layouts.len()].parse().unwrap()),
        primitive: hint(6).map(|n| Primitive::ALL[n % Primitive::ALL.len()]),
        index_type: hint(6).map(|n| if n < 128 { IndexType::U16 } else { IndexType::U32 }),
        base_vertex: hint(5).map_or(0, |n| n as i32 / 64 - 1),
    };
    let index_bytes = (given >= 128).then_some(&bytes[bytes.len() / 2..]);
    let Some(found) = accepted(guess::search(bytes, index_bytes, &hints)) else { return };
    for candidate in &found.candidates {
        Scene::from(candidate.mesh(bytes, index_bytes).unwrap()).check().unwrap();
    }
});

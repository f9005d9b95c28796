//! `fvf info`, `dump` and `process` with a vertex shader.

use serde_json::json;

use crate::support::{Folder, floats, shorts};

const TEXT: &str = "vs_1_1\ndcl_position v0\nmad oPos, v0, c2.x, c2.y\n";

/// [`TEXT`], assembled by the token layout of the driver documentation.
const TOKENS: [u32; 10] = [
    0xFFFE_0101,
    0x0000_001F,
    0x8000_0000,
    0x900F_0000,
    0x0000_0004,
    0xC00F_0000,
    0x90E4_0000,
    0xA000_0002,
    0xA055_0002,
    0x0000_FFFF,
];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.vso", TOKENS.map(u32::to_le_bytes).as_flattened()).write("a.vsh", TEXT);
    folder
}

#[test]
fn dump_disassembles() {
    assert_eq!(folder().line("dump a.vso", 0).0, TEXT);
}

#[test]
fn info_lists_what_goes_in_and_out() {
    let info = folder().json("info a.vso", 0);
    let port = |register| json!([{"register": register, "mask": "xyzw", "usage": "POSITION", "usage_index": 0}]);
    assert_eq!([&info["version"], &info["reads"]], [&json!("vs_1_1"), &json!(["c2"])]);
    assert_eq!([&info["inputs"], &info["outputs"]], [&port("v0"), &port("oPos")]);
}

#[test]
fn bytecode_and_assembly_unpack_positions() {
    let folder = folder();
    folder.write("a.vb", shorts(&[2, 4, -6_i16 as u16, 0]));
    folder.write("a.json", r#"{"constants": {"c2": [0.5, 10, 0, 0]}}"#);
    for shader in ["a.vso", "a.vsh"] {
        let options = format!("--layout position:short4 --shader {shader} --state a.json --to xyz");
        folder.line(&format!("process a.vb {options} -o a.bin"), 0);
        assert_eq!(folder.rows("a.bin"), [[11.0, 12.0, 7.0]]);
    }
}

#[test]
fn a_missing_input_is_a_note_and_a_cut_shader_an_error() {
    let folder = folder();
    folder.write("a.vb", floats(&[1.0; 3])).write("cut.vso", &folder.read("a.vso")[..24]);
    let (_, notes) = folder.line("process a.vb --layout normal --shader a.vso -o a.bin", 0);
    assert!(notes.contains("POSITION0 as v0, which the layout lacks"), "{notes}");
    folder.refuses("info cut.vso", 1, &["cut.vso", "byte 0x18"]);
}

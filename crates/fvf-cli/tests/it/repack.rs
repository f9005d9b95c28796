//! `fvf repack`

use crate::support::{Folder, floats, quad, shorts};

fn with(values: &[f32]) -> Folder {
    let folder = Folder::new();
    folder.write("a.vb", floats(values));
    folder
}

#[test]
fn it_converts_reorders_drops_and_fills() {
    let folder = with(&[7.0, 1.0, 0.2, 0.0, 1.0, -2.0, 300.0]);
    let from = "fog:float1,color:float4,position:float2";
    let to = "position:short2,color:d3dcolor@8,psize:float1";
    let (out, err) = folder.line(&format!("repack a.vb --layout {from} --to {to} -o b.vb"), 0);
    let expected = [0xFE, 0xFF, 0x2C, 1, 0, 0, 0, 0, 0, 51, 255, 255, 0, 0, 0, 0];
    assert_eq!(folder.read("b.vb"), expected);
    assert_eq!((&*out, &*err), ("", "note: not in the source, so written as zeros: PSIZE0\n"));
}

#[test]
fn a_value_that_does_not_fit_is_refused_until_the_user_chooses() {
    let folder = with(&[0.0, -0.5, 0.5, 3.0]);
    let line = "repack a.vb --layout texcoord:float2 --to texcoord:short2n -o b.bin";
    folder.refuses(line, 1, &["vertex 1: TEXCOORD0.y is 3", "SHORT2N", "--clamp", "--d3dx"]);
    assert_eq!(folder.list(""), ["a.vb"]);

    // −0.5 × 32767 is −16383.5: the even neighbour is −16384, and adding ½ gives −16383.
    for (option, rounded) in [("--clamp", -16384_i16), ("--d3dx", -16383)] {
        folder.line(&format!("{line} {option}"), 0);
        assert_eq!(folder.read("b.bin"), shorts(&[0, rounded as u16, 16384, 32767]));
    }
}

#[test]
fn a_large_buffer_is_checked_and_written_to_its_last_vertex() {
    let mut values: Vec<_> = (0..300_002).map(|n| (n % 30_000) as f32).collect();
    let expected = shorts(&Vec::from_iter(values.iter().map(|&value| value as u16)));
    let line = "repack a.vb --layout position:float2 --to position:short2 -o b.bin";
    let folder = with(&values);
    let sets = fvf::InstructionSet::available().map(|set| format!("--simd {set}"));
    for option in sets.chain(["--threads 1".into(), "--threads 5".into()]) {
        folder.line(&format!("{line} {option}"), 0);
        assert!(folder.read("b.bin") == expected, "{option}");
    }
    values[300_001] = f32::NAN;
    with(&values).refuses(line, 1, &["vertex 150000: POSITION0.y is NaN"]);
}

#[test]
fn streams_follow_each_other_and_a_note_says_where() {
    let folder = with(&[1.0, 2.0, 3.0, 4.0]);
    let to = "{0,0,0,0,4,0},{1,0,0,0,11,0}";
    let line = format!("repack a.vb --layout fog:float1,psize:float1 --to {to} -o b.bin");
    let (_, err) = folder.line(&line, 0);
    assert_eq!(folder.read("b.bin"), floats(&[2.0, 4.0, 1.0, 3.0]));
    assert!(err.contains("stream 1: 2 vertices of stride 4 at offset 8"), "{err}");
}

#[test]
fn it_needs_a_target_and_writes_no_other_format() {
    let folder = Folder::new();
    folder.write("a.vb", quad());
    folder.refuses("repack a.vb --layout xyz -o b.bin", 2, &["--to"]);
    folder.refuses("repack a.vb --layout xyz --to xyz -o b.glb", 2, &["convert"]);
    folder.refuses("repack a.vb --layout xyz --to D3DDECL_END() -o b.bin", 1, &["stores nothing"]);
}

//! `fvf guess`

use serde_json::{Value, json};

use crate::support::{Folder, in_workspace};

/// The knot's indices start here, as its recipe says.
const INDICES: usize = 0xc0a4;

fn knot() -> Vec<u8> {
    std::fs::read(in_workspace("samples/knot.dat")).unwrap()
}

fn guess(folder: &Folder, options: &str) -> Value {
    serde_json::from_str(&folder.line(&format!("guess --json {options}"), 0).0).unwrap()
}

#[test]
fn json_gives_the_samples_buffers() {
    let folder = Folder::new();
    folder.write("knot.dat", knot());
    let first = &guess(&folder, "knot.dat")["candidates"][0];
    let layout = "position:short4n, normal:dec3n, color0:d3dcolor, texcoord0:ushort2n";
    assert_eq!(first["layout"], layout);
    assert_eq!([&first["offset"], &first["stride"], &first["count"]], [16, 20, 2465]);
    assert_eq!(first["indices"], json!({"offset": INDICES, "count": 13824, "type": "u16"}));
    assert_eq!(guess(&folder, "knot.dat --offset 16 --count 2000")["candidates"][0]["count"], 2000);
}

#[test]
#[cfg(unix)]
fn the_printed_command_runs_in_a_shell() {
    let (folder, knot) = (Folder::new(), knot());
    folder.write("bob's $knot.vb", &knot[..INDICES]).write("-a b.ib", &knot[INDICES..]);
    let (out, _) = folder.run(&["guess", "bob's $knot.vb", "--indices=-a b.ib"], 0);
    let line = out.lines().find_map(|line| line.trim().strip_prefix("fvf ")).unwrap();
    assert!(folder.shell(&format!("\"$0\" {line}")).status().unwrap().success(), "{line}");
    assert!(folder.read("bob's $knot-1.glb").starts_with(b"glTF"));
}

#[test]
fn the_recipe_reads_the_vertices_and_the_sheet_is_a_picture() {
    let folder = Folder::new();
    folder.write("game/knot.dat", knot()).write("work/notes.txt", "");
    folder.line("guess game/knot.dat --write-recipe work/knot.toml --sheet work/knot.png", 0);
    folder.line("convert work/knot.toml -o knot.bin", 0);
    assert_eq!(folder.read("knot.bin"), knot()[16..INDICES]);
    assert!(folder.read("work/knot.png").starts_with(b"\x89PNG"));
}

#[test]
fn no_mesh_is_an_answer_and_writes_nothing() {
    let folder = Folder::new();
    let mut state = 1_u64;
    let noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        state.to_be_bytes()[0]
    });
    folder
        .write("a.txt", "plain words ".repeat(500))
        .write("b.pak", Vec::from_iter(noise.take(9000)));
    let (out, err) = folder.line("guess a.txt --sheet a.png --write-recipe a.toml", 0);
    assert!(out.is_empty() && err.contains("no mesh found") && !err.contains("compressed"));
    assert!(folder.line("guess b.pak", 0).1.contains("looks compressed"));
    assert_eq!(guess(&folder, "b.pak"), json!({"verdict": "compressed", "candidates": []}));
    assert_eq!(folder.list(""), ["a.txt", "b.pak"]);
}

#[test]
fn wrong_options_are_refused_and_the_input_is_kept() {
    let folder = Folder::new();
    folder.write("knot.png", knot());
    folder.refuses("guess knot.png --sheet ./knot.png", 1, &["knot.png", "another file"]);
    folder.refuses("guess knot.png --write-recipe out.txt", 2, &["must end in .toml"]);
    folder.refuses("guess knot.png --layout xyz|normal --stride 16", 1, &["16", "24"]);
    folder.refuses("guess missing.dat", 1, &["missing.dat"]);
    assert_eq!(folder.read("knot.png"), knot());
}

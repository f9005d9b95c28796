//! The raw input options: their defaults, and the errors that give the numbers.

use crate::support::{Folder, floats, quad, shorts};

/// Five bytes of header, so that nothing is aligned, then 48 of vertices and 12 of indices.
fn container() -> Folder {
    let folder = Folder::new();
    folder.write("a.dat", [&b"MESH\0"[..], &quad(), &shorts(&[0, 1, 2, 2, 1, 3])].concat());
    folder
}

fn faces(folder: &Folder, options: &str) -> Vec<String> {
    folder.line(&format!("convert a.dat --layout xyz {options} -o a.obj"), 0);
    let text = folder.text("a.obj");
    text.lines().filter(|line| line.starts_with(['f', 'l', 'p'])).map(String::from).collect()
}

#[test]
fn vertices_stop_where_the_indices_start() {
    let folder = container();
    let (csv, notes) =
        folder.line("dump a.dat --layout xyz --offset 5 --index-offset 0x35 --csv", 0);
    assert_eq!((csv.lines().count(), &*notes), (1 + 4, ""));
    assert_eq!(faces(&folder, "--offset 5 --index-offset 53"), ["f 1 3 2", "f 3 4 2"]);
}

#[test]
fn indices_stop_where_the_vertices_start() {
    let folder = Folder::new();
    folder.write("a.dat", [shorts(&[2, 1, 3]), quad()].concat());
    assert_eq!(faces(&folder, "--offset 6 --index-type U16"), ["f 3 4 2"]);
}

#[test]
fn indices_can_be_wide_based_and_in_another_file() {
    let folder = container();
    folder.write("a.ib", [9_u32, 17, 18, 19].map(u32::to_le_bytes).concat());
    let options = "--offset 5 --indices a.ib --index-offset 4 --index-type u32 --base-vertex -0x10";
    assert_eq!(faces(&folder, options), ["f 2 4 3"]);
}

#[test]
fn every_primitive_joins_its_vertices() {
    let folder = Folder::new();
    folder.write("a.dat", quad());
    for (primitive, expected) in [
        ("points", &["p 1", "p 2", "p 3", "p 4"][..]),
        ("lines", &["l 1 2", "l 3 4"]),
        ("line-strip", &["l 1 2", "l 2 3", "l 3 4"]),
        ("triangles", &["f 1 3 2"]),
        ("triangle-strip", &["f 1 3 2", "f 2 3 4"]),
        ("triangle-fan", &["f 2 1 3", "f 3 1 4"]),
    ] {
        assert_eq!(faces(&folder, &format!("--primitive {primitive}")), expected);
    }
}

#[test]
fn the_last_vertex_needs_no_padding() {
    let folder = Folder::new();
    folder.write("a.dat", floats(&[1.0, 9.0, 2.0, 9.0, 3.0]));
    let (csv, notes) = folder.line("dump a.dat --layout psize:float1 --stride 8 --csv", 0);
    assert_eq!((&*csv, &*notes), ("vertex,psize0_x\n0,1.0\n1,2.0\n2,3.0\n", ""));
}

#[test]
fn signs_of_a_wrong_layout_get_a_note() {
    let folder = container();
    for (options, note) in [
        ("", "5 bytes are left over after 5 vertices"),
        ("--stride 8", "stride 8 is less than the layout's 12 bytes"),
        ("--offset 5 --count 4", "its 4 vertices make no whole number of triangles"),
        ("--offset 5 --index-offset 55", "index count 5 makes no whole number of triangles"),
    ] {
        let (_, err) = folder.line(&format!("convert a.dat --layout xyz {options} -o a.ply"), 0);
        assert!(err.contains(note), "{err}");
    }
}

#[test]
fn wrong_numbers_are_errors_that_give_them() {
    let folder = container();
    for (options, phrases) in [
        ("--offset 100", &["from offset 100", "ends at 65"][..]),
        ("--offset 0xFFFFFFFFFFFFFFFF", &["18446744073709551615"]),
        ("--offset 5 --count 6", &["count 6", "needs 77 bytes", "has 65", "5 fit"]),
        ("--count 0xFFFFFFFFFFFFFFFF", &["has 65"]),
        ("--count 0", &["vertex count is 0"]),
        ("--stride 0 --count 4000000000", &["stride of 0"]),
        ("--stride 0xFFFFFFFFFFFFFFFF", &["the largest is 16777216"]),
        ("--index-offset 53 --index-count 9", &["count 9", "needs 71 bytes", "6 fit"]),
        ("--index-offset 53 --index-count 4", &["count 4", "triangles"]),
        ("--index-offset 64", &["no index fits"]),
        ("--index-offset 6", &["no vertex fits", "another buffer starts at 6"]),
        ("--offset 5 --count 3 --index-offset 53", &["index 5, at byte 63", "is 3", "only 3"]),
        ("--offset 5 --index-offset 53 --base-vertex -1", &["index 0,", "base vertex -1"]),
        ("--indices gone.ib", &["cannot read gone.ib"]),
    ] {
        folder.refuses(&format!("dump a.dat --layout xyz {options}"), 1, phrases);
    }
}

#[test]
fn a_wrong_file_or_layout_is_wrong_input() {
    let folder = container();
    folder.write("empty.dat", []).write("bad.sdkmesh", "text");
    folder.refuses("dump a.dat", 1, &["no known format", "--layout"]);
    folder.refuses("dump gone.dat", 1, &["cannot read gone.dat"]);
    folder.refuses("dump bad.sdkmesh", 1, &["bad.sdkmesh"]);
    folder.refuses("dump empty.dat --layout xyz", 1, &["ends at 0"]);
    folder.refuses("dump a.dat --layout position:flaot3", 1, &["flaot3", "float3"]);
    folder.refuses("dump a.dat --layout @gone.h", 1, &["cannot read gone.h"]);
}

#[test]
fn options_that_do_not_go_together_are_wrong_usage() {
    let folder = container();
    folder.refuses("dump a.dat --offset 5", 2, &["--layout"]);
    folder.refuses("dump a.dat --layout xyz --offset 5k", 2, &["0x400"]);
    folder.refuses("dump a.dat --layout xyz --recipe a.toml", 2, &["--recipe"]);
    folder.refuses("dump a.dat --count 3 --recipe a.toml", 2, &["--recipe"]);
    folder.refuses("dump a.dat --layout xyz --simd mmx", 2, &["mmx"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_like_a_file() {
    let mut command =
        Folder::new().command(&["dump", "/dev/stdin", "--layout", "psize:float1", "--csv"]);
    command
        .current_dir("/")
        .write_stdin(floats(&[1.5]))
        .assert()
        .stdout("vertex,psize0_x\n0,1.5\n");
}

//! `fvf convert` for many files.

use crate::support::{Folder, floats};

/// A folder of one-vertex files, each with its place in the list as its value.
fn with(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for (n, name) in names.iter().enumerate() {
        folder.write(name, floats(&[n as f32]));
    }
    folder
}

const BIN: &str = "--layout fog:float1 --format bin";

#[test]
fn it_goes_on_past_a_bad_file_and_sums_up() {
    let folder = with(&["in/a.vb", "in/sub/b.vb", "in/._a.vb"]);
    folder.write("in/0.vb", []);
    let (_, err) = folder.line(&format!("convert in gone.vb {BIN} -o out"), 1);
    assert_eq!(folder.list("out"), ["a.bin", "sub"]);
    assert_eq!(folder.read("out/sub/b.bin"), floats(&[1.0]));
    assert!(err.contains("no vertex fits") && err.contains("cannot read gone.vb"), "{err}");
    let summary = "converted 2 of 4 files into out\nfailed: in/0.vb\nfailed: gone.vb\n";
    assert!(err.replace('\\', "/").ends_with(summary), "{err}");
}

#[test]
fn no_two_inputs_share_an_output() {
    let inputs = ["a/m.vb", "b/m.vb", "c/M.dat", "d/m.vb.2.x", "d/n.vb"];
    let folder = with(&inputs);
    folder.line(&format!("convert {} ./d/n.vb {BIN} -o out", inputs.join(" ")), 0);
    let outputs = ["m.vb.bin", "m.vb.2.bin", "M.dat.bin", "m.vb.2.x.bin", "n.bin"];
    assert_eq!(folder.list("out").len(), outputs.len());
    for (n, name) in outputs.iter().enumerate() {
        assert_eq!(folder.read(&format!("out/{name}")), floats(&[n as f32]));
    }
}

#[test]
fn no_output_replaces_an_input() {
    let folder = with(&["in/a.bin", "in/a.vb", "in/b.bin"]);
    folder.line(&format!("convert in {BIN} -o in"), 0);
    assert_eq!(folder.list("in"), ["a.bin", "a.bin.bin", "a.vb", "a.vb.bin", "b.bin", "b.bin.bin"]);
    assert_eq!(folder.read("in/a.bin"), floats(&[0.0]));
}

#[test]
fn no_output_replaces_a_file_that_the_options_name() {
    let folder = with(&["a.vb", "b.vb"]);
    folder.write("b.bin", [0; 6]);
    folder.line(&format!("convert a.vb b.vb {BIN} --indices b.bin -o ."), 1);
    assert_eq!(folder.read("b.bin"), [0; 6]);
}

#[test]
fn a_second_run_does_not_convert_the_outputs_of_the_first() {
    let folder = with(&["a.vb"]);
    for _ in 0..2 {
        folder.line(&format!("convert . {BIN} -o out"), 0);
        assert_eq!(folder.list("out"), ["a.bin"]);
    }
}

#[test]
fn one_file_goes_into_a_folder_as_glb() {
    let folder = with(&["a.vb"]);
    folder.line("convert a.vb --layout position:float1 -o out/", 0);
    assert_eq!(folder.list("out"), ["a.glb"]);
}

#[test]
fn it_needs_models_and_a_folder() {
    let folder = with(&["in/a.vb", "in/Cargo.toml"]);
    folder.refuses("convert in -o out", 1, &["no model", "--layout"]);
    folder.refuses("convert in -o out.glb", 2, &["folder"]);
    assert_eq!(folder.list(""), ["in"]);
}

#[test]
fn models_converted_in_place_are_not_converted_again() {
    let folder = Folder::new();
    folder.write("m/a.x", "xof 0303txt 0032 Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; }");
    (0..2).for_each(|_| drop(folder.line("convert m -o m", 0)));
    assert_eq!(folder.list("m"), ["a.glb", "a.x", "a.x.glb"]);
}

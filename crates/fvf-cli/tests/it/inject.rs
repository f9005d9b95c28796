//! `fvf inject`

use crate::support::{Folder, floats, shorts};

const RAW: &str = "--layout position:short4 --offset 4 --count 4 --index-offset 36";

/// A quad whose last corner is at `z`, between a header and its indices.
fn level(z: u16) -> Vec<u8> {
    let vertices = [0, 0, 1, 7, 0, 9, 1, 7, 9, 0, 1, 7, 9, 9, z, 7];
    [b"MESH".to_vec(), shorts(&vertices), shorts(&[0, 1, 2, 1, 3, 2])].concat()
}

/// The quad as `a.dat`, and `edit.glb` with the last corner's z replaced.
fn edited(z: f32) -> Folder {
    let folder = Folder::new();
    folder.write("a.dat", level(5)).line(&format!("convert a.dat {RAW} -o edit.glb"), 0);
    let mut glb = folder.read("edit.glb");
    // glTF's z points the other way.
    for word in glb.as_chunks_mut().0.iter_mut().filter(|word| **word == (-5_f32).to_le_bytes()) {
        *word = (-z).to_le_bytes();
    }
    folder.write("edit.glb", glb);
    folder
}

#[test]
fn only_the_edited_value_is_written_and_counted() {
    for (z, report) in [(5, "0"), (6, "1")] {
        let folder = edited(z.into());
        let (out, _) = folder.line(&format!("inject edit.glb --into a.dat {RAW} -o b.dat"), 0);
        assert_eq!(Vec::from_iter(out.split_whitespace()), ["POSITION0", report, "changed"]);
        assert_eq!([folder.read("a.dat"), folder.read("b.dat")], [level(5), level(z)]);
    }
}

#[test]
fn a_value_out_of_range_is_refused_unless_it_may_saturate() {
    let (folder, line) = (edited(40000.0), format!("inject edit.glb --into a.dat {RAW} -o a.dat"));
    folder.refuses(&line, 1, &["vertex 3", "40000", "--clamp"]);
    assert_eq!(folder.read("a.dat"), level(5));
    folder.line(&format!("{line} --clamp"), 0);
    assert_eq!(folder.read("a.dat"), level(32767));
}

#[test]
fn other_faces_and_other_formats_are_refused() {
    let folder = edited(5.0);
    let line = format!("inject edit.glb --into a.dat {RAW}");
    folder.refuses(&format!("{line} --index-count 3 -o b.dat"), 1, &["topology"]);
    folder.refuses(&format!("{line} -o edit.glb"), 1, &["another file"]);
    folder.line("convert edit.glb -o a.x", 0);
    folder.refuses("inject edit.glb --into a.x -o b.x", 1, &["a .x file", "convert"]);
    assert_eq!(folder.list(""), ["a.dat", "a.x", "edit.glb"]);
}

#[test]
fn several_files_go_to_a_folder_under_their_own_names() {
    let folder = Folder::new();
    let recipe = |second: &str| {
        format!(
            "layout = 'position:float3, stream 1: fog:float1'\n[[stream]]\nfile = 'p.vb'\n[[stream]]\nfile = '{second}'"
        )
    };
    folder.write("p.vb", floats(&[0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]));
    folder.write("f.vb", [0; 12]).write("sub/p.vb", [0; 12]);
    folder.write("a.toml", recipe("f.vb")).write("b.toml", recipe("sub/p.vb"));
    folder.line("convert a.toml -o a.glb", 0);
    folder.refuses("inject a.glb --into a.toml -o out", 1, &["write out/"]);
    folder.refuses("inject a.glb --into b.toml -o out/", 1, &["sub/p.vb have the same name"]);
    folder.line("inject a.glb --into a.toml -o out/", 0);
    assert_eq!(folder.list("out"), ["f.vb", "p.vb"]);
}

//! Recipes, through the command.

use crate::support::{Folder, floats, quad, shorts};

const TWO_STREAMS: &str = r#"
file = "a.vb"
layout = "{0, 0, 2, 0, 0, 0}, {1, 0, 0, 0, 4, 0}, {2, 0, 0, 0, 11, 0}"
[[stream]]
[[stream]]
file = 'more\a.sizes'
offset = 4
[[stream]]
offset = 8
stride = 0
"#;

#[test]
fn streams_come_from_files_beside_the_recipe() {
    let folder = Folder::new();
    folder.write("game/a.toml", TWO_STREAMS).write("game/a.vb", quad());
    folder.write("game/more/a.sizes", floats(&[0.0, 5.0, 6.0]));
    let expected = "vertex,position0_x,position0_y,position0_z,psize0_x,fog0_x\n\
                    0,0.0,0.0,1.0,5.0,1.0\n\
                    1,0.0,1.0,1.0,6.0,1.0\n";
    assert_eq!(folder.line("dump game/a.toml --csv", 0).0, expected);
}

#[test]
fn file_takes_the_place_of_the_recipes_own_wherever_it_is_named() {
    let folder = Folder::new();
    folder.write("a.toml", "file = 'a.dat'\nlayout = 2\nindices = 'a.dat'\nindex-offset = 48");
    folder.write("copy.dat", [quad(), shorts(&[1, 2, 3])].concat());
    folder.line("convert copy.dat --recipe a.toml -o a.obj", 0);
    assert!(folder.text("a.obj").ends_with("\nf 2 4 3\n"));
}

#[test]
fn meshes_inherit_and_take_their_own_run_of_shared_vertices() {
    let folder = Folder::new();
    let recipe = "file = 'a.vb'\nlayout = '@a.h'\nindices = 'a.ib'\nright-handed = true\n\
                  [[mesh]]\nname = 'low'\n\
                  [[mesh]]\nname = 'high'\nbase-vertex = 1";
    folder.write("a.toml", recipe).write("a.h", "#define FVF (D3DFVF_XYZ)");
    folder.write("a.vb", quad()).write("a.ib", shorts(&[0, 1, 2]));
    folder.line("convert a.toml -o a.obj", 0);
    let expected = "# written by fvf\n\
                    o low\nv 0.0 0.0 1.0\nv 0.0 1.0 1.0\nv 1.0 0.0 1.0\nf 1 2 3\n\
                    o high\nv 0.0 1.0 1.0\nv 1.0 0.0 1.0\nv 1.0 1.0 1.0\nf 4 5 6\n";
    assert_eq!(folder.text("a.obj"), expected);
}

#[test]
fn a_recipe_reads_the_same_however_it_was_typed_or_saved() {
    let folder = Folder::new();
    folder.write("a.vb", quad());
    let typed = "# é\r\nFile = 'a.vb'\r\n\r\n[MESH]\r\nLayout = 0x2\r\nOFFSET = '0X18'\r\nPrimitive = 'Line_Strip'";
    let utf16: Vec<_> = format!("\u{feff}{typed}").encode_utf16().collect();
    let latin1: Vec<_> = typed.chars().map(|c| c as u8).collect();
    for bytes in [typed.into(), format!("\u{feff}{typed}").into(), shorts(&utf16), latin1] {
        folder.write("A.TOML", bytes).line("convert A.TOML -o a.obj", 0);
        assert!(folder.text("a.obj").ends_with("\nv 1.0 0.0 -1.0\nv 1.0 1.0 -1.0\nl 1 2\n"));
    }
}

#[test]
fn a_wrong_recipe_is_shown_with_its_place() {
    let folder = Folder::new();
    folder.write("a.vb", quad());
    for (line, phrases) in [
        ("ofset = 4", &["a.toml:3:1", "unknown key `ofset`", "`offset`"][..]),
        ("banana = 4", &["index-count"]),
        ("offset = -4", &["a.toml:3:10", "0 or more"]),
        ("offset = 1.5", &["whole number"]),
        ("offset = ", &["a.toml:3:"]),
        ("primitive = 'triangel'", &["`triangles`"]),
        ("index-count = 3\nindex_count = 6", &["twice"]),
        ("stride = 12\n[[stream]]", &["`stride` belongs in each stream"]),
        ("[[stream]]\ncount = 3", &["`count` belongs above"]),
        ("[[mesh]]\nright-handed = true", &["at the top"]),
        ("mesh = []", &["tables"]),
        ("[[mesh]]\nlayout = 'xyz|nromal'", &["a.toml:4:15", "nromal"]),
        ("[[mesh]]\nlayout = '@gone.h'", &["cannot read gone.h"]),
        ("version = 2\nfuture = true", &["version 2"]),
        ("[[stream]]\n[[stream]]", &["1 stream", "2"]),
        ("[[mesh]]\n[[mesh]]\nname = 'lid'\ncount = 5", &["mesh \"lid\"", "4 fit"]),
    ] {
        folder.write("a.toml", format!("file = 'a.vb'\nlayout = 'xyz'\n{line}\n"));
        folder.refuses("info a.toml", 1, phrases);
    }
    folder.write("a.toml", "").refuses("info a.toml", 1, &["no `layout`"]);
    folder.write("a.toml", "layout = 'xyz'").refuses("info a.toml", 1, &["no `file`", "--recipe"]);
    folder.write("a.toml", "[[mesh]]\nfile = 'a.vb'\nlayout = 'xyz'").write("b.vb", quad());
    folder.refuses("info b.vb --recipe a.toml", 1, &["b.vb", "reads nothing"]);
}

//! No command spoils a file.

use crate::support::{Folder, floats, quad, shorts};

#[test]
fn an_error_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::new();
    folder.write("a.vb", floats(&[2.0; 9])).write("old.bin", "old").write("old.ply", "old");
    folder.line("convert a.vb --layout xyz --count 4 -o old.ply", 1);
    folder.line("convert a.vb --layout normal:float3 -o old.ply", 1);
    folder.line("repack a.vb --layout xyz --to position:dec3n -o old.bin", 1);
    assert_eq!([folder.text("old.bin"), folder.text("old.ply")], ["old"; 2]);
    assert_eq!(folder.list(""), ["a.vb", "old.bin", "old.ply"]);
}

#[test]
fn a_bare_vertex_buffer_can_be_repacked_in_place() {
    let folder = Folder::new();
    folder.write("a.bin", floats(&[1.0, 2.0, 3.0, 4.0]));
    folder.line("repack a.bin --layout position:float2 --to position:short2 -o ./a.bin", 0);
    assert_eq!(folder.read("a.bin"), shorts(&[1, 2, 3, 4]));
}

#[test]
fn an_input_that_holds_more_is_not_replaced() {
    let folder = Folder::new();
    folder.write("a.bin", quad()).write("a.obj", quad()).write("i.bin", shorts(&[0, 1, 2]));
    for line in [
        "repack a.bin --offset 12 --to xyz -o ./a.bin",
        "repack a.bin --count 3 --to xyz -o a.bin",
        "convert a.bin --indices i.bin -o i.bin",
        "convert a.obj -o a.obj",
        "repack a.bin --stride 24 --to xyz -o a.bin",
        "process a.bin -o a.bin",
        "convert a.bin --indices i.bin -o b.bin --index-output i.bin",
    ] {
        folder.refuses(&format!("{line} --layout xyz"), 1, &["is also an input"]);
    }
    assert_eq!([folder.read("a.bin"), folder.read("a.obj")], [quad(), quad()]);
    assert_eq!(folder.read("i.bin"), shorts(&[0, 1, 2]));
}

#[cfg(unix)]
#[test]
fn outputs_have_ordinary_permissions_and_follow_links() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    let set_mode = |mode| fs::set_permissions(folder.path("b.bin"), Permissions::from_mode(mode));
    folder.write("a.vb", quad()).line("convert a.vb --layout xyz -o b.bin", 0);
    assert_eq!(mode("b.bin"), mode("a.vb"));

    set_mode(0o640).unwrap();
    symlink("b.bin", folder.path("link.bin")).unwrap();
    folder.line("convert a.vb --layout xyz --count 1 -o link.bin", 0);
    assert_eq!((mode("b.bin"), folder.read("b.bin").len()), (0o640, 12));
    assert!(folder.path("link.bin").is_symlink());

    set_mode(0o440).unwrap();
    folder.refuses("convert a.vb --layout xyz -o b.bin", 1, &["read-only"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::new();
    folder.write("a.vb", quad().repeat(3000));
    for name in ["b.bin", "b.csv", "b.glb", "b.gltf", "b.obj", "b.ply"] {
        folder.write(name, "old");
        // A limit on the size of files makes a write fail part of the way, as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 16; $0 convert a.vb --layout xyz -o {name}");
        let run = folder.shell(&script).output().unwrap();
        let message = String::from_utf8(run.stderr).unwrap();
        assert!(message.contains(&format!("cannot write {name}")), "{message}");
        assert_eq!((run.status.code(), folder.text(name)), (Some(1), "old".into()));
    }
    assert_eq!(folder.list("").len(), 7);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_output_and_nothing_else() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new();
    folder.write("b.csv", "old");
    // A sparse file: it takes no room, and its rows take far longer to write than the test does.
    std::fs::File::create(folder.path("a.vb")).unwrap().set_len(3 << 30).unwrap();
    let script = "exec $0 convert a.vb --layout xyz --threads 1 -o b.csv";
    let mut child = folder.shell(script).spawn().unwrap();
    let is_writing = |name: &String| {
        name.starts_with(".fvf-") && folder.path(name).metadata().unwrap().len() > 1 << 20
    };
    while !folder.list("").iter().any(is_writing) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    folder.shell(&format!("kill -INT {}", child.id())).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(folder.list(""), ["a.vb", "b.csv"]);
    assert_eq!(folder.text("b.csv"), "old");
}

#[test]
fn an_index_buffer_replaces_no_input_and_not_its_vertices() {
    let folder = Folder::new();
    let files = [
        ("a.vb", &[0; 36][..]),
        ("a.toml", b"file = 'a.vb'\nlayout = 'xyz'"),
        ("s.json", b"{}"),
        ("l.h", b"xyz"),
    ];
    files.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    let process = "process a.toml --state s.json --to @l.h -o b.bin --index-output";
    for name in ["a.vb", "s.json", "./l.h"] {
        folder.refuses(&format!("{process} {name}"), 1, &["is also an input"]);
    }
    folder.refuses(&format!("{process} ./b.bin"), 2, &["a file of its own"]);
    assert!(files.iter().all(|(name, bytes)| folder.read(name) == *bytes));
}

//! `fvf tessellate`

use crate::support::{Folder, floats, shorts};

/// A cubic Bézier net of the surface (3u, 3v, 9u²), and the indices of its one patch.
fn trough() -> Folder {
    let point = |n: usize| [(n % 4) as f32, (n / 4) as f32, [0.0, 0.0, 3.0, 9.0][n % 4]];
    let folder = Folder::new();
    folder.write("a.vb", floats(&Vec::from_iter((0..16).flat_map(point))));
    folder.write("a.ib", shorts(&Vec::from_iter(0..16)));
    folder.write("a.toml", "file = 'a.vb'\nlayout = 'xyz'\nindices = 'a.ib'");
    folder
}

#[test]
fn an_n_patch_bulges_as_the_formula_says() {
    let corners = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| [axis; 2]);
    let folder = Folder::new();
    folder.write("a.vb", floats(corners.as_flattened().as_flattened()));
    let middles = |degree: u32| {
        let options = format!("--layout xyz|normal --segments 2 --degree {degree} --to xyz");
        let line = format!("tessellate a.vb {options} -o a.bin --index-output a.ib");
        assert_eq!(folder.line(&line, 0).1, "note: a.ib has a list of 12 u16 indices\n");
        assert_eq!(folder.read("a.ib").len(), 4 * 3 * 2);
        let mut rows = folder.rows::<3>("a.bin").split_off(3);
        rows.sort_by(|a, b| a.partial_cmp(b).unwrap());
        rows
    };
    for (degree, x) in [(1, 0.5), (3, 0.625)] {
        assert_eq!(middles(degree), [[0.0, x, x], [x, 0.0, x], [x, x, 0.0]]);
    }
}

#[test]
fn control_points_need_not_make_whole_triangles() {
    let folder = trough();
    let point = |n: usize| [1.5 * (n % 3) as f32, 1.5 * (n / 3) as f32, [0.0, 2.25, 9.0][n % 3]];
    for input in [
        "a.vb --layout xyz",
        "a.vb --layout xyz --indices a.ib",
        "a.vb --layout xyz --indices a.ib --index-count 16",
        "a.vb --recipe a.toml",
        "a.toml",
    ] {
        folder.line(&format!("tessellate {input} --patch rect --segments 2 --to xyz -o a.bin"), 0);
        assert_eq!(folder.rows("a.bin"), Vec::from_iter((0..9).map(point)), "{input}");
    }
}

#[test]
fn flip_turns_the_normals_over() {
    let folder = Folder::new();
    folder.write("rect.vb", floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]));
    folder.write("tri.vb", floats(&[0., 0., 0., 0., 1., 0., 1., 1., 0.]));
    for (patch, count) in [("rect", 4), ("tri", 3)] {
        for (option, z) in [("", 1.0), ("--flip", -1.0)] {
            let surface = format!("--patch {patch} --degree 1 --segments 1 {option}");
            folder.line(
                &format!("tessellate {patch}.vb --layout xyz {surface} --to normal -o a.bin"),
                0,
            );
            assert_eq!(folder.rows("a.bin"), vec![[0.0, 0.0, z]; count]);
        }
    }
}

#[test]
fn a_white_map_moves_vertices_by_the_scale() {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]].map(|[x, y]| [x, y, 0., 0., 0., -1., x, y]);
    let white_tga = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 255];
    let folder = Folder::new();
    folder.write("a.vb", floats(corners.as_flattened())).write("a.tga", white_tga);
    let options = "--layout 0x112 --segments 2 --displace a.tga --scale 2.5 --to xyz";
    folder.line(&format!("tessellate a.vb {options} -o a.bin"), 0);
    assert_eq!(Vec::from_iter(folder.rows("a.bin").iter().map(|&[_, _, z]| z)), [-2.5; 6]);
}

#[test]
fn what_makes_no_surface_is_refused() {
    let folder = trough();
    let refuses = |options: &str, status, phrases: &[&str]| {
        folder.refuses(&format!("tessellate a.toml -o a.glb {options}"), status, phrases);
    };
    refuses("--patch tri --segments 2", 1, &["16", "10"]);
    refuses("--patch rect --segments 5000", 1, &["4096"]);
    refuses("--patch rect --segments 2,3", 2, &["--segments"]);
    refuses("--basis bspline --segments 2", 2, &["--patch rect"]);
    refuses("--patch rect --segments 2 --index-output b.ib", 2, &[".bin"]);
    assert_eq!(folder.list(""), ["a.ib", "a.toml", "a.vb"]);
}

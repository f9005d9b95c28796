//! Real `.x` files, and other programs' view of what is made from them.

use std::path::{Path, PathBuf};
use std::process::Command;

use fvf_files::scene::Scene;
use fvf_files::x::{self, Document, Encoding};
use fvf_files::{Input, gltf};

use crate::support::{blender, corpus, glb::Glb, validator, workspace};
use crate::x::written;

fn assimp_samples() -> Vec<PathBuf> {
    let entries = Path::new("/usr/share/assimp/models/X")
        .read_dir()
        .expect("assimp-testmodels must be installed");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("x"))
        })
        .collect()
}

fn textured(path: &Path) -> Scene<'static> {
    let input = Input::open(path).unwrap();
    let mut scene = input.scene().unwrap_or_else(|error| panic!("{error:?}"));
    input.load_textures(&mut scene, &[]);
    scene.without_patches().unwrap().into_owned().into_owned()
}

/// The triangles that assimp finds in a file, with no mesh or face merged or removed.
fn assimp_triangles(path: &Path) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let ply = folder.path().join("out.obj");
    let run = Command::new("assimp")
        .arg("export")
        .args([path, &ply])
        .arg("-tri")
        .output()
        .expect("assimp must be installed");
    assert!(run.status.success(), "{}: {}", path.display(), String::from_utf8_lossy(&run.stdout));
    String::from_utf8_lossy(&std::fs::read(ply).unwrap())
        .lines()
        .filter(|line| line.starts_with("f "))
        .count()
}

#[test]
#[ignore = "needs the corpus, assimp and the glTF validator"]
fn every_file_gives_valid_gltf_with_the_right_triangles() {
    let listed = corpus::entries("x")
        .into_iter()
        .map(|entry| (entry.triangles.unwrap_or(32 * 128), entry.path));
    let all =
        listed.chain(assimp_samples().into_iter().map(|path| (assimp_triangles(&path), path)));
    let convert = |(triangles, path): (usize, PathBuf)| {
        let scene = textured(&path);
        assert_eq!(scene.triangle_count(), triangles, "{}", path.display());
        (path.display().to_string(), Glb::of(&scene).bytes)
    };
    validator::assert_valid(&Vec::from_iter(all.map(convert)));
}

#[test]
#[ignore = "needs the corpus and assimp's samples"]
fn every_file_survives_all_four_encodings() {
    for path in corpus::entries("x").into_iter().map(|entry| entry.path).chain(assimp_samples()) {
        let original = Document::parse(&std::fs::read(&path).unwrap()).unwrap();
        let mut document = original.clone();
        for encoding in
            [Encoding::Binary, Encoding::CompressedText, Encoding::CompressedBinary, Encoding::Text]
        {
            document = Document::parse(&written(&document, encoding)).unwrap();
            assert!(document.objects == original.objects, "{} as {encoding}", path.display());
        }
    }
}

#[test]
#[ignore = "needs the corpus, assimp, Wine and MinGW"]
fn assimp_and_d3dx_load_what_is_written() {
    let (folder, mut expected) = (tempfile::tempdir().unwrap(), Vec::new());
    let is_plain =
        |entry: &corpus::Entry| entry.triangles.is_some_and(|count| (1..10_000).contains(&count));
    let entries =
        corpus::entries("x").into_iter().chain(corpus::entries("sdkmesh")).filter(is_plain);
    for (entry, encoding) in entries.zip(Encoding::ALL.into_iter().cycle()) {
        let input = Input::open(&entry.path).unwrap();
        let scene = input.scene().unwrap();
        let by_way_of_gltf = gltf::read(&Glb::of(&scene).bytes, None, None).unwrap();
        let shown: usize =
            scene.instances().iter().map(|shown| scene.meshes[shown.mesh].triangle_count()).sum();
        let (kept, made) =
            (input.document().unwrap(), Document::of_scene(&by_way_of_gltf).unwrap().0);
        for (document, is_kept) in kept.map(|kept| (kept, true)).into_iter().chain([(made, false)])
        {
            let name = format!(
                "{}.{encoding}.{}.x",
                expected.len(),
                entry.path.file_stem().unwrap().display()
            );
            std::fs::write(folder.path().join(&name), written(&document, encoding)).unwrap();
            assert_eq!(assimp_triangles(&folder.path().join(&name)), shown, "{name}");
            // These list one material for all faces. Wine refuses that in the originals too.
            let short_lists = ["tiger.x", "sphere0.x", "mobs_sand_monster.x"];
            if !(is_kept && short_lists.iter().any(|end| entry.path.ends_with(end))) {
                expected.push((name, shown));
            }
        }
    }
    let mut wine = Command::new("sh");
    wine.args(
        ["crates/fvf/tests/wine/run.sh", "crates/fvf-files/tests/wine/load.c"]
            .map(|path| workspace().join(path)),
    );
    let run =
        wine.args(expected.iter().map(|(name, _)| name)).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&run.stdout);
    assert_eq!(printed.lines().count(), expected.len(), "{run:?}");
    let wrong = printed
        .lines()
        .zip(&expected)
        .filter(|(line, (_, count))| line.trim() != count.to_string());
    assert_eq!(Vec::from_iter(wrong), []);
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn blender_poses_skins_as_the_formula_does() {
    let scenes = ["dxsdk-legacy/tiny_4anim.x", "minetest-mobs/mobs_oerkki.x"].map(|file| {
        let mut scene = x::read(&corpus::read(file), None).unwrap();
        scene.clips.truncate(1);
        scene
    });
    blender::assert_same_positions(&scenes.each_ref(), &[0.0, 0.3, 0.71], 2e-3);
}

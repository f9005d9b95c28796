//! Edits to whole objects: their order, their places and their skins.

use fvf::{Usage, Vertices};
use fvf_files::inject::{self, Injection, Options};
use fvf_files::scene::{Handedness, Node, Scene};
use fvf_files::{Input, OutputFormat};
use glam::{Mat4, Vec3};
use tempfile::TempDir;

use crate::support::corpus;

const LAYOUT: &str = "position:float3, normal:float3, tangent:float3, binormal:ubyte4n";

/// Two meshes of one triangle each, with the same vertices.
fn twins() -> (TempDir, Input) {
    let mut vertices = Vertices::zeroed(LAYOUT.parse().unwrap(), 3);
    vertices.write(Usage::Position, &[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]).unwrap();
    vertices.write(Usage::Normal, &[[0.0, 0.0, -1.0]; 3]).unwrap();
    vertices.write(Usage::Tangent, &[[1.0, 0.0, 0.0]; 3]).unwrap();
    vertices.write(Usage::Binormal, &[[0.5, 1.0, 0.5]; 3]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.dat"), vertices.into_buffers()[0].repeat(2)).unwrap();
    let meshes = "[[mesh]]\nname = 'west'\n[[mesh]]\nname = 'east'\noffset = 120";
    let recipe = format!("file = 'a.dat'\nlayout = '{LAYOUT}'\ncount = 3\n{meshes}");
    std::fs::write(folder.path().join("a.toml"), recipe).unwrap();
    let input = Input::open(&folder.path().join("a.toml")).unwrap();
    (folder, input)
}

/// Injects the scene of `input` after `edit`, with no vertex ids.
fn edited(input: &Input, edit: impl FnOnce(&mut Scene<'_>)) -> Result<Injection<'_>, String> {
    let (mut scene, folder) = (input.scene().unwrap(), tempfile::tempdir().unwrap());
    scene.numbered = false;
    edit(&mut scene);
    let path = folder.path().join("edited.glb");
    fvf_files::save(&scene, &path, OutputFormat::Glb, &Default::default()).unwrap();
    inject::plan(input, &path, &Options::default()).map_err(|error| error.to_string())
}

fn read(injection: &Injection<'_>, usage: Usage) -> Vec<Vec3> {
    let vertices = Vertices::from_vec(LAYOUT.parse().unwrap(), injection.files().next().unwrap().1);
    vertices.unwrap().read(usage).unwrap().into_iter().map(Vec3::from).collect()
}

fn showing_west(local: Mat4) -> Node {
    Node { local, meshes: vec![0], ..Node::default() }
}

#[test]
fn meshes_are_told_apart_by_name_in_any_order() {
    let (_folder, input) = twins();
    let injection = edited(&input, |scene| {
        let moved = [[0.0, 0.0], [0.0, 5.0], [1.0, 0.0]];
        scene.meshes[0].vertices.write(Usage::Position, &moved).unwrap();
        scene.meshes[1].name = "east.001".into();
        scene.meshes.reverse();
    });
    let heights = Vec::from_iter(read(&injection.unwrap(), Usage::Position).iter().map(|p| p.y));
    assert_eq!(heights, [0.0, 5.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn every_direction_turns_with_its_object() {
    let (_folder, input) = twins();
    let injection = edited(&input, |scene| {
        let west = &mut scene.meshes[0].vertices;
        *west = west.repack(&"position:float3, normal:float3".parse().unwrap(), Default::default());
        scene.nodes.push(showing_west(Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2)));
        scene.nodes[0].local *= Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2);
    });
    // x goes to z, y to −x and z to −y.
    let expected = [
        (Usage::Normal, Vec3::Y),
        (Usage::Tangent, Vec3::Z),
        (Usage::Binormal, Vec3::new(0.0, 0.5, 0.5)),
    ];
    for (usage, expected) in expected {
        let found = read(injection.as_ref().unwrap(), usage)[0];
        assert!(found.abs_diff_eq(expected, 0.005), "{usage}: {found}");
    }
}

#[test]
fn edits_that_would_spoil_the_file_are_refused() {
    let (_folder, input) = twins();
    let refuses = |phrase: &str, edit: &dyn Fn(&mut Scene<'_>)| {
        let error = edited(&input, edit).unwrap_err();
        assert!(error.contains(phrase), "{error}");
    };
    refuses("lacks the names", &|scene| scene.meshes[0].name = "north".into());
    refuses("right-handed", &|scene| scene.handedness = Handedness::Right);
    refuses("was mirrored", &|scene| {
        scene.nodes.push(showing_west(Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0))));
    });
    refuses("a new copy of mesh \"west\"", &|scene| {
        scene.nodes = vec![showing_west(Mat4::IDENTITY); 2];
    });
    refuses("POSITION0 as FLOAT16_4", &|scene| {
        let west = &mut scene.meshes[0].vertices;
        *west = west.repack(&"position:float16_4".parse().unwrap(), Default::default());
    });
}

#[test]
#[ignore = "needs the corpus"]
fn changed_skin_weights_are_reported() {
    let input = Input::open(&corpus::path("dxsdk-legacy/soldier.sdkmesh")).unwrap();
    assert_eq!(edited(&input, |_| ()).unwrap().notes, [""; 0]);
    let injection = edited(&input, |scene| {
        scene.meshes[0].skin.as_mut().unwrap().joints[0].weights.push((7, 9.0));
    });
    assert!(injection.unwrap().notes[0].starts_with("1 vertices have other skin weights"));
}

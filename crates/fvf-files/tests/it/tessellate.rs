//! Whole meshes through the tessellator.

use fvf::draw::Primitive;
use fvf::tessellate::{Basis, Degree, Detail, Surface};
use fvf::texture::{Extent, Sampler, TexelFormat, Texture};
use fvf::{Usage, Vertices};
use fvf_files::scene::{Joint, Mesh, Node, Part, Scene, Skin};
use fvf_files::tessellate::{Displacement, Options};
use glam::{Mat4, Vec3};

use crate::support::{corpus, glb::Glb, validator};

fn mesh(layout: &str, floats: &[f32]) -> Mesh<'static> {
    let vertices = Vertices::from_vec(layout.parse().unwrap(), bytemuck::cast_slice(floats).into());
    Mesh::new(vertices.unwrap(), Primitive::TriangleList)
}

fn square() -> Mesh<'static> {
    mesh("xyz", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0])
}

fn options(segments: f32, surface: Option<Surface>) -> Options<'static> {
    let mut options = Options::new(Detail::uniform(segments));
    options.surface = surface;
    options
}

#[test]
fn parts_keep_their_materials_and_skins_are_interpolated() {
    let part = |indices: &[u32], material| Part {
        primitive: Primitive::TriangleList,
        indices: Some(indices.to_vec().into()),
        material,
    };
    let joint = |vertices: [u32; 2]| Joint {
        node: 0,
        inverse_bind: Mat4::IDENTITY,
        weights: vertices.map(|v| (v, 1.0)).into(),
    };
    let skin = Some(Skin { joints: vec![joint([0, 2]), joint([1, 3])] });
    let parts = vec![part(&[0, 2, 1], Some(0)), part(&[1, 2, 3, 1, 2, 3], None)];
    let mut scene = Scene::from(Mesh { parts, skin, ..square() });
    (scene.nodes, scene.materials) = (vec![Node::default()], vec![Default::default()]);

    let finer = &scene.tessellated(&options(4.0, None)).unwrap().meshes[0];
    let counts = finer.parts.iter().map(|part| (finer.primitive_count(part), part.material));
    assert_eq!(Vec::from_iter(counts), [(16, Some(0)), (32, None)]);
    let (positions, right) = (finer.positions(), &finer.skin.as_ref().unwrap().joints[1]);
    assert_eq!(right.weights.len(), positions.iter().filter(|p| p.x > 1e-6).count());
    assert!(right.influences().all(|(vertex, weight)| (positions[vertex].x - weight).abs() < 1e-6));
}

#[test]
fn displacement_follows_the_normals_and_tilts_them() {
    let ramp = Texture::new(TexelFormat::R32F, Extent::Flat(2, 1), 1, &[0.0_f32, 1.0]).unwrap();
    let mut options = options(4.0, Some(Surface::rect(Basis::Bezier, Degree::Linear)));
    let map = Sampler { address: [fvf::texture::Address::Clamp; 3], ..Sampler::new(&ramp) };
    options.displacement = Some(Displacement { map, scale: 3.0 });
    let mesh = &Scene::from(square()).tessellated(&options).unwrap().meshes[0];
    for (position, normal) in mesh.positions().into_iter().zip(mesh.normals().unwrap()) {
        assert_eq!(position.z, if position.x < 0.5 { 0.0 } else { 3.0 });
        let is_on_the_step = position.x == 0.25 || position.x == 0.5;
        assert!(
            if is_on_the_step { normal.x < -0.5 } else { normal == Vec3::Z },
            "{position} {normal}"
        );
    }
}

#[test]
fn control_points_must_make_whole_patches() {
    let error =
        Scene::from(square()).tessellated(&options(2.0, Some(Surface::Tri(Degree::Linear))));
    assert!(
        error
            .unwrap_err()
            .to_string()
            .ends_with("4 control points, which make no whole number of patches of 3")
    );
}

/// Newell's text: a count and rows of one-based indices, then a count and rows of points.
fn tea(name: &str) -> Scene<'static> {
    let text = String::from_utf8(corpus::read(&format!("newell-teaset/{name}"))).unwrap();
    let numbers: Vec<f32> =
        text.split([',', '\n', '\r', ' ']).filter_map(|n| n.parse().ok()).collect();
    let (indices, points) = numbers[1..].split_at(16 * numbers[0] as usize);
    let mut mesh = mesh("xyz", &points[1..]);
    mesh.parts[0].indices =
        Some(Vec::from_iter(indices.iter().map(|&index| index as u32 - 1)).into());
    mesh.into()
}

#[test]
#[ignore = "needs the corpus and the glTF validator"]
fn the_tea_set_and_a_curved_tiger_are_valid_gltf() {
    let bicubic = options(8.0, Some(Surface::rect(Basis::Bezier, Degree::Cubic)));
    let mut files = Vec::new();
    for name in ["teapot", "teacup", "teaspoon"] {
        let scene = tea(name).tessellated(&bicubic).unwrap();
        let normals = scene.meshes[0].vertices.read::<3>(Usage::Normal).unwrap();
        assert!(normals.into_iter().all(|normal| Vec3::from(normal).is_normalized()), "{name}");
        files.push((name, Glb::of(&scene).bytes));
    }
    let tiger = corpus::read("dxsdk-legacy/tiger.sdkmesh");
    let tiger = fvf_files::sdkmesh::read(&tiger).unwrap().tessellated(&options(4.0, None)).unwrap();
    files.push(("tiger", Glb::of(&tiger).bytes));
    assert_eq!(validator::assert_valid(&files), [32 * 128, 26 * 128, 16 * 128, 602 * 16]);
}

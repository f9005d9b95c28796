//! The real `.sdkmesh` files of the corpus.

use fvf::codec::Stream;
use fvf::{Usage, Vertices};
use fvf_files::scene::Pose;
use fvf_files::{gltf, sdkmesh, textures};
use glam::{Mat4, Vec3, vec3};

use crate::support::{blender, corpus, validator};

#[test]
#[ignore = "needs the corpus and gltf-validator"]
fn every_file_converts_with_the_manifests_triangles() {
    let (mut files, mut triangles) = (Vec::new(), Vec::new());
    for entry in corpus::entries("sdkmesh") {
        let bytes = std::fs::read(&entry.path).unwrap();
        if entry.features.contains("quad-patch-list") {
            let message = sdkmesh::read(&bytes).unwrap_err().to_string();
            assert!(message.contains("subdivision cage of 2063 patches"), "{message}");
            continue;
        }
        let mut scene = sdkmesh::read(&bytes).unwrap();
        if let Some(path) = sdkmesh::animation_beside(&entry.path) {
            sdkmesh::read_animation(&mut scene, "clip", &std::fs::read(path).unwrap()).unwrap();
        }
        textures::load(&mut scene, &[entry.path.parent().unwrap()]);
        assert_eq!(Some(scene.triangle_count()), entry.triangles, "{}", entry.path.display());

        let (mut glb, mut text) = (Vec::new(), Vec::new());
        gltf::write_glb(&scene, &mut glb).unwrap();
        gltf::write_gltf(&scene, &mut text).unwrap();
        files.extend([glb, text].map(|file| (entry.path.display().to_string(), file)));
        triangles.extend([scene.triangle_count(); 2]);
    }
    assert_eq!(validator::assert_valid(&files), triangles);
}

#[test]
#[ignore = "needs the corpus"]
fn squids_buffer_read_raw_gives_the_same_vertices() {
    let bytes = corpus::read("dxsdk-samples/Squid.sdkmesh");
    let (offset, stride, count) = (30552, 28, 11002);
    let buffer = &sdkmesh::File::parse(&bytes).unwrap().vertex_buffers[0];
    assert_eq!((buffer.offset, buffer.stride, buffer.count), (offset, stride, count));

    use fvf::ElementType::{Dec3N, Float3, Float16x2};
    let elements = [
        (Usage::Position, Float3),
        (Usage::Normal, Dec3N),
        (Usage::TexCoord, Float16x2),
        (Usage::Tangent, Dec3N),
        (Usage::Binormal, Dec3N),
    ];
    let layout = fvf::Layout::packed(elements).unwrap();
    let raw =
        Vertices::from_streams(layout, &[Stream::new(&bytes[offset..], stride)], count).unwrap();
    let scene = sdkmesh::read(&bytes).unwrap();
    for (usage, _) in elements {
        assert_eq!(scene.meshes[0].vertices.read::<4>(usage), raw.read::<4>(usage), "{usage}");
    }
}

#[test]
#[ignore = "needs the corpus and Blender"]
fn the_soldier_walks_in_blender_as_his_skin_says() {
    let bytes = corpus::read("dxsdk-legacy/soldier.sdkmesh");
    let mut scene = sdkmesh::read(&bytes).unwrap();
    sdkmesh::read_animation(&mut scene, "walk", &corpus::read("dxsdk-legacy/soldier.sdkmesh_anim"))
        .unwrap();

    // The frames are saved in the bind pose, and the clip is far from it.
    let body = scene.instances().into_iter().find(|instance| instance.mesh == 1).unwrap();
    let moved = |pose: Pose| {
        let pairs = pose.positions(body).into_iter().zip(scene.meshes[1].positions());
        pairs.map(|(posed, stored)| posed.distance(stored)).fold(0.0, f32::max)
    };
    assert!(moved(scene.pose()) < 1e-5);
    assert!(moved(scene.pose_at(&scene.clips[0], 0.5)) > 0.1);
    blender::assert_same_positions(&[&scene], &[0.0, 0.25, 0.51, 0.9, 1.2], 1e-4);
}

#[test]
#[ignore = "needs the corpus"]
fn frames_move_the_text_but_not_the_robot_whose_vertices_are_in_world_space() {
    for (file, mesh, offset) in
        [("ToyRobot", 5, Vec3::ZERO), ("SimpleLightMap", 1, vec3(3.45, 2.27, -4.5))]
    {
        let bytes = corpus::read(&format!("directxtktest/{file}.sdkmesh"));
        let scene = sdkmesh::read(&bytes).unwrap();
        let instance =
            scene.instances().into_iter().find(|instance| instance.mesh == mesh).unwrap();
        assert!(
            scene.pose().world(instance.node).abs_diff_eq(Mat4::from_translation(offset), 0.01),
            "{file}"
        );
    }
}

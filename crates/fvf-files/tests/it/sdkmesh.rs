//! `.sdkmesh` files that are built here, sound and damaged.

use fvf::draw::Primitive;
use fvf::{Semantic, Usage};
use fvf_files::gltf::write_glb;
use fvf_files::scene::{Scene, TextureSlot};
use fvf_files::sdkmesh::{Error, File, animation_beside, read, read_animation};
use glam::{Mat4, Vec3, vec3};

use crate::support::sdkmesh::{Builder, NONE, animation};

const POSITION: [u8; 4] = [0, 2, 0, 0];

fn line(count: u8) -> Vec<[f32; 3]> {
    (0..count).map(|x| [x.into(), 0.0, 0.0]).collect()
}

/// One triangle in a frame whose parent comes later in the file.
fn triangle() -> Builder {
    let mut file = Builder::default();
    file.vertices(&[POSITION], &line(4));
    file.indices(&[9, 2, 1, 0]);
    file.subset(0, [1, 3, 1]);
    file.mesh(&[0], &[0], &[]);
    file.frame("Hand", [0, 1, NONE, NONE], Mat4::from_translation(Vec3::Y));
    file.frame("Arm", [NONE, NONE, 0, NONE], Mat4::from_scale(Vec3::splat(2.0)));
    file.material();
    file
}

fn indices(scene: &Scene, mesh: usize) -> Vec<u32> {
    scene.meshes[mesh].parts[0].indices.as_ref().unwrap().to_vec()
}

#[test]
fn subsets_frames_and_offsets_are_followed() {
    let bytes = triangle().finish(101);
    let scene = read(&bytes).unwrap();
    assert_eq!(indices(&scene, 0), [3, 2, 1]);
    assert_eq!(scene.nodes[1].name, "Hand");
    assert_eq!(scene.pose().positions(scene.instances()[0])[3], vec3(6.0, 2.0, 0.0));

    let file = File::parse(&bytes).unwrap();
    assert_eq!(bytes[file.vertex_buffers[0].offset + 12..][..4], 1_f32.to_le_bytes());
    assert_eq!(bytes[file.index_buffers[0].offset], 9);
    let stream = scene.meshes[0].vertices.streams()[0];
    assert!(bytes.as_ptr_range().contains(&stream.data.as_ptr()), "the vertices are borrowed");
}

#[test]
fn frames_do_not_move_vertices_that_already_surround_them() {
    let mut file = triangle();
    file.tables[0].clear();
    file.vertices(
        &[POSITION],
        &[[-1.0_f32, 2.0, 0.0], [1.0, 2.0, 0.0], [0.0, 1.5, 0.0], [0.0, 3.0, 0.0]],
    );
    let bytes = file.finish(101);
    let scene = read(&bytes).unwrap();
    assert_eq!(scene.pose().positions(scene.instances()[0]), scene.meshes[0].positions());
    assert_eq!(scene.notes.len(), 1);
}

#[test]
fn adjacency_is_dropped() {
    for (code, primitive, expected) in [
        (5, Primitive::TriangleList, &[0, 2, 4, 6][..]),
        (6, Primitive::TriangleStrip, &[0, 2, 4, 6]),
        (7, Primitive::LineList, &[1, 2, 5, 6]),
        (8, Primitive::LineStrip, &[1, 2, 3, 4, 5, 6]),
    ] {
        let mut file = Builder::default();
        file.vertices(&[POSITION], &line(8));
        file.indices(&[0, 1, 2, 3, 4, 5, 6, 7]);
        file.subset(code, [0, 8, 0]);
        file.mesh(&[0], &[0], &[]);
        let bytes = file.finish(101);
        let scene = read(&bytes).unwrap();
        assert_eq!(
            (scene.meshes[0].parts[0].primitive, &indices(&scene, 0)[..]),
            (primitive, expected)
        );
    }
}

#[test]
fn later_streams_count_unless_they_repeat_a_usage_or_differ_in_length() {
    let mut file = triangle();
    file.vertices(&[[0, 0, 4, 0]], &[5.0_f32, 6.0, 7.0, 8.0]);
    file.vertices(&[[0, 0, 11, 0]], &[0.0_f32; 3]);
    file.tables[2].clear();
    file.mesh(&[0, 2, 0, 1], &[0], &[]);
    let bytes = file.finish(101);
    assert_eq!(File::parse(&bytes).unwrap().meshes[0].vertex_buffers, [0, 1]);
    let sizes = read(&bytes).unwrap().meshes[0].vertices.read(Usage::PointSize).unwrap();
    assert_eq!(sizes, [[5.0], [6.0], [7.0], [8.0]]);
}

#[test]
fn meshes_that_share_a_buffer_each_get_their_own_range() {
    let mut file = triangle();
    file.subset(0, [1, 3, 0]);
    file.mesh(&[0], &[1], &[]);
    let bytes = file.finish(101);
    assert_eq!(File::parse(&bytes).unwrap().vertex_ranges().unwrap(), [1..4, 0..3]);
    let scene = read(&bytes).unwrap();
    assert_eq!(indices(&scene, 0), [2, 1, 0]);
    assert_eq!(scene.meshes[0].positions()[0], Vec3::X);
}

#[test]
fn the_extra_types_are_decoded_and_unsigned_directions_lose_their_bias() {
    let mut file = triangle();
    file.tables[0].clear();
    let elements = [[0, 56, 3, 0], [4, 58, 6, 0], [8, 63, 7, 0], [12, 56, 10, 0]];
    // In 11:11:10 floats, 1.0 is 0x3C0, and 0.5 is 0x380, or 0x1C0 in ten bits.
    file.vertices(&elements, &[[1023_u32, 0x3C0 | 0x1C0 << 22, 0x7F81_0000, 1023 | 3 << 30]; 4]);
    let bytes = file.finish(101);
    let scene = read(&bytes).unwrap();
    for (usage, value) in [
        (Usage::Normal, [1.0, -1.0, -1.0, -1.0]),
        (Usage::Tangent, [1.0, -1.0, 0.0, 1.0]),
        (Usage::Binormal, [0.0, 0.0, -1.0, 1.0]),
        (Usage::Color, [1.0, 0.0, 0.0, 1.0]),
    ] {
        assert_eq!(scene.meshes[0].vertices.read(usage).unwrap(), [value; 4], "{usage}");
    }
}

#[test]
fn materials_of_both_versions() {
    let mut file = triangle();
    file.tables[5][0].set(100, b"a.dds").set(360, b"b.dds").set(880, b"c.dds");
    let material =
        |file: &Builder, version| read(&file.finish(version)).unwrap().materials.remove(0);
    let slots =
        |file: &Builder, version| Vec::from_iter(material(file, version).textures.into_keys());
    use TextureSlot::*;
    assert_eq!(slots(&file, 101), [Diffuse, Specular]);
    assert_eq!(slots(&file, 200), [Diffuse, Emissive, OcclusionRoughnessMetalness]);
    assert_eq!([101, 200].map(|version| material(&file, version).diffuse), [[1.0; 4]; 2]);

    file.tables[5][0].set(1140, &[0.5_f32, 0.25, 0.0, 0.0]);
    assert_eq!(material(&file, 101).diffuse, [0.5, 0.25, 0.0, 1.0]);
    assert_eq!(material(&file, 200).diffuse, [1.0, 1.0, 1.0, 0.5]);

    file.tables[0][0].set(24 + 4, &[1, 0, Usage::TexCoord.code(), 1]);
    assert!(
        read(&file.finish(101)).unwrap().meshes[0]
            .vertices
            .attribute(Semantic::new(Usage::TexCoord, 1))
            .is_some()
    );
    assert_eq!(slots(&file, 101), [Diffuse, LightMap]);
}

/// Each vertex has one stored weight, a quarter, and two blend indices.
fn skinned(blend_indices: [u8; 4]) -> Builder {
    let mut file = triangle();
    let vertex = [0.25, f32::from_le_bytes(blend_indices)];
    file.vertices(&[[0, 0, 1, 0], [4, 5, 2, 0]], &[vertex; 4]);
    file.tables[2].clear();
    file.mesh(&[0, 1], &[0], &[1, 0]);
    file
}

fn slide() -> Vec<u8> {
    let key = |y| [0.0, y, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    animation(4, &[("HAND", &[key(1.0), key(5.0)]), ("Tail", &[key(0.0); 2])])
}

#[test]
fn a_skin_follows_its_animation() {
    let bytes = skinned([0, 1, 9, 9]).finish(101);
    let mut scene = read(&bytes).unwrap();
    read_animation(&mut scene, "slide", &slide()).unwrap();
    assert_eq!(scene.notes, [r#"clip "slide" moves frames that the model lacks: ["Tail"]"#]);
    // The hand goes up by 4 in the arm's doubled space, and has three quarters of the weight.
    let posed = scene.pose_at(&scene.clips[0], 0.25).positions(scene.instances()[0]);
    assert_eq!(posed[3], vec3(3.0, 6.0, 0.0));
}

#[test]
fn the_animation_is_found_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Walk.v2.SDKMESH_ANIM"), "keys").unwrap();
    let found = animation_beside(&folder.path().join("walk.v2.sdkmesh")).unwrap();
    assert_eq!(std::fs::read(found).unwrap(), b"keys");
    assert_eq!(animation_beside(&folder.path().join("run.sdkmesh")), None);
}

#[test]
fn errors_give_the_numbers() {
    let lie = |table: usize, at: usize, value: u32| {
        let mut file = triangle();
        file.tables[table][0].set(at, &[value]);
        read(&file.finish(101)).unwrap_err()
    };
    let errors = [
        read(&triangle().finish(7)).unwrap_err(),
        read(&triangle().finish(101_u32.swap_bytes())).unwrap_err(),
        read(&triangle().finish(101)[..2000]).unwrap_err(),
        lie(0, 0, 5),
        lie(0, 8, 4800),
        lie(0, 16, 8),
        lie(0, 28, 40),
        lie(1, 16, 2),
        lie(2, 104, 3),
        lie(2, 172, 1 << 30),
        lie(3, 100, 1),
        lie(3, 104, 9),
        lie(3, 120, 4),
        lie(3, 128, 2),
        lie(4, 108, 1),
        read(&skinned([0, 2, 0, 0]).finish(101)).unwrap_err(),
    ];
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}

#[test]
fn a_small_file_cannot_describe_a_vast_scene() {
    let mut file = Builder::default();
    file.vertices(&[POSITION], &line(1));
    file.indices(&[0; 30_000]);
    file.subset(0, [0, 30_000, 0]);
    file.mesh(&[0], &[0; 30_000], &[]);
    assert!(matches!(read(&file.finish(101)), Err(Error::TooLarge { .. })));
}

#[test]
fn every_truncation_is_refused() {
    let (model, keys) = (skinned([0; 4]).finish(101), slide());
    let is_truncated = |error| matches!(error, Some(Error::Truncated { .. }));
    assert!((0..model.len()).all(|len| is_truncated(read(&model[..len]).err())));
    let mut scene = read(&model).unwrap();
    assert!(
        (0..keys.len()).all(|len| is_truncated(read_animation(&mut scene, "", &keys[..len]).err()))
    );
    assert!(scene.clips.is_empty());
}

#[test]
fn a_damaged_file_gives_an_error_or_a_scene_that_can_be_written() {
    let files = [skinned([0, 1, 0, 0]).finish(101), slide()];
    for (file, at) in (0..2).flat_map(|file| (0..files[file].len()).map(move |at| (file, at))) {
        for byte in [0, 1, 17, 58, 0x80, 0xFF] {
            let mut files = files.clone();
            files[file][at] = byte;
            let Ok(mut scene) = read(&files[0]) else { continue };
            if read_animation(&mut scene, "", &files[1]).is_ok() {
                write_glb(&scene, std::io::sink()).unwrap();
            }
        }
    }
}

//! Transforms, poses and skins of the scene model.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use fvf::{ElementType, Usage};
use fvf_files::scene::*;
use glam::{Mat3, Mat4, Quat, Vec3, vec3};

use crate::support::scenes::{TRIANGLE, keys, mesh, node};

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::from(std::array::from_fn(|_| rng.f32() * 4.0 - 2.0))
}

#[test]
fn a_transform_gives_back_its_matrix_even_when_mirrored_or_flat() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let scale = vector(&mut rng).map(|scale| if scale.abs() < 0.5 { 0.0 } else { scale });
        let rotation = Quat::from_scaled_axis(vector(&mut rng));
        let matrix = Mat4::from_scale_rotation_translation(scale, rotation, vector(&mut rng));
        assert!(Transform::from_matrix(matrix).matrix().abs_diff_eq(matrix, 1e-5), "{matrix}");
        assert_eq!(Transform::split_shear(matrix), None);
    }
}

#[test]
fn a_shear_splits_into_a_rotation_and_a_transform() {
    let mut rng = Rng::with_seed(2);
    for round in 0..2000 {
        let [x, y, z] = [(); 3].map(|()| vector(&mut rng));
        let z = if round % 4 == 0 { x + y } else { z };
        let matrix = Mat4::from_mat3_translation(Mat3::from_cols(x, y, z), vector(&mut rng));
        let (rotation, outer) = Transform::split_shear(matrix).unwrap();
        assert!((outer.matrix() * Mat4::from_quat(rotation)).abs_diff_eq(matrix, 1e-5), "{matrix}");
    }
}

#[test]
fn mirroring_commutes_with_transforming() {
    let (mut rng, left) = (Rng::with_seed(3), Handedness::Left);
    for _ in 0..100 {
        let (point, rotation) = (vector(&mut rng), Quat::from_scaled_axis(vector(&mut rng)));
        let matrix =
            Mat4::from_scale_rotation_translation(vector(&mut rng), rotation, vector(&mut rng));
        let mirrored = left.vector(point);
        assert_eq!(
            left.matrix(matrix).transform_point3(mirrored),
            left.vector(matrix.transform_point3(point))
        );
        assert!(
            (left.rotation(rotation) * mirrored).abs_diff_eq(left.vector(rotation * point), 1e-6)
        );
    }
}

#[test]
fn a_clip_replaces_only_the_parts_that_it_has_keys_for() {
    let rest = Mat4::from_scale_rotation_translation(Vec3::splat(2.0), Quat::IDENTITY, Vec3::Z);
    let nodes = vec![node(None, rest, &[]), node(Some(0), Mat4::from_translation(Vec3::X), &[])];
    let scene = Scene { nodes, ..Scene::default() };
    let turn = keys(&[(3.0, -Quat::from_rotation_z(FRAC_PI_2)), (1.0, Quat::from_array([0.0; 4]))]);
    let clip =
        Clip { name: String::new(), tracks: vec![Track { node: 0, keys: Keys::Rotation(turn) }] };
    assert_eq!(clip.duration(), 3.0);
    for (time, share) in [(0.0, 0.0), (1.5, 0.25), (3.0, 1.0), (9.0, 1.0)] {
        let (sin, cos) = (share * FRAC_PI_2).sin_cos();
        let origin = scene.pose_at(&clip, time).world(1).transform_point3(Vec3::ZERO);
        assert!(origin.abs_diff_eq(vec3(2.0 * cos, 2.0 * sin, 1.0), 1e-5), "{time}: {origin}");
    }
}

#[test]
fn keys_at_one_time_are_a_jump() {
    let moves = keys(&[(0.0, Vec3::ZERO), (1.0, Vec3::ZERO), (1.0, Vec3::X), (2.0, Vec3::NAN)]);
    let clip = Clip {
        name: String::new(),
        tracks: vec![Track { node: 0, keys: Keys::Translation(moves) }],
    };
    let at = |time| clip.channels()[&0].sample(time, Transform::IDENTITY).translation;
    assert_eq!([at(0.99), at(1.01), at(2.0)], [Vec3::ZERO, Vec3::X, Vec3::X]);
}

#[test]
fn a_skin_ignores_the_meshs_node_except_for_unweighted_vertices() {
    let by = |x, y, z| Mat4::from_translation(vec3(x, y, z));
    let mut scene = Scene::from(mesh(&[TRIANGLE]));
    scene.nodes = vec![
        node(None, by(100.0, 0.0, 0.0), &[0]),
        node(None, Mat4::from_scale(Vec3::splat(2.0)), &[]),
        node(None, by(0.0, 8.0, 0.0), &[]),
    ];
    let joints = vec![
        Joint { node: 1, inverse_bind: by(1.0, 0.0, 0.0), weights: vec![(0, 1.0), (1, 0.25)] },
        Joint { node: 2, inverse_bind: Mat4::IDENTITY, weights: vec![(1, 0.75), (2, 0.0)] },
    ];
    scene.meshes[0].skin = Some(Skin { joints });
    let expected = [vec3(2.0, 0.0, 2.0), vec3(0.5, 7.25, 1.25), vec3(101.0, 0.0, 1.0)];
    assert_eq!(scene.pose().positions(scene.instances()[0]), expected);
}

#[test]
fn normals_stay_perpendicular_under_an_uneven_scale() {
    let normal = (Usage::Normal, 0, ElementType::Float3, &[[1.0, 1.0, 0.0, 1.0]; 3][..]);
    let mut scene = Scene::from(mesh(&[TRIANGLE, normal]));
    scene.nodes = vec![node(None, Mat4::from_scale(vec3(4.0, -3.0, 1.0)), &[0])];
    let normals = scene.pose().normals(scene.instances()[0]).unwrap();
    assert!(normals[0].abs_diff_eq(vec3(0.6, -0.8, 0.0), 1e-6), "{normals:?}");
}

#[test]
fn a_parent_must_come_before_its_child() {
    let scene = Scene { nodes: vec![node(Some(0), Mat4::IDENTITY, &[])], ..Scene::default() };
    assert_eq!(scene.check().unwrap_err().target, "earlier frame");
}

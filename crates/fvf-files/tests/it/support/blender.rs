//! Blender's own glTF importer.

use std::process::Command;

use fvf_files::gltf;
use fvf_files::scene::Scene;
use glam::Vec3;
use serde_json::{Value, json};

/// Imports each scene's `.glb` into Blender and plays its first clip. Fails unless, at each of
/// `times`, the vertices that Blender shows and those of [`Scene::pose_at`] pair up to within
/// `tolerance` of the model's size.
pub(crate) fn assert_same_positions(scenes: &[&Scene], times: &[f32], tolerance: f64) {
    let folder = tempfile::tempdir().unwrap();
    let mut jobs = Vec::new();
    for (index, scene) in scenes.iter().enumerate() {
        let path = folder.path().join(format!("{index}.glb"));
        gltf::write_glb(scene, std::fs::File::create(&path).unwrap()).unwrap();
        let pose = |&time: &f32| json!({ "time": time, "points": drawn_points(scene, time) });
        jobs.push(json!({ "path": path, "poses": Value::from_iter(times.iter().map(pose)) }));
    }
    let (input, output) = (folder.path().join("jobs.json"), folder.path().join("errors.json"));
    std::fs::write(&input, Value::from(jobs).to_string()).unwrap();

    let run = Command::new("blender")
        .args(["--background", "--python-exit-code", "1", "--python-expr"])
        .args([include_str!("compare_positions.py"), "--"])
        .args([&input, &output])
        .output()
        .expect("blender must be installed");
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let errors: Vec<Vec<f64>> = serde_json::from_slice(&std::fs::read(output).unwrap()).unwrap();
    assert_eq!(errors.concat().len(), scenes.len() * times.len());
    assert!(
        errors.concat().iter().all(|&error| error <= tolerance),
        "by scene and time: {errors:?}"
    );
}

/// The vertices that some part draws, in Blender's space, where z is up.
fn drawn_points(scene: &Scene, time: f32) -> Vec<[f32; 3]> {
    let pose = scene.clips.first().map_or_else(|| scene.pose(), |clip| scene.pose_at(clip, time));
    let mut points = Vec::new();
    for instance in scene.instances() {
        let (mesh, positions) = (&scene.meshes[instance.mesh], pose.positions(instance));
        let drawn = mesh.parts.iter().flat_map(|part| mesh.list(part).to_vec());
        for vertex in drawn.collect::<std::collections::BTreeSet<_>>() {
            let Vec3 { x, y, z } = scene.handedness.vector(positions[vertex as usize]);
            points.push([x, -z, y]);
        }
    }
    points
}

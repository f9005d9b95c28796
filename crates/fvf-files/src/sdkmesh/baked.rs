//! Files whose vertices are already where their frames would put them.
//!
//! Microsoft's players draw meshes without their frames, so its exporter can apply the frames to
//! the vertices. It then writes the frames as well, and no flag says so. Applied a second time, they
//! would scatter the model.

use glam::{Mat4, Vec3};

use crate::scene::{Instance, Node, Scene};

/// How far outside a mesh's bounding box its pivot may lie, as a share of the box's diagonal.
const NEAR: f32 = 0.1;

/// If the vertices of `scene` are in world space, moves each rigid mesh to a child node that undoes
/// its frame. The vertices keep their values, and the frames can still be animated.
pub(super) fn undo_frames(scene: &mut Scene) {
    let pose = scene.pose();
    let placed = |Instance { mesh, node }| {
        let (node, world) = (node?, pose.world(node));
        (scene.meshes[mesh].skin.is_none() && world != Mat4::IDENTITY)
            .then_some((mesh, node, world))
    };
    let placed: Vec<_> = scene.instances().into_iter().filter_map(placed).collect();

    // A mesh surrounds its pivot. That is the origin in its own space, and its frame in the world's.
    let mut boxes = vec![None; scene.meshes.len()];
    let (mut in_world_space, mut in_own_space) = (0, 0);
    for &(mesh, _, world) in &placed {
        let (min, max) = *boxes[mesh].get_or_insert_with(|| {
            let positions = scene.meshes[mesh].positions().into_iter();
            positions.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)))
        });
        let distance = |point: Vec3| point.distance(point.max(min).min(max));
        let (to_frame, to_origin) = (distance(world.w_axis.truncate()), distance(Vec3::ZERO));
        if to_frame < to_origin && to_frame <= NEAR * min.distance(max) {
            in_world_space += 1;
        } else if to_frame != to_origin {
            in_own_space += 1;
        }
    }
    if in_world_space <= 2 * in_own_space {
        return;
    }

    for (mesh, node, world) in placed {
        scene.nodes[node].meshes.clear();
        let (name, local) = (scene.meshes[mesh].name.clone(), super::inverse(world));
        scene.nodes.push(Node { name, parent: Some(node), local, meshes: vec![mesh] });
    }
    scene.notes.push(
        "the vertices are already in world space, so the frames do not move them again".into(),
    );
}

//! Where everything is at one moment.

use glam::{Mat3, Mat4, Vec3};

use super::{Clip, Instance, Scene, Transform};

/// A scene with a world matrix for each node.
///
/// ```
/// # let scene = fvf_files::scene::Scene::default();
/// let pose = scene.clips.first().map_or_else(|| scene.pose(), |clip| scene.pose_at(clip, 0.5));
/// for instance in scene.instances() {
///     println!("{:?}", pose.positions(instance));
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Pose<'s> {
    scene: &'s Scene<'s>,
    world: Vec<Mat4>,
}

impl Scene<'_> {
    /// The scene as its nodes' own matrices place it.
    pub fn pose(&self) -> Pose<'_> {
        self.pose_at(&Clip::default(), 0.0)
    }

    /// The scene `seconds` into `clip`. A clip holds its last keys; it does not loop.
    pub fn pose_at(&self, clip: &Clip, seconds: f32) -> Pose<'_> {
        let channels = clip.channels();
        let mut world: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let local = channels.get(&index).map_or(node.local, |channels| {
                channels.sample(seconds, Transform::from_matrix(node.local)).matrix()
            });
            world.push(node.parent.map_or(local, |parent| world[parent] * local));
        }
        Pose { scene: self, world }
    }
}

impl Pose<'_> {
    /// From a node's space to the world's. No node means the identity.
    pub fn world(&self, node: impl Into<Option<usize>>) -> Mat4 {
        node.into().map_or(Mat4::IDENTITY, |node| self.world[node])
    }

    /// [`Mesh::positions`](super::Mesh::positions) in world space, skinned if there is a skin.
    pub fn positions(&self, instance: Instance) -> Vec<Vec3> {
        let positions = self.scene.meshes[instance.mesh].positions();
        self.deform(instance, positions, |matrix| move |point| matrix.transform_point3(point))
    }

    /// [`Mesh::normals`](super::Mesh::normals) in world space, skinned if there is a skin. Each
    /// has unit length, or is zero where it has no direction.
    pub fn normals(&self, instance: Instance) -> Option<Vec<Vec3>> {
        let normals = self.scene.meshes[instance.mesh].normals()?;
        let mut normals = self.deform(instance, normals, |matrix| {
            let matrix = normal_matrix(matrix);
            move |normal| matrix * normal
        });
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        Some(normals)
    }

    /// Moves each value by what `mover` makes of its joints' matrices, or else of its node's.
    fn deform<F: Fn(Vec3) -> Vec3>(
        &self,
        instance: Instance,
        mut values: Vec<Vec3>,
        mover: impl Fn(Mat4) -> F,
    ) -> Vec<Vec3> {
        let rigid = mover(self.world(instance.node));
        let Some(skin) = &self.scene.meshes[instance.mesh].skin else {
            return values.into_iter().map(rigid).collect();
        };
        let mut sums = vec![(Vec3::ZERO, 0.0); values.len()];
        for joint in &skin.joints {
            let moved = mover(self.world(joint.node) * joint.inverse_bind);
            for (vertex, weight) in joint.influences() {
                sums[vertex].0 += weight * moved(values[vertex]);
                sums[vertex].1 += weight;
            }
        }
        for (value, (sum, weight)) in values.iter_mut().zip(sums) {
            *value = if weight > 0.0 { sum / weight } else { rigid(*value) };
        }
        values
    }
}

/// The inverse transpose of `matrix`, or `matrix` itself where it has no inverse.
fn normal_matrix(matrix: Mat4) -> Mat3 {
    let linear = Mat3::from_mat4(matrix);
    linear.try_inverse().map_or(linear, |inverse| inverse.transpose())
}

//! Matrices taken apart into scale, rotation and translation.

use glam::{DMat3, DQuat, DVec3, Mat4, Quat, Vec3};

/// The cosine between two axes above which a matrix counts as sheared. Matrices that were printed
/// with a few decimals stay below it.
const SHEAR: f64 = 1e-4;

/// Sweeps of Jacobi's method. It converges quadratically, and is done after five or six.
const SWEEPS: usize = 10;

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The scale along each axis. A reflection makes x negative.
    pub scale: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// The translation.
    pub translation: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { scale: Vec3::ONE, rotation: Quat::IDENTITY, translation: Vec3::ZERO };

    /// The parts of `matrix`, less any shear. A flattened axis gets a scale of zero, and a matrix
    /// that is not finite gives the identity.
    pub fn from_matrix(matrix: Mat4) -> Self {
        if !matrix.is_finite() {
            return Self::IDENTITY;
        }
        Self::from_axes(axes(matrix), matrix.w_axis.truncate())
    }

    /// `matrix` as a rotation followed by a transform, if it has a shear that one transform
    /// cannot hold. This is its singular value decomposition.
    pub fn split_shear(matrix: Mat4) -> Option<(Quat, Self)> {
        const PAIRS: [(usize, usize); 3] = [(0, 1), (0, 2), (1, 2)];
        let mut axes = axes(matrix);
        let is_sheared = |&(i, j): &(usize, usize)| {
            axes[i].dot(axes[j]).abs() > SHEAR * axes[i].length() * axes[j].length()
        };
        if !matrix.is_finite() || !PAIRS.iter().any(is_sheared) {
            return None;
        }
        // Turn each pair of axes until they are perpendicular, and keep the sum of the turns.
        let mut turns = DVec3::AXES;
        for (i, j) in PAIRS.into_iter().cycle().take(SWEEPS * PAIRS.len()) {
            let difference = axes[i].length_squared() - axes[j].length_squared();
            let (sin, cos) = (0.5 * (2.0 * axes[i].dot(axes[j])).atan2(difference)).sin_cos();
            for set in [&mut axes, &mut turns] {
                (set[i], set[j]) = (cos * set[i] + sin * set[j], cos * set[j] - sin * set[i]);
            }
        }
        Some((rotation(turns).conjugate(), Self::from_axes(axes, matrix.w_axis.truncate())))
    }

    /// The matrix that does the same.
    pub fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    fn from_axes(axes: [DVec3; 3], translation: Vec3) -> Self {
        // The longest axes have the surest directions; a flattened one has none.
        let mut order = [0, 1, 2];
        order.sort_by(|&i, &j| axes[j].length_squared().total_cmp(&axes[i].length_squared()));
        let [first, second, third] = order;

        let mut signed = axes;
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            signed[0] = -axes[0];
        }
        let mut basis = DVec3::AXES;
        basis[first] = signed[first].normalize_or(basis[first]);
        let rest = signed[second].reject_from_normalized(basis[first]);
        basis[second] = if rest.length() > signed[first].length() * 1e-12 {
            rest.normalize()
        } else {
            basis[first].any_orthonormal_vector()
        };
        basis[third] = basis[(third + 1) % 3].cross(basis[(third + 2) % 3]);

        let scale = Vec3::from_array(std::array::from_fn(|i| axes[i].dot(basis[i]) as f32));
        Self { scale: scale.clamp(Vec3::MIN, Vec3::MAX), rotation: rotation(basis), translation }
    }
}

fn axes(matrix: Mat4) -> [DVec3; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().as_dvec3())
}

fn rotation([x, y, z]: [DVec3; 3]) -> Quat {
    DQuat::from_mat3(&DMat3::from_cols(x, y, z)).normalize().as_quat()
}

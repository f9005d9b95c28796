//! The way between a scene's space and the right-handed space of glTF, OBJ and PLY.

use glam::{Mat4, Quat, Vec3};

/// Which way z points in a scene, where x is to the right and y is up.
///
/// Each method carries a value into right-handed space. Each is its own inverse, so it also
/// carries a right-handed value into the scene's space.
///
/// ```
/// use fvf_files::scene::Handedness;
/// use glam::{Mat4, vec3};
///
/// assert_eq!(Handedness::Left.vector(vec3(1.0, 2.0, 3.0)), vec3(1.0, 2.0, -3.0));
/// assert_eq!(Handedness::Left.triangle([0, 1, 2]), [0, 2, 1]);
/// assert!(!Handedness::Left.swaps_corners_under(Mat4::from_scale(vec3(-1.0, 1.0, 1.0))));
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Handedness {
    /// Into the screen, with clockwise front faces: Direct3D's custom.
    #[default]
    Left,
    /// Out of the screen, with anticlockwise front faces: there is nothing to convert.
    Right,
}

impl Handedness {
    /// A position, direction or translation.
    #[inline]
    pub fn vector(self, vector: Vec3) -> Vec3 {
        match self {
            Self::Left => vector.with_z(-vector.z),
            Self::Right => vector,
        }
    }

    /// A rotation.
    pub fn rotation(self, rotation: Quat) -> Quat {
        match self {
            Self::Left => Quat::from_xyzw(-rotation.x, -rotation.y, rotation.z, rotation.w),
            Self::Right => rotation,
        }
    }

    /// A node's transform or an inverse bind matrix.
    pub fn matrix(self, matrix: Mat4) -> Mat4 {
        let mut elements = matrix.to_cols_array();
        if self == Self::Left {
            for index in [2, 6, 8, 9, 11, 14] {
                elements[index] = -elements[index];
            }
        }
        Mat4::from_cols_array(&elements)
    }

    /// The sign that makes a binormal of `cross(normal, tangent)`.
    #[inline]
    pub fn binormal_sign(self, sign: f32) -> f32 {
        match self {
            Self::Left => -sign,
            Self::Right => sign,
        }
    }

    /// The corners of a triangle whose positions are in world space, or are skinned.
    #[inline]
    pub fn triangle(self, [a, b, c]: [u32; 3]) -> [u32; 3] {
        match self {
            Self::Left => [a, c, b],
            Self::Right => [a, b, c],
        }
    }

    /// Whether two corners change places in a rigid mesh that glTF places with `world`.
    ///
    /// glTF reverses the winding under a reflection and Direct3D does not, so a mirrored frame
    /// undoes what [`triangle`](Self::triangle) would do.
    pub fn swaps_corners_under(self, world: Mat4) -> bool {
        (self == Self::Left) != (world.as_dmat4().determinant() < 0.0)
    }
}

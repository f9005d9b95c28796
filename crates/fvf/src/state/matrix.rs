//! Direct3D's matrices, and what is derived from them before a run.

use glam::{DMat3, DMat4, Mat3A, Mat4, Vec4};

/// A `D3DMATRIX`, row by row. Vectors are rows that multiply from the left, so the last row holds
/// the translation. `glam`'s `to_cols_array_2d` gives the same numbers.
pub type Matrix = [[f32; 4]; 4];

/// The matrix that changes nothing.
pub const IDENTITY: Matrix = Mat4::IDENTITY.to_cols_array_2d();

/// `vector` times `matrix`, summed in the order of `dp4`.
#[inline]
pub(crate) fn apply([x, y, z, w]: [f32; 4], matrix: &Matrix) -> [f32; 4] {
    let row = |n: usize| Vec4::from(matrix[n]);
    (x * row(0) + y * row(1) + z * row(2) + w * row(3)).into()
}

/// First `a`, then `b`.
#[inline]
pub(crate) fn multiply(a: &Matrix, b: &Matrix) -> Matrix {
    [apply(a[0], b), apply(a[1], b), apply(a[2], b), apply(a[3], b)]
}

#[inline]
pub(crate) fn columns(matrix: &Matrix) -> Matrix {
    Mat4::from_cols_array_2d(matrix).transpose().to_cols_array_2d()
}

/// Whether `matrix` keeps lengths and angles, to within the rounding of a chain of bones.
pub(crate) fn is_rigid(matrix: &Matrix) -> bool {
    let corner = Mat3A::from_mat4(Mat4::from_cols_array_2d(matrix));
    is_affine(matrix)
        && (corner * corner.transpose()).abs_diff_eq(Mat3A::IDENTITY, 32.0 * f32::EPSILON)
}

fn is_affine([a, b, c, d]: &Matrix) -> bool {
    [a[3], b[3], c[3], d[3]] == [0.0, 0.0, 0.0, 1.0]
}

/// The columns of the matrix for normals: the upper left of the transposed inverse of all of
/// `matrix`. One that has no inverse is only transposed.
pub(crate) fn normal_columns(matrix: &Matrix) -> [[f32; 3]; 3] {
    if is_rigid(matrix) {
        let [x, y, z, _] = columns(matrix);
        return [x, y, z].map(|[x, y, z, _]| [x, y, z]);
    }
    let whole = DMat4::from_cols_array_2d(&matrix.map(|row| row.map(f64::from)));
    let corner = DMat3::from_mat4(whole);
    // For an affine matrix, the corner of the inverse is the far cheaper inverse of the corner.
    let inverse = if is_affine(matrix) {
        corner.try_inverse()
    } else {
        whole.try_inverse().map(DMat3::from_mat4)
    };
    inverse
        .map(|inverse| inverse.as_mat3())
        .filter(|inverse| inverse.is_finite())
        .unwrap_or(corner.as_mat3())
        .to_cols_array_2d()
}

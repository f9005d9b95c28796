//! The kinds of surface, and the shape of their control nets.

use super::TessellateError;
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// The curves that a rectangular patch is made of: `D3DBASISTYPE`.
    #[derive(Default)]
    pub enum Basis: u32 {
        /// Bézier curves. The spans of a larger net share their border points.
        #[default]
        Bezier = 0, "BEZIER";
        /// Uniform B-splines, which do not pass through their control points.
        BSpline = 1, "BSPLINE";
        /// Cubic Catmull-Rom splines of tension ½. The outer ring of the net only sets tangents.
        CatmullRom = 2, "CATMULL_ROM";
    }
}

d3d_enum! {
    /// The degree of a polynomial: `D3DDEGREETYPE`. Its [`code`](Self::code) is the degree.
    #[derive(Default)]
    pub enum Degree: u32 {
        /// Degree 1.
        Linear = 1, "LINEAR";
        /// Degree 2.
        Quadratic = 2, "QUADRATIC";
        /// Degree 3.
        #[default]
        Cubic = 3, "CUBIC";
        /// Degree 4, which Direct3D has no name for but `.x` files can hold.
        Quartic = 4, "QUARTIC";
        /// Degree 5.
        Quintic = 5, "QUINTIC";
    }
}

/// What one patch is, and how its control points are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// A net in row order. u runs along a row and v down the rows, each from 0 to 1.
    Rect {
        /// The kind of curve.
        basis: Basis,
        /// Its degree.
        degree: Degree,
        /// The control points in a row. More than `degree + 1` make several spans.
        width: u32,
        /// The rows.
        height: u32,
    },
    /// A Bézier triangle, in rows from the apex. The apex has (u, v) = (0, 0), and the last row
    /// runs from (0, 1) to (1, 1).
    Tri(Degree),
    /// A triangle, curved to agree with its normals: the PN triangle of Vlachos and others.
    NPatch {
        /// `D3DRS_POSITIONDEGREE`: linear or cubic.
        position: Degree,
        /// `D3DRS_NORMALDEGREE`: linear or quadratic.
        normal: Degree,
    },
}

impl Surface {
    /// An N-patch with Direct3D's default degrees: cubic positions and linear normals.
    pub const N_PATCH: Self = Self::NPatch { position: Degree::Cubic, normal: Degree::Linear };

    /// A rectangular patch of one span.
    pub const fn rect(basis: Basis, degree: Degree) -> Self {
        Self::Rect { basis, degree, width: degree.code() + 1, height: degree.code() + 1 }
    }

    /// The control points of one patch.
    pub const fn control_points(self) -> usize {
        match self {
            Self::Rect { width, height, .. } => (width as usize).saturating_mul(height as usize),
            _ => triangular(self.degree() + 1),
        }
    }

    /// Refuses what Direct3D's reference does not list for `DrawRectPatch` and `DrawTriPatch`:
    /// degrees 2 and 4, nets that are not square, and Bézier nets of several spans. Tessellation
    /// itself accepts all of those.
    pub fn check_strictly(self) -> Result<(), TessellateError> {
        self.check()?;
        match self {
            Self::Rect { degree, .. } | Self::Tri(degree) if degree.code() % 2 == 0 => {
                let allowed = "LINEAR, CUBIC or QUINTIC";
                Err(TessellateError::Degree { what: "a patch in a draw", degree, allowed })
            }
            Self::Rect { basis: Basis::Bezier, degree, width, height }
                if self != Self::rect(Basis::Bezier, degree) =>
            {
                Err(TessellateError::NetSize {
                    width,
                    height,
                    rule: "exactly",
                    needed: degree.code() + 1,
                })
            }
            Self::Rect { width, height, .. } if width != height => Err(TessellateError::NetSize {
                width,
                height,
                rule: "square, such as",
                needed: width,
            }),
            _ => Ok(()),
        }
    }

    /// Refuses what has no meaning.
    pub(super) fn check(self) -> Result<(), TessellateError> {
        let refuse = |what, degree, allowed| Err(TessellateError::Degree { what, degree, allowed });
        match self {
            Self::Rect { basis: Basis::CatmullRom, degree, .. } if degree != Degree::Cubic => {
                refuse("a Catmull-Rom patch", degree, "CUBIC")
            }
            Self::Rect { degree, width, height, .. } if width.min(height) <= degree.code() => {
                Err(TessellateError::NetSize {
                    width,
                    height,
                    rule: "at least",
                    needed: degree.code() + 1,
                })
            }
            Self::NPatch { position, .. }
                if !matches!(position, Degree::Linear | Degree::Cubic) =>
            {
                refuse("N-patch positions", position, "LINEAR or CUBIC")
            }
            Self::NPatch { normal, .. } if normal > Degree::Quadratic => {
                refuse("N-patch normals", normal, "LINEAR or QUADRATIC")
            }
            _ => Ok(()),
        }
    }

    pub(super) const fn is_rect(self) -> bool {
        matches!(self, Self::Rect { .. })
    }

    /// The degree of the net as it is given, which for an N-patch is a flat triangle.
    pub(super) const fn degree(self) -> usize {
        match self {
            Self::Rect { degree, .. } | Self::Tri(degree) => degree as usize,
            Self::NPatch { .. } => 1,
        }
    }

    /// The surface of one span.
    pub(super) fn span(self) -> Self {
        match self {
            Self::Rect { basis, degree, .. } => Self::rect(basis, degree),
            _ => self,
        }
    }

    /// The spans along u and along v.
    pub(super) fn spans(self) -> [usize; 2] {
        let Self::Rect { width, height, .. } = self else { return [1, 1] };
        [width, height].map(|points| (points as usize - 1 - self.degree()) / self.span_step() + 1)
    }

    /// The control points from the start of one span to the start of the next.
    fn span_step(self) -> usize {
        if matches!(self, Self::Rect { basis: Basis::Bezier, .. }) { self.degree() } else { 1 }
    }

    /// The places in a patch's list of the control points of one span, in the order of a net.
    pub(super) fn span_controls(self, [across, down]: [usize; 2]) -> Vec<usize> {
        match self {
            Self::Rect { width, .. } => {
                let (width, side) = (width as usize, self.degree() + 1);
                let first = (down * width + across) * self.span_step();
                (0..side * side).map(|n| first + n / side * width + n % side).collect()
            }
            Self::Tri(_) => (0..self.control_points()).collect(),
            // The last row of a net runs against the winding.
            Self::NPatch { .. } => vec![0, 2, 1],
        }
    }

    /// The places in a patch's list of the control points that stand for its corners. Edge `e` runs
    /// from corner `e` to the next, and a triangle's fourth corner is its first.
    pub(super) fn corners(self) -> [usize; 4] {
        let degree = self.degree();
        match self {
            Self::Rect { basis, width, .. } => {
                let inset = if basis == Basis::Bezier { 0 } else { degree / 2 };
                let [right, bottom] =
                    self.spans().map(|spans| (spans - 1) * self.span_step() + degree - inset);
                [[inset, inset], [right, inset], [right, bottom], [inset, bottom]]
                    .map(|[column, row]| row * width as usize + column)
            }
            Self::Tri(_) => [0, self.control_points() - 1, triangular(degree), 0],
            Self::NPatch { .. } => [0, 1, 2, 0],
        }
    }

    /// [`corners`](Self::corners) as places in the net of one span.
    pub(super) fn net_corners(self) -> [usize; 4] {
        match self {
            Self::NPatch { .. } => Self::Tri(Degree::Linear).corners(),
            _ => self.span().corners(),
        }
    }
}

/// The points in the first `rows` rows of a triangle.
pub(super) const fn triangular(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

//! Why patches cannot be tessellated.

use super::{Basis, Degree, Edges, Patches};
use crate::codec::BufferError;
use crate::draw::{DrawError, Primitive};
use crate::{ElementType, Method, Semantic};

/// Why patches cannot be tessellated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TessellateError {
    /// The surface has no such degree.
    #[error("{what} cannot be {degree}, only {allowed}")]
    Degree {
        /// What was given that degree, such as "N-patch positions".
        what: &'static str,
        /// The degree.
        degree: Degree,
        /// The degrees that it can have.
        allowed: &'static str,
    },
    /// A triangular patch is not a Bézier patch.
    #[error("a triangular patch cannot be {0}, only BEZIER")]
    TriangleBasis(Basis),
    /// A rectangular net does not have the size that its degree needs.
    #[error("a net of {width} × {height} control points must be {rule} {needed} × {needed}")]
    NetSize {
        /// Its columns.
        width: u32,
        /// Its rows.
        height: u32,
        /// "at least", "exactly" or "square, such as".
        rule: &'static str,
        /// The size that the rule speaks of.
        needed: u32,
    },
    /// A net has more than [`Patches::MAX_NET`] control points, or reaches past vertex 2³² − 1.
    #[error(
        "a net of {points} control points ends at vertex {last}, but the limits are {} and {}",
        Patches::MAX_NET,
        u32::MAX
    )]
    NetTooLarge {
        /// How many control points it has.
        points: u64,
        /// The number of the last.
        last: u128,
    },
    /// The control points do not make whole patches.
    #[error("{found} control points do not make whole patches of {each}")]
    ControlCount {
        /// How many there are.
        found: usize,
        /// How many one patch takes.
        each: usize,
    },
    /// Points and lines are never tessellated.
    #[error("N-patches need triangles, but the draw is a {0}")]
    NotTriangles(Primitive),
    /// A segment count is NaN or above [`Edges::MAX_SEGMENTS`].
    #[error("an edge cannot have {0} segments, only up to {max}", max = Edges::MAX_SEGMENTS)]
    Segments(f32),
    /// The result would have more vertices than [`Detail::max_vertices`](super::Detail).
    #[error("the result would have {vertices} vertices, but the limit is {limit}")]
    TooLarge {
        /// How many it would have.
        vertices: u64,
        /// The limit.
        limit: u32,
    },
    /// The layout lacks an element that the surface is made from.
    #[error("{what} need {semantic}, which the layout lacks")]
    MissingElement {
        /// What needs it, such as "cubic N-patches".
        what: &'static str,
        /// The element.
        semantic: Semantic,
    },
    /// An element's method does not go with the surface or with the element's type.
    #[error("element {element} has type {ty} and method {method}, which needs {needs}")]
    Method {
        /// The element's place in the layout.
        element: usize,
        /// Its type.
        ty: ElementType,
        /// Its method.
        method: Method,
        /// What the method needs, such as "N-patches".
        needs: &'static str,
    },
    /// 16-bit indices were asked for where they cannot reach every vertex.
    #[error("16-bit indices cannot number {vertices} vertices")]
    IndicesTooNarrow {
        /// How many vertices there are.
        vertices: usize,
    },
    /// The index buffer cannot hold the triangles.
    #[error("the indices need {needed} bytes, but the buffer has {len}")]
    IndexBufferTooShort {
        /// The bytes of the indices.
        needed: usize,
        /// The bytes that the buffer has.
        len: usize,
    },
    /// The draw reads outside its index buffer or before the first vertex.
    #[error(transparent)]
    Draw(#[from] DrawError),
    /// A vertex buffer does not hold the control points.
    #[error(transparent)]
    Buffer(#[from] BufferError),
}

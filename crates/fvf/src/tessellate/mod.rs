//! Patches to triangles: `DrawRectPatch`, `DrawTriPatch`, N-patches and displacement lookups.
//!
//! [`Patches`] say which vertices control which surface, and a [`Detail`] how finely to divide it.
//! With a layout they make a [`Tessellator`], which knows its output's size and layout at once and
//! then fills the caller's buffers any number of times.
//!
//! Surfaces follow the mathematics. The order of vertices and triangles is this crate's own, since
//! Direct3D documents none. Patches that share the control points of an edge, and its segment count,
//! agree along it to the bit, in whichever direction each of them runs.
//!
//! # How it works
//!
//! A plan cuts the patches into *pieces*: spans of a spline, or the corners, edges and insides of
//! N-patches. A run turns a tile of pieces into Bézier nets, one piece in each lane, and then takes
//! Bernstein sums of those nets. Every surface and every method is made of those two steps.

mod bernstein;
mod captured;
mod detail;
mod edges;
mod error;
mod finish;
mod lanes;
mod listing;
mod net;
mod patches;
mod pattern;
mod plan;
mod stages;
mod surface;
mod topology;
mod vector;
mod walk;

pub use captured::CapturedPatch;
pub use detail::Detail;
pub use edges::{EdgeStyle, Edges, Size};
pub use error::TessellateError;
pub use patches::{Patches, RectPatchInfo, TriPatchInfo};
pub use pattern::Pattern;
pub use plan::Tessellator;
pub use surface::{Basis, Degree, Surface};

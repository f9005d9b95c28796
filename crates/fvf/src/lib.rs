//! Direct3D 9's vertex stage, on any machine and without Direct3D.

mod d3d_enum;
pub mod layout;

pub use layout::{Element, ElementType, Layout, Method, Semantic, Usage};

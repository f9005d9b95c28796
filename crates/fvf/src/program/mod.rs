//! The vertex program that fixed function and shaders both lower to, and its SIMD executor.
//!
//! ```text
//! Builder ──► Graph ──► compile ──► Program ──► run
//! formulas    scalar    columns,    passes over
//! and flow    SSA       registers   a tile
//! ```
//!
//! A front end writes formulas on [`Scalar`]s, one float for each vertex. Swizzles, masks and
//! vectors exist only while it does so, and whatever no output depends on is never computed.
//!
//! Results have the same bits on every processor: no operation is fused or estimated, and a NaN
//! is stored in one form.

mod build;
mod compile;
mod graph;
pub mod listing;
mod pass;
mod run;

pub(crate) use build::{Builder, Scalar, Variable, dot, normalize, transform};
pub(crate) use compile::Program;
pub(crate) use run::{BUDGET, Bind, OverBudget};

//! The C interface. `include/fvf.h` is generated from this crate, and states the contract that
//! every function here relies on: each pointer is null or valid for its stated length.

#![allow(unsafe_code, reason = "C hands over raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the header states one contract for all functions")]
#![allow(unsafe_op_in_unsafe_fn, reason = "that contract is all that any of them relies on")]

pub mod binding;
pub mod check;
pub mod d3dx;
pub mod layout;
mod pointers;
pub mod process;
pub mod repack;
pub mod shader;
pub mod state;
pub mod status;
pub mod streams;
pub mod tessellate;
pub mod texture;

//! Tests that run the real `fvf` binary.

mod batch;
mod check;
mod convert;
#[cfg(unix)]
mod docs;
mod dump;
mod explain;
mod explain_as;
mod guess;
mod info;
mod inject;
mod outputs;
mod process;
mod raw_input;
mod recipes;
mod repack;
mod shaders;
mod support;
mod tessellate;
mod usage;
mod view;
mod x;

//! Tests that run the real `fvf` binary.

mod batch;
mod convert;
mod dump;
mod explain_as;
mod guess;
mod info;
mod outputs;
mod raw_input;
mod recipes;
mod repack;
mod support;
mod usage;

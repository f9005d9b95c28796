//! The GPU against the CPU, in one binary so that it links once.

mod errors;
mod fetch;
mod n_patches;
mod probe;
mod programs;
mod repack;
mod support;
mod wgsl;

#[allow(dead_code, reason = "shared with another crate's tests")]
#[path = "../../../fvf-files/tests/it/support/conformance.rs"]
mod conformance;
#[allow(dead_code, reason = "shared with another crate's tests")]
#[path = "../../../fvf/tests/it/shader/random.rs"]
mod random;
#[path = "../../../fvf/tests/it/process/scenes.rs"]
mod scenes;

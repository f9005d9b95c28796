//! Tests that run the real `fvf` binary.

mod support;
mod usage;

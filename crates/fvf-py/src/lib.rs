//! The native part of the Python package. `python/fvf` adds what is best said in NumPy's terms.

mod buffers;
mod errors;
mod files;
mod guess;
mod layout;
mod process;
mod repack;
mod scene;
mod tessellate;

use pyo3::prelude::*;

/// Runs the `fvf` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| fvf_cli::run(arguments))
}

#[pymodule]
mod _fvf {
    #[pymodule_export]
    use super::{
        files::{inject, load, save},
        guess::guess,
        layout::{Layout, check},
        process::{Processor, Shader, State},
        repack::Repack,
        run_command,
        tessellate::Tessellator,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

//! Vertex shaders.

use std::ffi::{c_char, c_void};

use fvf::shader::Shader;

use crate::pointers::{copy_text, create, free, get, slice, text};
use crate::status::{FvfStatus, guard};

/// A checked vertex shader, vs_1_1 to vs_3_0.
pub struct FvfShader(pub(crate) Shader);

/// Reads bytecode up to its end token, which must lie within the `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_shader_new(
    bytecode: *const c_void,
    size: usize,
    out: *mut *mut FvfShader,
) -> FvfStatus {
    create(out, || Ok(FvfShader(Shader::from_bytes(slice(bytecode.cast(), size, "bytecode")?)?)))
}

/// Reads assembly language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_shader_assemble(
    source: *const c_char,
    out: *mut *mut FvfShader,
) -> FvfStatus {
    create(out, || {
        text(source, "source")?
            .parse()
            .map(FvfShader)
            .map_err(|error| FvfStatus::BadShader.because(error))
    })
}

/// Frees a shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_shader_free(shader: *mut FvfShader) {
    free(shader);
}

/// Copies the disassembly to `out`. The last three arguments work as in `fvf_layout_elements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_shader_text(
    shader: *const FvfShader,
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> FvfStatus {
    guard(|| copy_text(&get(shader, "shader")?.0.to_string(), out, capacity, len))
}

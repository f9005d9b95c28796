//! Shader files.

use std::io::Read;
use std::path::Path;

use fvf::shader::Shader;

use crate::{Error, FileBytes, text};

/// Reads a vertex shader: bytecode, or else assembly language.
pub fn open(path: &Path) -> Result<Shader, Error> {
    let bytes = FileBytes::open(path)?;
    let text = text::decode(&bytes);
    let shader = match Shader::is_bytecode(&bytes) || text.contains('\0') {
        true => Shader::from_bytes(&bytes).map_err(Box::from),
        false => text.parse::<Shader>().map_err(Box::from),
    };
    shader.map_err(|source| Error::Shader { path: path.into(), source })
}

/// Whether a file has a shader's extension, or starts as bytecode does.
pub fn is_shader(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut start = [0; 4];
    ["vso", "vsh", "vsa"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        || path.is_file()
            && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && Shader::is_bytecode(&start)
}

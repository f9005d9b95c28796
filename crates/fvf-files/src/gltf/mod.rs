//! glTF 2.0.
//!
//! Whatever a scene holds, the file is valid and keeps every attribute. `docs/gltf.md` lists the
//! names that they travel under.

mod animations;
mod attributes;
mod binary;
mod document;
mod extras;
mod influences;
mod materials;
mod meshes;
mod nodes;
pub(crate) mod read;
mod shown;
mod skins;
mod source;
mod standard;
mod survey;
mod vertices;

use std::io::{self, Write};

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use serde_json::{Value, json};

use self::document::Document;
pub use self::read::{ReadError, read};
pub(crate) use self::shown::{Shown, shown};
use crate::scene::{Scene, SceneError};

/// The attribute that numbers the vertices of a scene, mesh after mesh, for `inject` to go by.
pub const VERTEX_ID: &str = "_FVF_ID";

/// The most vertices that a float can number.
const MAX_IDS: usize = 1 << f32::MANTISSA_DIGITS;

/// Why a scene was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The scene's lists do not agree.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A skin has more joints than glTF can number.
    #[error("{mesh} has {count} bones, but glTF holds at most {max}")]
    TooManyJoints {
        /// The mesh.
        mesh: String,
        /// Its joints.
        count: usize,
        /// The most that would do.
        max: usize,
    },
    /// One vertex follows so many joints that the others would be mostly padding.
    #[error("a vertex of {mesh} follows more than {max} bones, which is the limit")]
    TooManyInfluences {
        /// The mesh.
        mesh: String,
        /// The most that would do.
        max: usize,
    },
    /// The file would be longer than its header can state.
    #[error("the file would have {bytes} bytes, but glTF holds at most {}", u32::MAX)]
    TooLarge {
        /// Its length.
        bytes: u64,
    },
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes `scene` as a `.glb` file, and returns notes on what had to change.
///
/// Vertices and indices are converted as they are written, in large pieces, so memory does not
/// grow with them. The same scene always gives the same bytes. Nothing has been written when any
/// error but [`WriteError::Io`] is returned.
///
/// ```
/// use fvf::draw::Primitive;
/// use fvf::{ElementType, Layout, Usage, Vertices};
/// use fvf_files::scene::Mesh;
///
/// let layout = Layout::packed([(Usage::Position, ElementType::Float3)])?;
/// let positions: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0];
/// let vertices = Vertices::new(layout, &positions)?;
///
/// let mut glb = Vec::new();
/// fvf_files::gltf::write_glb(&Mesh::new(vertices, Primitive::TriangleList).into(), &mut glb)?;
/// assert!(glb.starts_with(b"glTF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_glb(scene: &Scene, mut out: impl Write) -> Result<Vec<String>, WriteError> {
    let Document { mut json, binary, notes } = Document::new(scene)?;
    if binary.len() > 0 {
        json["buffers"] = json!([{ "byteLength": binary.len() }]);
    }
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let binary_chunk = if binary.len() > 0 { 8 + binary.len() } else { 0 };
    let length = limited(12 + 8 + text.len() as u64 + binary_chunk)?;
    let header = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()];
    out.write_all(header.as_flattened())?;
    out.write_all([(text.len() as u32).to_le_bytes(), *b"JSON"].as_flattened())?;
    out.write_all(&text)?;
    if binary.len() > 0 {
        out.write_all([(binary.len() as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        binary.write(&mut out)?;
    }
    Ok(notes)
}

/// As [`write_glb`], but as one `.gltf` file with the binary data in Base64 at its end.
pub fn write_gltf(scene: &Scene, out: impl Write) -> Result<Vec<String>, WriteError> {
    const URI: &str = "data:application/octet-stream;base64,";
    let Document { mut json, binary, notes } = Document::new(scene)?;
    if limited(binary.len())? > 0 {
        json["buffers"] = json!([{ "byteLength": binary.len(), "uri": URI }]);
    }
    // The buffer is the last object, so its URI is the last thing in the text to look like one.
    let text = format!("{json:#}\n");
    let data_at = if binary.len() > 0 { text.rfind(URI).map(|at| at + URI.len()) } else { None };
    let (before, after) = text.split_at(data_at.unwrap_or(text.len()));

    let mut out = io::BufWriter::with_capacity(1 << 18, out);
    out.write_all(before.as_bytes())?;
    let mut encoder = EncoderWriter::new(&mut out, &STANDARD);
    binary.write(&mut encoder)?;
    encoder.finish()?.write_all(after.as_bytes())?;
    drop(encoder);
    out.flush()?;
    Ok(notes)
}

fn limited(bytes: u64) -> Result<u32, WriteError> {
    u32::try_from(bytes).map_err(|_| WriteError::TooLarge { bytes })
}

/// A new object, with a name unless that is empty.
fn object(name: &str) -> Value {
    if name.is_empty() { json!({}) } else { json!({ "name": name }) }
}

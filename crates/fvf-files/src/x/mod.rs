//! DirectX `.x` files, in all four encodings.
//!
//! A [`Document`] is the file as it stands, and keeps every object and every bit. [`read`] makes a
//! scene of one, and [`Document::of_scene`] goes the other way.
//!
//! ```
//! let file = b"xof 0303txt 0032  Mesh { 4; 0;0;0;, 0;1;0;, 1;1;0;, 1;0;0;; 1; 4;0,1,2,3;; }";
//! let scene = fvf_files::x::read(file, None)?;
//! assert_eq!(scene.triangle_count(), 2);
//! # Ok::<(), fvf_files::x::ReadError>(())
//! ```

mod document;
mod error;
mod from_scene;
mod spiral;
mod to_scene;

pub use document::{
    Child, Dimension, Document, Encoding, FloatSize, Floats, Guid, Member, Object, Reference,
    Restriction, Template, Text, Values,
};
pub use error::{Location, Problem, ReadError, WriteError};

use crate::scene::Scene;

/// The scene in a file of any encoding.
///
/// `ticks_per_second` replaces the file's rate of animation, or the one that its keys suggest.
pub fn read(file: &[u8], ticks_per_second: Option<f64>) -> Result<Scene<'static>, ReadError> {
    let document = Document::parse(file)?;
    to_scene::scene(&document, max_expansion(file), ticks_per_second)
        .map_err(|fault| document::locate(file, fault))
}

/// The most bytes that `file` may stand for, by compression and again by references. Real files
/// unpack to under ten times their size.
fn max_expansion(file: &[u8]) -> usize {
    file.len().saturating_mul(32).saturating_add(32 << 20)
}

/// Whether `file` starts as a `.x` file does.
pub(crate) fn has_magic(file: &[u8]) -> bool {
    file.starts_with(b"xof 03")
}

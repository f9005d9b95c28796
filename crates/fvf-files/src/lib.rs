//! Direct3D 9 meshes to and from files.
//!
//! [`Input`] opens a model, or raw buffers that a [`raw::Recipe`] describes, and gives a
//! [`scene::Scene`]. [`save()`] writes a scene in any [`OutputFormat`]. Each format's own module
//! works on bytes and writers, for data that is not in a file.
//!
//! ```
//! use fvf_files::raw::RawMesh;
//! use fvf_files::{Input, OutputFormat, SaveOptions};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (dump, glb) = (folder.path().join("dump.vb"), folder.path().join("dump.glb"));
//! # std::fs::write(&dump, [0; 96])?;
//! let input = Input::with_recipe(&dump, RawMesh::new("xyz|normal|tex1".parse()?).into())?;
//! let scene = input.scene()?;
//! assert_eq!(scene.triangle_count(), 1);
//! for note in fvf_files::save(&scene, &glb, OutputFormat::Glb, &SaveOptions::default())? {
//!     eprintln!("{note}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowance;
pub mod batch;
pub mod bin;
pub mod buffers;
mod chunks;
mod digits;
mod error;
mod flat;
mod format;
pub mod gltf;
pub mod guess;
pub mod inject;
mod input;
mod mapped;
pub mod obj;
mod output;
pub mod ply;
pub mod preview;
pub mod process;
pub mod raw;
mod save;
pub mod scene;
pub mod sdkmesh;
pub mod shader;
pub mod state;
pub mod table;
pub mod tessellate;
mod text;
pub mod textures;
pub mod x;

pub use error::{Error, WriteError};
pub use format::{InputFormat, OutputFormat};
pub use input::Input;
pub use mapped::{FileBytes, is_same_file};
pub use output::{Output, Watched};
pub use save::{SaveOptions, save, save_document};
pub use text::read_text;

/// The manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/convert.md")]
struct Manual;

//! Vertices and indices in files of no known format.
//!
//! A [`Recipe`] says where they are, and [`Input::with_recipe`](crate::Input::with_recipe) reads
//! them. Its stored form is TOML, whose keys are the names of the command's options.
//!
//! ```
//! use std::path::Path;
//!
//! use fvf_files::raw::Recipe;
//!
//! let text = "file = 'level.dat'\nlayout = 'xyz|normal|tex1'\noffset = 0x400\ncount = 598";
//! let recipe = Recipe::from_toml(text, Path::new("game"))?;
//! assert_eq!(recipe.file.as_deref(), Some(Path::new("game/level.dat")));
//! assert_eq!(recipe.meshes[0].streams[0].offset, 1024);
//! # Ok::<(), fvf_files::raw::RecipeError>(())
//! ```

mod error;
mod locate;
mod parse;
mod print;
mod read;
mod recipe;
mod words;

pub use error::{RawError, RecipeError, RecipeProblem};
pub(crate) use read::RawFiles;
pub use recipe::{RawIndices, RawMesh, RawStream, Recipe};
pub use words::{Word, parse_integer};

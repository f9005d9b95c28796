//! The error of every call that takes a path.

use std::io;
use std::path::{Path, PathBuf};

use fvf::codec::Misfit;

use crate::raw::{RawError, RecipeError};
use crate::scene::{MeshError, SceneError};
use crate::state::StateError;
use crate::textures::DecodeError;
use crate::{gltf, sdkmesh, x};

/// Why a file could not be read or written.
///
/// Each variant says which file. What is wrong with it is the [`source`](std::error::Error::source).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system would not give the file's bytes.
    #[error("cannot read {}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The file's name does not say what it holds.
    #[error("{} is in no known format", path.display())]
    UnknownFormat {
        /// The file.
        path: PathBuf,
    },
    /// A recipe does not parse.
    #[error("{}", path.display())]
    Recipe {
        /// The recipe's file.
        path: PathBuf,
        /// Its text, which the error's span points into.
        text: String,
        /// What is wrong.
        source: Box<RecipeError>,
    },
    /// A recipe does not fit the files that it describes.
    #[error("{}{}", path.display(), mesh.iter().map(|mesh| format!(", {mesh}")).collect::<String>())]
    Raw {
        /// The file that was opened.
        path: PathBuf,
        /// Which mesh, in words, if the recipe has several.
        mesh: Option<String>,
        /// What is wrong.
        source: Box<RawError>,
    },
    /// An `.sdkmesh` or `.sdkmesh_anim` file is wrong, or holds what cannot be read.
    #[error("{}", path.display())]
    Sdkmesh {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        source: Box<sdkmesh::Error>,
    },
    /// A `.x` file is wrong.
    #[error("{}", path.display())]
    X {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        source: Box<x::ReadError>,
    },
    /// A glTF file is wrong.
    #[error("{}", path.display())]
    Gltf {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        source: gltf::ReadError,
    },
    /// A STATE does not parse.
    #[error("{}", path.display())]
    State {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        source: StateError,
    },
    /// A file holds no valid vertex shader.
    #[error("{}", path.display())]
    Shader {
        /// The file.
        path: PathBuf,
        /// What is wrong with its bytecode or its text.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// An image does not decode.
    #[error("{}", path.display())]
    Image {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        source: Box<DecodeError>,
    },
    /// The output is also an input, and would lose part of what that holds.
    #[error("{} is also an input, and holds more than would be written back", path.display())]
    WouldLose {
        /// The file.
        path: PathBuf,
    },
    /// An output was not written, and any file of its name is as it was.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// Why not.
        source: WriteError,
    },
}

/// Why a scene could not be written in some format.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The scene's lists do not agree.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The format has no patches, and the scene's cannot be tessellated.
    #[error(transparent)]
    Patches(#[from] MeshError<crate::tessellate::Error>),
    /// glTF cannot hold the scene.
    #[error(transparent)]
    Gltf(gltf::WriteError),
    /// A `.x` file cannot hold the scene.
    #[error(transparent)]
    X(#[from] x::WriteError),
    /// A layout's type cannot hold a value.
    #[error(
        "{}{first}{}",
        mesh.iter().map(|mesh| format!("{mesh}, ")).collect::<String>(),
        if *count > 1 { format!(" ({count} values do not fit in all)") } else { String::new() }
    )]
    Misfit {
        /// Which mesh, in words, if the scene has several.
        mesh: Option<String>,
        /// The first such value.
        first: Misfit,
        /// How many the mesh has.
        count: usize,
    },
    /// The layout to write has no element that takes any bytes.
    #[error("the layout to write stores nothing")]
    EmptyLayout,
    /// The format needs a position, and a mesh has none.
    #[error("{mesh} has no POSITION, which this format cannot do without")]
    NoPosition {
        /// The mesh, in words.
        mesh: String,
    },
    /// There are more vertices than a 32-bit signed index can name.
    #[error("the scene shows {count} vertices, but this format holds at most {}", i32::MAX)]
    TooManyVertices {
        /// The vertices of all instances.
        count: usize,
    },
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.into(), source }
    }

    pub(crate) fn writing<E: Into<WriteError>>(path: &Path) -> impl FnOnce(E) -> Self {
        move |source| Self::Write { path: path.into(), source: source.into() }
    }
}

impl From<gltf::WriteError> for WriteError {
    fn from(error: gltf::WriteError) -> Self {
        match error {
            gltf::WriteError::Io(error) => Self::Io(error),
            error => Self::Gltf(error),
        }
    }
}

impl Error {
    /// The file that the error is about.
    pub fn path(&self) -> &Path {
        match self {
            Self::Read { path, .. }
            | Self::UnknownFormat { path }
            | Self::Recipe { path, .. }
            | Self::Raw { path, .. }
            | Self::Sdkmesh { path, .. }
            | Self::X { path, .. }
            | Self::Gltf { path, .. }
            | Self::State { path, .. }
            | Self::Shader { path, .. }
            | Self::Image { path, .. }
            | Self::WouldLose { path }
            | Self::Write { path, .. } => path,
        }
    }
}

//! The file formats, as extensions tell them apart.

use std::path::Path;

/// A kind of file that [`Input::open`](crate::Input::open) reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// A DirectX `.x` file in any encoding.
    X,
    /// Binary glTF.
    Glb,
    /// glTF as JSON.
    Gltf,
    /// A model of the DirectX SDK.
    Sdkmesh,
    /// A [`Recipe`](crate::raw::Recipe) that names its own files.
    Recipe,
}

impl InputFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::X, Self::Glb, Self::Gltf, Self::Sdkmesh, Self::Recipe];

    /// The extension, in lower case and without its dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Glb => "glb",
            Self::Gltf => "gltf",
            Self::Sdkmesh => "sdkmesh",
            Self::Recipe => "toml",
        }
    }

    /// The format that `path`'s extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }
}

/// A kind of file that [`save`](crate::save()) writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Binary glTF, which keeps everything.
    Glb,
    /// The same as JSON, in one file.
    Gltf,
    /// A DirectX `.x` file, with its textures beside it.
    X,
    /// Wavefront OBJ, with a `.mtl` file and textures beside it if there are materials.
    Obj,
    /// Binary PLY.
    Ply,
    /// The bare vertex buffer, in the source's own coordinates.
    Bin,
    /// The decoded vertices, one to a row.
    Csv,
}

impl OutputFormat {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Glb, Self::Gltf, Self::X, Self::Obj, Self::Ply, Self::Bin, Self::Csv];

    /// The extension, in lower case and without its dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Glb => "glb",
            Self::Gltf => "gltf",
            Self::X => "x",
            Self::Obj => "obj",
            Self::Ply => "ply",
            Self::Bin => "bin",
            Self::Csv => "csv",
        }
    }

    /// The format that `path`'s extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_extension(path.extension()?.to_str()?)
    }

    /// The format with this extension, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    /// Whether the format shows textures, so that they are worth loading.
    pub const fn has_textures(self) -> bool {
        matches!(self, Self::Glb | Self::Gltf | Self::X | Self::Obj)
    }

    /// Whether the format joins vertices into primitives.
    pub const fn has_primitives(self) -> bool {
        !matches!(self, Self::Bin | Self::Csv)
    }
}

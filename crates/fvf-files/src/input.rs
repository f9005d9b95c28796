//! Opening a file of any format.

use std::path::{Path, PathBuf};

use crate::buffers::Buffers;
use crate::mapped::is_same_file;
use crate::raw::{RawError, RawFiles, Recipe};
use crate::scene::Scene;
use crate::{Error, FileBytes, InputFormat, OutputFormat, sdkmesh, textures};

/// An open model. Its [`scene`](Self::scene) borrows vertices straight from the mapped files.
///
/// ```no_run
/// use fvf_files::{Input, OutputFormat, SaveOptions};
///
/// let input = Input::open("soldier.sdkmesh".as_ref())?;
/// let mut scene = input.scene()?;
/// input.load_textures(&mut scene, &[]);
/// fvf_files::save(&scene, "soldier.glb".as_ref(), OutputFormat::Glb, &SaveOptions::default())?;
/// # Ok::<(), fvf_files::Error>(())
/// ```
#[derive(Debug)]
pub struct Input {
    path: PathBuf,
    content: Content,
    animations: Vec<PathBuf>,
}

#[derive(Debug)]
enum Content {
    Sdkmesh(FileBytes),
    Raw(RawFiles),
}

impl Input {
    /// Opens a file in the [`InputFormat`] that its extension names.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let content = match InputFormat::of(path) {
            Some(InputFormat::Sdkmesh) => Content::Sdkmesh(FileBytes::open(path)?),
            Some(InputFormat::Recipe) => Content::Raw(RawFiles::open(path, Recipe::open(path)?)?),
            None => {
                // A misspelt name is the likelier fault, and the first to mend.
                path.metadata().map_err(Error::reading(path))?;
                return Err(Error::UnknownFormat { path: path.into() });
            }
        };
        let is_sdkmesh = matches!(content, Content::Sdkmesh(_));
        let beside = is_sdkmesh.then(|| sdkmesh::animation_beside(path)).flatten();
        Ok(Self { path: path.into(), content, animations: Vec::from_iter(beside) })
    }

    /// Opens a file of any format as raw buffers. It takes the place of the recipe's own
    /// [`file`](Recipe::file), so one recipe serves every copy of a file.
    pub fn with_recipe(path: &Path, recipe: Recipe) -> Result<Self, Error> {
        let raw = RawFiles::open(path, recipe.applied_to(path))?;
        if !raw.files.keys().any(|file| is_same_file(file, path)) {
            let source = Box::new(RawError::FileUnused);
            return Err(Error::Raw { path: path.into(), mesh: None, source });
        }
        Ok(Self { path: path.into(), content: Content::Raw(raw), animations: Vec::new() })
    }

    /// Makes each of these `.sdkmesh_anim` files a clip of the scene, in place of the one that lies
    /// beside the model.
    pub fn with_animations(self, animations: Vec<PathBuf>) -> Self {
        Self { animations, ..self }
    }

    /// The file that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format's name, such as "sdkmesh". Whatever a recipe describes is "raw".
    pub fn format_name(&self) -> &'static str {
        match self.content {
            Content::Sdkmesh(_) => InputFormat::Sdkmesh.extension(),
            Content::Raw(_) => "raw",
        }
    }

    /// Reads the model, without its textures. An `.sdkmesh` gets the animation that lies beside it.
    pub fn scene(&self) -> Result<Scene<'_>, Error> {
        let mut scene = match &self.content {
            Content::Raw(raw) => raw.scene(),
            Content::Sdkmesh(bytes) => sdkmesh::read(bytes).map_err(sdkmesh_error(&self.path))?,
        };
        for path in &self.animations {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            sdkmesh::read_animation(&mut scene, &name, &FileBytes::open(path)?)
                .map_err(sdkmesh_error(path))?;
        }
        Ok(scene)
    }

    /// Adds the textures that `scene` names, from the model's folder and then from `folders`.
    pub fn load_textures(&self, scene: &mut Scene<'_>, folders: &[PathBuf]) {
        let own = Path::new(".").join(self.path.parent().unwrap_or(Path::new("")));
        let folders: Vec<_> = [&own].into_iter().chain(folders).collect();
        textures::load(scene, &folders);
    }

    /// Where the vertex and index buffers lie. This works even where [`scene`](Self::scene) cannot
    /// make sense of what they draw.
    pub fn buffers(&self) -> Result<Buffers, Error> {
        match &self.content {
            Content::Raw(raw) => Ok(raw.buffers()),
            Content::Sdkmesh(bytes) => {
                let file = sdkmesh::File::parse(bytes).map_err(sdkmesh_error(&self.path))?;
                Ok(Buffers::of_sdkmesh(&self.path, &file))
            }
        }
    }

    /// Makes it safe to save this input's scene as `output`, which may be one of its own files.
    ///
    /// Only a file that is one vertex buffer and nothing else can be replaced, and only by a vertex
    /// buffer. Any other would lose its remaining bytes, which is [`Error::WouldLose`].
    pub fn prepare_for(&mut self, output: &Path, format: OutputFormat) -> Result<(), Error> {
        let would_lose = || Err(Error::WouldLose { path: output.into() });
        let Content::Raw(raw) = &mut self.content else {
            return if is_same_file(&self.path, output) { would_lose() } else { Ok(()) };
        };
        let Buffers { vertices, indices, .. } = raw.buffers();
        for (path, bytes) in raw.files.iter_mut().filter(|(path, _)| is_same_file(path, output)) {
            let is_all_vertices = matches!(&vertices[..], [only] if only.file == *path
                && only.offset == 0
                && only.count * only.stride >= bytes.len());
            let has_indices = indices.iter().any(|indices| indices.file == *path);
            if format != OutputFormat::Bin || !is_all_vertices || has_indices {
                return would_lose();
            }
            bytes.detach();
        }
        Ok(())
    }
}

fn sdkmesh_error(path: &Path) -> impl FnOnce(sdkmesh::Error) -> Error {
    move |source| Error::Sdkmesh { path: path.into(), source: Box::new(source) }
}

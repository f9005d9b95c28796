//! Opening a file of any format.

use std::path::{Path, PathBuf};

use crate::buffers::Buffers;
use crate::mapped::is_same_file;
use crate::raw::{RawError, RawFiles, Recipe};
use crate::scene::{Handedness, Scene};
use crate::{Error, FileBytes, InputFormat, gltf, sdkmesh, textures, x};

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
    handedness: Option<Handedness>,
    ticks_per_second: Option<f64>,
}

#[derive(Debug)]
enum Content {
    X(FileBytes),
    Gltf(FileBytes),
    Sdkmesh(FileBytes),
    Raw(RawFiles),
}

impl Input {
    /// Opens a file in the [`InputFormat`] that its extension names. Games often rename `.x` files,
    /// so one of those may have any other extension.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let content = match InputFormat::of(path) {
            Some(InputFormat::X) => Content::X(FileBytes::open(path)?),
            Some(InputFormat::Glb | InputFormat::Gltf) => Content::Gltf(FileBytes::open(path)?),
            Some(InputFormat::Sdkmesh) => Content::Sdkmesh(FileBytes::open(path)?),
            Some(InputFormat::Recipe) => return Self::of_recipe(path, Recipe::open(path)?),
            None => match FileBytes::open(path)? {
                bytes if x::has_magic(&bytes) => Content::X(bytes),
                _ => return Err(Error::UnknownFormat { path: path.into() }),
            },
        };
        let is_sdkmesh = matches!(content, Content::Sdkmesh(_));
        let beside = is_sdkmesh.then(|| sdkmesh::animation_beside(path)).flatten();
        Ok(Self::new(path, content).with_animations(Vec::from_iter(beside)))
    }

    fn new(path: &Path, content: Content) -> Self {
        Self {
            path: path.into(),
            content,
            animations: Vec::new(),
            handedness: None,
            ticks_per_second: None,
        }
    }

    /// Opens the files that a recipe names. `path` is where the recipe came from.
    pub fn of_recipe(path: &Path, recipe: Recipe) -> Result<Self, Error> {
        Ok(Self::new(path, Content::Raw(RawFiles::open(path, recipe)?)))
    }

    /// Opens a file of any format as raw buffers. It takes the place of the recipe's own
    /// [`file`](Recipe::file), so one recipe serves every copy of a file.
    pub fn with_recipe(path: &Path, recipe: Recipe) -> Result<Self, Error> {
        let raw = RawFiles::open(path, recipe.applied_to(path))?;
        if !raw.files.keys().any(|file| is_same_file(file, path)) {
            let source = Box::new(RawError::FileUnused);
            return Err(Error::Raw { path: path.into(), mesh: None, source });
        }
        Ok(Self::new(path, Content::Raw(raw)))
    }

    /// Makes each of these `.sdkmesh_anim` files a clip of the scene, in place of the one that lies
    /// beside the model.
    pub fn with_animations(self, animations: Vec<PathBuf>) -> Self {
        Self { animations, ..self }
    }

    /// Takes the data to be in this space, or carries glTF into it.
    pub fn with_handedness(self, handedness: Handedness) -> Self {
        Self { handedness: Some(handedness), ..self }
    }

    /// Plays a `.x` file's animation at this rate, whatever the file states. The scene of any format
    /// is then saved as `.x` at that rate.
    pub fn with_ticks_per_second(self, rate: f64) -> Self {
        Self { ticks_per_second: Some(rate), ..self }
    }

    /// Every object of a `.x` file, unless this is another format or is to be read in some other
    /// way than it stands. Saving that loses nothing, whereas a scene holds only what it knows.
    pub fn document(&self) -> Result<Option<x::Document>, Error> {
        let is_as_it_stands = self.animations.is_empty()
            && self.handedness.is_none()
            && self.ticks_per_second.is_none();
        match &self.content {
            Content::X(bytes) if is_as_it_stands => {
                x::Document::parse(bytes).map(Some).map_err(|e| self.x_error(e))
            }
            _ => Ok(None),
        }
    }

    fn x_error(&self, error: x::ReadError) -> Error {
        Error::X { path: self.path.clone(), source: Box::new(error) }
    }

    /// The bytes of the input's own file, or of one that its recipe names.
    pub(crate) fn bytes(&self, file: &Path) -> &[u8] {
        match &self.content {
            Content::X(bytes) | Content::Gltf(bytes) | Content::Sdkmesh(bytes) => bytes,
            Content::Raw(raw) => &raw.files[file],
        }
    }

    /// The file that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format's name, such as "sdkmesh". Whatever a recipe describes is "raw".
    pub fn format_name(&self) -> &'static str {
        match self.content {
            Content::Sdkmesh(_) => InputFormat::Sdkmesh.extension(),
            Content::X(_) => InputFormat::X.extension(),
            Content::Gltf(_) => InputFormat::Gltf.extension(),
            Content::Raw(_) => "raw",
        }
    }

    /// Reads the model, without its textures. An `.sdkmesh` gets the animation that lies beside it.
    pub fn scene(&self) -> Result<Scene<'_>, Error> {
        let mut scene = match &self.content {
            Content::X(bytes) => {
                x::read(bytes, self.ticks_per_second).map_err(|e| self.x_error(e))?
            }
            Content::Gltf(bytes) => gltf::read(bytes, self.path.parent(), self.handedness)
                .map_err(|source| Error::Gltf { path: self.path.clone(), source })?,
            Content::Raw(raw) => raw.scene(),
            Content::Sdkmesh(bytes) => sdkmesh::read(bytes).map_err(sdkmesh_error(&self.path))?,
        };
        scene.handedness = self.handedness.unwrap_or(scene.handedness);
        scene.ticks_per_second = self.ticks_per_second.or(scene.ticks_per_second);
        scene.numbered = matches!(self.content, Content::Raw(_) | Content::Sdkmesh(_));
        for path in &self.animations {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            sdkmesh::read_animation(&mut scene, &name, &FileBytes::open(path)?)
                .map_err(sdkmesh_error(path))?;
        }
        Ok(scene)
    }

    /// Adds the textures that `scene` names, from the model's folder and then from `folders`.
    pub fn load_textures(&self, scene: &mut Scene<'_>, folders: &[PathBuf]) {
        textures::load(scene, &self.texture_folders(folders));
    }

    /// The model's own folder, and then `folders`.
    pub fn texture_folders(&self, folders: &[PathBuf]) -> Vec<PathBuf> {
        [&[Path::new(".").join(self.path.parent().unwrap_or(Path::new("")))], folders].concat()
    }

    /// Where the vertex and index buffers lie. This works even where [`scene`](Self::scene) cannot
    /// make sense of what they draw.
    pub fn buffers(&self) -> Result<Buffers, Error> {
        match &self.content {
            Content::X(_) | Content::Gltf(_) => Ok(Buffers::default()),
            Content::Raw(raw) => Ok(raw.buffers()),
            Content::Sdkmesh(bytes) => {
                let file = sdkmesh::File::parse(bytes).map_err(sdkmesh_error(&self.path))?;
                Ok(Buffers::of_sdkmesh(&self.path, &file))
            }
        }
    }

    /// Lets go of any of the input's files that is `output` or lies in that folder, so that
    /// Windows will allow it to be replaced.
    pub fn release(&mut self, output: &Path) {
        let is_at_risk = |file: &Path| {
            is_same_file(file, output)
                || file.file_name().is_some_and(|name| is_same_file(file, &output.join(name)))
        };
        let files: Vec<(&Path, _)> = match &mut self.content {
            Content::X(bytes) | Content::Gltf(bytes) | Content::Sdkmesh(bytes) => {
                vec![(&self.path, bytes)]
            }
            Content::Raw(raw) => {
                raw.files.iter_mut().map(|(file, bytes)| (&**file, bytes)).collect()
            }
        };
        files
            .into_iter()
            .filter(|(file, _)| is_at_risk(file))
            .for_each(|(_, bytes)| bytes.detach());
    }

    /// Makes it safe to write `output`, which may be one of this input's own files.
    ///
    /// Only a file that is one vertex buffer and nothing else can be replaced, and only if the output
    /// `is_repack`, the same vertices in another layout. Anything else is [`Error::WouldLose`].
    pub fn prepare_for(&mut self, output: &Path, is_repack: bool) -> Result<(), Error> {
        let would_lose = || Err(Error::WouldLose { path: output.into() });
        let Content::Raw(raw) = &mut self.content else {
            let mut files = vec![self.path.clone()];
            if let Content::Gltf(bytes) = &self.content
                && output.exists()
            {
                files.extend(gltf::read::buffer_files(bytes, self.path.parent()));
            }
            let is_input = files.iter().any(|file| is_same_file(file, output));
            return if is_input { would_lose() } else { Ok(()) };
        };
        let Buffers { vertices, indices, .. } = raw.buffers();
        for (path, bytes) in raw.files.iter_mut().filter(|(path, _)| is_same_file(path, output)) {
            let is_all_vertices = matches!(&vertices[..], [only] if only.file == *path
                && only.offset == 0
                && only.layout.stored().map(|element| element.ty.size()).sum::<usize>() >= only.stride
                && only.count * only.stride >= bytes.len());
            let has_indices = indices.iter().any(|indices| indices.file == *path);
            if !is_repack || !is_all_vertices || has_indices {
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

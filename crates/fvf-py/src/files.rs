//! Whole files: loading, saving, guessing and injecting.

#![expect(clippy::needless_pass_by_value, reason = "PyO3 hands arguments over by value")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fvf_files::inject::{self as injection, Normals};
use fvf_files::raw::{Recipe, Word};
use fvf_files::scene::Handedness;
use fvf_files::{Input, OutputFormat, SaveOptions};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::layout::unknown;
use crate::scene::Scene;

/// A file, and how to read it.
#[derive(FromPyObject)]
pub(crate) struct Opening {
    path: PathBuf,
    /// A recipe's file.
    recipe: Option<PathBuf>,
    /// The raw options, as the text of a recipe.
    raw: Option<String>,
    right_handed: bool,
    animations: Vec<PathBuf>,
    ticks_per_second: Option<f64>,
}

impl Opening {
    fn open(&self) -> PyResult<Input> {
        let input = match (&self.recipe, &self.raw) {
            (Some(path), _) => {
                Input::with_recipe(&self.path, Recipe::open(path).or_raise("FileError")?)
            }
            (None, Some(text)) => Input::with_recipe(
                &self.path,
                Recipe::from_toml(text, Path::new("")).or_raise("Error")?,
            ),
            (None, None) => Input::open(&self.path),
        };
        let mut input = input.or_raise("FileError")?;
        if !self.animations.is_empty() {
            input = input.with_animations(self.animations.clone());
        }
        if let Some(rate) = self.ticks_per_second {
            input = input.with_ticks_per_second(rate);
        }
        Ok(if self.right_handed { input.with_handedness(Handedness::Right) } else { input })
    }
}

#[pyfunction]
pub(crate) fn load(py: Python<'_>, opening: Opening, textures: Vec<PathBuf>) -> PyResult<Scene> {
    py.detach(|| {
        let input = opening.open()?;
        let mut scene = input.scene().or_raise("FileError")?;
        input.load_textures(&mut scene, &textures);
        if scene.meshes.iter().any(|mesh| mesh.patches.is_some()) {
            scene.notes.push("patch meshes are loaded as triangles".into());
        }
        Ok(Scene::of(&*scene.without_patches().or_raise("TessellationError")?))
    })
}

#[pyfunction]
pub(crate) fn save(
    py: Python<'_>,
    scene: Scene,
    path: PathBuf,
    encoding: Option<&str>,
    clamp: bool,
) -> PyResult<Vec<String>> {
    let format =
        OutputFormat::of(&path).ok_or_else(|| unknown("kind of file", &path.to_string_lossy()))?;
    let encoding =
        encoding.map(|name| name.parse().map_err(|_| unknown("encoding", name))).transpose()?;
    let save = || {
        fvf_files::save(
            &scene.build(clamp)?,
            &path,
            format,
            &SaveOptions { encoding, ..SaveOptions::default() },
        )
        .or_raise("FileError")
    };
    py.detach(save)
}

#[pyfunction]
pub(crate) fn inject(
    py: Python<'_>,
    edited: PathBuf,
    into: Opening,
    out: PathBuf,
    normals: Option<&str>,
    clamp: bool,
) -> PyResult<(BTreeMap<String, usize>, Vec<String>)> {
    let mut options = injection::Options::default();
    options.normals = normals
        .map(|word| Normals::from_word(word).ok_or_else(|| unknown("choice of normals", word)))
        .transpose()?;
    options.clamp = clamp;
    py.detach(|| {
        if into.recipe.iter().chain([&edited]).any(|input| fvf_files::is_same_file(input, &out)) {
            return Err(fvf_files::Error::WouldLose { path: out }).or_raise("FileError");
        }
        let mut original = into.open()?;
        original.release(&out);
        let injection = injection::plan(&original, &edited, &options).or_raise("InjectError")?;
        injection.save(&out).or_raise("InjectError")?;
        Ok((
            injection
                .changed
                .iter()
                .map(|(semantic, &count)| (semantic.identifier(), count))
                .collect(),
            injection.notes,
        ))
    })
}

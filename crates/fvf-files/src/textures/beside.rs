//! Textures as files beside a model that cannot embed them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::ImageFormat;

use super::decode::format;
use super::{Search, portable, quoted};
use crate::scene::Scene;

/// Files that are to be written.
pub(crate) type Files = Vec<(PathBuf, Vec<u8>)>;

/// Adds one of the scene's images to `files` as PNG or JPEG, such as `ship.obj.0.png`, and returns
/// its name. `None` means that the texture is not at hand.
pub(crate) fn add_beside(
    scene: &Scene<'_>,
    texture: &str,
    model: &Path,
    files: &mut Files,
    notes: &mut Vec<String>,
) -> Option<String> {
    let image = portable(scene.images.get(texture)?);
    let image =
        image.map_err(|error| notes.push(format!("texture {}: {error}", quoted(texture)))).ok()?;
    let path =
        model.with_added_extension(format!("{}.{}", files.len(), image.format.extensions_str()[0]));
    let name = file_name(&path);
    files.push((path, image.file.into_owned()));
    Some(name)
}

/// The name that a texture can have beside `model` with its file unchanged. It is added to `files`
/// unless it is there already. `None` if the name is taken, or is not one for such a file.
pub(crate) fn keep_beside(
    texture: &str,
    file: &[u8],
    model: &Path,
    files: &mut Files,
) -> Option<String> {
    let folder = Path::new(".").join(model.parent()?);
    let found = Search::new(&[folder]).find(texture);
    if let Some(path) = found {
        return fs::read(path).is_ok_and(|there| there == file).then(|| texture.to_owned());
    }
    let name = texture.rsplit(['/', '\\', ':']).next()?.replace(char::is_control, "_");
    let path = model.with_file_name(&name);
    if files.iter().any(|(other, bytes)| *other == path && bytes == file) {
        return Some(name);
    }
    let is_free = path.symlink_metadata().is_err() && files.iter().all(|(other, _)| *other != path);
    (is_free && ImageFormat::from_path(&name).ok() == Some(format(file))).then(|| {
        files.push((path, file.to_vec()));
        name
    })
}

/// Puts every image beside `model`, and returns the scene with its materials naming those files.
pub(crate) fn set_beside<'s, 'a>(
    scene: &'s Scene<'a>,
    model: &Path,
    files: &mut Files,
    notes: &mut Vec<String>,
) -> Cow<'s, Scene<'a>> {
    let renamed = scene.images.iter().filter_map(|(old, file)| {
        let kept = keep_beside(old, file, model, files);
        Some((old, kept.or_else(|| add_beside(scene, old, model, files, notes))?))
    });
    let (renamed, mut scene) = (BTreeMap::from_iter(renamed), Cow::Borrowed(scene));
    if !renamed.is_empty() {
        for name in
            scene.to_mut().materials.iter_mut().flat_map(|material| material.textures.values_mut())
        {
            *name = renamed.get(name).unwrap_or(name).clone();
        }
    }
    scene
}

/// A file's name, on one line.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, "_")
}

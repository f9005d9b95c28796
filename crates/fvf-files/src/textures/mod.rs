//! Texture files: finding the ones that a model names, and decoding them.

mod beside;
mod decode;
mod search;
mod texels;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub(crate) use beside::{Files, add_beside, file_name, keep_beside, set_beside};
pub use decode::{DecodeError, decode};
pub(crate) use decode::{Portable, is_cut_out, portable};
pub use image::RgbaImage;
pub(crate) use search::Search;
pub use texels::Texels;

use crate::scene::Scene;

/// The largest texture file that is read: Direct3D 9's largest texture, uncompressed, with mipmaps.
const MAX_FILE_BYTES: u64 = 384 << 20;

/// Reads into [`Scene::images`] each texture that a material names and that is not there yet.
///
/// `folders` are the model's own and any that the user named. A name is matched in any letter
/// case and with either separator, and its leading folders are dropped one by one until it names
/// a file. Nothing outside `folders` is read, whatever `..` or a link leads to. A note names the
/// textures that stay missing.
///
/// ```
/// # let mut scene = fvf_files::scene::Scene::default();
/// fvf_files::textures::load(&mut scene, &["models", "media/textures"]);
/// for (name, file) in &scene.images {
///     println!("{name}: {:?}", fvf_files::textures::decode(file)?.dimensions());
/// }
/// # Ok::<(), fvf_files::textures::DecodeError>(())
/// ```
pub fn load(scene: &mut Scene, folders: &[impl AsRef<Path>]) {
    let named = scene.materials.iter().flat_map(|material| material.textures.values());
    let wanted = named.filter(|name| !scene.images.contains_key(*name)).cloned().collect();
    scene.images.extend(find(wanted, folders, &mut scene.notes));
}

/// The files of those `names` that are found and can be read. Notes name the others.
pub(crate) fn find(
    names: BTreeSet<String>,
    folders: &[impl AsRef<Path>],
    notes: &mut Vec<String>,
) -> Vec<(String, Arc<[u8]>)> {
    let (mut search, mut files) = (Search::new(folders), BTreeMap::new());
    let (mut found, mut missing) = (Vec::new(), Vec::new());
    for name in names {
        match search.find(&name).map(|path| read_once(path, &mut files)) {
            Some(Ok(file)) => found.push((name, file)),
            Some(Err(error)) => {
                notes.push(format!("texture {} cannot be read: {error}", quoted(&name)));
            }
            None => missing.push(quoted(&name)),
        }
    }
    if !missing.is_empty() {
        notes.push(format!(
            "textures not found in the model's folder or in a texture folder: {}",
            missing.join(", ")
        ));
    }
    found
}

/// A name for a message, with its backslashes as they are and control characters made harmless.
pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace(char::is_control, "\u{fffd}"))
}

/// Several spellings may lead to one file.
fn read_once(path: PathBuf, files: &mut BTreeMap<PathBuf, Arc<[u8]>>) -> io::Result<Arc<[u8]>> {
    if let Some(file) = files.get(&path) {
        return Ok(Arc::clone(file));
    }
    let size = path.metadata()?.len();
    if size > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "it has {size} bytes; the limit is {MAX_FILE_BYTES}"
        )));
    }
    let file: Arc<[u8]> = fs::read(&path)?.into();
    files.insert(path, Arc::clone(&file));
    Ok(file)
}

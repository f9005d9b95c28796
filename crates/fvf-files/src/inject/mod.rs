//! Writing an edited glTF back into the file that it came from.
//!
//! The edit's triangles are paired with the original's, which says what vertex each corner is.
//! Each value is then compared with what the export showed, and only the bits of components that
//! differ are written.
//!
//! ```no_run
//! use fvf_files::{Input, inject};
//!
//! let original = Input::open("level.toml".as_ref())?;
//! let injection = inject::plan(&original, "edited.glb".as_ref(), &inject::Options::default())?;
//! injection.save("level.new.dat".as_ref())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edited;
mod error;
mod names;
mod original;
mod pairing;
mod patches;
mod shape;
mod values;
mod weights;

use std::collections::BTreeMap;
use std::path::Path;

use fvf::{ElementType, Semantic};

use crate::scene::{Mesh, Scene};
use crate::{FileBytes, Input};
use edited::Edited;
pub use error::Error;
use original::Original;
use patches::Patches;

/// How to read an edit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whose normals and tangents to take. `None` is [`Normals::Moved`] for a file from Blender,
    /// and [`Normals::All`] for any other.
    pub normals: Option<Normals>,
    /// Whether a value that its type cannot hold saturates. Otherwise it is an error.
    pub clamp: bool,
}

/// The vertices whose normals and tangents are taken from the edit.
///
/// Blender recomputes them from the faces, so they drift on vertices that nobody touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Normals {
    /// Every vertex where they differ.
    All,
    /// Those whose position has changed.
    Moved,
    /// None.
    Keep,
}

impl crate::raw::Word for Normals {
    const WORDS: &[(&str, Self)] =
        &[("all", Self::All), ("moved", Self::Moved), ("keep", Self::Keep)];
}

/// The changes that an edit makes to its original, ready to be saved.
#[derive(Debug)]
#[non_exhaustive]
pub struct Injection<'a> {
    /// For each attribute of the original, how many vertices change.
    pub changed: BTreeMap<Semantic, usize>,
    /// What the user should know, one sentence each.
    pub notes: Vec<String>,
    patches: Patches<'a>,
}

/// Works out what the glTF file at `edited` changes in `original`, which is raw or an `.sdkmesh`.
pub fn plan<'a>(
    original: &'a Input,
    edited: &Path,
    options: &Options,
) -> Result<Injection<'a>, Error> {
    let (scene, buffers) = (original.scene()?, original.buffers()?);
    if !scene.numbered {
        return Err(Error::Format(original.format_name()));
    }
    let bytes = FileBytes::open(edited)?;
    let edited = Edited::read(&bytes, edited.parent(), &scene)
        .map_err(|source| crate::Error::Gltf { path: edited.into(), source })?;
    check_origins(&scene, &edited)?;
    let mut source = Original::new(&scene);
    if !edited.is_named {
        source.shape.meshes.fill(0);
    }
    let pairing = pairing::pair(&source, &edited)?;

    let mut injection = Injection {
        changed: BTreeMap::new(),
        notes: edited.notes.clone(),
        patches: Patches::new(original, &buffers),
    };
    let normals = options.normals.unwrap_or(if edited.is_from_blender {
        Normals::Moved
    } else {
        Normals::All
    });
    let comparison = values::Comparison {
        original: &source,
        edited: &edited,
        pairing: &pairing,
        normals,
        clamp: options.clamp,
    };
    comparison.apply(&buffers, &mut injection)?;
    if let count @ 1.. = weights::changed(&source.shape.weights, &edited.shape.weights, &pairing) {
        injection.notes.push(format!(
            "{count} vertices have other skin weights in the edit, which cannot be written back"
        ));
    }
    Ok(injection)
}

/// Refuses an edit that says it was exported with other options.
fn check_origins(scene: &Scene<'_>, edited: &Edited) -> Result<(), Error> {
    for (handedness, attributes) in &edited.origins {
        if *handedness != scene.handedness {
            return Err(Error::Handedness(*handedness));
        }
        // A program that edits a scene may turn its attributes into floats.
        let has = |mesh: &Mesh<'_>, &(semantic, ty): &(Semantic, ElementType)| {
            let mut elements = mesh.vertices.layout().elements().iter();
            elements.any(|e| {
                e.semantic == semantic
                    && (e.ty == ty || ElementType::floats(e.ty.components()) == Some(ty))
            })
        };
        let is_lacking = |attribute: &&_| !scene.meshes.iter().any(|mesh| has(mesh, attribute));
        if let Some(&(semantic, ty)) = attributes.iter().find(is_lacking) {
            return Err(Error::OtherLayout { semantic, ty });
        }
    }
    Ok(())
}

impl Injection<'_> {
    /// Each file that holds vertices, with its bytes as they are after the edit.
    pub fn files(&self) -> impl Iterator<Item = (&Path, Vec<u8>)> {
        self.patches.files()
    }

    /// Writes the patched copy to `output`. If the vertices lie in several files, that is the
    /// folder for their copies. It may be the original, which is replaced only once all is done.
    pub fn save(&self, output: &Path) -> Result<(), Error> {
        self.patches.save(output)
    }
}

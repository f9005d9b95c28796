//! Writing a scene to a file in any format.

use std::path::{Path, PathBuf};

use fvf::Layout;
use glam::Mat4;

use crate::bin::Overflow;
use crate::raw::Word;
use crate::scene::{Scene, label};
use crate::{
    Error, Output, OutputFormat, Watched, WriteError, bin, gltf, obj, ply, table, textures, x,
};

/// The choices that some formats offer. The default changes no value.
#[derive(Clone, Default)]
pub struct SaveOptions<'a> {
    /// The layout of a `.bin` file, or `None` to keep each mesh's bytes.
    pub to: Option<Layout>,
    /// What becomes of a value that `to` cannot hold.
    pub overflow: Overflow,
    /// The encoding of a `.x` file. `None` keeps a document's own, and is text for a scene.
    pub encoding: Option<x::Encoding>,
    /// Called with the length of each piece of the file, as it is written.
    pub progress: Option<&'a (dyn Fn(usize) + Sync)>,
}

/// Writes `scene` to `path`, and returns notes on what the format left out or changed.
///
/// After an error, any file that was at `path` is as it was.
pub fn save(
    scene: &Scene<'_>,
    path: &Path,
    format: OutputFormat,
    options: &SaveOptions<'_>,
) -> Result<Vec<String>, Error> {
    let flat;
    let scene = if format.has_primitives() && format != OutputFormat::X {
        flat = scene.without_patches().map_err(Error::writing(path))?;
        &*flat
    } else {
        scene
    };
    let mut output = Output::create(path)?;
    let mut out = Watched::new(&mut output, options.progress.unwrap_or(&|_| ()));
    let mut notes = if format.has_primitives() { unused_vertices(scene) } else { Vec::new() };
    let mut files = Vec::new();
    let written = match format {
        OutputFormat::Glb => gltf::write_glb(scene, &mut out).map_err(WriteError::from),
        OutputFormat::Gltf => gltf::write_gltf(scene, &mut out).map_err(WriteError::from),
        OutputFormat::Obj => {
            let library = obj::Library::new(scene, path, &mut notes);
            let written = obj::write(scene, library.as_ref(), &mut out);
            files.extend(library.into_iter().flat_map(|library| library.files));
            written
        }
        OutputFormat::X => {
            let scene = textures::set_beside(scene, path, &mut files, &mut notes);
            let written = x::Document::of_scene(&scene).and_then(|(document, notes)| {
                x::Document { encoding: options.encoding.unwrap_or_default(), ..document }
                    .write(&mut out)?;
                Ok(notes)
            });
            written.map_err(WriteError::from)
        }
        OutputFormat::Ply => ply::write(scene, &mut out),
        OutputFormat::Bin => bin::write(scene, options.to.as_ref(), options.overflow, &mut out),
        OutputFormat::Csv => {
            table::write_csv(scene, &mut out).map(|()| Vec::new()).map_err(WriteError::from)
        }
    };
    notes.extend(written.map_err(Error::writing(path))?);
    if !format.has_primitives() {
        notes.extend(beyond_vertices(scene, format));
    }
    commit(output, &files).map(|()| notes)
}

/// Writes every object of a `.x` file to `path`, and returns notes. Its textures are looked for in
/// `texture_folders`, and copied beside it. After an error, any file at `path` is as it was.
pub fn save_document(
    mut document: x::Document,
    texture_folders: &[PathBuf],
    path: &Path,
    options: &SaveOptions<'_>,
) -> Result<Vec<String>, Error> {
    let mut output = Output::create(path)?;
    let (mut files, mut notes) = (Vec::new(), Vec::new());
    for (name, file) in textures::find(document.texture_names(), texture_folders, &mut notes) {
        if textures::keep_beside(&name, &file, path, &mut files).is_none() {
            let name = textures::quoted(&name);
            notes.push(format!(
                "texture {name} is not copied, since its name is taken or is not that of its format"
            ));
        }
    }
    document.encoding = options.encoding.unwrap_or(document.encoding);
    document
        .write(Watched::new(&mut output, options.progress.unwrap_or(&|_| ())))
        .map_err(Error::writing(path))?;
    commit(output, &files).map(|()| notes)
}

/// Puts a model and the files beside it in place, once all are written.
fn commit(model: Output, beside: &textures::Files) -> Result<(), Error> {
    let beside = beside.iter().map(|(path, bytes)| Output::holding(path, bytes));
    beside.collect::<Result<Vec<_>, _>>()?.into_iter().chain([model]).try_for_each(Output::commit)
}

/// A note on what a format that holds only vertices leaves out.
fn beyond_vertices(scene: &Scene<'_>, format: OutputFormat) -> Option<String> {
    let pose = scene.pose();
    let is_placed = scene.instances().iter().any(|at| pose.world(at.node) != Mat4::IDENTITY);
    let parts = [
        (is_placed, "the frames that place the meshes"),
        (scene.meshes.iter().any(|mesh| mesh.skin.is_some()), "bones"),
        (!scene.clips.is_empty(), "animation"),
        (!scene.materials.is_empty(), "materials"),
    ];
    let lost = Vec::from_iter(parts.into_iter().filter_map(|(has, name)| has.then_some(name)));
    (!lost.is_empty())
        .then(|| format!("left out of the .{} file: {}", format.extension(), lost.join(", ")))
}

/// Vertices that end in part of a primitive most often mean that the indices were forgotten.
fn unused_vertices(scene: &Scene<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, mesh) in scene.meshes.iter().enumerate() {
        for part in mesh.parts.iter().filter(|part| part.indices.is_none()) {
            let count = mesh.vertices.len();
            if part.primitive.vertex_count(mesh.primitive_count(part)) < count {
                notes.push(format!(
                    "{} has no indices, and its {count} vertices make no whole number of {}",
                    label("mesh", index, &mesh.name),
                    part.primitive.list().word()
                ));
            }
        }
    }
    notes
}

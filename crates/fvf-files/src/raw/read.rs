//! A recipe with its files open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fvf::Vertices;
use fvf::codec::Stream;
use fvf::draw::Indices;

use super::locate::{File, Located, locate};
use super::{RawError, RawMesh, Recipe};
use crate::buffers::{Binding, Buffers, IndexBuffer, IndexRun, VertexBuffer};
use crate::scene::{Mesh, Part, Scene, label};
use crate::{Error, FileBytes};

/// The files of a recipe, which are known to hold what it says.
#[derive(Debug)]
pub(crate) struct RawFiles {
    recipe: Recipe,
    pub(crate) files: BTreeMap<PathBuf, FileBytes>,
    /// One for each of the recipe's meshes.
    located: Vec<Located>,
}

impl RawFiles {
    /// `path` is what the user opened, for errors to name.
    pub(crate) fn open(path: &Path, recipe: Recipe) -> Result<Self, Error> {
        let error = |index: usize, source| Error::Raw {
            path: path.into(),
            mesh: label_among(&recipe, index),
            source: Box::new(source),
        };
        let (mut files, mut paths) = (BTreeMap::new(), Vec::new());
        let mut readers = BTreeMap::<_, usize>::new();
        for (index, mesh) in recipe.meshes.iter().enumerate() {
            let named = Paths::of(&recipe, mesh).ok_or_else(|| error(index, RawError::NoFile))?;
            for &path in named.streams.iter().chain(&named.indices) {
                if !files.contains_key(path) {
                    files.insert(path.to_owned(), FileBytes::open(path)?);
                }
            }
            *readers.entry(named.start(mesh)).or_default() += 1;
            paths.push(named);
        }

        let mut located = Vec::new();
        for (index, (mesh, paths)) in recipe.meshes.iter().zip(paths).enumerate() {
            let file = |path| File { path, bytes: &files[path] };
            let streams: Vec<_> = paths.streams.iter().copied().map(file).collect();
            let is_shared = readers[&paths.start(mesh)] > 1;
            let found = locate(mesh, &streams, paths.indices.map(file), is_shared);
            located.push(found.map_err(|source| error(index, source))?);
        }
        Ok(Self { recipe, files, located })
    }

    pub(crate) fn scene(&self) -> Scene<'_> {
        let mut scene = Scene { handedness: self.recipe.handedness, ..Scene::default() };
        for (index, (mesh, located)) in self.recipe.meshes.iter().zip(&self.located).enumerate() {
            scene.meshes.push(self.mesh(mesh, located));
            let prefix = label_among(&self.recipe, index).map(|mesh| mesh + ": ");
            let prefix = prefix.unwrap_or_default();
            scene.notes.extend(located.notes.iter().map(|note| format!("{prefix}{note}")));
        }
        scene
    }

    fn mesh(&self, mesh: &RawMesh, located: &Located) -> Mesh<'_> {
        let stream = |VertexBuffer { file, offset, stride, .. }: &_| {
            Stream::new(self.files[file].get(*offset..).unwrap_or_default(), *stride)
        };
        let streams: Vec<_> = located.streams.iter().map(stream).collect();
        let vertices =
            Vertices::from_streams(mesh.layout.clone(), &streams, located.streams[0].count);
        let indices = located.indices.as_ref().map(|IndexBuffer { file, offset, count, ty }| {
            let stored =
                Indices::from_bytes(&self.files[file][*offset..][..count * ty.size()], *ty);
            let rebased = |index| (i64::from(index) + located.base_vertex) as u32;
            match located.base_vertex {
                0 => stored,
                _ => Vec::from_iter(stored.iter().map(rebased)).into(),
            }
        });
        Mesh {
            name: mesh.name.clone(),
            parts: vec![Part { primitive: mesh.primitive, indices, material: None }],
            ..Mesh::new(vertices.expect("the streams were checked"), mesh.primitive)
        }
    }

    pub(crate) fn buffers(&self) -> Buffers {
        let mut buffers = Buffers::default();
        for Located { streams, indices, base_vertex, .. } in &self.located {
            let run = |indices: &IndexBuffer| IndexRun {
                first: 0,
                count: indices.count as u64,
                base_vertex: *base_vertex,
            };
            buffers.meshes.push(Binding {
                streams: (buffers.vertices.len()..).take(streams.len()).collect(),
                first_vertex: 0,
                indices: indices.is_some().then_some(buffers.indices.len()),
                draws: indices.iter().map(run).collect(),
            });
            buffers.vertices.extend_from_slice(streams);
            buffers.indices.extend(indices.clone());
        }
        buffers
    }
}

/// How a message names a mesh, if there are others to tell it from.
fn label_among(recipe: &Recipe, index: usize) -> Option<String> {
    (recipe.meshes.len() > 1).then(|| label("mesh", index, &recipe.meshes[index].name))
}

/// The file of each of a mesh's buffers.
struct Paths<'a> {
    streams: Vec<&'a Path>,
    indices: Option<&'a Path>,
}

impl<'a> Paths<'a> {
    fn of(recipe: &'a Recipe, mesh: &'a RawMesh) -> Option<Self> {
        let default = mesh.file.as_deref().or(recipe.file.as_deref());
        let path = |own: &'a Option<PathBuf>| own.as_deref().or(default);
        let streams =
            mesh.streams.iter().map(|stream| path(&stream.file)).collect::<Option<_>>()?;
        let indices = match &mesh.indices {
            Some(indices) => Some(path(&indices.file)?),
            None => None,
        };
        Some(Self { streams, indices })
    }

    /// Where the mesh's vertices start. Meshes that agree on this share them.
    fn start(&self, mesh: &RawMesh) -> Option<(&'a Path, usize)> {
        Some((*self.streams.first()?, mesh.streams.first()?.offset))
    }
}

//! The tables of an `.sdkmesh` file, checked against each other and against its length.

use super::buffers::{IndexBuffer, VertexBuffer};
use super::error::at_most;
use super::record::{Record, bytes, header, table};
use super::{Error, frames, material};
use crate::scene::{Material, Node, label};

/// What an `.sdkmesh` file holds, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File<'a> {
    /// The whole file. Every offset here counts from its start.
    pub bytes: &'a [u8],
    /// 101 or 200.
    pub version: u32,
    /// The vertex buffers.
    pub vertex_buffers: Vec<VertexBuffer>,
    /// The index buffers.
    pub index_buffers: Vec<IndexBuffer>,
    /// The meshes, in the order that [`scene`](Self::scene) keeps.
    pub meshes: Vec<MeshRecord>,
    /// The draws that meshes are made of.
    pub subsets: Vec<Subset>,
    /// The frames, reordered so that parents come first.
    pub frames: Vec<Node>,
    /// The materials.
    pub materials: Vec<Material>,
}

/// A mesh: the buffers that it binds and the subsets that it draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshRecord {
    /// The name, which may be empty.
    pub name: String,
    /// The vertex buffer of each stream, less the slots that the file counts by mistake.
    pub vertex_buffers: Vec<usize>,
    /// The index buffer.
    pub index_buffer: usize,
    /// Places in [`File::subsets`].
    pub subsets: Vec<usize>,
    /// The places in [`File::frames`] that BLENDINDICES count through.
    pub bones: Vec<usize>,
}

/// One draw. Its numbers are as the file has them; [`File::scene`] checks them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subset {
    /// The name, which may be empty.
    pub name: String,
    /// The material.
    pub material: Option<usize>,
    /// 0 triangle list, 1 triangle strip, 2 line list, 3 line strip, 4 points, 5 to 8 the first
    /// four with adjacency, 9 quad patches, 10 triangle patches.
    pub primitive: u32,
    /// The first index.
    pub first_index: u64,
    /// How many indices, or how many patches.
    pub index_count: u64,
    /// What is added to every index.
    pub base_vertex: u64,
}

impl<'a> File<'a> {
    /// Reads the tables. No vertex or index is looked at, so this works for a subdivision cage too.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header = header(file, 104, ".sdkmesh", &[101, 200], "101 or 200")?;
        let size = [8, 16, 24].map(|at| u128::from(header.u64(at))).iter().sum();
        bytes(file, "the content that the header announces", 0, size)?;
        let records = |number: usize, what, size| {
            table(file, what, header.u64(56 + 8 * number), header.u32(32 + 4 * number), size)
        };

        let version = header.u32(0);
        let material = if version == 101 { material::classic } else { material::physical };
        let materials: Vec<_> = records(5, "materials", 1256)?.map(material).collect();
        let meshes = records(2, "meshes", 224)?;
        let frames: Vec<_> = records(4, "frames", 184)?.collect();
        let (frames, frame_places) = frames::nodes(&frames, meshes.len())?;
        let mut this = Self {
            bytes: file,
            version,
            vertex_buffers: each(records(0, "vertex buffers", 288)?, |index, record| {
                VertexBuffer::parse(file, index, record)
            })?,
            index_buffers: each(records(1, "index buffers", 32)?, |index, record| {
                IndexBuffer::parse(file, index, record)
            })?,
            subsets: each(records(3, "subsets", 144)?, |index, record| {
                Subset::parse(index, record, materials.len())
            })?,
            meshes: Vec::new(),
            frames,
            materials,
        };

        // Lists of ids take four bytes each, so more ids than this means that lists overlap.
        let mut ids = 0;
        this.meshes = each(meshes, |index, record| {
            let mesh = this.mesh(index, record, &frame_places)?;
            ids += (mesh.subsets.len() + mesh.bones.len()) as u64;
            at_most(ids, file.len() / 4, || {
                "the number of subsets and bones in all meshes".into()
            })?;
            Ok(mesh)
        })?;
        Ok(this)
    }

    fn mesh(
        &self,
        index: usize,
        record: Record,
        frame_places: &[usize],
    ) -> Result<MeshRecord, Error> {
        let name = record.name();
        let what = label("mesh", index, &name);
        let ids = |kind, (count_at, offset_at), target| {
            let list = format!("{kind} of {what}");
            let ids = table(self.bytes, &list, record.u64(offset_at), record.u32(count_at), 4)?;
            each(ids, |_, id| id.id(0, &what, target))
        };
        let bones = ids("bones", (176, 216), ("frame", frame_places.len()))?;
        Ok(MeshRecord {
            vertex_buffers: self.streams(&what, record)?,
            index_buffer: record.id(168, &what, ("index buffer", self.index_buffers.len()))?,
            subsets: ids("subsets", (172, 208), ("subset", self.subsets.len()))?,
            bones: bones.into_iter().map(|frame| frame_places[frame]).collect(),
            name,
        })
    }

    /// One exporter counts up the streams over successive meshes and leaves the extra slots at 0,
    /// so a later slot counts only if it has as many vertices as the first and repeats nothing.
    fn streams(&self, what: &str, record: Record) -> Result<Vec<usize>, Error> {
        let buffers = &self.vertex_buffers;
        let slot = |slot: usize| record.id(104 + 4 * slot, what, ("vertex buffer", buffers.len()));
        let mut streams = vec![slot(0)?];
        for number in 1..usize::from(record.0[100]).min(fvf::Layout::MAX_STREAMS) {
            let id = slot(number)?;
            let goes_with = |&earlier: &usize| {
                let is_new = |new| buffers[earlier].semantics().all(|old| old != new);
                buffers[id].count == buffers[earlier].count && buffers[id].semantics().all(is_new)
            };
            if streams.iter().all(goes_with) {
                streams.push(id);
            }
        }
        Ok(streams)
    }
}

impl Subset {
    fn parse(index: usize, record: Record, materials: usize) -> Result<Self, Error> {
        let name = record.name();
        let what = label("subset", index, &name);
        // A file with no materials still has a 0 in this field.
        let material =
            (materials > 0).then(|| record.optional_id(100, &what, ("material", materials)));
        Ok(Self {
            name,
            material: material.transpose()?.flatten(),
            primitive: record.u32(104),
            first_index: record.u64(112),
            index_count: record.u64(120),
            base_vertex: record.u64(128),
        })
    }
}

fn each<'a, T>(
    records: impl Iterator<Item = Record<'a>>,
    mut parse: impl FnMut(usize, Record<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    records.enumerate().map(|(index, record)| parse(index, record)).collect()
}

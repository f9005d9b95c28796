//! A writer of `.sdkmesh` files, for the cases that no real file has.

use glam::Mat4;

pub(crate) const NONE: u32 = u32::MAX;

/// The records of a file. Buffers and lists of ids go after the tables.
#[derive(Clone, Default)]
pub(crate) struct Builder {
    /// Vertex buffers, index buffers, meshes, subsets, frames and materials.
    pub(crate) tables: [Vec<Record>; 6],
}

#[derive(Clone)]
pub(crate) struct Record {
    bytes: Vec<u8>,
    /// Data that lies elsewhere, with the field that is to hold its offset.
    pointers: Vec<(usize, Vec<u8>)>,
}

impl Record {
    pub(crate) fn new(size: usize) -> Self {
        Self { bytes: vec![0; size], pointers: Vec::new() }
    }

    pub(crate) fn set<T: bytemuck::Pod>(&mut self, at: usize, values: &[T]) -> &mut Self {
        self.bytes[at..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
        self
    }

    fn point<T: bytemuck::Pod>(&mut self, at: usize, data: &[T]) -> &mut Self {
        self.pointers.push((at, bytemuck::cast_slice(data).to_vec()));
        self
    }
}

impl Builder {
    fn add(&mut self, table: usize) -> &mut Record {
        self.tables[table].push(Record::new([288, 32, 224, 144, 184, 1256][table]));
        self.tables[table].last_mut().unwrap()
    }

    /// Each element is its offset, type, usage and usage index.
    pub(crate) fn vertices<T: bytemuck::Pod>(&mut self, elements: &[[u8; 4]], vertices: &[T]) {
        let elements =
            elements.iter().map(|&[at, ty, usage, index]| [0, 0, at, 0, ty, 0, usage, index]);
        let declaration = Vec::from_iter(elements.chain([[255, 0, 0, 0, 17, 0, 0, 0]]));
        let sizes = [vertices.len(), size_of_val(vertices), size_of::<T>()].map(|n| n as u64);
        self.add(0).set(0, &sizes).set(24, &declaration).point(280, vertices);
    }

    pub(crate) fn indices(&mut self, indices: &[u16]) {
        self.add(1).set(0, &[indices.len() as u64, size_of_val(indices) as u64]).point(24, indices);
    }

    /// A mesh that uses index buffer 0.
    pub(crate) fn mesh(&mut self, streams: &[u32], subsets: &[u32], bones: &[u32]) {
        let record = self.add(2).set(100, &[streams.len() as u8]).set(104, streams);
        record
            .set(172, &[subsets.len() as u32, bones.len() as u32])
            .point(208, subsets)
            .point(216, bones);
    }

    /// A subset of material 0. `draw` is its first index, index count and base vertex.
    pub(crate) fn subset(&mut self, primitive: u32, draw: [u64; 3]) {
        self.add(3).set(104, &[primitive]).set(112, &draw);
    }

    /// `links` are the mesh, parent, first child and next sibling.
    pub(crate) fn frame(&mut self, name: &str, links: [u32; 4], local: Mat4) {
        self.add(4).set(0, name.as_bytes()).set(100, &links).set(116, &[local]);
    }

    pub(crate) fn material(&mut self) -> &mut Record {
        self.add(5)
    }

    pub(crate) fn finish(&self, version: u32) -> Vec<u8> {
        let mut header = Record::new(104);
        let tables_end = 104 + self.tables.iter().flatten().map(|r| r.bytes.len()).sum::<usize>();
        // One stray byte leaves every buffer unaligned.
        let (mut tables, mut data) = (Vec::new(), vec![0]);
        for (number, table) in self.tables.iter().enumerate() {
            header.set(32 + 4 * number, &[table.len() as u32]);
            header.set(56 + 8 * number, &[104 + tables.len() as u64]);
            for mut record in table.clone() {
                for (at, bytes) in std::mem::take(&mut record.pointers) {
                    record.set(at, &[(tables_end + data.len()) as u64]);
                    data.extend(bytes);
                }
                tables.extend(record.bytes);
            }
        }
        header.set(0, &[version]).set(8, &[104, tables.len() as u64, data.len() as u64]);
        [header.bytes, tables, data].concat()
    }
}

/// An `.sdkmesh_anim` file. A key is a translation, a rotation and a scale.
pub(crate) fn animation(rate: u32, tracks: &[(&str, &[[f32; 10]])]) -> Vec<u8> {
    let (mut table, mut keys) = (Vec::new(), Vec::new());
    for (name, track) in tracks {
        let offset = (112 * tracks.len() + keys.len()) as u64;
        table.extend(&Record::new(112).set(0, name.as_bytes()).set(104, &[offset]).bytes);
        keys.extend(bytemuck::cast_slice::<_, u8>(track));
    }
    let mut header = Record::new(40);
    header.set(0, &[101, 0, 0, tracks.len() as u32, tracks[0].1.len() as u32, rate]);
    header.set(24, &[(table.len() + keys.len()) as u64, 40]);
    [header.bytes, table, keys].concat()
}

//! Meshes packed in random layouts among other bytes, with a record of where they went.

use std::collections::HashMap;

use fastrand::Rng;
use fvf::ElementType::{self, *};
use fvf::draw::{IndexType, Primitive};
use fvf::{Layout, Semantic, Usage, Vertices};
use fvf_files::guess::Candidate;
use glam::{Vec2, Vec3, Vec4};

/// A mesh as floats.
#[derive(Clone)]
pub(super) struct Model {
    pub(super) name: String,
    pub(super) positions: Vec<Vec3>,
    pub(super) normals: Vec<Vec3>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) triangles: Vec<[u32; 3]>,
}

/// Where a mesh was put.
#[derive(Debug)]
pub(super) struct Truth {
    pub(super) name: String,
    pub(super) layout: Layout,
    pub(super) offset: usize,
    pub(super) stride: usize,
    pub(super) count: usize,
    pub(super) primitive: Primitive,
    /// The offset, count and type.
    pub(super) indices: Option<(usize, usize, IndexType)>,
}

impl Truth {
    /// Whether the offset, the stride, the count and the position are right.
    pub(super) fn is_located_by(&self, found: &Candidate) -> bool {
        let stream = found.streams[0];
        (stream.offset, stream.stride, found.count) == (self.offset, self.stride, self.count)
            && found.layout.find(Usage::Position) == self.layout.find(Usage::Position)
    }

    /// Whether every element is right as well, with nothing but opaque ones in the padding.
    pub(super) fn is_named_by(&self, found: &Candidate) -> bool {
        let named = found.layout.elements().iter().filter(|element| element.semantic.index < 8);
        self.is_located_by(found) && named.eq(self.layout.elements())
    }

    pub(super) fn is_joined_by(&self, found: &Candidate) -> bool {
        let indices = found.indices.map(|indices| (indices.offset, indices.count, indices.ty));
        self.is_located_by(found) && (indices, found.primitive) == (self.indices, self.primitive)
    }
}

impl Model {
    /// The same triangles with three vertices each.
    pub(super) fn unindexed(&self) -> Self {
        fn pick<T: Copy>(values: &[T], triangles: &[[u32; 3]]) -> Vec<T> {
            triangles.as_flattened().iter().map(|&corner| values[corner as usize]).collect()
        }
        Self {
            name: self.name.clone(),
            positions: pick(&self.positions, &self.triangles),
            normals: pick(&self.normals, &self.triangles),
            uvs: pick(&self.uvs, &self.triangles),
            triangles: Vec::new(),
        }
    }

    /// The vertices in `layout`, which has one stream. Attributes that the model lacks are made
    /// from those that it has, and values are scaled to the range of their types.
    pub(super) fn pack(&self, layout: &Layout, stride: usize) -> Vec<u8> {
        let low = self.positions.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = self.positions.iter().copied().fold(Vec3::MIN, Vec3::max);
        let unit = |point: Vec3| (2.0 * point - low - high) / (high - low).max_element();
        let widest = self.uvs.iter().map(|uv| uv.abs().max_element()).fold(1.0, f32::max);
        let value = |n: usize, Semantic { usage, index }, ty: ElementType| {
            let (point, normal) = (unit(self.positions[n]), self.normals[n]);
            let tangent = normal.cross(Vec3::new(0.3, 0.9, 0.2)).normalize_or_zero();
            let direction = |v: Vec3| match ty {
                UByte4N | D3dColor => (0.5 * v + 0.5).extend(0.0),
                _ => v.extend(0.0),
            };
            let uv =
                if index == 0 { self.uvs[n] } else { 0.5 + 0.25 * (point.truncate() + point.z) };
            let bone = 6.0 + 5.0 * point.y;
            match (usage, ty) {
                (Usage::Position, Short4) => (30000.0 * point).extend(1.0),
                (Usage::Position, UShort4N) => (0.5 * point + 0.5).extend(1.0),
                (Usage::Position, UDec3) => (511.0 * point + 511.0).extend(1.0),
                (Usage::Position, Short4N | Dec3N) => point.extend(1.0),
                (Usage::Position, Float16x4) => (10.0 * point).extend(1.0),
                (Usage::Position, _) => self.positions[n].extend(1.0),
                (Usage::Normal, _) => direction(normal),
                (Usage::Tangent, _) => direction(tangent),
                (Usage::Binormal, _) => direction(normal.cross(tangent)),
                (Usage::BlendWeight, _) => Vec4::new(1.0 - bone.fract(), bone.fract(), 0.0, 0.0),
                (Usage::BlendIndices, _) => Vec4::new(bone.floor(), bone.floor() + 1.0, 0.0, 0.0),
                (Usage::Color, _) => (0.5 + 0.3 * point + 0.2 * normal.y).extend(1.0),
                (_, Short2N) => (uv / widest).extend(0.0).extend(0.0),
                (_, UShort2N) => (uv / widest).abs().extend(0.0).extend(0.0),
                _ => uv.extend(0.0).extend(0.0),
            }
        };
        let mut vertices = Vertices::zeroed(layout.clone(), self.positions.len());
        for element in layout.elements() {
            let values =
                (0..vertices.len()).map(|n| value(n, element.semantic, element.ty).to_array());
            vertices.write(element.semantic, &Vec::from_iter(values)).unwrap();
        }
        let packed = vertices.into_buffers().concat();
        let padded = |record: &[u8]| [record, &vec![0; stride - record.len()]].concat();
        packed.chunks(layout.vertex_size(0)).flat_map(padded).collect()
    }

    /// The triangles as one strip, joined by degenerate ones.
    pub(super) fn strip(&self) -> Vec<u32> {
        let mut across = HashMap::new();
        for (n, &[a, b, c]) in self.triangles.iter().enumerate() {
            across.extend([((a, b), (n, c)), ((b, c), (n, a)), ((c, a), (n, b))]);
        }
        let (mut strip, mut is_used) = (Vec::<u32>::new(), vec![false; self.triangles.len()]);
        for (n, triangle) in self.triangles.iter().enumerate() {
            if std::mem::replace(&mut is_used[n], true) {
                continue;
            }
            if let Some(&last) = strip.last() {
                strip.extend(vec![last; 1 + strip.len() % 2]);
                strip.push(triangle[0]);
            }
            strip.extend(triangle);
            loop {
                let (a, b) = (strip[strip.len() - 2], strip[strip.len() - 1]);
                let edge = if strip.len() % 2 == 0 { (a, b) } else { (b, a) };
                let Some(&(next, corner)) = across.get(&edge).filter(|(next, _)| !is_used[*next])
                else {
                    break;
                };
                is_used[next] = true;
                strip.push(corner);
            }
        }
        strip
    }
}

pub(super) fn index_bytes(indices: &[u32], ty: IndexType) -> Vec<u8> {
    indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(ty.size())).collect()
}

fn random_layout(rng: &mut Rng) -> Layout {
    let mut pick = |types: &[ElementType]| *rng.choice(types).unwrap();
    let position = match pick(&[Float3, Float3, Float3, Float3, Float16x4, Short4N, Unused, Unused])
    {
        Unused => pick(&[Float4, Short4, Short4, UShort4N, UShort4N, Float16x4, Dec3N, UDec3]),
        usual => usual,
    };
    let direction = pick(&[Float3, Float3, Float3, Dec3N, Short4N, Float16x4, UByte4N, D3dColor]);
    let weights = pick(&[UByte4N, UByte4N, Float4]);
    let uv = pick(&[Float2, Float2, Float2, Float16x2, Float16x2, Short2N, UShort2N]);
    let mut often = |percent| rng.u8(..100) < percent;
    let (is_skinned, is_lit, has_tangent) = (often(25), often(85), often(30));
    let has_uv = often(85) || position.size() < 8;
    let elements = [
        (true, Usage::Position, position),
        (is_skinned, Usage::BlendWeight, weights),
        (is_skinned, Usage::BlendIndices, UByte4),
        (is_lit, Usage::Normal, direction),
        (often(30), Usage::Color, D3dColor),
        (has_uv, Usage::TexCoord, uv),
        (has_uv && often(20), Usage::TexCoord, uv),
        (is_lit && has_tangent, Usage::Tangent, direction),
        (is_lit && has_tangent && often(50), Usage::Binormal, direction),
    ];
    let mut elements: Vec<_> = elements.into_iter().filter(|element| element.0).collect();
    match rng.u8(..10) {
        0 => rng.shuffle(&mut elements),
        1 | 2 => rng.shuffle(&mut elements[1..]),
        _ => {}
    }
    let numbered = elements.iter().enumerate().map(|(n, &(_, usage, ty))| {
        let index = elements[..n].iter().filter(|earlier| earlier.1 == usage).count();
        (Semantic::new(usage, index as u8), ty)
    });
    Layout::packed(numbered).unwrap()
}

/// A file as it is put together.
pub(super) struct Archive<'a> {
    pub(super) bytes: Vec<u8>,
    pub(super) rng: Rng,
    /// The files that the bytes between meshes are cut from.
    pub(super) fillers: &'a [Vec<u8>],
}

impl Archive<'_> {
    /// Adds up to `most` bytes from anywhere in one of the fillers.
    pub(super) fn fill(&mut self, most: usize) {
        let filler = self.rng.choice(self.fillers).unwrap();
        let len = self.rng.usize(1..=most.min(filler.len()));
        self.bytes.extend(&filler[self.rng.usize(..=filler.len() - len)..][..len]);
    }

    /// Adds what comes before a buffer: nothing, padding, a header or other data.
    fn gap(&mut self, count: usize, size: usize) {
        match self.rng.u8(..4) {
            0 => {}
            1 => self.bytes.resize(self.bytes.len().next_multiple_of(16 << self.rng.u8(..6)), 0),
            2 => self.bytes.extend([count, size].map(|n| (n as u32).to_le_bytes()).as_flattened()),
            _ => self.fill(3000),
        }
    }

    /// Adds `model` in a random layout, as a list, a strip or without indices.
    pub(super) fn bury(&mut self, model: &Model) -> Truth {
        let layout = random_layout(&mut self.rng);
        let stride = layout.vertex_size(0) + self.rng.choice([0, 0, 0, 0, 0, 0, 4, 8]).unwrap();
        let (model, primitive, indices) = match self.rng.u8(..10) {
            0 => (&model.unindexed(), Primitive::TriangleList, Vec::new()),
            1 | 2 => (model, Primitive::TriangleStrip, model.strip()),
            _ => (model, Primitive::TriangleList, model.triangles.concat()),
        };
        let ty = if self.rng.u8(..3) == 0 { IndexType::U32 } else { IndexType::U16 };
        let (name, count) = (model.name.clone(), model.positions.len());
        let mut truth = Truth { name, layout, offset: 0, stride, count, primitive, indices: None };
        let are_indices_first = self.rng.u8(..4) == 0;
        for is_vertices in [!are_indices_first, are_indices_first] {
            if is_vertices {
                self.gap(count, stride);
                truth.offset = self.bytes.len();
                self.bytes.extend(model.pack(&truth.layout, stride));
            } else if !indices.is_empty() {
                self.gap(indices.len(), ty.size());
                truth.indices = Some((self.bytes.len(), indices.len(), ty));
                self.bytes.extend(index_bytes(&indices, ty));
            }
        }
        truth
    }
}

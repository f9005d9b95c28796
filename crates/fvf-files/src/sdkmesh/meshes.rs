//! From the tables to a scene.

use std::ops::Range;

use fvf::codec::{Attribute, Stream};
use fvf::draw::{Indices, Primitive};
use fvf::{Element, ElementType, Layout, Semantic, Usage, Vertices};

use super::error::at_most;
use super::{Error, File, MeshRecord, baked, skin};
use crate::scene::{Mesh, Part, Scene, TextureSlot, label};

/// Meshes may share buffers, so a small file could describe a vast scene. It may name this many
/// times its own size, and [`SMALL`] bytes whatever its size.
const MAX_REUSE: usize = 16;
const SMALL: usize = 64 << 20;

/// A subset's indices, before its base vertex is added.
struct Run<'a> {
    primitive: Primitive,
    indices: Indices<'a>,
    base_vertex: usize,
    material: Option<usize>,
    /// From the lowest vertex that it draws to the highest.
    vertices: Option<Range<usize>>,
}

impl<'a> File<'a> {
    /// The scene that the tables describe.
    pub fn scene(&self) -> Result<Scene<'a>, Error> {
        let mut scene = Scene {
            nodes: self.frames.clone(),
            materials: self.materials.clone(),
            ..Scene::default()
        };
        let ranges = self.vertex_ranges()?;
        let pose = scene.pose();
        let mut meshes = Vec::new();
        for (index, (record, range)) in self.meshes.iter().zip(ranges).enumerate() {
            let what = label("mesh", index, &record.name);
            let parts = self.runs(index)?.into_iter().map(|run| run.part(range.start)).collect();
            let vertices = self.vertices(&what, record, range)?;
            let skin = skin::from_blend_elements(&what, &vertices, &record.bones, &pose)?;
            meshes.push(Mesh { patches: None, name: record.name.clone(), vertices, parts, skin });
        }
        scene.meshes = meshes;
        find_light_maps(&mut scene);
        baked::undo_frames(&mut scene);
        Ok(scene)
    }

    /// For each mesh, the vertices of its buffers that [`scene`](Self::scene) gives it: all of
    /// them, or where meshes share a buffer, those from the lowest that it draws to the highest.
    pub fn vertex_ranges(&self) -> Result<Vec<Range<usize>>, Error> {
        let mut users = vec![0; self.vertex_buffers.len()];
        self.meshes.iter().for_each(|mesh| users[mesh.vertex_buffers[0]] += 1);
        let mut named = 0;
        let mut spend = |bytes: u128| {
            named += bytes;
            let limit = self.bytes.len().saturating_mul(MAX_REUSE).max(SMALL);
            at_most(named, limit, || "the number of bytes that the meshes draw".into())
        };
        let mut ranges = Vec::new();
        for (index, mesh) in self.meshes.iter().enumerate() {
            for &subset in &mesh.subsets {
                let indices = self.index_buffers[mesh.index_buffer];
                let count = self.subsets[subset].index_count.min(indices.count as u64);
                spend(u128::from(count) * indices.ty.size() as u128)?;
            }
            let buffer = mesh.vertex_buffers[0];
            let range = if users[buffer] == 1 {
                0..self.vertex_buffers[buffer].count
            } else {
                let drawn = self.runs(index)?.into_iter().filter_map(|run| run.vertices);
                drawn.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
            };
            let stride: usize =
                mesh.vertex_buffers.iter().map(|&id| self.vertex_buffers[id].stride).sum();
            spend(range.len() as u128 * stride as u128)?;
            ranges.push(range);
        }
        Ok(ranges)
    }

    fn runs(&self, index: usize) -> Result<Vec<Run<'a>>, Error> {
        let mesh = &self.meshes[index];
        let buffer = self.index_buffers[mesh.index_buffer];
        let vertex_count = self.vertex_buffers[mesh.vertex_buffers[0]].count;
        let run = |&id: &usize| {
            let subset = &self.subsets[id];
            let what = || label("subset", id, &subset.name);
            let end = u128::from(subset.first_index) + u128::from(subset.index_count);
            let end =
                at_most(end, buffer.count, || format!("the end of the indices of {}", what()))?;
            let bytes = subset.first_index as usize * buffer.ty.size()..end * buffer.ty.size();
            let all = Indices::from_bytes(&self.bytes[buffer.offset..][bytes], buffer.ty);
            let (primitive, indices) = match subset.primitive {
                0 => (Primitive::TriangleList, all),
                1 => (Primitive::TriangleStrip, all),
                2 => (Primitive::LineList, all),
                3 => (Primitive::LineStrip, all),
                4 => (Primitive::PointList, all),
                // The indices that are dropped here name neighbours, which are not drawn.
                5 => (Primitive::TriangleList, keep(&all, |at| at % 2 == 0)),
                6 => (Primitive::TriangleStrip, keep(&all, |at| at % 2 == 0)),
                7 => (Primitive::LineList, keep(&all, |at| matches!(at % 4, 1 | 2))),
                8 => (Primitive::LineStrip, keep(&all, |at| at > 0 && at + 1 < all.len())),
                9 | 10 => {
                    let mesh = label("mesh", index, &mesh.name);
                    return Err(Error::Patches { mesh, patches: subset.index_count });
                }
                found => return Err(Error::Unknown { what: what(), field: "primitive", found }),
            };
            let mut run = Run {
                primitive,
                indices,
                base_vertex: 0,
                material: subset.material,
                vertices: None,
            };
            if let Some(range) = run.indices.range() {
                let end = u128::from(subset.base_vertex) + u128::from(*range.end()) + 1;
                let end = at_most(end, vertex_count, || {
                    format!("the number of vertices that {} needs", what())
                })?;
                run.base_vertex = subset.base_vertex as usize;
                run.vertices = Some(run.base_vertex + *range.start() as usize..end);
            }
            Ok(run)
        };
        mesh.subsets.iter().map(run).collect()
    }

    /// The mesh's buffers as streams. Elements of the extra types, which a [`Layout`] cannot name,
    /// are decoded into one more stream of floats.
    fn vertices(
        &self,
        what: &str,
        mesh: &MeshRecord,
        range: Range<usize>,
    ) -> Result<Vertices<'a>, Error> {
        let buffers = mesh.vertex_buffers.iter().map(|&id| &self.vertex_buffers[id]);
        let streams: Vec<Stream> =
            buffers.clone().map(|buffer| buffer.stream(self.bytes).skip(range.start)).collect();
        let mut elements = Vec::new();
        let mut decoded = Vec::new();
        for (stream, buffer) in buffers.enumerate() {
            elements.extend(
                buffer.layout.elements().iter().map(|e| Element { stream: stream as u16, ..*e }),
            );
            for extra in &buffer.extra_elements {
                let ty = ElementType::floats(extra.format.components())
                    .expect("three or four components");
                let element = Element::new(extra.semantic, ty, 16 * decoded.len() as u16);
                elements.push(Element { stream: streams.len() as u16, ..element });

                let data = streams[stream].data.get(extra.offset.into()..).unwrap_or_default();
                let attribute =
                    Attribute::new(Stream { data, ..streams[stream] }, extra.format, range.len());
                let mut values = attribute.expect("a buffer that was checked").to_vec::<4>();
                if extra.is_biased() {
                    values
                        .as_flattened_mut()
                        .iter_mut()
                        .for_each(|value| *value = 2.0 * *value - 1.0);
                }
                decoded.push(values);
            }
        }
        let layout =
            Layout::new(elements).map_err(|cause| Error::Layout { what: what.into(), cause })?;
        if decoded.is_empty() {
            return Ok(
                Vertices::from_streams(layout, &streams, range.len()).expect("checked buffers")
            );
        }
        let floats: Vec<[f32; 4]> = (0..range.len())
            .flat_map(|vertex| decoded.iter().map(move |values| values[vertex]))
            .collect();
        let streams = [&streams[..], &[Stream::new(&floats, 16 * decoded.len())]].concat();
        Ok(Vertices::from_streams(layout, &streams, range.len())
            .expect("checked buffers")
            .into_owned())
    }
}

impl<'a> Run<'a> {
    /// The part that draws the same from vertices that start at `first_vertex` of the buffer.
    fn part(self, first_vertex: usize) -> Part<'a> {
        let Self { primitive, mut indices, base_vertex, material, .. } = self;
        if base_vertex != first_vertex {
            let moved =
                indices.iter().map(|index| (index as usize + base_vertex - first_vertex) as u32);
            indices = Vec::from_iter(moved).into();
        }
        Part { primitive, indices: Some(indices), material }
    }
}

fn keep(indices: &Indices, is_kept: impl Fn(usize) -> bool) -> Indices<'static> {
    let kept = indices.iter().enumerate().filter(|&(at, _)| is_kept(at));
    Vec::from_iter(kept.map(|(_, index)| index)).into()
}

/// On a mesh with a second set of texture coordinates, the specular slot holds a light map.
fn find_light_maps(scene: &mut Scene) {
    let second_set = Semantic::new(Usage::TexCoord, 1);
    let lit = scene.meshes.iter().filter(|mesh| mesh.vertices.layout().find(second_set).is_some());
    for material in lit.flat_map(|mesh| &mesh.parts).filter_map(|part| part.material) {
        let textures = &mut scene.materials[material].textures;
        if let Some(name) = textures.remove(&TextureSlot::Specular) {
            textures.insert(TextureSlot::LightMap, name);
        }
    }
}

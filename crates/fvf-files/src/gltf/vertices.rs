//! Interleaved vertex views, converted while they are written.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::attributes::{Attributes, map};
use super::binary::{Binary, F32, Target, U16};
use super::influences::Influences;
use super::source::{TILE, non_finite_code};
use super::standard::Standard;

/// glTF's largest `byteStride`.
const MAX_STRIDE: usize = 252;
/// The bytes that are converted between one write and the next.
const BATCH: usize = 1 << 20;

/// Where an attribute's values come from. Elements are places in [`Attributes::elements`].
#[derive(Clone, Copy)]
enum Values {
    Standard(usize, Standard),
    Exact(usize),
    NonFinite(usize),
    /// The POSITION of a mesh that has none.
    Origin,
    /// The number of each vertex, from this one on.
    Ids(usize),
    Joints(usize),
    Weights(usize),
}

/// One glTF attribute.
struct Column {
    name: String,
    values: Values,
    components: usize,
}

impl Column {
    /// The `componentType` and the size of one value.
    fn storage(&self) -> (u32, usize) {
        match self.values {
            Values::Joints(_) => (U16, 2 * self.components),
            _ => (F32, 4 * self.components),
        }
    }
}

/// All that a mesh's vertices are made from.
pub(super) struct VertexData<'a> {
    pub(super) attributes: Attributes<'a>,
    pub(super) influences: Option<Influences>,
    pub(super) first_id: Option<usize>,
    pub(super) count: usize,
}

impl<'a> VertexData<'a> {
    /// Adds the views and accessors, and returns the `attributes` of a primitive.
    pub(super) fn add(self, binary: &mut Binary<'a>) -> Value {
        let mut views: Vec<(usize, Vec<(usize, Column)>)> = Vec::new();
        for column in self.columns() {
            let size = column.storage().1;
            match views.last_mut().filter(|(stride, _)| stride + size <= MAX_STRIDE) {
                Some((stride, columns)) => {
                    columns.push((*stride, column));
                    *stride += size;
                }
                None => views.push((size, vec![(0, column)])),
            }
        }

        let this = Arc::new(self);
        let mut names = Map::new();
        for (stride, columns) in views {
            let view = binary.views.len();
            for (offset, column) in &columns {
                let accessor = binary.accessor(
                    (view, *offset),
                    column.storage().0,
                    column.components,
                    this.count,
                );
                if matches!(column.values, Values::Standard(_, Standard::Position) | Values::Origin)
                {
                    let [min, max] = this.attributes.bounds();
                    binary.bound(accessor, min.as_ref(), max.as_ref());
                }
                names.insert(column.name.clone(), accessor.into());
            }
            let this = Arc::clone(&this);
            binary.stream(this.count * stride, Target::Vertices { stride }, move |out| {
                this.write(&columns, stride, out)
            });
        }
        names.into()
    }

    fn columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        let mut add = |name, values, components| columns.push(Column { name, values, components });
        if self.attributes.find(Standard::Position).is_none() {
            add(Standard::Position.name(), Values::Origin, 3);
        }
        for (place, element) in self.attributes.elements.iter().enumerate() {
            let stored = element.source.element.ty.components();
            if let Some(standard) = element.standard {
                add(
                    standard.name(),
                    Values::Standard(place, standard),
                    standard.components(stored),
                );
            }
            if let Some(name) = element.exact() {
                add(name, Values::Exact(place), stored);
            }
            if let Some(name) = element.non_finite() {
                add(name, Values::NonFinite(place), stored);
            }
        }
        for set in 0..self.influences.as_ref().map_or(0, |influences| influences.sets) {
            add(format!("JOINTS_{set}"), Values::Joints(set), 4);
            add(format!("WEIGHTS_{set}"), Values::Weights(set), 4);
        }
        if let Some(first) = self.first_id {
            add(super::VERTEX_ID.into(), Values::Ids(first), 1);
        }
        // Blender up to 5.0 pairs custom attributes with their buffers in the order of a hash set,
        // so its import fails at random unless they all have one width.
        let is_custom = |column: &Column| column.name.starts_with('_');
        let width =
            columns.iter().filter(|c| is_custom(c)).map(|c| c.components).max().unwrap_or(0);
        columns.iter_mut().filter(|c| is_custom(c)).for_each(|column| column.components = width);
        columns
    }

    /// Writes one view. While one batch goes out, other threads convert the next.
    fn write(
        &self,
        columns: &[(usize, Column)],
        stride: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let batch = (BATCH / stride).next_multiple_of(TILE);
        let convert = |first: usize, bytes: &mut Vec<u8>| {
            bytes.resize(batch.min(self.count - first) * stride, 0);
            let tiles = bytes.par_chunks_mut(TILE * stride).with_min_len(8).enumerate();
            tiles.for_each(|(tile, records)| {
                let start = first + tile * TILE;
                let mut tile = [Vec4::ZERO; TILE];
                for (offset, column) in columns {
                    let vertices = start..start + records.len() / stride;
                    self.fill(column, vertices, &mut tile, (&mut records[*offset..], stride));
                }
            });
        };
        let (mut ready, mut next) = (Vec::new(), Vec::new());
        convert(0, &mut ready);
        for first in (batch..self.count).step_by(batch) {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| convert(first, &mut next));
                out.write_all(&ready)
            })?;
            std::mem::swap(&mut ready, &mut next);
        }
        out.write_all(&ready)
    }

    /// Puts one attribute of `vertices` at the start of each of `records`.
    fn fill(
        &self,
        column: &Column,
        vertices: Range<usize>,
        tile: &mut [Vec4; TILE],
        (records, stride): (&mut [u8], usize),
    ) {
        let source = |element: usize| &self.attributes.elements[element].source;
        let influences = |vertex, set| self.influences.as_ref().expect("a skin").get(vertex, set);
        match column.values {
            Values::Standard(element, standard) => {
                let values = source(element).read(vertices.clone(), tile);
                self.attributes.make_standard(source(element), standard, vertices, values);
            }
            Values::Exact(element) => {
                self.attributes.make_exact(source(element), source(element).read(vertices, tile));
            }
            Values::NonFinite(element) => {
                map(source(element).read(vertices, tile), |value| value.map(non_finite_code));
            }
            Values::Origin => tile.fill(Vec4::ZERO),
            Values::Ids(first) => {
                vertices
                    .zip(tile.iter_mut())
                    .for_each(|(n, value)| *value = Vec4::W.with_x((first + n) as f32));
            }
            Values::Joints(set) => {
                for (vertex, record) in vertices.zip(records.chunks_mut(stride)) {
                    let joints = influences(vertex, set).map(|(joint, _)| joint);
                    record[..8].copy_from_slice(bytemuck::bytes_of(&joints));
                }
                return;
            }
            Values::Weights(set) => {
                for (vertex, value) in vertices.zip(tile.iter_mut()) {
                    *value = influences(vertex, set).map(|(_, weight)| weight).into();
                }
            }
        }
        match column.components {
            1 => scatter::<4>(tile, records, stride),
            2 => scatter::<8>(tile, records, stride),
            3 => scatter::<12>(tile, records, stride),
            _ => scatter::<16>(tile, records, stride),
        }
    }
}

/// Copies the first `BYTES` of each value. A constant size makes that a move or two, not a call.
fn scatter<const BYTES: usize>(values: &[Vec4], records: &mut [u8], stride: usize) {
    for (value, record) in values.iter().zip(records.chunks_mut(stride)) {
        record[..BYTES].copy_from_slice(&bytemuck::bytes_of(value)[..BYTES]);
    }
}

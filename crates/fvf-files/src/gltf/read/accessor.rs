//! Accessors as floats or indices.

use super::file::{File, Result, fault, item};
use crate::gltf::binary::{F32, U16, U32};

const I8: u32 = 5120;
const U8: u32 = 5121;
const I16: u32 = 5122;

/// The items of an accessor, one after another.
pub(crate) struct Items<T> {
    pub(crate) components: usize,
    pub(crate) values: Vec<T>,
}

/// Where some items are stored, and how.
#[derive(Clone, Copy)]
struct Run {
    view: usize,
    offset: usize,
    component_type: u32,
    components: usize,
    count: usize,
}

impl File<'_> {
    pub(crate) fn floats(&self, index: usize) -> Result<Items<f32>> {
        let accessor = item(&self.root.accessors, "accessor", index)?;
        let largest = match accessor.component_type {
            _ if !accessor.normalized => None,
            I8 => Some(127.0),
            U8 => Some(255.0),
            I16 => Some(32767.0),
            _ => Some(65535.0),
        };
        self.items(
            index,
            |x| x,
            |n| largest.map_or(n as f32, |largest: f32| (n as f32 / largest).max(-1.0)),
        )
    }

    /// The floats of an accessor that must have `N` components.
    pub(crate) fn vectors<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        match self.floats(index)? {
            Items { components, values } if components == N => Ok(values.as_chunks().0.to_vec()),
            Items { components, .. } => Err(fault(
                format!("accessor {index}"),
                format!("expected {N} components, but it has {components}"),
            )),
        }
    }

    pub(crate) fn indices(&self, index: usize) -> Result<Vec<u32>> {
        Ok(self.items(index, |x| x as u32, |n| n as u32)?.values)
    }

    fn items<T: Copy + Default>(
        &self,
        index: usize,
        float: impl Fn(f32) -> T + Copy,
        integer: impl Fn(i64) -> T + Copy,
    ) -> Result<Items<T>> {
        let (accessor, place) =
            (item(&self.root.accessors, "accessor", index)?, format!("accessor {index}"));
        let shapes = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let shape = shapes.into_iter().find(|(name, _)| *name == accessor.shape);
        let (_, components) = shape
            .ok_or_else(|| fault(&place, format!("type {:?} has no use here", accessor.shape)))?;
        let (count, component_type) = (accessor.count, accessor.component_type);
        self.spend(count, 4 * components)?;

        let run = Run { view: 0, offset: accessor.byte_offset, component_type, components, count };
        let mut values = match accessor.buffer_view {
            Some(view) => self.run(&place, Run { view, ..run }, float, integer)?,
            None => vec![T::default(); count * components],
        };
        if let Some(sparse) = &accessor.sparse {
            let at = |list: &super::schema::SparseList| Run {
                view: list.buffer_view,
                offset: list.byte_offset,
                count: sparse.count.min(count),
                ..run
            };
            let places = Run {
                component_type: sparse.indices.component_type,
                components: 1,
                ..at(&sparse.indices)
            };
            let changes = self.run(&place, at(&sparse.values), float, integer)?;
            for (item, change) in self
                .run(&place, places, |x| x as usize, |n| n as usize)?
                .into_iter()
                .zip(changes.chunks(components))
            {
                let missing = || fault(&place, format!("it replaces item {item} of {count}"));
                values
                    .chunks_mut(components)
                    .nth(item)
                    .ok_or_else(missing)?
                    .copy_from_slice(change);
            }
        }
        Ok(Items { components, values })
    }

    fn run<T>(
        &self,
        place: &str,
        run: Run,
        float: impl Fn(f32) -> T,
        integer: impl Fn(i64) -> T,
    ) -> Result<Vec<T>> {
        match run.component_type {
            I8 => self.decode(place, run, |bytes| integer(i8::from_le_bytes(bytes).into())),
            U8 => self.decode(place, run, |bytes| integer(u8::from_le_bytes(bytes).into())),
            I16 => self.decode(place, run, |bytes| integer(i16::from_le_bytes(bytes).into())),
            U16 => self.decode(place, run, |bytes| integer(u16::from_le_bytes(bytes).into())),
            U32 => self.decode(place, run, |bytes| integer(u32::from_le_bytes(bytes).into())),
            F32 => self.decode(place, run, |bytes| float(f32::from_le_bytes(bytes))),
            other => Err(fault(place, format!("component type {other} is unknown"))),
        }
    }

    fn decode<T, const SIZE: usize>(
        &self,
        place: &str,
        run: Run,
        convert: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<T>> {
        let ((bytes, stride), size) = (self.view(run.view)?, SIZE * run.components);
        let (bytes, stride) =
            (bytes.get(run.offset..).unwrap_or_default(), stride.unwrap_or(size).max(size));
        if run.count > 0
            && (run.count - 1).saturating_mul(stride).saturating_add(size) > bytes.len()
        {
            return Err(fault(
                place,
                format!(
                    "{} items at stride {stride} do not fit in {} bytes",
                    run.count,
                    bytes.len()
                ),
            ));
        }
        let mut values = Vec::with_capacity(run.count * run.components);
        for record in bytes.chunks(stride).take(run.count) {
            values.extend(record[..size].as_chunks().0.iter().copied().map(&convert));
        }
        Ok(values)
    }
}

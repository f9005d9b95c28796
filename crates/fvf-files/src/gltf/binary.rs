//! The binary chunk: its views and accessors, laid out first and written afterwards.
//!
//! A `.glb` file starts with its length and its JSON, so every size must be known before the first
//! vertex is written. Large views are therefore promises: a length, and a function that streams.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::{Value, json};

/// `componentType` values.
pub(super) const U16: u32 = 5123;
pub(super) const U32: u32 = 5125;
pub(super) const F32: u32 = 5126;

/// What a view is bound as.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Vertices { stride: usize },
    Indices,
    None,
}

type Source<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// The buffer views and accessors of a document, with the source of each view's bytes.
#[derive(Default)]
pub(super) struct Binary<'a> {
    pub(super) views: Vec<Value>,
    pub(super) accessors: Vec<Value>,
    sources: Vec<(usize, Source<'a>)>,
    len: u64,
}

impl<'a> Binary<'a> {
    /// The length in bytes, a multiple of four.
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    /// Adds a view whose `len` bytes `source` will write.
    pub(super) fn stream(
        &mut self,
        len: usize,
        target: Target,
        source: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a,
    ) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.len, "byteLength": len });
        match target {
            Target::Vertices { stride } => {
                view["byteStride"] = stride.into();
                view["target"] = 34962.into();
            }
            Target::Indices => view["target"] = 34963.into(),
            Target::None => {}
        }
        self.len += len.next_multiple_of(4) as u64;
        self.sources.push((len, Box::new(source)));
        push(&mut self.views, view)
    }

    /// Adds a view of bytes that are at hand.
    pub(super) fn bytes(&mut self, bytes: Cow<'a, [u8]>) -> usize {
        self.stream(bytes.len(), Target::None, move |out| out.write_all(&bytes))
    }

    /// Adds an accessor of `count` items, each of `components` numbers.
    pub(super) fn accessor(
        &mut self,
        (view, offset): (usize, usize),
        component_type: u32,
        components: usize,
        count: usize,
    ) -> usize {
        let shape = match components {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            n => format!("VEC{n}"),
        };
        let accessor = json!({
            "bufferView": view, "byteOffset": offset, "componentType": component_type,
            "count": count, "type": shape,
        });
        push(&mut self.accessors, accessor)
    }

    /// Adds a view of `items` and an accessor for it.
    pub(super) fn floats<const N: usize>(
        &mut self,
        items: impl Iterator<Item = [f32; N]>,
    ) -> usize {
        let bytes: Vec<u8> = items.flatten().flat_map(f32::to_le_bytes).collect();
        let count = bytes.len() / (4 * N);
        let view = self.bytes(bytes.into());
        self.accessor((view, 0), F32, N, count)
    }

    /// States an accessor's least and greatest values.
    pub(super) fn bound(&mut self, accessor: usize, min: &[f32], max: &[f32]) {
        self.accessors[accessor]["min"] = min.into();
        self.accessors[accessor]["max"] = max.into();
    }

    /// Writes every view, each padded to four bytes.
    pub(super) fn write(self, out: &mut dyn Write) -> io::Result<()> {
        for (len, source) in self.sources {
            source(out)?;
            out.write_all(&[0; 3][..len.next_multiple_of(4) - len])?;
        }
        Ok(())
    }
}

/// Appends to one of a document's lists, and gives the index by which other objects refer to it.
pub(super) fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

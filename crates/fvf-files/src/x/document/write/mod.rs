//! From a document to bytes.

mod binary;
mod number;
mod text;

use std::collections::HashSet;
use std::io::{self, Write};

use self::binary::BinaryWriter;
use self::text::TextWriter;
use super::mszip::Packer;
use super::shape::{MAX_NESTING, Shapes};
use super::{Document, Object, Template, header};
use crate::x::WriteError;

impl Document {
    /// Writes the file in [`encoding`](Self::encoding), with floats of
    /// [`float_size`](Self::float_size).
    ///
    /// Templates come first, and the standard ones that are used are declared too. The same
    /// document always gives the same bytes. `out` needs no buffer.
    pub fn write(&self, mut out: impl Write) -> Result<(), WriteError> {
        out.write_all(header::print(self.encoding, self.float_size).as_bytes())?;
        if !self.encoding.is_compressed() {
            return self.write_body(&mut out);
        }
        let mut packer = Packer::default();
        self.write_body(&mut packer)?;
        Ok(packer.finish(&mut out)?)
    }

    fn write_body(&self, out: &mut dyn Write) -> Result<(), WriteError> {
        let shapes = Shapes::new(self.templates.iter().cloned());
        let mut declarations = Declarations { shapes: &shapes, seen: HashSet::new(), list: vec![] };
        self.templates.iter().for_each(|template| declarations.add(&template.name, 0));
        self.objects.iter().for_each(|object| declarations.add_used(object));
        let templates = declarations.list;

        let mut out = Sink { bytes: Vec::with_capacity(2 * Sink::BATCH), out };
        if self.encoding.is_text() {
            let mut writer = TextWriter::new(&mut out, shapes, self.float_size);
            templates.iter().try_for_each(|template| writer.template(template))?;
            self.objects.iter().try_for_each(|object| writer.object(object, 0))?;
        } else {
            let mut writer = BinaryWriter { out: &mut out, float_size: self.float_size };
            templates.iter().for_each(|template| writer.template(template));
            self.objects.iter().try_for_each(|object| writer.object(object))?;
        }
        Ok(out.drain()?)
    }
}

/// The templates to declare, each after those that it mentions, as strict readers need them.
struct Declarations<'a> {
    shapes: &'a Shapes,
    seen: HashSet<Vec<u8>>,
    list: Vec<Template>,
}

impl Declarations<'_> {
    fn add(&mut self, name: &[u8], depth: usize) {
        if depth < MAX_NESTING
            && self.seen.insert(name.to_ascii_lowercase())
            && let Some(template) = self.shapes.template(name)
        {
            template.mentions().for_each(|name| self.add(name, depth + 1));
            self.list.push(template.clone());
        }
    }

    fn add_used(&mut self, object: &Object) {
        self.add(&object.template, 0);
        object.objects().for_each(|child| self.add_used(child));
    }
}

/// Bytes that gather, without a result to check for each, and go out in batches.
struct Sink<'a> {
    bytes: Vec<u8>,
    out: &'a mut dyn Write,
}

impl Sink<'_> {
    const BATCH: usize = 1 << 17;

    #[inline]
    fn put(&mut self, bytes: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(bytes.as_ref());
    }

    /// As [`put`](Self::put), but many bytes go out without a copy.
    fn put_many(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() < Self::BATCH {
            self.put(bytes);
            return self.drain_if_full();
        }
        self.drain()?;
        self.out.write_all(bytes)
    }

    #[inline]
    fn drain_if_full(&mut self) -> io::Result<()> {
        if self.bytes.len() < Self::BATCH { Ok(()) } else { self.drain() }
    }

    fn drain(&mut self) -> io::Result<()> {
        self.out.write_all(self.bytes.drain(..).as_slice())
    }
}

//! Writing a binary body.

use std::io;

use bytemuck::NoUninit;

use super::Sink;
use crate::x::document::token::{self, Keyword};
use crate::x::document::values::Kind;
use crate::x::document::{
    Child, Dimension, FloatSize, Guid, Member, Object, Reference, Restriction, Template, Values,
};

pub(super) struct BinaryWriter<'a, 'o> {
    pub(super) out: &'a mut Sink<'o>,
    pub(super) float_size: FloatSize,
}

impl BinaryWriter<'_, '_> {
    pub(super) fn template(&mut self, Template { name, guid, members, restriction }: &Template) {
        self.word(b"template");
        self.name(name);
        self.marks("{");
        self.guid(Some(*guid));
        members.iter().for_each(|member| self.member(member));
        match restriction {
            Restriction::Closed => {}
            Restriction::Open => self.marks("[...]"),
            Restriction::Only(templates) => {
                self.marks("[");
                templates.iter().for_each(|template| self.reference(template));
                self.marks("]");
            }
        }
        self.marks("}");
    }

    fn member(&mut self, Member { ty, name, dimensions }: &Member) {
        if !dimensions.is_empty() {
            self.word(b"array");
        }
        self.word(ty);
        self.name(name);
        for dimension in dimensions {
            self.marks("[");
            match dimension {
                Dimension::Fixed(size) => self.head(token::INTEGER, *size as usize),
                Dimension::Member(name) => self.name(name),
            }
            self.marks("]");
        }
        self.marks(";");
    }

    pub(super) fn object(&mut self, object: &Object) -> io::Result<()> {
        let values = &object.values;
        self.name(&object.template);
        self.name(&object.name);
        self.marks("{");
        self.guid(object.guid);
        match self.float_size {
            FloatSize::Single => self.values(values, &values.floats.to_singles())?,
            FloatSize::Double => self.values(values, &values.floats.to_doubles())?,
        }
        for child in &object.children {
            match child {
                Child::Object(object) => self.object(object)?,
                Child::Reference(reference) => {
                    self.marks("{");
                    self.reference(reference);
                    self.marks("}");
                }
            }
        }
        self.marks("}");
        self.out.drain_if_full()
    }

    #[inline(never)]
    fn values(&mut self, values: &Values, mut floats: &[impl NoUninit]) -> io::Result<()> {
        let (mut integers, mut strings) = (values.integers(), values.strings().iter());
        for &(kind, len) in &values.runs {
            match kind {
                Kind::Integer => self.list(token::INTEGER_LIST, len, &mut integers)?,
                Kind::Float => self.list(token::FLOAT_LIST, len, &mut floats)?,
                Kind::String => {
                    for string in strings.by_ref().take(len) {
                        self.head(token::STRING, string.len());
                        self.out.put(&string[..]);
                        self.marks(";");
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes `len` of `numbers` and writes them.
    fn list(&mut self, id: u16, len: usize, numbers: &mut &[impl NoUninit]) -> io::Result<()> {
        let run = numbers.split_off(..len).expect("runs count the values");
        run.chunks(u32::MAX as usize).try_for_each(|list| {
            self.head(id, list.len());
            self.out.put_many(bytemuck::cast_slice(list))
        })
    }

    fn reference(&mut self, Reference { name, guid }: &Reference) {
        self.name(name);
        self.guid(*guid);
    }

    fn word(&mut self, word: &[u8]) {
        match Keyword::from_word(word) {
            Some(keyword) => self.out.put(keyword.id.to_le_bytes()),
            None => self.name(word),
        }
    }

    fn name(&mut self, name: &[u8]) {
        if !name.is_empty() {
            self.head(token::NAME, name.len());
            self.out.put(name);
        }
    }

    fn guid(&mut self, guid: Option<Guid>) {
        if let Some(guid) = guid {
            self.out.put(token::GUID.to_le_bytes());
            self.out.put(guid.to_bytes());
        }
    }

    fn marks(&mut self, marks: &str) {
        marks.bytes().for_each(|mark| self.out.put(token::mark_id(mark).to_le_bytes()));
    }

    /// A token's number, and the count or value that follows it.
    fn head(&mut self, id: u16, count: usize) {
        self.out.put(id.to_le_bytes());
        self.out.put((count as u32).to_le_bytes());
    }
}

//! Writing a text body, with the separators that strict readers insist on.

use super::Sink;
use super::number::Float;
use crate::x::WriteError;
use crate::x::document::shape::{Element, Field, Pattern, Shape, Shapes};
use crate::x::document::token::Scalar;
use crate::x::document::values::{Kind, Spelling};
use crate::x::document::{
    Child, Dimension, FloatSize, Member, Object, Reference, Restriction, Template, Text, read,
    syntax,
};

/// Deeper objects are indented no further, so that the size of a file grows with its content.
const MAX_INDENT: usize = 32;

pub(super) struct TextWriter<'a, 'o> {
    out: &'a mut Sink<'o>,
    shapes: Shapes,
    float_size: FloatSize,
}

impl<'a, 'o> TextWriter<'a, 'o> {
    pub(super) fn new(out: &'a mut Sink<'o>, shapes: Shapes, float_size: FloatSize) -> Self {
        out.put("\n");
        Self { out, shapes, float_size }
    }

    pub(super) fn template(&mut self, template: &Template) -> Result<(), WriteError> {
        self.out.put("\ntemplate ");
        self.word(&template.name)?;
        self.out.put(format!(" {{\n <{}>\n", template.guid));
        template.members.iter().try_for_each(|member| self.member(member))?;
        match &template.restriction {
            Restriction::Closed => {}
            Restriction::Open => self.out.put(" [...]\n"),
            Restriction::Only(templates) => {
                for (place, Reference { name, guid }) in templates.iter().enumerate() {
                    self.out.put(if place == 0 { " [" } else { ", " });
                    self.word(name)?;
                    guid.inspect(|guid| self.out.put(format!(" <{guid}>")));
                }
                self.out.put(if templates.is_empty() { "" } else { "]\n" });
            }
        }
        self.out.put("}\n");
        Ok(())
    }

    fn member(&mut self, Member { ty, name, dimensions }: &Member) -> Result<(), WriteError> {
        self.out.put(if dimensions.is_empty() { " " } else { " array " });
        self.word(ty)?;
        if !name.is_empty() {
            self.out.put(" ");
            self.word(name)?;
        }
        for dimension in dimensions {
            self.out.put("[");
            match dimension {
                Dimension::Fixed(size) => self.out.put(size.to_string()),
                Dimension::Member(name) => self.word(name)?,
            }
            self.out.put("]");
        }
        self.out.put(";\n");
        Ok(())
    }

    pub(super) fn object(&mut self, object: &Object, depth: usize) -> Result<(), WriteError> {
        self.head(object, depth)?;
        for child in &object.children {
            match child {
                Child::Object(object) => self.object(object, depth + 1)?,
                Child::Reference(reference) => self.reference(reference, depth + 1)?,
            }
        }
        self.out.put(new_line(depth));
        self.out.put(if depth == 0 { "}\n" } else { "}" });
        Ok(self.out.drain_if_full()?)
    }

    /// Everything up to the children. Apart, so that each level of nesting takes little stack.
    #[inline(never)]
    fn head(&mut self, object: &Object, depth: usize) -> Result<(), WriteError> {
        self.out.put(new_line(depth));
        self.word(&object.template)?;
        self.name(&object.name)?;
        self.out.put(" {");
        if let Some(guid) = object.guid {
            self.out.put(new_line(depth + 1));
            self.out.put(format!("<{guid}>"));
        }
        let floats = object.values.floats();
        match self.float_size {
            FloatSize::Single => self.values(object, &floats.to_singles(), depth + 1),
            FloatSize::Double => self.values(object, &floats.to_doubles(), depth + 1),
        }
    }

    fn values(
        &mut self,
        object: &Object,
        floats: &[impl Float],
        depth: usize,
    ) -> Result<(), WriteError> {
        let mut writer = ValueWriter {
            out: self.out,
            object,
            integers: object.values.integers(),
            floats,
            strings: object.values.strings(),
            counts: Vec::new(),
            last_integer: 0,
        };
        match self.shapes.get(&object.template) {
            Some(shape) => writer.members(&shape, new_line(depth))?,
            None => writer.untyped(new_line(depth))?,
        }
        let left = writer.integers.len() + writer.floats.len() + writer.strings.len();
        if left == 0 { Ok(()) } else { Err(writer.mismatch()) }
    }

    #[inline(never)]
    fn reference(
        &mut self,
        Reference { name, guid }: &Reference,
        depth: usize,
    ) -> Result<(), WriteError> {
        self.out.put(new_line(depth));
        self.out.put("{");
        self.name(name)?;
        guid.inspect(|guid| self.out.put(format!(" <{guid}>")));
        self.out.put(" }");
        Ok(())
    }

    fn word(&mut self, word: &Text) -> Result<(), WriteError> {
        if !read::is_word(word) {
            return Err(WriteError::NotText { text: word.to_string() });
        }
        self.out.put(&word[..]);
        Ok(())
    }

    /// A name that would not be read back as it is, which only binary can hold, is quoted.
    fn name(&mut self, name: &Text) -> Result<(), WriteError> {
        let Some(&first) = name.first() else { return Ok(()) };
        self.out.put(" ");
        if syntax::is_blank(first) || first == b'"' || syntax::name(name).len() < name.len() {
            return quote(name, self.out);
        }
        self.out.put(&name[..]);
        Ok(())
    }
}

fn new_line(depth: usize) -> &'static [u8] {
    const LINE: [u8; 1 + MAX_INDENT] = {
        let mut line = [b' '; _];
        line[0] = b'\n';
        line
    };
    &LINE[..=depth.min(MAX_INDENT)]
}

fn quote(string: &Text, out: &mut Sink) -> Result<(), WriteError> {
    if string.contains(&b'"') {
        return Err(WriteError::NotText { text: string.to_string() });
    }
    out.put("\"");
    out.bytes.extend(syntax::escape(string));
    out.put("\"");
    Ok(())
}

/// The values of one object that have yet to be written.
struct ValueWriter<'a, 'o, F> {
    out: &'a mut Sink<'o>,
    object: &'a Object,
    integers: &'a [u32],
    floats: &'a [F],
    strings: &'a [Text],
    /// For each template being written, the last integer of each of its fields so far.
    counts: Vec<u32>,
    last_integer: u32,
}

impl<F: Float> ValueWriter<'_, '_, F> {
    /// `line` goes before each member, and before each element of an array.
    fn members(&mut self, shape: &Shape, line: &[u8]) -> Result<(), WriteError> {
        let first = self.counts.len();
        for field in &shape.fields {
            // An empty array is written as nothing at all, as D3DX does it.
            for left in (0..field.len(&self.counts[first..])).rev() {
                if !line.is_empty() {
                    self.out.drain_if_full()?;
                    self.out.put(line);
                }
                self.element(field)?;
                self.out.bytes.push(if left == 0 { b';' } else { b',' });
            }
            self.counts.push(self.last_integer);
        }
        self.counts.truncate(first);
        Ok(())
    }

    #[inline]
    fn element(&mut self, field: &Field) -> Result<(), WriteError> {
        match &field.element {
            Element::Scalar(scalar) => self.scalar(*scalar),
            Element::Nested(shape) if shape.pattern == Pattern::List => self.list(),
            Element::Nested(shape) => self.members(shape, b""),
        }
    }

    /// What [`members`](Self::members) would write for a face, in less time.
    fn list(&mut self) -> Result<(), WriteError> {
        self.scalar(Scalar::Unsigned)?;
        self.out.bytes.push(b';');
        for left in (0..self.last_integer).rev() {
            self.scalar(Scalar::Unsigned)?;
            self.out.bytes.push(if left == 0 { b';' } else { b',' });
        }
        Ok(())
    }

    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar) -> Result<(), WriteError> {
        match scalar {
            Scalar::Unsigned | Scalar::Signed => {
                let integer = *self.integers.split_off_first().ok_or_else(|| self.mismatch())?;
                self.last_integer = integer;
                let mut digits = itoa::Buffer::new();
                self.out.put(match scalar {
                    Scalar::Signed => digits.format(integer as i32),
                    _ => digits.format(integer),
                });
            }
            Scalar::Float | Scalar::Double => {
                let float = self.floats.split_off_first().ok_or_else(|| self.mismatch())?;
                float.print(&mut self.out.bytes);
            }
            Scalar::String => {
                quote(self.strings.split_off_first().ok_or_else(|| self.mismatch())?, self.out)?;
            }
        }
        Ok(())
    }

    /// The values of an object with no template, as they were spelled.
    fn untyped(&mut self, line: &[u8]) -> Result<(), WriteError> {
        let values = &self.object.values;
        let kinds = values.runs.iter().flat_map(|&(kind, len)| std::iter::repeat_n(kind, len));
        let spellings = values.spellings.iter().copied().chain(std::iter::repeat(Spelling::PLAIN));
        for (kind, Spelling { is_negative, semicolons, comma }) in kinds.zip(spellings) {
            self.out.drain_if_full()?;
            self.out.put(line);
            self.scalar(match kind {
                Kind::Integer if is_negative => Scalar::Signed,
                Kind::Integer => Scalar::Unsigned,
                Kind::Float => Scalar::Float,
                Kind::String => Scalar::String,
            })?;
            self.out.bytes.extend(std::iter::repeat_n(b';', semicolons.into()));
            self.out.bytes.extend(comma.then_some(b','));
        }
        Ok(())
    }

    #[cold]
    fn mismatch(&self) -> WriteError {
        WriteError::Mismatch { object: self.object.label() }
    }
}

//! The grammar of files and objects.

use super::lexer::{Lexer, Token};
use super::templates;
use crate::x::document::shape::Shapes;
use crate::x::document::{
    Child, Document, FloatSize, Floats, MAX_DEPTH, Object, Reference, Template,
};
use crate::x::error::{Fault, Problem};

/// The most objects, references, templates and strings in a file of `len` bytes. The ceiling is a
/// thousand clips of a thousand bones, and only compression can reach the limit below it.
pub(super) fn max_objects(len: usize) -> usize {
    (len / 2 + (1 << 20)).min(1 << 23)
}

/// Reads the file that `lexer` opens, starting with floats of `float_size`.
///
/// Two things can show late that earlier values were misread: a template that follows its objects,
/// and a number that needs 64 bits. Both are rare, so the file is then simply read again.
pub(super) fn parse<'a, L: Lexer<'a>>(
    lexer: impl Fn() -> L,
    mut float_size: FloatSize,
    max_objects: usize,
) -> Result<Document, Fault> {
    let mut templates = Vec::new();
    loop {
        let mut parser = Parser::new(lexer(), float_size, templates, max_objects);
        let objects = parser.file()?;
        let was_too_narrow =
            float_size == FloatSize::Single && parser.lexer.needs_doubles(parser.has_doubles);
        let is_stale = parser.shapes.is_stale;
        templates = parser.shapes.into_templates();
        if was_too_narrow {
            float_size = FloatSize::Double;
        } else if !is_stale {
            return Ok(Document { float_size, templates, objects, ..Document::default() });
        }
    }
}

pub(super) struct Parser<L> {
    pub(super) lexer: L,
    pub(super) shapes: Shapes,
    /// For each template being read, the last integer of each of its fields so far.
    pub(super) counts: Vec<u32>,
    /// Whether a DOUBLE member has been read.
    pub(super) has_doubles: bool,
    float_size: FloatSize,
    objects: usize,
    max_objects: usize,
}

impl<'a, L: Lexer<'a>> Parser<L> {
    pub(super) fn new(
        lexer: L,
        float_size: FloatSize,
        templates: Vec<Template>,
        max_objects: usize,
    ) -> Self {
        let shapes = Shapes::new(templates);
        Self {
            lexer,
            shapes,
            counts: Vec::new(),
            has_doubles: false,
            float_size,
            objects: 0,
            max_objects,
        }
    }

    pub(super) fn file(&mut self) -> Result<Vec<Object>, Fault> {
        let mut objects = Vec::new();
        loop {
            match self.lexer.peek()? {
                Token::End => return Ok(objects),
                // Some exporters close one brace too many.
                Token::Mark(b'}') => self.lexer.skip_mark(),
                Token::Word => {
                    let offset = self.start()?;
                    let word = self.lexer.word("a template or an object")?;
                    if word.eq_ignore_ascii_case(b"template") {
                        self.declare(offset)?;
                    } else {
                        objects.push(*self.object(word, offset, 1)?);
                    }
                }
                _ => return Err(self.lexer.unexpected("a template or an object")),
            }
        }
    }

    /// Counts the item that comes next, and returns its offset.
    pub(super) fn start(&mut self) -> Result<usize, Fault> {
        self.objects += 1;
        if self.objects > self.max_objects {
            let problem = Problem::Limit { what: "objects and strings", max: self.max_objects };
            return Err(problem.at(self.lexer.offset()));
        }
        Ok(self.lexer.offset())
    }

    fn declare(&mut self, offset: usize) -> Result<(), Fault> {
        let template = templates::template(&mut self.lexer)?;
        let name = template.name.to_string();
        if self.shapes.declare(template) {
            Ok(())
        } else {
            Err(Problem::Redeclared { name }.at(offset))
        }
    }

    /// An object, from just after the name of its template.
    fn object(
        &mut self,
        template: &[u8],
        offset: usize,
        depth: usize,
    ) -> Result<Box<Object>, Fault> {
        if depth > MAX_DEPTH {
            return Err(Problem::Limit { what: "levels of nesting", max: MAX_DEPTH }.at(offset));
        }
        let mut object =
            Box::new(Object { template: template.into(), offset, ..Object::default() });
        match self.head(&mut object).and_then(|()| self.children(depth)) {
            Ok(children) => object.children = children,
            Err(fault) => return Err(fault.within(&object)),
        }
        Ok(object)
    }

    /// Everything up to the children. Apart, so that each level of nesting takes little stack.
    #[inline(never)]
    fn head(&mut self, object: &mut Object) -> Result<(), Fault> {
        object.name = self.lexer.name()?;
        self.lexer.expect(b'{', "\"{\"")?;
        object.guid = self.lexer.optional_guid()?;
        object.values.floats = Floats::new(self.float_size);
        match self.shapes.get(&object.template) {
            Some(shape) => self.members(&shape, &mut object.values),
            None => self.untyped(&mut object.values),
        }
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Child>, Fault> {
        const EXPECTED: &str = "an object, a reference or \"}\"";
        let mut children = Vec::new();
        while !self.lexer.eat(b'}')? {
            let offset = self.start()?;
            if self.lexer.eat(b'{')? {
                children.extend(self.reference()?.map(Child::Reference));
            } else if self.lexer.peek()? == Token::Word {
                let template = self.lexer.word(EXPECTED)?;
                children.push(Child::Object(self.object(template, offset, depth + 1)?));
            } else {
                return Err(self.lexer.unexpected(EXPECTED));
            }
        }
        Ok(children)
    }

    /// A reference, from just after its brace. Exporters write an empty one for a nameless frame.
    #[inline(never)]
    fn reference(&mut self) -> Result<Option<Reference>, Fault> {
        let reference = Reference { name: self.lexer.name()?, guid: self.lexer.optional_guid()? };
        self.lexer.expect(b'}', "the \"}\" of a reference")?;
        Ok((reference != Reference::default()).then_some(reference))
    }
}

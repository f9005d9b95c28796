//! The values of an object, as its template counts them out.

use super::lexer::{Lexer, Token};
use super::parser::Parser;
use crate::x::document::Values;
use crate::x::document::shape::{Element, Field, Pattern, Shape};
use crate::x::document::token::Scalar;
use crate::x::document::values::Kind;
use crate::x::error::{Fault, Problem};

impl<'a, L: Lexer<'a>> Parser<L> {
    pub(super) fn members(&mut self, shape: &Shape, values: &mut Values) -> Result<(), Fault> {
        let first = self.counts.len();
        for field in &shape.fields {
            self.field(field, field.len(&self.counts[first..]), values)?;
            self.counts.push(values.integers.last().copied().unwrap_or(0));
        }
        self.counts.truncate(first);
        Ok(())
    }

    fn field(&mut self, field: &Field, len: usize, values: &mut Values) -> Result<(), Fault> {
        match (field.pattern(), &field.element) {
            (Pattern::Uniform(scalar, each), _) => {
                self.check_room(field, len, each)?;
                self.has_doubles |= scalar == Scalar::Double && len > 0;
                self.run(scalar.kind(), len * each, values)
            }
            (Pattern::Other, Element::Nested(shape)) => {
                self.check_room(field, len, 1)?;
                (0..len).try_for_each(|_| self.members(shape, values))
            }
            _ => {
                self.check_room(field, len, 1)?;
                let before = values.integers.len();
                self.lexer.lists(len, &mut values.integers)?;
                values.count(Kind::Integer, values.integers.len() - before);
                Ok(())
            }
        }
    }

    /// Keeps a count from reserving more than the file could fill.
    fn check_room(&mut self, field: &Field, len: usize, each: usize) -> Result<(), Fault> {
        match (len.saturating_mul(each) <= self.lexer.room(), field.is_array) {
            (true, _) => Ok(()),
            (false, true) => Err(Problem::Count { count: len }.at(self.lexer.offset())),
            (false, false) => Err(Problem::unexpected("more values", b"").at(self.lexer.offset())),
        }
    }

    fn run(&mut self, kind: Kind, count: usize, values: &mut Values) -> Result<(), Fault> {
        match kind {
            Kind::Integer => self.lexer.integers(count, &mut values.integers)?,
            Kind::Float => self.lexer.floats(count, &mut values.floats)?,
            Kind::String => {
                for _ in 0..count {
                    self.start()?;
                    values.strings.push(self.lexer.string()?);
                }
            }
        }
        values.count(kind, count);
        Ok(())
    }

    /// The values of an object with no template, each of the kind that it looks to be.
    pub(super) fn untyped(&mut self, values: &mut Values) -> Result<(), Fault> {
        while let Token::Value(kind) = self.lexer.peek()? {
            self.run(kind, 1, values)?;
            values.spellings.push(self.lexer.spelling());
        }
        Ok(())
    }
}

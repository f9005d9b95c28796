//! What the parser asks of text and of binary.

use crate::x::document::values::{Kind, Spelling};
use crate::x::document::{Floats, Guid, Text};
use crate::x::error::{Fault, Problem};

/// The sort of thing that comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A name or a keyword.
    Word,
    Value(Kind),
    Guid,
    /// A bracket or a dot. Never a separator.
    Mark(u8),
    End,
}

/// A source of tokens. Whatever reads one first passes over separators, since exporters disagree
/// on them and the counts make them needless.
pub(super) trait Lexer<'a> {
    /// Where the next token starts, after a [`peek`](Self::peek).
    fn offset(&self) -> usize;

    /// The most values that the rest of the file could hold.
    fn room(&self) -> usize;

    fn peek(&mut self) -> Result<Token, Fault>;

    /// The next token in words, after a [`peek`](Self::peek).
    fn describe(&mut self) -> String;

    /// Passes the mark that [`peek`](Self::peek) has found.
    fn skip_mark(&mut self);

    /// Whether a semicolon follows the last token.
    fn is_at_semicolon(&mut self) -> bool;

    /// How the last value stood, with the separators after it.
    fn spelling(&mut self) -> Spelling;

    /// A keyword, or the name of a template or a member.
    fn word(&mut self, expected: &'static str) -> Result<&'a [u8], Fault>;

    /// The name of an object, or nothing.
    fn name(&mut self) -> Result<Text, Fault>;

    fn guid(&mut self) -> Result<Guid, Fault>;

    fn string(&mut self) -> Result<Text, Fault>;

    /// Appends `count` integers. The caller has checked the count against [`room`](Self::room).
    fn integers(&mut self, count: usize, out: &mut Vec<u32>) -> Result<(), Fault>;

    /// Appends `count` lists, each a length and that many integers.
    fn lists(&mut self, count: usize, out: &mut Vec<u32>) -> Result<(), Fault>;

    /// Appends `count` floats.
    fn floats(&mut self, count: usize, out: &mut Floats) -> Result<(), Fault>;

    /// Whether single floats would lose some of what has been read.
    fn needs_doubles(&self, has_double_members: bool) -> bool;

    /// The fault of finding the next token where something else is due.
    #[cold]
    fn unexpected(&mut self, expected: &'static str) -> Fault {
        if let Err(fault) = self.peek() {
            return fault;
        }
        Problem::Unexpected { expected, found: self.describe() }.at(self.offset())
    }

    /// Passes `mark` if it comes next.
    fn eat(&mut self, mark: u8) -> Result<bool, Fault> {
        let is_next = self.peek()? == Token::Mark(mark);
        if is_next {
            self.skip_mark();
        }
        Ok(is_next)
    }

    fn expect(&mut self, mark: u8, expected: &'static str) -> Result<(), Fault> {
        if self.eat(mark)? { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn optional_guid(&mut self) -> Result<Option<Guid>, Fault> {
        (self.peek()? == Token::Guid).then(|| self.guid()).transpose()
    }
}

//! The tokens of a binary body.

use bytemuck::Pod;

use super::lexer::{Lexer, Token};
use crate::x::document::token::{self, Keyword};
use crate::x::document::values::{Kind, Spelling};
use crate::x::document::{FloatSize, Floats, Guid, Text};
use crate::x::error::{Fault, Problem};

pub(super) struct BinaryLexer<'a> {
    file: &'a [u8],
    at: usize,
    float_size: FloatSize,
    /// The list that is open. Lists ignore the boundaries of members, so one may serve many.
    list: Kind,
    left_in_list: usize,
}

impl<'a> BinaryLexer<'a> {
    pub(super) fn new(file: &'a [u8], at: usize, float_size: FloatSize) -> Self {
        Self { file, at, float_size, list: Kind::Integer, left_in_list: 0 }
    }

    fn id(&self) -> Option<u16> {
        self.file[self.at..].first_chunk().copied().map(u16::from_le_bytes)
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8], Fault> {
        let ends_early = || Problem::unexpected("the rest of a token", b"").at(self.file.len());
        let bytes = self.file[self.at..].get(..len).ok_or_else(ends_early)?;
        self.at += len;
        Ok(bytes)
    }

    /// Passes a token's number and its count of items, which must all be in the file.
    fn count(&mut self, item_size: usize) -> Result<usize, Fault> {
        let start = self.at;
        let count = bytemuck::pod_read_unaligned::<u32>(&self.take(6)?[2..]) as usize;
        if count > (self.file.len() - self.at) / item_size {
            return Err(Problem::Count { count }.at(start));
        }
        Ok(count)
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8], Fault> {
        let len = self.count(1)?;
        self.take(len)
    }

    fn require(&mut self, token: Token, expected: &'static str) -> Result<(), Fault> {
        if self.peek()? == token { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    /// Appends `count` numbers from as many lists of `kind` as it takes.
    fn numbers<T: Pod>(&mut self, kind: Kind, count: usize, out: &mut Vec<T>) -> Result<(), Fault> {
        let expected = if kind == Kind::Integer { "an integer" } else { "a float" };
        let mut left = count;
        while left > 0 {
            self.require(Token::Value(kind), expected)?;
            let taken = left.min(self.left_in_list);
            let numbers = self.take(taken * size_of::<T>())?.chunks_exact(size_of::<T>());
            out.extend(numbers.map(bytemuck::pod_read_unaligned::<T>));
            self.left_in_list -= taken;
            left -= taken;
        }
        Ok(())
    }
}

impl<'a> Lexer<'a> for BinaryLexer<'a> {
    fn offset(&self) -> usize {
        self.at
    }

    fn room(&self) -> usize {
        (self.file.len() - self.at) / 4
    }

    fn peek(&mut self) -> Result<Token, Fault> {
        while self.left_in_list == 0 {
            (self.list, self.left_in_list) = match self.id() {
                Some(token::NAME) => return Ok(Token::Word),
                Some(token::STRING) => return Ok(Token::Value(Kind::String)),
                Some(token::GUID) => return Ok(Token::Guid),
                Some(token::INTEGER) => (Kind::Integer, self.take(2).map(|_| 1)?),
                Some(token::INTEGER_LIST) => (Kind::Integer, self.count(4)?),
                Some(token::FLOAT_LIST) => (Kind::Float, self.count(self.float_size.bits() / 8)?),
                id => match id.and_then(token::mark) {
                    Some(b',' | b';') => (self.list, self.take(2).map(|_| 0)?),
                    Some(mark) => return Ok(Token::Mark(mark)),
                    None if id.and_then(Keyword::from_id).is_some() => return Ok(Token::Word),
                    None if token::is_padding(&self.file[self.at..]) => return Ok(Token::End),
                    None => {
                        let found = id.map_or("half of one".into(), |id| format!("{id:#06x}"));
                        return Err(Problem::Unexpected { expected: "a token", found }.at(self.at));
                    }
                },
            };
        }
        Ok(Token::Value(self.list))
    }

    fn describe(&mut self) -> String {
        match self.peek() {
            Ok(Token::Word) => "a name".into(),
            Ok(Token::Value(Kind::Integer)) => "an integer".into(),
            Ok(Token::Value(Kind::Float)) => "a float".into(),
            Ok(Token::Value(Kind::String)) => "a string".into(),
            Ok(Token::Guid) => "a GUID".into(),
            Ok(Token::Mark(mark)) => Problem::describe(&[mark]),
            Ok(Token::End) | Err(_) => Problem::describe(b""),
        }
    }

    fn skip_mark(&mut self) {
        self.at += 2;
    }

    fn is_at_semicolon(&mut self) -> bool {
        self.id() == Some(token::mark_id(b';'))
    }

    fn spelling(&mut self) -> Spelling {
        Spelling::PLAIN
    }

    fn word(&mut self, expected: &'static str) -> Result<&'a [u8], Fault> {
        self.require(Token::Word, expected)?;
        match self.id().and_then(Keyword::from_id) {
            Some(keyword) => self.take(2).map(|_| keyword.word.as_bytes()),
            None => self.counted_bytes(),
        }
    }

    fn name(&mut self) -> Result<Text, Fault> {
        Ok(if self.peek()? == Token::Word { self.word("a name")? } else { b"" }.into())
    }

    fn guid(&mut self) -> Result<Guid, Fault> {
        self.require(Token::Guid, "a GUID")?;
        Ok(Guid::from_bytes(bytemuck::pod_read_unaligned(&self.take(18)?[2..])))
    }

    fn string(&mut self) -> Result<Text, Fault> {
        self.require(Token::Value(Kind::String), "a string")?;
        let string = self.counted_bytes()?;
        // The documentation gives the separator four bytes. Real files give it two.
        if let [19 | 20, 0, 0, 0, ..] = self.file[self.at..] {
            self.at += 4;
        }
        Ok(string.into())
    }

    fn integers(&mut self, count: usize, out: &mut Vec<u32>) -> Result<(), Fault> {
        self.numbers(Kind::Integer, count, out)
    }

    fn lists(&mut self, count: usize, out: &mut Vec<u32>) -> Result<(), Fault> {
        let mut left = count;
        while left > 0 {
            // Every list that starts within the open token is taken in one copy.
            self.require(Token::Value(Kind::Integer), "an integer")?;
            let (words, _) = self.file[self.at..].as_chunks();
            let (open, mut end) = (&words[..self.left_in_list.min(words.len())], 0_usize);
            while left > 0
                && let Some(&len) = open.get(end)
            {
                end = (end + 1).saturating_add(u32::from_le_bytes(len) as usize);
                left -= 1;
            }
            self.numbers(Kind::Integer, end.max(1), out)?;
        }
        Ok(())
    }

    fn floats(&mut self, count: usize, out: &mut Floats) -> Result<(), Fault> {
        match out {
            Floats::Single(out) => self.numbers(Kind::Float, count, out),
            Floats::Double(out) => self.numbers(Kind::Float, count, out),
        }
    }

    fn needs_doubles(&self, _: bool) -> bool {
        self.float_size == FloatSize::Double
    }
}

//! The tokens of a text body.

use super::lexer::{Lexer, Token};
use super::number::{self, Decimal, Float, WINDOW};
use crate::x::document::syntax::{self, NAN_NOTE, is_blank, is_gap};
use crate::x::document::values::{Kind, Spelling};
use crate::x::document::{FloatSize, Floats, Guid, Text};
use crate::x::error::{Fault, Problem};

pub(super) struct TextLexer<'a> {
    text: &'a [u8],
    at: usize,
    /// Where [`peek`](Lexer::peek) last found a token.
    peeked: usize,
    /// Whether the header allows doubles.
    may_have_doubles: bool,
    needs_doubles: bool,
}

impl<'a> TextLexer<'a> {
    pub(super) fn new(text: &'a [u8], at: usize, header: FloatSize) -> Self {
        let may_have_doubles = header == FloatSize::Double;
        Self { text, at, peeked: at, may_have_doubles, needs_doubles: false }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// Passes comments, and the bytes that `is_skipped` accepts.
    fn skip(&mut self, is_skipped: fn(u8) -> bool) {
        loop {
            self.at += match self.rest() {
                [byte, ..] if is_skipped(*byte) => 1,
                comment @ ([b'#', ..] | [b'/', b'/', ..]) => syntax::line(comment).len(),
                _ => return,
            };
        }
    }

    fn next_word(&mut self) -> &'a [u8] {
        self.skip(is_gap);
        syntax::word(self.rest())
    }

    /// The next number by `fast`, which gives it with its length, or failing that by `slow`.
    ///
    /// A loop of these keeps its place in `at`, and so in a register.
    #[inline(always)]
    fn number<T>(
        &mut self,
        at: &mut usize,
        fast: impl FnOnce(&[u8; WINDOW]) -> Option<(T, usize)>,
        slow: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let text = self.text;
        while text.get(*at).is_some_and(|&byte| is_gap(byte)) {
            *at += 1;
        }
        if let Some(window) = text.get(*at..).and_then(<[u8]>::first_chunk)
            && let Some((number, len)) = fast(window)
            && is_gap(window[len])
        {
            *at += len + 1;
            return Ok(number);
        }
        self.at = *at;
        let number = slow(self);
        *at = self.at;
        number
    }

    #[inline(always)]
    fn integer(&mut self, at: &mut usize) -> Result<u32, Fault> {
        self.number(at, number::plain_integer, Self::any_integer)
    }

    /// Some exporters print every number as a float, counts included.
    #[cold]
    fn any_integer(&mut self) -> Result<u32, Fault> {
        let word = self.next_word();
        let mut parts = word.splitn(2, |&byte| byte == b'.');
        let whole = parts.next().and_then(number::integer);
        let integer = whole.filter(|_| parts.flatten().all(|&digit| digit == b'0'));
        let integer = integer.ok_or_else(|| self.unexpected("an integer"))?;
        self.at += word.len();
        Ok(integer)
    }

    #[cold]
    fn any_float(&mut self) -> Result<Float, Fault> {
        let word = self.next_word();
        let mut float = Float::parse(word).ok_or_else(|| self.unexpected("a number"))?;
        self.at += word.len();
        if float.double.is_nan()
            && let Some(bits) = self.nan_note()
        {
            float = Float::from_bits(bits);
        }
        self.needs_doubles |= self.may_have_doubles && float.needs_double;
        Ok(float)
    }

    fn nan_note(&self) -> Option<u64> {
        let digits = self.rest().strip_prefix(NAN_NOTE.as_bytes())?.get(..16)?;
        let bits = u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        f64::from_bits(bits).is_nan().then_some(bits)
    }

    /// Appends `count` results of `next`.
    #[inline(always)]
    fn repeat<T>(
        &mut self,
        (count, out): (usize, &mut Vec<T>),
        mut next: impl FnMut(&mut Self, &mut usize) -> Result<T, Fault>,
    ) -> Result<(), Fault> {
        let mut at = self.at;
        out.reserve(count);
        for _ in 0..count {
            out.push(next(self, &mut at)?);
        }
        self.stop_at(at);
        Ok(())
    }

    /// Ends a loop of numbers. The fast path passes one separator, which this gives back.
    fn stop_at(&mut self, at: usize) {
        self.at = at - usize::from(at > self.at && is_gap(self.text[at - 1]));
    }

    fn classify(&mut self) -> Token {
        let word = self.next_word();
        if number::integer(word).is_some() {
            return Token::Value(Kind::Integer);
        }
        if Float::parse(word).is_none() {
            return Token::Word;
        }
        // An integer beyond 32 bits has nowhere else to go.
        self.needs_doubles |= word[1..].iter().all(u8::is_ascii_digit);
        Token::Value(Kind::Float)
    }

    /// The bytes from the opening mark that is next up to `close`, which is passed too.
    fn enclosed(&mut self, close: u8, expected: &'static str) -> Result<&'a [u8], Fault> {
        let inside = &self.rest()[1..];
        let len = inside.iter().position(|&byte| byte == close);
        let len = len.ok_or_else(|| Problem::unexpected(expected, b"").at(self.at))?;
        self.at += len + 2;
        Ok(&inside[..len])
    }
}

impl<'a> Lexer<'a> for TextLexer<'a> {
    fn offset(&self) -> usize {
        self.at
    }

    fn room(&self) -> usize {
        self.rest().len() / 2
    }

    fn peek(&mut self) -> Result<Token, Fault> {
        self.skip(is_gap);
        self.peeked = self.at;
        Ok(match self.rest() {
            [] => Token::End,
            [b'"', ..] => Token::Value(Kind::String),
            [b'<', ..] => Token::Guid,
            [b'.', b'0'..=b'9', ..] => self.classify(),
            &[mark @ (b'{' | b'}' | b'[' | b']' | b'>' | b'.'), ..] => Token::Mark(mark),
            [b'0'..=b'9' | b'-' | b'+' | b'n' | b'i', ..] => self.classify(),
            _ => Token::Word,
        })
    }

    fn describe(&mut self) -> String {
        let rest = self.rest();
        Problem::describe(&rest[..syntax::word(rest).len().max(1).min(rest.len())])
    }

    fn skip_mark(&mut self) {
        self.at += 1;
    }

    fn is_at_semicolon(&mut self) -> bool {
        self.skip(is_blank);
        self.rest().starts_with(b";")
    }

    fn spelling(&mut self) -> Spelling {
        let mut semicolons = 0_u8;
        while self.is_at_semicolon() {
            semicolons = semicolons.saturating_add(1);
            self.at += 1;
        }
        let comma = self.rest().starts_with(b",");
        Spelling { is_negative: self.text[self.peeked] == b'-', semicolons, comma }
    }

    fn word(&mut self, expected: &'static str) -> Result<&'a [u8], Fault> {
        let word = self.next_word();
        if word.is_empty() {
            return Err(self.unexpected(expected));
        }
        self.at += word.len();
        Ok(word)
    }

    fn name(&mut self) -> Result<Text, Fault> {
        self.skip(is_blank);
        if self.rest().starts_with(b"\"") {
            return self.string();
        }
        let name = syntax::name(self.rest());
        self.at += name.len();
        Ok(name.into())
    }

    fn guid(&mut self) -> Result<Guid, Fault> {
        let start = self.at;
        let digits = self.enclosed(b'>', "the \">\" of this GUID")?.trim_ascii();
        Guid::parse(digits)
            .ok_or_else(|| Problem::unexpected("a GUID of 8-4-4-4-12 digits", digits).at(start))
    }

    fn string(&mut self) -> Result<Text, Fault> {
        if self.peek()? != Token::Value(Kind::String) {
            return Err(self.unexpected("a string"));
        }
        Ok(syntax::unescape(self.enclosed(b'"', "the closing quote of this string")?)[..].into())
    }

    fn integers(&mut self, count: usize, out: &mut Vec<u32>) -> Result<(), Fault> {
        self.repeat((count, out), Self::integer)
    }

    fn lists(&mut self, count: usize, out: &mut Vec<u32>) -> Result<(), Fault> {
        let mut at = self.at;
        // Most are triangles.
        out.reserve(count.saturating_mul(4).min(self.room()));
        for _ in 0..count {
            let len = self.integer(&mut at)?;
            out.push(len);
            for _ in 0..len {
                out.push(self.integer(&mut at)?);
            }
        }
        self.stop_at(at);
        Ok(())
    }

    fn floats(&mut self, count: usize, out: &mut Floats) -> Result<(), Fault> {
        match out {
            Floats::Single(out) => self.repeat((count, out), |this, at| {
                let may_be_double = this.may_have_doubles && !this.needs_doubles;
                let fast = |window: &_| {
                    let (decimal, len) = Decimal::parse(window)?;
                    let single = decimal.to_single()?;
                    (!may_be_double || decimal.is_print_of(single)).then_some((single, len))
                };
                this.number(at, fast, |this| Ok(this.any_float()?.single))
            }),
            Floats::Double(out) => self.repeat((count, out), |this, at| {
                let fast = |window: &_| Decimal::parse(window).map(|(d, len)| (d.to_double(), len));
                this.number(at, fast, |this| Ok(this.any_float()?.double))
            }),
        }
    }

    fn needs_doubles(&self, has_double_members: bool) -> bool {
        self.needs_doubles || has_double_members
    }
}

//! A place in a run of tokens, and the steps that every form's parser takes from it.

use std::num::IntErrorKind;
use std::ops::Range;

use super::lexer::{Token, strip_prefix};
use super::{ParseError, ParseProblem};

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    rest: &'a [Token<'a>],
    /// Where the last token taken ends.
    end: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor on `tokens[from..]`.
    pub(super) fn new(tokens: &'a [Token<'a>], from: usize) -> Self {
        let (before, rest) = tokens.split_at(from);
        Self { rest, end: before.last().map_or(0, |token| token.span().end) }
    }

    pub(super) fn rest(&self) -> &'a [Token<'a>] {
        self.rest
    }

    /// Where the next token starts.
    pub(super) fn start(&self) -> usize {
        self.rest.first().map_or(self.end, |token| token.start)
    }

    /// The span from `start` to the end of the last token taken.
    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    /// Whether the token `ahead` places on is one of `texts`.
    pub(super) fn sees(&self, ahead: usize, texts: &[&str]) -> bool {
        self.rest.get(ahead).is_some_and(|token| token.is_any(texts))
    }

    /// Takes the next token if it is `wanted`.
    pub(super) fn take_if(&mut self, wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        let (&token, rest) = self.rest.split_first().filter(|(token, _)| wanted(token))?;
        (self.rest, self.end) = (rest, token.span().end);
        Some(token)
    }

    /// Takes the next token if it is `text`.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.take_if(|token| token.is(text)).is_some()
    }

    /// Takes `text`, which the message calls `expected` if it is not there.
    pub(super) fn expect(&mut self, text: &str, expected: &'static str) -> Result<(), ParseError> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(expected)) }
    }

    pub(super) fn word(&mut self, expected: &'static str) -> Result<Token<'a>, ParseError> {
        self.take_if(Token::is_word).ok_or_else(|| self.expected(expected))
    }

    pub(super) fn number(&mut self, expected: &'static str) -> Result<u32, ParseError> {
        number(self.take_if(Token::is_number).ok_or_else(|| self.expected(expected))?)
    }

    /// The error of finding the next token where `expected` belongs.
    pub(super) fn expected(&self, expected: &'static str) -> ParseError {
        let next = self.rest.first();
        let found = next.map(|token| token.text.to_owned());
        let span = next.map_or(self.end..self.end, Token::span);
        ParseError::new(span, ParseProblem::Expected { expected, found })
    }

    /// Refuses `value`, which was read from `start` on, if it is above `max`.
    pub(super) fn at_most(
        &self,
        start: usize,
        what: &'static str,
        value: u32,
        max: u32,
    ) -> Result<u32, ParseError> {
        if value > max {
            return Err(ParseError::new(self.since(start), ParseProblem::OutOfRange { what, max }));
        }
        Ok(value)
    }

    /// `value`, which was read from `start` on, as an element's offset.
    pub(super) fn offset(&self, start: usize, value: u32) -> Result<u16, ParseError> {
        Ok(self.at_most(start, "an offset", value, u16::MAX.into())? as u16)
    }
}

/// The value of a C integer, or of a hexadecimal one as disassemblers write it (`112h`).
pub(super) fn number(token: Token<'_>) -> Result<u32, ParseError> {
    let text = token.text.trim_end_matches(['u', 'U', 'l', 'L']);
    let hex = strip_prefix(text, "0x").or_else(|| text.strip_suffix(['h', 'H']));
    let problem = match hex.map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16)) {
        Ok(8..) if hex.is_none() && text.starts_with('0') => ParseProblem::LeadingZero(text.into()),
        Ok(value) => return Ok(value),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            ParseProblem::OutOfRange { what: "a number", max: u32::MAX }
        }
        Err(_) => ParseProblem::Expected {
            expected: "a decimal number, or a hexadecimal one that starts with 0x",
            found: Some(token.text.into()),
        },
    };
    Err(ParseError::new(token.span(), problem))
}

//! Splits text into the words, numbers and symbols of C.

use std::ops::Range;

use winnow::combinator::{alt, opt};
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take_till, take_until, take_while};
use winnow::{LocatingSlice, Parser};

use super::{ParseError, ParseProblem};

/// A word, a number or a symbol.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Whether a line ends before it, other than one continued with a backslash.
    pub starts_line: bool,
}

impl Token<'_> {
    pub(super) fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether the token is `text`, in any letter case.
    pub(super) fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub(super) fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub(super) fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub(super) fn has_prefix(&self, prefix: &str) -> bool {
        strip_prefix(self.text, prefix).is_some()
    }
}

/// What follows `prefix`, which may be in any letter case.
pub(super) fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[derive(Clone, Copy)]
enum Piece {
    Blank,
    LineEnd,
    Token,
}

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The tokens of `text`, without its comments.
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, ParseError> {
    let mut input = LocatingSlice::new(text);
    let (mut tokens, mut starts_line) = (Vec::new(), true);
    while let Ok((piece, span)) = piece.with_span().parse_next(&mut input) {
        match piece {
            Piece::Blank => {}
            Piece::LineEnd => starts_line = true,
            Piece::Token if &text[span.clone()] == "/*" => {
                let expected = "`*/` to close this comment";
                return Err(ParseError::new(
                    span,
                    ParseProblem::Expected { expected, found: None },
                ));
            }
            Piece::Token => {
                tokens.push(Token { start: span.start, text: &text[span], starts_line });
                starts_line = false;
            }
        }
    }
    Ok(tokens)
}

fn piece(input: &mut LocatingSlice<&str>) -> Result<Piece, EmptyError> {
    // Web pages and editors leave byte-order marks and zero-width spaces in pasted text.
    let blank = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}');
    let continuation = ('\\', take_while(0.., [' ', '\t']), opt('\r'), opt('\n'));
    alt((
        one_of(LINE_ENDS).value(Piece::LineEnd),
        one_of(blank).value(Piece::Blank),
        continuation.value(Piece::Blank),
        ("//", take_till(0.., LINE_ENDS)).value(Piece::Blank),
        ("/*", take_until(0.., "*/"), "*/").value(Piece::Blank),
        take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '_').value(Piece::Token),
        alt(("/*", "<<", "::")).value(Piece::Token),
        any.value(Piece::Token),
    ))
    .parse_next(input)
}

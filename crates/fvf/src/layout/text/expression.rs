//! Constant expressions, as far as C programs use them in layouts.

use super::cursor::Cursor;
use super::lexer::Token;
use super::names::Names;
use super::{ParseError, ParseProblem};

type Operator = (&'static str, fn(u32, u32) -> Option<u32>);

/// C's operators, from the loosest binding to the tightest.
const LEVELS: [&[Operator]; 4] = [
    &[("|", |a, b| Some(a | b))],
    &[("<<", |a, b| a.checked_mul(1u32.checked_shl(b)?))],
    &[("+", u32::checked_add), ("-", u32::checked_sub)],
    &[("*", u32::checked_mul)],
];

/// The types that people measure with `sizeof` or cast to, by size.
const SIZES: [(u32, &[&str]); 6] = [
    (1, &["BYTE", "char", "uint8_t"]),
    (2, &["WORD", "short", "USHORT", "int16_t", "uint16_t", "D3DXFLOAT16"]),
    (4, &["float", "DWORD", "int", "UINT", "uint32_t", "D3DCOLOR"]),
    (8, &["D3DXVECTOR2", "XMFLOAT2"]),
    (12, &["D3DXVECTOR3", "D3DVECTOR", "XMFLOAT3"]),
    (16, &["D3DXVECTOR4", "D3DXCOLOR", "D3DCOLORVALUE", "XMFLOAT4"]),
];

/// Deeper than anyone writes brackets, and shallow enough for any stack.
const MAX_DEPTH: usize = 32;

/// Gives a word its value. It may read the word's arguments from the cursor.
pub(super) type Lookup<'a, 'b> =
    dyn FnMut(Token<'a>, &mut Cursor<'a>) -> Result<u32, ParseError> + 'b;

/// Reads an expression whose words are among `names`.
pub(super) fn value(cursor: &mut Cursor<'_>, names: &Names) -> Result<u32, ParseError> {
    evaluate(cursor, names.what, &mut |word, _| names.value(word))
}

/// Reads an expression whose words `lookup` knows. Messages call an operand `what`.
pub(super) fn evaluate<'a>(
    cursor: &mut Cursor<'a>,
    what: &'static str,
    lookup: &mut Lookup<'a, '_>,
) -> Result<u32, ParseError> {
    Evaluator { cursor, what, lookup, depth: 0 }.level(0)
}

struct Evaluator<'a, 'b> {
    cursor: &'b mut Cursor<'a>,
    what: &'static str,
    lookup: &'b mut Lookup<'a, 'b>,
    depth: usize,
}

impl Evaluator<'_, '_> {
    fn level(&mut self, level: usize) -> Result<u32, ParseError> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let start = self.cursor.start();
        let mut value = self.level(level + 1)?;
        while let Some((_, apply)) = operators.iter().find(|(text, _)| self.cursor.eat(text)) {
            value = apply(value, self.level(level + 1)?).ok_or_else(|| {
                let problem = ParseProblem::OutOfRange { what: "the result", max: u32::MAX };
                ParseError::new(self.cursor.since(start), problem)
            })?;
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<u32, ParseError> {
        while self.cursor.sees(0, &["("]) && type_in_brackets(self.cursor).is_some() {}
        if self.cursor.eat("(") {
            if self.depth == MAX_DEPTH {
                return Err(self.cursor.expected("fewer nested brackets"));
            }
            self.depth += 1;
            let value = self.level(0)?;
            self.depth -= 1;
            self.cursor.expect(")", "`|` or `)`")?;
            return Ok(value);
        }
        match self.cursor.take_if(Token::is_word) {
            Some(word) if word.is_any(&["sizeof", "offsetof", "FIELD_OFFSET"]) => {
                type_in_brackets(self.cursor).ok_or_else(|| self.needs_compiler(word))
            }
            Some(word) => (self.lookup)(word, self.cursor),
            None => self.cursor.number(self.what),
        }
    }

    fn needs_compiler(&self, word: Token<'_>) -> ParseError {
        let call = self.cursor.rest().split_inclusive(|token| token.is(")")).next().unwrap_or(&[]);
        let span = word.start..call.last().unwrap_or(&word).span().end;
        let text = call.iter().fold(word.text.to_owned(), |text, token| text + token.text);
        ParseError::new(span, ParseProblem::NeedsCompiler(text))
    }
}

/// Takes a known type in brackets, if that is next, and returns its size.
fn type_in_brackets(cursor: &mut Cursor<'_>) -> Option<u32> {
    let mut ahead = cursor.clone();
    ahead.eat("(").then_some(())?;
    let unsigned = ahead.eat("unsigned").then_some(4);
    let named = SIZES.iter().find(|(_, names)| names.iter().any(|name| ahead.eat(name)));
    let size = named.map(|&(size, _)| size).or(unsigned)?;
    ahead.eat(")").then(|| {
        *cursor = ahead;
        size
    })
}

//! A Direct3D 8 declaration, as `D3DVSD_` macros or as the numbers that they expand to.

use super::cursor::{self, Cursor};
use super::lexer::{Token, strip_prefix};
use super::names::{self, D3D8_REGISTERS, D3D8_TYPES, NUMBERS, Names};
use super::{Contents, Form, LayoutText, ParseError, ParseProblem, expression};
use crate::layout::d3d8::kind;
use crate::layout::{D3d8Declaration, D3d8Error};

const PREFIX: &str = "D3DVSD_";
const END: u32 = u32::MAX;

/// An argument of a macro: the names it can use, what it is, and its lowest bit and width.
struct Argument(Names, &'static str, u32, u32);

const REGISTER: Argument = Argument(D3D8_REGISTERS, "a register", 0, 5);

/// Each macro's name, its token when every argument is zero, and its arguments.
const MACROS: [(&str, u32, &[Argument]); 9] = [
    ("STREAM", kind::STREAM << kind::SHIFT, &[Argument(NUMBERS, "a stream", 0, 4)]),
    ("STREAM_TESS", kind::STREAM << kind::SHIFT | kind::VARIANT, &[]),
    ("REG", kind::DATA << kind::SHIFT, &[REGISTER, Argument(D3D8_TYPES, "a type", 16, 4)]),
    ("SKIP", kind::DATA << kind::SHIFT | kind::VARIANT, &[Argument(NUMBERS, "a count", 16, 4)]),
    (
        "TESSNORMAL",
        kind::TESSELLATOR << kind::SHIFT,
        &[Argument(D3D8_REGISTERS, "an input register", 20, 4), REGISTER],
    ),
    ("TESSUV", kind::TESSELLATOR << kind::SHIFT | kind::VARIANT, &[REGISTER]),
    (
        "CONST",
        kind::CONSTANTS << kind::SHIFT,
        &[Argument(NUMBERS, "a constant register", 0, 7), Argument(NUMBERS, "a count", 25, 4)],
    ),
    ("NOP", kind::NOP, &[]),
    ("END", END, &[]),
];

/// Where the tokens of `statement` start, if it has macros or is numbers that end in END.
pub(super) fn find_start(statement: &[Token<'_>]) -> Option<usize> {
    let is_end = |place: usize| {
        let after_comma = place > 0 && statement[place - 1].is(",");
        after_comma && statement[place].is_number() && cursor::number(statement[place]) == Ok(END)
    };
    let anchor = (0..statement.len()).find(|&i| statement[i].has_prefix(PREFIX) || is_end(i))?;
    let before = statement[..anchor].iter().rposition(|token| token.is_any(&["{", "="]));
    Some(before.map_or(0, |place| place + 1))
}

pub(super) fn parse(statement: &[Token<'_>], first: usize) -> Result<LayoutText, ParseError> {
    let mut cursor = Cursor::new(statement, first);
    let start = cursor.start();
    let (mut tokens, mut spans) = (Vec::new(), Vec::new());
    while !cursor.rest().is_empty() && !cursor.sees(0, &["}"]) {
        let token_start = cursor.start();
        tokens.push(expression::evaluate(&mut cursor, "a D3DVSD_ macro or a number", &mut expand)?);
        spans.push(cursor.since(token_start));
        cursor.eat(",");
    }
    let span = cursor.since(start);
    let locate = |D3d8Error { token, problem }: D3d8Error| {
        ParseError::new(spans.get(token).cloned().unwrap_or(span.end..span.end), problem)
    };
    let declaration = D3d8Declaration::from_tokens(&tokens).map_err(locate)?;
    let unread = spans.get(declaration.token_count()).cloned();
    if let Some(span) = unread.or(find_start(cursor.rest()).map(|i| cursor.rest()[i].span())) {
        return Err(ParseError::new(span, ParseProblem::SecondLayout));
    }
    let spans = declaration.places.iter().map(|&token| spans[token].clone()).collect();
    Ok(LayoutText { form: Form::D3d8, contents: Contents::D3d8(declaration), span, spans })
}

/// The token that a macro stands for.
fn expand<'a>(word: Token<'a>, cursor: &mut Cursor<'a>) -> Result<u32, ParseError> {
    let name = strip_prefix(word.text, PREFIX).unwrap_or(word.text);
    let Some(&(_, mut token, arguments)) = MACROS.iter().find(|m| m.0.eq_ignore_ascii_case(name))
    else {
        return Err(names::unknown(word, "a Direct3D 8 macro", PREFIX, MACROS.iter().map(|m| m.0)));
    };
    if arguments.is_empty() && !cursor.sees(0, &["("]) {
        return Ok(token);
    }
    cursor.expect("(", "`(`")?;
    for (place, Argument(names, what, shift, bits)) in arguments.iter().enumerate() {
        if place > 0 {
            cursor.expect(",", "`,` and a second argument")?;
        }
        let start = cursor.start();
        let value = expression::value(cursor, names)?;
        token |= cursor.at_most(start, what, value, (1 << bits) - 1)? << shift;
    }
    cursor.expect(")", "`)`")?;
    Ok(token)
}

//! An FVF code, as a number or as flags, alone or within a line of C.

use super::cursor::Cursor;
use super::lexer::Token;
use super::names::{self, FVF_CONSTANTS, FVF_FLAGS, FVF_SIZES, NUMBERS, USAGES};
use super::{Contents, Form, LayoutText, ParseError, ParseProblem, expression};
use crate::layout::Fvf;

/// Whether `token` is one of the header's own FVF names. A program's `D3DFVF_CUSTOMVERTEX` is not.
pub(super) fn is_flag(token: &Token<'_>) -> bool {
    token.has_prefix(FVF_FLAGS.prefix) && is_known(token)
}

/// Whether `token` is a name that programs give to a code: `dwFVF`, `SetFVF`, `FVF_SHIP`.
pub(super) fn is_code_name(token: &Token<'_>) -> bool {
    let name = token.text.to_ascii_lowercase();
    name.ends_with("fvf") || name.trim_start_matches("d3d").starts_with("fvf_")
}

fn is_known(token: &Token<'_>) -> bool {
    [FVF_FLAGS, FVF_SIZES, FVF_CONSTANTS].iter().any(|names| names.find(token.text).is_some())
}

pub(super) fn parse(statement: &[Token<'_>]) -> Result<LayoutText, ParseError> {
    let first = find_start(statement);
    let mut cursor = Cursor::new(statement, first);
    let start = cursor.start();
    let mut flags = Vec::new();
    let code = Fvf(expression::evaluate(&mut cursor, "an FVF flag or a number", &mut |w, c| {
        flag(w, c, &mut flags)
    })?);
    let span = cursor.since(start);

    let within_c = first > 0 && cursor.sees(0, &[",", ")", "}"]);
    let trailing_comma = cursor.rest().len() == 1 && cursor.eat(",");
    if !(within_c || trailing_comma || cursor.rest().is_empty()) {
        return Err(cursor.expected("`|` between flags"));
    }
    if let Some(other) = cursor.rest().iter().find(|token| is_known(token)) {
        return Err(ParseError::new(other.span(), ParseProblem::SecondLayout));
    }
    refuse_merged(&flags, code)?;
    Ok(LayoutText { form: Form::Fvf, contents: Contents::Fvf(code), span, spans: Vec::new() })
}

/// Where the code starts: after whatever declares it, assigns it or passes it to a call.
fn find_start(tokens: &[Token<'_>]) -> usize {
    let Some(anchor) = tokens.iter().position(is_flag) else {
        let named = tokens
            .windows(2)
            .rposition(|pair| is_code_name(&pair[0]) && pair[1].is_any(&["=", "("]));
        let assigned = || tokens.iter().position(|token| token.is("="));
        return named.map(|name| name + 1).or_else(assigned).map_or(0, |before| before + 1);
    };
    let first_bracket = tokens.iter().position(|token| token.is_any(&["(", "{"]));
    let mut depth = 0usize;
    for (place, token) in tokens[..anchor].iter().enumerate().rev() {
        let before = &tokens[place.saturating_sub(1)];
        let starts_after = match token.text {
            ")" => {
                depth += 1;
                false
            }
            "(" if depth > 0 => {
                depth -= 1;
                false
            }
            "(" => before.is_word() && !is_known(before) && !before.is("return"),
            // Outside a call, or after a flag, a comma is a slip for `|`.
            "," => first_bracket.is_some_and(|bracket| bracket < place) && !is_known(before),
            _ => token.is_any(&["=", "{", "return"]),
        };
        if starts_after {
            return place + 1;
        }
    }
    0
}

/// The value of an FVF name. Those that set a field are added to `flags`.
fn flag<'a>(
    word: Token<'a>,
    cursor: &mut Cursor<'a>,
    flags: &mut Vec<(Token<'a>, u32)>,
) -> Result<u32, ParseError> {
    let value = if let Some(value) = FVF_FLAGS.find(word.text) {
        value
    } else if let Some(floats) = FVF_SIZES.find(word.text) {
        cursor.expect("(", "the number of a texture set in brackets")?;
        let start = cursor.start();
        let set = expression::value(cursor, &NUMBERS)?;
        let set = cursor.at_most(start, "a texture set", set, Fvf::MAX_TEX_SETS as u32 - 1)?;
        cursor.expect(")", "`)`")?;
        Fvf::tex_coord_size(floats as usize, set as usize).0
    } else if let Some(value) = FVF_CONSTANTS.find(word.text) {
        return Ok(value);
    } else if USAGES.find(word.text).is_some() && !cursor.sees(0, &["|"]) {
        return Err(cursor.expected("`:` and a type, as in `position:float3`"));
    } else {
        let known = FVF_FLAGS.all().chain(FVF_SIZES.all());
        return Err(names::unknown(word, FVF_FLAGS.what, FVF_FLAGS.prefix, known));
    };
    flags.push((word, value));
    Ok(value)
}

/// Refuses flags that give one of the code's fields a value that none of them names.
fn refuse_merged(flags: &[(Token<'_>, u32)], code: Fvf) -> Result<(), ParseError> {
    let sizes = (0..Fvf::MAX_TEX_SETS).map(|set| Fvf::tex_coord_size(1, set).0);
    for mask in [Fvf::POSITION_MASK, Fvf::TEXCOUNT_MASK].into_iter().chain(sizes) {
        let values = || flags.iter().map(|&(word, value)| (word, value & mask));
        let merged = values().fold(0, |merged, (_, value)| merged | value);
        if values().all(|(_, value)| value != merged)
            && let Some((first, kept)) = values().find(|&(_, value)| value != 0)
            && let Some((second, _)) = values().find(|&(_, value)| value & !kept != 0)
        {
            let span = first.start..second.span().end;
            let (first, second) = (first.text.to_owned(), second.text.to_owned());
            return Err(ParseError::new(span, ParseProblem::Merged { first, second, code }));
        }
    }
    Ok(())
}

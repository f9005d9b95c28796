//! Finds the one statement that holds a layout among pasted C.

use super::lexer::Token;
use super::{LayoutText, ParseError, ParseProblem, flags, initialiser, list, macros};

/// Reads the layout in `tokens`, whatever its form and whatever C stands around it.
pub(super) fn parse(tokens: &[Token<'_>]) -> Result<LayoutText, ParseError> {
    let (code, definitions) = split_directives(tokens);
    if list::is_list(&code) {
        return list::parse(&code);
    }
    let mut statements: Vec<_> = code.split(|token| token.is(";")).chain(definitions).collect();
    statements.retain(|statement| !statement.is_empty());
    statements.sort_by_key(|statement| statement[0].start);

    // Beside other statements, only Direct3D's own names mark a layout.
    if statements.len() > 1 {
        statements.retain(|statement| {
            statement.iter().any(flags::is_flag)
                || initialiser::find_start(statement).is_some()
                || macros::find_start(statement).is_some()
        });
    }
    match statements[..] {
        [] => {
            let expected = "a layout, such as `0x112` or `position:float3, normal:float3`";
            let span = tokens.first().map_or(0..0, Token::span);
            let found = tokens.first().map(|token| token.text.to_owned());
            Err(ParseError::new(span, ParseProblem::Expected { expected, found }))
        }
        [statement] => match (initialiser::find_start(statement), macros::find_start(statement)) {
            (Some(start), None) => initialiser::parse(statement, start),
            (_, Some(start)) => macros::parse(statement, start),
            (None, None) => flags::parse(statement),
        },
        [_, second, ..] => Err(ParseError::new(second[0].span(), ParseProblem::SecondLayout)),
    }
}

/// Parts `tokens` into what the compiler sees and the bodies of the `#define` lines.
fn split_directives<'a, 'b>(mut tokens: &'b [Token<'a>]) -> (Vec<Token<'a>>, Vec<&'b [Token<'a>]>) {
    let (mut code, mut definitions) = (Vec::new(), Vec::new());
    while let Some(first) = tokens.first() {
        let is_directive = first.is("#") && first.starts_line;
        let (taken, rest) = tokens.split_at(if is_directive { line_length(tokens) } else { 1 });
        match taken {
            [_, keyword, _name, body @ ..] if keyword.is("define") => {
                definitions.extend(body.split(|token| token.is(";")));
            }
            _ if is_directive => {}
            _ => code.push(*first),
        }
        tokens = rest;
    }
    (code, definitions)
}

/// How many tokens a directive has. Backslashes get lost in pasting, so `|` continues a line too.
fn line_length(tokens: &[Token<'_>]) -> usize {
    let joins = |pair: &[Token<'_>]| pair[0].is_any(&["|", "("]) || pair[1].is_any(&["|", ")"]);
    let last = tokens.windows(2).position(|pair| pair[1].starts_line && !joins(pair));
    last.map_or(tokens.len(), |last| last + 1)
}

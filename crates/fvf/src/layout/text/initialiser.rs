//! An array of `D3DVERTEXELEMENT9`, as C source has it and as `apitrace dump` prints it.

use super::cursor::Cursor;
use super::lexer::Token;
use super::names::{FIELDS, METHODS, NUMBERS, Names, TYPES, USAGES};
use super::{Contents, Form, LayoutText, ParseError, ParseProblem, expression};
use crate::layout::RawElement;
use crate::layout::raw::Unchecked;

const END: &str = "D3DDECL_END";

/// The names that each of a row's fields can use.
const COLUMNS: [Names; 6] = [NUMBERS, NUMBERS, TYPES, METHODS, USAGES, NUMBERS];

/// Where the first row of `statement` starts, if it has rows.
pub(super) fn find_start(statement: &[Token<'_>]) -> Option<usize> {
    let mut first = (0..statement.len()).find(|&place| is_row(&statement[place..]))?;
    // What stands in the list before a row is a row too, however little it looks like one.
    while let [before @ .., close, comma] = &statement[..first]
        && close.is("}")
        && comma.is(",")
        && let Some(open) = before.iter().rposition(|token| token.is("{"))
    {
        first = open;
    }
    Some(first)
}

/// Whether `tokens` start with the end marker, or with braces around what looks like an element.
fn is_row(tokens: &[Token<'_>]) -> bool {
    let Some((first, rest)) = tokens.split_first().filter(|(first, _)| first.is("{")) else {
        return tokens.first().is_some_and(|token| token.is(END));
    };
    let inner = rest.split(|token| token.is_any(&[first.text, "}", END])).next().unwrap_or(&[]);
    let fields = inner.split(|token| token.is(",")).filter(|field| !field.is_empty()).count();
    let telling = |token: &Token<'_>| token.has_prefix("D3DDECL") || token.is("UsageIndex");
    // A row starts with its stream, so six larger numbers are something else.
    let starts_with_stream = inner.first().is_some_and(|t| t.is_number() && t.text.len() <= 4);
    inner.iter().any(telling) || fields == COLUMNS.len() && starts_with_stream
}

pub(super) fn parse(statement: &[Token<'_>], first: usize) -> Result<LayoutText, ParseError> {
    let mut cursor = Cursor::new(statement, first);
    let start = cursor.start();
    let form = if cursor.sees(2, &["="]) { Form::Apitrace } else { Form::Initialiser };
    let enclosed = statement[..first].last().is_some_and(|token| token.is("{"));
    let (mut elements, mut spans, mut ended) = (Vec::new(), Vec::new(), false);
    while !cursor.rest().is_empty() && !cursor.sees(0, &["}"]) {
        let row_start = cursor.start();
        match row(&mut cursor)? {
            None => ended = true,
            Some(_) if ended => {
                return Err(ParseError::new(cursor.since(row_start), ParseProblem::SecondLayout));
            }
            Some(element) => {
                elements.push(element);
                spans.push(cursor.since(row_start));
            }
        }
        cursor.eat(",");
    }
    if let Some(other) = find_start(cursor.rest()) {
        return Err(ParseError::new(cursor.rest()[other].span(), ParseProblem::SecondLayout));
    }
    // Rows picked out of a trace come from a list that had its end marker.
    ended |= form == Form::Apitrace && !enclosed;
    let contents = Contents::Elements { elements, ended };
    Ok(LayoutText { form, contents, span: cursor.since(start), spans })
}

/// Reads an element, or `None` for an end marker.
fn row(cursor: &mut Cursor<'_>) -> Result<Option<Unchecked>, ParseError> {
    if let Some(word) = cursor.take_if(Token::is_word) {
        if !word.is(END) {
            let expected = "a row in braces or the end marker";
            return Err(super::names::unknown(word, expected, "D3DDECL_", ["END"].into_iter()));
        }
        if cursor.eat("(") {
            cursor.expect(")", "`)`")?;
        }
        return Ok(None);
    }
    let start = cursor.start();
    cursor.expect("{", "a row in braces or `D3DDECL_END()`")?;
    let mut values = [None; COLUMNS.len()];
    let mut column = 0;
    while !cursor.sees(0, &["}"]) {
        cursor.eat(".");
        if cursor.sees(1, &["="]) {
            column = FIELDS.value(cursor.word(FIELDS.what)?)? as usize;
            cursor.eat("=");
        }
        if values.get(column) != Some(&None) {
            return Err(cursor.expected("`}`, as a row has six fields, once each"));
        }
        values[column] = Some(expression::value(cursor, &COLUMNS[column])?);
        column += 1;
        if !cursor.sees(0, &["}"]) {
            cursor.expect(",", "`,` or `}`")?;
        }
    }
    // C fills missing fields with zeros, which programs rely on only for the last.
    let [Some(stream), Some(offset), Some(ty), Some(method), Some(usage), usage_index] = values
    else {
        return Err(cursor.expected("a stream, offset, type, method, usage and usage index"));
    };
    cursor.eat("}");
    let (offset, usage_index) = (cursor.offset(start, offset)?, usage_index.unwrap_or(0));
    let element = Unchecked { stream, offset, ty, method, usage, usage_index };
    Ok((stream != RawElement::END.stream.into()).then_some(element))
}

//! The element list, which is the form that layouts print in.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::cursor::Cursor;
use super::lexer::{self, Token};
use super::names::{self, METHODS, NUMBERS, TYPES, USAGES};
use super::{Contents, Form, LayoutText, ParseError, ParseProblem, expression};
use crate::layout::raw::Unchecked;
use crate::layout::{Element, ElementType, Layout, Method, Semantic, Usage};

/// The FVF names of COLOR0 and COLOR1.
const COLOURS: [&str; 2] = ["DIFFUSE", "SPECULAR"];

/// Where entries go when they name no offset. The parser and the printer share it.
#[derive(Default)]
struct Placer {
    stream: u32,
    /// The offset and the size of the last stored entry of each stream.
    last: BTreeMap<u32, (u16, usize)>,
}

impl Placer {
    fn offset_for(&self, method: Method) -> u32 {
        let (offset, size) = self.last.get(&self.stream).copied().unwrap_or_default();
        match method {
            Method::Default | Method::Lookup => u32::from(offset) + size as u32,
            Method::PartialU | Method::PartialV | Method::CrossUv => offset.into(),
            Method::Uv | Method::LookupPresampled => 0,
        }
    }

    fn place(&mut self, element: &Element) {
        if element.is_stored() {
            self.last.insert(self.stream, (element.offset, element.ty.size()));
        }
    }
}

/// Whether `tokens` start as an element list does.
pub(super) fn is_list(tokens: &[Token<'_>]) -> bool {
    let mut cursor = Cursor::new(tokens, 0);
    let Some(first) = cursor.take_if(Token::is_word) else { return false };
    let name = split_index(first).0;
    let bracketed_index = cursor.sees(0, &["["]) && cursor.sees(3, &[":"]);
    name.is("stream")
        || bracketed_index
        || cursor.sees(0, &[":"]) && !name.is_any(&["public", "protected", "private"])
}

pub(super) fn parse(tokens: &[Token<'_>]) -> Result<LayoutText, ParseError> {
    let mut cursor = Cursor::new(tokens, 0);
    let first = cursor.start();
    let (mut placer, mut elements, mut spans) = (Placer::default(), Vec::new(), Vec::new());
    while elements.is_empty() || !cursor.rest().is_empty() {
        let start = cursor.start();
        let word = cursor.word("an entry such as `normal:float3`")?;
        let (name, digits) = split_index(word);
        if name.is("stream") {
            let number = index(digits, &mut cursor)?;
            placer.stream = number.map_or_else(|| cursor.number("a stream number"), Ok)?;
            cursor.eat(":");
        } else {
            elements.push(entry(name, digits, &mut cursor, &mut placer)?);
            spans.push(cursor.since(start));
        }
        while cursor.eat(",") || cursor.eat(";") {}
    }
    let contents = Contents::Elements { elements, ended: true };
    Ok(LayoutText { form: Form::List, contents, span: cursor.since(first), spans })
}

/// Reads the rest of `usage[index]:type[:method][@offset]`.
fn entry(
    name: Token<'_>,
    digits: Token<'_>,
    cursor: &mut Cursor<'_>,
    placer: &mut Placer,
) -> Result<Unchecked, ParseError> {
    let (usage, usage_index) = semantic(name, digits, cursor)?;
    cursor.expect(":", "`:` and a type")?;
    let ty = ElementType::ALL[TYPES.value(cursor.word(TYPES.what)?)? as usize];
    let method = match cursor.eat(":") {
        true => Method::ALL[METHODS.value(cursor.word(METHODS.what)?)? as usize],
        false => Method::Default,
    };
    let offset = match cursor.eat("@") {
        true => expression::value(cursor, &NUMBERS)?,
        false => placer.offset_for(method),
    };
    let offset = cursor.offset(name.start, offset)?;
    let element = Element { method, ..Element::new(usage, ty, offset) };
    placer.place(&element);
    Ok(Unchecked { stream: placer.stream, usage_index, ..element.into() })
}

/// The usage and the index, of any size, that `name` and its `digits` start.
fn semantic(
    name: Token<'_>,
    digits: Token<'_>,
    cursor: &mut Cursor<'_>,
) -> Result<(Usage, u32), ParseError> {
    let colour = COLOURS.iter().position(|colour| name.is(colour));
    match (colour, USAGES.find(name.text)) {
        (Some(index), _) if digits.text.is_empty() => Ok((Usage::Color, index as u32)),
        (Some(_), _) => {
            let (expected, found) = ("`:`, or `color` before an index", Some(digits.text.into()));
            Err(ParseError::new(digits.span(), ParseProblem::Expected { expected, found }))
        }
        (_, Some(usage)) => Ok((Usage::ALL[usage as usize], index(digits, cursor)?.unwrap_or(0))),
        _ => Err(names::unknown(name, USAGES.what, USAGES.prefix, USAGES.all().chain(COLOURS))),
    }
}

/// Reads a usage with an optional index, as an element list has them: `normal`, `TEXCOORD1`.
impl FromStr for Semantic {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let tokens = lexer::tokens(text)?;
        let mut cursor = Cursor::new(&tokens, 0);
        let (name, digits) = split_index(cursor.word(USAGES.what)?);
        let (usage, index) = semantic(name, digits, &mut cursor)?;
        let max = Layout::MAX_USAGE_INDEX.into();
        let index = cursor.at_most(name.start, "a usage index", index, max)?;
        match cursor.rest() {
            [] => Ok(Self::new(usage, index as u8)),
            _ => Err(cursor.expected("only a usage and its index")),
        }
    }
}

/// Parts `texcoord1` into `texcoord` and `1`.
fn split_index(word: Token<'_>) -> (Token<'_>, Token<'_>) {
    let name = word.text.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &word.text[name.len()..];
    (Token { text: name, ..word }, Token { text: digits, start: word.start + name.len(), ..word })
}

/// The number that ends a word, or that follows it in square brackets.
fn index(digits: Token<'_>, cursor: &mut Cursor<'_>) -> Result<Option<u32>, ParseError> {
    if !digits.text.is_empty() {
        return super::cursor::number(digits).map(Some);
    }
    if !cursor.eat("[") {
        return Ok(None);
    }
    let index = cursor.number("an index")?;
    cursor.expect("]", "`]`")?;
    Ok(Some(index))
}

/// Prints an element list that parses back to this layout.
///
/// The empty layout prints as `D3DDECL_END()`.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.elements().is_empty() {
            return f.write_str("D3DDECL_END()");
        }
        let mut placer = Placer::default();
        for (place, element) in self.elements().iter().enumerate() {
            let Element { stream, offset, ty, method, semantic: Semantic { usage, index } } =
                *element;
            if place > 0 {
                f.write_str(", ")?;
            }
            if placer.stream != u32::from(stream) {
                placer.stream = stream.into();
                write!(f, "stream {stream}: ")?;
            }
            f.write_str(&usage.name().to_ascii_lowercase())?;
            if index > 0 || matches!(usage, Usage::TexCoord | Usage::Color) {
                write!(f, "{index}")?;
            }
            write!(f, ":{}", ty.name().to_ascii_lowercase())?;
            if method != Method::Default {
                write!(f, ":{}", method.name().to_ascii_lowercase())?;
            }
            if u32::from(offset) != placer.offset_for(method) {
                write!(f, "@{offset}")?;
            }
            placer.place(element);
        }
        Ok(())
    }
}

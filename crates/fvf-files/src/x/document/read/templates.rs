//! The grammar of templates.

use super::lexer::{Lexer, Token};
use crate::x::document::token::Keyword;
use crate::x::document::values::Kind;
use crate::x::document::{Dimension, Member, Reference, Restriction, Template, Text};
use crate::x::error::{Fault, Problem};

/// The most members and dimensions in one template. Each costs time in every object.
const MAX_MEMBERS: usize = 1024;

/// A declaration, from just after its keyword.
pub(super) fn template<'a>(lexer: &mut impl Lexer<'a>) -> Result<Template, Fault> {
    let name = lexer.word("the name of a template")?.into();
    lexer.expect(b'{', "\"{\"")?;
    let guid = lexer.optional_guid()?.unwrap_or_default();
    let (mut members, mut size) = (Vec::new(), 0);
    while lexer.peek()? == Token::Word {
        let member = member(lexer)?;
        size += member.dimensions.len().max(1);
        if size > MAX_MEMBERS {
            let problem = Problem::Limit { what: "members in a template", max: MAX_MEMBERS };
            return Err(problem.at(lexer.offset()));
        }
        members.push(member);
    }
    let restriction = if lexer.eat(b'[')? { restriction(lexer)? } else { Restriction::Closed };
    lexer.expect(b'}', "a member or \"}\"")?;
    Ok(Template { name, guid, members, restriction })
}

fn member<'a>(lexer: &mut impl Lexer<'a>) -> Result<Member, Fault> {
    let mut ty = lexer.word("a type")?;
    let is_array = ty.eq_ignore_ascii_case(b"array");
    if is_array {
        ty = lexer.word("a type")?;
    }
    let ty = Keyword::from_word(ty).map_or(ty.into(), |keyword| keyword.word.into());

    // Here alone separators count: they end a member that has no name, or no more dimensions.
    let is_named = !lexer.is_at_semicolon() && !matches!(lexer.peek()?, Token::Mark(_));
    let name = if is_named { lexer.word("the name of a member")?.into() } else { Text::default() };
    let mut dimensions = Vec::new();
    while is_array && !lexer.is_at_semicolon() && lexer.eat(b'[')? {
        dimensions.push(dimension(lexer)?);
        lexer.expect(b']', "\"]\"")?;
    }
    if is_array && dimensions.is_empty() {
        return Err(lexer.unexpected("the size of an array"));
    }
    Ok(Member { ty, name, dimensions })
}

fn dimension<'a>(lexer: &mut impl Lexer<'a>) -> Result<Dimension, Fault> {
    if lexer.peek()? != Token::Value(Kind::Integer) {
        return Ok(Dimension::Member(lexer.word("the size of an array")?.into()));
    }
    let mut size = Vec::new();
    lexer.integers(1, &mut size)?;
    Ok(Dimension::Fixed(size[0]))
}

/// From just after the opening bracket.
fn restriction<'a>(lexer: &mut impl Lexer<'a>) -> Result<Restriction, Fault> {
    let (mut is_open, mut templates) = (false, Vec::new());
    while !lexer.eat(b']')? {
        if lexer.eat(b'.')? {
            is_open = true;
        } else {
            let name = lexer.word("a template or \"]\"")?.into();
            templates.push(Reference { name, guid: lexer.optional_guid()? });
        }
    }
    Ok(match (is_open, templates.is_empty()) {
        (true, _) => Restriction::Open,
        (false, true) => Restriction::Closed,
        (false, false) => Restriction::Only(templates),
    })
}

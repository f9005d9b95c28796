//! Finds the one statement that holds a layout among pasted C.

use super::lexer::Token;
use super::{LayoutText, ParseError, ParseProblem, flags, initialiser, list, macros};

const CONDITIONALS: [&str; 6] = ["if", "ifdef", "ifndef", "elif", "else", "endif"];

/// A statement, or the body of a `#define`. It is never empty.
struct Statement<'a> {
    /// The name that a `#define` gives it.
    name: Option<Token<'a>>,
    tokens: &'a [Token<'a>],
}

/// How clearly a statement is a layout.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    /// It has numbers in the shape of one, which other arrays may have too.
    Shape,
    /// It uses Direct3D's names, or calls a number an FVF.
    Names,
}

/// Reads the layout in `tokens`, whatever its form and whatever C stands around it.
pub(super) fn parse(tokens: &[Token<'_>]) -> Result<LayoutText, ParseError> {
    let (code, directives) = split_directives(tokens);
    if list::is_list(&code) {
        return list::parse(&code);
    }
    let statements = likeliest_statements(&code, &directives);
    let text = match &statements[..] {
        [] => {
            let expected = "a layout, such as `0x112` or `position:float3, normal:float3`";
            let span = tokens.first().map_or(0..0, Token::span);
            let found = tokens.first().map(|token| token.text.to_owned());
            Err(ParseError::new(span, ParseProblem::Expected { expected, found }))
        }
        [statement] => statement.parse(),
        [_, second, ..] => {
            Err(ParseError::new(second.tokens[0].span(), ParseProblem::SecondLayout))
        }
    }?;
    let mut keywords = directives.iter().filter_map(|directive| directive.get(1));
    match keywords.find(|word| word.is_any(&CONDITIONALS) && text.span.contains(&word.start)) {
        Some(word) => Err(ParseError::new(word.span(), ParseProblem::Conditional)),
        None => Ok(text),
    }
}

/// The only statement, or else those that are most like a layout, in the order of the text.
fn likeliest_statements<'a>(
    code: &'a [Token<'a>],
    directives: &[&'a [Token<'a>]],
) -> Vec<Statement<'a>> {
    let definitions = directives.iter().filter_map(|directive| match directive {
        [_, keyword, name, body @ ..] if keyword.is("define") => Some((Some(*name), body)),
        _ => None,
    });
    let mut statements = Vec::new();
    for (name, tokens) in definitions.chain([(None, code)]) {
        let parts = tokens.split(|token| token.is(";")).filter(|part| !part.is_empty());
        statements.extend(parts.map(|tokens| Statement { name, tokens }));
    }
    if statements.len() > 1 {
        let best = statements.iter().map(Statement::likeness).fold(Likeness::Shape, Ord::max);
        statements.retain(|statement| statement.likeness() == best);
        statements.sort_by_key(|statement| statement.tokens[0].start);
    }
    statements
}

impl Statement<'_> {
    fn parse(&self) -> Result<LayoutText, ParseError> {
        match (initialiser::find_start(self.tokens), macros::find_start(self.tokens)) {
            (Some(start), None) => initialiser::parse(self.tokens, start),
            (_, Some(start)) => macros::parse(self.tokens, start),
            (None, None) => flags::parse(self.tokens),
        }
    }

    fn likeness(&self) -> Likeness {
        let has_shape =
            initialiser::find_start(self.tokens).or(macros::find_start(self.tokens)).is_some();
        let is_name = |token: &Token<'_>| {
            ["D3DDECL", "D3DVSD", "D3DVERTEXELEMENT"].iter().any(|name| token.has_prefix(name))
        };
        if self.tokens.iter().any(flags::is_flag)
            || has_shape && self.tokens.iter().any(is_name)
            || self.names_a_code()
        {
            Likeness::Names
        } else if has_shape {
            Likeness::Shape
        } else {
            Likeness::None
        }
    }

    /// Whether a number other than 0 and 1, which no code is, follows a name such as `MY_FVF`.
    fn names_a_code(&self) -> bool {
        let tokens = self.name.iter().chain(self.tokens).filter(|t| !t.is_any(&["=", "("]));
        let mut pairs = tokens.clone().zip(tokens.skip(1));
        pairs.any(|(name, next)| {
            flags::is_code_name(name) && next.is_number() && !next.is_any(&["0", "1"])
        })
    }
}

/// Parts `tokens` into what the compiler sees and the lines of the preprocessor.
fn split_directives<'a>(mut tokens: &'a [Token<'a>]) -> (Vec<Token<'a>>, Vec<&'a [Token<'a>]>) {
    let (mut code, mut directives) = (Vec::new(), Vec::new());
    while let Some((&first, rest)) = tokens.split_first() {
        if first.is("#") && first.starts_line {
            let (directive, rest) = tokens.split_at(line_length(tokens));
            directives.push(directive);
            tokens = rest;
        } else {
            code.push(first);
            tokens = rest;
        }
    }
    (code, directives)
}

/// How many tokens a directive has. Backslashes get lost in pasting, so `|` continues a `#define`.
fn line_length(tokens: &[Token<'_>]) -> usize {
    let defines = tokens.get(1).is_some_and(|keyword| keyword.is("define"));
    let joins = |pair: &[Token<'_>]| pair[0].is_any(&["|", "("]) || pair[1].is_any(&["|", ")"]);
    let last = tokens.windows(2).position(|pair| pair[1].starts_line && !(defines && joins(pair)));
    last.map_or(tokens.len(), |last| last + 1)
}

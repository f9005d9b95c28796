//! From bytes to a document. One parser serves text and binary, through two lexers.

mod binary;
mod lexer;
mod number;
mod parser;
mod templates;
mod text;
mod values;

use std::borrow::Cow;

use self::binary::BinaryLexer;
use self::lexer::{Lexer, Token};
use self::parser::Parser;
use self::text::TextLexer;
use super::header::Header;
use super::{Document, Encoding, FloatSize, Template, mszip, syntax};
use crate::x::error::{Fault, Location, ReadError};

impl Document {
    /// Reads a file in any encoding.
    ///
    /// An object whose template is unknown is kept, with its values as they are spelled.
    pub fn parse(file: &[u8]) -> Result<Self, ReadError> {
        let body = Body::open(file)?;
        body.parse().map_err(|fault| fault.located(|offset| body.locate(offset)))
    }
}

/// Places a fault that was found in the document of `file`.
pub(in crate::x) fn locate(file: &[u8], fault: Fault) -> ReadError {
    match Body::open(file) {
        Ok(body) => fault.located(|offset| body.locate(offset)),
        Err(error) => error,
    }
}

/// The templates of a text that is known to be sound.
pub(super) fn templates(text: &[u8]) -> Vec<Template> {
    let lexer = TextLexer::new(text, 0, FloatSize::Single);
    let mut parser = Parser::new(lexer, FloatSize::Single, Vec::new(), usize::MAX);
    parser.file().expect("the built-in templates parse");
    parser.shapes.into_templates()
}

/// Whether text would give `word` back as one, and not as a number, a mark or several tokens.
pub(super) fn is_word(word: &[u8]) -> bool {
    syntax::word(word).len() == word.len()
        && matches!(TextLexer::new(word, 0, FloatSize::Single).peek(), Ok(Token::Word))
}

/// A file with its compression undone.
struct Body<'a> {
    header: Header,
    bytes: Cow<'a, [u8]>,
    max_objects: usize,
}

impl<'a> Body<'a> {
    fn open(file: &'a [u8]) -> Result<Self, ReadError> {
        // Only an editor adds a byte order mark. Without one, the bytes stay as they are.
        let mut bytes = Cow::Borrowed(file);
        if let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(file) {
            bytes = match encoding == encoding_rs::UTF_8 {
                true => file[mark..].into(),
                false => encoding.decode(file).0.into_owned().into_bytes().into(),
            };
        }
        let in_file = |fault: Fault| fault.located(Location::Byte);
        let header = Header::parse(&bytes).map_err(in_file)?;
        if header.encoding.is_compressed() {
            bytes = mszip::unpack(&bytes, header.end).map_err(in_file)?.into();
        }
        Ok(Self { header, bytes, max_objects: parser::max_objects(file.len()) })
    }

    fn parse(&self) -> Result<Document, Fault> {
        let Header { encoding, float_size, end } = self.header;
        let bytes = &self.bytes[..];
        let document = if encoding.is_text() {
            // Many exporters write 0064 over single floats, so the digits decide.
            parser::parse(
                || TextLexer::new(bytes, end, float_size),
                FloatSize::Single,
                self.max_objects,
            )
        } else {
            parser::parse(|| BinaryLexer::new(bytes, end, float_size), float_size, self.max_objects)
        };
        Ok(Document { encoding, ..document? })
    }

    fn locate(&self, offset: usize) -> Location {
        match self.header.encoding {
            Encoding::Binary => Location::Byte(offset),
            Encoding::CompressedBinary => Location::UnpackedByte(offset),
            Encoding::Text | Encoding::CompressedText => {
                let before = &self.bytes[..offset];
                let ends_line = |&at: &usize| match before[at] {
                    b'\r' => before.get(at + 1) != Some(&b'\n'),
                    byte => byte == b'\n',
                };
                let ends = (0..offset).filter(ends_line);
                let start = ends.clone().next_back().map_or(0, |end| end + 1);
                let column = String::from_utf8_lossy(&before[start..]).chars().count() + 1;
                Location::Line { line: ends.count() + 1, column }
            }
        }
    }
}

//! Layouts as text: one parser for every form that people type or paste.

mod cursor;
mod error;
mod expression;
mod flags;
mod initialiser;
mod lexer;
mod list;
mod macros;
mod names;
mod statements;

use std::ops::Range;
use std::str::FromStr;

pub use error::{ParseError, ParseProblem};

use super::raw::Unchecked;
use super::{D3d8Declaration, Fvf, Layout, LayoutError};

/// The way in which a layout was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// An FVF code, as a number or as flags.
    Fvf,
    /// An element list, such as `position:float3, normal:dec3n`.
    List,
    /// A C initialiser of `D3DVERTEXELEMENT9`.
    Initialiser,
    /// Elements with named fields, as `apitrace dump` prints them.
    Apitrace,
    /// Direct3D 8's macros or tokens.
    D3d8,
}

/// A layout as it was written, which may be a bad FVF code or have numbers out of range.
///
/// Parse a [`Layout`] directly unless you want to report on such a text.
///
/// ```
/// use fvf::layout::{Form, LayoutText};
///
/// let text: LayoutText = "{ 0, 0, 18, 0, 0, 0 }, D3DDECL_END()".parse()?;
/// assert_eq!(text.form(), Form::Initialiser);
/// assert_eq!(text.layout().unwrap_err().span, 0..21);
/// # Ok::<(), fvf::layout::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LayoutText {
    form: Form,
    pub(super) contents: Contents,
    span: Range<usize>,
    /// The span of each element. An FVF code has none.
    spans: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Contents {
    Fvf(Fvf),
    /// `ended` is false where an end marker is due and missing.
    Elements {
        elements: Vec<Unchecked>,
        ended: bool,
    },
    D3d8(D3d8Declaration),
}

impl LayoutText {
    /// How the layout was written.
    pub fn form(&self) -> Form {
        self.form
    }

    /// The code, if the text was one.
    pub fn fvf(&self) -> Option<Fvf> {
        if let Contents::Fvf(code) = self.contents { Some(code) } else { None }
    }

    /// The Direct3D 8 declaration, if the text was one.
    pub fn d3d8(&self) -> Option<&D3d8Declaration> {
        if let Contents::D3d8(declaration) = &self.contents { Some(declaration) } else { None }
    }

    /// The bytes of the text that declare `element`. For an FVF code that is the whole code.
    pub fn span_of(&self, element: usize) -> Range<usize> {
        self.spans.get(element).unwrap_or(&self.span).clone()
    }

    /// The layout, if everything is in range. An FVF code is read as `SetFVF` reads it.
    pub fn layout(&self) -> Result<Layout, ParseError> {
        match &self.contents {
            Contents::Fvf(code) => code.layout().map_err(|e| ParseError::new(self.span.clone(), e)),
            Contents::D3d8(declaration) => Ok(declaration.layout().clone()),
            Contents::Elements { elements, .. } => Layout::from_unchecked(elements.iter().copied())
                .map_err(|error| {
                    let culprit = match error {
                        LayoutError::OutOfRange { element, .. } => element,
                        LayoutError::TooManyElements { .. } => Layout::MAX_ELEMENTS,
                    };
                    ParseError::new(self.span_of(culprit), error)
                }),
        }
    }
}

impl FromStr for LayoutText {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        statements::parse(&lexer::tokens(text)?)
    }
}

/// Reads an FVF code or its flags, an element list, a C initialiser, a line of `apitrace dump` or
/// Direct3D 8 macros, in any letter case and with any C around them.
///
/// ```
/// use fvf::Layout;
///
/// let layout: Layout = "position:float3, texcoord0:float2".parse()?;
/// assert_eq!(layout, "#define MY_FVF (D3DFVF_XYZ | D3DFVF_TEX1)".parse()?);
/// assert_eq!(layout, "0x102".parse()?);
///
/// let error = "position:flaot3".parse::<Layout>().unwrap_err();
/// assert_eq!(error.span, 9..15);
/// assert_eq!(error.to_string(), "`flaot3` is not an element type; did you mean `float3`?");
/// # Ok::<(), fvf::layout::ParseError>(())
/// ```
impl FromStr for Layout {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse::<LayoutText>()?.layout()
    }
}

//! What the bytes of a vertex are: FVF codes, declarations, their text forms and their rules.

mod d3d8;
mod declaration;
mod element;
mod element_type;
mod fvf_code;
mod fvf_layout;
mod raw;
pub mod rules;
mod text;

pub(crate) use d3d8::REGISTERS as D3D8_REGISTERS;
pub use d3d8::{D3d8Constant, D3d8Declaration, D3d8Error, D3d8Problem};
pub use declaration::{Layout, LayoutError};
pub use element::{Element, Method, Semantic, Usage};
pub use element_type::{ElementType, Field, Format, Number};
pub use fvf_code::Fvf;
pub use fvf_layout::FvfError;
pub use raw::RawElement;
pub use text::{Form, LayoutText, ParseError, ParseProblem};

//! What the bytes of a vertex are: FVF codes, declarations, their text forms and their rules.

mod declaration;
mod element;
mod element_type;

pub use declaration::{Layout, LayoutError};
pub use element::{Element, Method, Semantic, Usage};
pub use element_type::{ElementType, Field, Format, Number};

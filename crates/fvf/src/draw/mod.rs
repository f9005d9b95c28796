//! Which vertices a draw reads: primitives, indices, stream frequencies and instancing.

mod call;
mod frequency;
mod indices;
mod primitive;

pub use call::{Assembled, Draw, DrawError};
pub use frequency::{Frequencies, Frequency, FrequencyError};
pub use indices::{IndexType, Indices};
pub use primitive::Primitive;

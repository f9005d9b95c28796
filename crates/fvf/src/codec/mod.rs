//! Bytes to floats and back, and from any layout to any other.
//!
//! Decoding is exact: a normalised value equals true division, and floats keep their bits.
//! Encoding saturates as a GPU does, and [`Vertices::misfits`](crate::Vertices::misfits) finds the
//! values that it would change by more than rounding.
//!
//! | To | Use |
//! |---|---|
//! | read or write one attribute | [`Attribute`], [`AttributeMut`] |
//! | convert whole vertices, again and again, into your own buffers | [`Repack`] |
//! | do either once, with the least code | [`Vertices`] |

mod attribute;
mod misfit;
pub(crate) mod number;
pub(crate) mod plan;
mod records;
mod repack;
pub(crate) mod step;
pub(crate) mod stream;
mod vertices;
mod word;

pub use attribute::{Attribute, AttributeMut};
pub use misfit::Misfit;
pub use number::Rounding;
pub use repack::{Arrangement, Repack};
pub use stream::{BufferError, Stream, StreamMut};
pub use vertices::Vertices;

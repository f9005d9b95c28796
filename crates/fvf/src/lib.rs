//! Direct3D 9's vertex stage, on any machine and without Direct3D.

#[cfg(target_endian = "big")]
compile_error!(
    "fvf reads little-endian vertex data in place, so it needs a little-endian processor"
);

pub mod binding;
pub mod codec;
mod cpu;
mod d3d_enum;
pub mod draw;
mod fixed_function;
pub mod layout;
pub mod process;
mod program;
pub mod shader;
mod spelling;
mod stage;
pub mod state;
pub mod tessellate;
pub mod texture;
mod tile;

pub use codec::Vertices;
pub use cpu::{Cpu, InstructionSet, UnavailableInstructionSet};
pub use layout::{Element, ElementType, Fvf, Layout, Method, Semantic, Usage};
pub use program::listing;
pub use spelling::nearest_word;

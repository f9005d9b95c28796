//! Direct3D 9's vertex stage, on any machine and without Direct3D.
//!
//! Parse a [`Layout`], view bytes through it as [`Vertices`], and read an attribute:
//!
//! ```
//! use fvf::{Layout, Usage, Vertices};
//!
//! let layout: Layout = "position:short2, color:d3dcolor".parse()?;
//! let vertices = Vertices::new(layout, &[3_u8, 0, 4, 0, 255, 0, 0, 255])?;
//! assert_eq!(vertices.read::<3>(Usage::Position)?, [[3.0, 4.0, 0.0]]);
//! assert_eq!(vertices.read::<4>(Usage::Color)?, [[0.0, 0.0, 1.0, 1.0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate works on borrowed slices, and opens no file. `fvf-files` has the file formats, and
//! `fvf-wgpu` runs the same programs on a GPU.
//!
//! # The pipeline
//!
//! | To | Use |
//! |---|---|
//! | describe a vertex, by an FVF code or a declaration | [`Layout`], [`Fvf`] |
//! | find what Direct3D would reject | [`layout::rules`] |
//! | decode, encode or repack | [`codec`] |
//! | resolve indices, strips, fans and instances | [`draw`] |
//! | turn patches and N-patches into triangles | [`tessellate`], with a [`texture`] for displacement |
//! | transform, skin and light | [`process`], with a [`state`] |
//! | run a vertex shader instead | [`shader`] |
//! | bind a layout on a modern API | [`binding`] |
//! | translate a program for another back end | [`listing`] |
//!
//! # Plans
//!
//! Work that repeats has a plan: [`Repack`](codec::Repack),
//! [`Tessellator`](tessellate::Tessellator) or [`Processor`](process::Processor). Build it once,
//! share it between threads, and run it on your own buffers. A run checks their lengths before it
//! writes anything.
//!
//! # Processors and threads
//!
//! The instruction set is chosen at run time. With the default feature `threads`, large runs are
//! split over rayon's pool. [`Cpu`] limits both, and neither changes a bit of the result.
//!
//! # Agreement with Direct3D
//!
//! Behaviour follows results recorded on Windows first, and Microsoft's documentation second.
//! `docs/choices.md` in the repository lists what is done where both are silent.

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

/// The manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/codec.md")]
#[doc = include_str!("../../../docs/layouts.md")]
#[doc = include_str!("../../../docs/porting.md")]
#[doc = include_str!("../../../docs/process.md")]
#[doc = include_str!("../../../docs/shaders.md")]
#[doc = include_str!("../../../docs/tessellation.md")]
struct Manual;

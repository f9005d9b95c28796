//! Direct3D 9's vertex stage on wgpu, on your own device and in your own encoder.
//!
//! | To | Use |
//! |---|---|
//! | bind Direct3D 9 buffers to your own vertex shader | [`VertexBuffers`] |
//! | draw with fixed function or a Direct3D shader | [`VertexStage`] |
//! | decode or repack a buffer | [`RepackPass`] |
//! | transform, light or shade into a buffer | [`ProcessPass`] |
//! | tessellate N-patches into a buffer | [`TessellatePass`] |
//! | get a device, if you have none | [`Gpu`] |
//!
//! Nothing here knows a rule of Direct3D. It prints the [listings](fvf::listing) of the programs
//! that `fvf` runs on the CPU as WGSL. Results agree with the CPU's to within rounding but not to
//! the bit, since a GPU may fuse operations and estimate functions.
//!
//! ```no_run
//! use fvf_wgpu::{Gpu, RepackPass, Stream};
//!
//! let gpu = Gpu::new(wgpu::Limits::default())?;
//! let pass = RepackPass::decode(&gpu.device, &"color:d3dcolor".parse()?)?;
//! let (colors, floats) = (gpu.upload(&[0xFF_FF_00_00_u32]), gpu.zeroed(16));
//!
//! let mut encoder = gpu.device.create_command_encoder(&Default::default());
//! pass.record(&mut encoder, &[Stream::new(&colors, 4)], &[Stream::new(&floats, 16)], 1)?;
//! gpu.queue.submit([encoder.finish()]);
//! assert_eq!(gpu.download::<f32>(&floats)?, [1.0, 0.0, 0.0, 1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffers;
mod compute;
mod error;
mod gpu;
mod resources;
mod stage;
mod wgsl;

pub use buffers::VertexBuffers;
pub use compute::{Job, ProcessPass, RepackPass, Stream, TessellatePass};
pub use error::{Error, Port};
pub use gpu::Gpu;
pub use stage::VertexStage;

//! Direct3D 9 layouts on Vulkan, Direct3D 11, OpenGL, Metal and WebGPU. Nothing here needs a GPU.
//!
//! | To | Use |
//! |---|---|
//! | look up the format of one type | [`Target::fetch`] |
//! | bind a whole layout, and repack what does not fit | [`Plan`] |
//! | draw a fan, or a strip that holds 0xFFFF | [`Target::indices`] |
//! | print a struct, a vertex input description or WGSL | [`generate`] |
//!
//! ```
//! use fvf::binding::{Fix, Plan, Target};
//!
//! let plan = Plan::new(&"position:short4, color:d3dcolor".parse()?, Target::D3d11)?;
//! let position = &plan.attributes()[0];
//! assert_eq!(position.fetch.format.to_string(), "DXGI_FORMAT_R16G16B16A16_SINT");
//! assert_eq!(position.fetch.fix, Fix::TO_FLOAT);
//! assert_eq!(plan.buffers()[0].repack, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffer;
mod code;
mod fetch;
mod format;
mod plan;
mod target;

pub use buffer::{Buffer, Obstacle, Step};
pub use code::{Language, generate};
pub use fetch::{Fetch, Fix};
pub use format::NativeFormat;
pub use plan::{Attribute, Plan, PlanError};
pub use target::Target;

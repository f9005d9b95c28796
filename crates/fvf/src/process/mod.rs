//! `ProcessVertices`: transforms, lights and shades vertices into a buffer of your own.
//!
//! ```
//! use fvf::process::Processor;
//! use fvf::state::{Light, State};
//! use fvf::{Usage, Vertices};
//!
//! let mut state = State::default();
//! state.material.diffuse = [1.0, 0.2, 0.0, 1.0];
//! state.lights.insert(0, Light::directional([0.0, 0.0, 1.0], [1.0; 4]));
//!
//! let source = Vertices::new("xyz | normal".parse()?, &[0.5_f32, 0.0, 0.5, 0.0, 0.0, -1.0])?;
//! let processor = Processor::fixed_function(&state, source.layout(), &"xyzrhw | diffuse".parse()?)?;
//! let lit = processor.process(&state, &source)?.vertices;
//! assert_eq!(lit.read::<4>(Usage::PositionT)?, [[480.0, 240.0, 0.5, 1.0]]);
//! assert_eq!(lit.read::<4>(Usage::Color)?, [[1.0, 0.2, 0.0, 1.0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clip;
mod error;
mod export;
mod job;
mod processor;

pub use clip::{ClipFlags, ClipStatus};
pub use error::ProcessError;
pub use job::{Job, Processed};
pub use processor::Processor;

//! Why something cannot be done on a GPU.

use std::fmt;

use fvf::binding::PlanError;
use fvf::process::ProcessError;

/// One of the buffers of a compute pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Port {
    /// The input stream with this number.
    Input(usize),
    /// The pass's own list of where each tessellated vertex comes from.
    Origins,
    /// The output stream with this number.
    Output(usize),
    /// The clip flags.
    ClipFlags,
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(stream) => write!(f, "input stream {stream}"),
            Self::Origins => f.write_str("the list of origins"),
            Self::Output(stream) => write!(f, "output stream {stream}"),
            Self::ClipFlags => f.write_str("the buffer of clip flags"),
        }
    }
}

/// Why something cannot be done on a GPU. After an error nothing has been recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no GPU, and no driver that stands in for one.
    #[error(
        "no GPU adapter was found; install a Vulkan driver, such as Mesa's software one, or use the `fvf` crate, which runs on the CPU"
    )]
    NoAdapter(#[source] wgpu::RequestAdapterError),
    /// The adapter would not open a device.
    #[error(transparent)]
    NoDevice(#[from] wgpu::RequestDeviceError),
    /// A buffer could not be read back, usually because the device was lost.
    #[error("a buffer could not be read back from the device")]
    Download(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The attributes cannot be bound.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// A plan is for another API.
    #[error("the plan is for {0}, and not for WebGPU")]
    WrongTarget(fvf::binding::Target),
    /// The state does not fit the processor.
    #[error(transparent)]
    Process(#[from] ProcessError),
    /// A vertex stage has nothing to give the rasteriser.
    #[error("a vertex stage needs a destination with a POSITION0 of four components")]
    NoClipPosition,
    /// A compute pass was asked to run `texldl`.
    #[error("the shader samples s{0}, which only a vertex stage can do")]
    Texture(usize),
    /// The tessellator is for other patches, or reads a displacement map.
    #[error("only N-patches without a displacement map are tessellated on the GPU")]
    NotNPatches,
    /// The device's limits are too low.
    #[error("the pass needs a {limit} of {needed}, but the device's is {allowed}")]
    Limit {
        /// The name of the field of [`wgpu::Limits`].
        limit: &'static str,
        /// What it would have to be.
        needed: u64,
        /// What it is.
        allowed: u64,
    },
    /// A stream that the pass uses was not given.
    #[error("the pass uses {0}, but no buffer was given for it")]
    Missing(Port),
    /// A buffer cannot be bound to a compute shader.
    #[error("{0} was created without `BufferUsages::STORAGE`")]
    NotStorage(Port),
    /// A buffer ends before the word that holds its last vertex does.
    #[error("{port} needs {needed} bytes, counted in whole words, but has {size}")]
    TooShort {
        /// The buffer.
        port: Port,
        /// The bytes needed, from the start of the buffer.
        needed: u64,
        /// The bytes that it has.
        size: u64,
    },
    /// An output is not made of whole words, so its vertices cannot be written side by side.
    #[error("every offset and the stride of {0} must be multiples of 4")]
    Unaligned(Port),
    /// An output's records would overlap.
    #[error("{port} has stride {stride}, less than the {size} bytes of a vertex")]
    StrideTooSmall {
        /// The buffer.
        port: Port,
        /// Its stride.
        stride: u32,
        /// The bytes that are written of each record.
        size: u64,
    },
    /// One buffer is both read and written, which wgpu forbids.
    #[error("{0} is in the same buffer as an input")]
    InPlace(Port),
}

impl Error {
    /// Checks one of the device's limits.
    pub(crate) fn limit(limit: &'static str, needed: u64, allowed: u64) -> Result<(), Self> {
        if needed > allowed { Err(Self::Limit { limit, needed, allowed }) } else { Ok(()) }
    }
}

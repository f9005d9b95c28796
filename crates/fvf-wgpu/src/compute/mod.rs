//! Compute passes on buffers that stay on the GPU.

mod kernel;
mod origins;
mod window;

use std::sync::Arc;

use fvf::Layout;
use fvf::listing::{Arguments, Listing};
use fvf::process::Processor;
use fvf::state::State;
use fvf::tessellate::Tessellator;
use wgpu::{CommandEncoder, Device};

use crate::Error;
use kernel::Kernel;
use origins::Origins;
pub use window::Stream;

/// What one run works on. Every buffer needs [`wgpu::BufferUsages::STORAGE`].
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The source, by stream number, at any offset and stride.
    pub inputs: &'a [Stream<'a>],
    /// The destination, by stream number, in whole words and in other buffers than the source.
    pub outputs: &'a [Stream<'a>],
    /// How many vertices.
    pub count: usize,
    /// Receives each vertex's [`ClipFlags`](fvf::process::ClipFlags), as 32 bits.
    pub clip_flags: Option<Stream<'a>>,
}

impl<'a> Job<'a> {
    /// The first `count` vertices of both, with no clip flags.
    pub fn new(inputs: &'a [Stream<'a>], outputs: &'a [Stream<'a>], count: usize) -> Self {
        Self { inputs, outputs, count, clip_flags: None }
    }
}

/// [`Repack`](fvf::codec::Repack) on the GPU. The crate's front page has an example.
#[derive(Clone, Debug)]
pub struct RepackPass(Kernel);

impl RepackPass {
    /// A pass from `from` to `to` that rounds to nearest.
    pub fn new(device: &Device, from: &Layout, to: &Layout) -> Result<Self, Error> {
        Kernel::new(device, &Listing::repack(from, to), false).map(Self)
    }

    /// A pass from `layout` to the floats of [`Layout::as_floats`].
    pub fn decode(device: &Device, layout: &Layout) -> Result<Self, Error> {
        Self::new(device, layout, &layout.as_floats())
    }

    /// Records the conversion of `count` vertices. [`Job`] says what the buffers must be.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        inputs: &[Stream<'_>],
        outputs: &[Stream<'_>],
        count: usize,
    ) -> Result<(), Error> {
        self.0.record(encoder, Job::new(inputs, outputs, count), Arguments::default(), None)
    }
}

/// A [`Processor`] on the GPU: `ProcessVertices`, skinning, or a shader that samples no texture.
///
/// ```no_run
/// # use fvf::{process::Processor, state::State};
/// # use fvf_wgpu::{Job, ProcessPass, Stream};
/// # fn skin(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, state: &State,
/// #     rest: &wgpu::Buffer, posed: &wgpu::Buffer) -> Result<(), Box<dyn std::error::Error>> {
/// let (from, to) = ("xyzb2 | lastbeta_ubyte4".parse()?, "xyz".parse()?);
/// let pass = ProcessPass::new(device, Processor::blend(state, &from, &to)?)?;
/// pass.record(encoder, state, Job::new(&[Stream::new(rest, 20)], &[Stream::new(posed, 12)], 1000))?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct ProcessPass {
    processor: Arc<Processor>,
    kernel: Kernel,
}

impl ProcessPass {
    /// A pass that runs the program of `processor`.
    pub fn new(device: &Device, processor: impl Into<Arc<Processor>>) -> Result<Self, Error> {
        let processor = processor.into();
        Ok(Self { kernel: Kernel::new(device, &processor.listing(), true)?, processor })
    }

    /// Records a run with `state` as it is now, so one encoder can hold runs with different states.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        state: &State,
        job: Job<'_>,
    ) -> Result<(), Error> {
        self.kernel.record(encoder, job, self.processor.arguments(state)?, None)
    }
}

/// A [`Tessellator`] of N-patches on the GPU. The vertices come in the same order, so draw them with
/// [`Tessellator::indices`].
///
/// ```no_run
/// # use fvf::tessellate::{Detail, Patches, Surface, Tessellator};
/// # use fvf_wgpu::{Stream, TessellatePass};
/// # fn curve(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, triangles: Vec<u32>,
/// #     coarse: &wgpu::Buffer, fine: &wgpu::Buffer) -> Result<(), Box<dyn std::error::Error>> {
/// let patches = Patches::new(Surface::N_PATCH, triangles)?;
/// let tessellator = Tessellator::new(&"xyz | normal".parse()?, &patches, &Detail::uniform(4.0))?;
/// let pass = TessellatePass::new(device, &tessellator)?;
/// pass.record(encoder, &[Stream::new(coarse, 24)], Stream::new(fine, 24))?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct TessellatePass {
    kernel: Kernel,
    origins: Origins,
}

impl TessellatePass {
    /// A pass that gives the vertices of `tessellator`. It keeps 24 bytes on the device for each.
    pub fn new(device: &Device, tessellator: &Tessellator) -> Result<Self, Error> {
        let listing = tessellator.listing().ok_or(Error::NotNPatches)?;
        let origins = Origins::new(device, tessellator)?;
        Ok(Self { kernel: Kernel::new(device, &listing, false)?, origins })
    }

    /// Records the tessellation of the control vertices in `inputs`. [`Job`] says what the buffers
    /// must be.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        inputs: &[Stream<'_>],
        output: Stream<'_>,
    ) -> Result<(), Error> {
        let job = Job::new(inputs, std::slice::from_ref(&output), self.origins.len());
        self.kernel.record(encoder, job, Arguments::default(), Some(&self.origins))
    }
}

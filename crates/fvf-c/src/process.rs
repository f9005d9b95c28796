//! `ProcessVertices`.

use fvf::process::{Job, Processor};
use fvf::texture::Sampler;

use crate::layout::FvfLayout;
use crate::pointers::{create, free, get, get_mut, slice, slice_mut};
use crate::shader::FvfShader;
use crate::state::FvfState;
use crate::status::{FvfStatus, guard};
use crate::streams::{FvfStream, FvfStreamMut, span, with_streams};
use crate::texture::FvfSampler;

/// A plan that transforms, lights or shades vertices. It is built for the modes of a state, such
/// as whether lighting is on. Matrices, lights and constants are read by each run.
pub struct FvfProcessor(Processor);

/// What one run works on. Start from all zeros.
#[repr(C)]
pub struct FvfJob {
    /// The source, by stream number.
    pub inputs: *const FvfStream,
    /// How many streams it has.
    pub input_count: usize,
    /// The destination, by stream number.
    pub outputs: *const FvfStreamMut,
    /// How many streams it has.
    pub output_count: usize,
    /// How many vertices to process.
    pub count: usize,
    /// The first vertex read.
    pub source_start: usize,
    /// The first vertex written.
    pub destination_start: usize,
    /// Null, or room for `count` sets of `D3DCS_` flags. With CLIPPING on, a vertex that has any
    /// flag stays in clip coordinates.
    pub clip_flags: *mut u32,
    /// Null, or room for a `D3DCLIPSTATUS9`: the union of those flags, and their intersection.
    pub clip_status: *mut u32,
    /// A shader's samplers, from s0.
    pub samplers: *const FvfSampler,
    /// How many there are.
    pub sampler_count: usize,
}

/// A processor for `shader`, or for fixed function if that is null. In `to`, POSITIONT receives
/// screen coordinates and a FLOAT4 POSITION clip coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_processor_new(
    state: *const FvfState,
    shader: *const FvfShader,
    from: *const FvfLayout,
    to: *const FvfLayout,
    out: *mut *mut FvfProcessor,
) -> FvfStatus {
    create(out, || {
        let (state, from, to) = (&get(state, "state")?.0, &get(from, "from")?.0, &get(to, "to")?.0);
        Ok(FvfProcessor(match shader.as_ref() {
            Some(shader) => Processor::shader(&shader.0, state, from, to)?,
            None => Processor::fixed_function(state, from, to)?,
        }))
    })
}

/// A processor that only blends or tweens, and gives positions and directions in world space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_processor_new_blend(
    state: *const FvfState,
    from: *const FvfLayout,
    to: *const FvfLayout,
    out: *mut *mut FvfProcessor,
) -> FvfStatus {
    create(out, || {
        Ok(FvfProcessor(Processor::blend(
            &get(state, "state")?.0,
            &get(from, "from")?.0,
            &get(to, "to")?.0,
        )?))
    })
}

/// Frees a processor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_processor_free(processor: *mut FvfProcessor) {
    free(processor);
}

/// Processes vertices. If a shader's loops pass their budget, some may have been written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_processor_run(
    processor: *const FvfProcessor,
    state: *const FvfState,
    job: *const FvfJob,
) -> FvfStatus {
    guard(|| {
        let (processor, state, job) =
            (&get(processor, "processor")?.0, &get(state, "state")?.0, get(job, "job")?);
        let FvfJob { count, source_start, destination_start, clip_flags, clip_status, .. } = *job;
        let (mut bound, given) =
            ([Sampler::UNBOUND; 4], slice(job.samplers, job.sampler_count.min(4), "samplers")?);
        for (bound, given) in bound.iter_mut().zip(given) {
            *bound = given.sampler()?;
        }
        let flags = if clip_flags.is_null() { 0 } else { count };
        let flag_bytes = span(clip_flags, flags.saturating_mul(size_of::<u32>()));
        let status = with_streams(
            (job.inputs, job.input_count),
            (job.outputs, job.output_count),
            &flag_bytes,
            |inputs, outputs| {
                let clip_flags = (flags > 0)
                    .then(|| slice_mut(clip_flags.cast(), flags, "clip_flags"))
                    .transpose()?;
                let job = Job {
                    source_start,
                    destination_start,
                    clip_flags,
                    samplers: &bound,
                    ..Job::new(inputs, outputs, count)
                };
                Ok(processor.run(state, job)?)
            },
        )?;
        if !clip_status.is_null() {
            *get_mut(clip_status.cast(), "clip_status")? = status;
        }
        Ok(())
    })
}

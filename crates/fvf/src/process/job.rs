//! The buffers of one run, and what it gives back.

use super::{ClipFlags, ClipStatus};
use crate::codec::{Stream, StreamMut};
use crate::texture::Sampler;
use crate::{Cpu, Vertices};

/// What one run works on. Source vertex `source_start + i` goes to `destination_start + i`.
#[derive(Debug)]
pub struct Job<'a, 'b> {
    /// The source, by stream number.
    pub inputs: &'a [Stream<'a>],
    /// The destination, by stream number.
    pub outputs: &'a mut [StreamMut<'b>],
    /// How many vertices.
    pub count: usize,
    /// The first vertex read.
    pub source_start: usize,
    /// The first vertex written.
    pub destination_start: usize,
    /// Receives the flags of each vertex processed, from its own start on. With clipping on, a
    /// POSITIONT output cannot be read without them.
    pub clip_flags: Option<&'a mut [ClipFlags]>,
    /// A shader's samplers s0 to s3. Those left out have no texture.
    pub samplers: &'a [Sampler<'a>],
    /// The instruction set and the threads.
    pub cpu: Cpu,
}

impl<'a, 'b> Job<'a, 'b> {
    /// The first `count` vertices of both, with no clip flags and no textures.
    #[inline]
    pub fn new(inputs: &'a [Stream<'a>], outputs: &'a mut [StreamMut<'b>], count: usize) -> Self {
        Self {
            inputs,
            outputs,
            count,
            source_start: 0,
            destination_start: 0,
            clip_flags: None,
            samplers: &[],
            cpu: Cpu::default(),
        }
    }
}

/// Processed vertices in buffers of their own.
#[derive(Clone, Debug)]
pub struct Processed {
    /// In the destination's layout, each stream packed.
    pub vertices: Vertices<'static>,
    /// One for each vertex, or none at all with clipping off.
    pub clip_flags: Vec<ClipFlags>,
    /// Their sum.
    pub clip_status: ClipStatus,
}

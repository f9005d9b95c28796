//! A caller's buffer, and the part of it that one dispatch binds.

use std::ops::Range;

use wgpu::{Buffer, BufferBinding, BufferSize, BufferUsages, Limits};

use crate::{Error, Port};

/// Records on the device: one every `stride` bytes of `buffer`, from `offset` on.
#[derive(Clone, Copy, Debug)]
pub struct Stream<'a> {
    /// The buffer. Shaders read whole words, so it must not end within one that they need.
    pub buffer: &'a Buffer,
    /// Where the first record starts. It need not be aligned for binding.
    pub offset: u64,
    /// The bytes from one record to the next. An input with stride 0 gives every vertex the same.
    pub stride: u32,
}

impl<'a> Stream<'a> {
    /// The records from the start of `buffer` on.
    pub fn new(buffer: &'a Buffer, stride: u32) -> Self {
        Self { buffer, offset: 0, stride }
    }
}

/// A stream, and how much of each record a kernel uses.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub(super) port: Port,
    pub(super) stream: Stream<'a>,
    pub(super) size: u64,
}

/// The part of a buffer that holds some records.
pub(super) struct Window<'a> {
    pub(super) binding: BufferBinding<'a>,
    /// Where the first of those records starts within it.
    pub(super) start: u32,
}

impl<'a> Records<'a> {
    /// Checks that there are `count` records, and that they can be used as the port says.
    pub(super) fn check(&self, count: u64) -> Result<(), Error> {
        let Self { port, stream: Stream { buffer, offset, stride }, size } = *self;
        if !buffer.usage().contains(BufferUsages::STORAGE) {
            Err(Error::NotStorage(port))
        } else if port.is_written() && (offset | u64::from(stride)) % 4 != 0 {
            Err(Error::Unaligned(port))
        } else if port.is_written() && u64::from(stride) < size {
            Err(Error::StrideTooSmall { port, stride, size })
        } else if self.end(count) > buffer.size() {
            Err(Error::TooShort { port, needed: self.end(count), size: buffer.size() })
        } else {
            Ok(())
        }
    }

    fn start(&self, record: u64) -> u64 {
        record.saturating_mul(self.stream.stride.into()).saturating_add(self.stream.offset)
    }

    /// The end of the word in which `count` records end. There must be one at least.
    fn end(&self, count: u64) -> u64 {
        self.start(count - 1).saturating_add(self.size + 3) & !3
    }

    /// How many records one binding is sure to hold, wherever they start. It is never 0.
    pub(super) fn reach(&self, limits: &Limits) -> u64 {
        let waste = u64::from(limits.min_storage_buffer_offset_alignment) + 3;
        let spare = max_binding(limits).saturating_sub(waste + self.size);
        spare.checked_div(self.stream.stride.into()).map_or(u64::MAX, |more| more + 1)
    }

    pub(super) fn window(
        &self,
        records: &Range<u64>,
        limits: &Limits,
    ) -> Result<Window<'a>, Error> {
        let first = self.start(records.start);
        let start = first % u64::from(limits.min_storage_buffer_offset_alignment);
        let (offset, end) = (first - start, self.end(records.end));
        Error::limit("max_storage_buffer_binding_size", end - offset, max_binding(limits))?;
        let size = BufferSize::new(end - offset);
        Ok(Window {
            binding: BufferBinding { buffer: self.stream.buffer, offset, size },
            start: start as u32,
        })
    }
}

/// Kernels count bytes in 32 bits.
fn max_binding(limits: &Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(u32::MAX.into())
}

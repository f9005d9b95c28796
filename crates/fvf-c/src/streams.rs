//! Buffers, and the share of the processor that works on them.

use std::ffi::{c_char, c_void};
use std::ops::Range;

use fvf::codec::{Stream, StreamMut};
use fvf::{Cpu, Layout};

use crate::pointers::{slice, slice_mut, text};
use crate::status::{FvfStatus, Result, guard};

/// Records to read, at any alignment. Arrays of these are indexed by stream number, and a stream
/// that is not used may be all zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FvfStream {
    /// The first record.
    pub data: *const c_void,
    /// The bytes from there to the end of the buffer.
    pub size: usize,
    /// The bytes from one record to the next. With 0, one record serves every vertex.
    pub stride: usize,
}

/// Records to write. They may overlap no other buffer of the call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FvfStreamMut {
    /// The first record.
    pub data: *mut c_void,
    /// The bytes from there to the end of the buffer.
    pub size: usize,
    /// The bytes from one record to the next.
    pub stride: usize,
}

const MAX: usize = Layout::MAX_STREAMS;

pub(crate) fn span<T>(data: *const T, size: usize) -> Range<usize> {
    data.addr()..data.addr().saturating_add(size)
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

/// Calls `work` with the streams as slices, once it is sure that no output is aliased. `also` is
/// any other memory that the call writes.
#[inline]
pub(crate) unsafe fn with_streams<R>(
    (inputs, input_count): (*const FvfStream, usize),
    (outputs, output_count): (*const FvfStreamMut, usize),
    also: &Range<usize>,
    work: impl FnOnce(&[Stream<'_>], &mut [StreamMut<'_>]) -> Result<R>,
) -> Result<R> {
    let (inputs, outputs) = (
        slice(inputs, input_count.min(MAX), "inputs")?,
        slice(outputs, output_count.min(MAX), "outputs")?,
    );
    let read = inputs.iter().map(|input| span(input.data, input.size));
    let written = outputs.iter().map(|output| span(output.data, output.size)).chain([also.clone()]);
    for (n, output) in written.clone().enumerate() {
        if read.clone().chain(written.clone().take(n)).any(|other| overlap(&output, &other)) {
            return Err(FvfStatus::BadBuffer.because("an output overlaps another buffer"));
        }
    }
    let (mut from, mut to) = ([Stream::default(); MAX], <[StreamMut<'_>; MAX]>::default());
    for (from, &FvfStream { data, size, stride }) in from.iter_mut().zip(inputs) {
        *from = Stream { data: slice(data.cast(), size, "an input's data")?, stride };
    }
    for (to, &FvfStreamMut { data, size, stride }) in to.iter_mut().zip(outputs) {
        *to = StreamMut { data: slice_mut(data.cast(), size, "an output's data")?, stride };
    }
    work(&from[..inputs.len()], &mut to[..outputs.len()])
}

/// Limits every later run to `threads` threads, where 0 is one for each core, and to the
/// instruction set `simd`, such as "avx2", where null is the best. Results never depend on either.
/// It can be called once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fvf_configure(threads: usize, simd: *const c_char) -> FvfStatus {
    guard(|| {
        let mut cpu = Cpu::default().with_threads(threads);
        if !simd.is_null() {
            cpu = cpu.with_simd(text(simd, "simd")?.parse()?)?;
        }
        cpu.make_default()
            .then_some(())
            .ok_or_else(|| FvfStatus::BadArgument.because("fvf is configured already"))
    })
}

//! Python's buffers as streams, without a copy.

#![expect(unsafe_code, reason = "a buffer is a pointer and a length")]

use std::ops::Range;

use fvf::codec::{Stream, StreamMut};
use fvf::{Cpu, Layout};
use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use crate::errors::OrRaise;

/// Below this many bytes, letting go of the interpreter takes longer than the work.
const SHORT_WORK: usize = 16 << 10;

/// A contiguous buffer. Holding it keeps its memory in place.
pub(crate) struct Bytes(PyUntypedBuffer);

impl Bytes {
    pub(crate) fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let buffer = PyUntypedBuffer::get(object)?;
        // In a format, names stand between colons.
        let mut codes = buffer.format().to_bytes().split(|&byte| byte == b':').step_by(2);
        if codes.any(|codes| codes.contains(&b'O')) {
            return Err(PyTypeError::new_err("an array of Python objects holds no vertex data"));
        }
        if !buffer.is_c_contiguous() {
            return Err(PyValueError::new_err(
                "the buffer is not contiguous; use numpy.ascontiguousarray",
            ));
        }
        Ok(Self(buffer))
    }

    fn span(&self) -> Range<usize> {
        self.0.buf_ptr().addr()..self.0.buf_ptr().addr() + self.0.len_bytes()
    }

    pub(crate) fn get(&self) -> &[u8] {
        match self.0.len_bytes() {
            0 => &[],
            // SAFETY: the buffer is contiguous and held. As with NumPy's own functions, it is for
            // the caller not to write to it from another thread meanwhile.
            len => unsafe { std::slice::from_raw_parts(self.0.buf_ptr().cast(), len) },
        }
    }
}

/// One buffer, or a list with one for each stream.
fn each(object: &Bound<'_, PyAny>) -> PyResult<Vec<Bytes>> {
    match object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        true => object.try_iter()?.map(|item| Bytes::of(&item?)).collect(),
        false => Ok(vec![Bytes::of(object)?]),
    }
}

/// One stride, or one for each stream.
#[derive(FromPyObject)]
pub(crate) enum Strides {
    One(usize),
    Each(Vec<usize>),
}

/// The buffers that a call reads.
pub(crate) struct Source {
    buffers: Vec<Bytes>,
    strides: Vec<usize>,
    pub(crate) count: usize,
}

impl Source {
    /// `sizes` has the vertex size of each stream. With no `count` and no strides, bytes that make
    /// no whole vertex are an error, since they mean a wrong layout.
    pub(crate) fn new(
        data: &Bound<'_, PyAny>,
        sizes: &[usize],
        strides: Option<Strides>,
        count: Option<usize>,
    ) -> PyResult<Self> {
        let (buffers, is_packed) = (each(data)?, strides.is_none());
        let mut strides = match strides {
            None => Vec::new(),
            Some(Strides::One(stride)) => vec![stride],
            Some(Strides::Each(strides)) => strides,
        };
        strides.extend(sizes.iter().skip(strides.len()));
        let streams = || {
            buffers.iter().zip(&strides).map(|(buffer, &stride)| Stream::new(buffer.get(), stride))
        };
        let stepping =
            streams().zip(sizes).filter(|&(stream, &size)| stream.stride > 0 && size > 0);
        let counts = stepping.map(|(stream, &size)| {
            if is_packed { stream.data.len().div_ceil(size) } else { stream.capacity(size) }
        });
        let count = count.or(counts.max()).unwrap_or(0);
        // Checked now, so that no output is allocated for vertices that are not there.
        for (number, (stream, &size)) in streams().zip(sizes).enumerate() {
            stream.check(number, size, count).or_raise("BufferSizeError")?;
        }
        Ok(Self { buffers, strides, count })
    }

    pub(crate) fn streams(&self) -> Vec<Stream<'_>> {
        self.buffers
            .iter()
            .zip(&self.strides)
            .map(|(buffer, &stride)| Stream::new(buffer.get(), stride))
            .collect()
    }

    /// Has `work` fill `out`, or else new arrays, with `count` vertices, and returns what it filled.
    /// `sizes` has the stride of each stream.
    pub(crate) fn fill<'py, R: Send>(
        &self,
        py: Python<'py>,
        (out, sizes, count): (Option<Bound<'py, PyAny>>, &[usize], usize),
        work: impl FnOnce(&[Stream<'_>], &mut [StreamMut<'_>]) -> R + Send,
    ) -> PyResult<(Bound<'py, PyAny>, R)> {
        let array = |&size: &usize| zeros(py, size.saturating_mul(count), "u1");
        let out = match (out, sizes) {
            (Some(out), _) => out,
            (None, [size]) => array(size)?,
            (None, _) => {
                PyList::new(py, sizes.iter().map(array).collect::<PyResult<Vec<_>>>()?)?.into_any()
            }
        };
        let buffers = each(&out)?;
        for (n, buffer) in buffers.iter().enumerate() {
            let overlaps = |other: &Bytes| {
                buffer.span().start.max(other.span().start)
                    < buffer.span().end.min(other.span().end)
            };
            if buffer.0.readonly() {
                return Err(PyValueError::new_err("the output is read-only"));
            } else if self.buffers.iter().chain(&buffers[..n]).any(overlaps) {
                return Err(PyValueError::new_err(
                    "the output overlaps an input or another output",
                ));
            }
        }
        let outputs =
            buffers.iter().zip(sizes).map(|(buffer, &stride)| match buffer.0.len_bytes() {
                0 => StreamMut { data: &mut [], stride },
                len => StreamMut {
                    // SAFETY: as in `Bytes::get`. It is writable, and no other slice overlaps it.
                    data: unsafe { std::slice::from_raw_parts_mut(buffer.0.buf_ptr().cast(), len) },
                    stride,
                },
            });
        let (inputs, mut outputs) = (self.streams(), Vec::from_iter(outputs));
        let is_short = count.saturating_mul(sizes.iter().sum()) < SHORT_WORK;
        let result = if is_short {
            work(&inputs, &mut outputs)
        } else {
            py.detach(|| work(&inputs, &mut outputs))
        };
        Ok((out, result))
    }
}

/// A new NumPy array of `len` zeros.
pub(crate) fn zeros<'py>(py: Python<'py>, len: usize, dtype: &str) -> PyResult<Bound<'py, PyAny>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    ZEROS.import(py, "numpy", "zeros")?.call1((len, dtype))
}

pub(crate) fn sizes(layout: &Layout) -> Vec<usize> {
    (0..layout.stream_count()).map(|stream| layout.vertex_size(stream)).collect()
}

pub(crate) fn cpu(threads: Option<usize>) -> Cpu {
    threads.map_or_else(Cpu::default, |threads| Cpu::default().with_threads(threads))
}

//! Converting vertices.

use fvf::Layout;
use fvf::codec::{self, Arrangement, Rounding};
use pyo3::prelude::*;

use crate::buffers::{Source, Strides, cpu, sizes};
use crate::errors::OrRaise;
use crate::layout::AnyLayout;

/// A plan that converts vertices from one layout to another. Build it once and call it often.
///
/// Values saturate and round to nearest or, with `d3dx`, convert as in D3DX's CloneMesh.
#[pyclass(module = "fvf", frozen)]
pub(crate) struct Repack {
    plan: codec::Repack,
    /// The vertex size of each stream that it reads, and of each that it writes.
    from: Vec<usize>,
    to: Vec<usize>,
}

fn rounding(d3dx: bool) -> Rounding {
    if d3dx { Rounding::D3dx } else { Rounding::Nearest }
}

fn planes(layout: &Layout) -> Vec<usize> {
    layout.stored().map(|element| 4 * element.ty.components()).collect()
}

#[pymethods]
impl Repack {
    #[new]
    #[pyo3(signature = (layout, to, *, d3dx=false))]
    fn new(layout: AnyLayout, to: AnyLayout, d3dx: bool) -> Self {
        let (AnyLayout(from), AnyLayout(to)) = (layout, to);
        let plan = codec::Repack::with_rounding(&from, &to, rounding(d3dx));
        Self { plan, from: sizes(&from), to: sizes(&to) }
    }

    /// A plan from `layout` to one array of floats for each of its attributes.
    #[staticmethod]
    fn decoder(layout: AnyLayout) -> Self {
        let AnyLayout(from) = layout;
        Self {
            plan: codec::Repack::decode(&from, Arrangement::Planar),
            from: sizes(&from),
            to: planes(&from),
        }
    }

    /// The reverse of `decoder`.
    #[staticmethod]
    #[pyo3(signature = (layout, *, d3dx=false))]
    fn encoder(layout: AnyLayout, d3dx: bool) -> Self {
        let AnyLayout(to) = layout;
        let plan = codec::Repack::encode(&to, Arrangement::Planar, rounding(d3dx));
        Self { plan, from: planes(&to), to: sizes(&to) }
    }

    /// Converts `data` into `out`, or into a new array of bytes, and returns that.
    ///
    /// For a layout of several streams, each is a list with one buffer for each stream. `stride`
    /// and `count` describe a source that is not just packed vertices.
    #[pyo3(signature = (data, *, out=None, stride=None, count=None, threads=None))]
    fn __call__<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        out: Option<Bound<'py, PyAny>>,
        stride: Option<Strides>,
        count: Option<usize>,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let source = Source::new(data, &self.from, stride, count)?;
        let (count, cpu) = (source.count, cpu(threads));
        let (out, result) = source.fill(data.py(), (out, &self.to, count), |from, to| {
            self.plan.run_on(cpu, from, to, count)
        })?;
        result.or_raise("BufferSizeError").map(|()| out)
    }
}

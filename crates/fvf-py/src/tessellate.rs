//! Patches and N-patches.

use fvf::draw::IndexType;
use fvf::tessellate::{self, Basis, Degree, Detail, EdgeStyle, Patches, Surface};
use fvf::texture::{Filter, Sampler};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::buffers::{Bytes, Source, Strides, cpu, sizes};
use crate::errors::OrRaise;
use crate::layout::{AnyLayout, Layout, unknown};
use crate::process::Image;

/// A plan that turns control vertices into triangles. It does not depend on their values.
///
/// `indices` lists the control vertices of one patch after another: three for each "npatch", and
/// in row order for "rect" and "tri". `segments` is one number, or one for each edge.
#[pyclass(module = "fvf", frozen)]
pub(crate) struct Tessellator {
    plan: tessellate::Tessellator,
    sizes: Vec<usize>,
}

#[derive(FromPyObject)]
enum Segments {
    All(f32),
    Each(Vec<f32>),
}

fn surface(
    patch: &str,
    basis: &str,
    degree: u32,
    quadratic_normals: bool,
    net: Option<(u32, u32)>,
) -> PyResult<Surface> {
    let degree = Degree::from_code(degree).ok_or_else(|| unknown("degree", &degree.to_string()))?;
    let basis =
        Basis::from_name(&basis.replace('-', "_")).ok_or_else(|| unknown("basis", basis))?;
    let normal = if quadratic_normals { Degree::Quadratic } else { Degree::Linear };
    match (patch, basis, net) {
        ("rect", _, None) => Ok(Surface::rect(basis, degree)),
        ("rect", _, Some((width, height))) => Ok(Surface::Rect { basis, degree, width, height }),
        ("npatch", Basis::Bezier, None) => Ok(Surface::NPatch { position: degree, normal }),
        ("tri", Basis::Bezier, None) => Ok(Surface::Tri(degree)),
        ("npatch" | "tri", ..) => {
            Err(PyValueError::new_err("a net and any basis but bezier need patch=\"rect\""))
        }
        _ => Err(unknown("patch", patch)),
    }
}

#[pymethods]
impl Tessellator {
    #[new]
    #[pyo3(signature = (layout, indices, segments, *, patch="npatch", basis="bezier", degree=3, quadratic_normals=false, net=None, continuous=false, to=None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        layout: AnyLayout,
        indices: &Bound<'_, PyAny>,
        segments: Segments,
        patch: &str,
        basis: &str,
        degree: u32,
        quadratic_normals: bool,
        net: Option<(u32, u32)>,
        continuous: bool,
        to: Option<AnyLayout>,
    ) -> PyResult<Self> {
        let (py, AnyLayout(layout)) = (indices.py(), layout);
        let surface = surface(patch, basis, degree, quadratic_normals, net)?;
        let segments = match (segments, patch) {
            (Segments::All(all), _) => [all; 4],
            (Segments::Each(each), "rect") if each.len() == 4 => {
                [each[0], each[1], each[2], each[3]]
            }
            (Segments::Each(each), "tri") if each.len() == 3 => {
                [each[0], each[1], each[2], each[2]]
            }
            _ => {
                return Err(PyValueError::new_err(
                    "segments is one number, 4 for \"rect\", or 3 for \"tri\"",
                ));
            }
        };
        let style = if continuous { EdgeStyle::Continuous } else { EdgeStyle::Discrete };
        let indices = Bytes::of(&py.import("fvf.records")?.call_method1("_indices", (indices,))?)?;
        let patches = Patches::new(surface, bytemuck::pod_collect_to_vec(indices.get()))
            .or_raise("TessellationError")?;
        let plan = py.detach(|| {
            tessellate::Tessellator::new(
                &layout,
                &patches,
                &Detail { segments, style, ..Detail::uniform(1.0) },
            )
        });
        let plan = plan.or_raise("TessellationError")?;
        Ok(Self {
            plan: to.into_iter().fold(plan, |plan, to| plan.with_output(&to.0)),
            sizes: sizes(&layout),
        })
    }

    /// The layout of the output.
    #[getter]
    fn layout(&self) -> Layout {
        Layout(self.plan.layout().clone())
    }

    /// The number of vertices in the output.
    #[getter]
    fn count(&self) -> usize {
        self.plan.size().vertices
    }

    /// The triangles, as a new uint32 array of shape (n, 3).
    #[getter]
    fn indices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let write = |bytes: &mut [u8]| {
            py.detach(|| self.plan.write_indices(IndexType::U32, bytes))
                .or_raise("TessellationError")
        };
        let bytes = PyByteArray::new_with(py, 12 * self.plan.size().triangles, write)?;
        py.import("numpy")?
            .call_method1("frombuffer", (bytes, "u4"))?
            .call_method1("reshape", (-1, 3))
    }

    /// Writes the vertices into `out`, or into a new array of bytes, and returns that.
    ///
    /// `displacement` is the float32 image that a LOOKUP element samples, with linear filtering.
    #[pyo3(signature = (data, *, out=None, displacement=None, stride=None, threads=None))]
    #[expect(clippy::needless_pass_by_value, reason = "it is Python's keyword")]
    fn __call__<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        out: Option<Bound<'py, PyAny>>,
        displacement: Option<Image>,
        stride: Option<Strides>,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let texture = displacement.as_ref().map(Image::texture).transpose()?;
        let map = Sampler {
            texture: texture.as_ref(),
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            ..Sampler::UNBOUND
        };
        let (source, cpu) = (Source::new(data, &self.sizes, stride, None)?, cpu(threads));
        let output = (out, &[self.plan.layout().vertex_size(0)][..], self.count());
        let (out, result) = source.fill(data.py(), output, |from, to| {
            self.plan.run_on(
                cpu,
                from,
                &map,
                to.first_mut().map(std::mem::take).unwrap_or_default(),
            )
        })?;
        result.or_raise("BufferSizeError").map(|()| out)
    }
}

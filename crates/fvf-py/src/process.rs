//! Shaders, states and `ProcessVertices`.

use std::sync::Arc;

use fvf::process::{self, Job};
use fvf::texture::{Extent, Sampler, TexelFormat, Texture};
use fvf::{Usage, shader};
use fvf_files::state::Settings;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::buffers::{Bytes, Source, Strides, cpu, sizes};
use crate::errors::OrRaise;
use crate::layout::{AnyLayout, Layout};

/// A vertex shader, from bytecode or from assembly language. It prints as its disassembly.
#[pyclass(module = "fvf", frozen)]
pub(crate) struct Shader(pub(crate) Arc<shader::Shader>);

/// An argument that stands for a shader.
fn any_shader(source: &Bound<'_, PyAny>) -> PyResult<Arc<shader::Shader>> {
    Ok(if let Ok(shader) = source.cast::<Shader>() {
        Arc::clone(&shader.get().0)
    } else if let Ok(text) = source.cast::<PyString>() {
        text.to_cow()?.parse::<shader::Shader>().or_raise("ShaderError")?.into()
    } else if source.hasattr("__fspath__")? {
        fvf_files::shader::open(&source.extract::<std::path::PathBuf>()?)
            .or_raise("FileError")?
            .into()
    } else {
        shader::Shader::from_bytes(Bytes::of(source)?.get()).or_raise("ShaderError")?.into()
    })
}

#[pymethods]
impl Shader {
    #[new]
    fn new(source: &Bound<'_, PyAny>) -> PyResult<Self> {
        any_shader(source).map(Self)
    }

    /// Its version, such as "vs_2_0".
    #[getter]
    fn version(&self) -> &'static str {
        self.0.profile().name()
    }

    /// The attributes that it reads, such as "normal0".
    #[getter]
    fn inputs(&self) -> Vec<String> {
        self.0.inputs().iter().map(|port| port.semantic.identifier()).collect()
    }

    /// A layout of floats with room for all that it writes.
    #[getter]
    fn outputs(&self) -> Layout {
        Layout(self.0.output_layout())
    }

    /// The names of its HLSL variables, which a state's "constants" can set.
    #[getter]
    fn constants(&self) -> Vec<String> {
        self.0.table().variables().iter().map(|variable| variable.name.clone()).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

/// A STATE that has been read, from a dict or from JSON or TOML text.
///
/// `shader` gives meaning to constants that are set by name.
#[pyclass(module = "fvf", frozen)]
pub(crate) struct State(Arc<Settings>);

/// An argument that stands for a state.
fn any_state(
    source: &Bound<'_, PyAny>,
    shader: Option<&shader::Shader>,
) -> PyResult<Arc<Settings>> {
    if let Ok(state) = source.cast::<State>() {
        return Ok(Arc::clone(&state.get().0));
    }
    let text = source.py().import("fvf.records")?.call_method1("_state_text", (source,))?;
    Ok(Settings::from_text(&text.extract::<String>()?, shader).or_raise("StateError")?.into())
}

#[pymethods]
impl State {
    #[new]
    #[pyo3(signature = (source, shader=None))]
    fn new(source: &Bound<'_, PyAny>, shader: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        any_state(source, shader.map(any_shader).transpose()?.as_deref()).map(Self)
    }
}

/// A plan that transforms, lights or shades vertices. Build it once and call it often.
///
/// It is built for the modes of `state`, such as whether lighting is on. A call can bring another
/// state with the same modes, and other matrices, lights and constants.
#[pyclass(module = "fvf", frozen)]
pub(crate) struct Processor {
    plan: process::Processor,
    settings: Arc<Settings>,
    shader: Option<Arc<shader::Shader>>,
    sizes: [Vec<usize>; 2],
}

#[pymethods]
impl Processor {
    #[new]
    #[pyo3(signature = (layout, state, to, *, shader=None))]
    fn new(
        py: Python<'_>,
        layout: AnyLayout,
        state: &Bound<'_, PyAny>,
        to: AnyLayout,
        shader: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let (AnyLayout(from), AnyLayout(to), shader) =
            (layout, to, shader.map(any_shader).transpose()?);
        let settings = any_state(state, shader.as_deref())?;
        let plan = match &shader {
            Some(shader) => process::Processor::shader(shader, &settings.state, &from, &to),
            None => process::Processor::fixed_function(&settings.state, &from, &to),
        };
        let is_shaded = |_: &&Arc<shader::Shader>| from.find(Usage::PositionT).is_none();
        for port in shader.iter().filter(is_shaded).flat_map(|shader| shader.missing_inputs(&from))
        {
            let message = format!(
                "the shader reads {}, which the layout lacks, so it gets zeros",
                port.semantic
            );
            py.import("warnings")?.call_method1("warn", (message,))?;
        }
        Ok(Self {
            plan: plan.or_raise("ProcessError")?,
            settings,
            shader,
            sizes: [sizes(&from), sizes(&to)],
        })
    }

    /// Processes `data` into `out`, or into a new array of bytes, and returns that.
    ///
    /// With CLIPPING on, the result is a `Clipped`, which has each vertex's flags. `textures` are
    /// for a shader's samplers, each a float32 array of shape (height, width, 4).
    #[pyo3(signature = (data, *, state=None, out=None, textures=Vec::new(), stride=None, count=None, threads=None))]
    #[expect(
        clippy::too_many_arguments,
        clippy::needless_pass_by_value,
        reason = "they are Python's keywords"
    )]
    fn __call__<'py>(
        &self,
        data: &Bound<'py, PyAny>,
        state: Option<&Bound<'py, PyAny>>,
        out: Option<Bound<'py, PyAny>>,
        textures: Vec<Image>,
        stride: Option<Strides>,
        count: Option<usize>,
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let given = state.map(|state| any_state(state, self.shader.as_deref())).transpose()?;
        let (py, settings) = (data.py(), given.as_ref().unwrap_or(&self.settings));
        let textures = textures.iter().map(Image::texture).collect::<PyResult<Vec<_>>>()?;
        let samplers: Vec<_> = textures
            .iter()
            .zip(settings.samplers)
            .map(|(t, states)| Sampler { texture: Some(t), ..states })
            .collect();

        let source = Source::new(data, &self.sizes[0], stride, count)?;
        let (count, cpu, clips) = (source.count, cpu(threads), settings.state.modes.clipping);
        let mut flags = bytemuck::zeroed_vec(if clips { count } else { 0 });
        let (out, status) = source.fill(py, (out, &self.sizes[1], count), |from, to| {
            let job = Job {
                cpu,
                samplers: &samplers,
                clip_flags: clips.then_some(&mut flags),
                ..Job::new(from, to, count)
            };
            self.plan.run(&settings.state, job)
        })?;
        status.or_raise("ProcessError")?;
        match clips {
            true => py
                .import("fvf.records")?
                .call_method1("_clipped", (out, PyBytes::new(py, bytemuck::cast_slice(&flags)))),
            false => Ok(out),
        }
    }
}

/// A copy of a float32 array of shape (height, width) or (height, width, 4).
pub(crate) struct Image {
    shape: Vec<u32>,
    texels: Vec<f32>,
}

impl FromPyObject<'_, '_> for Image {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let buffer = pyo3::buffer::PyBuffer::<f32>::get(&object)?;
        let shape =
            buffer.shape().iter().map(|&len| u32::try_from(len).unwrap_or(u32::MAX)).collect();
        Ok(Self { shape, texels: buffer.to_vec(object.py())? })
    }
}

impl Image {
    pub(crate) fn texture(&self) -> PyResult<Texture<'_>> {
        let (format, height, width) = match self.shape[..] {
            [height, width] => (TexelFormat::R32F, height, width),
            [height, width, 4] => (TexelFormat::A32B32G32R32F, height, width),
            _ => {
                return Err(PyValueError::new_err(
                    "a texture has the shape (height, width) or (height, width, 4)",
                ));
            }
        };
        Texture::new(format, Extent::Flat(width, height), 1, &self.texels)
            .or_raise("BufferSizeError")
    }
}

//! Layouts and their validation.

use fvf::binding::{Language, generate};
use fvf::layout::rules::{Driver, Level, Pipeline, Validator};
use fvf::layout::{LayoutText, Number};
use fvf::{Element, Fvf};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::OrRaise;
use crate::process::Shader;

/// The elements of a vertex, from any LAYOUT text, an FVF code or another layout.
#[pyclass(module = "fvf", frozen, eq, hash)]
#[derive(Clone, PartialEq, Hash)]
pub(crate) struct Layout(pub(crate) fvf::Layout);

/// An argument that stands for a layout.
pub(crate) struct AnyLayout(pub(crate) fvf::Layout);

impl FromPyObject<'_, '_> for AnyLayout {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(if let Ok(layout) = object.cast::<Layout>() {
            layout.get().0.clone()
        } else if let Ok(text) = object.cast::<PyString>() {
            source(&text.to_cow()?)?.parse::<fvf::Layout>().or_raise("LayoutError")?
        } else {
            let code = object.extract().map_err(|_| {
                PyTypeError::new_err("expected a LAYOUT string, a 32-bit FVF code or a Layout")
            })?;
            Fvf(code).layout().or_raise("LayoutError")?
        }))
    }
}

/// A layout's text, from the file if it is `@file`.
fn source(text: &str) -> PyResult<String> {
    text.strip_prefix('@')
        .map_or(Ok(text.into()), |path| fvf_files::read_text(path.as_ref()).or_raise("FileError"))
}

/// The name of each stored element. Of those that share a semantic, the last has the plain one.
fn names(layout: &fvf::Layout) -> impl Iterator<Item = (String, &Element)> {
    layout.stored().enumerate().map(|(n, element)| {
        match layout.stored().skip(n + 1).filter(|later| later.semantic == element.semantic).count()
        {
            0 => (element.semantic.identifier(), element),
            later => (format!("{}_hidden{later}", element.semantic.identifier()), element),
        }
    })
}

/// How NumPy holds an element. The 10-bit types are one word.
fn numpy_format(element: &Element) -> String {
    let (field, count) =
        (element.ty.format().field(0).expect("a stored type"), element.ty.components());
    let kind = match field.number {
        _ if field.bits % 8 != 0 => return "<u4".into(),
        Number::Float | Number::Half => 'f',
        Number::Uint | Number::Unorm => 'u',
        Number::Sint | Number::Snorm => 'i',
    };
    format!("({count},)<{kind}{}", field.bits / 8)
}

#[pymethods]
impl Layout {
    #[new]
    fn new(source: AnyLayout) -> Self {
        Self(source.0)
    }

    /// The elements, in the order in which they were declared.
    #[getter]
    fn elements<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let class = py.import("fvf.records")?.getattr("Element")?;
        let element = |e: &Element| {
            class.call1((
                e.stream,
                e.offset,
                e.ty.name(),
                e.method.name(),
                e.semantic.usage.name(),
                e.semantic.index,
            ))
        };
        self.0.elements().iter().map(element).collect()
    }

    /// The number of components of each stored attribute, by a name such as "texcoord1".
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        pyo3::types::IntoPyDict::into_py_dict(
            names(&self.0).map(|(name, e)| (name, e.ty.components())),
            py,
        )
    }

    /// The FVF code that stands for the layout, or None.
    #[getter]
    fn fvf(&self) -> Option<u32> {
        self.0.fvf().map(|code| code.0)
    }

    /// The bytes of a packed vertex in each stream.
    #[getter]
    fn strides(&self) -> Vec<usize> {
        crate::buffers::sizes(&self.0)
    }

    /// The NumPy structured dtype of stream 0, which shows values as they are stored.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.stream_dtype(py, 0, None)
    }

    /// The structured dtype of any stream, at any stride.
    #[pyo3(signature = (stream, stride=None))]
    fn stream_dtype<'py>(
        &self,
        py: Python<'py>,
        stream: usize,
        stride: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let own = names(&self.0).filter(|(_, element)| usize::from(element.stream) == stream);
        let (names, (formats, offsets)): (Vec<_>, (Vec<_>, Vec<_>)) =
            own.map(|(name, e)| (name, (numpy_format(e), e.offset))).unzip();
        let fields = PyDict::new(py);
        fields.set_item("names", names)?;
        fields.set_item("formats", formats)?;
        fields.set_item("offsets", offsets)?;
        fields.set_item("itemsize", stride.unwrap_or(self.0.vertex_size(stream)))?;
        py.import("numpy")?.call_method1("dtype", (fields,))
    }

    /// Source code that declares the layout: c, rust, wgsl, wgpu, vulkan, d3d11, gl or metal.
    fn code(&self, language: &str) -> PyResult<String> {
        let language =
            Language::from_name(language).ok_or_else(|| unknown("language", language))?;
        generate(&self.0, language).or_raise("LayoutError")
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Layout('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

pub(crate) fn unknown(what: &str, word: &str) -> PyErr {
    PyValueError::new_err(format!("{word:?} is no known {what}"))
}

type Finding = (&'static str, String, Option<usize>, String, &'static str);

/// The rule, severity, element, message and help of each finding.
#[pyfunction]
pub(crate) fn check(
    text: &str,
    strict: bool,
    driver: &str,
    fixed_function: bool,
    shader: Option<&Shader>,
) -> PyResult<Vec<Finding>> {
    let mut validator = Validator {
        level: if strict { Level::Strict } else { Level::Compatible },
        ..Validator::default()
    };
    let drivers = [
        ("dx7", Driver::Dx7),
        ("dx8", Driver::Dx8),
        ("pre9", Driver::Pre9),
        ("ps2", Driver::Ps2),
        ("ps3", Driver::Ps3),
    ];
    validator.caps.driver = drivers
        .iter()
        .find(|(name, _)| *name == driver)
        .ok_or_else(|| unknown("driver", driver))?
        .1;
    validator.pipeline = match shader {
        Some(shader) => shader.0.pipeline(),
        None if fixed_function => Pipeline::FixedFunction,
        None => Pipeline::default(),
    };
    let findings =
        validator.check_text(&source(text)?.parse::<LayoutText>().or_raise("LayoutError")?);
    Ok(findings
        .into_iter()
        .map(|f| (f.rule.name(), f.severity.to_string(), f.element, f.message, f.rule.mend()))
        .collect())
}

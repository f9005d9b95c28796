//! Rust's errors as the exceptions of `fvf.errors`, with their fields.

use std::error::Error;
use std::iter::successors;

use fvf::codec::{BufferError, Misfit};
use fvf::layout::ParseError;
use fvf::process::ProcessError;
use fvf::shader::{AssemblyError, ShaderError};
use fvf::tessellate::TessellateError;
use fvf_files::state::StateError;
use fvf_files::{WriteError, inject};
use pyo3::prelude::*;
use serde_json::{Value, json};

/// Turns any of the crates' errors into an exception.
pub(crate) trait OrRaise<T> {
    /// `class` is the exception for an error that has no more particular one.
    fn or_raise(self, class: &'static str) -> PyResult<T>;
}

impl<T, E: Error + 'static> OrRaise<T> for Result<T, E> {
    fn or_raise(self, class: &'static str) -> PyResult<T> {
        self.map_err(|error| {
            let causes = || successors(Some(&error as &dyn Error), |&error| error.source());
            let message = Vec::from_iter(causes().map(ToString::to_string)).join(": ");
            let (class, fields) = describe(&error).unwrap_or((class, json!({})));
            exception(class, &message, &fields)
        })
    }
}

pub(crate) fn exception(class: &str, message: &str, fields: &Value) -> PyErr {
    Python::attach(|py| {
        let made =
            py.import("fvf.errors")?.call_method1("_make", (class, message, fields.to_string()))?;
        Ok(PyErr::from_value(made))
    })
    .unwrap_or_else(|error| error)
}

type Described = (&'static str, Value);

fn describe(error: &(dyn Error + 'static)) -> Option<Described> {
    if let Some(ProcessError::Buffer(inner)) = error.downcast_ref() {
        Some(buffer(inner))
    } else if let Some(TessellateError::Buffer(inner)) = error.downcast_ref() {
        Some(buffer(inner))
    } else if let Some(inner) = error.downcast_ref() {
        Some(buffer(inner))
    } else if let Some(inner) = error.downcast_ref() {
        Some(misfit(inner))
    } else if let Some(ParseError { span, .. }) = error.downcast_ref() {
        Some(("LayoutError", json!({ "start": span.start, "end": span.end })))
    } else if let Some(StateError { key, .. }) = error.downcast_ref() {
        Some(("StateError", json!({ "key": key })))
    } else if let Some(ShaderError { offset, .. }) = error.downcast_ref() {
        Some(("ShaderError", json!({ "offset": offset })))
    } else if let Some(AssemblyError { line, .. }) = error.downcast_ref() {
        Some(("ShaderError", json!({ "line": line })))
    } else if let Some(inner) = error.downcast_ref() {
        injection(inner)
    } else {
        error.downcast_ref().map(file)
    }
}

fn buffer(error: &BufferError) -> Described {
    let fields = match *error {
        BufferError::TooShort { stream, count, stride, vertex_size, len } => {
            json!({ "stream": stream, "count": count, "stride": stride, "vertex_size": vertex_size, "length": len })
        }
        BufferError::MissingStream { stream } => json!({ "stream": stream }),
        _ => json!({}),
    };
    ("BufferSizeError", fields)
}

fn misfit(&Misfit { vertex, semantic, component, value, .. }: &Misfit) -> Described {
    (
        "MisfitError",
        json!({ "vertex": vertex, "attribute": semantic.identifier(), "component": component, "value": value }),
    )
}

fn injection(error: &inject::Error) -> Option<Described> {
    match error {
        inject::Error::File(inner) => Some(file(inner)),
        inject::Error::Misfit { misfit: inner, .. } => Some(misfit(inner)),
        inject::Error::Disagreement { vertex, semantic, .. }
        | inject::Error::NotWritable { vertex, semantic, .. } => {
            Some(("InjectError", json!({ "vertex": vertex, "attribute": semantic.identifier() })))
        }
        _ => None,
    }
}

fn file(error: &fvf_files::Error) -> Described {
    match error {
        fvf_files::Error::Write { source: WriteError::Misfit { first, .. }, .. } => misfit(first),
        _ => ("FileError", json!({ "path": error.path().to_string_lossy() })),
    }
}

//! Finding meshes in unknown bytes.

use fvf_files::guess::{Candidate, Hints, search};
use fvf_files::raw::Word;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::buffers::Bytes;
use crate::errors::OrRaise;
use crate::layout::{AnyLayout, Layout, unknown};

type Found<'py> = (Layout, Bound<'py, PyDict>, Vec<String>);

fn word<T: Word>(what: &str, given: Option<&str>) -> PyResult<Option<T>> {
    given.map(|word| T::from_word(word).ok_or_else(|| unknown(what, word))).transpose()
}

/// The layout, the keys of a recipe and the reasons of each candidate.
#[pyfunction]
#[pyo3(signature = (data, indices, *, layout=None, offset=None, stride=None, count=None, primitive=None, index_offset=None, index_count=None, index_type=None, base_vertex=0))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn guess<'py>(
    data: &Bound<'py, PyAny>,
    indices: Option<&Bound<'py, PyAny>>,
    layout: Option<AnyLayout>,
    offset: Option<usize>,
    stride: Option<usize>,
    count: Option<usize>,
    primitive: Option<&str>,
    index_offset: Option<usize>,
    index_count: Option<usize>,
    index_type: Option<&str>,
    base_vertex: i32,
) -> PyResult<Vec<Found<'py>>> {
    let (layout, primitive, index_type) = (
        layout.map(|layout| layout.0),
        word("primitive", primitive)?,
        word("index type", index_type)?,
    );
    let hints = Hints {
        layout,
        offset,
        stride,
        count,
        primitive,
        index_offset,
        index_count,
        index_type,
        base_vertex,
    };
    let (py, data, indices) = (data.py(), Bytes::of(data)?, indices.map(Bytes::of).transpose()?);
    let (data, indices) = (data.get(), indices.as_ref().map(Bytes::get));
    let found = py.detach(|| search(data, indices, &hints)).or_raise("Error")?;
    let describe = |candidate: &Candidate| {
        let reasons = candidate.reasons.iter().map(ToString::to_string).collect();
        Ok((Layout(candidate.layout.clone()), recipe_keys(py, candidate)?, reasons))
    };
    found.candidates.iter().map(describe).collect()
}

fn recipe_keys<'py>(py: Python<'py>, candidate: &Candidate) -> PyResult<Bound<'py, PyDict>> {
    let keys = PyDict::new(py);
    keys.set_item("layout", candidate.layout.to_string())?;
    let streams = candidate
        .streams
        .iter()
        .map(|s| std::collections::BTreeMap::from([("offset", s.offset), ("stride", s.stride)]));
    match &Vec::from_iter(streams)[..] {
        [only] => only.iter().try_for_each(|(key, value)| keys.set_item(key, value))?,
        several => keys.set_item("stream", several)?,
    }
    keys.set_item("count", candidate.count)?;
    keys.set_item("primitive", candidate.primitive.word())?;
    if let Some(indices) = &candidate.indices {
        keys.set_item("index_offset", indices.offset)?;
        keys.set_item("index_count", indices.count)?;
        keys.set_item("index_type", indices.ty.word())?;
        keys.set_item("base_vertex", indices.base_vertex)?;
    }
    Ok(keys)
}

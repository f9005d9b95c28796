//! The recorded fixed-function scenes, as states and vertices.

use std::path::Path;

use fvf::state::State;
use fvf::{Layout, Vertices};
use fvf_files::state::Settings;
use serde_json::Value;

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) state: State,
    pub(crate) vertices: Vertices<'static>,
    /// The case as its file has it, with the file's `tolerance`.
    pub(crate) json: Value,
}

/// Every case that is not advisory.
pub(crate) fn cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fvf-files/tests/data/processing");
    let mut cases = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        for case in file["cases"].as_array().unwrap().iter().filter(|c| c.get("advisory").is_none())
        {
            let mut state = file["state"].as_object().cloned().unwrap_or_default();
            state.extend(case["state"].as_object().cloned().unwrap_or_default());
            let mut json = case.clone();
            json["tolerance"] = file["tolerance"].clone();
            cases.push(Case {
                name: format!("{}: {}", path.file_name().unwrap().display(), case["name"]),
                state: Settings::from_json(&state.into(), None).unwrap().state,
                vertices: vertices(case["vertices"].as_array().unwrap()),
                json,
            });
        }
    }
    cases
}

pub(crate) fn hex(value: &Value) -> u32 {
    u32::from_str_radix(&value.as_str().unwrap()[2..], 16).unwrap()
}

pub(crate) fn numbers(value: &Value) -> Vec<f32> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|item| item.as_f64().unwrap() as f32).collect()
}

fn vertices(list: &[Value]) -> Vertices<'static> {
    let inputs = list.iter().map(|vertex| vertex["in"].as_object().unwrap());
    let elements = inputs.clone().next().unwrap().iter().map(|(key, value)| match &**key {
        "diffuse" => "color0:d3dcolor".into(),
        "specular" => "color1:d3dcolor".into(),
        "weights_d3dcolor" => "blendweight:d3dcolor".into(),
        "indices_ubyte4" => "blendindices:ubyte4".into(),
        _ => format!(
            "{}:float{}",
            key.replace("weights", "blendweight").replace('_', ""),
            numbers(value).len()
        ),
    });
    let layout: Layout = Vec::<String>::from_iter(elements).join(",").parse().unwrap();
    let words = inputs.flat_map(|input| input.values()).flat_map(|value| match value {
        Value::String(_) => vec![hex(value)],
        _ => numbers(value).into_iter().map(f32::to_bits).collect(),
    });
    Vertices::from_vec(layout, words.flat_map(u32::to_le_bytes).collect()).unwrap()
}

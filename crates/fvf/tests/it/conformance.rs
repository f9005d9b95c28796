//! Reads the recorded cases under `tests/data`.

use std::path::Path;

use fvf::layout::RawElement;
use fvf::{ElementType, Layout, Method, Usage};
use serde_json::Value;

/// The cases of a file, such as `formats/fvf_size.json`. There is at least one.
pub(crate) fn cases(path: &str) -> Vec<Value> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path);
    let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let cases = file["cases"].as_array().unwrap().clone();
    assert!(!cases.is_empty(), "{} has no cases", path.display());
    cases
}

/// Rows of `[stream, offset, type, method, usage, index]`, followed by the end marker.
pub(crate) fn raw_elements(rows: &Value) -> Vec<RawElement> {
    let number = |value: &Value| value.as_u64().unwrap();
    let code = |value: &Value, named: fn(&str) -> Option<u8>| {
        value.as_str().map_or_else(|| number(value) as u8, |name| named(name).unwrap())
    };
    let rows = rows.as_array().unwrap().iter().map(|row| RawElement {
        stream: number(&row[0]) as u16,
        offset: number(&row[1]) as u16,
        ty: code(&row[2], |name| ElementType::from_name(name).map(ElementType::code)),
        method: code(&row[3], |name| Method::from_name(name).map(Method::code)),
        usage: code(&row[4], |name| Usage::from_name(name).map(Usage::code)),
        usage_index: number(&row[5]) as u8,
    });
    rows.chain([RawElement::END]).collect()
}

/// The layout of rows that are all in range.
pub(crate) fn layout(rows: &Value) -> Layout {
    Layout::from_raw(raw_elements(rows)).unwrap()
}

/// The bytes of a string of hexadecimal pairs.
pub(crate) fn hex_bytes(value: &Value) -> Vec<u8> {
    let hex = value.as_str().unwrap();
    (0..hex.len()).step_by(2).map(|i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap()).collect()
}

/// The number in a string such as `0x00000112`.
pub(crate) fn hex_u32(value: &Value) -> u32 {
    u32::from_str_radix(value.as_str().unwrap().trim_start_matches("0x"), 16).unwrap()
}

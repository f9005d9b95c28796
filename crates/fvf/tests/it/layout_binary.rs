//! The eight-byte form of an element, and the size functions.

use fvf::Layout;
use fvf::layout::{LayoutError, RawElement};
use serde_json::json;

use crate::conformance::{cases, hex_bytes, layout, raw_elements};

#[test]
fn the_binary_form_is_that_of_the_header() {
    let bytes = hex_bytes(&json!("020034120e030b07ff00000011000000"));
    let expected = layout(&json!([[2, 0x1234, "DEC3N", "CROSSUV", "FOG", 7]]));
    let raw = bytes.as_chunks().0.iter().copied().map(RawElement::from_bytes);
    assert_eq!(Layout::from_raw(raw).unwrap(), expected);
    assert_eq!(expected.to_raw().flat_map(RawElement::to_bytes).collect::<Vec<_>>(), bytes);
}

#[test]
fn only_the_stream_marks_the_end() {
    let junk = RawElement::from_bytes([0xCC; 8]);
    let list = [RawElement::default(), RawElement { stream: 0xFF, ..junk }, junk];
    assert_eq!(Layout::from_raw(list).unwrap().elements().len(), 1);
}

#[test]
fn a_number_out_of_range_is_named() {
    let list = [RawElement::default(), RawElement { usage: 14, ..RawElement::default() }];
    let error = LayoutError::OutOfRange { element: 1, field: "usage", found: 14, max: 13 };
    assert_eq!(Layout::from_raw(list), Err(error));
}

#[test]
fn lengths_and_sizes_match_d3dx() {
    for case in cases("formats/decl_size.json") {
        assert_eq!(case["length"], RawElement::before_end(&raw_elements(&case["elements"])).len());
        for (stream, size) in case["stream_sizes"].as_array().unwrap().iter().enumerate() {
            assert_eq!(*size, layout(&case["elements"]).vertex_size(stream), "stream {stream}");
        }
    }
}

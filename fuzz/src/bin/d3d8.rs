//! Direct3D 8 tokens, and the same bytes as a Direct3D 9 declaration.
#![no_main]

use fvf::Layout;
use fvf::layout::rules::Validator;
use fvf::layout::{D3d8Declaration, RawElement};
use fvf_fuzz::{accepted, use_layout};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let tokens = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    if let Some(declaration) = accepted(D3d8Declaration::from_tokens(&tokens)) {
        assert!(declaration.token_count() <= tokens.len());
        Validator::default().check_d3d8(&declaration);
        use_layout(declaration.layout());
    }
    let list = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(RawElement::from_bytes));
    Validator::default().check_raw(&list);
    if let Some(layout) = accepted(Layout::from_raw(list)) {
        use_layout(&layout);
    }
});

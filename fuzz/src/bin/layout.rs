//! Layout text, in every form.
#![no_main]

use fvf::layout::LayoutText;
use fvf::layout::rules::Validator;
use fvf_fuzz::{accepted, use_layout};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    let Some(text) = accepted(source.parse::<LayoutText>()) else { return };
    for element in Validator::default().check_text(&text).iter().filter_map(|found| found.element) {
        assert!(source.get(text.span_of(element)).is_some());
    }
    if let Some(layout) = accepted(text.layout()) {
        use_layout(&layout);
    }
});

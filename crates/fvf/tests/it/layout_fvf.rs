//! FVF codes to layouts and back, in both dialects.

use fvf::layout::{FvfError, LayoutText};
use fvf::{Fvf, Layout};
use serde_json::Value;

use crate::conformance::{cases, hex_u32, layout};

fn code(case: &Value) -> Fvf {
    Fvf(hex_u32(&case["fvf"]))
}

#[test]
fn codes_convert_as_set_fvf_does() {
    for case in cases("formats/fvf_to_decl_runtime.json") {
        assert_eq!(code(&case).layout(), Ok(layout(&case["elements"])), "{case}");
    }
}

#[test]
fn codes_convert_as_d3dx_does() {
    for case in cases("formats/fvf_to_decl_d3dx.json") {
        assert_eq!(code(&case).d3dx_layout().ok(), case.get("elements").map(layout), "{case}");
    }
}

#[test]
fn layouts_convert_as_get_fvf_does() {
    for case in cases("formats/decl_to_fvf_runtime.json") {
        assert_eq!(layout(&case["elements"]).fvf().unwrap_or_default(), code(&case), "{case}");
    }
}

#[test]
fn layouts_convert_as_d3dx_does() {
    for case in cases("formats/decl_to_fvf_d3dx.json") {
        let expected = case.get("fvf").map(|_| code(&case));
        assert_eq!(layout(&case["elements"]).d3dx_fvf(), expected, "{case}");
    }
}

#[test]
fn sizes_match_d3dx() {
    for case in cases("formats/fvf_size.json") {
        assert_eq!(case["size"], code(&case).vertex_size(), "{case}");
    }
}

#[test]
fn a_sweep_of_codes_matches_wine() {
    for case in cases("formats/fvf_sweep_wine.json") {
        let runtime = layout(&case["runtime"]);
        let d3dx = match case["d3dx"].as_str() {
            Some("same") => Some(runtime.clone()),
            Some(_error) => None,
            None => Some(layout(&case["d3dx"])),
        };
        assert_eq!(code(&case).layout(), Ok(runtime), "{case}");
        assert_eq!(code(&case).d3dx_layout().ok(), d3dx, "{case}");
        assert_eq!(case["size"], code(&case).vertex_size(), "{case}");
    }
}

#[test]
fn every_code_is_found_again_from_its_layout_and_from_its_flags() {
    let mut random = fastrand::Rng::with_seed(1);
    for low in (0..=0xFFFF).step_by(2) {
        let code = Fvf(random.u32(..) << 16 | low);
        if let Ok(layout) = code.layout() {
            let expected = (code.position() != Fvf(0)).then(|| layout.clone());
            assert_eq!(layout.fvf().map(|found| found.layout().unwrap()), expected, "{code}");
        }
        if let Ok(layout) = code.d3dx_layout() {
            assert_eq!(layout.d3dx_fvf().unwrap().d3dx_layout(), Ok(layout), "{code}");
        }
        if low % 17 == 0 {
            assert_eq!(code.to_flags().parse::<LayoutText>().unwrap().fvf(), Some(code));
        }
    }
}

#[test]
fn a_layout_that_no_code_gives_has_none() {
    let nine_sets: String = (0..9).map(|set| format!(", texcoord{set}:float2")).collect();
    for text in [
        "position:float3, stream 1: normal:float3@12",
        "position:float3, normal:float3:crossuv@12",
        "position:float3, texcoord0:short2",
        "position:float3, texcoord0:unused",
        "position:float3, blendweight:float4, blendindices:float4",
        &format!("position:float3{nine_sets}"),
    ] {
        let layout: Layout = text.parse().unwrap();
        assert_eq!((layout.fvf(), layout.d3dx_fvf()), (None, None), "{text}");
    }
}

#[test]
fn a_bad_code_says_why() {
    assert_eq!(Fvf(0x2003).layout(), Err(FvfError::Reserved { code: Fvf(0x2003), bits: 0x2001 }));
    assert_eq!(Fvf(0x4004).layout(), Err(FvfError::Position { code: Fvf(0x4004) }));
    assert_eq!(Fvf(0x902).layout(), Err(FvfError::TexCount { code: Fvf(0x902) }));
}

//! Direct3D 8 token streams.

use fvf::layout::rules::{Pipeline, Severity, Validator};
use fvf::layout::{D3d8Declaration, D3d8Error, D3d8Problem, LayoutText};
use serde_json::{Value, json};

use crate::conformance::{cases, hex_u32, layout};

const STREAM_0: u32 = 0x2000_0000;
const POSITION: u32 = 0x4002_0000;
const END: u32 = 0xFFFF_FFFF;

fn tokens(case: &Value) -> Vec<u32> {
    case["tokens"].as_array().unwrap().iter().map(hex_u32).collect()
}

#[test]
fn tokens_become_elements_and_constants() {
    for case in cases("formats/d3d8_to_d3d9.json") {
        let declaration = D3d8Declaration::from_tokens(&tokens(&case)).unwrap();
        assert_eq!(*declaration.layout(), layout(&case["elements"]), "{case}");
        let constants = declaration.constants().iter().map(|constant| {
            let bits = constant.value.map(|value| format!("{:#010x}", value.to_bits()));
            json!({ "register": constant.register, "bits": bits })
        });
        assert_eq!(Value::from_iter(constants), case["constants"]);
    }
}

#[test]
fn creation_fails_where_windows_fails() {
    for case in cases("formats/d3d8_create.json") {
        let pipeline =
            if case["has_shader"] == true { Pipeline::default() } else { Pipeline::FixedFunction };
        let declaration = D3d8Declaration::from_tokens(&tokens(&case)).unwrap();
        let findings = Validator { pipeline, ..Validator::default() }.check_d3d8(&declaration);
        let fails = findings.iter().any(|finding| finding.severity == Severity::Error);
        assert_eq!(fails, case.get("error").is_some(), "{case}");
    }
}

#[test]
fn every_truncation_is_refused() {
    for case in cases("formats/d3d8_to_d3d9.json") {
        let tokens = tokens(&case);
        assert!((0..tokens.len()).all(|n| D3d8Declaration::from_tokens(&tokens[..n]).is_err()));
    }
}

#[test]
fn macros_expand_to_the_tokens_of_the_header() {
    let macros = "DWORD decl[] = { D3DVSD_CONST(5, 1), 0x3f800000, 0, 0xffffffff, 1, D3DVSD_NOP(),
        D3DVSD_STREAM(3), D3DVSD_SKIP(2), D3DVSD_REG(D3DVSDE_TEXCOORD7, D3DVSDT_FLOAT3),
        D3DVSD_STREAM_TESS(), D3DVSD_TESSNORMAL(14, D3DVSDE_NORMAL2), D3DVSD_TESSUV(7),
        D3DVSD_END() };";
    let numbers = "0x82000005, 0x3f800000, 0, 0xffffffff, 1, 0, 0x20000003, 0x50020000,
        0x4002000e, 0x30000000, 0x60e20010, 0x70010007, 0xffffffff";
    for text in [macros, numbers] {
        let text: LayoutText = text.parse().unwrap();
        let declaration = text.d3d8().unwrap();
        assert_eq!(
            declaration.layout().to_string(),
            "stream 3: texcoord7:float3@8, normal1:float3:crossuv, stream 0: texcoord0:unused:uv"
        );
        assert_eq!(declaration.registers(), [14, 16, 7]);
        let [constant] = declaration.constants() else { panic!("expected one constant") };
        assert_eq!(constant.register, 5);
        assert_eq!(constant.value.map(f32::to_bits), [0x3F80_0000, 0, END, 1]);
    }
}

#[test]
fn an_extension_is_skipped_with_its_payload() {
    let tokens = [0xA200_0000, END, 0xC000_0000, STREAM_0, POSITION, END, 7];
    let declaration = D3d8Declaration::from_tokens(&tokens).unwrap();
    assert_eq!((declaration.registers(), declaration.token_count()), (&[0][..], 6));
}

#[test]
fn a_bad_token_is_named() {
    let skips = [&[STREAM_0][..], &[0x500F_0000; 1100]].concat();
    for (tokens, token, problem) in [
        (&[STREAM_0, 0x4002_0011, END][..], 1, D3d8Problem::Register(17)),
        (&[STREAM_0, 0x4008_0000, END], 1, D3d8Problem::Type(8)),
        (&[0xC000_0000, END], 0, D3d8Problem::UnknownToken(0xC000_0000)),
        (&[POSITION, END], 0, D3d8Problem::NoStream),
        (&[STREAM_0, 0x3000_0000, POSITION, END], 2, D3d8Problem::NoStream),
        (&[0x6012_0003, END], 0, D3d8Problem::NoSource(1)),
        (&[0x8200_0000, 0, END], 0, D3d8Problem::Truncated { expected: 4, found: 2 }),
        (&[STREAM_0, POSITION], 2, D3d8Problem::NoEnd),
        (&skips, 65535 / 60 + 1, D3d8Problem::Offset),
    ] {
        assert_eq!(D3d8Declaration::from_tokens(tokens), Err(D3d8Error { token, problem }));
    }
}

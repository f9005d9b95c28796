//! The conformance cases for the types.

use fvf::ElementType::{self, Float2, Float4, Float16x2};
use fvf::Vertices;
use fvf::codec::Rounding;
use serde_json::Value;

use super::{convert, floats};
use crate::conformance::{cases, hex_bytes, hex_u32, layout};
use crate::model::cpus;

fn ty(case: &Value) -> ElementType {
    ElementType::from_name(case["type"].as_str().unwrap()).unwrap()
}

fn value(case: &Value) -> Vec<f32> {
    case["value"].as_array().unwrap().iter().map(|x| x.as_f64().unwrap() as f32).collect()
}

fn close(found: &[f32], expected: &[f32]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-5)
}

#[test]
fn decodes_exactly() {
    for case in cases("formats/decode_exact.json") {
        for cpu in cpus() {
            let found = floats(&convert(
                cpu,
                &hex_bytes(&case["bytes"]),
                ty(&case),
                Float4,
                Rounding::Nearest,
            ));
            for (found, expected) in found.iter().zip(case["bits"].as_array().unwrap()) {
                assert!(
                    if expected == "nan" {
                        found.is_nan()
                    } else {
                        found.to_bits() == hex_u32(expected)
                    },
                    "{case}"
                );
            }
        }
    }
}

#[test]
fn decodes_as_d3dx() {
    for case in cases("formats/decode_d3dx.json") {
        for cpu in cpus() {
            let found = floats(&convert(
                cpu,
                &hex_bytes(&case["bytes"]),
                ty(&case),
                Float4,
                Rounding::D3dx,
            ));
            assert!(close(&found, &value(&case)), "{case}: {found:?}");
        }
    }
}

#[test]
fn encodes_as_d3dx() {
    for case in cases("formats/encode_d3dx.json") {
        for cpu in cpus() {
            let found = convert(
                cpu,
                bytemuck::cast_slice(&value(&case)),
                Float4,
                ty(&case),
                Rounding::D3dx,
            );
            assert_eq!(found, hex_bytes(&case["bytes"]), "{case}");
        }
    }
}

#[test]
fn halves_are_those_of_one_windows_machine_or_the_other() {
    for case in cases("formats/half_d3dx.json") {
        for cpu in cpus() {
            let found = convert(
                cpu,
                bytemuck::bytes_of(&[hex_u32(&case["f32"]), 0]),
                Float2,
                Float16x2,
                Rounding::D3dx,
            );
            let found = u32::from_le_bytes(found.try_into().unwrap());
            assert!(
                [0, 1].iter().any(|&n| found == hex_u32(&case["half"][n])),
                "{case}: {found:#x}"
            );
            for n in [0, 1] {
                let back = convert(
                    cpu,
                    &hex_u32(&case["half"][n]).to_le_bytes(),
                    Float16x2,
                    Float2,
                    Rounding::D3dx,
                );
                assert_eq!(floats(&back)[0].to_bits(), hex_u32(&case["back"][n]), "{case}");
            }
        }
    }
}

#[test]
fn repacks_as_clone_mesh() {
    for case in cases("formats/clone_mesh.json") {
        let (to, expected) = (layout(&case["to"]), hex_bytes(&case["output"]));
        let input = Vertices::from_vec(layout(&case["from"]), hex_bytes(&case["input"])).unwrap();
        assert_eq!(case["count"], input.len());
        let found = input.repack(&to, Rounding::D3dx).into_buffers().remove(0);
        assert_eq!(found.len(), expected.len());
        for (found, expected) in
            found.chunks(to.vertex_size(0)).zip(expected.chunks(to.vertex_size(0)))
        {
            for element in to.elements() {
                let (found, expected) = (&found[element.bytes()], &expected[element.bytes()]);
                let same = if element.ty <= Float4 {
                    close(&floats(found), &floats(expected))
                } else {
                    found == expected
                };
                assert!(same, "{element:?} in {case}");
            }
        }
    }
}

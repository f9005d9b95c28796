//! Every bit pattern of every packed type, on each instruction set.

use fvf::ElementType::{self, Float4};
use fvf::codec::{Attribute, AttributeMut, Rounding, Stream, StreamMut};
use fvf::layout::Format;

use super::{convert, floats};
use crate::model::{self, cpus};

const ROUNDINGS: [Rounding; 2] = [Rounding::Nearest, Rounding::D3dx];

fn packed_types() -> impl Iterator<Item = ElementType> {
    ElementType::STORED.iter().copied().filter(|&ty| model::bits(ty) < 32)
}

/// Values in which every component takes every pattern, beside other neighbours and spare bits.
fn patterns(ty: ElementType) -> Vec<u8> {
    let bits = model::bits(ty);
    let value = |n: u128| {
        (0..4).fold(0, |all, c| all | ((n * (2 * c + 1) + c) % (1 << bits)) << (c as u32 * bits))
    };
    (0..1 << bits).flat_map(|n| value(n).to_le_bytes()[..ty.size()].to_vec()).collect()
}

fn assert_same(found: &[u8], expected: &[u8], size: usize, what: &str) {
    assert_eq!(found.len(), expected.len());
    for (n, (found, expected)) in found.chunks(size).zip(expected.chunks(size)).enumerate() {
        assert_eq!(found, expected, "{what}, value {n}");
    }
}

#[test]
fn every_pattern_decodes_to_true_division() {
    for (ty, rounding) in packed_types().flat_map(|ty| ROUNDINGS.map(|rounding| (ty, rounding))) {
        let stored = patterns(ty);
        let expected: Vec<_> =
            stored.chunks(ty.size()).map(|bytes| model::decode(ty, bytes, rounding)).collect();
        for cpu in cpus() {
            let found = convert(cpu, &stored, ty, Float4, rounding);
            assert_same(
                &found,
                bytemuck::cast_slice(&expected),
                16,
                &format!("{ty} {rounding:?} {cpu:?}"),
            );
        }
    }
}

#[test]
fn every_pattern_encodes_back_to_its_value() {
    for ty in packed_types() {
        for cpu in cpus() {
            let decoded = convert(cpu, &patterns(ty), ty, Float4, Rounding::Nearest);
            let encoded = convert(cpu, &decoded, Float4, ty, Rounding::Nearest);
            let again: Vec<_> = encoded
                .chunks(ty.size())
                .map(|bytes| model::decode(ty, bytes, Rounding::Nearest))
                .collect();
            assert_same(bytemuck::cast_slice(&again), &decoded, 16, &format!("{ty} {cpu:?}"));
        }
    }
}

#[test]
fn one_value_at_a_time_decodes_the_same() {
    for ty in packed_types() {
        let stored = patterns(ty);
        let attribute =
            Attribute::new(Stream::new(&stored, ty.size()), ty, stored.len() / ty.size()).unwrap();
        for (n, bytes) in stored.chunks(ty.size()).enumerate() {
            let expected = model::decode(ty, bytes, Rounding::Nearest).map(f32::to_bits);
            assert_eq!(attribute.get(n).unwrap().map(f32::to_bits), expected, "{ty} {n}");
        }
        assert_eq!(attribute.get(attribute.len()), None);
    }
}

/// Floats of every exponent and sign, on and beside the points where a half or an integer ties.
fn hard_floats() -> Vec<f32> {
    let ties = (0..1u32 << 20).step_by(7).map(|n| n << 12);
    let near_ties =
        ties.flat_map(|bits| [bits.wrapping_sub(1), bits, bits + 1]).map(f32::from_bits);
    let steps = [1.0, 255.0, 511.0, 32767.0, 65535.0]
        .map(|scale| (-1100..1100).map(move |n| n as f32 / 2.0 / scale));
    let limits = [
        f32::INFINITY,
        f32::NAN,
        65504.0,
        65519.9,
        65520.0,
        131008.0,
        131040.0,
        32767.5,
        32768.5,
        0.0,
    ];
    let mut floats: Vec<_> = near_ties
        .chain(steps.into_iter().flatten())
        .chain(limits)
        .chain(limits.map(|x| -x))
        .collect();
    floats.resize(floats.len().next_multiple_of(4), 0.7);
    floats
}

#[test]
fn hard_floats_round_and_saturate_as_defined() {
    let values = hard_floats();
    for (ty, rounding) in packed_types().flat_map(|ty| ROUNDINGS.map(|rounding| (ty, rounding))) {
        let expected: Vec<_> = values
            .as_chunks()
            .0
            .iter()
            .flat_map(|&value| model::encode(ty, value, rounding))
            .collect();
        for cpu in cpus() {
            let found = convert(cpu, bytemuck::cast_slice(&values), Float4, ty, rounding);
            assert_same(&found, &expected, ty.size(), &format!("{ty} {rounding:?} {cpu:?}"));
        }
    }
}

#[test]
fn floats_keep_their_bits() {
    let odd = [0x7F80_0001_u32, 0xFFC1_2345, 0x0000_0001];
    for cpu in cpus() {
        let found = convert(
            cpu,
            bytemuck::cast_slice(&odd),
            ElementType::Float3,
            Float4,
            Rounding::Nearest,
        );
        let found: Vec<_> = floats(&found).iter().map(|x| x.to_bits()).collect();
        assert_eq!(found, [odd[0], odd[1], odd[2], 1f32.to_bits()]);
    }
}

#[test]
fn the_later_formats_decode_and_encode() {
    let small_float = |exponent: u32, mantissa: u32, bits: u32| exponent << bits | mantissa;
    let cases = [
        (
            Format::R10G10B10A2_UNORM,
            1023 | 341 << 10 | 2 << 30,
            [1.0, 341.0 / 1023.0, 0.0, 2.0 / 3.0],
        ),
        (
            Format::R8G8B8A8_SNORM,
            u32::from_le_bytes([127, 0x81, 5, 0xFF]),
            [1.0, -1.0, 5.0 / 127.0, -1.0 / 127.0],
        ),
        (
            Format::R11G11B10_FLOAT,
            small_float(15, 32, 6) | small_float(0, 1, 6) << 11 | small_float(30, 31, 5) << 22,
            [1.5, 2f32.powi(-20), 64512.0, 1.0],
        ),
    ];
    for (format, word, value) in cases {
        assert_eq!(
            Attribute::new(Stream::new(&[word], 4), format, 1).unwrap().to_vec::<4>(),
            [value]
        );
        let mut encoded = [0u32];
        AttributeMut::new(StreamMut::new(&mut encoded, 4), format, 1)
            .unwrap()
            .write(&[value], Rounding::Nearest)
            .unwrap();
        assert_eq!(encoded, [word]);
    }
}

//! The element types in plain scalar code, written from their definitions: the tests' oracle.

use fvf::codec::Rounding;
use fvf::{Cpu, ElementType as Ty, InstructionSet};
use half::f16;

/// One thread on each instruction set that this machine has.
pub(crate) fn cpus() -> impl Iterator<Item = Cpu> {
    InstructionSet::available().map(|set| Cpu::default().with_simd(set).unwrap().with_threads(1))
}

/// How a type stores a component: bits, whether signed, and the divisor. `None` for floats.
fn integers(ty: Ty) -> Option<(u32, bool, f32)> {
    match ty {
        Ty::UByte4 => Some((8, false, 1.0)),
        Ty::UByte4N | Ty::D3dColor => Some((8, false, 255.0)),
        Ty::Short2 | Ty::Short4 => Some((16, true, 1.0)),
        Ty::Short2N | Ty::Short4N => Some((16, true, 32767.0)),
        Ty::UShort2N | Ty::UShort4N => Some((16, false, 65535.0)),
        Ty::UDec3 => Some((10, false, 1.0)),
        Ty::Dec3N => Some((10, true, 511.0)),
        _ => None,
    }
}

/// The width of one component of `ty`.
pub(crate) fn bits(ty: Ty) -> u32 {
    let floats = if matches!(ty, Ty::Float16x2 | Ty::Float16x4) { 16 } else { 32 };
    integers(ty).map_or(floats, |(bits, ..)| bits)
}

pub(crate) fn decode(ty: Ty, bytes: &[u8], rounding: Rounding) -> [f32; 4] {
    let all = bytes[..ty.size()].iter().rev().fold(0u128, |all, &byte| all << 8 | u128::from(byte));
    let mut value = [0.0, 0.0, 0.0, 1.0];
    for (n, component) in value.iter_mut().enumerate().take(ty.components()) {
        let raw = (all >> (n as u32 * bits(ty)) & ((1 << bits(ty)) - 1)) as u32;
        *component = match integers(ty) {
            Some((bits, true, divisor)) if raw >> (bits - 1) == 1 => {
                let quotient = (raw as i32 - (1 << bits)) as f32 / divisor;
                if divisor > 1.0 { quotient.max(-1.0) } else { quotient }
            }
            Some((_, _, divisor)) => raw as f32 / divisor,
            None if bits(ty) == 32 => f32::from_bits(raw),
            None if rounding == Rounding::D3dx && raw & 0x7C00 == 0x7C00 => {
                2.0 * f16::from_bits(raw as u16 - 0x400).to_f32()
            }
            None => f16::from_bits(raw as u16).to_f32(),
        };
    }
    if ty == Ty::D3dColor {
        value.swap(0, 2);
    }
    value
}

pub(crate) fn encode(ty: Ty, mut value: [f32; 4], rounding: Rounding) -> Vec<u8> {
    if ty == Ty::D3dColor {
        value.swap(0, 2);
    }
    let mut all = 0u128;
    for (n, &x) in value.iter().enumerate().take(ty.components()) {
        let raw = match integers(ty) {
            Some(kind) => encode_integer(kind, x, rounding) as u32,
            None if bits(ty) == 32 => x.to_bits(),
            None => encode_half(x, rounding).into(),
        };
        all |= (u128::from(raw) & ((1 << bits(ty)) - 1)) << (n as u32 * bits(ty));
    }
    all.to_le_bytes()[..ty.size()].to_vec()
}

fn encode_integer((bits, signed, divisor): (u32, bool, f32), x: f32, rounding: Rounding) -> i32 {
    let far = 2f32.powi(30);
    let (low, high) = match (signed, divisor > 1.0, rounding) {
        (false, true, _) => (0.0, 1.0),
        (true, true, _) => (-1.0, 1.0),
        (false, false, Rounding::D3dx) if bits == 8 => (0.0, far),
        (true, false, Rounding::D3dx) => (-far, far),
        (false, false, _) => (0.0, ((1 << bits) - 1) as f32),
        (true, false, _) => (-32768.0, 32767.0),
    };
    let scaled = x.clamp(low, high) * divisor;
    // `as` turns NaN into 0.
    if rounding == Rounding::D3dx { (scaled + 0.5) as i32 } else { scaled.round_ties_even() as i32 }
}

fn encode_half(x: f32, rounding: Rounding) -> u16 {
    match rounding {
        Rounding::Nearest if x.is_finite() => f16::from_f32(x.clamp(-65504.0, 65504.0)).to_bits(),
        Rounding::Nearest => f16::from_f32(x).to_bits(),
        Rounding::D3dx if x.abs() < 2f32.powi(-14) => {
            f16::from_f32((x * 2f32.powi(37)).trunc() / 2f32.powi(37)).to_bits()
        }
        Rounding::D3dx if x.abs() < 32768.0 => f16::from_f32(x).to_bits(),
        Rounding::D3dx if x.abs() < 131008.0 => f16::from_f32(x / 2.0).to_bits() + 0x400,
        Rounding::D3dx => 0x7FFF | (x.to_bits() >> 16) as u16 & 0x8000,
    }
}

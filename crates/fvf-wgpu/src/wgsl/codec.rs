//! Words to floats and back, as the core's table of types describes them.

use fvf::codec::Rounding;
use fvf::layout::{Field, Format, Number};

use super::filled;

/// The four floats of a value in `format`, whose words `word` names.
pub(super) fn decode(format: Format, word: impl Fn(usize) -> String) -> String {
    filled(format.fields().map(|field| decode_field(field, &word(field.word.into()))))
}

fn decode_field(field: Field, word: &str) -> String {
    let Field { number, shift, bits, .. } = field;
    let extract = |word: &str| format!("extractBits({word}, {shift}u, {bits}u)");
    let (unsigned, signed) = (extract(word), extract(&format!("i32({word})")));
    match number {
        Number::Float => format!("bitcast<f32>({word})"),
        Number::Half => format!("unpack2x16float({unsigned}).x"),
        Number::Uint => format!("f32({unsigned})"),
        Number::Sint => format!("f32({signed})"),
        Number::Unorm => format!("fvf_unorm({unsigned}, {bits}u)"),
        Number::Snorm => format!("fvf_snorm({signed}, {}u)", bits - 1),
    }
}

/// Word `n` of a value in `format`, whose components `component` names.
pub(super) fn encode(
    format: Format,
    n: usize,
    rounding: Rounding,
    component: impl Fn(usize) -> String,
) -> String {
    let fields = format.fields().enumerate().filter(|(_, field)| usize::from(field.word) == n);
    let fields = fields.map(|(axis, field)| encode_field(field, rounding, &component(axis)));
    Vec::from_iter(fields).join(" | ")
}

fn encode_field(field: Field, rounding: Rounding, x: &str) -> String {
    let (Field { number, shift, bits, .. }, (low, high)) = (field, field.range());
    let scaled = || format!("fvf_limit({x}, {low:?}, {high:?}) * {}.0", field.scale());
    let stored = match (number, rounding) {
        (Number::Float, _) => return format!("bitcast<u32>({x})"),
        (Number::Half, _) => format!("fvf_half({x})"),
        (_, Rounding::Nearest) => format!("u32(i32(round({})))", scaled()),
        (_, Rounding::D3dx) => format!("u32(i32({} + 0.5))", scaled()),
    };
    format!("insertBits(0u, {stored}, {shift}u, {bits}u)")
}

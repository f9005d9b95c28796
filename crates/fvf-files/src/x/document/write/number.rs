//! Floats as text that gives their bits back.

use std::iter::repeat_n;

use crate::x::document::syntax::{DOUBLE_DECIMALS, NAN_NOTE};
use crate::x::document::values::widen;

/// A float of either width.
pub(super) trait Float: Copy {
    /// Appends the shortest digits that identify the float, with a point and no exponent.
    fn print(self, out: &mut Vec<u8>);
}

impl Float for f32 {
    #[inline]
    fn print(self, out: &mut Vec<u8>) {
        if self.is_finite() {
            positional(zmij::Buffer::new().format_finite(self), out);
        } else {
            non_finite(widen(self), out);
        }
    }
}

impl Float for f64 {
    fn print(self, out: &mut Vec<u8>) {
        if !self.is_finite() {
            return non_finite(self, out);
        }
        positional(zmij::Buffer::new().format_finite(self), out);
        // Without the zeros, 0.1 would be read back as the single that prints the same.
        let decimals = out.iter().rev().take_while(|&&byte| byte != b'.').count();
        out.extend(repeat_n(b'0', DOUBLE_DECIMALS.saturating_sub(decimals)));
    }
}

#[inline]
fn positional(number: &str, out: &mut Vec<u8>) {
    // An exponent has a sign and at most three digits.
    match number.bytes().rev().take(5).position(|byte| byte == b'e') {
        None => out.extend_from_slice(number.as_bytes()),
        Some(len) => expand(&number[..number.len() - len - 1], &number[number.len() - len..], out),
    }
}

/// `mantissa` has one digit before its point.
#[cold]
fn expand(mantissa: &str, exponent: &str, out: &mut Vec<u8>) {
    let exponent: isize = exponent.parse().expect("a printed exponent");
    let digits = mantissa.bytes().filter(u8::is_ascii_digit);
    let mut digits = repeat_n(b'0', exponent.min(0).unsigned_abs()).chain(digits);
    out.extend(mantissa.starts_with('-').then_some(b'-'));
    out.extend((0..=exponent.max(0)).map(|_| digits.next().unwrap_or(b'0')));
    out.extend([b'.', digits.next().unwrap_or(b'0')]);
    out.extend(digits);
}

/// The spellings of Microsoft's C library, which are those that other readers know.
#[cold]
fn non_finite(float: f64, out: &mut Vec<u8>) {
    let text = match float.to_bits() {
        0x7FF0_0000_0000_0000 => "1.#INF00",
        0xFFF0_0000_0000_0000 => "-1.#INF00",
        0x7FF8_0000_0000_0000 => "1.#QNAN0",
        0xFFF8_0000_0000_0000 => "-1.#IND00",
        bits => &format!("1.#QNAN0{NAN_NOTE}{bits:016x}\n"),
    };
    out.extend_from_slice(text.as_bytes());
}

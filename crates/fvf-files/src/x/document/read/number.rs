//! Numbers in text: fast paths for the plain forms, and the rest.

use crate::x::document::syntax::DOUBLE_DECIMALS;
use crate::x::document::values::{EXTRA_BITS, narrow};

/// The bytes that a fast path may look at.
pub(super) const WINDOW: usize = 32;

/// The most digits that are sure to make an integer that a double holds exactly.
const EXACT_DIGITS: usize = 15;
const POWERS: [u64; 16] = {
    let mut powers = [1; 16];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The value and the number of the digits, up to eight, that start at `at`.
#[inline(always)]
fn eight_digits(window: &[u8; WINDOW], at: usize) -> (u64, usize) {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let bytes = u64::from_le_bytes(*window[at..].first_chunk().expect("within the window"));
    let values = bytes ^ (EACH * u64::from(b'0'));
    // Adding 0x76 sets the top bit of a byte above 9. A carry can only spoil later bytes.
    let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let len = others.trailing_zeros() / 8;
    let digits = values.unbounded_shl(64 - 8 * len);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, len as usize)
}

/// The same for up to sixteen digits.
#[inline(always)]
fn digits(window: &[u8; WINDOW], at: usize) -> (u64, usize) {
    let (value, len) = eight_digits(window, at);
    if len < 8 {
        return (value, len);
    }
    let (rest, len) = eight_digits(window, at + 8);
    (value * POWERS[len] + rest, 8 + len)
}

/// The unsigned integer that starts `window`, and its length.
#[inline(always)]
pub(super) fn plain_integer(window: &[u8; WINDOW]) -> Option<(u32, usize)> {
    let (value, len) = digits(window, 0);
    Some((u32::try_from(value).ok().filter(|_| len > 0)?, len))
}

/// A float of few digits and no exponent.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    is_negative: bool,
    /// The digits as an integer, and the power of ten that divides it. Both are exact.
    digits: f64,
    scale: f64,
}

impl Decimal {
    /// The float that starts `window`, and its length.
    #[inline(always)]
    pub(super) fn parse(window: &[u8; WINDOW]) -> Option<(Self, usize)> {
        let is_negative = window[0] == b'-';
        let (whole, len) = eight_digits(window, is_negative.into());
        let point = usize::from(is_negative) + len;
        if window[point] != b'.' {
            return None;
        }
        let (fraction, decimals) = digits(window, point + 1);
        if len == 0 || len + decimals > EXACT_DIGITS {
            return None;
        }
        let scale = POWERS[decimals];
        let digits = (whole * scale + fraction) as i64 as f64;
        Some((Self { is_negative, digits, scale: scale as i64 as f64 }, point + 1 + decimals))
    }

    /// One division of exact numbers, so the result is the nearest double.
    #[inline(always)]
    pub(super) fn to_double(self) -> f64 {
        f64::from_bits((self.digits / self.scale).to_bits() | u64::from(self.is_negative) << 63)
    }

    /// The nearest single, unless the double is halfway between two and rounding twice could err.
    #[inline(always)]
    pub(super) fn to_single(self) -> Option<f32> {
        let double = self.to_double();
        (double.to_bits() << (64 - EXTRA_BITS) != 1 << 63).then_some(double as f32)
    }

    /// Whether printing `single` with as many decimals gives these digits.
    #[inline(always)]
    pub(super) fn is_print_of(self, single: f32) -> bool {
        is_within_rounding(f64::from(single.abs()) * self.scale - self.digits)
    }
}

/// `error` is in units of the last decimal.
#[inline(always)]
fn is_within_rounding(error: f64) -> bool {
    error.abs() < 0.501
}

/// Any spelling of an integer. Negative ones wrap.
pub(super) fn integer(word: &[u8]) -> Option<u32> {
    let value: i64 = str::from_utf8(word).ok()?.parse().ok()?;
    (i64::from(i32::MIN)..=i64::from(u32::MAX)).contains(&value).then_some(value as u32)
}

/// A float in both widths.
#[derive(Clone, Copy)]
pub(super) struct Float {
    pub(super) single: f32,
    pub(super) double: f64,
    /// Whether the single would not print as the word that was read.
    pub(super) needs_double: bool,
}

impl Float {
    /// Any spelling of a float, with those of Microsoft's C library for infinity and NaN.
    pub(super) fn parse(word: &[u8]) -> Option<Self> {
        let unsigned = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
        if let Some(bits) = non_finite(unsigned) {
            return Some(Self::from_bits(bits | u64::from(word[0] == b'-') << 63));
        }
        let word = word.strip_suffix(b"f").unwrap_or(word);
        let (single, double): (f32, f64) =
            (fast_float2::parse(word).ok()?, fast_float2::parse(word).ok()?);

        let mut parts = word.split(|byte| byte.eq_ignore_ascii_case(&b'e'));
        let decimals = parts.next()?.split(|&byte| byte == b'.').nth(1).map_or(0, <[u8]>::len);
        let exponent = parts.next().and_then(integer).unwrap_or(0) as i32;
        let unit = 10_f64.powf(f64::from(exponent) - decimals as f64);
        let is_single = is_within_rounding((f64::from(single) - double) / unit);
        Some(Self { single, double, needs_double: decimals >= DOUBLE_DECIMALS || !is_single })
    }

    /// An infinity or a NaN, from the bits of a double.
    pub(super) fn from_bits(bits: u64) -> Self {
        let double = f64::from_bits(bits);
        Self { single: narrow(double), double, needs_double: bits << (64 - EXTRA_BITS) != 0 }
    }
}

fn non_finite(word: &[u8]) -> Option<u64> {
    const INFINITY: u64 = f64::INFINITY.to_bits();
    const QUIET: u64 = INFINITY | 1 << 51;
    const SIGNALLING: u64 = INFINITY | 1 << 50;
    let starts = |prefix: &str| {
        word.get(..prefix.len())?.eq_ignore_ascii_case(prefix.as_bytes()).then_some(())
    };
    // Microsoft's library rounds the letters as if they were digits: "1.#J" is "1.#INF".
    let prefixes = [
        ("1.#IND", QUIET),
        ("1.#I", INFINITY),
        ("1.#J", INFINITY),
        ("1.#Q", QUIET),
        ("1.#S", SIGNALLING),
        ("nan(", QUIET),
    ];
    let words = [("nan", QUIET), ("inf", INFINITY), ("infinity", INFINITY)];
    let whole = words.into_iter().filter(|(known, _)| known.len() == word.len());
    prefixes.into_iter().chain(whole).find_map(|(prefix, bits)| starts(prefix).map(|()| bits))
}

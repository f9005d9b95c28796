//! The members of one object, in three flat arrays.

use std::borrow::Cow;

use super::{FloatSize, Text};

/// The values of an object. Each of the three kinds has one array, in the order of the file.
///
/// ```
/// let mut coords = fvf_files::x::Values::default();
/// coords.push_integers(&[2]).push_floats(&[0.0, 0.0, 1.0, 0.5]);
/// assert_eq!(coords.floats().to_singles()[3], 0.5);
/// ```
#[derive(Clone, Debug, Default, Eq)]
pub struct Values {
    pub(super) integers: Vec<u32>,
    pub(super) floats: Floats,
    pub(super) strings: Vec<Text>,
    /// How the kinds alternate.
    pub(super) runs: Vec<(Kind, usize)>,
    /// One for each value, where they were read with no template to say how to write them.
    pub(super) spellings: Vec<Spelling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Integer,
    Float,
    String,
}

/// How one value stood in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spelling {
    pub(super) is_negative: bool,
    pub(super) semicolons: u8,
    pub(super) comma: bool,
}

impl Spelling {
    /// A member on its own.
    pub(super) const PLAIN: Self = Self { is_negative: false, semicolons: 1, comma: false };
}

impl Values {
    /// Roughly the bytes that the values take.
    pub(in crate::x) fn size(&self) -> usize {
        let count: usize = self.runs.iter().map(|(_, count)| count).sum();
        4 * count + self.strings.iter().map(|string| string.len()).sum::<usize>()
    }

    /// The members of every integer type. Signed ones are in two's complement.
    pub fn integers(&self) -> &[u32] {
        &self.integers
    }

    /// The FLOAT and DOUBLE members.
    pub fn floats(&self) -> &Floats {
        &self.floats
    }

    /// The strings.
    pub fn strings(&self) -> &[Text] {
        &self.strings
    }

    /// Appends integers.
    pub fn push_integers(&mut self, integers: &[u32]) -> &mut Self {
        self.integers.extend_from_slice(integers);
        self.count(Kind::Integer, integers.len())
    }

    /// Appends floats.
    pub fn push_floats(&mut self, floats: &[f32]) -> &mut Self {
        match &mut self.floats {
            Floats::Single(own) => own.extend_from_slice(floats),
            Floats::Double(own) => own.extend(floats.iter().copied().map(widen)),
        }
        self.count(Kind::Float, floats.len())
    }

    /// Appends a string.
    pub fn push_string(&mut self, string: impl Into<Text>) -> &mut Self {
        self.strings.push(string.into());
        self.count(Kind::String, 1)
    }

    /// Records that `count` values were added to the array of `kind`.
    pub(super) fn count(&mut self, kind: Kind, count: usize) -> &mut Self {
        match self.runs.last_mut() {
            Some((last, len)) if *last == kind => *len += count,
            _ if count > 0 => self.runs.push((kind, count)),
            _ => {}
        }
        self
    }
}

/// Spellings do not count.
impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        (&self.runs, &self.integers) == (&other.runs, &other.integers)
            && (&self.floats, &self.strings) == (&other.floats, &other.strings)
    }
}

/// Floats of either width. They are equal where their bits are, once widened.
#[derive(Clone, Debug)]
pub enum Floats {
    /// 32 bits each.
    Single(Vec<f32>),
    /// 64 bits each.
    Double(Vec<f64>),
}

impl Floats {
    pub(super) fn new(size: FloatSize) -> Self {
        match size {
            FloatSize::Single => Self::Single(Vec::new()),
            FloatSize::Double => Self::Double(Vec::new()),
        }
    }

    /// The floats at 32 bits, rounded to nearest.
    pub fn to_singles(&self) -> Cow<'_, [f32]> {
        match self {
            Self::Single(floats) => floats.into(),
            Self::Double(floats) => floats.iter().copied().map(narrow).collect(),
        }
    }

    /// The floats at 64 bits.
    pub fn to_doubles(&self) -> Cow<'_, [f64]> {
        match self {
            Self::Single(floats) => floats.iter().copied().map(widen).collect(),
            Self::Double(floats) => floats.into(),
        }
    }
}

impl Default for Floats {
    fn default() -> Self {
        Self::new(FloatSize::Single)
    }
}

impl PartialEq for Floats {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::cast_slice::<f64, u64>(&self.to_doubles())
            == bytemuck::cast_slice::<f64, u64>(&other.to_doubles())
    }
}

impl Eq for Floats {}

/// The bits of fraction that a double has beyond a single's.
pub(super) const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
const SINGLE_FRACTION: u32 = (1 << (f32::MANTISSA_DIGITS - 1)) - 1;

/// `as f64`, except that a NaN is sure to keep its sign and payload, and is not quieted.
pub(super) fn widen(single: f32) -> f64 {
    if !single.is_nan() {
        return single.into();
    }
    let sign = u64::from(single.is_sign_negative()) << 63;
    let fraction = u64::from(single.to_bits() & SINGLE_FRACTION) << EXTRA_BITS;
    f64::from_bits(sign | f64::INFINITY.to_bits() | fraction)
}

/// `as f32`, except that it undoes [`widen`] for a NaN too.
pub(super) fn narrow(double: f64) -> f32 {
    if !double.is_nan() {
        return double as f32;
    }
    let sign = u32::from(double.is_sign_negative()) << 31;
    let fraction = (double.to_bits() >> EXTRA_BITS) as u32 & SINGLE_FRACTION;
    f32::from_bits(sign | f32::INFINITY.to_bits() | fraction.max(1))
}

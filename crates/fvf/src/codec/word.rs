//! One 32-bit word of a stored value, to and from columns of floats.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;

use super::Rounding;
use super::number::{decode, encode};
use crate::layout::{ElementType, Field, Format, Number};
use crate::tile::{Col, Column, TILE, Tile, unrolled};

/// The fields of one word, from the lowest bit up, and the rounding that applies to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    number: Number,
    bits: [u8; 4],
    rounding: Rounding,
}

impl Word {
    /// Any word of `format`: they are all alike.
    pub(super) const fn of(format: Format, rounding: Rounding) -> Self {
        Self { number: format.number(), bits: format.word_bits(), rounding }
    }

    /// Which of its word's fields `field` is.
    pub(super) fn place_of(self, field: Field) -> usize {
        (0..4).position(|n| self.field(n).is_some_and(|own| own.shift == field.shift)).unwrap_or(0)
    }

    /// How many fields the word has.
    pub(super) fn len(self) -> usize {
        self.bits.iter().filter(|&&bits| bits > 0).count()
    }

    /// The word for one set of floats, given as their bits.
    pub(super) fn pack_one(self, fields: [u32; 4]) -> u32 {
        let mut columns = fields.map(|bits| Column([bits; TILE]));
        let tile = Tile { columns: &mut columns, len: 1 };
        dispatch!(Level::new(), simd => pack(simd, tile, self, [0, 1, 2, 3], 0));
        columns[0].0[0]
    }

    #[inline(always)]
    fn field(self, n: usize) -> Option<Field> {
        let [a, b, c, _] = self.bits;
        let shift = [0, a, a + b, a + b + c][n];
        (self.bits[n] > 0).then_some(Field {
            number: self.number,
            word: 0,
            shift,
            bits: self.bits[n],
        })
    }
}

/// Runs `$kernel` with `$word` as a constant wherever it is one of Direct3D's, so that shifts and
/// scales become immediates. Any other word runs the same code on run-time values.
macro_rules! specialised {
    ($word:ident => $kernel:expr) => {
        specialised!($word => $kernel; UByte4N Nearest, UByte4N D3dx, UByte4 Nearest, Short2N Nearest,
            Short2 Nearest, UShort2N Nearest, Dec3N Nearest, UDec3 Nearest, Float16x2 Nearest)
    };
    ($word:ident => $kernel:expr; $($ty:ident $rounding:ident),+) => {
        $(if $word == const { Word::of(ElementType::$ty.format(), Rounding::$rounding) } {
            let $word = const { Word::of(ElementType::$ty.format(), Rounding::$rounding) };
            $kernel
        } else)+ {
            $kernel
        }
    };
}

/// Decodes the fields of the words in column `from` into the columns `into`.
#[simd]
pub(super) fn unpack<S: Simd>(simd: S, mut tile: Tile<'_>, word: Word, from: Col, into: [Col; 4]) {
    specialised!(word => for group in tile.groups::<S>() {
        let words = tile.words(simd, from, group);
        each_field(word, #[inline(always)] |n, field| {
            tile.set_floats::<S>(into[n], group, decode(simd, field, word.rounding, words));
        });
    });
}

/// Encodes the floats in the columns `from` as the fields of the words in column `into`.
#[simd]
pub(super) fn pack<S: Simd>(simd: S, mut tile: Tile<'_>, word: Word, from: [Col; 4], into: Col) {
    specialised!(word => for group in tile.groups::<S>() {
        let mut words = S::u32s::splat(simd, 0);
        each_field(word, #[inline(always)] |n, field| {
            words |= encode(simd, field, word.rounding, tile.floats(simd, from[n], group));
        });
        tile.set_words::<S>(into, group, words);
    });
}

#[inline(always)]
fn each_field(word: Word, mut visit: impl FnMut(usize, Field)) {
    unrolled(
        4,
        #[inline(always)]
        |n| {
            if let Some(field) = word.field(n) {
                visit(n, field);
            }
        },
    );
}

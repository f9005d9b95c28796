//! The accumulator machine.
//!
//! The accumulator is eight SIMD registers, which is a whole tile on AVX-512. So choosing the next
//! instruction is paid for once for up to 128 vertices, eight independent chains hide each
//! operation's latency, and most results are never stored.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::functions::{exp2, log2, sine};
use crate::program::graph::{Binary, Unary};
use crate::program::pass::{Instruction, Op, Operand};
use crate::tile::{Col, Tile, unrolled};

const REGISTERS: usize = 8;

#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    instructions: &[Instruction],
    mut tile: Tile<'_>,
    uniforms: &[f32],
) {
    match tile.groups::<S>().end {
        1 => run_on::<S, 1>(simd, instructions, tile, uniforms, 0),
        groups => {
            for chunk in 0..groups.div_ceil(REGISTERS) {
                run_on::<S, REGISTERS>(simd, instructions, tile.borrow(), uniforms, chunk);
            }
        }
    }
}

/// Runs `instructions` on the `N` groups of one chunk of the tile.
#[simd]
fn run_on<S: Simd, const N: usize>(
    simd: S,
    instructions: &[Instruction],
    tile: Tile<'_>,
    uniforms: &[f32],
    chunk: usize,
) {
    // The remainder changes nothing, and tells the compiler that every group lies within a column.
    let first = chunk % (crate::tile::TILE / S::f32s::LEN / N) * N;
    let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
    let mut m = Accumulator::<S, N> { simd, x: [zero; N], tile, first, uniforms };

    /// Sets each register of the accumulator to a formula of itself and of the operands named.
    macro_rules! set {
        (|$x:tt| $formula:expr) => {
            m.map(
                #[inline(always)]
                |_, _, $x| $formula,
            )
        };
        (|$x:tt, $y:ident| $formula:expr) => {
            m.combine(
                $y,
                #[inline(always)]
                |_, _, $x, $y| $formula,
            )
        };
        (|$x:tt, $y:ident, $z:ident| $formula:expr) => {
            m.combine(
                $z,
                #[inline(always)]
                |m, n, $x, $z| {
                    let $y = m.column($y, n);
                    $formula
                },
            )
        };
    }

    for &Instruction { load, op, store } in instructions {
        if let Some(y) = load {
            set!(|_, y| y);
        }
        match op {
            Op::AddProduct(y, z) => set!(|x, y, z| x + y * z),
            Op::KeepWhere(y, z) => set!(|x, y, z| y.simd_gt(zero).select(x, z)),
            Op::SubFrom(y) => set!(|x, y| y - x),
            Op::DivInto(y) => set!(|x, y| y / x),
            Op::Binary(Binary::Add, y) => set!(|x, y| x + y),
            Op::Binary(Binary::Sub, y) => set!(|x, y| x - y),
            Op::Binary(Binary::Mul, y) => set!(|x, y| x * y),
            Op::Binary(Binary::MulZeroWins, y) => set!(|x, y| mul_zero_wins(simd, x, y)),
            Op::Binary(Binary::Pow, y) => {
                if let Some(exponent) = m.whole_number(y) {
                    m.raise(exponent);
                } else {
                    set!(|x| log2(simd, x));
                    set!(|x, y| mul_zero_wins(simd, x, y));
                    set!(|x| exp2(simd, x));
                }
            }
            Op::Binary(Binary::Div, y) => set!(|x, y| x / y),
            Op::Binary(Binary::Min, y) => set!(|x, y| x.simd_lt(y).select(x, y)),
            Op::Binary(Binary::Max, y) => set!(|x, y| x.simd_ge(y).select(x, y)),
            Op::Binary(Binary::Less, y) => set!(|x, y| x.simd_lt(y).select(one, zero)),
            Op::Binary(Binary::AtLeast, y) => set!(|x, y| x.simd_ge(y).select(one, zero)),
            Op::Binary(Binary::Equal, y) => set!(|x, y| x.simd_eq(y).select(one, zero)),
            Op::Unary(Unary::Copy) => {}
            Op::Unary(Unary::Canonical) => {
                set!(|x| x.simd_eq(x).select(x, S::f32s::splat(simd, f32::from_bits(0x7FC0_0000))));
            }
            Op::Unary(Unary::Abs) => set!(|x| x.abs()),
            Op::Unary(Unary::Floor) => set!(|x| x.floor()),
            Op::Unary(Unary::Round) => set!(|x| x.round_ties_even()),
            Op::Unary(Unary::Saturate) => set!(|x| x.simd_gt(zero).select(x, zero).min(one)),
            Op::Unary(Unary::Sqrt) => set!(|x| x.sqrt()),
            Op::Unary(Unary::Exp2) => set!(|x| exp2(simd, x)),
            Op::Unary(Unary::Log2) => set!(|x| log2(simd, x)),
            Op::Unary(wave @ (Unary::Sin | Unary::Cos)) => {
                set!(|x| sine(simd, x, if wave == Unary::Cos { 0.25 } else { 0.0 }));
            }
        }
        if let Some(col) = store {
            unrolled(
                N,
                #[inline(always)]
                |n| m.tile.set_floats::<S>(col, first + n, m.x[n]),
            );
        }
    }
}

#[inline(always)]
fn mul_zero_wins<S: Simd>(simd: S, x: S::f32s, y: S::f32s) -> S::f32s {
    (x.simd_eq(0.0) | y.simd_eq(0.0)).select(S::f32s::splat(simd, 0.0), x * y)
}

/// `N` registers, and what they are loaded from.
struct Accumulator<'a, S: Simd, const N: usize> {
    simd: S,
    x: [S::f32s; N],
    tile: Tile<'a>,
    /// The group that the first register stands for.
    first: usize,
    uniforms: &'a [f32],
}

impl<S: Simd, const N: usize> Accumulator<'_, S, N> {
    #[inline(always)]
    fn column(&self, col: Col, n: usize) -> S::f32s {
        let chunk =
            &self.tile.columns[col as usize].0[self.first * S::f32s::LEN..][..N * S::f32s::LEN];
        S::u32s::from_slice(self.simd, &chunk[n * S::f32s::LEN..][..S::f32s::LEN]).bitcast()
    }

    /// The value of `y`, if all vertices share it and it is one of 1 to 255.
    #[inline(always)]
    fn whole_number(&self, y: Operand) -> Option<u8> {
        let Operand::Uniform(at) = y else { return None };
        let y = self.uniforms[at as usize];
        Some(y as u8).filter(|&whole| whole > 0 && f32::from(whole) == y)
    }

    /// Takes `|x|` to a power by squaring, which is several times as fast as a logarithm. Most
    /// specular powers and nearly all spot falloffs are whole.
    #[inline(always)]
    fn raise(&mut self, exponent: u8) {
        self.map(
            #[inline(always)]
            |_, _, x| x.abs(),
        );
        let base = self.x;
        for bit in (0..exponent.ilog2()).rev() {
            self.map(
                #[inline(always)]
                |_, _, x| x * x,
            );
            if exponent >> bit & 1 == 1 {
                self.map(
                    #[inline(always)]
                    |_, n, x| x * base[n],
                );
            }
        }
    }

    #[inline(always)]
    fn map(&mut self, f: impl Fn(&Self, usize, S::f32s) -> S::f32s) {
        unrolled(
            N,
            #[inline(always)]
            |n| self.x[n] = f(self, n, self.x[n]),
        );
    }

    /// [`map`](Self::map) with an operand. The two kinds get separate code, so neither is copied.
    #[inline(always)]
    fn combine(&mut self, y: Operand, f: impl Fn(&Self, usize, S::f32s, S::f32s) -> S::f32s) {
        match y {
            Operand::Column(col) => self.map(
                #[inline(always)]
                |m, n, x| f(m, n, x, m.column(col, n)),
            ),
            Operand::Uniform(at) => {
                let y = S::f32s::splat(self.simd, self.uniforms[at as usize]);
                self.map(
                    #[inline(always)]
                    |m, n, x| f(m, n, x, y),
                );
            }
        }
    }
}

//! The accumulator machine.
//!
//! The accumulator is eight SIMD registers, which is a whole tile on AVX-512. So choosing the next
//! instruction is paid for once for up to 128 vertices, eight independent chains hide each
//! operation's latency, and most results are never stored.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::functions::Function;

use crate::program::pass::{Instruction, Op, Operand};
use crate::tile::{Col, Tile, at_most, positive_part, unrolled};

const REGISTERS: usize = 8;

/// The one NaN that is ever written.
const NAN: f32 = f32::from_bits(0x7FC0_0000);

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
    }

    for instruction in instructions {
        if let Some(y) = &instruction.load {
            set!(|_, y| y);
        }
        let y = &instruction.y;
        match instruction.op {
            Op::Copy => {}
            Op::Canonical => set!(|x| x.simd_eq(x).select(x, S::f32s::splat(simd, NAN))),
            Op::Abs => set!(|x| x.abs()),
            Op::Floor => set!(|x| x.floor()),
            Op::Round => set!(|x| x.round_ties_even()),
            Op::Saturate => set!(|x| positive_part(simd, x).min(one)),
            Op::Sqrt => set!(|x| x.sqrt()),
            Op::Exp2 => m.apart(Function::Exp2),
            Op::Log2 => m.apart(Function::Log2),
            Op::Sin => m.apart(Function::Sine { phase: 0.0 }),
            Op::Cos => m.apart(Function::Sine { phase: 0.25 }),
            Op::Add => set!(|x, y| x + y),
            Op::Sub => set!(|x, y| x - y),
            Op::Mul => set!(|x, y| x * y),
            Op::MulZeroWins => set!(|x, y| mul_zero_wins(simd, x, y)),
            Op::Div => set!(|x, y| x / y),
            Op::Pow => {
                if let Some(exponent) = m.whole_number(*y) {
                    m.apart(Function::Power(exponent));
                } else {
                    m.apart(Function::Log2);
                    set!(|x, y| mul_zero_wins(simd, x, y));
                    m.apart(Function::Exp2);
                }
            }
            Op::Min => set!(|x, y| at_most(simd, x, y)),
            Op::Max => set!(|x, y| x.simd_ge(y).select(x, y)),
            Op::Less => set!(|x, y| x.simd_lt(y).select(one, zero)),
            Op::AtLeast => set!(|x, y| x.simd_ge(y).select(one, zero)),
            Op::Equal => set!(|x, y| x.simd_eq(y).select(one, zero)),
            Op::SubFrom => set!(|x, y| y - x),
            Op::DivInto => set!(|x, y| y / x),
            Op::KeepWhere(col) => m.combine(
                y,
                #[inline(always)]
                |m, n, x, y| m.column(col, n).simd_gt(zero).select(x, y),
            ),
        }
        // Given one loop for both kinds, the compiler shares their sums and runs out of registers.
        if instruction.products.by_uniforms {
            for &[y, z] in instruction.products.factors() {
                m.add_product(y, Operand::Uniform(z));
            }
        } else {
            for &[y, z] in instruction.products.factors() {
                m.add_product(y, Operand::Column(z));
            }
        }
        if let Some(col) = instruction.store {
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

    #[inline(always)]
    fn add_product(&mut self, y: Col, z: Operand) {
        self.combine(
            &z,
            #[inline(always)]
            |m, n, x, z| x + m.column(y, n) * z,
        );
    }

    /// The value of `y`, if all vertices share it and it is one of 1 to 255.
    #[inline(always)]
    fn whole_number(&self, y: Operand) -> Option<u8> {
        let Operand::Uniform(at) = y else { return None };
        let y = self.uniforms[at as usize];
        Some(y as u8).filter(|&whole| whole > 0 && f32::from(whole) == y)
    }

    /// Applies a function that needs many registers. Inlined, it would push part of the accumulator
    /// out to the stack for every instruction.
    #[inline(always)]
    fn apart(&mut self, function: Function) {
        let mut x = self.x;
        function.apply(self.simd, &mut x);
        self.x = x;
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
    fn combine(&mut self, y: &Operand, f: impl Fn(&Self, usize, S::f32s, S::f32s) -> S::f32s) {
        match *y {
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

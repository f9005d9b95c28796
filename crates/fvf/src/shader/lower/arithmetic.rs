//! What each instruction computes.

use std::array::from_fn;

use super::Lowering;
use crate::program::Scalar;
use crate::shader::Profile;
use crate::shader::instruction::{Instruction, Source};
use crate::shader::opcode::{Comparison, Opcode};
use crate::shader::register::Bank;
use crate::stage::Vector;

/// The largest exponent of `lit`: that of a number with eight bits on each side of the point.
const MAX_LIT_POWER: f32 = 127.9961;

impl<'b> Lowering<'_, 'b> {
    pub(super) fn compute(&self, at: &Instruction) {
        let result = match at.opcode.matrix() {
            Some((lanes, rows)) => self.matrix(at.sources[0], at.sources[1], lanes, rows),
            None => self.result(at),
        };
        self.write(at, &result);
    }

    /// The lanes that the instruction produces, from x on.
    fn result(&self, at: &Instruction) -> Vec<Scalar<'b>> {
        let operand = |n: usize| self.vector(at.sources[n]);
        let (a, [zero, one]) = (operand(0), self.stage.literals([0.0, 1.0]));
        let (s, is_version_1) = (a[3], self.shader.profile == Profile::Vs1_1);
        let pairs = |f: &dyn Fn(Scalar<'b>, Scalar<'b>) -> Scalar<'b>| {
            let b = operand(1);
            from_fn(|n| f(a[n], b[n]))
        };
        let addresses = at.destination.is_some_and(|to| to.place.bank() == Bank::Address);
        let lanes: Vector<'b> = match at.opcode {
            Opcode::Mov if addresses && is_version_1 => a.map(|x| address(x.floor())),
            Opcode::Mov | Opcode::Mova if addresses => a.map(|x| address(x.round())),
            Opcode::Mov => a,
            Opcode::Add => pairs(&|a, b| a + b),
            Opcode::Sub => pairs(&|a, b| a - b),
            Opcode::Mul => pairs(&|a, b| self.times(a, b)),
            Opcode::Mad => from_fn(|n| self.times(a[n], operand(1)[n]) + operand(2)[n]),
            Opcode::Lrp => {
                let (b, c) = (operand(1), operand(2));
                from_fn(|n| self.times(a[n], b[n] - c[n]) + c[n])
            }
            Opcode::Min => pairs(&|a, b| a.min(b)),
            Opcode::Max => pairs(&|a, b| a.max(b)),
            Opcode::Slt => pairs(&|a, b| a.less(b)),
            Opcode::Sge => pairs(&|a, b| a.at_least(b)),
            Opcode::Setp => pairs(&|a, b| compare(a, at.comparison.expect("setp has one"), b)),
            Opcode::Abs => a.map(Scalar::abs),
            Opcode::Frc => a.map(|x| x - x.floor()),
            Opcode::Sgn => a.map(|x| x.less(0.0).select(-1.0, x.equal(0.0).not())),
            Opcode::Dp3 => [self.dot(&a[..3], &operand(1)); 4],
            Opcode::Dp4 => [self.dot(&a, &operand(1)); 4],
            Opcode::Dst => [one, self.times(a[1], operand(1)[1]), a[2], operand(1)[3]],
            Opcode::Crs => {
                let b = operand(1);
                let minor =
                    |(i, j): (usize, usize)| self.times(a[i], b[j]) - self.times(a[j], b[i]);
                return [(1, 2), (2, 0), (0, 1)].map(minor).into();
            }
            Opcode::Nrm => {
                let scale = self.rsq(self.dot(&a[..3], &a));
                a.map(|x| self.times(x, scale))
            }
            Opcode::Rcp => [self.finite(1.0 / s); 4],
            Opcode::Rsq => [self.rsq(s.abs()); 4],
            Opcode::Pow => [self.below_infinity(s.pow(operand(1)[3])); 4],
            Opcode::Expp if is_version_1 => {
                let [whole, all] = [s.floor(), s].map(|x| self.below_infinity(x.exp2()));
                [whole, s - s.floor(), all, one]
            }
            Opcode::Exp | Opcode::Expp => [self.below_infinity(s.exp2()); 4],
            Opcode::Logp if is_version_1 => {
                let (exponent, mantissa) = exponent_and_mantissa(s);
                [self.finite(exponent), mantissa, self.finite(s.log2()), one]
            }
            Opcode::Log | Opcode::Logp => [self.finite(s.log2()); 4],
            Opcode::SinCos => return vec![s.cos(), s.sin()],
            Opcode::Lit => {
                let highlight = a[1].pow(s.max(-MAX_LIT_POWER).min(MAX_LIT_POWER));
                let highlight = a[1].select(self.below_infinity(highlight), zero);
                [one, a[0].select(a[0], zero), a[0].select(highlight, zero), one]
            }
            Opcode::Texldl => {
                let Source { place, swizzle, .. } = at.sources[1];
                let color = self.stage.builder.sample(place.register.number.into(), a);
                swizzle.map(|lane| color[lane])
            }
            other => unreachable!("{other} is flow control, a declaration or a matrix form"),
        };
        lanes.into()
    }

    fn matrix(&self, vector: Source, first: Source, lanes: usize, rows: usize) -> Vec<Scalar<'b>> {
        let vector = self.vector(vector);
        let row = |n| self.vector(Source { place: first.place.after(n), ..first });
        (0..rows as u16).map(|n| self.dot(&vector[..lanes], &row(n))).collect()
    }

    fn times(&self, a: Scalar<'b>, b: Scalar<'b>) -> Scalar<'b> {
        if self.stage.modes.zero_wins { a.mul_zero_wins(b) } else { a * b }
    }

    /// Summed from x on, as fixed function sums its transforms.
    fn dot(&self, a: &[Scalar<'b>], b: &Vector<'b>) -> Scalar<'b> {
        (1..a.len()).fold(self.times(a[0], b[0]), |sum, n| sum + self.times(a[n], b[n]))
    }

    fn rsq(&self, x: Scalar<'b>) -> Scalar<'b> {
        self.below_infinity(1.0 / x.sqrt())
    }

    /// `x` limited to finite values, unless zero wins. NaN stays.
    fn finite(&self, x: Scalar<'b>) -> Scalar<'b> {
        let x = self.below_infinity(x);
        if self.stage.modes.zero_wins { x } else { self.stage.builder.literal(f32::MIN).max(x) }
    }

    fn below_infinity(&self, x: Scalar<'b>) -> Scalar<'b> {
        if self.stage.modes.zero_wins { x } else { self.stage.builder.literal(f32::MAX).min(x) }
    }
}

pub(super) fn compare<'b>(a: Scalar<'b>, comparison: Comparison, b: Scalar<'b>) -> Scalar<'b> {
    match comparison {
        Comparison::Greater => b.less(a),
        Comparison::Equal => a.equal(b),
        Comparison::GreaterOrEqual => a.at_least(b),
        Comparison::Less => a.less(b),
        Comparison::NotEqual => a.equal(b).not(),
        Comparison::LessOrEqual => b.at_least(a),
    }
}

/// A whole number as an index, for which NaN counts as 0.
fn address(x: Scalar<'_>) -> Scalar<'_> {
    x.equal(x).select(x, 0.0)
}

/// `|x|` as a power of two times a number from 1 to 2. For 0 that number is 1.
fn exponent_and_mantissa(x: Scalar<'_>) -> (Scalar<'_>, Scalar<'_>) {
    // Just below a power of two, the logarithm can round up to a whole number.
    let guess = x.log2().floor().min(127.0);
    let exponent = guess - x.abs().less(guess.exp2());
    (exponent, x.equal(0.0).select(1.0, x.abs() / exponent.exp2()))
}

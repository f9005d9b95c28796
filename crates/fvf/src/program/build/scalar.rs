//! Arithmetic on the values of a program.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Builder;
use crate::program::graph::{Binary, Id, Node, Terms, Unary};

/// One float for each vertex. As a condition, it is true where it is above 0.
#[derive(Clone, Copy)]
pub(crate) struct Scalar<'b> {
    pub(super) builder: &'b Builder,
    pub(super) id: Id,
}

/// A [`Scalar`] or a literal.
pub(crate) trait Operand<'b>: Copy {
    fn scalar(self, builder: &'b Builder) -> Scalar<'b>;
}

impl<'b> Operand<'b> for Scalar<'b> {
    fn scalar(self, _: &'b Builder) -> Self {
        self
    }
}

impl<'b> Operand<'b> for f32 {
    fn scalar(self, builder: &'b Builder) -> Scalar<'b> {
        builder.literal(self)
    }
}

macro_rules! unary {
    ($($(#[$doc:meta])* $name:ident => $op:ident;)+) => {
        $($(#[$doc])* pub(crate) fn $name(self) -> Self {
            self.unary(Unary::$op)
        })+
    };
}

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident => $op:ident;)+) => {
        $($(#[$doc])* pub(crate) fn $name(self, other: impl Operand<'b>) -> Self {
            self.binary(Binary::$op, other)
        })+
    };
}

impl<'b> Scalar<'b> {
    unary! {
        abs => Abs;
        floor => Floor;
        /// To nearest, ties to even.
        round => Round;
        /// Limited to 0 … 1, with 0 for NaN.
        saturate => Saturate;
        sqrt => Sqrt;
        exp2 => Exp2;
        /// Of the absolute value.
        log2 => Log2;
        sin => Sin;
        cos => Cos;
    }

    binary! {
        /// `self` if it is less than `other`, else `other`, which is what any NaN leads to.
        min => Min;
        /// `self` if it is at least `other`, else `other`, which is what any NaN leads to.
        max => Max;
        /// 1 or 0, and 0 for NaN.
        less => Less;
        /// 1 or 0, and 0 for NaN.
        at_least => AtLeast;
        /// 1 or 0, and 0 for NaN.
        equal => Equal;
        /// A product that is 0 if either factor is, even beside NaN or an infinity.
        mul_zero_wins => MulZeroWins;
        /// `|self|` to the power `other`. Anything to the power 0 is 1.
        pow => Pow;
    }

    /// `yes` where `self` is above 0, and else `no`.
    pub(crate) fn select(self, yes: impl Operand<'b>, no: impl Operand<'b>) -> Self {
        let (yes, no) = (yes.scalar(self.builder), no.scalar(self.builder));
        match self.as_literal() {
            Some(condition) if condition > 0.0 => yes,
            Some(_) => no,
            None if yes.id == no.id => no,
            None => self.builder.value(Node::Select([self.id, yes.id, no.id])),
        }
    }

    /// 1 where `self` is not above 0, and else 0.
    pub(crate) fn not(self) -> Self {
        self.select(0.0, 1.0)
    }

    /// `1 / self`, or the largest float for 0, so that a zero vector times it stays zero.
    pub(crate) fn finite_reciprocal(self) -> Self {
        (1.0 / self).min(f32::MAX)
    }

    /// The value, if it is known already.
    pub(crate) fn as_literal(self) -> Option<f32> {
        if let Node::Literal(bits) = self.node() { Some(f32::from_bits(bits)) } else { None }
    }

    fn node(self) -> Node {
        self.builder.graph.borrow().nodes[self.id].clone()
    }

    pub(super) fn unary(self, op: Unary) -> Self {
        self.builder.value(Node::Unary(op, self.id))
    }

    /// What `self` is the negation of.
    fn negated(self) -> Option<Self> {
        let Node::Binary(Binary::Mul, id, factor) = self.node() else { return None };
        (Self { id: factor, ..self }.as_literal() == Some(-1.0)).then_some(Self { id, ..self })
    }

    /// The terms and the word, if `self` is a weighted sum of entries of the table.
    fn as_blend(self) -> Option<(Terms, usize)> {
        let weighted = |id, weight| match (Self { id, ..self }).node() {
            Node::Table { terms, word } if terms[0]?.1.is_none() => {
                Some(([Some((terms[0]?.0, Some(weight))), None, None, None], word))
            }
            _ => None,
        };
        match self.node() {
            Node::Table { terms, word } if terms[0]?.1.is_some() => Some((*terms, word)),
            Node::Binary(Binary::Mul, a, b) => weighted(a, b).or_else(|| weighted(b, a)),
            _ => None,
        }
    }

    /// `self + other` as one read of the table, if that is how a shader blends its bones.
    fn blended_with(self, other: Self) -> Option<Self> {
        let ((mut terms, word), ([Some(term), None, ..], other_word)) =
            (self.as_blend()?, other.as_blend()?)
        else {
            return None;
        };
        // An index that all vertices share is read once for all of them, which is quicker still.
        let differs = |(id, _): (Id, _)| Self { id, ..self }.node().is_arithmetic();
        (word == other_word && differs(term) && differs(terms[0]?)).then_some(())?;
        *terms.iter_mut().find(|term| term.is_none())? = Some(term);
        Some(self.builder.value(Node::Table { terms: Box::new(terms), word }))
    }

    /// Only rewrites that keep every bit are made here.
    fn binary(self, op: Binary, other: impl Operand<'b>) -> Self {
        let (a, b) = (self, other.scalar(self.builder));
        match (op, a.as_literal(), b.as_literal()) {
            (Binary::Mul, _, Some(1.0)) => return a,
            (Binary::Mul, Some(1.0), _) => return b,
            (Binary::Mul, Some(a), Some(b)) if !(a * b).is_nan() => {
                return self.builder.literal(a * b);
            }
            (Binary::Add, ..) => match (a.negated(), b.negated()) {
                (_, Some(b)) => return a - b,
                (Some(a), _) => return b - a,
                _ => {
                    if let Some(blend) = a.blended_with(b).or_else(|| b.blended_with(a)) {
                        return blend;
                    }
                }
            },
            _ => {}
        }
        self.builder.value(Node::Binary(op, a.id, b.id))
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident),+) => {$(
        impl<'b, T: Operand<'b>> $trait<T> for Scalar<'b> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(Binary::$trait, other)
            }
        }

        impl<'b> $trait<Scalar<'b>> for f32 {
            type Output = Scalar<'b>;

            fn $method(self, other: Scalar<'b>) -> Scalar<'b> {
                other.builder.literal(self).binary(Binary::$trait, other)
            }
        }
    )+};
}

operators!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Neg for Scalar<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

/// The dot product, summed from x on. Every transform is made of these, so all agree to the bit.
pub(crate) fn dot<'b, const N: usize>(a: [Scalar<'b>; N], b: [Scalar<'b>; N]) -> Scalar<'b> {
    (1..N).fold(a[0] * b[0], |sum, n| sum + a[n] * b[n])
}

/// A row vector times the matrix with these columns.
pub(crate) fn transform<'b, const N: usize, const M: usize>(
    vector: [Scalar<'b>; N],
    columns: [[Scalar<'b>; N]; M],
) -> [Scalar<'b>; M] {
    columns.map(|column| dot(vector, column))
}

/// The vector at unit length. A zero vector stays zero.
pub(crate) fn normalize(vector: [Scalar<'_>; 3]) -> [Scalar<'_>; 3] {
    let scale = dot(vector, vector).sqrt().finite_reciprocal();
    vector.map(|x| x * scale)
}

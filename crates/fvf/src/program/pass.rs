//! What the executor runs: passes over a tile.

use super::graph::{Binary, Unary};
use crate::codec::step::Step;
use crate::tile::{Col, UsesColumns};

/// The place of a float among a run's uniforms.
pub(super) type Uniform = u32;

/// The rows that one lookup can reach from its first. The table has as many rows of zeros on each
/// side, so that reading past its ends takes no test.
pub(super) const WINDOW: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    Column(Col),
    Uniform(Uniform),
}

/// What an instruction does to the accumulator, `x`: a [`Unary`], a [`Binary`] with `x` first, or
/// one of the last three. The list is flat so that choosing from it takes one jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Copy,
    Canonical,
    Abs,
    Floor,
    Round,
    Saturate,
    Sqrt,
    Exp2,
    Log2,
    Sin,
    Cos,
    Add,
    Sub,
    Mul,
    MulZeroWins,
    Div,
    Pow,
    Min,
    Max,
    Less,
    AtLeast,
    Equal,
    /// `y − x`
    SubFrom,
    /// `y / x`
    DivInto,
    /// `x` where this column is above 0, else `y`.
    KeepWhere(Col),
}

impl From<Unary> for Op {
    fn from(op: Unary) -> Self {
        match op {
            Unary::Copy => Self::Copy,
            Unary::Canonical => Self::Canonical,
            Unary::Abs => Self::Abs,
            Unary::Floor => Self::Floor,
            Unary::Round => Self::Round,
            Unary::Saturate => Self::Saturate,
            Unary::Sqrt => Self::Sqrt,
            Unary::Exp2 => Self::Exp2,
            Unary::Log2 => Self::Log2,
            Unary::Sin => Self::Sin,
            Unary::Cos => Self::Cos,
        }
    }
}

impl From<Binary> for Op {
    fn from(op: Binary) -> Self {
        match op {
            Binary::Add => Self::Add,
            Binary::Sub => Self::Sub,
            Binary::Mul => Self::Mul,
            Binary::MulZeroWins => Self::MulZeroWins,
            Binary::Div => Self::Div,
            Binary::Pow => Self::Pow,
            Binary::Min => Self::Min,
            Binary::Max => Self::Max,
            Binary::Less => Self::Less,
            Binary::AtLeast => Self::AtLeast,
            Binary::Equal => Self::Equal,
        }
    }
}

/// Products that are added to the accumulator in turn, each rounded twice. So a `dp4` is one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Products {
    len: u8,
    /// Whether the second factors are uniforms, or else columns.
    pub(super) by_uniforms: bool,
    factors: [[u32; 2]; 3],
}

impl Products {
    #[inline(always)]
    pub(super) fn factors(&self) -> &[[u32; 2]] {
        &self.factors[..self.len.into()]
    }

    /// These and then `more`, if they are of one kind and few enough.
    fn then(mut self, more: Self) -> Option<Self> {
        if self.len == 0 {
            return Some(more);
        }
        let free = self.factors[self.len.into()..].get_mut(..more.len.into())?;
        free.copy_from_slice(more.factors());
        (self.by_uniforms == more.by_uniforms).then_some(Self { len: self.len + more.len, ..self })
    }
}

/// One step of arithmetic, whose parts run in this order. A chain of them keeps its result in
/// registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    /// What the accumulator is set to first, unless it carries on from the instruction before.
    pub(super) load: Option<Operand>,
    pub(super) op: Op,
    /// The second operand of `op`, if it has one.
    pub(super) y: Operand,
    pub(super) products: Products,
    /// Where the result goes, if anything but the next instruction needs it.
    pub(super) store: Option<Col>,
}

/// Rows of the table, for an index that differs between vertices, or blended from several.
#[derive(Clone, Debug)]
pub(super) struct Lookup {
    pub(super) indices: Vec<Col>,
    /// One for each index, or none at all for a plain read.
    pub(super) weights: Vec<Col>,
    /// What is added to each index.
    pub(super) first: usize,
    /// The rows wanted, counted from the first and below [`WINDOW`], with their columns.
    pub(super) rows: Vec<(usize, [Col; 4])>,
}

#[derive(Clone, Debug)]
pub(super) enum Pass {
    /// Moves attributes between buffers and columns.
    Transfer(Vec<Step>),
    Arithmetic(Vec<Instruction>),
    Lookup(Lookup),
    /// Copies [`WINDOW`] rows of the table to uniforms, for an index that all vertices share.
    SharedLookup {
        index: Uniform,
        first: usize,
        into: Uniform,
    },
    Sample {
        sampler: usize,
        at: [Col; 4],
        into: [Col; 4],
    },
    /// Hands the flags to the caller.
    Flags(Col),
    /// Jumps to pass `end` if no vertex has `condition`.
    When {
        condition: Col,
        end: usize,
    },
    /// Resets a loop. Its `state` is two uniforms: the passes made, and the counter.
    Enter {
        state: Uniform,
    },
    /// Starts a loop's next pass, or jumps to pass `end` if there is none.
    Test {
        state: Uniform,
        count: Uniform,
        start: Uniform,
        step: Uniform,
        running: Option<Col>,
        end: usize,
    },
    /// Jumps back to the loop's test, having done `cost` operations. `keeps` are the columns from
    /// before the loop that its next pass reads again.
    Again {
        test: usize,
        cost: usize,
        keeps: Vec<Col>,
    },
}

impl Pass {
    /// About how many operations the pass takes for one vertex.
    pub(super) fn cost(&self) -> usize {
        match self {
            Self::Transfer(steps) => 8 * steps.len(),
            Self::Arithmetic(instructions) => {
                instructions.iter().map(|at| 1 + at.products.factors().len()).sum()
            }
            Self::Lookup(lookup) => 4 * lookup.rows.len() * lookup.indices.len(),
            Self::Sample { .. } => 256,
            _ => 1,
        }
    }
}

impl Operand {
    /// Stands where no operand is read.
    pub(super) const NONE: Self = Self::Uniform(0);
    fn column(&mut self) -> Option<&mut Col> {
        if let Self::Column(col) = self { Some(col) } else { None }
    }
}

impl Instruction {
    /// An instruction that only does `op`.
    pub(super) fn new(op: Op, y: Operand) -> Self {
        Self { load: None, op, y, products: Products::default(), store: None }
    }

    /// An instruction that only adds `y · z`.
    pub(super) fn add_product(y: Col, z: Operand) -> Self {
        let (Operand::Column(factor) | Operand::Uniform(factor)) = z;
        let products = Products {
            len: 1,
            by_uniforms: matches!(z, Operand::Uniform(_)),
            factors: [[y, factor]; 3],
        };
        Self { products, ..Self::new(Op::Copy, Operand::NONE) }
    }

    /// Takes on the work of the instruction after it if it can, and says whether it did.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let follows = self.store.is_none() && next.load.is_none() && next.op == Op::Copy;
        let Some(products) = self.products.then(next.products).filter(|_| follows) else {
            return false;
        };
        (self.products, self.store) = (products, next.store);
        true
    }

    /// The columns that it reads.
    fn reads(&mut self) -> impl Iterator<Item = &mut Col> {
        let condition = if let Op::KeepWhere(col) = &mut self.op { Some(col) } else { None };
        let Products { len, by_uniforms, ref mut factors } = self.products;
        let factors = factors[..len.into()]
            .iter_mut()
            .flat_map(move |pair| &mut pair[..if by_uniforms { 1 } else { 2 }]);
        let first = [self.load.as_mut().and_then(Operand::column), condition, self.y.column()];
        first.into_iter().flatten().chain(factors)
    }
}

impl UsesColumns for Instruction {
    fn columns(&mut self, visit: &mut impl FnMut(&mut Col)) {
        self.reads().for_each(&mut *visit);
        self.store.iter_mut().for_each(visit);
    }
}

/// A step or an instruction on its own, or any other pass: the grain at which columns are reused.
pub(super) enum Part<'a> {
    Step(&'a mut Step),
    Instruction(&'a mut Instruction),
    Other(&'a mut Pass),
}

/// The parts of `passes`, in order.
pub(super) fn parts(passes: &mut [Pass]) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for pass in passes {
        match pass {
            Pass::Transfer(steps) => parts.extend(steps.iter_mut().map(Part::Step)),
            Pass::Arithmetic(instructions) => {
                parts.extend(instructions.iter_mut().map(Part::Instruction));
            }
            other => parts.push(Part::Other(other)),
        }
    }
    parts
}

impl UsesColumns for Part<'_> {
    fn columns(&mut self, visit: &mut impl FnMut(&mut Col)) {
        match self {
            Self::Step(step) => step.columns(visit),
            Self::Instruction(instruction) => instruction.columns(visit),
            Self::Other(Pass::Lookup(Lookup { indices, weights, rows, .. })) => {
                indices
                    .iter_mut()
                    .chain(weights)
                    .chain(rows.iter_mut().flat_map(|(_, cols)| cols))
                    .for_each(visit);
            }
            Self::Other(Pass::Sample { at, into, .. }) => at.iter_mut().chain(into).for_each(visit),
            Self::Other(Pass::Flags(col) | Pass::When { condition: col, .. }) => visit(col),
            Self::Other(Pass::Test { running, .. }) => running.iter_mut().for_each(visit),
            Self::Other(Pass::Again { keeps, .. }) => keeps.iter_mut().for_each(visit),
            Self::Other(_) => {}
        }
    }
}

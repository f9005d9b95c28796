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

/// What an instruction does to the accumulator, `x`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    Unary(Unary),
    /// `x op y`
    Binary(Binary, Operand),
    /// `y − x`
    SubFrom(Operand),
    /// `y / x`
    DivInto(Operand),
    /// `x + y · z`, rounded twice.
    AddProduct(Col, Operand),
    /// `x` where `y` is above 0, else `z`.
    KeepWhere(Col, Operand),
}

/// One step of arithmetic. A chain of them keeps its result in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    /// What the accumulator is set to first, unless it carries on from the instruction before.
    pub(super) load: Option<Operand>,
    pub(super) op: Op,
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
            Self::Arithmetic(instructions) => instructions.len(),
            Self::Lookup(lookup) => 4 * lookup.rows.len() * lookup.indices.len(),
            Self::Sample { .. } => 256,
            _ => 1,
        }
    }
}

impl Operand {
    fn column(&mut self) -> Option<&mut Col> {
        if let Self::Column(col) = self { Some(col) } else { None }
    }
}

impl Instruction {
    /// The columns that it reads.
    pub(super) fn reads(&mut self) -> impl Iterator<Item = &mut Col> {
        let (y, z) = match &mut self.op {
            Op::Unary(_) => (None, None),
            Op::Binary(_, y) | Op::SubFrom(y) | Op::DivInto(y) => (y.column(), None),
            Op::AddProduct(y, z) | Op::KeepWhere(y, z) => (Some(y), z.column()),
        };
        [self.load.as_mut().and_then(Operand::column), y, z].into_iter().flatten()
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

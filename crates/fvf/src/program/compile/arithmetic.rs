//! Chooses instructions, so that as many results as possible never leave the accumulator.

use super::Compiler;
use crate::program::graph::{Binary, Id, Node, Unary};
use crate::program::pass::{Instruction, Op, Operand, Pass};
use crate::tile::Col;

/// After this many instructions a pass ends at the next fresh load, so that prefetching, which
/// happens between passes, is spread over long programs too.
const PASS_LEN: usize = 48;

impl Compiler<'_> {
    pub(super) fn unary(&mut self, op: Unary, a: Id) {
        self.compute(a, Instruction::new(op.into(), Operand::NONE));
    }

    pub(super) fn binary(&mut self, op: Binary, a: Id, b: Id) {
        if op == Binary::Mul && self.can_wait(a, b) {
            return;
        }
        if op == Binary::Add
            && let Some((sum, [y, z])) = [(a, b), (b, a)]
                .into_iter()
                .find_map(|(sum, other)| Some((sum, self.waiting(other)?)))
        {
            let (y, z) = if self.uniform(y).is_some() { (z, y) } else { (y, z) };
            let instruction = Instruction::add_product(self.column(y), self.operand(z));
            return self.compute(sum, instruction);
        }
        let reversed = match op {
            Binary::Sub => Some(Op::SubFrom),
            Binary::Div => Some(Op::DivInto),
            Binary::Add | Binary::Mul | Binary::MulZeroWins | Binary::Equal => Some(op.into()),
            Binary::Pow | Binary::Min | Binary::Max | Binary::Less | Binary::AtLeast => None,
        };
        let (x, op, y) = match reversed {
            Some(reversed) if self.accumulator == Some(b) => (b, reversed, a),
            _ => (a, op.into(), b),
        };
        let instruction = Instruction::new(op, self.operand(y));
        self.compute(x, instruction);
    }

    pub(super) fn select(&mut self, [condition, yes, no]: [Id; 3]) {
        let instruction = Instruction::new(Op::KeepWhere(self.column(condition)), self.operand(no));
        self.compute(yes, instruction);
    }

    /// Whether the present node, the product of `a` and `b`, is best left for its only reader to
    /// compute as part of a sum.
    fn can_wait(&self, a: Id, b: Id) -> bool {
        let Some(uses) =
            self.uses[self.now].filter(|uses| uses.count == 1 && uses.last < self.straight_until)
        else {
            return false;
        };
        let Node::Binary(Binary::Add, left, right) = self.graph.nodes[uses.last] else {
            return false;
        };
        let other = if left == self.now { right } else { left };
        let one_is_waiting = other < self.now && self.waiting(other).is_some();
        let at_hand = self.accumulator.is_some_and(|id| id == a || id == b);
        !one_is_waiting && !at_hand && (self.uniform(a).is_none() || self.uniform(b).is_none())
    }

    /// The factors of `id`, if it is a product that was left for its reader.
    fn waiting(&self, id: Id) -> Option<[Id; 2]> {
        match self.graph.nodes[id] {
            Node::Binary(Binary::Mul, a, b) if self.places[id].is_none() => Some([a, b]),
            _ => None,
        }
    }

    /// Computes the present node as `instruction` on the value of `x`.
    fn compute(&mut self, x: Id, instruction: Instruction) {
        let load = (self.accumulator != Some(x)).then(|| self.operand(x));
        let store = self.planner.fresh();
        self.instruction(Instruction { load, store: Some(store), ..instruction });
        self.places[self.now] = Some(Operand::Column(store));
        self.accumulator = Some(self.now);
    }

    /// Copies a value to the column `into`, or to a fresh one, and returns that column.
    pub(super) fn copy(&mut self, from: Operand, into: Option<Col>) -> Col {
        let into = into.unwrap_or_else(|| self.planner.fresh());
        self.last_read.resize(self.last_read.len().max(into as usize + 1), None);
        self.last_read[into as usize].get_or_insert(self.now);
        self.instruction(Instruction {
            load: Some(from),
            store: Some(into),
            ..Instruction::new(Op::Copy, Operand::NONE)
        });
        self.accumulator = None;
        into
    }

    fn instruction(&mut self, instruction: Instruction) {
        match self.passes.last_mut() {
            Some(Pass::Arithmetic(pass)) if instruction.load.is_none() || pass.len() < PASS_LEN => {
                pass.push(instruction);
            }
            _ => self.passes.push(Pass::Arithmetic(vec![instruction])),
        }
    }
}

/// Leaves a result in the accumulator alone if nothing reads its column, and then joins the
/// instructions of each sum.
pub(super) fn tighten(pass: &mut Pass, last_read: &[Option<Id>]) {
    let Pass::Arithmetic(instructions) = pass else { return };
    for Instruction { store, .. } in instructions.iter_mut() {
        store.take_if(|col| last_read.get(*col as usize).is_none_or(Option::is_none));
    }
    instructions.dedup_by(|next, previous| previous.absorb(next));
}

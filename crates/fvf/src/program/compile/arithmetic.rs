//! Chooses instructions, so that as many results as possible never leave the accumulator.

use super::Compiler;
use crate::program::graph::{Binary, Id, Node, Unary};
use crate::program::pass::{Instruction, Op, Operand, Part, Pass};
use crate::tile::Col;

/// After this many instructions a pass ends at the next fresh load, so that prefetching, which
/// happens between passes, is spread over long programs too.
const PASS_LEN: usize = 16;

impl Compiler<'_> {
    pub(super) fn unary(&mut self, op: Unary, a: Id) {
        self.compute(a, Op::Unary(op));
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
            let op = Op::AddProduct(self.column(y), self.operand(z));
            return self.compute(sum, op);
        }
        let reversed: Option<&dyn Fn(Operand) -> Op> = match op {
            Binary::Sub => Some(&Op::SubFrom),
            Binary::Div => Some(&Op::DivInto),
            Binary::Add | Binary::Mul | Binary::MulZeroWins | Binary::Equal => {
                Some(&|y| Op::Binary(op, y))
            }
            Binary::Pow | Binary::Min | Binary::Max | Binary::Less | Binary::AtLeast => None,
        };
        let (x, op) = match reversed {
            Some(reversed) if self.accumulator == Some(b) => (b, reversed(self.operand(a))),
            _ => (a, Op::Binary(op, self.operand(b))),
        };
        self.compute(x, op);
    }

    pub(super) fn select(&mut self, [condition, yes, no]: [Id; 3]) {
        let op = Op::KeepWhere(self.column(condition), self.operand(no));
        self.compute(yes, op);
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

    /// Computes the present node as `op` on the value of `x`.
    fn compute(&mut self, x: Id, op: Op) {
        let load = (self.accumulator != Some(x)).then(|| self.operand(x));
        let store = self.planner.fresh();
        self.instruction(Instruction { load, op, store: Some(store) });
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
            op: Op::Unary(Unary::Copy),
            store: Some(into),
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

/// Leaves a result in the accumulator alone if nothing reads its column.
pub(super) fn drop_unread_store(part: &mut Part<'_>, last_read: &[Option<Id>]) {
    if let Part::Instruction(Instruction { store, .. }) = part {
        store.take_if(|col| last_read.get(*col as usize).is_none_or(Option::is_none));
    }
}

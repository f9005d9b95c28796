//! Blocks become jumps, and the values that a loop carries get columns that last through it.

use foldhash::HashMap;

use super::Compiler;
use crate::program::graph::{Id, Node};
use crate::program::pass::{Operand, Pass, parts};
use crate::tile::{Col, UsesColumns};

/// An open block.
pub(super) struct Block {
    node: Id,
    /// Its [`Pass::When`] or [`Pass::Test`].
    pass: usize,
    /// Lower columns were written before it.
    first_column: Col,
}

/// Columns that have been replaced by the column of a carried value.
#[derive(Default)]
pub(super) struct Merged(HashMap<Col, Col>);

impl Merged {
    pub(super) fn resolve(&self, col: Col) -> Col {
        self.0.get(&col).copied().unwrap_or(col)
    }
}

impl Compiler<'_> {
    /// Finds where the run of nodes from `first` on is next broken by a block.
    pub(super) fn start_straight_run(&mut self, first: Id) {
        let breaks = |&id: &Id| match self.graph.nodes[id] {
            Node::When(_) | Node::Loop { .. } | Node::Carried { .. } => self.uses[id].is_some(),
            Node::End(block) => self.uses[block].is_some(),
            _ => false,
        };
        self.straight_until =
            (first..self.graph.nodes.len()).find(breaks).unwrap_or(self.graph.nodes.len());
    }

    pub(super) fn when(&mut self, condition: Id) {
        let condition = self.column(condition);
        self.open(Pass::When { condition, end: 0 });
    }

    /// Gives a carried value its column: that of its initial value if nothing else needs it.
    pub(super) fn carried(&mut self, initial: Id) {
        let same_block = self.graph.blocks[initial] == self.graph.blocks[self.now];
        let last_use = self.uses[initial].is_some_and(|uses| uses.last == self.now);
        let node = &self.graph.nodes[initial];
        let unshared = node.is_arithmetic() || matches!(node, Node::Carried { .. });
        let place = match self.operand(initial) {
            place @ Operand::Column(_) if same_block && last_use && unshared => place,
            place => Operand::Column(self.copy(place, None)),
        };
        self.places[self.now] = Some(place);
    }

    pub(super) fn repeat(&mut self, settings: [Id; 3], running: Option<Id>) {
        let [count, start, step] =
            settings.map(|id| self.uniform(id).expect("all vertices share a loop's settings"));
        let (state, running) = (self.own_uniforms(&[0.0; 2]), running.map(|id| self.column(id)));
        self.places[self.now] = Some(Operand::Uniform(state + 1));
        self.push(Pass::Enter { state });
        self.open(Pass::Test { state, count, start, step, running, end: 0 });
    }

    fn open(&mut self, pass: Pass) {
        self.blocks.push(Block {
            node: self.now,
            pass: self.passes.len(),
            first_column: self.planner.fresh(),
        });
        self.push(pass);
        self.start_straight_run(self.now + 1);
    }

    pub(super) fn end(&mut self) {
        let block = self.blocks.pop().expect("blocks are balanced");
        if let Node::Loop { .. } = self.graph.nodes[block.node] {
            self.end_loop(&block);
        } else {
            // What follows must not join the block's last pass.
            self.push(Pass::Arithmetic(Vec::new()));
        }
        let after = self.passes.len()
            - usize::from(matches!(self.passes.last(), Some(Pass::Arithmetic(_))));
        if let Pass::When { end, .. } | Pass::Test { end, .. } = &mut self.passes[block.pass] {
            *end = after;
        }
        self.start_straight_run(self.now + 1);
    }

    fn end_loop(&mut self, block: &Block) {
        let graph = self.graph;
        let header = (0..block.node)
            .rev()
            .take_while(|&id| matches!(graph.nodes[id], Node::Carried { .. } | Node::Same(_)));
        let mut keeps = Vec::new();
        for id in header {
            if let (Node::Carried { next, .. }, Some(Operand::Column(carried))) =
                (&graph.nodes[id], self.places[id])
            {
                self.carry(*next, carried, block.node);
                keeps.push(carried);
            }
        }
        let body = &mut self.passes[block.pass..];
        for mut part in parts(body) {
            part.columns(&mut |col| keeps.extend((*col < block.first_column).then_some(*col)));
        }
        keeps.sort_unstable();
        keeps.dedup();
        let cost = body.iter().map(Pass::cost).sum();
        self.push(Pass::Again { test: block.pass, cost, keeps });
    }

    /// Gets the value `next` into the column `carried` by the end of each pass of `block`.
    fn carry(&mut self, next: Id, carried: Col, block: Id) {
        let arithmetic = self.graph.nodes[next].is_arithmetic();
        let old_value_is_done = self.last_read[carried as usize].is_none_or(|read| read <= next);
        let may_overwrite =
            arithmetic && self.graph.blocks[next] == Some(block) && old_value_is_done;
        match self.operand(next) {
            // It can be computed straight into that column.
            Operand::Column(col) if may_overwrite && !self.merged.0.contains_key(&col) => {
                self.merged.0.insert(col, carried);
            }
            place => {
                self.copy(place, Some(carried));
            }
        }
    }
}

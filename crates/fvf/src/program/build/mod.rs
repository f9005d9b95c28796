//! Builds a graph from formulas.

mod flow;
mod scalar;

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashMap;

use super::Program;
use super::graph::{Graph, Id, MAX_TERMS, Node, Output, Unary};
use crate::codec::plan::{FILL, Slot};
use crate::layout::Number;
pub(crate) use flow::Variable;
pub(crate) use scalar::{Scalar, dot, normalize, transform};

/// A program being written. Equal formulas are computed once, however often they are written.
#[derive(Default)]
pub(crate) struct Builder {
    pub(super) graph: RefCell<Graph>,
    known: RefCell<HashMap<Node, Id>>,
    flow: RefCell<flow::Flow>,
}

impl Builder {
    /// Finishes the program. Every block must have been ended.
    pub(crate) fn finish(self) -> Program {
        Program::compile(self.graph.into_inner())
    }

    /// How many nodes there are so far, for front ends that must limit their output.
    pub(crate) fn len(&self) -> usize {
        self.graph.borrow().nodes.len()
    }

    pub(crate) fn literal(&self, value: f32) -> Scalar<'_> {
        self.value(Node::Literal(value.to_bits()))
    }

    /// `N` new uniforms, and their places among those that [`Bind`](super::Bind) fills.
    pub(crate) fn uniforms<const N: usize>(&self) -> ([Scalar<'_>; N], Range<usize>) {
        let first = self.graph.borrow().uniforms;
        self.graph.borrow_mut().uniforms += N;
        (std::array::from_fn(|n| self.value(Node::Uniform(first + n))), first..first + N)
    }

    /// An input attribute, filled out from (0, 0, 0, 1).
    pub(crate) fn input(&self, slot: Slot) -> [Scalar<'_>; 4] {
        std::array::from_fn(|n| {
            if n < slot.format.components() {
                self.value(Node::Input(slot, n))
            } else {
                self.literal(FILL[n])
            }
        })
    }

    /// What an output attribute holds before the run writes to it.
    pub(crate) fn previous_output(&self, slot: Slot) -> [Scalar<'_>; 4] {
        // A copy goes through a column, whereas a plain input may be moved from buffer to buffer.
        self.input(Slot { place: slot.place.in_output(), ..slot })
            .map(|value| value.unary(Unary::Copy))
    }

    /// Row `index + row` of the table, or zeros if there is no such row. `index` is whole.
    pub(crate) fn table_row<'b>(&'b self, index: Scalar<'b>, row: usize) -> [Scalar<'b>; 4] {
        let terms = Box::new([Some((index.id, None)), None, None, None]);
        std::array::from_fn(|n| self.value(Node::Table { terms: terms.clone(), word: 4 * row + n }))
    }

    /// The sum, over one to four pairs of a row number and a weight, of the weight times the
    /// float `word` places after the start of that row.
    pub(crate) fn table_blend<'b>(
        &'b self,
        terms: &[(Scalar<'b>, Scalar<'b>)],
        word: usize,
    ) -> Scalar<'b> {
        debug_assert!((1..=MAX_TERMS).contains(&terms.len()));
        let terms =
            std::array::from_fn(|n| terms.get(n).map(|(row, weight)| (row.id, Some(weight.id))));
        self.value(Node::Table { terms: Box::new(terms), word })
    }

    /// The colour that a sampler gives at (u, v, w, level of detail).
    pub(crate) fn sample<'b>(&'b self, sampler: usize, at: [Scalar<'b>; 4]) -> [Scalar<'b>; 4] {
        std::array::from_fn(|channel| {
            self.value(Node::Sample { sampler, at: at.map(|x| x.id), channel })
        })
    }

    /// Stores those of `values` that the attribute has room for.
    pub(crate) fn output(&self, slot: Slot, values: [Scalar<'_>; 4]) {
        let holds_nan = matches!(slot.format.number(), Number::Float | Number::Half);
        let ids = std::array::from_fn(|n| match values[n] {
            _ if n >= slot.format.components() => self.literal(0.0).id,
            // Processors differ in the NaN that an operation yields.
            value if holds_nan && !self.graph.borrow().nodes[value.id].is_leaf() => {
                value.unary(Unary::Canonical).id
            }
            value => match self.graph.borrow().nodes[value.id] {
                // Packing saturates anyway.
                Node::Unary(Unary::Saturate, id) if slot.format.number() == Number::Unorm => id,
                _ => value.id,
            },
        });
        self.graph.borrow_mut().outputs.push((slot, Output::Floats(ids)));
    }

    /// Stores an input attribute as a repack would, or zero bytes if there is none.
    pub(crate) fn output_copy(&self, slot: Slot, from: Option<Slot>) {
        self.graph.borrow_mut().outputs.push((slot, from.map_or(Output::Zero, Output::Copy)));
    }

    /// Makes `flags`, a small whole number, the flags of each vertex.
    pub(crate) fn output_flags(&self, flags: Scalar<'_>) {
        self.graph.borrow_mut().flags = Some(flags.id);
    }

    /// The value of `node`: an equal one that is in scope, or else a new one.
    fn value(&self, node: Node) -> Scalar<'_> {
        let mut known = self.known.borrow_mut();
        let in_scope = |&id: &Id| {
            self.graph.borrow().blocks[id].is_none_or(|block| self.flow.borrow().is_open(block))
        };
        let id = known.get(&node).copied().filter(in_scope).unwrap_or_else(|| {
            let id = self.push(node.clone());
            known.insert(node, id);
            id
        });
        Scalar { builder: self, id }
    }

    fn push(&self, node: Node) -> Id {
        let mut graph = self.graph.borrow_mut();
        graph.blocks.push(self.flow.borrow().innermost().filter(|_| !node.is_leaf()));
        graph.nodes.push(node);
        graph.nodes.len() - 1
    }
}

//! The program as front ends leave it: scalar nodes in static single-assignment form.
//!
//! Every value is one float for each vertex. A condition is true where it is above 0, and
//! comparisons give 1 or 0.
//!
//! Branches are already converted to selections, so [`Node::When`] is only permission to skip work.
//! That lets the same graph run on lanes that diverge and on a GPU thread that does not.

use crate::codec::plan::Slot;

/// A node's place in the program.
pub type Id = usize;

/// The most table entries that one read blends.
pub(super) const MAX_TERMS: usize = 4;

/// An operation on one value.
#[allow(missing_docs, reason = "the rest are what their names say")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// The operand, in a place of its own.
    Copy,
    /// The operand, with every NaN replaced by the same one.
    Canonical,
    Abs,
    Floor,
    /// To nearest, ties to even.
    Round,
    /// Limited to 0 … 1, with 0 for NaN.
    Saturate,
    Sqrt,
    Exp2,
    /// Of the absolute value.
    Log2,
    Sin,
    Cos,
}

/// An operation on two values, `a` and `b`.
#[allow(missing_docs, reason = "the rest are what their names say")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// A product that is 0 if either factor is, even beside NaN or an infinity.
    MulZeroWins,
    Div,
    /// `|a|` to the power `b`. Anything to the power 0 is 1.
    Pow,
    /// `a` if `a < b`, else `b`.
    Min,
    /// `a` if `a ≥ b`, else `b`.
    Max,
    Less,
    AtLeast,
    Equal,
}

/// Which entries of the table a [`Node::Table`] reads: each an index in rows of four floats, with
/// its weight. A plain read has one, with no weight.
pub type Terms = [Option<(Id, Option<Id>)>; MAX_TERMS];

/// One step of a program.
#[allow(missing_docs, reason = "the rest are what their names say")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The bits of a float.
    Literal(u32),
    /// A float that each run supplies for all its vertices.
    Uniform(usize),
    /// A component of an attribute.
    Input(Slot, usize),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    /// The second operand where the first is true, and else the third.
    Select([Id; 3]),
    /// The float `word` places after the start of a row, in a table that each run supplies; or a
    /// weighted sum of several. Rows outside the table hold zeros.
    Table {
        terms: Box<Terms>,
        word: usize,
    },
    /// One channel of a texture, at (u, v, w, level of detail).
    Sample {
        sampler: usize,
        at: [Id; 4],
        channel: usize,
    },
    /// Opens a block whose values matter only where the operand is true.
    When(Id),
    /// A value that the loop `of` changes: `initial` at first, and `next` after each pass.
    Carried {
        of: Id,
        initial: Id,
        next: Id,
    },
    /// Opens a block that runs `count` times, or until `running` is false. Its own value starts at
    /// `start` and grows by `step`. Those three are the same for all vertices.
    Loop {
        count: Id,
        start: Id,
        step: Id,
        running: Option<Id>,
    },
    /// Closes a block.
    End(Id),
    /// Another name for an earlier node.
    Same(Id),
}

impl Node {
    /// Calls `visit` with each node whose value this one reads.
    pub(super) fn operands(&mut self, visit: impl FnMut(&mut Id)) {
        match self {
            Self::Literal(_) | Self::Uniform(_) | Self::Input(..) | Self::End(_) => {}
            Self::Unary(_, a) | Self::When(a) | Self::Same(a) => [a].into_iter().for_each(visit),
            Self::Binary(_, a, b) | Self::Carried { initial: a, next: b, .. } => {
                [a, b].into_iter().for_each(visit);
            }
            Self::Select(ids) => ids.iter_mut().for_each(visit),
            Self::Sample { at, .. } => at.iter_mut().for_each(visit),
            Self::Table { terms, .. } => {
                let terms = terms.iter_mut().flatten();
                terms
                    .flat_map(|(index, weight)| [Some(index), weight.as_mut()])
                    .flatten()
                    .for_each(visit);
            }
            Self::Loop { count, start, step, running } => {
                [count, start, step].into_iter().chain(running).for_each(visit);
            }
        }
    }

    /// Whether one instruction computes the value, into a column that no other node has.
    pub(super) fn is_arithmetic(&self) -> bool {
        matches!(self, Self::Unary(..) | Self::Binary(..) | Self::Select(_))
    }

    /// Whether the value is there before the program starts, and so belongs to no block.
    pub(super) fn is_leaf(&self) -> bool {
        matches!(self, Self::Literal(_) | Self::Uniform(_) | Self::Input(..))
    }
}

/// What an output attribute receives.
#[derive(Clone, Copy, Debug)]
pub enum Output {
    /// Zero bytes.
    Zero,
    /// An input: its bytes if the formats are equal, and else its values, rounded to nearest.
    Copy(Slot),
    /// As many of these as it stores, rounded as [`Slot::rounding`] says.
    Floats([Id; 4]),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// In the order of execution.
    pub(super) nodes: Vec<Node>,
    /// For each node, the innermost block around it.
    pub(super) blocks: Vec<Option<Id>>,
    /// How many uniforms a run supplies.
    pub(super) uniforms: usize,
    pub(super) outputs: Vec<(Slot, Output)>,
    /// A small whole number for each vertex, which a run hands to its caller: the clip flags.
    pub(super) flags: Option<Id>,
}

/// How a node that some output depends on is used.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Uses {
    /// How many operands and outputs name it.
    pub(super) count: usize,
    /// The last node that reads it, or `Id::MAX` for an output.
    pub(super) last: Id,
}

impl Graph {
    /// Sees through every [`Node::Same`], and finds the nodes that matter and how they are used.
    pub(super) fn analyse(&mut self) -> Vec<Option<Uses>> {
        let mut original: Vec<Id> = Vec::with_capacity(self.nodes.len());
        for (id, node) in self.nodes.iter().enumerate() {
            original.push(if let Node::Same(other) = *node { original[other] } else { id });
        }
        self.nodes.iter_mut().for_each(|node| node.operands(|id| *id = original[*id]));

        // Each entry is a node that matters, with the node that reads it if any does.
        let mut pending: Vec<(Id, Option<Id>)> = Vec::new();
        let floats = self.outputs.iter_mut().filter_map(|(_, output)| match output {
            Output::Floats(ids) => Some(ids),
            _ => None,
        });
        for id in floats.flatten().chain(&mut self.flags) {
            *id = original[*id];
            pending.push((*id, Some(Id::MAX)));
        }
        let mut uses = vec![None; self.nodes.len()];
        while let Some((id, reader)) = pending.pop() {
            if uses[id].is_none() {
                pending.extend(self.blocks[id].map(|block| (block, None)));
                match self.nodes[id] {
                    // `next` is read at the end of the loop, after every node that could be its last.
                    Node::Carried { of, initial, next } => {
                        pending.extend([(of, None), (initial, Some(id)), (next, Some(Id::MAX))]);
                    }
                    _ => self.nodes[id].operands(|operand| pending.push((*operand, Some(id)))),
                }
            }
            let Uses { count, last } = uses[id].get_or_insert_default();
            *count += usize::from(reader.is_some());
            *last = reader.unwrap_or(0).max(*last);
        }
        uses
    }
}

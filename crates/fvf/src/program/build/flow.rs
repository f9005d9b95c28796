//! Variables, branches and loops, turned into single assignments as they are written.
//!
//! A branch runs for every lane, and each variable that it changed then selects between its new
//! value and its old one. So no mask is kept at run time, and code outside branches pays nothing.

use super::{Builder, Scalar};
use crate::program::graph::{Id, Node, Unary};

/// A value that can be changed inside branches and loops.
#[derive(Clone, Copy)]
pub(crate) struct Variable(usize);

#[derive(Default)]
pub(super) struct Flow {
    /// The present value of each variable.
    values: Vec<Id>,
    /// True in the lanes that have taken every open branch and left no open loop. `None` for all.
    running: Option<Id>,
    blocks: Vec<Block>,
}

struct Block {
    node: Id,
    kind: Kind,
    /// The variables' values on entry. In a loop, those are its [`Node::Carried`].
    values: Vec<Id>,
    running_outside: Option<Id>,
}

#[derive(Clone, Copy)]
enum Kind {
    When { condition: Id, taken: Id },
    Loop { running: Option<Id> },
}

impl Flow {
    pub(super) fn innermost(&self) -> Option<Id> {
        self.blocks.last().map(|block| block.node)
    }

    pub(super) fn is_open(&self, node: Id) -> bool {
        self.blocks.iter().any(|block| block.node == node)
    }

    /// The lanes that have not left a loop, where some may have.
    fn unbroken(&self) -> Option<Id> {
        self.running.filter(|_| {
            self.blocks.iter().any(|block| matches!(block.kind, Kind::Loop { running: Some(_) }))
        })
    }
}

/// A [`Scalar`] made inside a block must not be used after it. Pass it out through a variable.
impl Builder {
    /// A new variable. It must be made outside every block.
    pub(crate) fn variable(&self, initial: Scalar<'_>) -> Variable {
        let mut flow = self.flow.borrow_mut();
        debug_assert!(flow.blocks.is_empty());
        flow.values.push(initial.id);
        Variable(flow.values.len() - 1)
    }

    pub(crate) fn get(&self, variable: Variable) -> Scalar<'_> {
        self.at(self.flow.borrow().values[variable.0])
    }

    /// Changes a variable, for the vertices that reach this point.
    pub(crate) fn set<'b>(&'b self, variable: Variable, value: Scalar<'b>) {
        let unbroken = self.flow.borrow().unbroken();
        let value =
            unbroken.map_or(value, |lanes| self.at(lanes).select(value, self.get(variable)));
        self.flow.borrow_mut().values[variable.0] = value.id;
    }

    /// Opens a block for the vertices where `condition` is true.
    pub(crate) fn when(&self, condition: Scalar<'_>) {
        let running_outside = self.flow.borrow().running;
        let taken = running_outside
            .map_or(condition.id, |running| self.at(condition.id).select(self.at(running), 0.0).id);
        let node = self.push(Node::When(taken));
        let flow = &mut *self.flow.borrow_mut();
        let kind = Kind::When { condition: condition.id, taken };
        flow.blocks.push(Block { node, kind, values: flow.values.clone(), running_outside });
        flow.running = Some(taken);
    }

    /// Ends the innermost block, a [`when`](Self::when), and opens one for the other vertices.
    pub(crate) fn otherwise(&self) {
        let Some(&Block { kind: Kind::When { condition, .. }, .. }) =
            self.flow.borrow().blocks.last()
        else {
            unreachable!("front ends check their nesting");
        };
        self.end();
        self.when(self.at(condition).not());
    }

    /// Opens a block that runs `count` times, and returns a counter that starts at `start` and
    /// grows by `step`. All three must be uniforms or literals. Only if `may_break` can the block
    /// hold a [`break_when`](Self::break_when).
    pub(crate) fn repeat<'b>(
        &'b self,
        [count, start, step]: [Scalar<'b>; 3],
        may_break: bool,
    ) -> Scalar<'b> {
        let (mut values, running_outside) = {
            let flow = self.flow.borrow();
            (flow.values.clone(), flow.running)
        };
        if may_break {
            values.push(running_outside.unwrap_or_else(|| self.literal(1.0).id));
        }
        let of = self.len() + values.len();
        for value in &mut values {
            *value = self.push(Node::Carried { of, initial: *value, next: *value });
        }
        let running = if may_break { values.pop() } else { None };
        let node =
            self.push(Node::Loop { count: count.id, start: start.id, step: step.id, running });

        let flow = &mut *self.flow.borrow_mut();
        flow.values.clone_from(&values);
        flow.running = running.or(running_outside);
        flow.blocks.push(Block { node, kind: Kind::Loop { running }, values, running_outside });
        self.at(node)
    }

    /// Takes the vertices where `condition` is true out of the innermost loop.
    pub(crate) fn break_when(&self, condition: Scalar<'_>) {
        let running =
            self.flow.borrow().unbroken().expect("the loop was opened as one that may break");
        let running = self.at(condition.id).select(0.0, self.at(running));
        self.flow.borrow_mut().running = Some(running.id);
    }

    /// Ends the innermost block.
    pub(crate) fn end(&self) {
        let (block, values, running) = {
            let flow = &mut *self.flow.borrow_mut();
            let block = flow.blocks.last_mut().expect("front ends check their nesting");
            (
                Block { values: std::mem::take(&mut block.values), ..*block },
                std::mem::take(&mut flow.values),
                flow.running,
            )
        };
        let changes = block.values.iter().copied().zip(values);
        let (values, running) = match block.kind {
            Kind::When { taken, .. } => {
                self.close(block.node);
                let merge = |(old, new)| self.at(taken).select(self.at(new), self.at(old)).id;
                let broke =
                    running.zip(block.running_outside).filter(|&(inside, _)| inside != taken);
                (
                    changes.map(merge).collect(),
                    broke.map(|(inside, outside)| merge((outside, inside))),
                )
            }
            Kind::Loop { running: carried } => {
                let values = changes.map(|(carried, next)| self.carry(carried, next)).collect();
                carried.zip(running).map(|(carried, next)| self.carry(carried, next));
                self.close(block.node);
                (values, None)
            }
        };
        let flow = &mut *self.flow.borrow_mut();
        (flow.values, flow.running) = (values, running.or(block.running_outside));
    }

    fn close(&self, block: Id) {
        self.push(Node::End(block));
        self.flow.borrow_mut().blocks.pop();
    }

    /// Gives a carried value its next one, and returns what it is after the loop.
    fn carry(&self, carried: Id, next: Id) -> Id {
        let Node::Carried { of, initial, .. } = self.graph.borrow().nodes[carried] else {
            unreachable!()
        };
        if next == carried {
            self.graph.borrow_mut().nodes[carried] = Node::Same(initial);
            return initial;
        }
        // Carried values are updated one by one, so none may be read straight from another. It may
        // yet prove to be one if it stands for a value that an inner loop left unchanged.
        let indirect =
            matches!(self.graph.borrow().nodes[next], Node::Carried { .. } | Node::Same(_));
        let next = if indirect { self.push(Node::Unary(Unary::Copy, next)) } else { next };
        self.graph.borrow_mut().nodes[carried] = Node::Carried { of, initial, next };
        carried
    }

    fn at(&self, id: Id) -> Scalar<'_> {
        Scalar { builder: self, id }
    }
}

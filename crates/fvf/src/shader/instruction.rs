//! An instruction with its operands decoded.

use super::opcode::{Comparison, Opcode};
use super::register::Bank;
use super::{Constant, Mask, Register, SamplerKind};
use crate::Semantic;

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    /// Where it starts in the bytecode, in bytes.
    pub(super) offset: usize,
    pub(super) opcode: Opcode,
    pub(super) comparison: Option<Comparison>,
    pub(super) destination: Option<Destination>,
    pub(super) predicate: Option<Source>,
    pub(super) sources: Vec<Source>,
    pub(super) declaration: Option<Declaration>,
}

impl Instruction {
    /// Every register that it reads by name, the further rows of a matrix included.
    pub(super) fn reads(&self) -> impl Iterator<Item = Place> {
        let rows = self.opcode.matrix().map_or(0, |(_, rows)| rows as u16);
        let further = (1..rows).map(|row| self.sources[1].place.after(row));
        self.sources.iter().map(|source| source.place).chain(further)
    }

    /// Every register that it reads or writes by name.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> {
        self.reads().chain(self.destination.map(|destination| destination.place))
    }
}

/// What a `dcl` or a `def` says about its destination.
#[derive(Clone, Copy, Debug)]
pub(super) enum Declaration {
    Semantic(Semantic),
    Sampler(SamplerKind),
    Constant(Constant),
}

/// A register, or one at a distance from it that is known only when the shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) register: Register,
    pub(super) index: Option<Index>,
}

impl Place {
    pub(super) fn bank(self) -> Bank {
        self.register.bank
    }

    pub(super) fn after(self, count: u16) -> Self {
        Self { register: self.register.after(count), ..self }
    }
}

/// What relative addressing adds to a register's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Index {
    /// This lane of a0.
    Address(usize),
    /// aL.
    Counter,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub(super) place: Place,
    /// For each lane of the operand, the lane of the register.
    pub(super) swizzle: [usize; 4],
    pub(super) absolute: bool,
    /// Negation for a number, and "not" for a condition.
    pub(super) negate: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    pub(super) place: Place,
    pub(super) mask: Mask,
    pub(super) saturate: bool,
}

//! Reading operands and writing results.

use std::array::from_fn;
use std::collections::BTreeMap;

use super::Lowering;
use crate::codec::plan::FILL;
use crate::program::{Scalar, Variable};
use crate::shader::instruction::{Destination, Index, Instruction, Place, Source};
use crate::shader::register::Bank;
use crate::shader::{Port, Register, Shader};
use crate::stage::{Stage, Vector};

/// A variable for each lane that the shader can write, holding what an unwritten one reads as.
pub(super) fn variables(stage: &Stage<'_>, shader: &Shader) -> BTreeMap<Register, [Variable; 4]> {
    let computed = shader.instructions.iter().filter(|at| !at.opcode.declares());
    let written = computed.filter_map(|at| Some(at.destination?.place.register));
    let mut variables = BTreeMap::new();
    for register in written.chain(shader.outputs().iter().map(|port| port.register)) {
        let initial = match (register.bank, register.number) {
            (Bank::Color, 0) => [1.0; 4],
            (Bank::TexCoord, _) | (Bank::Raster, 0) => FILL,
            _ => [0.0; 4],
        };
        let create = || stage.literals(initial).map(|value| stage.builder.variable(value));
        variables.entry(register).or_insert_with(create);
    }
    variables
}

impl<'b> Lowering<'_, 'b> {
    /// The present value of a register.
    pub(super) fn register(&self, register: Register) -> Vector<'b> {
        let zeros = || self.stage.literals([0.0; 4]);
        match register.bank {
            Bank::Float | Bank::Bool => self.constants.get(register),
            Bank::Counter => [self.counter; 4],
            Bank::Input => {
                let port = self.shader.inputs().iter().find(|port| port.register == register);
                port.and_then(|port| self.stage.input(port.semantic)).unwrap_or_else(zeros)
            }
            _ => (self.variables.get(&register))
                .map_or_else(zeros, |lanes| lanes.map(|lane| self.stage.builder.get(lane))),
        }
    }

    fn index(&self, index: Index) -> Scalar<'b> {
        match index {
            Index::Address(lane) => self.register(Register::new(Bank::Address, 0))[lane],
            Index::Counter => self.counter,
        }
    }

    /// Each register of `ports`, with the condition that `base` plus `index` names it.
    fn candidates(
        &self,
        ports: &[Port],
        base: Register,
        index: Index,
    ) -> BTreeMap<Register, Scalar<'b>> {
        let distance = |port: &Port| f32::from(port.register.number) - f32::from(base.number);
        ports.iter().map(|port| (port.register, self.index(index).equal(distance(port)))).collect()
    }

    fn read(&self, Place { register, index }: Place) -> Vector<'b> {
        let Some(index) = index else { return self.register(register) };
        if register.bank == Bank::Float {
            return self.stage.builder.table_row(self.index(index), register.number.into());
        }
        let candidates = self.candidates(self.shader.inputs(), register, index);
        candidates.into_iter().fold(self.stage.literals([0.0; 4]), |others, (register, is_it)| {
            let value = self.register(register);
            from_fn(|lane| is_it.select(value[lane], others[lane]))
        })
    }

    fn swizzled(&self, source: Source) -> Vector<'b> {
        let value = self.read(source.place);
        source.swizzle.map(|lane| value[lane])
    }

    /// An operand of arithmetic.
    pub(super) fn vector(&self, source: Source) -> Vector<'b> {
        let lanes = self.swizzled(source).map(|x| if source.absolute { x.abs() } else { x });
        lanes.map(|x| if source.negate { -x } else { x })
    }

    /// An operand of which one lane counts.
    pub(super) fn scalar(&self, source: Source) -> Scalar<'b> {
        self.vector(source)[3]
    }

    /// An operand that is b or p0.
    pub(super) fn truth(&self, source: Source) -> Vector<'b> {
        self.swizzled(source).map(|x| if source.negate { x.not() } else { x })
    }

    /// Writes the lanes of `result` that exist, and that the mask and the predicate allow.
    pub(super) fn write(&self, at: &Instruction, result: &[Scalar<'b>]) {
        let Some(Destination { place, mask, saturate }) = at.destination else { return };
        let builder = self.stage.builder;
        let allowed = at.predicate.map_or(self.stage.literals([1.0; 4]), |p| self.truth(p));
        let targets = match place.index {
            Some(index) => self.candidates(self.shader.outputs(), place.register, index),
            None => BTreeMap::from([(place.register, builder.literal(1.0))]),
        };
        for (register, is_it) in targets {
            for lane in mask.lanes().filter(|&lane| lane < result.len()) {
                let variable = self.variables[&register][lane];
                let old = builder.get(variable);
                let new = if saturate { result[lane].saturate() } else { result[lane] };
                builder.set(variable, is_it.select(allowed[lane].select(new, old), old));
            }
        }
    }
}

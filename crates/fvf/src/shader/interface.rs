//! What a shader takes in and gives out.

use std::collections::BTreeSet;

use super::instruction::{Declaration, Destination, Instruction};
use super::read::Listing;
use super::register::Bank;
use super::{Mask, Profile, Register, ShaderError, ShaderProblem};
use crate::d3d_enum::d3d_enum;
use crate::layout::D3D8_REGISTERS;
use crate::state::Constant;
use crate::{Semantic, Usage};

/// An input or an output of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    /// The element that it is paired with.
    pub semantic: Semantic,
    /// Where the shader keeps it.
    pub register: Register,
    /// The lanes of that register. Only version 3 lets outputs share one.
    pub mask: Mask,
}

impl Port {
    /// How many values it carries. A point size is one, whatever its mask.
    pub(super) fn components(&self) -> usize {
        if self.semantic == Usage::PointSize.into() { 1 } else { self.mask.lanes().count() }
    }
}

d3d_enum! {
    /// The shape of texture that a sampler is declared for: `D3DSAMPLER_TEXTURE_TYPE`.
    pub enum SamplerKind: u8 {
        /// Addressed by x and y.
        Flat = 2, "2d";
        /// Addressed by a direction.
        Cube = 3, "cube";
        /// Addressed by x, y and z.
        Volume = 4, "volume";
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Interface {
    pub(super) inputs: Vec<Port>,
    pub(super) outputs: Vec<Port>,
    pub(super) samplers: Vec<(Register, SamplerKind)>,
    pub(super) definitions: Vec<Constant>,
    pub(super) binds_by_register: bool,
}

impl Interface {
    pub(super) fn new(listing: &Listing<'_>) -> Result<Self, ShaderError> {
        let Listing { profile, instructions, end, .. } = listing;
        let mut interface = Self::default();
        for at in instructions {
            if let (Some(declaration), Some(destination)) = (at.declaration, at.destination) {
                interface.declare(declaration, destination).map_err(|error| error.at(at.offset))?;
            }
        }

        let named = instructions.iter().flat_map(Instruction::places).map(|place| place.register);
        let named: BTreeSet<_> = named.filter(|r| r.number < r.bank.len(*profile)).collect();
        if *profile == Profile::Vs1_1 && interface.inputs.is_empty() {
            let inputs = named.iter().filter(|register| register.bank == Bank::Input);
            interface.inputs = inputs.copied().map(implied_port).collect();
            interface.binds_by_register = !interface.inputs.is_empty();
        }
        if profile.major() < 3 {
            if !named.contains(&Register::POSITION) {
                return Err(ShaderProblem::NoPosition.at(*end));
            }
            let outputs = named.iter().filter(|register| register.bank.is_output());
            interface.outputs = outputs.copied().map(implied_port).collect();
        }

        for at in instructions {
            let mut named = at.places().filter(|place| place.index.is_none());
            if let Some(place) = named.find(|place| interface.lacks(place.register)) {
                return Err(ShaderProblem::Undeclared(place.register).at(at.offset));
            }
        }
        Ok(interface)
    }

    fn declare(&mut self, declaration: Declaration, at: Destination) -> Result<(), ShaderProblem> {
        let (register, mask) = (at.place.register, at.mask);
        match declaration {
            Declaration::Constant(constant) => self.definitions.push(constant),
            Declaration::Semantic(semantic) if register.bank == Bank::Output => {
                self.declare_output(Port { semantic, register, mask })?;
            }
            _ if !self.lacks(register) => return Err(ShaderProblem::Redeclared(register)),
            Declaration::Semantic(semantic) => self.inputs.push(Port { semantic, register, mask }),
            Declaration::Sampler(kind) => self.samplers.push((register, kind)),
        }
        Ok(())
    }

    fn declare_output(&mut self, port: Port) -> Result<(), ShaderProblem> {
        let overlaps = |old: &Port| old.register == port.register && old.mask.0 & port.mask.0 != 0;
        if self.outputs.iter().any(overlaps) {
            return Err(ShaderProblem::Redeclared(port.register));
        }
        if self.outputs.iter().any(|old| old.semantic == port.semantic) {
            return Err(ShaderProblem::RepeatedOutput(port.semantic));
        }
        if port.semantic == Usage::Position.into() && port.mask != Mask::ALL {
            return Err(ShaderProblem::PartialPosition(port.register));
        }
        self.outputs.push(port);
        Ok(())
    }

    /// Whether `register` needs a declaration and has none.
    fn lacks(&self, register: Register) -> bool {
        match register.bank {
            Bank::Input => !self.inputs.iter().any(|port| port.register == register),
            Bank::Output => !self.outputs.iter().any(|port| port.register == register),
            Bank::Sampler => !self.samplers.iter().any(|&(sampler, _)| sampler == register),
            _ => false,
        }
    }
}

/// The port of a register whose meaning is fixed: an input of Direct3D 8, or an output before
/// version 3.
fn implied_port(register: Register) -> Port {
    let numbered = |usage| (Semantic::new(usage, register.number as u8), Mask::ALL);
    let (semantic, mask) = match register.bank {
        Bank::Input => (D3D8_REGISTERS[usize::from(register.number)].1, Mask::ALL),
        Bank::Color => numbered(Usage::Color),
        Bank::TexCoord => numbered(Usage::TexCoord),
        _ if register == Register::FOG => (Usage::Fog.into(), Mask(1)),
        _ if register == Register::POINT_SIZE => (Usage::PointSize.into(), Mask(1)),
        _ => numbered(Usage::Position),
    };
    Port { semantic, register, mask }
}

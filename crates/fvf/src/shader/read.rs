//! From tokens to instructions, each checked on its own.

use super::instruction::{Declaration, Destination, Index, Instruction, Place, Source};
use super::opcode::{Comparison, Opcode, Role};
use super::register::Bank;
use super::{Constant, Mask, Profile, Register, SamplerKind, Shader, ShaderError, ShaderProblem};
use crate::{Semantic, Usage};

type Result<T> = std::result::Result<T, ShaderError>;

pub(super) const END: u32 = 0x0000_FFFF;
const COMMENT: u32 = 0xFFFE;
pub(super) const RELATIVE: u32 = 1 << 13;
pub(super) const SATURATE: u32 = 1 << 20;
pub(super) const PREDICATED: u32 = 1 << 28;
pub(super) const OPERAND: u32 = 1 << 31;

/// What a shader's tokens hold.
pub(super) struct Listing<'a> {
    pub(super) profile: Profile,
    pub(super) instructions: Vec<Instruction>,
    pub(super) comments: Vec<&'a [u8]>,
    /// Where the end token starts.
    pub(super) end: usize,
}

pub(super) fn read(bytes: &[u8]) -> Result<Listing<'_>> {
    let mut reader = Reader { bytes, offset: 0, profile: Profile::Vs1_1 };
    let version = reader.token()?;
    let profile = Profile::from_token(version).ok_or_else(|| match version >> 10 {
        0x3F_FFC0 => reader.error(ShaderProblem::PixelShader),
        _ => reader.error(ShaderProblem::Version(version)),
    })?;
    reader.profile = profile;

    let (mut instructions, mut comments) = (Vec::new(), Vec::new());
    loop {
        match reader.token()? {
            END => return Ok(Listing { profile, instructions, comments, end: reader.offset - 4 }),
            token if token & (OPERAND | 0xFFFF) == COMMENT => {
                comments.push(reader.take(4 * (token >> 16) as usize)?);
            }
            _ if instructions.len() == Shader::MAX_INSTRUCTIONS => {
                return Err(reader.error(ShaderProblem::TooLong));
            }
            token => instructions.push(reader.instruction(token)?),
        }
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    profile: Profile,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let taken = self.bytes[self.offset..].get(..count);
        let taken = taken.ok_or(ShaderProblem::Truncated.at(self.bytes.len() & !3))?;
        self.offset += count;
        Ok(taken)
    }

    fn token(&mut self) -> Result<u32> {
        self.take(4).map(bytemuck::pod_read_unaligned)
    }

    /// Blames the token that was read last.
    fn error(&self, problem: ShaderProblem) -> ShaderError {
        problem.at(self.offset - 4)
    }

    fn invalid(&self, field: &'static str, found: u32) -> ShaderError {
        self.error(ShaderProblem::Field { field, found })
    }

    fn require(&self, what: &'static str, needed: Profile) -> Result<()> {
        if self.profile < needed {
            return Err(self.error(ShaderProblem::TooNew { what, needed, found: self.profile }));
        }
        Ok(())
    }

    fn instruction(&mut self, token: u32) -> Result<Instruction> {
        let offset = self.offset - 4;
        let opcode = Opcode::from_code(token as u16).filter(|_| token & OPERAND == 0);
        let opcode = opcode.ok_or(self.error(ShaderProblem::Opcode(token)))?;
        let signature = opcode.signature(self.profile);
        self.require(if opcode == Opcode::IfC { "ifc" } else { opcode.name() }, opcode.since())?;

        let code = token >> 16 & 7;
        let comparison = Comparison::from_code(code as u8).ok_or(self.invalid("comparison", code));
        let comparison = opcode.compares().then_some(comparison).transpose()?;
        let is_predicated = token & PREDICATED != 0;
        if is_predicated {
            self.require("predication", Profile::Vs2X)?;
            if signature.destination.is_none() || opcode.declares() {
                return Err(self.error(ShaderProblem::Predicated(opcode.name())));
            }
        }

        let usage = (opcode == Opcode::Dcl).then(|| self.token()).transpose()?;
        let destination = signature.destination.map(|role| self.destination(role)).transpose()?;
        let predicate = is_predicated.then(|| self.source(Role::Predicate)).transpose()?;
        let sources = signature.sources.iter().map(|&role| self.source(role));
        let sources = sources.collect::<Result<_>>()?;
        let declaration = match (destination.map(|d| d.place.register), usage) {
            (Some(register), Some(usage)) => {
                Some(declaration(register, usage).map_err(|problem| problem.at(offset + 4))?)
            }
            (Some(register), None) if opcode.declares() => Some(self.definition(register)?),
            _ => None,
        };

        let (expected, found) = ((self.offset - offset) / 4 - 1, (token >> 24 & 0xF) as usize);
        if self.profile.major() > 1 && found != expected {
            return Err(ShaderProblem::Length { name: opcode.name(), expected, found }.at(offset));
        }
        Ok(Instruction { offset, opcode, comparison, destination, predicate, sources, declaration })
    }

    fn definition(&mut self, Register { bank, number: register }: Register) -> Result<Declaration> {
        use bytemuck::pod_read_unaligned as value;
        Ok(Declaration::Constant(match bank {
            Bank::Float => Constant::Float { register, value: value(self.take(16)?) },
            Bank::Integer => Constant::Int { register, value: value(self.take(16)?) },
            _ => Constant::Bool { register, value: self.token()? != 0 },
        }))
    }

    fn destination(&mut self, role: Role) -> Result<Destination> {
        let (token, register) = self.register(role)?;
        // The other two flags, partial precision and centroid, mean nothing to a vertex.
        let (mask, saturate) = (Mask((token >> 16 & 0xF) as u8), token & SATURATE != 0);
        match token >> 24 & 0xF {
            0 => Ok(Destination { place: self.place(token, register, role)?, mask, saturate }),
            shift => Err(self.invalid("result shift", shift)),
        }
    }

    fn source(&mut self, role: Role) -> Result<Source> {
        let (token, register) = self.register(role)?;
        let (absolute, negate) = match (token >> 24 & 0xF, role) {
            (0, _) => (false, false),
            (1, Role::Number) | (13, Role::Condition | Role::Predicate) => (false, true),
            (11, Role::Number) => (true, false),
            (12, Role::Number) => (true, true),
            (modifier, _) => return Err(self.invalid("source modifier", modifier)),
        };
        let place = self.place(token, register, role)?;
        Ok(Source { place, swizzle: swizzle(token), absolute, negate })
    }

    /// Reads an operand's token, and checks its register.
    fn register(&mut self, role: Role) -> Result<(u32, Register)> {
        let (token, profile) = (self.token()?, self.profile);
        if token & OPERAND == 0 {
            return Err(self.error(ShaderProblem::NotOperand(token)));
        }
        let register = Register::from_token(token, profile);
        let register = register.map_err(|ty| self.invalid("register type", ty))?;
        if register.number >= register.bank.len(profile) {
            return Err(self.error(ShaderProblem::NoRegister { register, profile }));
        }
        match role.admits(register.bank) {
            (true, _) => Ok((token, register)),
            (false, expected) => {
                Err(self.error(ShaderProblem::WrongRegister { expected, found: register }))
            }
        }
    }

    /// Reads the index that follows an operand, if it has one.
    fn place(&mut self, token: u32, register: Register, role: Role) -> Result<Place> {
        if token & RELATIVE == 0 {
            return Ok(Place { register, index: None });
        }
        match (role, register.bank) {
            (Role::Number, Bank::Float) | (Role::Result | Role::Moved, Bank::Output) => {}
            (Role::Number, Bank::Input) => self.require("an indexed input", Profile::Vs3_0)?,
            _ => return Err(self.error(ShaderProblem::Indexed(register))),
        }
        let index = match self.profile {
            Profile::Vs1_1 => Index::Address(0),
            _ => match self.register(Role::Index)? {
                (token, Register { bank: Bank::Address, .. }) => Index::Address(swizzle(token)[0]),
                _ => Index::Counter,
            },
        };
        Ok(Place { register, index: Some(index) })
    }
}

fn swizzle(token: u32) -> [usize; 4] {
    [16, 18, 20, 22].map(|shift| (token >> shift & 3) as usize)
}

/// What the first token of a `dcl` says about `register`.
fn declaration(register: Register, token: u32) -> std::result::Result<Declaration, ShaderProblem> {
    if register.bank == Bank::Sampler {
        let found = token >> 27 & 0xF;
        let kind = SamplerKind::from_code(found as u8);
        kind.map(Declaration::Sampler).ok_or(ShaderProblem::Field { field: "sampler type", found })
    } else {
        let (found, index) = (token & 0xF, (token >> 16 & 0xF) as u8);
        let semantic = Usage::from_code(found as u8).map(|usage| Semantic::new(usage, index));
        semantic.map(Declaration::Semantic).ok_or(ShaderProblem::Field { field: "usage", found })
    }
}

impl Role {
    /// Whether an operand may name this bank, and what it may name in words.
    fn admits(self, bank: Bank) -> (bool, &'static str) {
        use Bank::*;
        let is_result = bank == Temporary || bank.is_output();
        match self {
            Self::Number => (matches!(bank, Temporary | Input | Float | Counter), "r, v or c"),
            Self::Condition => (matches!(bank, Bool | Predicate), "b or p0"),
            Self::Predicate => (bank == Predicate, "p0"),
            Self::Counter => (bank == Counter, "aL"),
            Self::Index => (matches!(bank, Address | Counter), "a0 or aL"),
            Self::Integer => (bank == Integer, "an integer constant"),
            Self::Label => (bank == Label, "a label"),
            Self::Sampler => (bank == Sampler, "a sampler"),
            Self::Result => (is_result, "a temporary or an output"),
            Self::Moved => (is_result || bank == Address, "a temporary, an output or a0"),
            Self::Address => (bank == Address, "a0"),
            Self::Declared => (matches!(bank, Input | Output | Sampler), "v, o or s"),
            Self::Float => (bank == Float, "a float constant"),
            Self::Bool => (bank == Bool, "a boolean constant"),
        }
    }
}

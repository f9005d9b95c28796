//! Why bytecode is refused.

use super::{Profile, Register, Shader};
use crate::Semantic;

/// What is wrong with a shader, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("token {} at byte {offset:#x}: {problem}", offset / 4)]
pub struct ShaderError {
    /// Where the token at fault starts, in bytes.
    pub offset: usize,
    /// What is wrong with it.
    pub problem: ShaderProblem,
}

/// What can be wrong with a shader.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShaderProblem {
    /// The first token is no version.
    #[error("expected a vertex shader's version, vs_1_1 to vs_3_0, but found {0:#010x}")]
    Version(u32),
    /// The first token is a pixel shader's version.
    #[error("this is a pixel shader, not a vertex shader")]
    PixelShader,
    /// The bytes run out.
    #[error("the bytecode stops before its end token, 0x0000ffff")]
    Truncated,
    /// The token is no instruction of a vertex shader.
    #[error("unknown opcode {} in {:#010x}", .0 & 0xFFFF, .0)]
    Opcode(u32),
    /// The profile lacks an instruction or a feature.
    #[error("{what} needs {needed}, but the shader is {found}")]
    TooNew {
        /// The instruction or feature.
        what: &'static str,
        /// The first profile that has it.
        needed: Profile,
        /// The shader's.
        found: Profile,
    },
    /// The instruction states a length that its operands do not have.
    #[error("the operands of {name} take {expected} tokens, but it announces {found}")]
    Length {
        /// The instruction.
        name: &'static str,
        /// What its operands take.
        expected: usize,
        /// What it states.
        found: usize,
    },
    /// The token should be an operand, but lacks the top bit.
    #[error("expected an operand, but found {0:#010x}")]
    NotOperand(u32),
    /// A field of the token holds a number that means nothing there.
    #[error("{field} {found} is not valid here")]
    Field {
        /// Which field, such as "register type".
        field: &'static str,
        /// Its value.
        found: u32,
    },
    /// The profile has no such register.
    #[error("{profile} has no register {register}")]
    NoRegister {
        /// The register.
        register: Register,
        /// The shader's profile.
        profile: Profile,
    },
    /// The operand names the wrong kind of register.
    #[error("expected {expected}, but found {found}")]
    WrongRegister {
        /// What may stand here.
        expected: &'static str,
        /// What does.
        found: Register,
    },
    /// The register does not allow relative addressing.
    #[error("{0} cannot be indexed here")]
    Indexed(Register),
    /// Flow control or a declaration carries a predicate.
    #[error("{0} cannot be predicated")]
    Predicated(&'static str),
    /// An input, an output or a sampler has no `dcl`.
    #[error("{0} is used, but not declared")]
    Undeclared(Register),
    /// A register is declared, or a label defined, twice.
    #[error("{0} is declared twice")]
    Redeclared(Register),
    /// Two outputs have one semantic.
    #[error("two outputs are {0}")]
    RepeatedOutput(Semantic),
    /// A shader before version 3 never writes oPos.
    #[error("the shader never writes oPos")]
    NoPosition,
    /// The position is declared with fewer than four lanes.
    #[error("the position needs all four lanes of {0}")]
    PartialPosition(Register),
    /// The blocks do not nest.
    #[error("expected {expected}, but found {found}")]
    Nesting {
        /// What would close the open block.
        expected: &'static str,
        /// What came instead.
        found: &'static str,
    },
    /// A break has no loop round it in its own routine.
    #[error("break is outside any loop")]
    StrayBreak,
    /// No label follows the call.
    #[error("{0} is called, but no later subroutine has that label")]
    NoLabel(Register),
    /// Loops, branches or calls are nested too deeply.
    #[error("{what} are nested more than {max} deep")]
    TooDeep {
        /// Which.
        what: &'static str,
        /// The limit.
        max: usize,
    },
    /// The shader passes [`Shader::MAX_INSTRUCTIONS`].
    #[error("more than {} instructions, with each call written out", Shader::MAX_INSTRUCTIONS)]
    TooLong,
    /// The shader needs more than hardware of its profile has. Only [`Shader::check_hardware`]
    /// gives this.
    #[error("{found} {what}, but {profile} hardware need only have {max}")]
    Hardware {
        /// What it needs too many of.
        what: &'static str,
        /// How many it needs.
        found: usize,
        /// How many the profile promises.
        max: usize,
        /// The shader's profile.
        profile: Profile,
    },
}

impl ShaderProblem {
    pub(super) fn at(self, offset: usize) -> ShaderError {
        ShaderError { offset, problem: self }
    }
}

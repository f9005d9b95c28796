//! The instructions, and the operands that each takes.

use super::Profile;
use crate::d3d_enum::d3d_enum;

d3d_enum! {
    /// `D3DSHADER_INSTRUCTION_OPCODE_TYPE`, as far as vertex shaders use it. The instructions that
    /// carry a comparison are named without it.
    pub(super) enum Opcode: u16 {
        Nop = 0, "nop";
        Mov = 1, "mov";
        Add = 2, "add";
        Sub = 3, "sub";
        Mad = 4, "mad";
        Mul = 5, "mul";
        Rcp = 6, "rcp";
        Rsq = 7, "rsq";
        Dp3 = 8, "dp3";
        Dp4 = 9, "dp4";
        Min = 10, "min";
        Max = 11, "max";
        Slt = 12, "slt";
        Sge = 13, "sge";
        Exp = 14, "exp";
        Log = 15, "log";
        Lit = 16, "lit";
        Dst = 17, "dst";
        Lrp = 18, "lrp";
        Frc = 19, "frc";
        M4x4 = 20, "m4x4";
        M4x3 = 21, "m4x3";
        M3x4 = 22, "m3x4";
        M3x3 = 23, "m3x3";
        M3x2 = 24, "m3x2";
        Call = 25, "call";
        CallNz = 26, "callnz";
        Loop = 27, "loop";
        Ret = 28, "ret";
        EndLoop = 29, "endloop";
        Label = 30, "label";
        Dcl = 31, "dcl";
        Pow = 32, "pow";
        Crs = 33, "crs";
        Sgn = 34, "sgn";
        Abs = 35, "abs";
        Nrm = 36, "nrm";
        SinCos = 37, "sincos";
        Rep = 38, "rep";
        EndRep = 39, "endrep";
        If = 40, "if";
        IfC = 41, "if";
        Else = 42, "else";
        EndIf = 43, "endif";
        Break = 44, "break";
        BreakC = 45, "break";
        Mova = 46, "mova";
        DefB = 47, "defb";
        DefI = 48, "defi";
        Expp = 78, "expp";
        Logp = 79, "logp";
        Def = 81, "def";
        Setp = 94, "setp";
        Texldl = 95, "texldl";
        BreakP = 96, "breakp";
    }
}

d3d_enum! {
    /// `D3DSHADER_COMPARISON`
    pub(super) enum Comparison: u8 {
        Greater = 1, "gt";
        Equal = 2, "eq";
        GreaterOrEqual = 3, "ge";
        Less = 4, "lt";
        NotEqual = 5, "ne";
        LessOrEqual = 6, "le";
    }
}

/// What an operand is for, which decides the registers that it may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Number,
    Condition,
    Predicate,
    Counter,
    Index,
    Integer,
    Label,
    Sampler,
    /// The destination of arithmetic.
    Result,
    /// The destination of `mov`, which may also be a0.
    Moved,
    Address,
    Declared,
    Float,
    Bool,
}

/// The operands of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub(super) destination: Option<Role>,
    pub(super) sources: &'static [Role],
}

impl Opcode {
    pub(super) fn signature(self, profile: Profile) -> Signature {
        use Opcode::*;
        use Role::Number;
        let numbers = |count| (Some(Role::Result), &[Number; 3][..count]);
        let (destination, sources): (_, &[Role]) = match self {
            // Before version 3 it is handed the coefficients of its series.
            SinCos if profile.major() < 3 => numbers(3),
            Rcp | Rsq | Exp | Log | Lit | Frc | Abs | Nrm | SinCos | Expp | Logp => numbers(1),
            Add | Sub | Mul | Dp3 | Dp4 | Min | Max | Slt | Sge | Dst | Pow | Crs => numbers(2),
            M4x4 | M4x3 | M3x4 | M3x3 | M3x2 => numbers(2),
            Mad | Lrp | Sgn => numbers(3),
            Mov => (Some(Role::Moved), &[Number]),
            Mova => (Some(Role::Address), &[Number]),
            Setp => (Some(Role::Predicate), &[Number, Number]),
            Texldl => (Some(Role::Result), &[Number, Role::Sampler]),
            Dcl => (Some(Role::Declared), &[]),
            Def => (Some(Role::Float), &[]),
            DefI => (Some(Role::Integer), &[]),
            DefB => (Some(Role::Bool), &[]),
            Nop | Ret | EndLoop | EndRep | Else | EndIf | Break => (None, &[]),
            Call | Label => (None, &[Role::Label]),
            CallNz => (None, &[Role::Label, Role::Condition]),
            Loop => (None, &[Role::Counter, Role::Integer]),
            Rep => (None, &[Role::Integer]),
            If => (None, &[Role::Condition]),
            IfC | BreakC => (None, &[Number, Number]),
            BreakP => (None, &[Role::Predicate]),
        };
        Signature { destination, sources }
    }

    /// The first profile that has it.
    pub(super) fn since(self) -> Profile {
        use Opcode::*;
        match self {
            Texldl => Profile::Vs3_0,
            IfC | Break | BreakC | BreakP | Setp => Profile::Vs2X,
            Lrp | Pow | Crs | Sgn | Abs | Nrm | SinCos | Mova | DefB | DefI => Profile::Vs2_0,
            Call | CallNz | Label | Ret | Loop | EndLoop | Rep | EndRep => Profile::Vs2_0,
            If | Else | EndIf => Profile::Vs2_0,
            _ => Profile::Vs1_1,
        }
    }

    /// For a matrix instruction, how many lanes each dot product sums, and how many there are.
    pub(super) fn matrix(self) -> Option<(usize, usize)> {
        match self {
            Self::M4x4 => Some((4, 4)),
            Self::M4x3 => Some((4, 3)),
            Self::M3x4 => Some((3, 4)),
            Self::M3x3 => Some((3, 3)),
            Self::M3x2 => Some((3, 2)),
            _ => None,
        }
    }

    pub(super) fn compares(self) -> bool {
        matches!(self, Self::IfC | Self::BreakC | Self::Setp)
    }

    /// Whether it is a declaration or a definition, which holds for the whole shader.
    pub(super) fn declares(self) -> bool {
        matches!(self, Self::Dcl | Self::Def | Self::DefI | Self::DefB)
    }
}

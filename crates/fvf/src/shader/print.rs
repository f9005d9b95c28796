//! The disassembler.

use std::fmt::{self, Display, Formatter};

use super::instruction::{Declaration, Destination, Index, Instruction, Place, Source};
use super::opcode::Opcode;
use super::register::{Bank, letter};
use super::{Constant, Mask, Shader};

/// Prints the shader in the assembly language of D3DX, after a comment that lists its variables.
impl Display for Shader {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Opcode::{Else, EndIf, EndLoop, EndRep, If, IfC, Label, Loop, Rep};
        for variable in self.table().variables() {
            writeln!(f, "// {:<11} {variable}", variable.location())?;
        }
        writeln!(f, "{}", self.profile)?;
        let mut depth = 0;
        for instruction in &self.instructions {
            let opcode = instruction.opcode;
            depth -= usize::from(matches!(opcode, Else | EndIf | EndLoop | EndRep));
            let gap = if opcode == Label { "\n" } else { "" };
            writeln!(f, "{gap}{:1$}{instruction}", "", 2 * depth)?;
            depth += usize::from(matches!(opcode, If | IfC | Else | Loop | Rep));
        }
        Ok(())
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(predicate) = self.predicate {
            write!(f, "({predicate}) ")?;
        }
        write!(f, "{}", self.opcode)?;
        if let Some(comparison) = self.comparison {
            write!(f, "_{comparison}")?;
        }
        if self.destination.is_some_and(|destination| destination.saturate) {
            write!(f, "_sat")?;
        }

        let mut operands = Vec::from_iter(self.destination.map(|d| d.to_string()));
        operands.extend(self.sources.iter().map(Source::to_string));
        match self.declaration {
            Some(Declaration::Semantic(semantic)) => {
                write!(f, "_{}", semantic.usage.name().to_ascii_lowercase())?;
                if semantic.index > 0 {
                    write!(f, "{}", semantic.index)?;
                }
            }
            Some(Declaration::Sampler(kind)) => write!(f, "_{kind}")?,
            Some(Declaration::Constant(constant)) => match constant {
                Constant::Float { value, .. } => operands.extend(value.map(|x| x.to_string())),
                Constant::Int { value, .. } => operands.extend(value.map(|n| n.to_string())),
                Constant::Bool { value, .. } => operands.push(value.to_string()),
            },
            None => {}
        }
        if operands.is_empty() { Ok(()) } else { write!(f, " {}", operands.join(", ")) }
    }
}

impl Place {
    fn write(self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(Index::Address(lane)) => write!(f, "{}[a0.{}]", self.register, letter(lane)),
            Some(Index::Counter) => write!(f, "{}[aL]", self.register),
            None => write!(f, "{}", self.register),
        }
    }
}

impl Display for Destination {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.place.write(f)?;
        if self.mask == Mask::ALL { Ok(()) } else { write!(f, ".{}", self.mask) }
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.negate {
            let is_condition = matches!(self.place.bank(), Bank::Bool | Bank::Predicate);
            f.write_str(if is_condition { "!" } else { "-" })?;
        }
        self.place.write(f)?;
        if self.absolute {
            f.write_str("_abs")?;
        }
        match self.swizzle {
            [0, 1, 2, 3] => Ok(()),
            [x, ..] if self.swizzle == [x; 4] => write!(f, ".{}", letter(x)),
            lanes => write!(f, ".{}", String::from_iter(lanes.map(letter))),
        }
    }
}

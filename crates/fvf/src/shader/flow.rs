//! The blocks and subroutines of a shader, as a tree.

use std::collections::HashMap;
use std::iter::Peekable;
use std::vec;

use super::instruction::{Instruction, Source};
use super::opcode::{Comparison, Opcode};
use super::{Register, Shader, ShaderError, ShaderProblem};

type Result<T> = std::result::Result<T, ShaderError>;

pub(super) type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub(super) enum Statement {
    /// The instruction with this place in the shader's list.
    Compute(usize),
    If {
        condition: Condition,
        then: Block,
        otherwise: Block,
    },
    /// `loop`, which counts in aL, or `rep`, which does not.
    Loop {
        integer: Register,
        counts: bool,
        body: Block,
    },
    /// Leaves the innermost loop, if the condition holds or there is none.
    Break(Option<Condition>),
    Call(Register),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    /// A boolean constant, or a lane of p0.
    Flag(Source),
    Compare(Source, Comparison, Source),
}

impl Condition {
    fn of(instruction: &Instruction) -> Option<Self> {
        match (instruction.comparison, &instruction.sources[..]) {
            (Some(comparison), &[a, b]) => Some(Self::Compare(a, comparison, b)),
            (_, sources) => sources.last().copied().map(Self::Flag),
        }
    }
}

/// How deeply a point of the shader is nested, or the deepest that a routine gets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Depth {
    pub(super) loops: usize,
    pub(super) calls: usize,
    /// Static and dynamic branches together, of which Direct3D allows 24 each.
    branches: usize,
}

impl Depth {
    fn zip(self, other: Self, f: fn(usize, usize) -> usize) -> Self {
        Self {
            loops: f(self.loops, other.loops),
            calls: f(self.calls, other.calls),
            branches: f(self.branches, other.branches),
        }
    }

    fn check(self) -> std::result::Result<(), ShaderProblem> {
        let all =
            [("loops", self.loops, 4), ("calls", self.calls, 4), ("branches", self.branches, 48)];
        match all.into_iter().find(|&(_, found, max)| found > max) {
            Some((what, _, max)) => Err(ShaderProblem::TooDeep { what, max }),
            None => Ok(()),
        }
    }
}

/// The main body or a subroutine. Its measures include whatever it calls.
#[derive(Clone, Debug, Default)]
pub(super) struct Routine {
    pub(super) body: Block,
    pub(super) depth: Depth,
    size: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Flow {
    pub(super) main: Routine,
    pub(super) subroutines: HashMap<Register, Routine>,
}

impl Flow {
    /// `end` is the offset of the end token.
    pub(super) fn new(instructions: &[Instruction], mut end: usize) -> Result<Self> {
        let mut code: Vec<_> = instructions.iter().enumerate().collect();
        code.retain(|(_, i)| !i.opcode.declares() && i.opcode != Opcode::Nop);

        // Calls go forwards, so working backwards meets each subroutine before its callers.
        let (mut subroutines, mut next) = (HashMap::new(), END);
        loop {
            let start = code.iter().rposition(|(_, i)| i.opcode == Opcode::Label);
            let parser = Parser {
                code: code.split_off(start.map_or(0, |label| label + 1)).into_iter().peekable(),
                end: (end, next),
                subroutines: &subroutines,
                routine: Routine::default(),
            };
            let routine = parser.routine(start.is_some() || next != END)?;
            let Some((_, label)) = code.pop() else {
                return Ok(Self { main: routine, subroutines });
            };
            let name = label.sources[0].place.register;
            if subroutines.insert(name, routine).is_some() {
                return Err(ShaderProblem::Redeclared(name).at(label.offset));
            }
            (end, next) = (label.offset, Opcode::Label.name());
        }
    }
}

const END: &str = "the end of the shader";

struct Parser<'a> {
    code: Peekable<vec::IntoIter<(usize, &'a Instruction)>>,
    /// The offset and name of what follows the routine.
    end: (usize, &'static str),
    subroutines: &'a HashMap<Register, Routine>,
    routine: Routine,
}

impl<'a> Parser<'a> {
    fn routine(mut self, needs_ret: bool) -> Result<Routine> {
        self.routine.body = self.block(Depth::default())?;
        if needs_ret {
            self.close(Opcode::Ret)?;
        } else {
            self.accept(Opcode::Ret);
        }
        match self.code.peek() {
            Some(_) => Err(self.unexpected(self.end.1)),
            None => Ok(self.routine),
        }
    }

    /// Reads up to whatever closes a block.
    fn block(&mut self, depth: Depth) -> Result<Block> {
        use Opcode::{Else, EndIf, EndLoop, EndRep, Ret};
        let is_inside =
            |(_, i): &(_, &Instruction)| !matches!(i.opcode, Else | EndIf | EndLoop | EndRep | Ret);
        let mut block = Block::new();
        while let Some((place, instruction)) = self.code.next_if(is_inside) {
            block.push(self.statement(place, instruction, depth)?);
        }
        Ok(block)
    }

    fn statement(&mut self, place: usize, at: &'a Instruction, depth: Depth) -> Result<Statement> {
        let in_branch = Depth { branches: depth.branches + 1, ..depth };
        let condition = || Condition::of(at).expect("the reader counted the operands");
        self.reach(at, depth, 1)?;
        Ok(match at.opcode {
            Opcode::If | Opcode::IfC => {
                self.reach(at, in_branch, 0)?;
                let then = self.block(in_branch)?;
                self.accept(Opcode::Else);
                let otherwise = self.block(in_branch)?;
                self.close(Opcode::EndIf)?;
                Statement::If { condition: condition(), then, otherwise }
            }
            Opcode::Loop | Opcode::Rep => {
                let (counts, inside) =
                    (at.opcode == Opcode::Loop, Depth { loops: depth.loops + 1, ..depth });
                self.reach(at, inside, 0)?;
                let body = self.block(inside)?;
                self.close(if counts { Opcode::EndLoop } else { Opcode::EndRep })?;
                Statement::Loop {
                    integer: at.sources[usize::from(counts)].place.register,
                    counts,
                    body,
                }
            }
            Opcode::Break | Opcode::BreakC | Opcode::BreakP => match depth.loops {
                0 => return Err(ShaderProblem::StrayBreak.at(at.offset)),
                _ => Statement::Break(Condition::of(at)),
            },
            Opcode::Call => self.call(at, depth)?,
            Opcode::CallNz => {
                let then = vec![self.call(at, depth)?];
                Statement::If { condition: condition(), then, otherwise: Block::new() }
            }
            _ => Statement::Compute(place),
        })
    }

    fn call(&mut self, at: &Instruction, depth: Depth) -> Result<Statement> {
        let label = at.sources[0].place.register;
        let called = self.subroutines.get(&label);
        let called = called.ok_or(ShaderProblem::NoLabel(label).at(at.offset))?;
        let depth = Depth { calls: 1, ..depth }.zip(called.depth, |a, b| a + b);
        self.reach(at, depth, called.size)?;
        Ok(Statement::Call(label))
    }

    /// Notes that the routine gets this deep and this much longer.
    fn reach(&mut self, at: &Instruction, depth: Depth, size: usize) -> Result<()> {
        self.routine.depth = self.routine.depth.zip(depth, usize::max);
        self.routine.size += size;
        if self.routine.size > Shader::MAX_INSTRUCTIONS {
            return Err(ShaderProblem::TooLong.at(at.offset));
        }
        depth.check().map_err(|problem| problem.at(at.offset))
    }

    fn accept(&mut self, opcode: Opcode) -> bool {
        self.code.next_if(|(_, instruction)| instruction.opcode == opcode).is_some()
    }

    fn close(&mut self, opcode: Opcode) -> Result<()> {
        if self.accept(opcode) { Ok(()) } else { Err(self.unexpected(opcode.name())) }
    }

    fn unexpected(&mut self, expected: &'static str) -> ShaderError {
        let (offset, found) =
            self.code.peek().map_or(self.end, |(_, i)| (i.offset, i.opcode.name()));
        ShaderProblem::Nesting { expected, found }.at(offset)
    }
}

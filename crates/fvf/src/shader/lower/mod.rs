//! A shader, written as a vertex program.
//!
//! Each lane of each writable register is a variable of the program, so swizzles, masks and moves
//! cost nothing when it runs. Subroutines are written out where they are called.

mod arithmetic;
mod constants;
mod outputs;
mod registers;

use std::collections::BTreeMap;

use super::Shader;
use super::flow::{Block, Condition, Statement};
use super::register::Register;
use crate::process::ProcessError;
use crate::program::{Scalar, Variable};
use crate::stage::Stage;
use constants::Bindings;

/// The most scalar operations that a shader may become: 16 for each of the longest one's
/// instructions.
pub(crate) const MAX_NODES: usize = 16 * Shader::MAX_INSTRUCTIONS;

pub(crate) fn lower(stage: &Stage<'_>, shader: &Shader) -> Result<(), ProcessError> {
    let mut lowering = Lowering {
        stage,
        shader,
        constants: Bindings::new(stage, shader),
        variables: registers::variables(stage, shader),
        counter: stage.builder.literal(0.0),
    };
    lowering.block(&shader.flow.main.body)?;
    lowering.write_outputs();
    Ok(())
}

struct Lowering<'s, 'b> {
    stage: &'s Stage<'b>,
    shader: &'s Shader,
    constants: Bindings<'s, 'b>,
    variables: BTreeMap<Register, [Variable; 4]>,
    /// aL of the innermost `loop`.
    counter: Scalar<'b>,
}

impl<'b> Lowering<'_, 'b> {
    fn block(&mut self, block: &Block) -> Result<(), ProcessError> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), ProcessError> {
        let (builder, shader) = (self.stage.builder, self.shader);
        if builder.len() > MAX_NODES {
            return Err(ProcessError::ShaderTooLarge { max: MAX_NODES });
        }
        match statement {
            Statement::Compute(place) => self.compute(&shader.instructions[*place]),
            Statement::Call(label) => self.block(&shader.flow.subroutines[label].body)?,
            Statement::Break(condition) => {
                builder.break_when(condition.map_or(builder.literal(1.0), |c| self.condition(c)));
            }
            Statement::If { condition, then, otherwise } => {
                let condition = self.condition(*condition);
                if let Some(known) = condition.as_literal() {
                    return self.block(if known > 0.0 { then } else { otherwise });
                }
                builder.when(condition);
                self.block(then)?;
                if !otherwise.is_empty() {
                    builder.otherwise();
                    self.block(otherwise)?;
                }
                builder.end();
            }
            Statement::Loop { integer, counts, body } => {
                let outer = self.counter;
                let counter = builder.repeat(self.constants.integer(*integer), breaks(body));
                self.counter = if *counts { counter } else { outer };
                self.block(body)?;
                builder.end();
                self.counter = outer;
            }
        }
        Ok(())
    }

    fn condition(&self, condition: Condition) -> Scalar<'b> {
        match condition {
            Condition::Flag(flag) => self.truth(flag)[0],
            Condition::Compare(a, comparison, b) => {
                arithmetic::compare(self.scalar(a), comparison, self.scalar(b))
            }
        }
    }
}

/// Whether a loop with this body can be left early.
fn breaks(body: &Block) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Break(_) => true,
        Statement::If { then, otherwise, .. } => breaks(then) || breaks(otherwise),
        _ => false,
    })
}

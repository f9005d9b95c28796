//! What a shader's profile promises on hardware, which is less than software processing gives.

use std::collections::BTreeSet;

use super::instruction::Instruction;
use super::opcode::Opcode;
use super::register::Bank;
use super::{Profile, Shader, ShaderError, ShaderProblem};

impl Shader {
    /// The instruction slots that it takes on hardware, where a macro such as `m4x4` takes several.
    pub fn slots(&self) -> usize {
        self.instructions.iter().map(|instruction| slots(instruction.opcode, self.profile)).sum()
    }

    /// Where the shader needs more than every card of its profile has: the first case of each kind.
    /// A vs_2_x shader is held to the best that its caps can offer.
    ///
    /// None of this stops it from running here, or under Direct3D's software processing.
    pub fn check_hardware(&self) -> Vec<ShaderError> {
        let (max_slots, max_depth, temporaries, floats, labels) = match self.profile {
            Profile::Vs1_1 => (128, 0, 12, 96, 0),
            Profile::Vs2_0 => (256, 1, 12, 256, 16),
            Profile::Vs2X => (256, 4, 32, 256, 16),
            Profile::Vs3_0 => (512, 4, 32, 256, 2048),
            Profile::Vs2Sw | Profile::Vs3Sw => return Vec::new(),
        };
        let excess = |what, found, max| {
            (found > max).then_some(ShaderProblem::Hardware {
                what,
                found,
                max,
                profile: self.profile,
            })
        };
        let first = |find: &dyn Fn(&Instruction) -> Option<ShaderProblem>| {
            self.instructions.iter().find_map(|at| Some(find(at)?.at(at.offset)))
        };

        let depth = self.flow.main.depth;
        let totals = [
            excess("instruction slots", self.slots(), max_slots),
            excess("levels of loops", depth.loops, max_depth),
            excess("levels of calls", depth.calls, max_depth),
        ];
        let banks = [
            ("temporaries", Bank::Temporary, temporaries),
            ("float constants", Bank::Float, floats),
            ("integer constants", Bank::Integer, 16),
            ("boolean constants", Bank::Bool, 16),
            ("labels", Bank::Label, labels),
            ("outputs", Bank::Output, 12),
        ];
        let banks = banks.map(|(what, bank, max)| {
            first(&|at| {
                let last = at.places().filter(|place| place.bank() == bank).max()?;
                excess(what, usize::from(last.register.number) + 1, max)
            })
        });
        let ports = [
            ("constants in one instruction", Bank::Float),
            ("inputs in one instruction", Bank::Input),
        ];
        let ports = ports.map(|(what, bank)| first(&|at| excess(what, distinct(at, bank), 1)));
        let modifier = first(&|at| self.late_modifier(at));

        let totals = totals.map(|problem| Some(problem?.at(0)));
        totals.into_iter().chain(banks).chain(ports).chain([modifier]).flatten().collect()
    }

    fn late_modifier(&self, at: &Instruction) -> Option<ShaderProblem> {
        let saturates = at.destination.is_some_and(|destination| destination.saturate);
        let what = if saturates { "_sat" } else { "_abs" };
        let is_used = saturates || at.sources.iter().any(|source| source.absolute);
        let (needed, found) = (Profile::Vs3_0, self.profile);
        (is_used && found < needed).then_some(ShaderProblem::TooNew { what, needed, found })
    }
}

/// How many different registers of `bank` the instruction reads.
fn distinct(at: &Instruction, bank: Bank) -> usize {
    // The two constants of `sincos` are exempt.
    let counted = at.sources.iter().take(if at.opcode == Opcode::SinCos { 1 } else { 3 });
    let places = counted.map(|source| source.place).filter(|place| place.bank() == bank);
    places.collect::<BTreeSet<_>>().len()
}

fn slots(opcode: Opcode, profile: Profile) -> usize {
    use Opcode::*;
    match opcode {
        Dcl | Def | DefI | DefB | Label => 0,
        Exp | Log if profile == Profile::Vs1_1 => 10,
        Frc if profile == Profile::Vs1_1 => 3,
        Lit if profile == Profile::Vs1_1 => 1,
        Lrp | Crs | Call | EndLoop | EndRep | Texldl => 2,
        Lit | Pow | Sgn | Nrm | CallNz | Loop | Rep | If | IfC | BreakC | BreakP => 3,
        SinCos => 8,
        _ => opcode.matrix().map_or(1, |(_, rows)| rows),
    }
}

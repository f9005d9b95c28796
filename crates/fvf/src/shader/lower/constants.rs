//! Where a program finds the registers c, i and b.
//!
//! What the shader defines becomes a literal, and any other register a uniform. Only relative
//! addressing needs the table.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::program::Scalar;
use crate::shader::register::Bank;
use crate::shader::{Register, Shader};
use crate::stage::{Stage, Table, Vector};
use crate::state::{Constant, State};

/// The most passes of a loop in a software profile, as far as a float counts them exactly.
const MAX_SOFTWARE_COUNT: i32 = 1 << 24;

pub(super) struct Bindings<'s, 'b> {
    stage: &'s Stage<'b>,
    max_count: i32,
    known: RefCell<BTreeMap<Register, Vector<'b>>>,
}

impl<'s, 'b> Bindings<'s, 'b> {
    pub(super) fn new(stage: &'s Stage<'b>, shader: &Shader) -> Self {
        let max_count = if shader.profile.is_software() { MAX_SOFTWARE_COUNT } else { 255 };
        let (mut known, mut defined) = (BTreeMap::new(), BTreeMap::new());
        for &definition in shader.definitions() {
            let (bank, number, values) = match definition {
                Constant::Float { register, value } => {
                    defined.insert(register.into(), value);
                    (Bank::Float, register, value)
                }
                Constant::Int { register, value } => {
                    (Bank::Integer, register, loop_settings(value, max_count))
                }
                Constant::Bool { register, value } => (Bank::Bool, register, [value.into(); 4]),
            };
            known.insert(Register::new(bank, number), stage.literals(values));
        }
        stage.set_table(FloatTable { defined });
        Self { stage, max_count, known: RefCell::new(known) }
    }

    /// A register of any of the three kinds. A boolean is 1 or 0 in every lane.
    pub(super) fn get(&self, register: Register) -> Vector<'b> {
        let (stage, n, max_count) = (self.stage, usize::from(register.number), self.max_count);
        *self.known.borrow_mut().entry(register).or_insert_with(|| match register.bank {
            Bank::Float => stage.uniforms(move |state| value(&state.constants.floats, n)),
            Bank::Integer => stage.uniforms(move |state| {
                loop_settings(value(&state.constants.integers, n), max_count)
            }),
            _ => [stage.uniforms(move |state| [value(&state.constants.booleans, n).into()])[0]; 4],
        })
    }

    /// The count, start and step of a loop.
    pub(super) fn integer(&self, register: Register) -> [Scalar<'b>; 3] {
        let [count, start, step, _] = self.get(register);
        [count, start, step]
    }
}

fn value<T: Copy + Default>(registers: &[T], number: usize) -> T {
    registers.get(number).copied().unwrap_or_default()
}

fn loop_settings([count, start, step, _]: [i32; 4], max_count: i32) -> [f32; 4] {
    [count.clamp(0, max_count), start, step, 0].map(|n| n as f32)
}

/// The state's float constants, under those that the shader defines.
struct FloatTable {
    defined: BTreeMap<usize, [f32; 4]>,
}

impl Table for FloatTable {
    fn rows(&self, state: &State) -> usize {
        let defined = self.defined.last_key_value().map_or(0, |(last, _)| last + 1);
        state.constants.floats.len().max(defined)
    }

    fn fill(&self, state: &State, table: &mut [[f32; 4]]) {
        let (given, rest) = table.split_at_mut(state.constants.floats.len());
        given.copy_from_slice(&state.constants.floats);
        rest.fill([0.0; 4]);
        self.defined.iter().for_each(|(&row, &value)| table[row] = value);
    }
}

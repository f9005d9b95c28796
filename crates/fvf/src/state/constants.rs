//! The constant registers of vertex shaders.

use super::StateError;

/// The registers c, i and b. Those past the end of their list hold zeros or `false`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Constants {
    /// The registers c0, c1 and so on.
    pub floats: Vec<[f32; 4]>,
    /// The registers i0, i1 and so on: a loop's count, start and step, and one unused.
    pub integers: Vec<[i32; 4]>,
    /// The registers b0, b1 and so on.
    pub booleans: Vec<bool>,
}

/// The value of one constant register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// A `c` register.
    Float {
        /// Its number.
        register: u16,
        /// Its x, y, z and w.
        value: [f32; 4],
    },
    /// An `i` register.
    Int {
        /// Its number.
        register: u16,
        /// A loop's count, start and step, and a fourth that nothing reads.
        value: [i32; 4],
    },
    /// A `b` register.
    Bool {
        /// Its number.
        register: u16,
        /// Its truth.
        value: bool,
    },
}

impl Constants {
    /// The float registers of software vertex processing.
    pub const MAX_FLOATS: usize = 8192;
    /// Its integer registers, and its boolean ones.
    pub const MAX_OTHERS: usize = 2048;

    /// Sets registers of any kind, such as those that a shader's table gives for a variable.
    pub fn set(&mut self, constants: impl IntoIterator<Item = Constant>) -> Result<(), StateError> {
        constants.into_iter().try_for_each(|constant| match constant {
            Constant::Float { register, value } => self.set_floats(register.into(), &[value]),
            Constant::Int { register, value } => self.set_integers(register.into(), &[value]),
            Constant::Bool { register, value } => self.set_booleans(register.into(), &[value]),
        })
    }

    /// `SetVertexShaderConstantF`.
    pub fn set_floats(&mut self, first: usize, values: &[[f32; 4]]) -> Result<(), StateError> {
        set(&mut self.floats, ("float constant", Self::MAX_FLOATS), first, values)
    }

    /// `SetVertexShaderConstantI`.
    pub fn set_integers(&mut self, first: usize, values: &[[i32; 4]]) -> Result<(), StateError> {
        set(&mut self.integers, ("integer constant", Self::MAX_OTHERS), first, values)
    }

    /// `SetVertexShaderConstantB`.
    pub fn set_booleans(&mut self, first: usize, values: &[bool]) -> Result<(), StateError> {
        set(&mut self.booleans, ("boolean constant", Self::MAX_OTHERS), first, values)
    }
}

fn set<T: Copy + Default>(
    registers: &mut Vec<T>,
    (what, count): (&'static str, usize),
    first: usize,
    values: &[T],
) -> Result<(), StateError> {
    let end = first.saturating_add(values.len());
    if end > count {
        return Err(StateError::NoSuch { what, index: end - 1, count });
    }
    registers.resize(registers.len().max(end), T::default());
    registers[first..end].copy_from_slice(values);
    Ok(())
}

//! The constant table, in which the HLSL compiler says where it put each variable.

mod assign;
mod read;
mod types;
mod value;

use std::fmt;

pub use assign::{ConstantError, ConstantProblem};
pub use read::DamagedTable;
pub use types::RegisterSet;
use types::Type;
pub use value::Value;

use super::{Constant, Register};

/// The HLSL variables of a shader. It has no effect on how the shader runs.
#[derive(Clone, Debug, Default)]
pub struct ConstantTable {
    creator: String,
    variables: Vec<Variable>,
    damage: Option<DamagedTable>,
}

impl ConstantTable {
    /// The table among a shader's comments, or an empty one.
    pub(super) fn find(comments: &[&[u8]]) -> Self {
        let table = comments.iter().find_map(|comment| comment.strip_prefix(b"CTAB"));
        let damaged = |damage| Self { damage: Some(damage), ..Self::default() };
        table.map(|table| read::read(table).unwrap_or_else(damaged)).unwrap_or_default()
    }

    /// The name and version of the compiler.
    pub fn creator(&self) -> &str {
        &self.creator
    }

    /// The variables that the shader uses. One that it needs in two sets of registers, such as a
    /// loop's count that also takes part in arithmetic, is listed twice.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// Why the table is empty, if the shader has one that cannot be read.
    pub fn damage(&self) -> Option<DamagedTable> {
        self.damage
    }

    /// The values that the HLSL source gave as initialisers. Direct3D does not apply them by
    /// itself; `ID3DXConstantTable::SetDefaults` and effects do.
    pub fn defaults(&self) -> impl Iterator<Item = Constant> {
        self.variables.iter().flat_map(|variable| variable.default.iter().copied())
    }
}

/// An HLSL variable. It prints as its declaration, such as `float4x3 bones[26]`.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name. A uniform parameter of the entry point starts with `$`.
    pub name: String,
    /// The kind of register that holds it.
    pub set: RegisterSet,
    /// Its first register.
    pub register: u16,
    /// How many it has. The compiler leaves off trailing ones that the shader never reads.
    pub count: u16,
    /// Its initialiser, or nothing.
    pub default: Vec<Constant>,
    ty: Type,
}

impl Variable {
    /// Its HLSL type without the length of an array, such as `row_major float4x4`.
    pub fn type_name(&self) -> String {
        self.ty.to_string()
    }

    /// How many elements it has, which is 1 unless it is an array.
    pub fn elements(&self) -> usize {
        self.ty.elements
    }

    /// Its registers as text, such as `c4-c7`.
    pub fn location(&self) -> String {
        let first = Register::new(self.set.bank(), self.register);
        match self.count {
            0 | 1 => first.to_string(),
            count => format!("{first}-{}", first.after(count - 1)),
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ty.declare(&self.name, f)
    }
}

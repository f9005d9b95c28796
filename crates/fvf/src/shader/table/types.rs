//! The types of HLSL variables, and the registers that they fill.

use std::fmt;

use crate::d3d_enum::d3d_enum;
use crate::shader::register::Bank;

d3d_enum! {
    /// The kind of register that holds a variable: `D3DXREGISTER_SET`.
    pub enum RegisterSet: u16 {
        /// `b` registers, one to each component.
        Bool = 0, "BOOL";
        /// `i` registers.
        Int4 = 1, "INT4";
        /// `c` registers, which may also hold integers and booleans.
        Float4 = 2, "FLOAT4";
        /// `s` registers.
        Sampler = 3, "SAMPLER";
    }
}

impl RegisterSet {
    pub(super) fn bank(self) -> Bank {
        match self {
            Self::Bool => Bank::Bool,
            Self::Int4 => Bank::Integer,
            Self::Float4 => Bank::Float,
            Self::Sampler => Bank::Sampler,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Type {
    pub(super) class: Class,
    /// At least 1.
    pub(super) elements: usize,
}

/// The type of one element.
#[derive(Clone, Debug)]
pub(super) enum Class {
    Numbers(Numbers),
    Struct(Vec<(String, Type)>),
    /// A sampler, a texture or the like, by name.
    Object(&'static str),
}

/// A scalar, a vector or a matrix, with 1 to 4 rows and columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers {
    pub(super) base: Base,
    pub(super) shape: Shape,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    Vector,
    RowMajor,
    ColumnMajor,
}

d3d_enum! {
    /// The numeric part of `D3DXPARAMETER_TYPE`.
    pub(super) enum Base: u16 {
        Bool = 1, "bool";
        Int = 2, "int";
        Float = 3, "float";
    }
}

impl Numbers {
    pub(super) fn is_matrix(self) -> bool {
        matches!(self.shape, Shape::RowMajor | Shape::ColumnMajor)
    }

    /// How many vectors it is stored as, and the length of each.
    pub(super) fn vectors(self) -> (usize, usize) {
        match self.shape {
            Shape::ColumnMajor => (self.columns, self.rows),
            _ => (self.rows, self.columns),
        }
    }
}

impl Class {
    /// How many numbers it holds.
    pub(super) fn components(&self) -> usize {
        self.registers(RegisterSet::Bool)
    }

    /// How many registers of `set` it fills.
    pub(super) fn registers(&self, set: RegisterSet) -> usize {
        match self {
            Self::Numbers(numbers) if set == RegisterSet::Bool => numbers.rows * numbers.columns,
            Self::Numbers(numbers) => numbers.vectors().0,
            Self::Struct(members) => {
                members.iter().map(|(_, ty)| ty.registers(set)).fold(0, usize::saturating_add)
            }
            Self::Object(_) => 0,
        }
    }
}

impl Type {
    pub(super) fn registers(&self, set: RegisterSet) -> usize {
        self.class.registers(set).saturating_mul(self.elements)
    }

    /// Writes the declaration of a variable of this type.
    pub(super) fn declare(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} {name}")?;
        if self.elements > 1 { write!(f, "[{}]", self.elements) } else { Ok(()) }
    }
}

/// Prints the type of one element.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.class {
            Class::Numbers(Numbers { base, shape, rows, columns }) => match shape {
                Shape::Scalar => write!(f, "{base}"),
                Shape::Vector => write!(f, "{base}{columns}"),
                Shape::RowMajor => write!(f, "row_major {base}{rows}x{columns}"),
                Shape::ColumnMajor => write!(f, "{base}{rows}x{columns}"),
            },
            Class::Struct(members) => {
                f.write_str("struct { ")?;
                for (name, ty) in members {
                    ty.declare(name, f)?;
                    f.write_str("; ")?;
                }
                f.write_str("}")
            }
            Class::Object(name) => f.write_str(name),
        }
    }
}

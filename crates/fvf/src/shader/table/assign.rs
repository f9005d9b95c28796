//! From a variable's name and value to the registers that hold it.

use super::types::{Base, Class, Numbers, Shape, Type};
use super::{ConstantTable, RegisterSet, Value, Variable};
use crate::nearest_word;
use crate::state::Constant;

/// Why a variable cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("constant `{name}`: {problem}")]
pub struct ConstantError {
    /// The name as it was given.
    pub name: String,
    /// What is wrong.
    pub problem: ConstantProblem,
}

/// What can be wrong with a variable's name or value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConstantProblem {
    /// The shader names no variables.
    #[error("the shader has no constant table, so give a register such as c0")]
    NoTable,
    /// The shader has a table, but it cannot be read.
    #[error(transparent)]
    Damaged(super::DamagedTable),
    /// No variable or member has the name.
    #[error("the shader has no `{name}`{}", nearest.as_ref().map(|n| format!("; did you mean `{n}`?")).unwrap_or_default())]
    Unknown {
        /// The part of the name that is not known.
        name: String,
        /// The nearest that is.
        nearest: Option<String>,
    },
    /// The name is not of the form `lights[2].colour`.
    #[error("expected `.member` or `[index]`, but found `{0}`")]
    Syntax(String),
    /// The index is past the end of the array.
    #[error("element {index}, but the array has {len}")]
    Index {
        /// The index.
        index: usize,
        /// The array's length.
        len: usize,
    },
    /// The value does not have the variable's shape.
    #[error("a {ty} takes {expected}, but the value has {found}")]
    Shape {
        /// The HLSL type.
        ty: String,
        /// What would fit.
        expected: String,
        /// What was given.
        found: String,
    },
}

type Result<T> = std::result::Result<T, ConstantProblem>;

impl ConstantTable {
    /// The registers to set so that `name` has `value`, as `ID3DXConstantTable` would set them.
    ///
    /// The name may go on to elements and members, as in `lights[2].colour`. An array takes any
    /// number of its leading elements. A matrix is given row by row, and one that is smaller than
    /// 4 × 4 also takes the top left of 16 numbers.
    pub fn resolve(
        &self,
        name: &str,
        value: impl Into<Value>,
    ) -> std::result::Result<Vec<Constant>, ConstantError> {
        let resolved = self.assign(name, &value.into());
        resolved.map_err(|problem| ConstantError { name: name.into(), problem })
    }

    fn assign(&self, name: &str, value: &Value) -> Result<Vec<Constant>> {
        let (root, path) = split_name(name);
        let named = |name: &str| Vec::from_iter(self.variables.iter().filter(|v| v.name == name));
        let variables =
            [named(root), named(&format!("${root}"))].into_iter().find(|v| !v.is_empty());
        let variables = variables.ok_or_else(|| match self.damage {
            Some(damage) => ConstantProblem::Damaged(damage),
            None if self.variables.is_empty() => ConstantProblem::NoTable,
            None => unknown(root, self.variables.iter().map(|variable| &variable.name)),
        })?;

        let mut constants = Vec::new();
        for variable in variables {
            let whole =
                Part { variable, ty: &variable.ty, elements: variable.ty.elements, start: 0 };
            whole.follow(path)?.assign(value, &mut constants)?;
        }
        Ok(constants)
    }
}

/// The leading identifier, and the rest.
fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.find(['.', '[']).unwrap_or(name.len()))
}

fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a String>) -> ConstantProblem {
    ConstantProblem::Unknown { name: name.into(), nearest: nearest_word(name, known).cloned() }
}

/// A variable, or an element or a member of one.
#[derive(Clone, Copy)]
struct Part<'a> {
    variable: &'a Variable,
    ty: &'a Type,
    elements: usize,
    /// Its first register, counted from the variable's.
    start: usize,
}

impl<'a> Part<'a> {
    fn follow(mut self, mut path: &str) -> Result<Self> {
        while !path.is_empty() {
            let index = path.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let index = index.and_then(|(index, rest)| Some((index.trim().parse().ok()?, rest)));
            (self, path) = match (index, path.strip_prefix('.').map(split_name)) {
                (Some((index, rest)), _) => (self.element(index)?, rest),
                (_, Some((name, rest))) => (self.member(name)?, rest),
                _ => return Err(ConstantProblem::Syntax(path.into())),
            };
        }
        Ok(self)
    }

    fn element(self, index: usize) -> Result<Self> {
        if index >= self.elements {
            return Err(ConstantProblem::Index { index, len: self.elements });
        }
        let before = self.ty.class.registers(self.variable.set).saturating_mul(index);
        Ok(Self { elements: 1, start: self.start.saturating_add(before), ..self })
    }

    /// The members of a single structure, and none for anything else.
    fn members(self) -> impl Iterator<Item = (&'a String, Self)> {
        let members = match &self.ty.class {
            Class::Struct(members) if self.elements == 1 => &members[..],
            _ => &[],
        };
        members.iter().scan(self.start, move |next, (name, ty)| {
            let member = Self { ty, elements: ty.elements, start: *next, ..self };
            *next = next.saturating_add(ty.registers(self.variable.set));
            Some((name, member))
        })
    }

    fn member(self, name: &str) -> Result<Self> {
        let member = self.members().find(|(known, _)| *known == name);
        member.map(|(_, part)| part).ok_or_else(|| unknown(name, self.members().map(|m| m.0)))
    }

    fn assign(self, value: &Value, out: &mut Vec<Constant>) -> Result<()> {
        let class = &self.ty.class;
        match value {
            Value::Members(members) if self.members().next().is_some() => {
                members.iter().try_for_each(|(name, value)| self.member(name)?.assign(value, out))
            }
            Value::List(items) if items.iter().all(|item| is_element(class, item)) => items
                .iter()
                .enumerate()
                .try_for_each(|(n, item)| self.element(n)?.assign(item, out)),
            _ => {
                let numbers = self.fit(value)?;
                self.fill(&mut &numbers[..], out)
            }
        }
    }

    /// The value as the components of some whole elements.
    fn fit(self, value: &Value) -> Result<Vec<f64>> {
        let size = self.ty.class.components();
        let fits = |n: usize| n > 0 && n.is_multiple_of(size) && n / size <= self.elements;
        match (value.numbers(), &self.ty.class) {
            (Some(numbers), _) if fits(numbers.len()) => Ok(numbers),
            (Some(numbers), Class::Numbers(ty)) if ty.is_matrix() && numbers.len() == 16 => {
                Ok(numbers
                    .chunks(4)
                    .take(ty.rows)
                    .flat_map(|row| &row[..ty.columns])
                    .copied()
                    .collect())
            }
            (numbers, _) => {
                let count = |n| format!("{n} number{}", if n == 1 { "" } else { "s" });
                let (ty, expected) = match self.elements {
                    1 => (self.ty.to_string(), count(size)),
                    len => (
                        format!("{}[{len}]", self.ty),
                        format!("up to {len} times {}", count(size)),
                    ),
                };
                let found = numbers.map_or_else(|| "named members".into(), |all| count(all.len()));
                Err(ConstantProblem::Shape { ty, expected, found })
            }
        }
    }

    /// Takes the components of as many elements as `numbers` still has.
    fn fill(self, numbers: &mut &[f64], out: &mut Vec<Constant>) -> Result<()> {
        let size = self.ty.class.components();
        let count = numbers.len().checked_div(size).unwrap_or(0).min(self.elements);
        for index in 0..count {
            let element = self.element(index)?;
            if let Class::Numbers(ty) = self.ty.class {
                element.store(ty, &numbers[..size], out);
                *numbers = &numbers[size..];
            }
            element.members().try_for_each(|(_, member)| member.fill(numbers, out))?;
        }
        Ok(())
    }

    /// Stores one scalar, vector or matrix, as far as the variable has registers.
    fn store(self, ty: Numbers, numbers: &[f64], out: &mut Vec<Constant>) {
        let (vectors, len) = ty.vectors();
        let component = |vector, lane| {
            let (row, column) =
                if ty.shape == Shape::ColumnMajor { (lane, vector) } else { (vector, lane) };
            let number: f64 = numbers[row * ty.columns + column];
            match ty.base {
                Base::Bool => f64::from(number != 0.0),
                Base::Int => number.trunc(),
                Base::Float => number,
            }
        };
        let vector = |vector, padding: [f64; 4]| -> [f64; 4] {
            std::array::from_fn(
                |lane| if lane < len { component(vector, lane) } else { padding[lane] },
            )
        };

        let Variable { set, register, count, .. } = *self.variable;
        let registers = (register..register.saturating_add(count)).skip(self.start).zip(0..);
        let filled = if set == RegisterSet::Bool { vectors * len } else { vectors };
        out.extend(registers.take(filled).map(|(register, n)| match set {
            RegisterSet::Bool => {
                Constant::Bool { register, value: component(n / len, n % len) != 0.0 }
            }
            // A lone count makes a loop from 0 in steps of 1.
            RegisterSet::Int4 => {
                Constant::Int { register, value: vector(n, [0.0, 0.0, 1.0, 0.0]).map(|x| x as i32) }
            }
            _ => Constant::Float { register, value: vector(n, [0.0; 4]).map(|x| x as f32) },
        }));
    }
}

/// Whether an item of a list stands for a whole element, and not for a row or a component.
fn is_element(class: &Class, item: &Value) -> bool {
    match (class, item.numbers()) {
        (Class::Struct(_), _) => matches!(item, Value::Members(_)),
        (Class::Numbers(ty), Some(numbers)) => ty.is_matrix() && numbers.len() == 16,
        _ => false,
    }
}

//! Reads the `CTAB` comment, whose records point at one another by offset.

use std::ffi::CStr;

use bytemuck::Pod;

use super::types::{Base, Class, Numbers, Shape, Type};
use super::{ConstantTable, RegisterSet, Variable};
use crate::state::Constant;

/// Why a constant table cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the constant table is damaged: no valid {expected} at its byte {offset}")]
pub struct DamagedTable {
    /// The kind of record that should be there.
    pub expected: &'static str,
    /// Where, in bytes from the table's header.
    pub offset: usize,
}

type Result<T> = std::result::Result<T, DamagedTable>;

/// How deeply structures may nest.
const MAX_DEPTH: usize = 16;
/// Records may be shared, so a small table can describe a vast one. This bounds the bytes that
/// reading may visit, at many times what a comment can hold.
const MAX_VISITED: usize = 4 << 20;

pub(super) fn read(bytes: &[u8]) -> Result<ConstantTable> {
    let mut reader = Reader { bytes, visited: 0 };
    let [_, creator, _, count, first, _, _] = reader.record::<[u32; 7]>("header", 0)?;
    let variables = (0..count as usize).map(|n| reader.variable(nth(first, n, 20)));
    let variables = variables.collect::<Result<_>>()?;
    Ok(ConstantTable { creator: reader.string(creator)?, variables, damage: None })
}

/// The offset of record `n` of an array.
fn nth(first: u32, n: usize, size: usize) -> usize {
    (first as usize).saturating_add(n * size)
}

struct Reader<'a> {
    bytes: &'a [u8],
    visited: usize,
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, expected: &'static str, offset: usize, len: usize) -> Result<&'a [u8]> {
        self.visited += len;
        let bytes = self.bytes.get(offset..).and_then(|rest| rest.get(..len));
        bytes.filter(|_| self.visited <= MAX_VISITED).ok_or(DamagedTable { expected, offset })
    }

    fn record<T: Pod>(&mut self, expected: &'static str, offset: usize) -> Result<T> {
        self.bytes(expected, offset, size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// Names are printed, so they may hold nothing that would end a line or drive a terminal.
    fn string(&mut self, offset: u32) -> Result<String> {
        let (expected, offset) = ("string", offset as usize);
        let text = self.bytes.get(offset..).and_then(|rest| CStr::from_bytes_until_nul(rest).ok());
        let len = text.ok_or(DamagedTable { expected, offset })?.count_bytes();
        let text = String::from_utf8_lossy(self.bytes(expected, offset, len)?);
        Ok(text.replace(char::is_control, "\u{fffd}"))
    }

    fn variable(&mut self, offset: usize) -> Result<Variable> {
        let expected = "constant";
        let [name, place, count, ty, default] = self.record::<[u32; 5]>(expected, offset)?;
        let set = RegisterSet::from_code(place as u16).ok_or(DamagedTable { expected, offset })?;
        let (register, count) = ((place >> 16) as u16, count as u16);
        let end = register.checked_add(count).ok_or(DamagedTable { expected, offset })?;
        let ty = self.ty(ty as usize, 0)?;

        // The compiler counts an `i` register for each component, but fills one for each vector.
        let filled = (register..end).take(if default == 0 { 0 } else { ty.registers(set) });
        let values =
            filled.enumerate().map(|(n, register)| self.default(set, register, default, n));
        let default = values.collect::<Result<_>>()?;
        Ok(Variable { name: self.string(name)?, set, register, count, default, ty })
    }

    /// The value for `register`, which is number `n` of those at `first`.
    fn default(
        &mut self,
        set: RegisterSet,
        register: u16,
        first: u32,
        n: usize,
    ) -> Result<Constant> {
        let (expected, vector) = ("default value", nth(first, n, 16));
        Ok(match set {
            RegisterSet::Bool => Constant::Bool {
                register,
                value: self.record::<u32>(expected, nth(first, n, 4))? != 0,
            },
            RegisterSet::Int4 => Constant::Int { register, value: self.record(expected, vector)? },
            _ => Constant::Float { register, value: self.record(expected, vector)? },
        })
    }

    fn ty(&mut self, offset: usize, depth: usize) -> Result<Type> {
        let damage = DamagedTable { expected: "type", offset };
        let [class, base, rows, columns, elements, members, low, high] =
            self.record::<[u16; 8]>(damage.expected, offset)?;
        let numbers = |shape| {
            let (rows, columns) = (usize::from(rows), usize::from(columns));
            let fits = (1..=4).contains(&rows) && (1..=4).contains(&columns);
            let base = Base::from_code(base).filter(|_| fits).ok_or(damage)?;
            Ok(Class::Numbers(Numbers { base, shape, rows, columns }))
        };
        let class = match class {
            0 => numbers(Shape::Scalar)?,
            1 => numbers(Shape::Vector)?,
            2 => numbers(Shape::RowMajor)?,
            3 => numbers(Shape::ColumnMajor)?,
            4 => Class::Object(object_name(base)),
            5 if depth < MAX_DEPTH => {
                let first = u32::from(high) << 16 | u32::from(low);
                let members = (0..members.into()).map(|n| {
                    let [name, ty] = self.record::<[u32; 2]>("member", nth(first, n, 8))?;
                    Ok((self.string(name)?, self.ty(ty as usize, depth + 1)?))
                });
                Class::Struct(members.collect::<Result<_>>()?)
            }
            _ => return Err(damage),
        };
        Ok(Type { class, elements: elements.max(1).into() })
    }
}

fn object_name(code: u16) -> &'static str {
    match code {
        4 => "string",
        5..=9 => "texture",
        10 => "sampler",
        11 => "sampler1D",
        12 => "sampler2D",
        13 => "sampler3D",
        14 => "samplerCUBE",
        _ => "object",
    }
}

//! One value of a STATE, with the way to it for errors to name.

use std::fmt::Display;
use std::ops::RangeInclusive;

use fvf::nearest_word;
use fvf::state::{Color, Matrix, unpack_color};
use serde_json::Value;

use super::StateError;
use crate::raw::parse_integer;

pub(super) type Result<T> = std::result::Result<T, StateError>;

pub(super) struct Field<'a> {
    pub(super) value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    pub(super) fn root(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    pub(super) fn error(&self, problem: impl Display) -> StateError {
        StateError { key: self.path.clone(), problem: problem.to_string() }
    }

    pub(super) fn expected(&self, what: impl Display) -> StateError {
        self.error(format_args!("expected {what}, but found {:.80}", self.value.to_string()))
    }

    /// The entries of a table, whatever their keys.
    pub(super) fn members(&self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.value.as_object().ok_or_else(|| self.expected("a table of keys"))?;
        let dot = if self.path.is_empty() { "" } else { "." };
        let path = |key: &str| format!("{}{dot}{}", self.path, key.escape_debug());
        Ok(table.iter().map(|(key, value)| (&**key, Self { value, path: path(key) })).collect())
    }

    /// The entries of a table, each under the one of `known` that its key spells.
    pub(super) fn entries<'k>(&self, known: &[&'k str]) -> Result<Vec<(&'k str, Self)>> {
        let mut entries: Vec<(&str, Self)> = Vec::new();
        for (key, field) in self.members()? {
            let Some(name) = known.iter().find(|name| bare(name) == bare(key)) else {
                let hint =
                    nearest_word(&bare(key), known).map(|n| format!("; did you mean `{n}`?"));
                return Err(field.error(format_args!("unknown key{}", hint.unwrap_or_default())));
            };
            if let Some((_, first)) = entries.iter().find(|(earlier, _)| earlier == name) {
                return Err(field.error(format_args!("`{}` has set this already", first.path)));
            }
            entries.push((name, field));
        }
        Ok(entries)
    }

    /// The items of a list, or the entries of a table whose keys are numbers, all below `count`.
    pub(super) fn numbered(&self, count: usize) -> Result<Vec<(usize, Self)>> {
        let numbered: Vec<_> = match self.value {
            Value::Array(items) => (items.iter().enumerate())
                .map(|(n, value)| (Some(n), Self { value, path: format!("{}[{n}]", self.path) }))
                .collect(),
            _ => self.members()?.into_iter().map(|(key, f)| (parse_integer(key), f)).collect(),
        };
        let check = |(number, field): (Option<usize>, Self)| match number.filter(|&n| n < count) {
            Some(number) => Ok((number, field)),
            None => Err(field.error(format_args!("these are numbered from 0 to {}", count - 1))),
        };
        numbered.into_iter().map(check).collect()
    }

    pub(super) fn bool(&self) -> Result<bool> {
        let word = self.value.as_str().and_then(|word| word.to_ascii_lowercase().parse().ok());
        let number = self.value.as_i64().map(|number| number != 0);
        self.value.as_bool().or(word).or(number).ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn float(&self) -> Result<f32> {
        self.value.as_f64().map(|x| x as f32).ok_or_else(|| self.expected("a number"))
    }

    /// A whole number, which may be text such as `"0xff"`.
    pub(super) fn integer<T>(&self, range: RangeInclusive<T>) -> Result<T>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let whole = self.value.as_f64().filter(|x| x.fract() == 0.0);
        let number = whole.and_then(|x| T::try_from(x as i128).ok());
        let number = number.or_else(|| parse_integer(self.value.as_str()?));
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.expected(format_args!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// Every number in a list, or in a list of lists.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        let items = self.value.as_array()?.iter();
        let rows =
            items.map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
        rows.flatten().map(Value::as_f64).collect()
    }

    pub(super) fn floats<const N: usize>(&self) -> Result<[f32; N]> {
        let numbers = self.numbers().and_then(|numbers| <[f64; N]>::try_from(numbers).ok());
        numbers
            .map(|all| all.map(|x| x as f32))
            .ok_or_else(|| self.expected(format_args!("{N} numbers")))
    }

    pub(super) fn matrix(&self) -> Result<Matrix> {
        self.floats::<16>().map(bytemuck::cast)
    }

    pub(super) fn color(&self) -> Result<Color> {
        let opaque = || self.floats().map(|[red, green, blue]| [red, green, blue, 1.0]);
        let packed = || self.integer(0..=u32::MAX).map(unpack_color);
        let color = self.floats().or_else(|_| opaque()).or_else(|_| packed());
        color.map_err(|_| self.expected("[red, green, blue, alpha] or \"0xAARRGGBB\""))
    }

    /// A number, or numbers and the names of `known` joined by `|`, as in C.
    pub(super) fn flags(&self, known: &[(&str, u32)]) -> Result<u32> {
        let flag = |word: &str| {
            let named = known.iter().find(|(name, _)| bare(name) == bare(word));
            named.map(|&(_, bits)| bits).or_else(|| parse_integer(word.trim()))
        };
        let joined = |text: &str| text.split('|').try_fold(0, |all, word| Some(all | flag(word)?));
        let flags = self.integer(0..=u32::MAX).ok().or_else(|| joined(self.value.as_str()?));
        flags.ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|&(name, _)| name).collect();
            self.expected(format_args!("numbers or any of {} joined by `|`", names.join(", ")))
        })
    }

    /// One of `all`, by the name or the number that `describe` gives it.
    pub(super) fn word<T: Copy>(
        &self,
        all: &[T],
        describe: fn(T) -> (&'static str, u32),
    ) -> Result<T> {
        let (name, code) = (self.value.as_str().map(bare), self.integer(0..=u32::MAX).ok());
        let matches = |(own, number)| name == Some(bare(own)) || code == Some(number);
        all.iter().copied().find(|&value| matches(describe(value))).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|&value| describe(value).0).collect();
            self.expected(format_args!("one of {}", names.join(", ")))
        })
    }
}

/// A name without its letter case, its separators or a prefix such as `D3DRS_`.
fn bare(name: &str) -> String {
    let name = name.trim().to_ascii_lowercase();
    let unprefixed = name.strip_prefix("d3d").and_then(|rest| rest.split_once('_'));
    unprefixed.map_or(&*name, |(_, rest)| rest).trim_start_matches("tci_").replace(['_', '-'], "")
}

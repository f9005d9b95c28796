//! Takes an object's values in order. A file may redeclare a template, so any of them can be missing.

use std::borrow::Cow;

use crate::x::Object;
use crate::x::error::{Fault, Problem};

pub(super) struct Cursor<'d> {
    pub(super) object: &'d Object,
    integers: &'d [u32],
    floats: Cow<'d, [f32]>,
    floats_taken: usize,
}

impl<'d> Cursor<'d> {
    pub(super) fn new(object: &'d Object) -> Self {
        let values = &object.values;
        Self {
            object,
            integers: values.integers(),
            floats: values.floats().to_singles(),
            floats_taken: 0,
        }
    }

    pub(super) fn integers(&mut self, count: usize) -> Result<&'d [u32], Fault> {
        let found = self.integers.len();
        let missing =
            || Problem::Length { what: "more integers", expected: count, found }.of(self.object);
        self.integers.split_off(..count).ok_or_else(missing)
    }

    pub(super) fn integer(&mut self) -> Result<u32, Fault> {
        Ok(self.integers(1)?[0])
    }

    pub(super) fn count(&mut self) -> Result<usize, Fault> {
        Ok(self.integer()? as usize)
    }

    /// A count, and that many integers.
    pub(super) fn list(&mut self) -> Result<&'d [u32], Fault> {
        let count = self.count()?;
        self.integers(count)
    }

    pub(super) fn rest(&self) -> &'d [u32] {
        self.integers
    }

    pub(super) fn floats(&mut self, count: usize) -> Result<&[f32], Fault> {
        let rest = &self.floats[self.floats_taken..];
        let missing = || {
            Problem::Length { what: "more floats", expected: count, found: rest.len() }
                .of(self.object)
        };
        let floats = rest.get(..count).ok_or_else(missing)?;
        self.floats_taken += count;
        Ok(floats)
    }

    /// A count, and as many vectors of `components` floats, which must be the first floats.
    pub(super) fn vectors(&mut self, components: usize) -> Result<Cow<'d, [f32]>, Fault> {
        let count = self.count()?;
        let len = self.floats(count.saturating_mul(components))?.len();
        Ok(match self.floats {
            Cow::Borrowed(floats) => floats[..len].into(),
            Cow::Owned(ref floats) => floats[..len].to_vec().into(),
        })
    }

    /// Fails unless each of `indices` names one of `count` things.
    pub(super) fn check(
        &self,
        what: &'static str,
        indices: &[u32],
        count: usize,
    ) -> Result<(), Fault> {
        match indices.iter().copied().max() {
            Some(index) if index as usize >= count => {
                Err(Problem::Index { what, index, count }.of(self.object))
            }
            _ => Ok(()),
        }
    }
}

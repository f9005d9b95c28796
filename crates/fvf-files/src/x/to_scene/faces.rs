//! Polygons as a file lists them: each a count and that many indices.

use std::borrow::Cow;

use foldhash::HashMap;

use super::cursor::Cursor;
use crate::x::error::{Fault, Problem};

/// Lists that are known to be whole.
#[derive(Clone, PartialEq)]
pub(super) struct Faces<'d> {
    words: Cow<'d, [u32]>,
    pub(super) count: usize,
}

impl<'d> Faces<'d> {
    /// Takes a count and that many faces, whose indices must name one of `limit` things.
    pub(super) fn read(
        cursor: &mut Cursor<'d>,
        what: &'static str,
        limit: usize,
    ) -> Result<Self, Fault> {
        let (count, words) = (cursor.count()?, cursor.rest());
        let mut highest = None;
        for _ in 0..count {
            highest = highest.max(cursor.list()?.iter().copied().max());
        }
        cursor.check(what, highest.as_slice(), limit)?;
        Ok(Self { words: words[..words.len() - cursor.rest().len()].into(), count })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || {
            let len = *rest.split_off_first()? as usize;
            rest.split_off(..len)
        })
    }

    /// Gives each distinct pair of a position and a normal a vertex, and returns the pair of each.
    ///
    /// Vertex `n` is still position `n`. Further pairs come after the last position. A position
    /// that no face uses has no normal.
    pub(super) fn split(
        &mut self,
        normals: &Self,
        positions: usize,
    ) -> Result<Vec<(u32, Option<u32>)>, Problem> {
        if normals.count != self.count {
            return Err(Problem::Length {
                what: "faces",
                expected: self.count,
                found: normals.count,
            });
        }
        let mut pairs = Vec::from_iter((0..positions as u32).map(|position| (position, None)));
        let (mut further, mut words) = (HashMap::default(), Vec::with_capacity(self.words.len()));
        for (face, normals) in self.iter().zip(normals.iter()) {
            if face.len() != normals.len() {
                return Err(Problem::Length {
                    what: "corners in a face",
                    expected: face.len(),
                    found: normals.len(),
                });
            }
            words.push(face.len() as u32);
            for (&position, &normal) in face.iter().zip(normals) {
                let is_first = *pairs[position as usize].1.get_or_insert(normal) == normal;
                words.push(match is_first {
                    true => position,
                    false => *further.entry((position, normal)).or_insert_with(|| {
                        pairs.push((position, Some(normal)));
                        pairs.len() as u32 - 1
                    }),
                });
            }
        }
        self.words = words.into();
        Ok(pairs)
    }
}

/// Appends the triangles of a polygon, fanned from its first corner.
#[inline]
pub(super) fn fan(face: &[u32], triangles: &mut Vec<u32>) {
    for n in 2..face.len() {
        triangles.extend([face[0], face[n - 1], face[n]]);
    }
}

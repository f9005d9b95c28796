//! Which primitive of the original each primitive of the edit is.
//!
//! Editors reorder, split and merge vertices, but keep faces. So faces are paired, by the first of
//! these that works: the ids of their corners; their order in the file; or what is unchanged about
//! them, from which the pairing spreads across shared edges to those that moved.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Error;
use super::edited::Edited;
use super::original::Original;
use super::shape::{Corners, Shape, turns};
use crate::scene::bits;

/// Pairs of a vertex of the original and one of the edit, in order.
pub(super) type Pairing = Vec<(u32, u32)>;

pub(super) fn pair(original: &Original<'_>, edited: &Edited) -> Result<Pairing, Error> {
    let (old, new, has_ids) = (&original.shape, &edited.shape, !edited.ids.is_empty());
    if !has_ids && !edited.is_named {
        let mut sizes = HashMap::default();
        for mesh in original.meshes.iter().filter(|mesh| mesh.primitives > 0) {
            if let Some(first) = sizes.insert(mesh.primitives, &mesh.name) {
                return Err(Error::Twins { first: first.clone(), second: mesh.name.clone() });
            }
        }
    }
    let mut pairer = Pairer::new(old, new);
    if has_ids {
        let id = |vertex: u32| {
            edited.ids[vertex as usize].filter(|&id| (id as usize) < old.positions.len())
        };
        pairer.pair_if_identical(id);
        pairer.pair_by(Some, id, Ties::InOrder);
        // A merge leaves one id for all the vertices at a point.
        let place = |vertex: u32| Some(position(old, vertex));
        pairer.pair_by(place, |vertex| place(id(vertex)?), Ties::InOrder);
    } else if !pairer.pair_in_order() {
        pairer.pair_by(
            |v| Some((position(old, v), uv(old, v))),
            |v| Some((position(new, v), uv(new, v))),
            Ties::InOrder,
        );
        pairer.pair_by(|v| Some(position(old, v)), |v| Some(position(new, v)), Ties::InOrder);
        pairer.spread();
        pairer.pair_by(|v| Some(uv(old, v)), |v| Some(uv(new, v)), Ties::Skip);
        pairer.spread();
    }

    if let Some(unpaired) = pairer.partners.iter().position(Option::is_none) {
        let position = new.positions[new.primitives[unpaired][0] as usize].into();
        return Err(Error::NewPrimitive { position, has_ids });
    }
    if let Some(mut corners) = pairer.missing().map(Vec::from) {
        let mesh = original.mesh_of(corners[0]);
        corners.dedup();
        let vertices =
            corners.into_iter().map(|vertex| vertex as usize - mesh.vertices.start).collect();
        return Err(Error::MissingPrimitive { mesh: mesh.name.clone(), vertices, has_ids });
    }
    // Most vertices have one partner, which each of their corners would list again.
    let mut last = vec![None; new.positions.len()];
    let is_news = |&(old, vertex): &(u32, u32)| last[vertex as usize].replace(old) != Some(old);
    let mut pairs: Pairing = pairer.corners().filter(is_news).collect();
    // Ids also reach the vertices that no face uses.
    let mut is_used = vec![false; new.positions.len()];
    new.primitives.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    let unused = (0..).zip(&edited.ids).filter(|&(vertex, _)| !is_used[vertex as usize]);
    pairs.extend(unused.filter_map(|(vertex, id)| {
        Some((id.filter(|&id| (id as usize) < old.positions.len())?, vertex))
    }));
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// A mesh, and the bits of a vector in it.
type Key = (u32, [u32; 3]);

fn position(shape: &Shape, vertex: u32) -> Key {
    (shape.meshes[vertex as usize], bits(shape.positions[vertex as usize]))
}

/// Blender turns v into 1 − v and back, which rounds it. Doing the same first makes both alike.
fn uv(shape: &Shape, vertex: u32) -> Key {
    let uv = shape.uvs[vertex as usize];
    (shape.meshes[vertex as usize], bits(uv.with_y(1.0 - (1.0 - uv.y)).extend(0.0)))
}

/// What to do where several primitives of the original have one key.
#[derive(Clone, Copy, PartialEq)]
enum Ties {
    InOrder,
    Skip,
}

struct Pairer<'a> {
    old: &'a Shape,
    new: &'a Shape,
    /// For each primitive of the edit, the original's corners in the same order.
    partners: Vec<Option<Corners>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairer<'a> {
    fn new(old: &'a Shape, new: &'a Shape) -> Self {
        Self {
            old,
            new,
            partners: vec![None; new.primitives.len()],
            is_taken: vec![false; old.primitives.len()],
        }
    }

    fn corners(&self) -> impl Iterator<Item = (u32, u32)> {
        let paired = self.partners.iter().zip(&self.new.primitives);
        paired.flat_map(|(old, &new)| old.iter().flatten().copied().zip(new))
    }

    /// Pairs everything at once if the edit lists the original's primitives as they were.
    fn pair_if_identical(&mut self, id: impl Fn(u32) -> Option<u32>) {
        let [old, new] = [self.old, self.new].map(|shape| shape.primitives.as_flattened());
        if old.iter().map(|&vertex| Some(vertex)).eq(new.iter().map(|&vertex| id(vertex))) {
            self.partners = self.old.primitives.iter().copied().map(Some).collect();
            self.is_taken.fill(true);
        }
    }

    /// Pairs the primitives whose corners have equal keys. Copies in the edit share a partner.
    fn pair_by<K: Copy + Ord + Hash>(
        &mut self,
        old_key: impl Fn(u32) -> Option<K>,
        new_key: impl Fn(u32) -> Option<K>,
        ties: Ties,
    ) {
        if !self.partners.contains(&None) {
            return;
        }
        // The least of a triangle's turns stands for all three.
        let least = |corners, key: &dyn Fn(u32) -> Option<K>| {
            turns(corners)
                .filter_map(|turn @ [a, b, c]| Some(([key(a)?, key(b)?, key(c)?], turn)))
                .min_by_key(|&(keys, _)| keys)
        };
        // The first primitive with each key, and for each primitive the next with the same.
        let open = self.is_taken.iter().filter(|&&is_taken| !is_taken).count();
        let mut firsts = HashMap::with_capacity(open);
        let mut nexts = vec![None; self.old.primitives.len()];
        for (index, &corners) in
            self.old.primitives.iter().enumerate().rev().filter(|&(n, _)| !self.is_taken[n])
        {
            nexts[index] = least(corners, &old_key)
                .and_then(|(keys, turn)| firsts.insert(keys, (index, turn)));
        }
        for (partner, &corners) in
            self.partners.iter_mut().zip(&self.new.primitives).filter(|(p, _)| p.is_none())
        {
            let Some((keys, turn)) = least(corners, &new_key) else { continue };
            let Some(first) = firsts.get_mut(&keys) else { continue };
            let (index, old) = *first;
            match nexts[index] {
                Some(_) if ties == Ties::Skip => continue,
                Some(next) => *first = next,
                None => {}
            }
            *partner =
                turns(turn).zip(turns(old)).find(|&(turn, _)| turn == corners).map(|(_, old)| old);
            self.is_taken[index] = true;
        }
    }

    /// Pairs the primitives one by one, if that is consistent: the corners that share a vertex in
    /// the edit were at one point, and no triangle is plainly another one, unmoved.
    fn pair_in_order(&mut self) -> bool {
        let mut seen = HashSet::default();
        let mut old = self.old.primitives.clone();
        if old.len() != self.new.primitives.len() {
            // Blender drops a face that repeats another's vertices.
            old.retain(|&corners| seen.insert(sorted(corners)));
        }
        let places = |shape, corners: Corners| corners.map(|vertex| position(shape, vertex));
        let (known, mut firsts) = (
            HashSet::from_iter(old.iter().map(|&c| sorted(places(self.old, c)))),
            HashMap::default(),
        );
        let (mut same, mut elsewhere) = (0, 0);
        let is_consistent = old.iter().zip(&self.new.primitives).all(|(&a, &b)| {
            let is_same = places(self.old, a) == places(self.new, b);
            same += usize::from(is_same);
            elsewhere += usize::from(!is_same && known.contains(&sorted(places(self.new, b))));
            places(self.old, a)
                .into_iter()
                .zip(b)
                .all(|(place, vertex)| *firsts.entry(vertex).or_insert(place) == place)
        });
        let holds = old.len() == self.new.primitives.len()
            && is_consistent
            && (elsewhere == 0 || same > 20 * elsewhere);
        if holds {
            self.partners = old.into_iter().map(Some).collect();
            self.is_taken.fill(true);
        }
        holds
    }

    /// Pairs each triangle that shares an edge with a paired one, where only one partner fits.
    fn spread(&mut self) {
        let edges = |shape: &Shape, is_open: &dyn Fn(usize) -> bool| {
            let mut edges = HashMap::<_, Option<_>>::default();
            for (index, &corners) in
                shape.primitives.iter().enumerate().filter(|&(n, _)| is_open(n))
            {
                for turn in turns(corners) {
                    let edge = [position(shape, turn[0]), position(shape, turn[1])];
                    edges
                        .entry(edge)
                        .and_modify(|only| *only = None)
                        .or_insert(Some((index, turn)));
                }
            }
            edges
        };
        let old_edges = edges(self.old, &|n| !self.is_taken[n]);
        let new_edges = edges(self.new, &|n| self.partners[n].is_none());
        let mut waiting = Vec::from_iter(0..self.partners.len());
        while let Some(paired) = waiting.pop() {
            let Some(partner) = self.partners[paired] else { continue };
            for (a, b) in turns(partner).zip(turns(self.new.primitives[paired])) {
                let across =
                    |shape, [from, to, _]: Corners| [position(shape, to), position(shape, from)];
                let neighbours =
                    (old_edges.get(&across(self.old, a)), new_edges.get(&across(self.new, b)));
                let (Some(&Some((old, old_turn))), Some(&Some((new, turn)))) = neighbours else {
                    continue;
                };
                if !self.is_taken[old] && self.partners[new].is_none() {
                    let corners = self.new.primitives[new];
                    self.partners[new] = turns(turn)
                        .zip(turns(old_turn))
                        .find(|&(t, _)| t == corners)
                        .map(|(_, old)| old);
                    self.is_taken[old] = true;
                    waiting.push(new);
                }
            }
        }
    }

    /// A primitive of the original that nothing was paired with. One that has no area, or that
    /// repeats a paired one, may have been dropped without changing the surface.
    fn missing(&self) -> Option<Corners> {
        let places = |corners: Corners| sorted(corners.map(|vertex| position(self.old, vertex)));
        let mut untaken = self
            .old
            .primitives
            .iter()
            .zip(&self.is_taken)
            .filter(|&(_, &is)| !is)
            .map(|(&c, _)| c)
            .peekable();
        untaken.peek()?;
        let paired = HashSet::from_iter(self.partners.iter().flatten().copied().map(places));
        untaken.find(|&corners| {
            let [a, b, c] = places(corners);
            !paired.contains(&[a, b, c]) && (corners[1] == corners[2] || a != b && b != c)
        })
    }
}

fn sorted<T: Ord>(mut corners: [T; 3]) -> [T; 3] {
    corners.sort_unstable();
    corners
}

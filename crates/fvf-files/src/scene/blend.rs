//! Between a mesh's skin and its BLENDWEIGHT and BLENDINDICES elements.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fvf::{Layout, Semantic, Usage, Vertices};
use glam::Vec4;

use super::{Mesh, Skin};

/// Weights that are this close are the same, after an editor has normalised them.
const TOLERANCE: f32 = 0.002;

/// The bones of one vertex, and their weights.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub(crate) bones: [u32; 4],
    pub(crate) weights: [f32; 4],
}

impl Blend {
    /// What one set of blend elements holds, if it has indices. Where the first set stores fewer
    /// than four weights, the next makes up the sum of one.
    pub(crate) fn stored(vertices: &Vertices<'_>, set: u8) -> Option<Vec<Self>> {
        /// What rounding can leave over when the stored weights already sum to one.
        const NOTHING: f32 = 1e-6;
        let indices = vertices.attribute(Semantic::new(Usage::BlendIndices, set))?;
        let scale = steps(vertices.layout(), Semantic::new(Usage::BlendIndices, set));
        let attribute = vertices.attribute(Semantic::new(Usage::BlendWeight, set));
        let stored = attribute.map_or(0, |attribute| attribute.format().components());
        let weights = attribute.map_or_else(|| vec![[0.0; 4]; vertices.len()], |a| a.to_vec());
        let blend = |(indices, mut weights): ([f32; 4], [f32; 4])| {
            if stored < 4 {
                weights[stored..].fill(0.0);
                let rest = 1.0 - weights.iter().sum::<f32>();
                weights[stored] = if set == 0 && rest > NOTHING { rest } else { 0.0 };
            }
            Self { bones: indices.map(|index| (index * scale).round() as u32), weights }
        };
        Some(indices.to_vec().into_iter().zip(weights).map(blend).collect())
    }

    /// For each vertex, as many of its heaviest joints as `to` can blend. Their weights sum to 1.
    pub(super) fn heaviest(skin: &Skin, vertices: usize, to: &Layout) -> Vec<Self> {
        let (mut slots, count) = (vec![[(0, 0.0_f32); 5]; vertices], blended(to));
        for (number, joint) in (0..).zip(&skin.joints) {
            for (vertex, weight) in joint.influences() {
                slots[vertex][count] = (number, weight);
                slots[vertex].sort_by(|a, b| b.1.total_cmp(&a.1));
                slots[vertex][count] = (0, 0.0);
            }
        }
        let finish = |[a, b, c, d, _]: [(u32, f32); 5]| {
            let weights = Vec4::new(a.1, b.1, c.1, d.1);
            let weights = if a.1 > 0.0 { weights / weights.element_sum() } else { Vec4::X };
            Self { bones: [a.0, b.0, c.0, d.0], weights: weights.into() }
        };
        slots.into_iter().map(finish).collect()
    }

    /// With weights that `to` holds exactly. The first, which is the heaviest, keeps their sum at 1.
    pub(super) fn rounded(self, to: &Layout) -> Self {
        let steps = steps(to, Usage::BlendWeight.into());
        if steps == 1.0 {
            return self;
        }
        let [_, b, c, d] = self.weights.map(|weight| (weight * steps).round());
        Self { weights: [steps - b - c - d, b, c, d].map(|count| count / steps), ..self }
    }

    /// The bones that have weight, and how much.
    pub(crate) fn influences(self) -> impl Iterator<Item = (u32, f32)> {
        self.bones.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }

    /// The part of the whole weight that a bone has, however often it is named.
    pub(super) fn share(self, bone: u32) -> f32 {
        let (own, all) = self.influences().fold((0.0, 0.0), |(own, all), (other, weight)| {
            (own + if other == bone { weight } else { 0.0 }, all + weight)
        });
        own / all
    }

    /// A vertex with no weight at all differs from nothing.
    fn differs(self, other: Self) -> bool {
        let mut bones = self.bones.into_iter().chain(other.bones);
        bones.any(|bone| (self.share(bone) - other.share(bone)).abs() > TOLERANCE)
    }
}

/// Direct3D derives the last weight, so a vertex blends one more joint than it has weights.
pub(super) fn blended(layout: &Layout) -> usize {
    layout.find(Usage::BlendWeight).map_or(1, |element| (element.ty.components() + 1).min(4))
}

/// The stored number that an element reads as 1. An index in a colour is a fraction of 255.
fn steps(layout: &Layout, semantic: Semantic) -> f32 {
    let field = layout.find(semantic).and_then(|element| element.ty.format().field(0));
    field.map_or(1, |field| field.scale()) as f32
}

impl Mesh<'_> {
    /// How many vertices would lose some of their bones if [`supply`](Self::supply) made the blend
    /// elements of `to`.
    pub fn vertices_beyond(&self, to: &Layout) -> usize {
        let mut counts = vec![0_usize; self.vertices.len()];
        let joints = self.skin.iter().filter(|_| self.makes_blends(to)).flat_map(|s| &s.joints);
        joints.flat_map(|joint| joint.influences()).for_each(|(vertex, _)| counts[vertex] += 1);
        let most = blended(to);
        counts.into_iter().filter(|&count| count > most).count()
    }

    /// Rewrites the blend elements of each vertex whose skin an editor has changed, and says what
    /// became of them.
    pub(crate) fn follow_skin(&mut self) -> Option<String> {
        let (skin, layout) = (self.skin.as_ref()?, self.vertices.layout().clone());
        let has_one_set = layout.find(Semantic::new(Usage::BlendIndices, 1)).is_none();
        let mut stored = Blend::stored(&self.vertices, 0).filter(|_| has_one_set)?;
        let edited = Blend::heaviest(skin, self.vertices.len(), &layout);
        let numbers = old_numbers(&stored, &edited, skin.joints.len());
        let (mut changed, mut kept) = (0, 0);
        for (old, mut new) in stored.iter_mut().zip(edited) {
            let number = |n: usize| numbers[new.bones[n] as usize].unwrap_or(u32::MAX);
            new.bones = [0, 1, 2, 3].map(|n| if new.weights[n] > 0.0 { number(n) } else { 0 });
            if !old.differs(new) {
                continue;
            }
            match new.bones.contains(&u32::MAX) {
                true => kept += 1,
                false => (*old, changed) = (new.rounded(&layout), changed + 1),
            }
        }
        if changed > 0 {
            let scale = steps(&layout, Usage::BlendIndices.into());
            let (indices, weights): (Vec<_>, Vec<_>) =
                stored.iter().map(|b| (b.bones.map(|bone| bone as f32 / scale), b.weights)).unzip();
            self.vertices.write(Usage::BlendIndices, &indices).expect("they were read");
            // A layout with one bone to a vertex has no weights.
            _ = self.vertices.write(Usage::BlendWeight, &weights);
        }
        match (changed, kept) {
            (0, 0) => None,
            (_, 0) => Some(format!("takes the edited skin weights of {changed} vertices")),
            _ => Some(format!(
                "takes the edited skin weights of {changed} vertices, but {kept} keep their old \
                 BLENDWEIGHT, since they use a bone whose old index is unknown"
            )),
        }
    }
}

/// The stored index of each of a skin's joints. Editors renumber bones, so a joint is taken for the
/// index whose weight it most often has.
fn old_numbers(stored: &[Blend], edited: &[Blend], joints: usize) -> Vec<Option<u32>> {
    let mut votes = BTreeMap::<_, usize>::new();
    for (old, new) in stored.iter().zip(edited) {
        for (joint, weight) in new.influences() {
            let alike =
                old.influences().filter(|&(i, _)| (old.share(i) - weight).abs() <= TOLERANCE);
            alike.for_each(|(index, _)| *votes.entry((joint, index)).or_default() += 1);
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_by_key(|&((joint, index), count)| (Reverse(count), joint != index));
    let (mut numbers, mut joint_of) = (vec![None; joints], BTreeMap::new());
    for ((joint, index), _) in votes {
        if numbers[joint as usize].is_none() && *joint_of.entry(index).or_insert(joint) == joint {
            numbers[joint as usize] = Some(index);
        }
    }
    if joint_of.iter().all(|(index, joint)| index == joint) {
        return (0..).map(Some).take(joints).collect();
    }
    numbers
}

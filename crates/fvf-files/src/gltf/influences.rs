//! A skin turned from lists of vertices by joint into lists of joints by vertex.

use crate::scene::Skin;

/// For each vertex, its joints from the heaviest down, with weights that sum to one.
pub(super) struct Influences {
    /// Where each vertex's entries start, and then where the last one's end.
    starts: Vec<usize>,
    entries: Vec<(u16, f32)>,
    /// How many `JOINTS_n` and `WEIGHTS_n` pairs the fullest vertex needs.
    pub(super) sets: usize,
    /// The joint, after the skin's own, of the vertices that no joint moves, if there are any.
    pub(super) spare_joint: Option<u16>,
}

impl Influences {
    /// The most joints in a skin: `JOINTS_n` has 16 bits, and one number is kept for the spare.
    pub(super) const MAX_JOINTS: usize = u16::MAX as usize;
    /// The most joints of one vertex. Every vertex takes as much room as the fullest.
    pub(super) const MAX_PER_VERTEX: usize = 256;

    /// The influences of a skin with at most [`Self::MAX_JOINTS`], or `None` if it moves nothing.
    pub(super) fn new(skin: &Skin, vertex_count: usize) -> Option<Self> {
        let joints = skin.joints.iter().zip(0..=u16::MAX);
        let mut all: Vec<(usize, u16, f64)> = joints
            .flat_map(|(joint, n)| joint.influences().map(move |(v, weight)| (v, n, weight.into())))
            .collect();
        all.sort_by_key(|&(vertex, ..)| vertex);
        // A joint may list a vertex twice, but a vertex may name a joint only once.
        all.dedup_by(|later, kept| {
            let is_repeat = (later.0, later.1) == (kept.0, kept.1);
            kept.2 += if is_repeat { later.2 } else { 0.0 };
            is_repeat
        });

        let mut starts = Vec::with_capacity(vertex_count + 1);
        let mut entries = Vec::with_capacity(all.len());
        let (mut most, mut moved) = (0, 0);
        for own in all.chunk_by_mut(|a, b| a.0 == b.0) {
            starts.resize(own[0].0 + 1, entries.len());
            own.sort_by(|a, b| b.2.total_cmp(&a.2));
            let sum: f64 = own.iter().map(|&(.., weight)| weight).sum();
            entries.extend(own.iter().map(|&(_, joint, weight)| (joint, (weight / sum) as f32)));
            most = most.max(own.len());
            moved += 1;
        }
        starts.resize(vertex_count + 1, entries.len());
        let spare_joint = (moved < vertex_count).then_some(skin.joints.len() as u16);
        (moved > 0).then_some(Self { starts, entries, sets: most.div_ceil(4), spare_joint })
    }

    /// The four joints and weights of `vertex` in pair number `set`.
    pub(super) fn get(&self, vertex: usize, set: usize) -> [(u16, f32); 4] {
        let spare = [(self.spare_joint.unwrap_or(0), 1.0)];
        let own = &self.entries[self.starts[vertex]..self.starts[vertex + 1]];
        let own = if own.is_empty() { &spare } else { own };
        std::array::from_fn(|index| own.get(4 * set + index).copied().unwrap_or_default())
    }
}

//! The frame table as a tree of nodes.

use glam::Mat4;

use super::Error;
use super::record::Record;
use crate::scene::{Node, label};

/// The frames with parents before children, and for each frame of the file its place among them.
pub(super) fn nodes(records: &[Record], meshes: usize) -> Result<(Vec<Node>, Vec<usize>), Error> {
    let mut frames = Vec::new();
    let mut links = Vec::new();
    for (index, record) in records.iter().enumerate() {
        let name = record.name();
        let what = label("frame", index, &name);
        let frame = |at| record.optional_id(at, &what, ("frame", records.len()));
        links.push((frame(108)?, frame(112)?));
        frames.push(Node {
            name,
            parent: frame(104)?,
            local: Mat4::from_cols_array(&record.floats(116)),
            meshes: Vec::from_iter(record.optional_id(100, &what, ("mesh", meshes))?),
        });
    }

    // Players follow the links to children and siblings, so those outrank a frame's parent field.
    let mut is_linked = vec![false; frames.len()];
    for (parent, &(first_child, _)) in links.iter().enumerate() {
        let mut next = first_child;
        while let Some(child) = next.filter(|&child| !is_linked[child]) {
            is_linked[child] = true;
            frames[child].parent = Some(parent);
            next = links[child].1;
        }
    }
    parents_first(&frames)
}

fn parents_first(frames: &[Node]) -> Result<(Vec<Node>, Vec<usize>), Error> {
    let mut places = vec![None; frames.len()];
    let mut nodes = Vec::with_capacity(frames.len());
    for frame in 0..frames.len() {
        let line = std::iter::successors(Some(frame), |&frame| frames[frame].parent);
        let unplaced: Vec<usize> =
            line.take_while(|&frame| places[frame].is_none()).take(frames.len() + 1).collect();
        if unplaced.len() > frames.len() {
            return Err(Error::Cycle { frame });
        }
        for frame in unplaced.into_iter().rev() {
            let parent = frames[frame].parent.and_then(|parent| places[parent]);
            places[frame] = Some(nodes.len());
            nodes.push(Node { parent, ..frames[frame].clone() });
        }
    }
    Ok((nodes, places.into_iter().flatten().collect()))
}

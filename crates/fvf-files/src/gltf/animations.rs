//! Clips as glTF animations.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::binary::{Binary, push};
use super::object;
use crate::scene::{Clip, Key, Keys, Scene, Transform, label};

/// The animations of a document.
#[derive(Default)]
pub(super) struct Animations {
    pub(super) list: Vec<Value>,
    /// The nodes that any of them moves.
    pub(super) nodes: HashSet<usize>,
    /// The accessor of each list of key times so far, by the times' bits.
    inputs: HashMap<Vec<u32>, usize>,
}

impl Animations {
    /// One animation for each clip that moves something.
    pub(super) fn new(scene: &Scene, binary: &mut Binary, notes: &mut Vec<String>) -> Self {
        let mut this = Self::default();
        for (index, clip) in scene.clips.iter().enumerate() {
            let mut samplers = Vec::new();
            let mut channels = Vec::new();
            for (node, keys) in clip.channels() {
                this.nodes.insert(node);
                let translation = |value| scene.handedness.vector(value).to_array();
                let rotation = |value| scene.handedness.rotation(value).to_array();
                for (path, sampler) in [
                    ("translation", this.sampler(&keys.translation, translation, binary)),
                    ("rotation", this.sampler(&keys.rotation, rotation, binary)),
                    ("scale", this.sampler(&keys.scale, |value| value.to_array(), binary)),
                ] {
                    let Some(sampler) = sampler else { continue };
                    let target = json!({ "node": node, "path": path });
                    channels
                        .push(json!({ "sampler": push(&mut samplers, sampler), "target": target }));
                }
            }
            let name = label("clip", index, &clip.name);
            if channels.is_empty() {
                notes.push(format!("{name} moves nothing, so it is left out"));
                continue;
            }
            if has_shear(clip) {
                notes.push(format!("{name} has keys with a shear, which glTF cannot hold"));
            }
            let mut animation = object(&clip.name);
            animation["samplers"] = samplers.into();
            animation["channels"] = channels.into();
            this.list.push(animation);
        }
        this
    }

    fn sampler<T: Copy, const N: usize>(
        &mut self,
        keys: &[Key<T>],
        convert: impl Fn(T) -> [f32; N],
        binary: &mut Binary,
    ) -> Option<Value> {
        let (start, end) = (keys.first()?.time, keys.last()?.time);
        let times = keys.iter().map(|key| key.time.to_bits()).collect();
        let input = *self.inputs.entry(times).or_insert_with(|| {
            let input = binary.floats(keys.iter().map(|key| [key.time]));
            binary.bound(input, &[start], &[end]);
            input
        });
        let output = binary.floats(keys.iter().map(|key| convert(key.value)));
        Some(json!({ "input": input, "output": output }))
    }
}

fn has_shear(clip: &Clip) -> bool {
    clip.tracks.iter().any(|track| match &track.keys {
        Keys::Matrix(keys) => keys.iter().any(|key| Transform::split_shear(key.value).is_some()),
        _ => false,
    })
}

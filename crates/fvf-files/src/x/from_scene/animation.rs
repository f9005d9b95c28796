//! Clips as animation sets.

use super::{Writer, object, parent};
use crate::scene::{Key, Transform};
use crate::x::to_scene::DEFAULT_TICKS;
use crate::x::{Object, Text};

impl Writer<'_> {
    /// The rate, and then a set for each clip.
    pub(super) fn clips(&mut self) -> Vec<Object> {
        let ticks =
            self.scene.ticks_per_second.map_or(DEFAULT_TICKS, |rate| (rate.round() as u32).max(1));
        let rate = object("AnimTicksPerSecond", |values| values.push_integers(&[ticks]));
        let mut objects = Vec::from_iter(self.scene.clips.first().map(|_| rate));
        for (index, clip) in self.scene.clips.iter().enumerate() {
            let animations = clip.channels().into_iter().map(|(node, channels)| {
                // Keys replace the whole transform, so a part that has none gets its value at rest.
                let rest = Transform::from_matrix(self.scene.nodes[node].local);
                let lists = [
                    keys([0, ticks], &channels.rotation, rest.rotation, |q| {
                        [q.w, -q.x, -q.y, -q.z]
                    }),
                    keys([1, ticks], &channels.scale, rest.scale, Into::<[f32; 3]>::into),
                    keys(
                        [2, ticks],
                        &channels.translation,
                        rest.translation,
                        Into::<[f32; 3]>::into,
                    ),
                ];
                let mut animation = parent("Animation", Text::default(), lists);
                animation.children.insert(0, self.frames[node].clone().into());
                animation
            });
            let animations = Vec::from_iter(animations);
            objects.push(parent(
                "AnimationSet",
                self.names.unique(&clip.name, "clip", index),
                animations,
            ));
        }
        objects
    }
}

fn keys<T: Copy, const N: usize>(
    [kind, rate]: [u32; 2],
    keys: &[Key<T>],
    rest: T,
    floats: fn(T) -> [f32; N],
) -> Object {
    let still = [Key { time: 0.0, value: rest }];
    let keys = if keys.is_empty() { &still } else { keys };
    // A step needs two ticks, so a key may come one late. Any later, it would stretch the clip.
    let (mut timed, mut earliest) = (Vec::new(), 0);
    for key in keys {
        let ticks = (f64::from(key.time) * f64::from(rate)).round() as u32;
        if ticks.saturating_add(1) < earliest {
            timed.pop();
            earliest -= 1;
        }
        timed.push((ticks.max(earliest), key.value));
        earliest = ticks.max(earliest).saturating_add(1);
    }
    object("AnimationKey", |values| {
        values.push_integers(&[kind, timed.len() as u32]);
        for (ticks, value) in timed {
            values.push_integers(&[ticks, N as u32]).push_floats(&floats(value));
        }
        values
    })
}

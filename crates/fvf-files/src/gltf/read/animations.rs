//! glTF animations as clips with linear keys.

use glam::{Quat, Vec4};

use super::file::{File, Result, fault, item};
use super::schema::Sampler;
use crate::scene::{Clip, Key, Keys, Scene, Track};

/// The straight pieces that stand for each span of a cubic spline.
const PIECES: usize = 8;

impl File<'_> {
    /// `places` has the scene's number for each of the file's nodes.
    pub(super) fn clips(&self, places: &[usize], scene: &mut Scene<'_>) -> Result<()> {
        let handedness = scene.handedness;
        for animation in &self.root.animations {
            let mut tracks = Vec::new();
            for channel in &animation.channels {
                let Some(node) = channel.target.node else { continue };
                let keys = self.keys(item(&animation.samplers, "sampler", channel.sampler)?);
                let keys = match &*channel.target.path {
                    "translation" => {
                        Keys::Translation(map(keys?, |value| handedness.vector(value.truncate())))
                    }
                    "rotation" => Keys::Rotation(map(keys?, |value| {
                        handedness.rotation(Quat::from_vec4(value))
                    })),
                    "scale" => Keys::Scale(map(keys?, Vec4::truncate)),
                    _ => continue,
                };
                tracks.push(Track { node: *item(places, "node", node)?, keys });
            }
            scene.clips.push(Clip { name: animation.name.clone(), tracks });
        }
        Ok(())
    }

    fn keys(&self, sampler: &Sampler) -> Result<Vec<Key<Vec4>>> {
        let (times, output) =
            (self.vectors::<1>(sampler.input)?.concat(), self.floats(sampler.output)?);
        let widen =
            |item: &[f32]| Vec4::from([0, 1, 2, 3].map(|n| item.get(n).copied().unwrap_or(0.0)));
        let values = Vec::from_iter(output.values.chunks(output.components).map(widen));
        let each = if sampler.interpolation == "CUBICSPLINE" { 3 } else { 1 };
        if values.len() != each * times.len() {
            return Err(fault(
                format!("accessor {}", sampler.output),
                format!("{} values for {} keys", values.len(), times.len()),
            ));
        }
        self.spend(times.len(), PIECES * size_of::<Key<Vec4>>())?;
        let mut keys: Vec<Key<Vec4>> = Vec::new();
        for (n, &time) in times.iter().enumerate() {
            match (keys.last().copied(), &*sampler.interpolation) {
                // Two keys at one time are a jump.
                (Some(last), "STEP") => keys.push(Key { time, ..last }),
                (Some(last), "CUBICSPLINE") => {
                    let span = time - last.time;
                    let (leaving, arriving, next) =
                        (span * values[3 * n - 1], span * values[3 * n], values[3 * n + 1]);
                    keys.extend((1..PIECES).map(|piece| piece as f32 / PIECES as f32).map(|t| {
                        let bend = t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                        Key {
                            time: last.time + t * span,
                            value: last.value.lerp(next, t * t * (3.0 - 2.0 * t)) + bend,
                        }
                    }));
                }
                _ => {}
            }
            keys.push(Key { time, value: values[each * n + each / 3] });
        }
        Ok(keys)
    }
}

fn map<T>(keys: Vec<Key<Vec4>>, convert: impl Fn(Vec4) -> T) -> Vec<Key<T>> {
    keys.into_iter().map(|Key { time, value }| Key { time, value: convert(value) }).collect()
}

//! Animation.

use std::collections::BTreeMap;

use glam::{DVec4, Mat4, Quat, Vec3, Vec4};

use super::Transform;

/// One animation, such as a walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// The name, which may be empty or repeated.
    pub name: String,
    /// The keys. Where two tracks move the same part of one node, the later counts.
    pub tracks: Vec<Track>,
}

/// Keys that replace a node's local transform, or one part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The node that moves.
    pub node: usize,
    /// How it moves.
    pub keys: Keys,
}

/// The keys of a track, as the file has them. Values between keys are interpolated linearly.
#[derive(Clone, Debug, PartialEq)]
pub enum Keys {
    /// The scale.
    Scale(Vec<Key<Vec3>>),
    /// The rotation, as the quaternion `q` that turns `v` into `q v q*`.
    Rotation(Vec<Key<Quat>>),
    /// The translation.
    Translation(Vec<Key<Vec3>>),
    /// All three at once.
    Matrix(Vec<Key<Mat4>>),
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<T> {
    /// Seconds from the start of the clip.
    pub time: f32,
    /// The value.
    pub value: T,
}

/// All that a clip does to one node, ready to play.
///
/// Times rise strictly from zero or later, values are finite, and rotations are unit quaternions,
/// each on the same hemisphere as the one before. An empty list leaves that part as the node has it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Channels {
    /// The keys of the scale.
    pub scale: Vec<Key<Vec3>>,
    /// The keys of the rotation.
    pub rotation: Vec<Key<Quat>>,
    /// The keys of the translation.
    pub translation: Vec<Key<Vec3>>,
}

impl Clip {
    /// The channels of each node that has a usable key. Matrix keys lose their shear.
    pub fn channels(&self) -> BTreeMap<usize, Channels> {
        let mut nodes = BTreeMap::<usize, Channels>::new();
        for Track { node, keys } in &self.tracks {
            let channels = nodes.entry(*node).or_default();
            match keys {
                Keys::Scale(keys) => replace(&mut channels.scale, playable(keys, finite)),
                Keys::Rotation(keys) => replace(&mut channels.rotation, playable(keys, unit)),
                Keys::Translation(keys) => {
                    replace(&mut channels.translation, playable(keys, finite));
                }
                Keys::Matrix(keys) => {
                    let keys = playable(keys, |m| m.is_finite().then(|| Transform::from_matrix(m)));
                    replace(&mut channels.scale, playable(&keys, |t| Some(t.scale)));
                    replace(&mut channels.rotation, playable(&keys, |t| Some(t.rotation)));
                    replace(&mut channels.translation, playable(&keys, |t| Some(t.translation)));
                }
            }
        }
        nodes.retain(|_, channels| channels.end().is_some());
        for Channels { rotation, .. } in nodes.values_mut() {
            for index in 1..rotation.len() {
                if rotation[index].value.dot(rotation[index - 1].value) < 0.0 {
                    rotation[index].value = -rotation[index].value;
                }
            }
        }
        nodes
    }

    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels().values().filter_map(Channels::end).fold(0.0, f32::max)
    }
}

impl Channels {
    /// The transform at `time` of a node whose own is `rest`. The first and last keys hold.
    pub fn sample(&self, time: f32, rest: Transform) -> Transform {
        Transform {
            scale: sample(&self.scale, time, Vec3::lerp).unwrap_or(rest.scale),
            rotation: sample(&self.rotation, time, Quat::slerp).unwrap_or(rest.rotation),
            translation: sample(&self.translation, time, Vec3::lerp).unwrap_or(rest.translation),
        }
    }

    fn end(&self) -> Option<f32> {
        fn last<T>(keys: &[Key<T>]) -> Option<f32> {
            keys.last().map(|key| key.time)
        }
        let ends = [last(&self.scale), last(&self.rotation), last(&self.translation)];
        ends.into_iter().flatten().reduce(f32::max)
    }
}

fn finite(vector: Vec3) -> Option<Vec3> {
    vector.is_finite().then_some(vector)
}

/// Microsoft's players read an all-zero quaternion as no rotation.
fn unit(rotation: Quat) -> Option<Quat> {
    let unit = || Vec4::from(rotation).as_dvec4().normalize_or(DVec4::W).as_vec4();
    rotation.is_finite().then(|| Quat::from_vec4(unit()))
}

fn replace<T>(channel: &mut Vec<Key<T>>, keys: Vec<Key<T>>) {
    if !keys.is_empty() {
        *channel = keys;
    }
}

/// The keys that `convert` accepts, in order. Keys that share a time mean a jump, so they are
/// moved apart by the least step.
fn playable<T: Copy, U>(keys: &[Key<T>], convert: impl Fn(T) -> Option<U>) -> Vec<Key<U>> {
    let mut keys: Vec<Key<U>> = (keys.iter().filter(|key| key.time.is_finite()))
        .filter_map(|key| Some(Key { time: key.time, value: convert(key.value)? }))
        .collect();
    keys.sort_by(|a, b| a.time.total_cmp(&b.time));
    let mut earliest = 0.0;
    keys.retain_mut(|key| {
        key.time = if key.time > earliest { key.time } else { earliest };
        earliest = key.time.next_up().max(f32::MIN_POSITIVE);
        key.time.is_finite()
    });
    keys
}

fn sample<T: Copy>(keys: &[Key<T>], time: f32, blend: fn(T, T, f32) -> T) -> Option<T> {
    let (past, future) = keys.split_at(keys.partition_point(|key| key.time <= time));
    match (past.last(), future.first()) {
        (Some(a), Some(b)) => Some(blend(a.value, b.value, (time - a.time) / (b.time - a.time))),
        (before, after) => before.or(after).map(|key| key.value),
    }
}

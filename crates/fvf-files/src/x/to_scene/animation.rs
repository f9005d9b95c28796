//! Animation sets.

use glam::{Mat4, Quat, Vec3};

use super::Reader;
use super::cursor::Cursor;
use crate::scene::{Clip, Key, Keys, Track};
use crate::x::error::{Fault, Problem};
use crate::x::{Document, Object};

/// What D3DX assumes where a file states no rate.
pub(in crate::x) const DEFAULT_TICKS: u32 = 4800;
const FRAMES_PER_SECOND: f64 = 30.0;

impl<'d> Reader<'d> {
    pub(super) fn clips(
        &mut self,
        document: &'d Document,
        given_rate: Option<f64>,
    ) -> Result<(), Fault> {
        let rate_of = |object: &Object| {
            let ticks =
                object.values.integers().first().filter(|_| object.is("AnimTicksPerSecond"));
            ticks.filter(|&&ticks| ticks > 0).map(|&ticks| f64::from(ticks))
        };
        // A rate holds for the sets after it, and the first for any before it too.
        let first = given_rate.or_else(|| document.objects.iter().find_map(rate_of));
        let (mut rate, mut loose) =
            (first.unwrap_or_else(|| self.guess_rate(document)), Clip::default());
        for object in &document.objects {
            rate = given_rate.or(rate_of(object)).unwrap_or(rate);
            if object.is("Animation") || object.is("AnimationSet") {
                self.scene.ticks_per_second =
                    Some(rate.max(self.scene.ticks_per_second.unwrap_or(0.0)));
            }
            if object.is("Animation") {
                self.animation(object, rate, &mut loose)?;
            } else if object.is("AnimationSet") {
                let mut clip = Clip { name: object.name.to_string(), tracks: Vec::new() };
                for animation in self.children(object, &["Animation"])? {
                    self.animation(animation, rate, &mut clip)?;
                }
                self.scene.clips.push(clip);
            }
        }
        self.scene.clips.extend((!loose.tracks.is_empty()).then_some(loose));
        Ok(())
    }

    /// Many exporters count frames and state no rate. At D3DX's, their clips would last milliseconds.
    fn guess_rate(&mut self, document: &Document) -> f64 {
        let animations =
            document.objects.iter().flat_map(|object| object.objects().chain([object]));
        let lists = animations.flat_map(Object::objects).filter(|object| object.is("AnimationKey"));
        let (mut steps, mut longest) = (Vec::new(), 0);
        for list in lists {
            let times =
                list.values.integers().iter().skip(2).step_by(2).map(|time| time.cast_signed());
            steps.extend(times.clone().zip(times.clone().skip(1)).map(|(a, b)| a.abs_diff(b)));
            longest = times.fold(longest, i32::max);
        }
        steps.sort_unstable();
        match steps.get(steps.len() / 2) {
            Some(&median) if median < 10 || longest < 480 => {
                self.note("the file states no rate, and its keys look like frames, so there are 30 to a second".into());
                FRAMES_PER_SECOND
            }
            _ => DEFAULT_TICKS.into(),
        }
    }

    fn animation(
        &mut self,
        animation: &'d Object,
        rate: f64,
        clip: &mut Clip,
    ) -> Result<(), Fault> {
        let children = self.children(animation, &["Frame"])?;
        let frame = children.iter().find(|child| child.is("Frame"));
        // A frame that is written out within the animation stands for the one of its name.
        let node = frame.and_then(|&frame| {
            self.nodes.get(&std::ptr::from_ref(frame)).or(self.nodes_by_name.get(&frame.name[..]))
        });
        let Some(&node) = node else {
            self.note("some animations move no frame of the file, so they are left out".into());
            return Ok(());
        };
        for list in children.iter().filter(|child| child.is("AnimationKey")) {
            let mut cursor = Cursor::new(list);
            let keys = match cursor.integer()? {
                // The stored quaternion is the conjugate of the usual one, with w first.
                0 => Keys::Rotation(keys(cursor, rate, |&[w, x, y, z]| {
                    Quat::from_xyzw(-x, -y, -z, w)
                })?),
                1 => Keys::Scale(keys(cursor, rate, |&scale| Vec3::from_array(scale))?),
                2 => Keys::Translation(keys(cursor, rate, |&place| Vec3::from_array(place))?),
                3 | 4 => Keys::Matrix(keys(cursor, rate, Mat4::from_cols_array)?),
                index => return Err(Problem::Index { what: "key type", index, count: 5 }.of(list)),
            };
            clip.tracks.push(Track { node, keys });
        }
        Ok(())
    }
}

fn keys<T, const N: usize>(
    mut cursor: Cursor<'_>,
    rate: f64,
    value: fn(&[f32; N]) -> T,
) -> Result<Vec<Key<T>>, Fault> {
    let count = cursor.count()?;
    let key = |_| {
        let (ticks, found) = (cursor.integer()?.cast_signed(), cursor.count()?);
        let wrong = Problem::Length { what: "floats in a key", expected: N, found };
        let (time, object) = ((f64::from(ticks) / rate) as f32, cursor.object);
        Ok(Key {
            time,
            value: value(cursor.floats(found)?.as_array().ok_or_else(|| wrong.of(object))?),
        })
    };
    (0..count).map(key).collect()
}

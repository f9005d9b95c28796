//! `.sdkmesh_anim` files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};

use super::Error;
use super::error::at_most;
use super::record::{Record, bytes, header, table};
use crate::scene::{Clip, Key, Keys, Scene, Track};
use crate::textures::Search;

const HEADER: u64 = 40;
const TRACK: usize = 112;
const KEY: usize = 40;

/// The `.sdkmesh_anim` file with the same name as `model`, in any letter case, if it lies in the
/// same folder.
pub fn animation_beside(model: &Path) -> Option<PathBuf> {
    let name = model.with_extension("sdkmesh_anim");
    Search::new(&[model.parent()?]).find(name.file_name()?.to_str()?)
}

/// Adds the animation in an `.sdkmesh_anim` file to `scene`, as a clip called `name`.
///
/// Tracks find their nodes by name, in any letter case. A note names those that find none.
pub fn read_animation(scene: &mut Scene, name: &str, file: &[u8]) -> Result<(), Error> {
    let header = header(file, HEADER.into(), ".sdkmesh_anim", &[101], "101")?;
    bytes(file, "the data after the header", HEADER, header.u64(24).into())?;
    let [kind, track_count, key_count, rate] = [8, 12, 16, 20].map(|at| header.u32(at));
    if kind != 0 {
        return Err(Error::AnimationKind { kind });
    }
    if rate == 0 && key_count > 1 {
        return Err(Error::Unknown { what: "the header".into(), field: "key rate", found: rate });
    }
    let tracks = table(file, "tracks", header.u64(32), track_count, TRACK)?;
    at_most(u64::from(track_count) * u64::from(key_count), file.len() / KEY, || {
        format!("the number of keys in {track_count} tracks of {key_count}")
    })?;

    // Where names repeat, the first node has the name.
    let named = scene.nodes.iter().enumerate().rev();
    let nodes: HashMap<_, _> = named.map(|(i, node)| (node.name.to_ascii_lowercase(), i)).collect();
    let mut clip = Clip { name: name.to_owned(), tracks: Vec::new() };
    let mut strays = Vec::new();
    for track in tracks {
        let frame = track.name();
        let offset = track.u64(104).saturating_add(HEADER);
        let keys = table(file, &format!("keys for {frame:?}"), offset, key_count, KEY)?;
        match nodes.get(&frame.to_ascii_lowercase()) {
            Some(&node) => {
                let keys = read_keys(&keys.collect::<Vec<_>>(), rate.max(1));
                clip.tracks.extend(keys.map(|keys| Track { node, keys }));
            }
            None => strays.push(frame),
        }
    }
    if !strays.is_empty() {
        scene.notes.push(format!("clip {name:?} moves frames that the model lacks: {strays:?}"));
    }
    scene.clips.push(clip);
    Ok(())
}

fn read_keys(records: &[Record], rate: u32) -> [Keys; 3] {
    fn keys<T>(records: &[Record], rate: u32, value: impl Fn(Record) -> T) -> Vec<Key<T>> {
        let key = |(index, &record)| Key { time: index as f32 / rate as f32, value: value(record) };
        records.iter().enumerate().map(key).collect()
    }
    // Microsoft's player ignores the scale, so a file can leave it at zero and still play.
    let scale = |record: Record| Vec3::from(record.floats(28));
    let has_scale = records.iter().any(|&record| scale(record) != Vec3::ZERO);
    [
        Keys::Translation(keys(records, rate, |record| record.floats(0).into())),
        Keys::Rotation(keys(records, rate, |record| Quat::from_array(record.floats(12)))),
        Keys::Scale(keys(records, rate, |r| if has_scale { scale(r) } else { Vec3::ONE })),
    ]
}

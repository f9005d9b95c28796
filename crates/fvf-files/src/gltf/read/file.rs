//! A glTF file's JSON, and the bytes that it points at.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::schema::Root;
use crate::allowance::Allowance;
use crate::textures::Search;

/// What is wrong with a glTF file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
#[non_exhaustive]
pub struct ReadError {
    /// The object at fault, such as `accessor 3`.
    pub place: String,
    /// What is wrong with it.
    pub problem: String,
}

pub(crate) type Result<T> = std::result::Result<T, ReadError>;

pub(crate) fn fault(place: impl Display, problem: impl Display) -> ReadError {
    ReadError { place: place.to_string(), problem: problem.to_string() }
}

/// Item `index` of one of the file's lists.
pub(crate) fn item<'l, T>(list: &'l [T], kind: &str, index: usize) -> Result<&'l T> {
    list.get(index)
        .ok_or_else(|| fault(format!("{kind} {index}"), format!("there are only {}", list.len())))
}

/// Extensions that a file may require, since they change no geometry that is not read.
const HARMLESS: [&str; 4] =
    ["KHR_materials_", "KHR_mesh_quantization", "KHR_texture_transform", "KHR_lights_"];

/// How a URI starts that holds its bytes itself.
const DATA: &str = "data:";

/// Accessors can be shared or empty, so a small file can stand for any amount of data. It may
/// unpack to this many bytes, plus [`MAX_RATIO`] times its own.
const ALWAYS_ALLOWED: usize = 256 << 20;
const MAX_RATIO: usize = 64;

pub(crate) struct File<'a> {
    pub(crate) root: Root,
    buffers: Vec<Rc<Cow<'a, [u8]>>>,
    allowance: Allowance,
}

impl<'a> File<'a> {
    /// Opens a `.glb` or `.gltf` file. Buffers in other files are looked for in `folder` alone.
    pub(crate) fn open(bytes: &'a [u8], folder: Option<&Path>) -> Result<Self> {
        let (root, binary) = parse(bytes)?;
        if !root.asset.version.starts_with("2.") {
            return Err(fault(
                "the asset",
                format!("expected glTF 2, but its version is {:?}", root.asset.version),
            ));
        }
        let is_needed = |name: &&String| !HARMLESS.iter().any(|prefix| name.starts_with(prefix));
        if let Some(name) = root.extensions_required.iter().find(is_needed) {
            return Err(fault(
                format!("extension {name:?}"),
                "the file requires it, but it is not supported; export without it",
            ));
        }
        // Buffers may name one file many times. It is read once, and counts once.
        let (mut search, mut files) = (Search::new(folder.as_slice()), HashMap::new());
        let buffers = root.buffers.iter().enumerate().map(|(index, buffer)| {
            let missing = |problem: String| fault(format!("buffer {index}"), problem);
            let Some(uri) = &buffer.uri else {
                let data = binary.ok_or_else(|| missing("the file has no binary chunk".into()))?;
                return Ok(Rc::new(Cow::Borrowed(data)));
            };
            if let Some(data) = embedded(uri) {
                return Ok(Rc::new(data.map_err(|error| missing(error.to_string()))?.into()));
            }
            let path = search
                .find(&file_name(uri))
                .ok_or_else(|| missing(format!("{uri:?} is not in the model's folder")))?;
            if !files.contains_key(&path) {
                let data = std::fs::read(&path).map_err(|error| missing(error.to_string()))?;
                files.insert(path.clone(), Rc::new(Cow::from(data)));
            }
            Ok(Rc::clone(&files[&path]))
        });
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        let size = bytes.len() + files.values().map(|data| data.len()).sum::<usize>();
        let max = size.saturating_mul(MAX_RATIO).saturating_add(ALWAYS_ALLOWED);
        Ok(Self { root, buffers, allowance: Allowance::new(max) })
    }

    /// Counts memory that is about to be taken for `count` items of `size` bytes.
    pub(crate) fn spend(&self, count: usize, size: usize) -> Result<()> {
        self.allowance.spend(count, size).map_err(|_| {
            let always = ALWAYS_ALLOWED >> 20;
            let problem =
                format!("it unpacks to more than {always} MiB plus {MAX_RATIO} times its size");
            fault("the file", problem)
        })
    }

    /// The bytes and the stride of a buffer view.
    pub(crate) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, "buffer view", index)?;
        let buffer = item(&self.buffers, "buffer", view.buffer)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let too_long = || {
            fault(
                format!("buffer view {index}"),
                format!("it ends past the {} bytes of its buffer", buffer.len()),
            )
        };
        Ok((bytes.ok_or_else(too_long)?, view.byte_stride))
    }
}

/// The other files that hold the model's buffers, as far as they can be found in `folder`.
pub(crate) fn buffer_files(bytes: &[u8], folder: Option<&Path>) -> Vec<PathBuf> {
    let Ok((root, _)) = parse(bytes) else { return Vec::new() };
    let uris = root.buffers.iter().filter_map(|buffer| buffer.uri.as_ref());
    let mut search = Search::new(folder.as_slice());
    uris.filter(|uri| !uri.starts_with(DATA))
        .filter_map(|uri| search.find(&file_name(uri)))
        .collect()
}

/// The JSON of either kind of file, and the binary chunk if there is one.
fn parse(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let root = serde_json::from_str(&crate::text::decode(json));
    Ok((root.map_err(|error| fault("the JSON", error))?, binary))
}

/// The JSON chunk and the binary chunk of a `.glb` file.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let chunk = |at: usize| {
        let len = u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize;
        bytes.get(at + 8..)?.get(..len)
    };
    let cut_short = |at| {
        fault(
            format!("byte {at}"),
            format!("this chunk ends past the file's {} bytes", bytes.len()),
        )
    };
    let json = chunk(12).ok_or_else(|| cut_short(12))?;
    let next = 20 + json.len();
    Ok((
        json,
        (next < bytes.len()).then(|| chunk(next).ok_or_else(|| cut_short(next))).transpose()?,
    ))
}

/// The bytes of a `data:` URI.
pub(crate) fn embedded(uri: &str) -> Option<std::result::Result<Vec<u8>, base64::DecodeError>> {
    uri.strip_prefix(DATA)
        .map(|rest| STANDARD.decode(rest.split_once(',').map_or(rest, |(_, data)| data)))
}

pub(crate) fn file_name(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into()
}

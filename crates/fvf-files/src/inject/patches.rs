//! The bits that change in each file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use fvf::codec::{Attribute, Misfit, Repack, Stream, StreamMut};
use fvf::{Element, ElementType, Layout};

use super::Error;
use crate::buffers::{Binding, Buffers, VertexBuffer};
use crate::{Input, Output, is_same_file};

/// Where one element of a mesh is stored.
pub(super) struct Target<'a> {
    /// `None` for an element that the scene has in another type than the file.
    buffer: Option<(&'a VertexBuffer, Element)>,
    first_vertex: usize,
    element: Element,
    mesh: &'a str,
    clamp: bool,
    /// From four floats to the element's type.
    encoder: Repack,
}

impl<'a> Target<'a> {
    pub(super) fn new(
        buffers: &'a Buffers,
        binding: &Binding,
        element: &Element,
        mesh: &'a str,
        clamp: bool,
    ) -> Self {
        let alone = Element { stream: 0, ..*element };
        let buffer = binding
            .streams
            .get(usize::from(element.stream))
            .map(|&number| &buffers.vertices[number]);
        let buffer = buffer
            .filter(|buffer| buffer.layout.elements().contains(&alone))
            .map(|buffer| (buffer, alone));
        let [floats, packed] = [ElementType::Float4, element.ty]
            .map(|ty| Layout::packed([(element.semantic, ty)]).expect("one element"));
        let encoder = Repack::new(&floats, &packed);
        Self { buffer, first_vertex: binding.first_vertex, element: *element, mesh, clamp, encoder }
    }

    /// The element's bytes with `changes` encoded into them. No other bit is touched.
    fn encode(
        &self,
        old: &[u8],
        vertex: usize,
        changes: [Option<f32>; 4],
    ) -> Result<Vec<u8>, Error> {
        let (ty, semantic) = (self.element.ty, self.element.semantic);
        let misfit = (0..4).find_map(|n| Misfit::find(vertex, semantic, (n, changes[n]?), ty));
        if let Some(misfit) = misfit.filter(|_| !self.clamp) {
            return Err(Error::Misfit { mesh: self.mesh.into(), misfit });
        }

        let (values, mut new, mut bytes) =
            (changes.map(Option::unwrap_or_default), [0_u8; 16], old.to_vec());
        self.encoder
            .run(&[Stream::new(&values, 16)], &mut [StreamMut::new(&mut new, 16)], 1)
            .expect("one vertex");
        let (before, after) = (decode(old, ty), decode(&new, ty));
        for (n, field) in ty.format().fields().enumerate().filter(|&(n, _)| changes[n].is_some()) {
            // −1 has two patterns, and so has 0.
            let mask = if before[n] == after[n] {
                0
            } else {
                (u32::MAX >> (32 - field.bits)) << field.shift
            };
            for (at, mask) in (4 * usize::from(field.word)..).zip(mask.to_le_bytes()) {
                bytes[at] = bytes[at] & !mask | new[at] & mask;
            }
        }
        Ok(bytes)
    }
}

fn decode(bytes: &[u8], ty: ElementType) -> [f32; 4] {
    Attribute::new(Stream::new(bytes, 0), ty, 1)
        .ok()
        .and_then(|value| value.get(0))
        .expect("a whole value")
}

#[derive(Debug)]
pub(super) struct Patches<'a> {
    input: &'a Input,
    /// For each file that has vertices, the new bytes at each offset.
    files: BTreeMap<PathBuf, BTreeMap<usize, Vec<u8>>>,
    /// Where buffers can be shared, each value that some mesh has reached: its file, offset and type.
    claims: Option<HashSet<(usize, usize, ElementType)>>,
    /// The files that hold indices alone.
    others: Vec<PathBuf>,
}

impl<'a> Patches<'a> {
    pub(super) fn new(input: &'a Input, buffers: &Buffers) -> Self {
        let files = BTreeMap::from_iter(
            buffers.vertices.iter().map(|buffer| (buffer.file.clone(), BTreeMap::new())),
        );
        let named = buffers.indices.iter().map(|buffer| &*buffer.file).chain([input.path()]);
        let others = named.filter(|&file| !files.contains_key(file)).map(PathBuf::from).collect();
        let is_shared = buffers.meshes.len() > 1
            || buffers.vertices.iter().any(|b| b.stride < b.layout.vertex_size(0));
        Self { input, files, claims: is_shared.then(HashSet::default), others }
    }

    /// Gives some components of a vertex new values, and says whether any bit changes.
    pub(super) fn set(
        &mut self,
        target: &Target<'_>,
        vertex: usize,
        changes: [Option<f32>; 4],
    ) -> Result<bool, Error> {
        let (semantic, is_edited) = (target.element.semantic, changes != [None; 4]);
        let Some((buffer, element)) = target.buffer else {
            return if is_edited {
                Err(Error::NotWritable { mesh: target.mesh.into(), vertex, semantic })
            } else {
                Ok(false)
            };
        };
        if !is_edited && self.claims.is_none() {
            return Ok(false);
        }
        let offset = buffer.offset
            + (target.first_vertex + vertex) * buffer.stride
            + usize::from(element.offset);
        let old = &self.input.bytes(&buffer.file)[offset..][..element.ty.size()];
        let new = is_edited
            .then(|| target.encode(old, vertex, changes))
            .transpose()?
            .filter(|new| new != old);

        let (file, (_, patches)) = self
            .files
            .iter_mut()
            .enumerate()
            .find(|(_, (file, _))| **file == buffer.file)
            .expect("a listed file");
        let was_claimed =
            self.claims.as_mut().is_some_and(|claims| !claims.insert((file, offset, element.ty)));
        if was_claimed {
            if patches.get(&offset) == new.as_ref() || semantic.usage.is_direction() {
                return Ok(false);
            }
            let [first, second] = [patches.get(&offset), new.as_ref()].map(|bytes| {
                decode(bytes.map_or(old, Vec::as_slice), element.ty)[..element.ty.components()]
                    .to_vec()
            });
            return Err(Error::Disagreement {
                mesh: target.mesh.into(),
                vertex,
                semantic,
                first,
                second,
            });
        }
        Ok(new.map(|new| patches.insert(offset, new)).is_some())
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&Path, Vec<u8>)> {
        self.files.iter().map(|(path, patches)| {
            let (old, mut bytes) = (self.input.bytes(path), self.input.bytes(path).to_vec());
            for (&offset, new) in patches {
                // Writing only the bytes that differ lets elements that overlap each keep their change.
                (offset..)
                    .zip(new)
                    .filter(|&(at, &byte)| byte != old[at])
                    .for_each(|(at, &byte)| bytes[at] = byte);
            }
            (&**path, bytes)
        })
    }

    pub(super) fn save(&self, output: &Path) -> Result<(), Error> {
        let mut names = BTreeMap::new();
        for file in self.files.keys() {
            if let Some(other) = names.insert(file.file_name(), file) {
                return Err(Error::SameName([other.clone(), file.clone()]));
            }
        }
        if output.to_string_lossy().ends_with(std::path::is_separator) {
            std::fs::create_dir_all(output).map_err(crate::Error::writing(output))?;
        }
        if self.files.len() > 1 && !output.is_dir() {
            return Err(Error::NeedsFolder { count: self.files.len(), path: output.into() });
        }
        let start = |(file, bytes): (&Path, Vec<u8>)| {
            let path = if output.is_dir() {
                output.join(file.file_name().unwrap_or_default())
            } else {
                output.into()
            };
            match self.others.iter().any(|other| is_same_file(other, &path)) {
                true => Err(crate::Error::WouldLose { path }),
                false => Output::holding(&path, &bytes),
            }
        };
        Ok(self
            .files()
            .map(start)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .try_for_each(Output::commit)?)
    }
}

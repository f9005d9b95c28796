//! The bare vertex buffer.

use std::io::{self, Write};
use std::ops::Range;

use fvf::codec::{Repack, Rounding, Stream, StreamMut};
use fvf::draw::IndexType;
use fvf::{Layout, Vertices};
use rayon::prelude::*;

use crate::WriteError;
use crate::chunks::write_rows;
use crate::scene::{Scene, label};

/// What becomes of a value that its new type cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    /// Nothing is written, and the error names the value.
    #[default]
    Refuse,
    /// It becomes the nearest value that the type holds.
    Clamp,
    /// Every value is converted as `ID3DXMesh::CloneMesh` would: see [`Rounding::D3dx`].
    D3dx,
}

/// Writes each stream of each mesh, one after another, and returns notes.
///
/// Without `to`, they keep their bytes and their stride. With it, they are repacked, and bytes that
/// no element covers are zero. No coordinate is mirrored and no frame is applied. Nothing has been
/// written when any error but [`WriteError::Io`] is returned.
pub fn write(
    scene: &Scene<'_>,
    to: Option<&Layout>,
    overflow: Overflow,
    mut out: impl Write,
) -> Result<Vec<String>, WriteError> {
    if let Some(to) = to {
        check(scene, to, overflow)?;
    }
    let rounding = if overflow == Overflow::D3dx { Rounding::D3dx } else { Rounding::Nearest };
    let (mut places, mut offset) = (Vec::new(), 0);
    for (index, mesh) in scene.meshes.iter().enumerate() {
        let (vertices, count) = (&mesh.vertices, mesh.vertices.len());
        let layout = to.unwrap_or(vertices.layout());
        for stream in (0..layout.stream_count()).filter(|&stream| layout.vertex_size(stream) > 0) {
            let (stride, len) = match to {
                Some(to) => repack(vertices, to, stream, rounding, &mut out)?,
                None => copy(vertices.streams()[stream], count, &mut out)?,
            };
            let mesh = label("mesh", index, &mesh.name);
            places.push(format!(
                "{mesh}, stream {stream}: {count} vertices of stride {stride} at offset {offset}"
            ));
            offset += len;
        }
    }

    let mut notes = if places.len() > 1 { places } else { Vec::new() };
    notes.extend(to.and_then(|to| unfilled(scene, to)));
    if scene.meshes.iter().flat_map(|mesh| &mesh.parts).any(|part| part.indices.is_some()) {
        notes.push("the file is the bare vertex buffer, so the indices are left out".into());
    }
    Ok(notes)
}

/// The index buffer for what [`write()`] gives: every part as a list, counting vertices through all
/// meshes. Indices have 16 bits if that is enough.
pub fn indices(scene: &Scene<'_>) -> (Vec<u8>, IndexType) {
    let ty = if scene.vertex_count() <= 1 << 16 { IndexType::U16 } else { IndexType::U32 };
    let (mut bytes, mut first) = (Vec::new(), 0);
    for mesh in &scene.meshes {
        for part in &mesh.parts {
            mesh.list(part)
                .iter()
                .for_each(|index| bytes.extend(&(first + index).to_le_bytes()[..ty.size()]));
        }
        first += mesh.vertices.len() as u32;
    }
    (bytes, ty)
}

fn check(scene: &Scene<'_>, to: &Layout, overflow: Overflow) -> Result<(), WriteError> {
    if to.stored().next().is_none() {
        return Err(WriteError::EmptyLayout);
    }
    for (index, mesh) in scene.meshes.iter().enumerate() {
        if overflow == Overflow::Refuse && has_misfit(&mesh.vertices, to) {
            let mut misfits = mesh.vertices.misfits(to);
            return Err(WriteError::Misfit {
                mesh: (scene.meshes.len() > 1).then(|| label("mesh", index, &mesh.name)),
                first: misfits.next().expect("there is one"),
                count: 1 + misfits.count(),
            });
        }
    }
    Ok(())
}

fn has_misfit(vertices: &Vertices<'_>, to: &Layout) -> bool {
    const SHARE: usize = 1 << 16;
    let count = vertices.len();
    let search = |range: Range<usize>| {
        vertices.slice(range).expect("part of the vertices").misfits(to).next().is_some()
    };
    if count <= SHARE {
        return search(0..count);
    }
    (0..count).into_par_iter().step_by(SHARE).any(|first| search(first..count.min(first + SHARE)))
}

/// A note on the elements of `to` that some mesh has nothing for.
fn unfilled(scene: &Scene<'_>, to: &Layout) -> Option<String> {
    let lacking = to.stored().map(|element| element.semantic).filter(|&semantic| {
        scene.meshes.iter().any(|mesh| mesh.vertices.layout().find(semantic).is_none())
    });
    let names: Vec<_> = lacking.map(|semantic| semantic.to_string()).collect();
    (!names.is_empty())
        .then(|| format!("not in the source, so written as zeros: {}", names.join(", ")))
}

/// Writes a stream as it is, and returns its stride and its length.
fn copy(stream: Stream<'_>, count: usize, out: &mut dyn Write) -> io::Result<(usize, usize)> {
    let len = stream.data.len().max(count * stream.stride);
    out.write_all(stream.data)?;
    // The last record's padding may be missing from the source.
    out.write_all(&vec![0; len - stream.data.len()])?;
    Ok((stream.stride, len))
}

/// Writes one stream of `to`, and returns its stride and its length.
fn repack(
    vertices: &Vertices<'_>,
    to: &Layout,
    stream: usize,
    rounding: Rounding,
    out: &mut dyn Write,
) -> io::Result<(usize, usize)> {
    let plan = Repack::with_rounding(vertices.layout(), to, rounding);
    let strides: Vec<_> = (0..to.stream_count()).map(|stream| to.vertex_size(stream)).collect();
    let streams = vertices.streams();
    write_rows(out, vertices.len(), |rows, bytes| {
        // The plan fills every stream, so those that are not wanted yet go to spare buffers.
        let mut buffers = vec![Vec::new(); strides.len()];
        std::mem::swap(&mut buffers[stream], bytes);
        let outputs = buffers.iter_mut().zip(&strides).map(|(buffer, &stride)| {
            buffer.resize(rows.len() * stride, 0);
            StreamMut { data: buffer, stride }
        });
        let inputs: Vec<_> = streams.iter().map(|stream| stream.skip(rows.start)).collect();
        plan.run(&inputs, &mut outputs.collect::<Vec<_>>(), rows.len())
            .expect("the streams were checked");
        *bytes = buffers.swap_remove(stream);
    })?;
    Ok((strides[stream], strides[stream] * vertices.len()))
}

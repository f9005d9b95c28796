//! Binary PLY.

use std::io::{self, Write};

use fvf::ElementType::{D3dColor, UByte4N};
use fvf::draw::Primitive;

use crate::WriteError;
use crate::chunks::write_rows;
use crate::flat::{Flat, Surface};
use crate::scene::Scene;

/// Writes every instance into one mesh in right-handed world space, and returns notes.
///
/// It holds positions, normals, one set of texture coordinates and one colour, with faces and
/// edges. Where only some meshes have an attribute, the others get zeros, or white.
pub fn write(scene: &Scene<'_>, mut out: impl Write) -> Result<Vec<String>, WriteError> {
    let flat = Flat::new(scene)?;
    let schema = Schema::of(&flat);
    out.write_all(schema.header(&flat).as_bytes())?;
    for surface in &flat.surfaces {
        schema.vertices(&flat, surface, &mut out)?;
    }
    primitives::<3>(&flat, &[3], &mut out)?;
    primitives::<2>(&flat, &[], &mut out)?;
    let materials = scene.materials.first().map(|_| "materials");
    Ok(Vec::from_iter(flat.left_out("PLY", 4, materials)))
}

/// The properties that every vertex of the file has.
struct Schema {
    has_normals: bool,
    has_uvs: bool,
    colors: Option<Channel>,
}

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    /// What most readers expect, and exact for 8-bit colours.
    Byte,
    Float,
}

impl Schema {
    fn of(flat: &Flat<'_>) -> Self {
        let mut colors = flat.surfaces.iter().filter_map(Surface::color).peekable();
        let colors = colors.peek().is_some().then(|| {
            let are_bytes = colors.all(|color| matches!(color.ty, D3dColor | UByte4N));
            if are_bytes { Channel::Byte } else { Channel::Float }
        });
        Self {
            has_normals: flat.surfaces.iter().any(|surface| surface.normal().is_some()),
            has_uvs: flat.surfaces.iter().any(|surface| surface.uv().is_some()),
            colors,
        }
    }

    fn header(&self, flat: &Flat<'_>) -> String {
        let color = if self.colors == Some(Channel::Byte) { "uchar" } else { "float" };
        let mut header =
            "ply\nformat binary_little_endian 1.0\ncomment written by fvf\n".to_owned();
        header += &format!("element vertex {}\n", flat.vertex_count);
        for (is_there, ty, names) in [
            (true, "float", &["x", "y", "z"][..]),
            (self.has_normals, "float", &["nx", "ny", "nz"]),
            (self.has_uvs, "float", &["s", "t"]),
            (self.colors.is_some(), color, &["red", "green", "blue", "alpha"]),
        ] {
            if is_there {
                header.extend(names.iter().map(|name| format!("property {ty} {name}\n")));
            }
        }
        let faces = count(flat, Primitive::TriangleList);
        header += &format!("element face {faces}\nproperty list uchar int vertex_indices\n");
        if let edges @ 1.. = count(flat, Primitive::LineList) {
            header +=
                &format!("element edge {edges}\nproperty int vertex1\nproperty int vertex2\n");
        }
        header + "end_header\n"
    }

    fn vertices(
        &self,
        flat: &Flat<'_>,
        surface: &Surface<'_>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (positions, normals) = (flat.positions(surface), flat.normals(surface));
        write_rows(out, surface.len(), |rows, bytes| {
            let (uvs, colors) = (surface.uvs(rows.clone()), surface.colors(rows.clone()));
            for (n, vertex) in rows.enumerate() {
                bytes.extend_from_slice(bytemuck::bytes_of(&positions[vertex]));
                if self.has_normals {
                    let normal = normals.as_ref().map(|normals| normals[vertex]);
                    bytes.extend_from_slice(bytemuck::bytes_of(&normal.unwrap_or_default()));
                }
                if self.has_uvs {
                    let uv = uvs.as_ref().map_or([0.0; 2], |uvs| uvs[n]);
                    bytes.extend_from_slice(bytemuck::bytes_of(&uv));
                }
                let color = colors.as_ref().map_or([1.0; 4], |colors| colors[n]);
                match self.colors {
                    Some(Channel::Byte) => bytes.extend(color.map(|c| (c * 255.0 + 0.5) as u8)),
                    Some(Channel::Float) => bytes.extend_from_slice(bytemuck::bytes_of(&color)),
                    None => {}
                }
            }
        })
    }
}

fn count(flat: &Flat<'_>, list: Primitive) -> usize {
    let of_surface = |Surface { mesh, .. }: &Surface<'_>| -> usize {
        let parts = mesh.parts.iter().filter(|part| part.primitive.list() == list);
        parts.map(|part| mesh.primitive_count(part)).sum()
    };
    flat.surfaces.iter().map(of_surface).sum()
}

/// Writes each primitive that has `CORNERS` corners, after `prefix`.
#[inline]
fn primitives<const CORNERS: usize>(
    flat: &Flat<'_>,
    prefix: &[u8],
    out: &mut dyn Write,
) -> io::Result<()> {
    for surface in &flat.surfaces {
        for part in surface.mesh.parts.iter().filter(|part| part.primitive.corners() == CORNERS) {
            let primitives = surface.primitives(part);
            write_rows(out, primitives.len(), |rows, bytes| {
                for corners in primitives.corners(rows).as_chunks::<CORNERS>().0 {
                    let corners = corners.map(|corner| corner + surface.first_vertex as u32);
                    bytes.extend_from_slice(prefix);
                    bytes.extend_from_slice(bytemuck::bytes_of(&corners));
                }
            })?;
        }
    }
    Ok(())
}

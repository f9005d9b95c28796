//! Wavefront OBJ.

mod library;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use fvf::draw::Primitive;

pub use library::Library;

use crate::WriteError;
use crate::chunks::write_rows;
use crate::digits::{push_float, push_integer};
use crate::flat::{Flat, Surface};
use crate::scene::{Part, Scene};

/// Writes each instance as an object in right-handed world space, and returns notes.
///
/// It holds positions, normals, one set of texture coordinates, one colour after each position, and
/// faces, lines and points. Parts name their materials if there is a `library`.
pub fn write(
    scene: &Scene<'_>,
    library: Option<&Library>,
    mut out: impl Write,
) -> Result<Vec<String>, WriteError> {
    let flat = Flat::new(scene)?;
    writeln!(out, "# written by fvf")?;
    if let Some(library) = library {
        writeln!(out, "mtllib {}", library.name)?;
    }
    let mut writer = Writer { out: &mut out, uvs: 0, normals: 0, has_non_finite: false.into() };
    for (index, surface) in flat.surfaces.iter().enumerate() {
        writeln!(writer.out, "o {}", name("mesh", index, surface.name))?;
        writer.vertices(&flat, surface)?;
        for part in &surface.mesh.parts {
            if let Some(library) = library {
                writeln!(writer.out, "usemtl {}", library.material(part.material))?;
            }
            writer.primitives(surface, part)?;
        }
        writer.uvs += surface.uv().map_or(0, |_| surface.len());
        writer.normals += surface.normal().map_or(0, |_| surface.len());
    }

    let materials = scene.materials.first().filter(|_| library.is_none()).map(|_| "materials");
    let mut notes = Vec::from_iter(flat.left_out("OBJ", 3, materials));
    if writer.has_non_finite.into_inner() {
        notes.push("OBJ has no NaN or infinity, so those are written as 0".into());
    }
    Ok(notes)
}

/// A name as one word that no reader takes for a comment or a continued line.
fn name(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() {
        return format!("{kind}{index}");
    }
    name.replace(|c: char| c.is_whitespace() || c.is_control() || "#\\".contains(c), "_")
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    /// How many `vt` and `vn` lines earlier objects have.
    uvs: usize,
    normals: usize,
    has_non_finite: AtomicBool,
}

impl Writer<'_> {
    fn vertices(&mut self, flat: &Flat<'_>, surface: &Surface<'_>) -> io::Result<()> {
        let push = |text: &mut Vec<u8>, values: &[f32]| {
            for &value in values {
                text.push(b' ');
                if value.is_finite() {
                    push_float(text, value);
                } else {
                    self.has_non_finite.store(true, Ordering::Relaxed);
                    text.push(b'0');
                }
            }
        };
        let line = |text: &mut Vec<u8>, keyword: &[u8], values: &[f32], more: &[f32]| {
            text.extend_from_slice(keyword);
            push(text, values);
            push(text, more);
            text.push(b'\n');
        };

        let positions = flat.positions(surface);
        write_rows(self.out, surface.len(), |rows, text| {
            let colors = surface.colors(rows.clone());
            for (n, position) in positions[rows].iter().enumerate() {
                let color = colors.as_ref().map_or(&[][..], |colors| &colors[n][..3]);
                line(text, b"v", position.as_ref(), color);
            }
        })?;
        drop(positions);
        write_rows(self.out, surface.uv().map_or(0, |_| surface.len()), |rows, text| {
            surface.uvs(rows).iter().flatten().for_each(|uv| line(text, b"vt", uv, &[]));
        })?;
        let normals = flat.normals(surface).unwrap_or_default();
        write_rows(self.out, normals.len(), |rows, text| {
            normals[rows].iter().for_each(|normal| line(text, b"vn", normal.as_ref(), &[]));
        })
    }

    fn primitives(&mut self, surface: &Surface<'_>, part: &Part<'_>) -> io::Result<()> {
        let primitives = surface.primitives(part);
        let uvs = surface.uv().map(|_| self.uvs);
        let normals = surface.normal().map(|_| self.normals);
        // Points and lines refer to nothing but positions.
        let (keyword, uvs, normals) = match primitives.primitive {
            Primitive::PointList => (b'p', None, None),
            Primitive::LineList => (b'l', None, None),
            _ => (b'f', uvs, normals),
        };
        let firsts = [Some(surface.first_vertex), uvs, normals];
        let firsts = &firsts[..if normals.is_some() { 3 } else { 1 + usize::from(uvs.is_some()) }];

        write_rows(self.out, primitives.len(), |rows, text| {
            for corners in primitives.corners(rows).chunks(primitives.primitive.corners()) {
                text.push(keyword);
                for &corner in corners {
                    for (separator, first) in b" //".iter().zip(firsts) {
                        text.push(*separator);
                        if let Some(first) = first {
                            push_integer(text, (first + 1) as u32 + corner);
                        }
                    }
                }
                text.push(b'\n');
            }
        })
    }
}

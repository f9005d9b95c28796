//! Wavefront OBJ.

mod library;

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use fvf::draw::Primitive;
use glam::Vec3;

pub use library::Library;

use crate::WriteError;
use crate::chunks::write_rows;
use crate::digits::{spell_floats, spell_integers};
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
        let has_non_finite = &self.has_non_finite;
        let positions = flat.positions(surface);
        write_rows(self.out, surface.len(), |rows, text| {
            let Some(colors) = surface.colors(rows.clone()) else {
                let positions = bytemuck::cast_slice(&positions[rows]);
                return push_lines::<3>(text, b"v", positions, has_non_finite);
            };
            let join = |(p, [r, g, b, _]): (&Vec3, [f32; 4])| [p.x, p.y, p.z, r, g, b];
            let both: Vec<_> = positions[rows].iter().zip(colors).map(join).collect();
            push_lines(text, b"v", &both, has_non_finite);
        })?;
        drop(positions);
        write_rows(self.out, surface.uv().map_or(0, |_| surface.len()), |rows, text| {
            push_lines(text, b"vt", &surface.uvs(rows).unwrap_or_default(), has_non_finite);
        })?;
        let normals = flat.normals(surface).unwrap_or_default();
        write_rows(self.out, normals.len(), |rows, text| {
            push_lines::<3>(text, b"vn", bytemuck::cast_slice(&normals[rows]), has_non_finite);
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
        let each = primitives.primitive.corners();

        write_rows(self.out, primitives.len(), |rows, text| {
            let corners = primitives.corners(rows);
            let counted_from = |first: usize| {
                let mut digits = Vec::with_capacity(corners.len());
                spell_integers(corners.iter().map(|corner| first as u32 + 1 + corner), &mut digits);
                digits
            };
            // The three kinds of line are in step unless an earlier object lacked one.
            let positions = counted_from(surface.first_vertex);
            let [uvs, normals] = [uvs, normals].map(|first| match first? {
                first if first == surface.first_vertex => Some(Cow::from(&positions)),
                first => Some(Cow::from(counted_from(first))),
            });
            for first in (0..corners.len()).step_by(each) {
                text.push(keyword);
                for corner in first..first + each {
                    text.push(b' ');
                    positions[corner].push_to(text);
                    if uvs.is_some() || normals.is_some() {
                        text.push(b'/');
                    }
                    if let Some(uvs) = &uvs {
                        uvs[corner].push_to(text);
                    }
                    if let Some(normals) = &normals {
                        text.push(b'/');
                        normals[corner].push_to(text);
                    }
                }
                text.push(b'\n');
            }
        })
    }
}

/// Appends a line of `N` numbers for each row.
#[inline]
fn push_lines<const N: usize>(
    text: &mut Vec<u8>,
    keyword: &[u8],
    rows: &[[f32; N]],
    has_non_finite: &AtomicBool,
) {
    let finite = |&value: &f32| {
        if value.is_finite() {
            return value;
        }
        has_non_finite.store(true, Ordering::Relaxed);
        0.0
    };
    let mut digits = Vec::with_capacity(rows.len() * N);
    spell_floats(rows.as_flattened().iter().map(finite), &mut digits);
    for row in digits.as_chunks::<N>().0 {
        text.extend_from_slice(keyword);
        for number in row {
            text.push(b' ');
            number.push_to(text);
        }
        text.push(b'\n');
    }
}

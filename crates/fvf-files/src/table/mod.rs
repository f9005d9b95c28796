//! Decoded vertices as rows of text.
//!
//! Values are as the buffer holds them: nothing is mirrored, and no frame is applied. Each is the
//! shortest text that reads back as the same 32-bit float. Memory does not grow with the rows.

mod cells;

use std::io::{self, Write};

use fvf::{Element, Layout};

use self::cells::Cells;
use crate::chunks::write_rows;
use crate::digits::Digits;
use crate::scene::{Scene, label};

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];
/// The rows that decide how wide a table's columns are. A wider value later on still prints whole.
const SAMPLED_ROWS: usize = 4096;
const GAP: usize = 2;

/// Writes one CSV table: a `vertex` column, then one such as `texcoord1_y` for each component.
///
/// With several meshes, a `mesh` column comes first, and a cell is empty where a mesh lacks it.
pub fn write_csv(scene: &Scene<'_>, mut out: impl Write) -> io::Result<()> {
    let several = scene.meshes.len() > 1;
    let mut header: Vec<String> = Vec::new();
    for name in scene.meshes.iter().flat_map(|mesh| column_names(mesh.vertices.layout())) {
        if !header.contains(&name) {
            header.push(name);
        }
    }
    let names: String = header.iter().map(|name| format!(",{name}")).collect();
    writeln!(out, "{}vertex{names}", if several { "mesh," } else { "" })?;

    for (index, mesh) in scene.meshes.iter().enumerate() {
        let (cells, own) = (Cells::new(&mesh.vertices), column_names(mesh.vertices.layout()));
        let columns: Vec<_> =
            header.iter().map(|name| own.iter().position(|own| own == name)).collect();
        let prefix = if several { format!("{index},") } else { String::new() };
        write_rows(&mut out, mesh.vertices.len(), |rows, text| {
            cells.for_each(rows, |row| {
                text.extend_from_slice(prefix.as_bytes());
                row.vertex().push_to(text);
                for column in &columns {
                    text.push(b',');
                    if let Some(column) = *column {
                        row.cell(column).push_to(text);
                    }
                }
                text.push(b'\n');
            });
        })?;
    }
    out.flush()
}

/// A name for each stored component. A semantic that repeats gets a number: `color0_2_x`.
fn column_names(layout: &Layout) -> Vec<String> {
    let mut names = Vec::new();
    for (place, element) in layout.stored().enumerate() {
        let semantic = element.semantic.to_string().to_lowercase();
        let earlier = layout.stored().take(place).filter(|e| e.semantic == element.semantic);
        let name = match earlier.count() {
            0 => semantic,
            earlier => format!("{semantic}_{}", earlier + 1),
        };
        names.extend(components(element).iter().map(|component| format!("{name}_{component}")));
    }
    names
}

fn components(element: &Element) -> &'static [&'static str] {
    &COMPONENTS[..element.ty.components()]
}

/// Writes a table with aligned columns for each mesh, for a person to read.
pub fn write_aligned(scene: &Scene<'_>, mut out: impl Write) -> io::Result<()> {
    for (index, mesh) in scene.meshes.iter().enumerate() {
        if scene.meshes.len() > 1 {
            let gap = if index > 0 { "\n" } else { "" };
            writeln!(out, "{gap}{}", label("mesh", index, &mesh.name))?;
        }
        let (cells, count) = (Cells::new(&mesh.vertices), mesh.vertices.len());
        let first_width = "vertex".len().max(count.to_string().len());
        let mut widths = widths(&cells, count.min(SAMPLED_ROWS));
        out.write_all(heading(mesh.vertices.layout(), first_width, &mut widths).as_bytes())?;

        write_rows(&mut out, count, |rows, text| {
            cells.for_each(rows, |row| {
                push_right(text, row.vertex(), first_width, 0);
                for (column, &width) in widths.iter().enumerate() {
                    push_right(text, row.cell(column), width, 1);
                }
                text.push(b'\n');
            });
        })?;
    }
    out.flush()
}

/// The two lines above a table. It widens an element's first column where its title needs room.
fn heading(layout: &Layout, first_width: usize, mut widths: &mut [usize]) -> String {
    let (mut titles, mut letters) =
        (" ".repeat(first_width), format!("{:>first_width$}", "vertex"));
    for element in layout.stored() {
        let own = widths.split_off_mut(..element.ty.components()).expect("a width for each");
        let title = format!("{} {}", element.semantic, element.ty);
        // Elements stand further apart than their components do.
        own[0] += GAP + (GAP + title.len()).saturating_sub(own.iter().sum());
        titles += &format!("{title:>0$}", own.iter().sum());
        for (letter, &mut width) in components(element).iter().zip(own) {
            letters += &format!("{letter:>width$}");
        }
    }
    format!("{titles}\n{letters}\n")
}

/// Puts `cell` at the right of a column of `width`, after at least `gap` spaces.
#[inline]
fn push_right(text: &mut Vec<u8>, cell: &Digits, width: usize, gap: usize) {
    // No column is wider, and a copy of a fixed size is far quicker than one of a few bytes.
    const SPACES: [u8; 32] = [b' '; _];
    let end = text.len() + width.saturating_sub(cell.len()).max(gap);
    text.extend_from_slice(&SPACES);
    text.truncate(end);
    cell.push_to(text);
}

/// The room that each column needs in the first `rows` rows.
fn widths(cells: &Cells<'_>, rows: usize) -> Vec<usize> {
    let mut widths = vec![GAP + 1; cells.columns()];
    cells.for_each(0..rows, |row| {
        for (column, width) in widths.iter_mut().enumerate() {
            *width = (GAP + row.cell(column).len()).max(*width);
        }
    });
    widths
}

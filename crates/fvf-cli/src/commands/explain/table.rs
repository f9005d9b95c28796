//! Draws each stream's record: a row to an element, with its bytes marked along a ruler.

use std::io::{self, Write};
use std::ops::Range;

use fvf::layout::{Field, Number};
use fvf::{Element, Layout, Method, Usage};

/// The most characters that a record is drawn in. Longer ones get several bytes to a character.
const MAX_WIDTH: usize = 64;
/// The characters from one number on the ruler to the next.
const TICK: usize = 8;

/// The offset, size, element, type, values, picture and remark.
type Row = [String; 7];

/// An element, and the name that the table gives it.
type Named<'a> = (&'a Element, String);

pub(super) fn print(out: &mut impl Write, layout: &Layout, registers: &[u8]) -> io::Result<()> {
    let named = layout.elements().iter().enumerate().map(|(place, element)| {
        let register = registers.get(place).map(|register| format!("v{register} "));
        (element, format!("{}{}", register.unwrap_or_default(), element.semantic))
    });
    let (mut read, unread): (Vec<_>, Vec<_>) = named.partition(|(e, _)| e.ty.size() > 0);
    read.sort_by_key(|(element, _)| (element.stream, element.offset, !element.is_stored()));

    for elements in read.chunk_by(|a, b| a.0.stream == b.0.stream) {
        let stream = elements[0].0.stream;
        let ruler = Ruler::new(layout.vertex_size(stream.into()));
        write!(out, "\nStream {stream}: {} bytes a vertex", ruler.size)?;
        if ruler.scale > 1 {
            write!(out, ", drawn {} to a character", ruler.scale)?;
        }
        writeln!(out)?;
        print_rows(out, &rows(elements, &ruler))?;
    }
    if !unread.is_empty() {
        writeln!(out, "\nIn no stream")?;
    }
    unread.iter().try_for_each(|(e, name)| writeln!(out, "  {name}: {}, method {}", e.ty, e.method))
}

/// The heading, and a row for each element and each gap. `elements` are in memory order.
fn rows(elements: &[Named<'_>], ruler: &Ruler) -> Vec<Row> {
    let heading = ["offset", "size", "element", "type", "values", &ruler.numbers(), ""];
    let mut rows = vec![heading.map(String::from)];
    let mut end = 0;
    for (place, (element, name)) in elements.iter().enumerate() {
        let bytes = element.bytes();
        if end < bytes.start {
            let picture = ruler.draw(end..bytes.start, |_| '-');
            let (offset, size) = (end.to_string(), (bytes.start - end).to_string());
            rows.push([&offset, &size, "(gap)", "", "", &picture, ""].map(String::from));
        }
        end = end.max(bytes.end);
        rows.push([
            bytes.start.to_string(),
            bytes.len().to_string(),
            name.clone(),
            element.ty.to_string(),
            element.ty.format().field(0).map(values).unwrap_or_default(),
            ruler.draw(bytes, |byte| component_at(element, byte, ruler.scale)),
            remark(element, &elements[..place]),
        ]);
    }
    rows
}

fn print_rows(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| match (column, width(column)) {
            (0 | 1, width) => format!("  {cell:>width$}"),
            (_, width) => format!("  {cell:width$}"),
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

fn values(field: Field) -> String {
    match (field.number, field.range()) {
        (Number::Float, _) => "float".into(),
        (Number::Half, _) => "half".into(),
        (_, (least, greatest)) => format!("{least} to {greatest}"),
    }
}

/// The letter of the component at `byte` of the element, or `#` if a character holds several.
fn component_at(element: &Element, byte: usize, scale: usize) -> char {
    let letters = match element.semantic.usage {
        Usage::Color => "rgba",
        Usage::TexCoord if element.ty.components() <= 2 => "uv",
        _ => "xyzw",
    };
    let holds = |field: &Field| {
        let first = 32 * usize::from(field.word) + usize::from(field.shift);
        let bits = usize::from(field.bits);
        bits % (8 * scale) == 0 && (first..first + bits).contains(&(8 * byte))
    };
    let mut fields = element.ty.format().fields().zip(letters.chars());
    fields.find(|(field, _)| holds(field)).map_or('#', |(_, letter)| letter)
}

/// What the element's method does, and which of the elements `before` it have the same bytes.
fn remark(element: &Element, before: &[Named<'_>]) -> String {
    let sharing = before.iter().filter(|(e, _)| e.is_stored() && e.shared_bytes(element).is_some());
    let names = Vec::from_iter(sharing.map(|(other, _)| other.semantic.to_string())).join(", ");
    match (element.method, names.is_empty()) {
        (Method::Default, true) => String::new(),
        (Method::Default, false) => format!("overlaps {names}"),
        (method, true) => method.to_string(),
        (method, false) => format!("{method} of {names}"),
    }
}

/// How the bytes of a record map to characters.
struct Ruler {
    size: usize,
    /// The bytes to a character.
    scale: usize,
}

impl Ruler {
    fn new(size: usize) -> Self {
        Self { size, scale: size.div_ceil(MAX_WIDTH).next_power_of_two() }
    }

    fn numbers(&self) -> String {
        let ticks = (0..self.size).step_by(TICK * self.scale);
        ticks.map(|byte| format!("{byte:<TICK$}")).collect::<String>().trim_end().to_owned()
    }

    /// The whole record, with `bytes` marked. `mark` gets a byte's place among them.
    fn draw(&self, bytes: Range<usize>, mark: impl Fn(usize) -> char) -> String {
        let cell = |first: usize| match first < bytes.end && bytes.start < first + self.scale {
            true => mark(first.saturating_sub(bytes.start)),
            false => '.',
        };
        (0..self.size).step_by(self.scale).map(cell).collect()
    }
}

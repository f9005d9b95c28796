//! A C or Rust struct for each stream of a layout.

use std::fmt::{self, Write};

use super::heading;
use crate::layout::{Element, ElementType, Layout, Number};

/// The record of one stream.
struct Record {
    name: String,
    members: Vec<Member>,
    /// Elements that share bytes with a member, and so cannot be one.
    overlapping: Vec<Element>,
    size: usize,
}

/// A scalar or an array of them.
struct Member {
    name: String,
    offset: usize,
    scalar: Scalar,
    count: usize,
    /// `None` for padding.
    ty: Option<ElementType>,
}

#[derive(Clone, Copy)]
struct Scalar {
    c: &'static str,
    rust: &'static str,
    size: usize,
}

impl Scalar {
    const BYTE: Self = Self { c: "uint8_t", rust: "u8", size: 1 };

    fn of(ty: ElementType) -> Self {
        let format = ty.format();
        match (format.word_bits()[0], format.number()) {
            (32, _) => Self { c: "float", rust: "f32", size: 4 },
            (16, Number::Sint | Number::Snorm) => Self { c: "int16_t", rust: "i16", size: 2 },
            (16, _) => Self { c: "uint16_t", rust: "u16", size: 2 },
            (8, _) if !format.is_bgra() => Self::BYTE,
            _ => Self { c: "uint32_t", rust: "u32", size: 4 },
        }
    }
}

impl Record {
    fn all(layout: &Layout) -> impl Iterator<Item = Self> {
        let records = (0..layout.stream_count()).map(|stream| Self::new(layout, stream));
        records.filter(|record| record.size > 0)
    }

    fn new(layout: &Layout, stream: usize) -> Self {
        let number = if layout.stream_count() > 1 { stream.to_string() } else { String::new() };
        let name = format!("Vertex{number}");
        let mut record = Self { name, members: Vec::new(), overlapping: Vec::new(), size: 0 };
        let mut elements =
            Vec::from_iter(layout.stored().filter(|e| usize::from(e.stream) == stream));
        elements.sort_by_key(|element| element.offset);
        for element in elements {
            let offset = usize::from(element.offset);
            if offset < record.size {
                record.overlapping.push(*element);
                continue;
            }
            record.pad_to(offset);
            let mut name = element.semantic.identifier();
            if record.members.iter().any(|member| member.name == name) {
                name = format!("{name}_at{offset}");
            }
            record.push(name, Scalar::of(element.ty), element.ty.size(), Some(element.ty));
        }
        record.pad_to(layout.vertex_size(stream));
        record
    }

    fn push(&mut self, name: String, scalar: Scalar, size: usize, ty: Option<ElementType>) {
        self.members.push(Member {
            name,
            offset: self.size,
            scalar,
            count: size / scalar.size,
            ty,
        });
        self.size += size;
    }

    fn pad_to(&mut self, offset: usize) {
        if offset > self.size {
            self.push(format!("padding{}", self.size), Scalar::BYTE, offset - self.size, None);
        }
    }

    /// Whether a compiler would add padding of its own.
    fn needs_packing(&self) -> bool {
        let fits = |m: &Member| [m.offset, self.size].iter().all(|n| n % m.scalar.size == 0);
        !self.members.iter().all(fits)
    }

    fn attributes(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.ty.is_some())
    }

    fn write_overlapping(&self, out: &mut String) -> fmt::Result {
        self.overlapping.iter().try_for_each(|Element { semantic, ty, offset, .. }| {
            writeln!(out, "    // {semantic} is a {ty} at offset {offset}, over the bytes above.")
        })
    }
}

impl Member {
    /// A comment on how to read the member, where its type does not tell.
    fn remark(&self) -> String {
        let Some((ty, field)) = self.ty.and_then(|ty| Some((ty, ty.format().field(0)?))) else {
            return String::new();
        };
        let mut facts = Vec::new();
        match (field.bits, field.number) {
            (_, Number::Float) => return String::new(),
            (_, Number::Half) => facts.push("IEEE halves".to_owned()),
            (10, Number::Snorm) => facts.push("signed 10-bit x, y, z from bit 0".to_owned()),
            (10, _) => facts.push("10-bit x, y, z from bit 0".to_owned()),
            _ if ty.format().is_bgra() => facts.push("0xAARRGGBB".to_owned()),
            _ => {}
        }
        if field.scale() > 1 {
            facts.push(format!("{} is 1.0", field.scale()));
        }
        facts.insert(0, ty.to_string());
        format!(" // {}", facts.join("; "))
    }
}

pub(super) fn c(out: &mut String, layout: &Layout) -> fmt::Result {
    heading(out, layout)?;
    writeln!(out, "\n#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>")?;
    for record in Record::all(layout) {
        let (Record { name, size, .. }, packed) = (&record, record.needs_packing());
        writeln!(
            out,
            "\n{}typedef struct {name} {{",
            if packed { "#pragma pack(push, 1)\n" } else { "" }
        )?;
        for member @ Member { name, scalar, count, .. } in &record.members {
            let length = if *count > 1 { format!("[{count}]") } else { String::new() };
            writeln!(out, "    {} {name}{length};{}", scalar.c, member.remark())?;
        }
        record.write_overlapping(out)?;
        writeln!(out, "}} {name};\n{}", if packed { "#pragma pack(pop)\n" } else { "" })?;
        writeln!(out, "static_assert(sizeof({name}) == {size}, \"size\");")?;
        for Member { name: member, offset, .. } in record.attributes() {
            writeln!(out, "static_assert(offsetof({name}, {member}) == {offset}, \"offset\");")?;
        }
    }
    Ok(())
}

pub(super) fn rust(out: &mut String, layout: &Layout) -> fmt::Result {
    heading(out, layout)?;
    for record in Record::all(layout) {
        let Record { name, size, .. } = &record;
        let packed = if record.needs_packing() { ", packed" } else { "" };
        writeln!(out, "\n#[derive(Clone, Copy, Debug)]\n#[repr(C{packed})]\npub struct {name} {{")?;
        for member @ Member { name, scalar: Scalar { rust, .. }, count, .. } in &record.members {
            let ty = if *count > 1 { format!("[{rust}; {count}]") } else { (*rust).to_owned() };
            writeln!(out, "    pub {name}: {ty},{}", member.remark())?;
        }
        record.write_overlapping(out)?;
        writeln!(out, "}}\n\nconst _: () = {{\n    assert!(size_of::<{name}>() == {size});")?;
        for Member { name: member, offset, .. } in record.attributes() {
            writeln!(out, "    assert!(core::mem::offset_of!({name}, {member}) == {offset});")?;
        }
        writeln!(out, "}};")?;
    }
    Ok(())
}

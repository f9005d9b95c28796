//! The attributes of a mesh, each in a list of its own, gathered into vertices.

use std::borrow::Cow;

use fvf::codec::{Rounding, Stream};
use fvf::layout::LayoutError;
use fvf::{Element, ElementType, Fvf, Layout, Method, Semantic, Usage, Vertices};

use super::cursor::Cursor;
use crate::x::Object;
use crate::x::error::{Fault, Problem};

/// Packed records, as one stream each.
#[derive(Default)]
pub(super) struct Lists<'d> {
    elements: Vec<Element>,
    streams: Vec<(Cow<'d, [u32]>, usize)>,
}

impl<'d> Lists<'d> {
    /// Adds a list whose records are `attributes`. One whose semantic is taken gets the next index.
    pub(super) fn add(&mut self, attributes: &[(Semantic, ElementType)], words: Cow<'d, [u32]>) {
        let (stream, mut offset) = (self.streams.len().min(Layout::MAX_STREAMS) as u16, 0);
        for &(mut semantic, ty) in attributes {
            while semantic.index < u8::MAX && self.elements.iter().any(|e| e.semantic == semantic) {
                semantic.index += 1;
            }
            self.elements.push(Element { stream, ..Element::new(semantic, ty, offset) });
            offset += ty.size() as u16;
        }
        self.streams.push((words, offset.into()));
    }

    pub(super) fn add_floats(&mut self, usage: Usage, ty: ElementType, floats: Cow<'d, [f32]>) {
        let words = match floats {
            Cow::Borrowed(floats) => bytemuck::cast_slice(floats).into(),
            Cow::Owned(floats) => bytemuck::cast_vec(floats).into(),
        };
        self.add(&[(usage.into(), ty)], words);
    }

    /// Adds whatever `child` has for each of `count` positions.
    pub(super) fn add_child(&mut self, child: &'d Object, count: usize) -> Result<(), Fault> {
        if self.elements.len() > Layout::MAX_ELEMENTS {
            return Err(Problem::from(LayoutError::TooManyElements { count: self.elements.len() })
                .of(child));
        }
        let mut cursor = Cursor::new(child);
        let wrong_length =
            |what, expected, found| Err(Problem::Length { what, expected, found }.of(child));
        if child.is("MeshTextureCoords") {
            match cursor.vectors(2)? {
                uvs if uvs.len() == 2 * count => {
                    self.add_floats(Usage::TexCoord, ElementType::Float2, uvs);
                }
                uvs if uvs.is_empty() => {}
                uvs => return wrong_length("texture coordinates", count, uvs.len() / 2),
            }
        } else if child.is("MeshVertexColors") {
            let (indices, mut colors) = (cursor.list()?, vec![1.0; 4 * count]);
            cursor.check("vertex", indices, count)?;
            for &index in indices {
                colors[4 * index as usize..][..4].copy_from_slice(cursor.floats(4)?);
            }
            self.add_floats(Usage::Color, ElementType::Float4, colors.into());
        } else {
            let attributes =
                if child.is("DeclData") { declared(&mut cursor)? } else { coded(&mut cursor)? };
            let (size, words) =
                (attributes.iter().map(|(_, ty)| ty.size()).sum::<usize>(), cursor.list()?);
            if words.len() != size / 4 * count {
                return wrong_length("dwords", size / 4 * count, words.len());
            }
            self.add(&attributes, words.into());
        }
        Ok(())
    }

    /// Replaces the records of every list so far by those of these positions.
    pub(super) fn select(&mut self, positions: &(impl Iterator<Item = u32> + Clone)) {
        for (words, stride) in &mut self.streams {
            let (mut selected, each) = (Vec::new(), *stride / 4);
            positions
                .clone()
                .for_each(|n| selected.extend_from_slice(&words[n as usize * each..][..each]));
            *words = selected.into();
        }
    }

    /// Interleaves the lists. The standard attributes come in the order of an FVF vertex.
    pub(super) fn finish(mut self, count: usize) -> Result<Vertices<'static>, LayoutError> {
        const FIRST: [Usage; 4] = [Usage::Position, Usage::Normal, Usage::Color, Usage::TexCoord];
        let rank = |usage| FIRST.iter().position(|&first| first == usage).unwrap_or(FIRST.len());
        self.elements.sort_by_key(|element| rank(element.semantic.usage));
        let packed =
            Layout::packed(self.elements.iter().map(|element| (element.semantic, element.ty)))?;
        let streams: Vec<_> =
            self.streams.iter().map(|(words, stride)| Stream::new(words, *stride)).collect();
        let planar = Vertices::from_streams(Layout::new(self.elements)?, &streams, count);
        Ok(planar.expect("each list's length was checked").repack(&packed, Rounding::Nearest))
    }
}

/// The attributes of a `DeclData`.
fn declared(cursor: &mut Cursor<'_>) -> Result<Vec<(Semantic, ElementType)>, Fault> {
    let (count, object) = (cursor.count()?, cursor.object);
    if count > Layout::MAX_ELEMENTS {
        return Err(Problem::from(LayoutError::TooManyElements { count }).of(object));
    }
    let attribute = |&[ty, method, usage, index]: &[u32; 4]| {
        let within = |what, index: u32, count| match (index as usize) < count {
            true => Ok(index as usize),
            false => Err(Problem::Index { what, index, count }.of(object)),
        };
        within("method", method, Method::ALL.len())?;
        let usage = Usage::ALL[within("usage", usage, Usage::ALL.len())?];
        let index = within("usage index", index, usize::from(Layout::MAX_USAGE_INDEX) + 1)?;
        Ok((
            Semantic::new(usage, index as u8),
            ElementType::ALL[within("type", ty, ElementType::ALL.len())?],
        ))
    };
    let mut attributes = cursor
        .integers(4 * count)?
        .as_chunks()
        .0
        .iter()
        .map(attribute)
        .collect::<Result<Vec<_>, _>>()?;
    attributes.retain(|(_, ty)| ty.size() > 0);
    Ok(attributes)
}

/// The attributes of an `FVFData`, which never stores the position, whatever its code says.
fn coded(cursor: &mut Cursor<'_>) -> Result<Vec<(Semantic, ElementType)>, Fault> {
    let layout =
        Fvf(cursor.integer()?).layout().map_err(|error| Problem::from(error).of(cursor.object))?;
    let stored =
        layout.stored().filter(|e| !matches!(e.semantic.usage, Usage::Position | Usage::PositionT));
    Ok(stored.map(|element| (element.semantic, element.ty)).collect())
}

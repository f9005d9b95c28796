//! Which control vertices each tessellated vertex is made from.

use std::ops::Range;

use fvf::tessellate::Tessellator;
use wgpu::{Buffer, BufferUsages, Device};

use super::Stream;
use crate::{Error, resources};

#[derive(Clone, Debug)]
pub(super) struct Origins {
    /// Three weights and three vertex numbers for each vertex.
    buffer: Buffer,
    /// The control vertices that each vertex needs, from the least to after the greatest.
    spans: Vec<Range<u32>>,
    /// After the greatest of all.
    end: u64,
}

impl Origins {
    pub(super) const RECORD_SIZE: u64 = 24;

    pub(super) fn new(device: &Device, tessellator: &Tessellator) -> Result<Self, Error> {
        let size = tessellator.size().vertices as u64 * Self::RECORD_SIZE;
        Error::limit("max_buffer_size", size, device.limits().max_buffer_size)?;
        let record = |[(a, u), (b, v), (c, w), _]: [(u32, f32); 4]| {
            (
                [u.to_bits(), v.to_bits(), w.to_bits(), a, b, c],
                a.min(b).min(c)..a.max(b).max(c).saturating_add(1),
            )
        };
        let (records, spans): (Vec<_>, Vec<_>) = tessellator.origins().map(record).unzip();
        let end = spans.iter().map(|span| span.end.into()).max().unwrap_or(0);
        Ok(Self { buffer: resources::buffer(device, &records, BufferUsages::STORAGE), spans, end })
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    /// How many control vertices the inputs must have.
    pub(super) fn controls(&self) -> u64 {
        self.end
    }

    pub(super) fn stream(&self) -> Stream<'_> {
        Stream::new(&self.buffer, Self::RECORD_SIZE as u32)
    }

    /// The longest start of `vertices` whose control vertices lie within `reach` of each other,
    /// and those control vertices. It has one vertex at least, even if that one is out of reach.
    pub(super) fn within_reach(&self, vertices: Range<u64>, reach: u64) -> [Range<u64>; 2] {
        if self.end <= reach {
            return [vertices, 0..self.end];
        }
        let spans = &self.spans[vertices.start as usize..vertices.end as usize];
        let (mut count, mut controls) = (1, spans[0].clone());
        for span in &spans[1..] {
            let wider = controls.start.min(span.start)..controls.end.max(span.end);
            if wider.len() as u64 > reach {
                break;
            }
            (count, controls) = (count + 1, wider);
        }
        [vertices.start..vertices.start + count, controls.start.into()..controls.end.into()]
    }
}

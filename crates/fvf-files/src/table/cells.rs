//! The text of each component of each vertex.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use fvf::Vertices;
use fvf::codec::{Arrangement, Attribute, Repack, Stream, StreamMut};
use fvf::layout::{Field, Format, Number};

use crate::digits::{Digits, spell_floats, spell_integers};

/// The rows whose text is held at once, column by column.
const BLOCK: usize = 64;

/// Every stored component of some vertices, as columns of text.
pub(super) struct Cells<'a> {
    plan: Repack,
    streams: Vec<Stream<'a>>,
    columns: Vec<Column>,
}

/// How a column's values become text.
#[derive(Clone)]
enum Column {
    Floats,
    Integers,
    /// The type has fewer values than there are rows, so each is spelt once.
    Listed(Steps, Arc<[Digits]>),
}

/// One vertex's cells.
pub(super) struct Row<'a> {
    /// The block's vertex numbers, and then each of its columns.
    block: &'a [Digits],
    rows: usize,
    row: usize,
}

impl Row<'_> {
    pub(super) fn vertex(&self) -> &Digits {
        &self.block[self.row]
    }

    pub(super) fn cell(&self, column: usize) -> &Digits {
        &self.block[(1 + column) * self.rows + self.row]
    }
}

impl<'a> Cells<'a> {
    pub(super) fn new(vertices: &'a Vertices<'_>) -> Self {
        let (mut columns, mut known) = (Vec::new(), HashMap::new());
        for format in vertices.layout().stored().map(|element| element.ty.format()) {
            let field = format.field(0).expect("a stored type has a component");
            let new = || Column::new(format, field, vertices.len());
            let column = known.entry((field.number, field.bits)).or_insert_with(new);
            columns.extend(std::iter::repeat_n(column.clone(), format.components()));
        }
        let plan = Repack::decode(vertices.layout(), Arrangement::Interleaved);
        Self { plan, streams: vertices.streams(), columns }
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(super) fn for_each(&self, vertices: Range<usize>, mut visit: impl FnMut(Row<'_>)) {
        let width = self.columns.len();
        let (mut values, mut block) = (vec![0.0; BLOCK * width], Vec::new());
        for first in vertices.clone().step_by(BLOCK) {
            let rows = BLOCK.min(vertices.end - first);
            let inputs: Vec<_> = self.streams.iter().map(|stream| stream.skip(first)).collect();
            let outputs = &mut [StreamMut::new(&mut values, 4 * width)];
            self.plan.run(&inputs, outputs, rows).expect("the streams were checked");

            block.clear();
            spell_integers(first..first + rows, &mut block);
            for (n, column) in self.columns.iter().enumerate() {
                column.spell((0..rows).map(|row| values[row * width + n]), &mut block);
            }
            (0..rows).for_each(|row| visit(Row { block: &block, rows, row }));
        }
    }
}

impl Column {
    /// For `rows` values of `format`, whose first component is `field`.
    fn new(format: Format, field: Field, rows: usize) -> Self {
        let plain = match field.number {
            Number::Float | Number::Half => return Self::Floats,
            Number::Unorm | Number::Snorm => Self::Floats,
            Number::Uint | Number::Sint => Self::Integers,
        };
        let count = 1 << field.bits;
        if rows < count {
            return plain;
        }
        let words: Vec<_> = (0..count as u64).map(|pattern| pattern << field.shift).collect();
        let every = Attribute::new(Stream::new(&words, 8), format, count).expect("a word for each");
        let values = every.to_vec::<1>().into_flattened();
        let mut spelt = Vec::new();
        plain.spell(values.iter().copied(), &mut spelt);

        let steps = Steps { least: field.range().0, per_unit: field.scale() as f32 };
        let mut list = vec![Digits::default(); count];
        values.iter().zip(spelt).for_each(|(&value, digits)| list[steps.of(value)] = digits);
        Self::Listed(steps, list.into())
    }

    #[inline]
    fn spell(&self, values: impl Iterator<Item = f32>, digits: &mut Vec<Digits>) {
        match self {
            Self::Floats => spell_floats(values, digits),
            Self::Integers => spell_integers(values.map(|value| value as i32), digits),
            Self::Listed(steps, list) => digits.extend(values.map(|value| list[steps.of(value)])),
        }
    }
}

/// Evenly spaced values.
#[derive(Clone, Copy)]
struct Steps {
    least: f32,
    per_unit: f32,
}

impl Steps {
    /// How many steps `value` is above the least.
    #[inline]
    fn of(self, value: f32) -> usize {
        ((value - self.least) * self.per_unit + 0.5) as u32 as usize
    }
}

//! Chooses the steps that bring inputs into columns and results out to their records.

use super::Rounding;
use super::records::WIDEST;
use super::step::{Place, Step};
use super::stream::Sizes;
use super::word::Word;
use crate::layout::{Element, Format, Number};
use crate::tile::Col;

/// What a component reads as where a type does not store it.
pub(crate) const FILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Where an attribute is stored, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(crate) place: Place,
    pub(crate) format: Format,
}

impl Slot {
    /// An attribute that has `stream` to itself.
    pub(crate) fn alone(stream: usize, format: Format) -> Self {
        Self { place: Place { stream: stream as u32, offset: 0 }, format }
    }

    /// How a value that the pipeline has computed is rounded into it.
    pub fn rounding(self) -> Rounding {
        if is_color(self.format) { Rounding::D3dx } else { Rounding::Nearest }
    }
}

/// The pipeline packs a colour as ⌊255x + ½⌋, which is D3DX's rule too.
fn is_color(format: Format) -> bool {
    format.field(0).is_some_and(|x| x.scale() == 255)
}

impl From<&Element> for Slot {
    fn from(element: &Element) -> Self {
        let place = Place { stream: element.stream.into(), offset: element.offset.into() };
        Self { place, format: element.ty.format() }
    }
}

/// One 32-bit value for each vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    /// The same bits for all.
    Constant(u32),
    /// What a column holds.
    Column(Col),
    /// A word of the input, as it is stored.
    Stored(Place),
    /// A component of an input attribute, decoded.
    Component(Slot, usize),
}

/// What an output attribute receives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// Zero bytes.
    Zero,
    /// An input attribute: its bytes if the formats are equal, and else its values.
    Input(Slot),
    /// Four floats, of which it keeps those that it stores.
    Floats([Value; 4]),
}

/// One word of an output record.
#[derive(Clone, Copy)]
enum OutputWord {
    Plain(Value),
    Packed(Word, [Value; 4]),
}

/// Builds the steps of a plan. Every value gets a fresh column, for
/// [`allocate`](crate::tile::allocate) to renumber afterwards.
pub(crate) struct Planner {
    rounding: Rounding,
    columns: Col,
    steps: Vec<Step>,
    sizes: Sizes,
    gathered: Vec<(Place, Col)>,
    unpacked: Vec<(Place, Word, [Col; 4])>,
}

impl Planner {
    /// A planner that leaves the first `pinned` columns to its caller, and may read as much of each
    /// input record as the slots `inputs` cover.
    pub(crate) fn new(
        rounding: Rounding,
        pinned: Col,
        inputs: impl IntoIterator<Item = Slot>,
    ) -> Self {
        let mut sizes = Sizes::default();
        inputs.into_iter().for_each(|slot| cover(&mut sizes.inputs, slot));
        Self {
            rounding,
            columns: pinned,
            steps: Vec::new(),
            sizes,
            gathered: Vec::new(),
            unpacked: Vec::new(),
        }
    }

    /// How many steps there are so far, not counting the gathers, which will come first.
    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    /// A column that nothing uses yet.
    pub(crate) fn fresh(&mut self) -> Col {
        self.columns += 1;
        self.columns - 1
    }

    /// The column that holds `value`, once the steps so far have run.
    pub(crate) fn column(&mut self, value: Value) -> Col {
        match simplify(value) {
            Value::Column(col) => col,
            Value::Constant(bits) => {
                let filled = self.steps.iter().find_map(|step| match *step {
                    Step::Fill { bits: other, into } if other == bits => Some(into),
                    _ => None,
                });
                filled.unwrap_or_else(|| {
                    let into = self.fresh();
                    self.steps.push(Step::Fill { bits, into });
                    into
                })
            }
            Value::Stored(place) => self.gathered(place).unwrap_or_else(|| {
                let col = self.fresh();
                self.gathered.push((place, col));
                col
            }),
            Value::Component(slot, component) => self.unpack(slot, component),
        }
    }

    fn gathered(&self, place: Place) -> Option<Col> {
        self.gathered.iter().find(|(other, _)| *other == place).map(|&(_, col)| col)
    }

    fn unpack(&mut self, slot: Slot, component: usize) -> Col {
        let field = slot.format.field(component).expect("`simplify` replaces absent components");
        let (place, word) =
            (slot.place.after(field.word.into()), Word::of(slot.format, self.rounding));
        let known = self
            .unpacked
            .iter()
            .find(|known| (known.0, known.1) == (place, word))
            .map(|known| known.2);
        let into = known.unwrap_or_else(|| {
            let (from, into) = (self.column(Value::Stored(place)), [(); 4].map(|()| self.fresh()));
            self.steps.push(Step::Unpack { word, from, into });
            self.unpacked.push((place, word, into));
            into
        });
        into[word.place_of(field)]
    }

    /// Adds the steps that write `outputs`. They touch no other byte of a record. Where two outputs
    /// claim the same word, the later one has it.
    pub(crate) fn write(&mut self, outputs: impl IntoIterator<Item = (Slot, Source)>) {
        let mut words = Vec::new();
        for (slot, source) in outputs {
            cover(&mut self.sizes.outputs, slot);
            words.extend(
                (0..slot.format.size() / 4)
                    .map(|n| (slot.place.after(n), self.word(slot.format, n, source))),
            );
        }
        words.reverse();
        words.sort_by_key(|&(place, _)| place);
        words.dedup_by_key(|&mut (place, _)| place);
        for mut run in words.chunk_by(|a, b| a.0.after(1) == b.0) {
            while !run.is_empty() {
                let written = self.copy(run).unwrap_or_else(|| self.scatter(run));
                run = &run[written..];
            }
        }
    }

    /// Word `n` of a value in `format`.
    fn word(&self, format: Format, n: usize, source: Source) -> OutputWord {
        let floats = match source {
            Source::Zero => return OutputWord::Plain(Value::Constant(0)),
            Source::Input(slot) if slot.format == format => {
                return OutputWord::Plain(Value::Stored(slot.place.after(n)));
            }
            Source::Input(slot) => [0, 1, 2, 3].map(|component| Value::Component(slot, component)),
            Source::Floats(floats) => floats,
        };
        if format.number() == Number::Float {
            return OutputWord::Plain(simplify(floats[n]));
        }
        let color = matches!(source, Source::Floats(_)) && is_color(format);
        let (word, mut fields) =
            (Word::of(format, if color { Rounding::D3dx } else { self.rounding }), floats);
        for (field, value) in
            format.fields().zip(floats).filter(|(field, _)| usize::from(field.word) == n)
        {
            fields[word.place_of(field)] = value;
        }
        let constant =
            |value| if let Value::Constant(bits) = simplify(value) { Some(bits) } else { None };
        match fields.map(constant) {
            [Some(x), Some(y), Some(z), Some(w)] => {
                OutputWord::Plain(Value::Constant(word.pack_one([x, y, z, w])))
            }
            _ => OutputWord::Packed(word, fields),
        }
    }

    /// Copies the first words of `run` straight from the input if that pays, and says how many.
    fn copy(&mut self, run: &[(Place, OutputWord)]) -> Option<usize> {
        let (to, OutputWord::Plain(Value::Stored(from))) = run[0] else { return None };
        let follows = |n: usize| matches!(run[n].1, OutputWord::Plain(Value::Stored(place)) if place == from.after(n));
        let len = (0..run.len().min(WIDEST)).take_while(|&n| follows(n)).count();
        // A few words are better off in a scatter that has to be made anyway.
        if len < 3 && len < run.len() {
            return None;
        }
        // One wide move beats two narrow ones, if later steps overwrite what it writes in excess.
        let readable = (self.sizes.inputs[from.stream as usize] - from.offset as usize) / 4;
        let wide = len.next_power_of_two();
        let words = if wide <= run.len().min(readable) { wide } else { len };
        self.steps.push(Step::Copy { from, words, to });
        Some(len)
    }

    /// Writes the first words of `run` from columns, and says how many.
    fn scatter(&mut self, run: &[(Place, OutputWord)]) -> usize {
        let (words, mut from) = (run.len().min(WIDEST), [0; WIDEST]);
        for (col, &(_, word)) in from.iter_mut().zip(run) {
            *col = match word {
                OutputWord::Plain(value) => self.column(value),
                OutputWord::Packed(word, values) => {
                    let mut from = [0; 4];
                    for (col, &value) in from.iter_mut().zip(&values[..word.len()]) {
                        *col = self.column(value);
                    }
                    let into = self.fresh();
                    self.steps.push(Step::Pack { word, from, into });
                    into
                }
            };
        }
        self.steps.push(Step::Scatter { from, words, to: run[0].0 });
        words
    }

    /// The steps, how many columns they name, and what they need of the buffers.
    pub(crate) fn finish(mut self) -> (Vec<Step>, Col, Sizes) {
        let mut steps = Vec::with_capacity(self.gathered.len() + self.steps.len());
        self.gathered.sort_unstable();
        while let Some(&(first, _)) = self.gathered.first() {
            let needed =
                (1..=WIDEST).rfind(|&n| self.gathered(first.after(n - 1)).is_some()).unwrap_or(1);
            // Whole blocks are the cheapest loads, so near the end of a record start them earlier.
            let size = self.sizes.inputs[first.stream as usize];
            let fit = (size - first.offset as usize % 4) / 4;
            let words =
                if needed.next_multiple_of(4) <= fit { needed.next_multiple_of(4) } else { needed };
            let past_end =
                (first.offset as usize + 4 * words).saturating_sub(size).next_multiple_of(4);
            let (from, mut into) =
                (Place { offset: first.offset - past_end as u32, ..first }, [0; WIDEST]);
            for (n, col) in into[..words].iter_mut().enumerate() {
                let wanted = self.gathered.iter().position(|&(place, _)| place == from.after(n));
                *col =
                    if let Some(at) = wanted { self.gathered.remove(at).1 } else { self.fresh() };
            }
            steps.push(Step::Gather { from, words, into });
        }
        steps.append(&mut self.steps);
        (steps, self.columns, self.sizes)
    }
}

/// Sees through the components that need no decoding: floats, and those that are not stored.
fn simplify(value: Value) -> Value {
    let Value::Component(slot, component) = value else { return value };
    match slot.format.field(component) {
        None => Value::Constant(FILL[component].to_bits()),
        Some(field) if field.number == Number::Float => Value::Stored(slot.place.after(component)),
        Some(_) => value,
    }
}

/// Grows the record size of `slot`'s stream to include it.
fn cover(sizes: &mut Vec<usize>, slot: Slot) {
    let stream = slot.place.stream as usize;
    sizes.resize(sizes.len().max(stream + 1), 0);
    sizes[stream] = sizes[stream].max(slot.place.offset as usize + slot.format.size());
}

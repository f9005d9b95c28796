//! Runs a program's passes, tile by tile.

mod arithmetic;
mod functions;
mod lookup;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Program;
use super::pass::{Pass, WINDOW};
use crate::Cpu;
use crate::codec::step::{self, Place};
use crate::codec::stream::{Buffers, share};
use crate::codec::{Stream, StreamMut};
use crate::texture::Sampler;
use crate::tile::{self, Col, TILE, Tile};

/// The most operations that the loops of a program may spend on one vertex. An operation is one
/// component of one instruction, so this is a thousand times the longest straight shader.
pub(crate) const BUDGET: usize = 1 << 21;

/// A program's loops went past [`BUDGET`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverBudget;

/// What a run gives its program besides vertices.
pub(crate) trait Bind: Sync {
    /// How many rows the table has.
    fn table_rows(&self) -> usize;

    /// Writes every uniform that the program reads, and the whole table.
    fn fill(&self, uniforms: &mut [f32], table: &mut [[f32; 4]]);

    /// The samplers by number. Those past the end have no texture.
    fn samplers(&self) -> &[Sampler<'_>];
}

/// The bits that some vertex has, and those that all have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags {
    pub(crate) any: u32,
    pub(crate) all: u32,
}

impl Flags {
    const NO_VERTICES: Self = Self { any: 0, all: u32::MAX };

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self { any: self.any | other.any, all: self.all & other.all }
    }
}

impl Program {
    /// The floats that the uniforms take, rounded up so that the table starts on a cache line.
    fn uniform_len(&self) -> usize {
        (self.supplied.len() + self.own_uniforms.len()).next_multiple_of(16)
    }

    /// The columns that a run takes, counting those that hold its uniforms and table.
    fn scratch_columns(&self, table_rows: usize) -> usize {
        self.columns + (self.uniform_len() + 4 * (table_rows + 2 * WINDOW)).div_ceil(TILE)
    }

    /// Makes room on this thread, so that runs with up to `table_rows` rows allocate nothing.
    pub(crate) fn reserve(&self, table_rows: usize) {
        tile::reserve(self.scratch_columns(table_rows));
    }

    /// Runs on `count` vertices of buffers that have passed [`Program::sizes`]' check. Each vertex's
    /// flags go to the output stream `flags_stream`, as 32 bits.
    pub(crate) fn run(
        &self,
        cpu: Cpu,
        bind: &impl Bind,
        buffers: (&[Stream<'_>], &mut [StreamMut<'_>]),
        flags_stream: Option<usize>,
        count: usize,
    ) -> Result<Flags, OverBudget> {
        let table_rows = bind.table_rows();
        let work = |buffers: &mut Buffers<'_, '_>, count| {
            tile::with_tile(self.scratch_columns(table_rows), |scratch| {
                let (columns, rest) = scratch.columns.split_at_mut(self.columns);
                let (uniforms, rest) =
                    bytemuck::cast_slice_mut(rest).split_at_mut(self.uniform_len());
                let (supplied, own) = uniforms.split_at_mut(self.supplied.len());
                own[..self.own_uniforms.len()].copy_from_slice(&self.own_uniforms);
                let table = &mut rest.as_chunks_mut().0[..table_rows + 2 * WINDOW];
                table[..WINDOW].fill([0.0; 4]);
                table[WINDOW + table_rows..][..WINDOW].fill([0.0; 4]);
                bind.fill(supplied, &mut table[WINDOW..][..table_rows]);

                let (tile, samplers) = (Tile { columns, len: 0 }, bind.samplers());
                let mut machine = Machine {
                    tile,
                    uniforms,
                    table,
                    samplers,
                    flags_stream,
                    flags: Flags::NO_VERTICES,
                };
                self.run_tiles(cpu, &mut machine, buffers, count).map(|()| machine.flags)
            })
        };
        // An operation takes about as long as moving a byte does.
        share(cpu, buffers, (count, self.sizes.traffic() + self.cost), work, |a, b| Ok(a?.join(b?)))
    }

    fn run_tiles(
        &self,
        cpu: Cpu,
        machine: &mut Machine<'_>,
        buffers: &mut Buffers<'_, '_>,
        count: usize,
    ) -> Result<(), OverBudget> {
        let shares = |pass: &Pass| if let Pass::Transfer(steps) = pass { steps.len() } else { 1 };
        let shares =
            if count > TILE { self.passes.iter().map(shares).sum::<usize>().max(1) } else { 1 };
        for first in (0..count).step_by(TILE) {
            machine.tile.len = buffers.seek(first, count, shares);
            dispatch!(cpu.level_for(count), simd => run_passes(simd, &self.passes, machine, buffers))?;
        }
        Ok(())
    }
}

/// The memory of one thread's share of a run.
struct Machine<'a> {
    tile: Tile<'a>,
    uniforms: &'a mut [f32],
    /// With [`WINDOW`] rows of zeros on each side.
    table: &'a [[f32; 4]],
    samplers: &'a [Sampler<'a>],
    flags_stream: Option<usize>,
    flags: Flags,
}

#[simd]
fn run_passes<S: Simd>(
    simd: S,
    passes: &[Pass],
    machine: &mut Machine<'_>,
    buffers: &mut Buffers<'_, '_>,
) -> Result<(), OverBudget> {
    let Machine { tile, uniforms, table, .. } = machine;
    let (mut next, mut spent) = (0, 0);
    while let Some(pass) = passes.get(next) {
        next += 1;
        buffers.prefetch.advance(simd);
        match *pass {
            Pass::Transfer(ref steps) => step::run(simd, steps, tile, buffers),
            Pass::Arithmetic(ref instructions) => {
                arithmetic::run(simd, instructions, tile.borrow(), uniforms);
            }
            Pass::Lookup(ref lookup) => lookup::run(simd, lookup, tile.borrow(), table),
            Pass::SharedLookup { index, first, into } => {
                let rows = lookup::window(table, uniforms[index as usize], first);
                uniforms[into as usize..][..4 * WINDOW].copy_from_slice(rows);
            }
            Pass::Sample { sampler, at, into } => {
                sample(
                    simd,
                    machine.samplers.get(sampler).unwrap_or(&Sampler::UNBOUND),
                    tile.borrow(),
                    at,
                    into,
                );
            }
            Pass::Flags(col) => {
                let output = machine
                    .flags_stream
                    .map(|stream| buffers.output(Place { stream: stream as u32, offset: 0 }).0);
                machine.flags = machine.flags.join(flags(simd, tile.borrow(), col, output));
            }
            Pass::When { condition, end } => {
                if !any(tile, condition) {
                    next = end;
                }
            }
            Pass::Enter { state } => uniforms[state as usize] = 0.0,
            Pass::Test { state, count, start, step, running, end } => {
                let [done, count, start, step] =
                    [state, count, start, step].map(|at| uniforms[at as usize]);
                if done < count && running.is_none_or(|running| any(tile, running)) {
                    uniforms[state as usize..][..2]
                        .copy_from_slice(&[done + 1.0, start + done * step]);
                } else {
                    next = end;
                }
            }
            Pass::Again { test, cost, .. } => {
                (next, spent) = (test, spent + cost);
                if spent > BUDGET {
                    return Err(OverBudget);
                }
            }
        }
    }
    Ok(())
}

/// Whether a condition is true for any vertex of the tile.
#[inline(always)]
fn any(tile: &Tile<'_>, condition: Col) -> bool {
    let lanes = &tile.columns[condition as usize].0[..tile.len];
    lanes.iter().fold(false, |any, &bits| any | (f32::from_bits(bits) > 0.0))
}

#[simd]
fn sample<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    mut tile: Tile<'_>,
    at: [Col; 4],
    into: [Col; 4],
) {
    for group in tile.groups::<S>() {
        let point = [
            tile.floats(simd, at[0], group),
            tile.floats(simd, at[1], group),
            tile.floats(simd, at[2], group),
            tile.floats(simd, at[3], group),
        ];
        for (col, channel) in into.into_iter().zip(sampler.sample_lanes(simd, point)) {
            tile.set_floats::<S>(col, group, channel);
        }
    }
}

/// Sums up the flags in a column of floats, and writes them to `output` as integers.
#[simd]
fn flags<S: Simd>(simd: S, tile: Tile<'_>, col: Col, output: Option<&mut [u8]>) -> Flags {
    let mut words = [0u32; TILE];
    for (group, words) in tile.groups::<S>().zip(words.chunks_exact_mut(S::u32s::LEN)) {
        tile.floats(simd, col, group).to_int::<S::i32s>().bitcast::<S::u32s>().store_slice(words);
    }
    let words = &words[..tile.len];
    if let Some(output) = output {
        output[..4 * words.len()].copy_from_slice(bytemuck::cast_slice(words));
    }
    words.iter().fold(Flags::NO_VERTICES, |sum, &word| sum.join(Flags { any: word, all: word }))
}

//! Seeded random vs_3_0 programs, as trees that print as assembly language.
//!
//! They use only instructions that are rounded exactly, so results can be compared to the bit.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;
use fvf::Vertices;
use fvf::state::State;

pub(crate) const INPUT: &str = "position:float4, texcoord0:float4, texcoord1:float4";
pub(crate) const OUTPUT: &str = "texcoord:float4";

#[derive(Clone, Copy)]
pub(crate) struct Source {
    /// `r`, `v` or `c`.
    pub(crate) bank: char,
    pub(crate) number: u32,
    /// `a0.x`, `a0.y` or `aL`.
    pub(crate) index: Option<&'static str>,
    pub(crate) swizzle: [usize; 4],
    pub(crate) absolute: bool,
    pub(crate) negate: bool,
}

pub(crate) enum Condition {
    Bool(u32),
    Compare(&'static str, Source, Source),
}

pub(crate) enum Statement {
    /// Writes the masked lanes of a temporary where p0 equals `predicate`, if there is one.
    Compute {
        op: &'static str,
        to: u32,
        mask: u8,
        saturate: bool,
        predicate: Option<bool>,
        from: Vec<Source>,
    },
    Mova(Source),
    Setp(&'static str, Source, Source),
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// `loop` or `rep`, with the number of its integer register.
    Loop(&'static str, u32, Vec<Statement>),
    Break(&'static str, Source, Source),
}

pub(crate) struct Program {
    pub(crate) body: Vec<Statement>,
    pub(crate) state: State,
    /// The positions put one point in each pixel of a row of 64.
    pub(crate) vertices: Vertices<'static>,
}

struct Generator {
    rng: Rng,
    /// Leaves out what Wine lacks or rounds in its own way.
    for_wine: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    depth: u32,
    in_loop: bool,
    has_counter: bool,
}

impl Program {
    pub(crate) fn new(seed: u64, count: usize, for_wine: bool) -> Self {
        let mut generator = Generator { rng: Rng::with_seed(seed), for_wine };
        let body = generator.block(Context::default());
        let (mut rng, mut state) = (generator.rng, State::default());
        state.modes.clipping = false;
        state.constants.booleans = vec![rng.bool(), rng.bool()];
        state.constants.integers = vec![[rng.i32(0..4), rng.i32(0..4), 1, 0], [2, 5, -2, 0]];
        let mut vector = || [(); 4].map(|()| rng.i32(-4..=4) as f32 / 2.0);
        state.constants.floats = (0..16).map(|_| vector()).collect();
        let floats: Vec<_> = (0..count)
            .map(|n| [[(n as f32 + 0.25) / 32.0 - 1.0, 0.5, 0.5, 1.0], vector(), vector()])
            .collect();
        let vertices = Vertices::new(INPUT.parse().unwrap(), &floats).unwrap().into_owned();
        Self { body, state, vertices }
    }
}

impl Generator {
    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.rng.u32(..all.len() as u32) as usize]
    }

    fn source(&mut self, banks: &[char], context: Context) -> Source {
        let bank = self.pick(banks);
        let indices = [None, None, Some("a0.x"), Some("a0.y"), context.has_counter.then_some("aL")];
        let index = self.pick(&indices).filter(|_| bank == 'c');
        let number = match bank {
            'r' => self.rng.u32(..4),
            'v' => self.rng.u32(1..3),
            _ if self.for_wine => self.rng.u32(2..6),
            _ => self.rng.u32(..16),
        };
        let swizzle = [(); 4].map(|()| self.rng.u8(..4).into());
        Source {
            bank,
            number,
            index,
            swizzle,
            absolute: self.rng.u8(..6) == 0,
            negate: self.rng.bool(),
        }
    }

    fn comparison(&mut self, context: Context) -> (&'static str, Source, Source) {
        let [a, b] = [&['r'][..], &['r', 'v', 'c']].map(|banks| {
            let source = self.source(banks, context);
            Source { swizzle: [source.swizzle[0]; 4], ..source }
        });
        (self.pick(&["gt", "eq", "ge", "lt", "ne", "le"]), a, b)
    }

    fn block(&mut self, context: Context) -> Vec<Statement> {
        let count = if context.depth == 0 { 10 } else { self.rng.u32(1..4) };
        (0..count).map(|_| self.statement(context)).collect()
    }

    fn statement(&mut self, context: Context) -> Statement {
        let inside = Context { depth: context.depth + 1, ..context };
        let (how, a, b) = self.comparison(context);
        match self.rng.u8(..14) {
            0 | 1 if context.depth < 3 => {
                let condition = match self.rng.u32(..6) {
                    register @ ..2 => Condition::Bool(register),
                    _ => Condition::Compare(how, a, b),
                };
                Statement::If(
                    condition,
                    self.block(inside),
                    if self.rng.bool() { self.block(inside) } else { Vec::new() },
                )
            }
            2 | 3 if context.depth < 3 => {
                let kind = self.pick(&["loop", "rep"]);
                let has_counter = context.has_counter || kind == "loop";
                Statement::Loop(
                    kind,
                    self.rng.u32(..2),
                    self.block(Context { in_loop: true, has_counter, ..inside }),
                )
            }
            4 | 5 if context.in_loop => Statement::Break(how, a, b),
            6 if !self.for_wine => Statement::Mova(self.source(&['r', 'v'], context)),
            7 if !self.for_wine => Statement::Setp(how, self.source(&['r'], context), b),
            _ => self.compute(context),
        }
    }

    fn compute(&mut self, context: Context) -> Statement {
        const OPS: [(&str, usize); 20] = [
            ("mov", 1),
            ("add", 2),
            ("mul", 2),
            ("mad", 3),
            ("min", 2),
            ("max", 2),
            ("slt", 2),
            ("sge", 2),
            ("abs", 1),
            ("frc", 1),
            ("dp3", 2),
            ("dp4", 2),
            ("lrp", 3),
            ("dst", 2),
            ("sub", 2),
            ("crs", 2),
            ("sgn", 3),
            ("rcp", 1),
            ("rsq", 1),
            ("nrm", 1),
        ];
        let (op, sources) = self.pick(&OPS[..if self.for_wine { 14 } else { 20 }]);
        let banks = [&['r', 'v'][..], &['r', 'c'], &['r']];
        let from = banks[..sources].iter().map(|banks| self.source(banks, context)).collect();
        let predicate =
            self.pick(&[None, None, None, Some(true), Some(false)]).filter(|_| !self.for_wine);
        let (to, mask, saturate) = (self.rng.u32(..4), self.rng.u8(1..16), self.rng.u8(..8) == 0);
        Statement::Compute { op, to, mask, saturate, predicate, from }
    }
}

fn letters(lanes: impl IntoIterator<Item = usize>) -> String {
    lanes.into_iter().map(|lane| ['x', 'y', 'z', 'w'][lane]).collect()
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (sign, abs) =
            (if self.negate { "-" } else { "" }, if self.absolute { "_abs" } else { "" });
        let index = self.index.map(|index| format!("[{index}]")).unwrap_or_default();
        write!(f, "{sign}{}{}{index}{abs}.{}", self.bank, self.number, letters(self.swizzle))
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let block = |statements: &[Self]| String::from_iter(statements.iter().map(Self::to_string));
        match self {
            Self::Compute { op, to, mask, saturate, predicate, from } => {
                let predicate =
                    predicate.map_or("", |truth| if truth { "(p0) " } else { "(!p0) " });
                let (sat, mask) = (
                    if *saturate { "_sat" } else { "" },
                    letters((0..4).filter(|n| mask >> n & 1 == 1)),
                );
                let from = String::from_iter(from.iter().map(|source| format!(", {source}")));
                writeln!(f, "{predicate}{op}{sat} r{to}.{mask}{from}")
            }
            Self::Mova(source) => writeln!(f, "mova a0, {source}"),
            Self::Setp(how, a, b) => writeln!(f, "setp_{how} p0, {a}, {b}"),
            Self::Break(how, a, b) => writeln!(f, "break_{how} {a}, {b}"),
            Self::If(condition, then, otherwise) => {
                match condition {
                    Condition::Bool(register) => writeln!(f, "if b{register}")?,
                    Condition::Compare(how, a, b) => writeln!(f, "if_{how} {a}, {b}")?,
                }
                writeln!(f, "{}else\n{}endif", block(then), block(otherwise))
            }
            Self::Loop(kind, register, body) => {
                let counter = if *kind == "loop" { "aL, " } else { "" };
                writeln!(f, "{kind} {counter}i{register}\n{}end{kind}", block(body))
            }
        }
    }
}

/// The temporaries start as v1, v2, c0 and c1, a0 as ⌊v1⌋, and the output is their sum.
impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "vs_3_0\ndcl_position v0\ndcl_texcoord0 v1\ndcl_texcoord1 v2\ndcl_position o0\ndcl_texcoord0 o1"
        )?;
        writeln!(
            f,
            "frc r0, v1\nadd r0, v1, -r0\nmova a0, r0\nmov r0, v1\nmov r1, v2\nmov r2, c0\nmov r3, c1"
        )?;
        self.body.iter().try_for_each(|statement| statement.fmt(f))?;
        writeln!(f, "add r0, r0, r1\nadd r0, r0, r2\nadd o1, r0, r3\nmov o0, v0")
    }
}

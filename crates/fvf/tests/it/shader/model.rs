//! Runs a random program on one vertex, with real branches and no lowering.

use std::array::from_fn;
use std::ops::ControlFlow;

use fvf::state::State;

use super::random::{Condition, Program, Source, Statement};

type Vector = [f32; 4];

struct Machine<'a> {
    state: &'a State,
    v: [Vector; 3],
    r: [Vector; 4],
    a0: Vector,
    p0: [bool; 4],
    counter: i32,
}

pub(super) fn run(program: &Program, vertex: usize) -> Vector {
    let mut inputs = program.vertices.attributes().map(|(_, values)| values.get(vertex).unwrap());
    let (v, c): ([Vector; 3], _) =
        (from_fn(|_| inputs.next().unwrap()), &program.state.constants.floats);
    let (r, a0) = ([v[1], v[2], c[0], c[1]], v[1].map(f32::floor));
    let mut machine = Machine { state: &program.state, v, r, a0, p0: [false; 4], counter: 0 };
    _ = machine.block(&program.body);
    from_fn(|n| machine.r[0][n] + machine.r[1][n] + machine.r[2][n] + machine.r[3][n])
}

fn compare(how: &str, a: f32, b: f32) -> bool {
    match how {
        "gt" => a > b,
        "eq" => a == b,
        "ge" => a >= b,
        "lt" => a < b,
        "ne" => a != b,
        _ => a <= b,
    }
}

impl Machine<'_> {
    fn read(&self, source: &Source) -> Vector {
        let offset = match source.index {
            None => 0,
            Some("aL") => self.counter,
            Some(lane) => self.a0[usize::from(lane == "a0.y")] as i32,
        };
        let number = (i64::from(source.number) + i64::from(offset)) as u64;
        let bank = match source.bank {
            'r' => &self.r[..],
            'v' => &self.v,
            _ => &self.state.constants.floats,
        };
        let value = usize::try_from(number).ok().and_then(|n| bank.get(n)).unwrap_or(&[0.0; 4]);
        let lanes = source
            .swizzle
            .map(|lane| if source.absolute { value[lane].abs() } else { value[lane] });
        lanes.map(|x| if source.negate { -x } else { x })
    }

    fn holds(&self, how: &str, a: &Source, b: &Source) -> bool {
        compare(how, self.read(a)[3], self.read(b)[3])
    }

    fn block(&mut self, block: &[Statement]) -> ControlFlow<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::Compute { op, to, mask, saturate, predicate, from } => {
                let result =
                    self.compute(op, from_fn(|n| from.get(n).map_or([0.0; 4], |s| self.read(s))));
                for (lane, x) in
                    result.into_iter().enumerate().take(if *op == "crs" { 3 } else { 4 })
                {
                    if mask >> lane & 1 == 1 && predicate.is_none_or(|truth| self.p0[lane] == truth)
                    {
                        self.r[*to as usize][lane] = if !saturate {
                            x
                        } else if x > 0.0 {
                            x.min(1.0)
                        } else {
                            0.0
                        };
                    }
                }
            }
            Statement::Mova(source) => self.a0 = self.read(source).map(f32::round_ties_even),
            Statement::Setp(how, a, b) => {
                self.p0 = from_fn(|n| compare(how, self.read(a)[n], self.read(b)[n]));
            }
            Statement::Break(how, a, b) if self.holds(how, a, b) => return ControlFlow::Break(()),
            Statement::Break(..) => {}
            Statement::If(condition, then, otherwise) => {
                let holds = match condition {
                    Condition::Bool(register) => self.state.constants.booleans[*register as usize],
                    Condition::Compare(how, a, b) => self.holds(how, a, b),
                };
                self.block(if holds { then } else { otherwise })?;
            }
            Statement::Loop(kind, register, body) => {
                let ([count, start, step, _], outer) =
                    (self.state.constants.integers[*register as usize], self.counter);
                _ = (0..count).try_for_each(|pass| {
                    self.counter = if *kind == "loop" { start + pass * step } else { outer };
                    self.block(body)
                });
                self.counter = outer;
            }
        }
        ControlFlow::Continue(())
    }

    fn compute(&self, op: &str, [a, b, c]: [Vector; 3]) -> Vector {
        let zero_wins = self.state.modes.zero_wins;
        let mul = |a: f32, b: f32| if zero_wins && (a == 0.0 || b == 0.0) { 0.0 } else { a * b };
        let finite = |x: f32| if zero_wins { x } else { x.clamp(f32::MIN, f32::MAX) };
        let dot3 = |b: Vector| mul(a[0], b[0]) + mul(a[1], b[1]) + mul(a[2], b[2]);
        from_fn(|n| match op {
            "mov" => a[n],
            "add" => a[n] + b[n],
            "sub" => a[n] - b[n],
            "mul" => mul(a[n], b[n]),
            "mad" => mul(a[n], b[n]) + c[n],
            "lrp" => mul(a[n], b[n] - c[n]) + c[n],
            "min" if a[n] < b[n] => a[n],
            "max" if a[n] >= b[n] => a[n],
            "min" | "max" => b[n],
            "slt" => (a[n] < b[n]).into(),
            "sge" => (a[n] >= b[n]).into(),
            "abs" => a[n].abs(),
            "frc" => a[n] - a[n].floor(),
            "dp3" => dot3(b),
            "dp4" => dot3(b) + mul(a[3], b[3]),
            "dst" => [1.0, mul(a[1], b[1]), a[2], b[3]][n],
            "crs" => mul(a[(n + 1) % 3], b[(n + 2) % 3]) - mul(a[(n + 2) % 3], b[(n + 1) % 3]),
            "sgn" if a[n] < 0.0 => -1.0,
            "sgn" => (a[n] != 0.0).into(),
            "rcp" => finite(1.0 / a[3]),
            "rsq" => finite(1.0 / a[3].abs().sqrt()),
            "nrm" => mul(a[n], finite(1.0 / dot3(a).sqrt())),
            _ => panic!("{op}"),
        })
    }
}

//! An N-patch's passes as a program for one output vertex, for back ends with a thread for each.
//!
//! The passes decide what happens to every element. Only the two control nets are spelled again
//! here, since [`net`](super::net) has them in SIMD registers.

use std::array::from_fn;

use super::bernstein::{Sum, Term, terms};
use super::finish::Finish;
use super::net::Prepare;
use super::vector::Cols;
use super::{Surface, Tessellator};
use crate::ElementType;
use crate::codec::plan::FILL;
use crate::listing::{Listing, Record, Slot};
use crate::program::{Builder, Scalar, dot, normalize};
use crate::tile::Col;

type Vector<'b> = [Scalar<'b>; 3];

/// The position and the unit normal at a corner.
type Corner<'b> = (Vector<'b>, Vector<'b>);

impl Tessellator {
    /// The program that computes each vertex from its [`origins`](Self::origins), or `None` unless
    /// the patches are N-patches that read no displacement map.
    pub fn listing(&self) -> Option<Listing> {
        let Surface::NPatch { .. } = self.surface else { return None };
        let builder = Builder::default();
        let mut columns = Columns {
            builder: &builder,
            values: vec![builder.literal(0.0); self.stages.columns as usize],
            origins: self.surface.net_corners(),
            loads: Vec::new(),
            tie_breakers: Vec::new(),
        };
        self.stages.prepare.iter().try_for_each(|step| columns.prepare(step))?;
        self.stages.sums.triangles.iter().for_each(|sum| columns.sum(sum));
        self.stages.finish.iter().try_for_each(|step| columns.finish(step))?;

        for element in self.layout().stored() {
            let Some(result) = self.result(self.layout(), element) else {
                builder.output_copy(element.into(), None);
                continue;
            };
            let value = |n| result.get(n).map_or(builder.literal(FILL[n]), |&col| columns.get(col));
            builder.output(element.into(), from_fn(value));
        }
        let tie_breakers = columns.tie_breakers;
        let mut listing = builder.into_listing();
        listing.tie_breakers = tie_breakers;
        Some(listing)
    }
}

/// What each column would hold for one vertex.
struct Columns<'b> {
    builder: &'b Builder,
    values: Vec<Scalar<'b>>,
    /// Which control point each origin is.
    origins: [usize; 4],
    /// Each net that was loaded, with its attribute and component.
    loads: Vec<(Col, Slot, usize)>,
    tie_breakers: Vec<Slot>,
}

impl<'b> Columns<'b> {
    fn get(&self, col: Col) -> Scalar<'b> {
        self.values[col as usize]
    }

    fn vector(&self, nets: Cols, point: Col) -> Vector<'b> {
        nets.map(|net| self.get(net + point))
    }

    fn set_points<const N: usize>(&mut self, nets: Cols, points: [Vector<'b>; N]) {
        for (point, vector) in points.into_iter().enumerate() {
            (0..3).for_each(|axis| self.values[nets[axis] as usize + point] = vector[axis]);
        }
    }

    fn corners(&self, positions: Cols, normals: Cols) -> [Corner<'b>; 3] {
        [0, 1, 2].map(|point| (self.vector(positions, point), self.vector(normals, point)))
    }

    fn origin_of(&self, control: usize) -> usize {
        self.origins.iter().position(|&origin| origin == control).expect("a triangle's corner")
    }

    fn prepare(&mut self, step: &Prepare) -> Option<()> {
        match *step {
            Prepare::Load { slot, ref places, ref nets } => {
                for (point, &place) in places.iter().enumerate() {
                    let record =
                        Record::Corner { corner: self.origin_of(place), stream: slot.stream() };
                    for (&net, value) in nets.iter().zip(self.builder.input(slot.in_record(record)))
                    {
                        self.values[net as usize + point] = value;
                    }
                }
                self.loads.extend(nets.iter().enumerate().map(|(n, &net)| (net, slot, n)));
            }
            Prepare::UnitNormals(normals) => {
                self.set_points(normals, [0, 1, 2].map(|n| normalize(self.vector(normals, n))));
            }
            Prepare::Cubic { positions, normals, into } => {
                self.set_points(into, cubic(self.corners(positions, normals)));
            }
            Prepare::Quadratic { positions, normals, into } => {
                let [a, b, c] = self.corners(positions, normals);
                self.set_points(into, [a.1, between(a, b), between(a, c), b.1, between(b, c), c.1]);
            }
            Prepare::Mix { .. } | Prepare::Difference { .. } => return None,
        }
        Some(())
    }

    /// Adds the terms ring by ring, so that an edge is the same from either end.
    fn sum(&mut self, sum: &Sum) {
        let terms: &[Term] = match sum.degree {
            1 => &terms::<1, 3>(),
            2 => &terms::<2, 6>(),
            _ => &terms::<3, 10>(),
        };
        let weights = Slot::alone(0, ElementType::Float3.format()).in_record(Record::Weights);
        let point: Vector<'b> =
            from_fn(|control| self.builder.input(weights)[self.origin_of(control)]);
        let power = |axis: usize, n| (0..n).fold(self.builder.literal(1.0), |x, _| x * point[axis]);
        for &(net, into) in &sum.nets {
            let term = |&Term { control, powers: [i, j, k], coefficient, .. }: &Term| {
                power(0, i)
                    * power(1, j)
                    * power(2, k)
                    * coefficient
                    * self.get(net + control as Col)
            };
            let rings = terms.chunk_by(|a, b| a.ring == b.ring);
            self.values[into as usize] = total(rings.map(|ring| total(ring.iter().map(term))));
        }
    }

    fn finish(&mut self, step: &Finish) -> Option<()> {
        match *step {
            Finish::Normalize(cols) => self.set_points(cols, [normalize(self.vector(cols, 0))]),
            Finish::Nearest(ref nets) => {
                for &(net, into) in nets {
                    let &(_, slot, component) = self.loads.iter().find(|load| load.0 == net)?;
                    let nearest = slot.in_record(Record::Nearest(slot.stream()));
                    self.values[into as usize] = self.builder.input(nearest)[component];
                    self.tie_breakers.extend((component == 0).then_some(slot));
                }
            }
            _ => return None,
        }
        Some(())
    }
}

fn total<'b>(terms: impl Iterator<Item = Scalar<'b>>) -> Scalar<'b> {
    terms.reduce(|sum, term| sum + term).expect("a sum has terms")
}

fn cubic([a, b, c]: [Corner<'_>; 3]) -> [Vector<'_>; 10] {
    let rim = [(a, b), (a, c), (b, a), (b, c), (c, a), (c, b)].map(|((from, normal), (to, _))| {
        let along = from_fn(|n| to[n] - from[n]);
        from_fn(|n| from[n] + (along[n] - normal[n] * dot(along, normal)) * (1.0 / 3.0))
    });
    let centre = from_fn(|n| {
        let mean = total(rim.iter().map(|point| point[n])) * (1.0 / 6.0);
        mean + (mean - (a.0[n] + b.0[n] + c.0[n]) * (1.0 / 3.0)) * 0.5
    });
    let [ab, ac, ba, bc, ca, cb] = rim;
    [a.0, ab, ac, ba, centre, ca, b.0, bc, cb, c.0]
}

fn between<'b>(from: Corner<'b>, to: Corner<'b>) -> Vector<'b> {
    let along: Vector<'b> = from_fn(|n| to.0[n] - from.0[n]);
    let (mean, square) = (from_fn(|n| from.1[n] + to.1[n]), dot(along, along));
    let twice = square.select(dot(along, mean) * 2.0 / square, 0.0);
    normalize(from_fn(|n| mean[n] - along[n] * twice)).map(|x| x * 0.5)
}

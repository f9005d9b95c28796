//! Turns the elements of a layout into passes over columns.

use super::bernstein::{Sum, Sums};
use super::finish::{Cross, Finish};
use super::net::Prepare;
use super::surface::triangular;
use super::vector::Cols;
use super::{Basis, Degree, Detail, Surface, TessellateError};
use crate::codec::plan::Slot;
use crate::tile::Col;
use crate::{Element, ElementType, Layout, Method, Usage};

/// The passes that compute every element.
#[derive(Clone, Debug, Default)]
pub(super) struct Stages {
    pub(super) prepare: Vec<Prepare>,
    pub(super) sums: Sums,
    pub(super) finish: Vec<Finish>,
    /// The columns that hold the components of each element of [`Layout::tessellated`].
    pub(super) results: Vec<Vec<Col>>,
    pub(super) columns: Col,
}

impl Layout {
    /// The layout that the tessellator gives for this one, as `D3DXGenerateOutputDecl` does: the
    /// same semantics in the same order, packed into stream 0, in the types that their methods give.
    pub fn tessellated(&self) -> Self {
        let outputs = self.elements().iter().filter_map(|e| Some((e.semantic, output_type(e)?)));
        Self::packed(outputs).expect("no more elements and no other indices than this layout has")
    }
}

fn output_type(element: &Element) -> Option<ElementType> {
    match element.method {
        Method::Default => element.is_stored().then_some(element.ty),
        Method::PartialU | Method::PartialV | Method::CrossUv => Some(ElementType::Float3),
        Method::Uv => Some(ElementType::Float2),
        Method::Lookup | Method::LookupPresampled => Some(ElementType::Float1),
    }
}

/// One component of a Bézier surface: the first of its columns, and its degrees along u and v. A
/// triangle's two degrees are equal.
#[derive(Clone, Copy)]
struct Net(Col, [usize; 2]);

struct Builder<'a> {
    stages: Stages,
    layout: &'a Layout,
    surface: Surface,
    /// The nets of each element so far, so that a position and its derivatives are read once.
    nets: Vec<(Slot, Vec<Net>)>,
    /// The nets of each derivative so far, by element and axis, with their sums.
    tangents: Vec<((Slot, usize), [Net; 3], Cols)>,
    nearest: Vec<(Col, Col)>,
}

impl Stages {
    pub(super) fn new(
        layout: &Layout,
        surface: Surface,
        detail: &Detail,
    ) -> Result<Self, TessellateError> {
        let (nets, tangents, nearest) = Default::default();
        let mut builder =
            Builder { stages: Self::default(), layout, surface, nets, tangents, nearest };
        let curved = builder.n_patch()?;
        for (place, element) in layout.elements().iter().enumerate() {
            check(place, element, surface)?;
            let result = match curved.iter().find(|(other, _)| std::ptr::eq(*other, element)) {
                Some((_, result)) => result.clone(),
                None if output_type(element).is_none() => continue,
                None => builder.element(element, &curved, detail),
            };
            builder.stages.results.push(result);
        }
        if !builder.nearest.is_empty() {
            builder.stages.finish.push(Finish::Nearest(builder.nearest));
        }
        Ok(builder.stages)
    }
}

fn check(place: usize, element: &Element, surface: Surface) -> Result<(), TessellateError> {
    let Element { method, ty, .. } = *element;
    let lookup = matches!(method, Method::Lookup | Method::LookupPresampled);
    let needs = match (method, surface) {
        (Method::Default, _) => return Ok(()),
        (_, Surface::NPatch { .. }) if !lookup => "rectangular or triangular patches",
        (_, Surface::Rect { .. } | Surface::Tri(_)) if lookup => "N-patches",
        (Method::Uv | Method::LookupPresampled, _) => return Ok(()),
        _ if ty == ElementType::Unused => "stored data",
        _ => return Ok(()),
    };
    Err(TessellateError::Method { element: place, ty, method, needs })
}

/// The position and the normal of an N-patch, in that order, with their results.
type Curved<'a> = Vec<(&'a Element, Vec<Col>)>;

impl<'a> Builder<'a> {
    fn take(&mut self, columns: usize) -> Col {
        self.stages.columns += columns as Col;
        self.stages.columns - columns as Col
    }

    fn element(&mut self, element: &Element, curved: &Curved<'_>, detail: &Detail) -> Vec<Col> {
        let slot = Slot::from(element);
        match element.method {
            Method::Default if self.follows_nearest_corner(element) => {
                let nets =
                    self.load(slot, self.surface.net_corners().to_vec(), element.ty.components());
                let results: Vec<_> = nets.iter().map(|_| self.take(1)).collect();
                self.nearest.extend(nets.into_iter().zip(results.clone()));
                results
            }
            Method::Default => self.interpolate(slot, element.ty.components()),
            Method::PartialU => self.tangent(slot, 0).1.to_vec(),
            Method::PartialV => self.tangent(slot, 1).1.to_vec(),
            Method::CrossUv => {
                let (nets, tangents): (Vec<_>, Vec<_>) =
                    (0..2).map(|axis| self.tangent(slot, axis)).unzip();
                let first = std::mem::take(&mut self.stages.sums);
                let again = [0, 1].map(|axis| nets[axis].map(|net| self.sum(net)));
                let retry = (std::mem::replace(&mut self.stages.sums, first), again);
                let into = [(); 3].map(|()| self.take(1));
                self.stages.finish.push(Finish::Cross(Cross {
                    tangents: [tangents[0], tangents[1]],
                    into,
                    retry,
                }));
                into.to_vec()
            }
            Method::Uv => {
                let (into, spans) = (self.take(2), self.surface.spans().map(|spans| spans as f32));
                self.stages.finish.push(Finish::Uv { spans, into });
                vec![into, into + 1]
            }
            Method::Lookup => {
                let (uv, into) = (self.interpolate(slot, 2), self.take(4));
                let factor =
                    self.layout.find(Usage::TessFactor).map(|e| self.interpolate(e.into(), 1)[0]);
                let (uv, position) = ([uv[0], uv[1]], [0, 1, 2].map(|n| curved[0].1[n]));
                self.stages.finish.push(Finish::Lookup {
                    uv,
                    position,
                    factor,
                    detail: *detail,
                    into,
                });
                (into..into + 4).collect()
            }
            Method::LookupPresampled => {
                let into = self.take(4);
                self.stages.finish.push(Finish::Presampled { into });
                (into..into + 4).collect()
            }
        }
    }

    /// Bone numbers have no mean, and weights mean nothing beside another vertex's bone numbers.
    fn follows_nearest_corner(&self, element: &Element) -> bool {
        matches!(element.semantic.usage, Usage::BlendIndices | Usage::BlendWeight)
            && self.layout.stored().any(|other| other.semantic.usage == Usage::BlendIndices)
    }

    /// Plans the position and the normal, if the surface is an N-patch.
    fn n_patch(&mut self) -> Result<Curved<'a>, TessellateError> {
        let Surface::NPatch { position: position_degree, normal: normal_degree } = self.surface
        else {
            return Ok(Vec::new());
        };
        let find = |usage: Usage, what| {
            let element =
                self.layout.find(usage).filter(|element| element.method == Method::Default);
            element.ok_or(TessellateError::MissingElement { what, semantic: usage.into() })
        };
        let (position, normal) =
            (find(Usage::Position, "N-patches")?, find(Usage::Normal, "cubic N-patches"));
        let mut position_nets = self.nets(position.into(), position.ty.components().max(3));
        let positions = [0, 1, 2].map(|n| position_nets[n].0);
        let normal = match normal {
            Err(_) if position_degree == Degree::Linear => {
                return Ok(vec![(position, self.sums(position_nets))]);
            }
            normal => normal?,
        };

        // They are normalised in place, so another element at the same offset must not share them.
        let loaded = self.load(normal.into(), vec![0, 1, 2], normal.ty.components().max(3));
        let mut normal_nets: Vec<_> = loaded.iter().map(|&net| Net(net, [1, 1])).collect();
        let normals = [loaded[0], loaded[1], loaded[2]];
        self.stages.prepare.push(Prepare::UnitNormals(normals));
        if position_degree == Degree::Cubic {
            let into = self.raise(&mut position_nets, 3);
            self.stages.prepare.push(Prepare::Cubic { positions, normals, into });
        }
        if normal_degree == Degree::Quadratic {
            let into = self.raise(&mut normal_nets, 2);
            self.stages.prepare.push(Prepare::Quadratic { positions, normals, into });
        }
        let results = self.sums(normal_nets);
        self.stages.finish.push(Finish::Normalize([results[0], results[1], results[2]]));
        Ok(vec![(position, self.sums(position_nets)), (normal, results)])
    }

    /// Replaces the nets of x, y and z by empty triangles of `degree`.
    fn raise(&mut self, nets: &mut [Net], degree: usize) -> Cols {
        [0, 1, 2].map(|n| {
            nets[n] = Net(self.take(triangular(degree + 1)), [degree; 2]);
            nets[n].0
        })
    }

    fn load(&mut self, slot: Slot, places: Vec<usize>, components: usize) -> Vec<Col> {
        let nets: Vec<_> = (0..components).map(|_| self.take(places.len())).collect();
        self.stages.prepare.push(Prepare::Load { slot, places, nets: nets.clone() });
        nets
    }

    /// The Bézier nets of an element's first `components` components.
    fn nets(&mut self, slot: Slot, components: usize) -> Vec<Net> {
        let known =
            self.nets.iter().find(|(other, nets)| *other == slot && nets.len() >= components);
        if let Some((_, nets)) = known {
            return nets[..components].to_vec();
        }
        let places = (0..self.surface.span().control_points()).collect();
        let nets = self.load(slot, places, components);
        self.make_bezier(&nets);
        let nets: Vec<_> =
            nets.into_iter().map(|net| Net(net, [self.surface.degree(); 2])).collect();
        self.nets.push((slot, nets.clone()));
        nets
    }

    /// Turns each net of a spline's span into the Bézier net of the same surface.
    ///
    /// Rounding depends on whether rows or columns go first, and a neighbour's rows may be this
    /// patch's columns. So it is done both ways, and the mean is taken.
    fn make_bezier(&mut self, nets: &[Col]) {
        let Surface::Rect { basis, degree, .. } = self.surface else { return };
        let Some(stencils) = basis.to_bezier(degree) else { return };
        let side = degree.code() + 1;
        let points = side * side;
        let halfway = self.take(3 * points as usize);
        let ways = [halfway + points, halfway + 2 * points];
        for &net in nets {
            let passes = [
                (net, 1, halfway),
                (halfway, side, ways[0]),
                (net, side, halfway),
                (halfway, 1, ways[1]),
            ];
            for (from, step, into) in passes {
                for point in 0..points {
                    let along = point / step % side;
                    let (first, weights) = stencils[along as usize].clone();
                    let from = from + point - along * step + first * step;
                    self.stages.prepare.push(Prepare::Mix {
                        from,
                        step,
                        weights,
                        into: into + point,
                    });
                }
            }
            self.stages.prepare.extend((0..points).map(|point| Prepare::Mix {
                from: ways[0] + point,
                step: points,
                weights: vec![0.5; 2],
                into: net + point,
            }));
        }
    }

    /// The nets and the results of an element's derivative along u or v.
    fn tangent(&mut self, slot: Slot, axis: usize) -> ([Net; 3], Cols) {
        if let Some(&(_, nets, results)) =
            self.tangents.iter().find(|known| known.0 == (slot, axis))
        {
            return (nets, results);
        }
        let nets = self.nets(slot, 3);
        let nets = [0, 1, 2].map(|n| self.differentiate(nets[n].0, axis));
        let results = nets.map(|net| self.sum(net));
        self.tangents.push(((slot, axis), nets, results));
        (nets, results)
    }

    fn differentiate(&mut self, net: Col, axis: usize) -> Net {
        let degree = self.surface.degree();
        let (pairs, degrees): (Vec<[usize; 2]>, _) = if self.surface.is_rect() {
            let (side, step) = (degree + 1, [1, degree + 1][axis]);
            let starts = (0..side * side).filter(|point| point / step % side < degree);
            (
                starts.map(|point| [point, point + step]).collect(),
                [degree + axis - 1, degree - axis],
            )
        } else {
            // Each point has two below it: v leads to the first, and u from there to the second.
            let points = (0..degree).flat_map(|row| {
                (triangular(row)..triangular(row + 1)).map(move |point| (point, point + row + 1))
            });
            (
                points.map(|(point, below)| [[below, below + 1], [point, below]][axis]).collect(),
                [degree - 1; 2],
            )
        };
        let (first, scale) = (self.take(pairs.len()), (degree * self.surface.spans()[axis]) as f32);
        self.stages.prepare.extend((first..).zip(pairs).map(|(into, [from, to])| {
            Prepare::Difference { from: net + from as Col, to: net + to as Col, scale, into }
        }));
        Net(first, degrees)
    }

    fn interpolate(&mut self, slot: Slot, components: usize) -> Vec<Col> {
        let nets = self.nets(slot, components);
        self.sums(nets)
    }

    fn sums(&mut self, nets: Vec<Net>) -> Vec<Col> {
        nets.into_iter().map(|net| self.sum(net)).collect()
    }

    /// The column that will hold the value of `net` at each point.
    fn sum(&mut self, Net(net, [u, v]): Net) -> Col {
        let result = self.take(1);
        if self.surface.is_rect() {
            let rows = self.take(v + 1);
            for row in 0..=v as Col {
                Sum::add(&mut self.stages.sums.u, u, net + row * (u as Col + 1), rows + row);
            }
            Sum::add(&mut self.stages.sums.v, v, rows, result);
        } else {
            Sum::add(&mut self.stages.sums.triangles, u, net, result);
        }
        result
    }
}

impl Basis {
    /// Each Bézier point of a span as a mix of the span's own: the first that it uses, and the
    /// weights from there on. `None` if they are Bézier points already.
    fn to_bezier(self, degree: Degree) -> Option<Vec<(Col, Vec<f32>)>> {
        // The first half; the second is its mirror image.
        let half: &[&[i8]] = match (self, degree) {
            (Self::Bezier, _) | (_, Degree::Linear) => return None,
            (Self::CatmullRom, _) => &[&[0, 6, 0, 0], &[-1, 6, 1, 0]],
            (_, Degree::Quadratic) => &[&[1, 1, 0], &[0, 2, 0]],
            (_, Degree::Cubic) => &[&[1, 4, 1, 0], &[0, 4, 2, 0]],
            (_, Degree::Quartic) => &[&[1, 11, 11, 1, 0], &[0, 8, 14, 2, 0], &[0, 4, 16, 4, 0]],
            (_, Degree::Quintic) => {
                &[&[1, 26, 66, 26, 1, 0], &[0, 16, 66, 36, 2, 0], &[0, 8, 60, 48, 4, 0]]
            }
        };
        let last = degree.code() as usize;
        let stencil = |point: usize| {
            let mut parts = half[point.min(last - point)].to_vec();
            if point > last - point {
                parts.reverse();
            }
            let whole = f32::from(parts.iter().sum::<i8>());
            let first = parts.iter().take_while(|&&part| part == 0).count() as Col;
            (
                first,
                parts
                    .into_iter()
                    .filter(|&part| part != 0)
                    .map(|part| f32::from(part) / whole)
                    .collect(),
            )
        };
        Some((0..=last).map(stencil).collect())
    }
}

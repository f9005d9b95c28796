//! From control vertices to Bézier nets, with one piece in each lane.
//!
//! A net is one component of an element: consecutive columns, one for each control point.

use fearless_simd::prelude::*;
use fearless_simd::u32x4;
use fearless_simd_macros::simd;

use super::lanes::write;
use super::vector::{Cols, Vector, divide_or_zero};
use crate::codec::number::decode;
use crate::codec::plan::{FILL, Slot};
use crate::codec::{Rounding, Stream};
use crate::layout::{Format, Number};
use crate::tile::{Col, Tile, array, from_blocks, transpose, unrolled};

/// One pass over a tile of pieces.
#[derive(Clone, Debug)]
pub(super) enum Prepare {
    /// Decodes an element of the control vertices at `places`, into a net for each component.
    Load { slot: Slot, places: Vec<usize>, nets: Vec<Col> },
    /// A weighted sum of every `step`th column. Reversing the columns and the weights gives the
    /// same bits.
    Mix { from: Col, step: Col, weights: Vec<f32>, into: Col },
    /// `(to − from) × scale`. Derivatives are sums of these, so that they vanish exactly where
    /// control points coincide, and lose nothing to a distant origin.
    Difference { from: Col, to: Col, scale: f32, into: Col },
    /// Makes the three normals of an N-patch unit vectors.
    UnitNormals(Cols),
    /// The cubic position net of an N-patch.
    Cubic { positions: Cols, normals: Cols, into: Cols },
    /// The quadratic normal net of an N-patch.
    Quadratic { positions: Cols, normals: Cols, into: Cols },
}

/// Runs `steps` on the pieces of `tile`, whose control vertices are `controls`, `each` to a piece.
#[simd]
pub(super) fn prepare<S: Simd>(
    simd: S,
    steps: &[Prepare],
    inputs: &[Stream<'_>],
    (controls, each): (&[u32], usize),
    tile: &mut Tile<'_>,
) {
    let tile = &mut Tile { columns: &mut *tile.columns, len: tile.len };
    for step in steps {
        match *step {
            Prepare::Load { slot, ref places, ref nets } => {
                let Stream { data, stride } = inputs[slot.place.stream as usize];
                let element = Stream { data: &data[slot.place.offset as usize..], stride };
                let (format, controls) = (slot.format, (controls, each));
                match format.size() / 4 {
                    1 => load::<S, 1>(simd, tile, (element, format), controls, places, nets),
                    2 => load::<S, 2>(simd, tile, (element, format), controls, places, nets),
                    3 => load::<S, 3>(simd, tile, (element, format), controls, places, nets),
                    _ => load::<S, 4>(simd, tile, (element, format), controls, places, nets),
                }
            }
            Prepare::Mix { from, step, ref weights, into } => {
                mix(simd, tile, (from, step), weights, into);
            }
            Prepare::Difference { from, to, scale, into } => {
                for group in tile.groups::<S>() {
                    let difference = tile.floats(simd, to, group) - tile.floats(simd, from, group);
                    tile.set_floats::<S>(into, group, difference * scale);
                }
            }
            Prepare::UnitNormals(normals) => {
                for row in rows::<S>(tile) {
                    for point in 0..3 {
                        let normal = Vector::read(simd, tile.columns, at(normals, point), row);
                        normal.normalize(simd).write(tile.columns, at(normals, point), row);
                    }
                }
            }
            Prepare::Cubic { positions, normals, into } => {
                cubic(simd, tile, positions, normals, into);
            }
            Prepare::Quadratic { positions, normals, into } => {
                quadratic(simd, tile, positions, normals, into);
            }
        }
    }
}

#[simd]
fn load<S: Simd, const WORDS: usize>(
    simd: S,
    tile: &mut Tile<'_>,
    (element, format): (Stream<'_>, Format),
    (controls, each): (&[u32], usize),
    places: &[usize],
    nets: &[Col],
) {
    let (mut tile, is_plain) =
        (tile.borrow(), format.number() == Number::Float && nets.len() == WORDS);
    for (point, &place) in (0..).zip(places) {
        for group in tile.groups::<S>() {
            let words = gather::<S, WORDS>(
                simd,
                element,
                (&controls[group * S::u32s::LEN * each + place..], each),
            );
            unrolled(
                4,
                #[inline(always)]
                |component| {
                    let Some(net) = nets.get(component) else { return };
                    let value = if is_plain {
                        words[component].bitcast()
                    } else if let Some(field) = format.field(component) {
                        decode(simd, field, Rounding::Nearest, words[usize::from(field.word)])
                    } else {
                        S::f32s::splat(simd, FILL[component])
                    };
                    // This turns −0 into 0, so that terms of weight 0 cannot sign a sum.
                    tile.set_floats::<S>(net + point, group, value + 0.0);
                },
            );
        }
    }
}

/// The first `WORDS` words of an element, for the vertex at the start of each run of `each`.
#[inline(always)]
fn gather<S: Simd, const WORDS: usize>(
    simd: S,
    element: Stream<'_>,
    (vertices, each): (&[u32], usize),
) -> [S::u32s; 4] {
    let rows = array(
        #[inline(always)]
        |j| {
            from_blocks(
                simd,
                #[inline(always)]
                |b| {
                    // Any vertex will do for the lanes past the last piece.
                    let vertex = vertices[((4 * b + j) * each).min(vertices.len() - 1)];
                    let (mut block, at) = ([0_u32; 4], vertex as usize * element.stride);
                    bytemuck::bytes_of_mut(&mut block)[..4 * WORDS]
                        .copy_from_slice(&element.data[at..at + 4 * WORDS]);
                    u32x4::simd_from(simd, block)
                },
            )
        },
    );
    transpose(simd, rows)
}

#[inline(always)]
fn mix<S: Simd>(
    simd: S,
    tile: &mut Tile<'_>,
    (from, step): (Col, Col),
    weights: &[f32],
    into: Col,
) {
    for group in tile.groups::<S>() {
        let mut sum = S::f32s::splat(simd, 0.0);
        for (near, far) in (0..weights.len().div_ceil(2)).zip((0..weights.len()).rev()) {
            let a = tile.floats(simd, from + near as Col * step, group) * weights[near];
            let b = tile.floats(simd, from + far as Col * step, group) * weights[far];
            sum += if near == far { a } else { a + b };
        }
        tile.set_floats::<S>(into, group, sum);
    }
}

/// The position and the unit normal at a corner of an N-patch.
type Corner<S> = (Vector<S>, Vector<S>);

#[simd]
fn cubic<S: Simd>(simd: S, tile: &mut Tile<'_>, positions: Cols, normals: Cols, into: Cols) {
    let (third, half) = (S::f32s::splat(simd, 1.0 / 3.0), S::f32s::splat(simd, 0.5));
    for row in rows::<S>(tile) {
        let [a, b, c] = corners(simd, tile, [positions, normals], row);
        let [ab, ac, ba] = [towards(a, b, third), towards(a, c, third), towards(b, a, third)];
        let [bc, ca, cb] = [towards(b, c, third), towards(c, a, third), towards(c, b, third)];
        let rim = (ab + ac + ba + bc + ca + cb) * (third * half);
        let centre = rim + (rim - (a.0 + b.0 + c.0) * third) * half;
        put(tile, into, row, &[a.0, ab, ac, ba, centre, ca]);
        put(tile, at(into, 6), row, &[b.0, bc, cb, c.0]);
    }
}

/// The point that is `share` of the way to another corner, moved into the first one's tangent plane.
#[inline(always)]
fn towards<S: Simd>((from, normal): Corner<S>, (to, _): Corner<S>, share: S::f32s) -> Vector<S> {
    let along = to - from;
    from + (along - normal * along.dot(normal)) * share
}

#[simd]
fn quadratic<S: Simd>(simd: S, tile: &mut Tile<'_>, positions: Cols, normals: Cols, into: Cols) {
    for row in rows::<S>(tile) {
        let [a, b, c] = corners(simd, tile, [positions, normals], row);
        let [ab, ac, bc] = [between(simd, a, b), between(simd, a, c), between(simd, b, c)];
        put(tile, into, row, &[a.1, ab, ac, b.1, bc, c.1]);
    }
}

/// The mean normal of an edge, mirrored in the plane that bisects it. It is halved because the
/// published formula lacks the factor 2 that a Bézier triangle gives it.
#[inline(always)]
fn between<S: Simd>(simd: S, from: Corner<S>, to: Corner<S>) -> Vector<S> {
    let (along, mean) = (to.0 - from.0, from.1 + to.1);
    let twice = divide_or_zero(simd, along.dot(mean) * 2.0, along.dot(along));
    (mean - along * twice).normalize(simd) * S::f32s::splat(simd, 0.5)
}

#[inline(always)]
fn corners<S: Simd>(
    simd: S,
    tile: &Tile<'_>,
    [positions, normals]: [Cols; 2],
    row: usize,
) -> [Corner<S>; 3] {
    array(
        #[inline(always)]
        |point| {
            let point = point as Col;
            (
                Vector::read(simd, tile.columns, at(positions, point), row),
                Vector::read(simd, tile.columns, at(normals, point), row),
            )
        },
    )
}

/// Writes consecutive control points of the nets of x, y and z.
#[inline(always)]
fn put<S: Simd, const N: usize>(
    tile: &mut Tile<'_>,
    nets: Cols,
    row: usize,
    points: &[Vector<S>; N],
) {
    unrolled(
        3,
        #[inline(always)]
        |axis| {
            let net = &mut tile.columns[nets[axis] as usize..][..N];
            unrolled(
                N,
                #[inline(always)]
                |n| write::<S>(net, n as Col, row, points[n].0[axis]),
            );
        },
    );
}

/// The columns of one control point of the nets of x, y and z.
#[inline(always)]
fn at([x, y, z]: Cols, point: Col) -> Cols {
    [x + point, y + point, z + point]
}

#[inline(always)]
fn rows<S: Simd>(tile: &Tile<'_>) -> impl Iterator<Item = usize> + use<S> {
    tile.groups::<S>().map(|group| group * S::f32s::LEN)
}

//! The samples that a primitive covers.
//!
//! Sample `(x, y)` lies at `(x + ½, y + ½)`. A triangle is the meeting of three half planes even
//! when it passes behind the camera, so none is ever clipped (Olano and Greer, 1997).

use std::ops::Range;

use glam::{DVec2, DVec3, DVec4, Vec3, Vec4, Vec4Swizzles, dvec2, dvec3};

use super::stage::Stage;
use super::{BackFaces, GRID};
use crate::scene::Handedness;

/// Half the width of a line, in samples.
const LINE: f64 = 0.65 * GRID as f64;

/// How much of its nearness a line or a point gains, to show on a surface that it lies in.
const LIFT: f64 = 1e-4;

/// The functions of the picture that weigh a primitive's corners.
#[derive(Clone, Copy)]
pub(super) struct Planes {
    /// Each is `a x + b y + c`, and is 1 at its own corner and 0 at the others.
    pub(super) weights: [DVec3; 3],
    rhw: DVec3,
    pub(super) is_back: bool,
}

impl Planes {
    /// The planes of a primitive with one, two or three `corners`.
    pub(super) fn new(points: [Vec4; 3], corners: usize, handedness: Handedness) -> Self {
        let rhw = DVec3::from(points.map(|point| f64::from(point.w)));
        if corners == 3 {
            let (edges, area) = edges(points);
            let is_back = is_back(points, area, handedness);
            return Self { weights: edges.map(|edge| edge * area.recip()), rhw, is_back };
        }
        let along = along(points[0].xy().as_dvec2(), points[1].xy().as_dvec2());
        Self { weights: [DVec3::Z - along, along, DVec3::ZERO], rhw, is_back: false }
    }

    /// The weights at a place in the picture, corrected for perspective.
    #[inline]
    pub(super) fn at(&self, place: DVec2) -> Vec3 {
        let weights =
            DVec3::from(self.weights.map(|plane| plane.dot(place.extend(1.0)))) * self.rhw;
        (weights * weights.element_sum().recip()).as_vec3()
    }
}

/// The edge opposite each corner, and twice the area, which is positive for a clockwise triangle.
///
/// A product of two floats is exact in a double, so neighbours get the same edge with its sign
/// changed, and no sample falls between them.
#[inline]
fn edges(points: [Vec4; 3]) -> ([DVec3; 3], f64) {
    let [a, b, c] = points.map(|point| point.xy().as_dvec2());
    let edge = |p: DVec2, q: DVec2| dvec3(p.y - q.y, q.x - p.x, p.perp_dot(q));
    ([edge(b, c), edge(c, a), edge(a, b)], (b - a).perp_dot(c - a))
}

/// Each corner behind the camera turns the projected triangle over.
#[inline]
fn is_back(points: [Vec4; 3], area: f64, handedness: Handedness) -> bool {
    let is_clockwise = points.iter().fold(area > 0.0, |is, point| is != (point.w < 0.0));
    is_clockwise != (handedness == Handedness::Left)
}

/// The plane that rises from 0 at `from` to 1 at `to`, or stays 0 if they are one place.
fn along(from: DVec2, to: DVec2) -> DVec3 {
    let slope = (to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    slope.extend(-slope.dot(from))
}

/// Roughly where a primitive is, which is quicker to find than its [`Shape`].
pub(super) struct Extent {
    pub(super) rows: Range<u32>,
    /// No fewer than the samples that it covers.
    pub(super) area: f64,
}

impl Extent {
    /// `None` if the primitive covers no sample, or is culled.
    #[inline]
    pub(super) fn new(points: [Vec4; 3], corners: usize, stage: &Stage) -> Option<Self> {
        let [a, b, c] = points;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if !(a * 0.0 + b * 0.0 + c * 0.0).is_finite() || high.w <= 0.0 {
            return None;
        }
        let screen = dvec2(stage.size.width.into(), stage.size.height.into()) * GRID as f64;
        let margin = [stage.point_size / 2.0, 2.0 * LINE, 0.0][corners - 1];
        let (low, high) = match low.w > 0.0 {
            true => (low.xy().as_dvec2() - margin, high.xy().as_dvec2() + margin),
            false => (DVec2::ZERO, screen),
        };
        let (columns, rows) = (samples(low.x, high.x, screen.x), samples(low.y, high.y, screen.y));
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        let (width, height) = (columns.len() as f64, rows.len() as f64);
        if corners < 3 {
            return Some(Self { rows, area: 2.0 * margin * width.max(height) });
        }
        let area = edges(points).1;
        let culls = stage.options.back_faces == BackFaces::Cull;
        if area == 0.0 || culls && is_back(points, area, stage.handedness) {
            return None;
        }
        let area = match points.iter().all(|point| point.w > 0.0) {
            true => (area.abs() / 2.0).min(width * height),
            false => Shape::new(points, corners, stage).area(screen),
        };
        Some(Self { rows, area })
    }
}

/// The samples, of `count` in a row, that lie after `from` and no later than `to`.
#[inline]
fn samples(from: f64, to: f64, count: f64) -> Range<u32> {
    let next = |at: f64| (at + 0.5).min(count) as u32;
    next(from)..next(to)
}

/// A convex part of the picture, and how near it is.
pub(super) struct Shape {
    /// The sides, as `x = slope × y + intercept`.
    lefts: [DVec2; 3],
    rights: [DVec2; 3],
    top: f64,
    bottom: f64,
    /// The nearness, as `a x + b y + c`.
    pub(super) nearness: DVec3,
}

impl Shape {
    const ALL: Self = Self {
        lefts: [dvec2(0.0, f64::MIN); 3],
        rights: [dvec2(0.0, f64::MAX); 3],
        top: f64::MIN,
        bottom: f64::MAX,
        nearness: DVec3::ZERO,
    };

    /// The shape of a primitive that has an [`Extent`].
    #[inline]
    pub(super) fn new(points: [Vec4; 3], corners: usize, stage: &Stage) -> Self {
        match corners {
            3 => Self::triangle(points),
            2 => Self::line(points[0].as_dvec4(), points[1].as_dvec4(), LINE),
            _ => Self::line(points[0].as_dvec4(), points[0].as_dvec4(), stage.point_size / 2.0),
        }
    }

    #[inline]
    fn triangle(points: [Vec4; 3]) -> Self {
        let (edges, area) = edges(points);
        let inside =
            |n: usize| if (area < 0.0) == (points[n].w < 0.0) { edges[n] } else { -edges[n] };
        let mut this = Self::between([0, 1, 2].map(inside));
        // From differences, so that a flat layer is exactly as near as the one drawn before it.
        let [a, b, c] = points.map(|point| f64::from(point.z));
        this.nearness = (edges[1] * (b - a) + edges[2] * (c - a)) * area.recip() + DVec3::Z * a;
        if points.iter().all(|point| point.w > 0.0) {
            let [a, b, c] = points.map(|point| f64::from(point.y));
            (this.top, this.bottom) = (a.min(b).min(c), a.max(b).max(c));
        }
        this
    }

    /// A rectangle that reaches `margin` beyond the line each way.
    fn line(from: DVec4, to: DVec4, margin: f64) -> Self {
        let (from, to) = if from.w > 0.0 { (from, to) } else { (to, from) };
        // A line that passes behind the camera runs off the picture away from its other end.
        let to = if to.w > 0.0 { to } else { from + (from - to) * 1e6 };
        let (start, end) = (from.xy(), to.xy());
        let forwards = (end - start).normalize_or(DVec2::X);
        let side = |inwards: DVec2, through: DVec2| inwards.extend(margin - inwards.dot(through));
        let mut this = Self::between([
            side(forwards.perp(), start),
            side(-forwards.perp(), start),
            side(forwards, start),
            side(-forwards, end),
        ]);
        this.top = this.top.max(start.y.min(end.y) - 2.0 * margin);
        this.bottom = this.bottom.min(start.y.max(end.y) + 2.0 * margin);
        this.nearness =
            along(start, end) * (to.z - from.z) + DVec3::Z * (from.z + LIFT * from.z.abs());
        this
    }

    /// Where every one of `planes` is positive. No more than three may face one way.
    #[inline]
    fn between<const N: usize>(planes: [DVec3; N]) -> Self {
        let mut this = Self::ALL;
        let (mut lefts, mut rights) = (0, 0);
        for DVec3 { x: a, y: b, z: c } in planes {
            let side = dvec2(b, c) * -a.recip();
            if a > 0.0 {
                (this.lefts[lefts], lefts) = (side, lefts + 1);
            } else if a < 0.0 {
                (this.rights[rights], rights) = (side, rights + 1);
            } else if b > 0.0 {
                this.top = this.top.max(-c / b);
            } else {
                this.bottom = this.bottom.min(-c / b);
            }
        }
        this
    }

    /// Those of `rows` that the shape reaches.
    #[inline]
    pub(super) fn rows(&self, rows: Range<u32>) -> Range<u32> {
        let own = samples(self.top, self.bottom, rows.end.into());
        own.start.max(rows.start)..own.end
    }

    /// The samples covered in a row of `width`. It may end before it starts.
    #[inline]
    pub(super) fn span(&self, row: u32, width: u32) -> Range<u32> {
        let at = |side: DVec2| side.x * (f64::from(row) + 0.5) + side.y;
        let ([a, b, c], [d, e, f]) = (self.lefts.map(at), self.rights.map(at));
        let (most, least) =
            (|a: f64, b| if a > b { a } else { b }, |a: f64, b| if a < b { a } else { b });
        samples(most(most(a, b), c), least(least(d, e), f), width.into())
    }

    /// The samples covered, as a few rows suggest.
    fn area(&self, screen: DVec2) -> f64 {
        const PROBES: u32 = 8;
        let rows = self.rows(0..screen.y as u32);
        let step = (rows.len() as u32).div_ceil(PROBES).max(1);
        let probes = rows.clone().step_by(step as usize).chain(rows.last());
        probes.map(|row| self.span(row, screen.x as u32).len() as f64).sum::<f64>()
            * f64::from(step)
    }
}

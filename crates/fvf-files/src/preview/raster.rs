//! Finding the nearest primitive at each sample of a band.

use glam::dvec2;

use super::GRID;
use super::shade::blend;
use super::shape::{Planes, Shape};
use super::stage::{Draw, Stage};

/// The rows of pixels in a band. Their samples stay in the second cache.
pub(super) const BAND: usize = 4;

/// What a sample holds where no primitive covers it.
pub(super) const NOTHING: u32 = u32::MAX;

/// The order in which a material takes a pixel's samples as it grows more opaque.
const STIPPLE: [[u8; GRID]; GRID] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// The samples of one band, row by row.
#[derive(Default)]
pub(super) struct Samples {
    nearness: Vec<f32>,
    pub(super) primitives: Vec<u32>,
}

impl Samples {
    /// Clears the samples and draws `primitives`. Of two that are equally near, the later shows.
    pub(super) fn draw(&mut self, stage: &Stage, band: usize, primitives: &[u32]) {
        let (width, height) = (stage.size.width * GRID as u32, (BAND * GRID) as u32);
        self.nearness.clear();
        self.nearness.resize((width * height) as usize, f32::NEG_INFINITY);
        self.primitives.clear();
        self.primitives.resize((width * height) as usize, NOTHING);

        let (top, mut recent) = (band as u32 * height, None);
        for &primitive in primitives {
            let draw = stage.draw_of(primitive, &mut recent);
            let corners = draw.corners(primitive);
            let shape = Shape::new(corners.1, draw.list.corners, stage);
            let holes = holes(stage, draw, corners);
            for row in shape.rows(top..top + height) {
                let span = shape.span(row, width);
                if span.is_empty() {
                    continue;
                }
                let place = dvec2(span.start.into(), row.into()) + 0.5;
                let first = shape.nearness.dot(place.extend(1.0)) as f32;
                let nearness = |step: i32| first + step as f32 * shape.nearness.x as f32;

                let start = ((row - top) * width + span.start) as usize;
                let range = start..start + span.len();
                let samples =
                    self.nearness[range.clone()].iter_mut().zip(&mut self.primitives[range]);
                let steps = samples.enumerate().map(|(step, sample)| (step as i32, sample));
                let Some(is_hole) = &holes else {
                    // With no branch in it, this loop is compiled to vector instructions.
                    for (step, (nearest, shown)) in steps {
                        let is_nearer = nearness(step) >= *nearest;
                        *nearest = if is_nearer { nearness(step) } else { *nearest };
                        *shown = if is_nearer { primitive } else { *shown };
                    }
                    continue;
                };
                for (step, (nearest, shown)) in steps {
                    if nearness(step) >= *nearest && !is_hole(span.start + step as u32, row) {
                        (*nearest, *shown) = (nearness(step), primitive);
                    }
                }
            }
        }
    }

    /// How near the primitive at a sample is.
    pub(super) fn nearness(&self, sample: usize) -> f32 {
        self.nearness[sample]
    }
}

/// Which samples a primitive leaves open, if it may leave any. A clear material takes some of each
/// pixel's samples, which blends it without sorting.
#[inline]
fn holes(
    stage: &Stage,
    draw: &Draw,
    (vertices, points): ([usize; 3], [glam::Vec4; 3]),
) -> Option<impl Fn(u32, u32) -> bool> {
    let taken = draw.paint.opacity * (GRID * GRID) as f32 - 0.5;
    let cut_out = draw.cut_out().map(|texture| (texture, Planes::new(points, 3, stage.handedness)));
    (draw.paint.opacity < 1.0 || cut_out.is_some()).then_some(move |x: u32, y: u32| {
        f32::from(STIPPLE[y as usize % GRID][x as usize % GRID]) > taken
            || cut_out.is_some_and(|(texture, planes)| {
                let weights = planes.at(dvec2(x.into(), y.into()) + 0.5);
                let uv = blend(&draw.geometry.texcoords, vertices, weights);
                uv.is_some_and(|uv| uv.is_finite() && !texture.is_solid(uv))
            })
    })
}

//! From samples to pixels.
//!
//! Colours are blended as they are stored, as Direct3D 9 does by default. Only light is summed
//! linearly, and a square root brings it to the same scale.

use std::ops::{Add, Mul};

use glam::{DVec2, Mat3, Vec3, Vec4, dvec2, vec3};

use super::findings::UNIT;
use super::raster::{BAND, NOTHING, Samples};
use super::shape::Planes;
use super::stage::{Draw, Stage};
use super::{BackFaces, GRID, View};

/// Lamps that turn with the camera, as directions to the right, up and back, with their colours.
const KEY: (Vec3, Vec3) = (vec3(-0.48, 0.64, 0.6), vec3(0.84, 0.79, 0.70));
const FILL: (Vec3, Vec3) = (vec3(0.8, 0.0, 0.6), vec3(0.13, 0.16, 0.21));
const RIM: (Vec3, Vec3) = (vec3(0.6, 0.48, -0.64), vec3(0.30, 0.34, 0.42));
/// Halfway between the key lamp and the camera.
const HIGHLIGHT: Vec3 = vec3(-0.268_328, 0.357_771, 0.894_427);
const GROUND: Vec3 = vec3(0.045, 0.04, 0.04);
const SKY: Vec3 = vec3(0.10, 0.115, 0.14);

const BACK: Vec3 = vec3(0.9, 0.13, 0.16);
const STRIPE: Vec3 = vec3(1.0, 0.82, 0.1);
const NOT_A_NUMBER: Vec3 = vec3(1.0, 0.0, 1.0);
const WIRE: Vec3 = vec3(0.05, 0.12, 0.24);

/// How many samples show something, and how many of those a back face.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) covered: u64,
    pub(super) back: u64,
}

impl Counts {
    pub(super) fn add(self, other: Self) -> Self {
        Self { covered: self.covered + other.covered, back: self.back + other.back }
    }
}

/// Fills the `pixels` of band number `band`. A primitive is shaded once in each pixel that shows
/// it, at the middle of its samples there.
pub(super) fn band(
    stage: &Stage,
    samples: &Samples,
    band: usize,
    pixels: &mut [[u8; 4]],
) -> Counts {
    let width = stage.size.width as usize;
    let background = Vec4::from(stage.options.background.map(f32::from)) / 255.0;
    let background = background.truncate().extend(1.0) * background.w;
    let rotation = stage.projection.rotation();
    let (mut counts, mut recent, mut surface) = (Counts::default(), None, None::<Surface>);

    for (index, pixel) in pixels.iter_mut().enumerate() {
        let (x, y) = (index % width * GRID, index / width * GRID);
        let sample = |n: usize| (y + n / GRID) * width * GRID + x + n % GRID;
        let rows: [[u32; GRID]; GRID] = std::array::from_fn(|row| {
            *samples.primitives[sample(row * GRID)..].first_chunk().expect("a whole pixel")
        });
        let shown = rows.as_flattened();
        let mask_of =
            |primitive| (0..shown.len()).map(move |n| u16::from(shown[n] == primitive) << n);
        let empty: u16 = mask_of(NOTHING).sum();
        if empty == u16::MAX {
            *pixel = stage.options.background;
            continue;
        }

        let corner = dvec2(x as f64, (y + band * BAND * GRID) as f64);
        let mut sum = background * empty.count_ones() as f32;
        let mut left = !empty;
        while left != 0 {
            let first = left.trailing_zeros() as usize;
            let (primitive, mask) = (shown[first], mask_of(shown[first]).sum::<u16>());
            left &= !mask;
            surface.take_if(|surface| surface.primitive != primitive);
            let surface = surface.get_or_insert_with(|| {
                Surface::new(stage, stage.draw_of(primitive, &mut recent).clone(), primitive)
            });
            let fragment = Fragment { corner, mask, nearness: samples.nearness(sample(first)) };
            sum += surface.color(&fragment, &rotation).extend(1.0) * mask.count_ones() as f32;
            counts.covered += u64::from(mask.count_ones());
            counts.back += u64::from(mask.count_ones()) * u64::from(surface.planes.is_back);
        }
        let straight = (sum.truncate() / sum.w).extend(sum.w / shown.len() as f32);
        *pixel = (straight * 255.0 + 0.5).to_array().map(|channel| channel as u8);
    }
    counts
}

/// The weighted sum of three of `values`, unless there are none.
#[inline]
pub(super) fn blend<T>(values: &[T], vertices: [usize; 3], weights: Vec3) -> Option<T>
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    let term = |corner: usize| values[vertices[corner]] * weights[corner];
    (!values.is_empty()).then(|| term(0) + term(1) + term(2))
}

/// The samples of one pixel that show one primitive.
struct Fragment {
    corner: DVec2,
    /// A bit for each sample, row by row.
    mask: u16,
    nearness: f32,
}

impl Fragment {
    fn places(&self) -> impl Iterator<Item = DVec2> {
        let own = (0..GRID * GRID).filter(|n| self.mask >> n & 1 == 1);
        own.map(|n| self.corner + dvec2((n % GRID) as f64, (n / GRID) as f64) + 0.5)
    }

    fn middle(&self) -> DVec2 {
        // Each pair of masks picks the samples whose column, or row, has bit 0 and bit 1 set.
        let count = |samples: u16| f64::from((self.mask & samples).count_ones());
        let sum = |ones, twos| count(ones) + 2.0 * count(twos);
        self.corner + dvec2(sum(0xaaaa, 0xcccc), sum(0xf0f0, 0xff00)) / count(u16::MAX) + 0.5
    }
}

/// One primitive, ready to shade.
struct Surface<'a> {
    stage: &'a Stage<'a>,
    draw: Draw<'a>,
    primitive: u32,
    vertices: [usize; 3],
    points: [Vec4; 3],
    planes: Planes,
}

impl<'a> Surface<'a> {
    fn new(stage: &'a Stage, draw: Draw<'a>, primitive: u32) -> Self {
        let (vertices, points) = draw.corners(primitive);
        let planes = Planes::new(points, draw.list.corners, stage.handedness);
        Self { stage, draw, primitive, vertices, points, planes }
    }

    fn color(&self, fragment: &Fragment, rotation: &Mat3) -> Vec3 {
        let (Draw { geometry, object, paint, .. }, options) = (&self.draw, self.stage.options);
        let place = fragment.middle();
        let weights = self.planes.at(place);
        let is_triangle = self.draw.list.corners == 3;
        let is_turned = self.planes.is_back;

        let stored = blend(&object.normals, self.vertices, weights).map(Vec3::normalize_or_zero);
        let length = blend(&geometry.lengths, self.vertices, weights).unwrap_or(1.0);
        // In view space. The back of a triangle is lit as a front would be.
        let normal = match stored.filter(|_| options.view != View::Wireframe) {
            Some(normal) => Some(*rotation * normal * if is_turned { -1.0 } else { 1.0 }),
            None => (is_triangle && !geometry.is_pretransformed())
                .then(|| self.stage.projection.facing(self.points)),
        };
        let light = match normal {
            _ if geometry.is_pretransformed() => Vec3::ONE,
            Some(normal) if is_triangle => light(normal * length.min(4.0)),
            // A point or a line is seen from every side.
            Some(normal) => light(normal * normal.z.signum()),
            None => Vec3::splat(
                0.75 + 0.3 * self.stage.projection.depth(fragment.nearness).clamp(-1.0, 0.8),
            ),
        };
        let highlight = normal.map_or(0.0, |normal| highlight(normal, paint.power));

        let color = match options.view {
            View::Shaded if geometry.is_pretransformed() => {
                let specular = blend(&geometry.speculars, self.vertices, weights);
                self.tint(weights) * self.texel(place, weights) + specular.unwrap_or_default()
            }
            View::Shaded => {
                let lit = (paint.diffuse * self.tint(weights) * light * 0.92).max(paint.emissive);
                lit * self.texel(place, weights) + paint.specular * highlight
            }
            View::Wireframe if is_triangle => (0.45 + 0.5 * light).lerp(WIRE, self.wire(fragment)),
            View::Wireframe => light,
            View::Normals => {
                let flat = normal.map(|n| rotation.transpose() * if is_turned { -n } else { n });
                stored.or(flat).unwrap_or_default() * 0.5 + 0.5
            }
            View::Uv => self.texel(place, weights) * (0.35 + 0.65 * light),
        };
        self.marked(color, light, place)
    }

    /// `color` with the marks of whatever is wrong.
    fn marked(&self, color: Vec3, light: Vec3, place: DVec2) -> Vec3 {
        let mut color =
            if color.is_nan() { NOT_A_NUMBER } else { color.clamp(Vec3::ZERO, Vec3::ONE) };
        if self.planes.is_back && self.stage.options.back_faces == BackFaces::Mark {
            color = color.lerp(BACK * (0.3 + 0.7 * light.min(Vec3::ONE)), 0.75);
        }
        let lengths = self.vertices.iter().filter_map(|&v| self.draw.geometry.lengths.get(v));
        let is_stripe = || (place / GRID as f64).as_uvec2().element_sum() % 10 < 3;
        if lengths.clone().any(|length| !UNIT.contains(length)) && is_stripe() {
            color = color.lerp(STRIPE, 0.8);
        }
        color
    }

    fn tint(&self, weights: Vec3) -> Vec3 {
        blend(&self.draw.geometry.colors, self.vertices, weights).unwrap_or(Vec3::ONE)
    }

    /// White with no texture, and NaN with bad coordinates whether or not there is one.
    fn texel(&self, place: DVec2, weights: Vec3) -> Vec3 {
        let uv_of = |weights| blend(&self.draw.geometry.texcoords, self.vertices, weights);
        match (uv_of(weights), self.draw.texture()) {
            (Some(uv), _) if !uv.is_finite() => Vec3::NAN,
            (Some(uv), Some(texture)) => {
                let step =
                    |axis| uv_of(self.planes.at(place + axis * GRID as f64)).unwrap_or(uv) - uv;
                texture.sample(uv, DVec2::AXES.map(step)).truncate()
            }
            _ => Vec3::ONE,
        }
    }

    /// The share of a fragment that an edge covers. Edges thin as triangles shrink, so that a
    /// dense mesh does not turn solid.
    fn wire(&self, fragment: &Fragment) -> f32 {
        let heights = self.planes.weights.map(|plane| plane.truncate().length().recip());
        let width = (heights.into_iter().fold(f64::MAX, f64::min) / 16.0).clamp(0.3, 2.2);
        let cover = |place: DVec2| {
            let distance =
                |n: usize| self.planes.weights[n].dot(place.extend(1.0)).abs() * heights[n];
            (width + 0.5 - distance(0).min(distance(1)).min(distance(2))).clamp(0.0, 1.0) as f32
        };
        fragment.places().map(cover).sum::<f32>() / fragment.mask.count_ones() as f32
    }
}

/// The light on a matt surface. As in Direct3D, a normal of the wrong length dims or dazzles.
fn light(normal: Vec3) -> Vec3 {
    let lamp = |(direction, color): (Vec3, Vec3)| color * normal.dot(direction).max(0.0);
    let ambient = GROUND.lerp(SKY, 0.5 + 0.5 * normal.y.clamp(-1.0, 1.0));
    (ambient + lamp(KEY) + lamp(FILL) + lamp(RIM)).map(f32::sqrt)
}

/// Schlick's stand-in for a power, which needs no maths library and so is the same everywhere.
fn highlight(normal: Vec3, power: f32) -> f32 {
    let cosine = normal.dot(HIGHLIGHT).clamp(0.0, 1.0);
    let half = cosine / (cosine + (power.min(1e3) / 2.0) * (1.0 - cosine));
    0.4 * half * half
}

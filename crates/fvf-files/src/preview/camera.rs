//! From the scene's space to the picture.

use glam::{DMat3, DVec2, DVec3, Mat3, Vec3, Vec3Swizzles, Vec4, dvec2, dvec3, vec4};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::{GRID, Size};
use crate::raw::Word;
use crate::scene::Handedness;

/// The share of the picture's width or height that a framed model fills.
const FILL: f64 = 0.9;

/// What a pre-transformed depth is multiplied by, so that it is nearer than all of the world.
const OVERLAY: f32 = (1_u64 << 60) as f32;

/// Where a model is seen from. Points are in the scene's own coordinates, and angles in degrees.
///
/// At no yaw and no pitch the camera is Direct3D's usual one: it looks along +z, with x to the
/// right and y up. The default turns to show three sides, and fits the model to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// How far the camera has moved round the model, to its own right.
    pub yaw: f32,
    /// How far it has risen: 90 looks straight down.
    pub pitch: f32,
    /// The magnification.
    pub zoom: f32,
    /// The vertical field of view, or 0 for parallel lines to stay parallel.
    pub fov: f32,
    /// The axis that points up.
    pub up: Up,
    /// The camera's place, instead of yaw and pitch. With it, nothing is fitted.
    pub eye: Option<Vec3>,
    /// The point at the centre of the picture, instead of the model's middle.
    pub target: Option<Vec3>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 30.0, pitch: 20.0, zoom: 1.0, fov: 30.0, up: Up::Y, eye: None, target: None }
    }
}

/// The axis that points up in a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// As in Direct3D and glTF.
    #[default]
    Y,
    /// As in 3ds Max and Blender.
    Z,
}

impl Word for Up {
    const WORDS: &[(&str, Self)] = &[("y", Self::Y), ("z", Self::Z)];
}

impl Camera {
    /// The directions that are right, up and backwards for a camera that looks at `target`.
    fn axes(&self, target: DVec3, handedness: Handedness) -> DMat3 {
        let mirror = |axis| handedness.vector(axis).as_dvec3();
        let front = match self.up {
            Up::Y => DMat3::from_cols(DVec3::X, DVec3::Y, mirror(Vec3::Z)),
            Up::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::new(0.0, -mirror(Vec3::Z).z, 0.0)),
        };
        let (yaw, pitch) = match self.eye {
            Some(eye) => {
                let back = front.transpose() * (eye.as_dvec3() - target);
                (back.x.atan2(back.z), back.y.atan2(back.xz().length()))
            }
            None => (f64::from(self.yaw).to_radians(), f64::from(self.pitch).to_radians()),
        };
        front * DMat3::from_rotation_y(yaw) * DMat3::from_rotation_x(-pitch)
    }
}

/// A camera that has been aimed at a model.
///
/// It gives what POSITIONT holds, but in samples: x, y, a nearness that grows towards the camera,
/// and the reciprocal of w. Behind the camera that is negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    /// To right, up and backwards.
    to_view: DMat3,
    target: DVec3,
    /// Half the model's diagonal, which is the unit of view space.
    radius: f64,
    /// From the target to the camera, or `None` without perspective.
    distance: Option<f64>,
    scale: DVec2,
    shift: DVec2,
}

impl Projection {
    /// Aims `camera` at `points`, which `bounds` holds.
    pub(super) fn new(
        camera: &Camera,
        handedness: Handedness,
        size: Size,
        (bounds, points): (Bounds, impl ParallelIterator<Item = DVec3>),
    ) -> Self {
        let target = camera.target.map_or(bounds.centre(), Vec3::as_dvec3);
        let radius = Some(bounds.size().length() / 2.0).filter(|&r| r > 0.0).unwrap_or(1.0);
        let half_angle = f64::from(camera.fov).to_radians() / 2.0;
        let distance = match camera.eye {
            Some(eye) => eye.as_dvec3().distance(target) / radius,
            None => 1.01 / half_angle.sin() + bounds.centre().distance(target) / radius,
        };
        let mut this = Self {
            to_view: camera.axes(target, handedness).transpose(),
            target,
            radius,
            distance: (half_angle > 0.0).then_some(distance),
            scale: DVec2::ONE,
            shift: DVec2::ZERO,
        };

        let screen = dvec2(size.width.into(), size.height.into()) * GRID as f64;
        let (middle, scale) = if camera.eye.is_some() && half_angle > 0.0 {
            (DVec2::ZERO, screen.y / 2.0 / half_angle.tan())
        } else {
            let seen = Bounds::of(points.map(|point| this.divide(point).0)).unwrap_or(bounds);
            let middle = if camera.target.is_some() { DVec2::ZERO } else { seen.centre().xy() };
            let scale = FILL * (screen / seen.size().xy()).min_element();
            (middle, if scale.is_finite() { scale } else { 1.0 })
        };
        this.scale = dvec2(scale, -scale) * f64::from(camera.zoom);
        this.shift = screen / 2.0 - middle * this.scale;
        this
    }

    /// A point on the plane one unit from the camera, with its nearness, and the reciprocal of w.
    #[inline]
    fn divide(&self, point: DVec3) -> (DVec3, f64) {
        let view = self.to_view * (point - self.target) / self.radius;
        let Some(distance) = self.distance else { return (view, 1.0) };
        let w = distance - view.z;
        let rhw = 1.0 / w.abs().max(1e-9).copysign(w);
        (dvec3(view.x, view.y, 1.0) * rhw, rhw)
    }

    #[inline]
    pub(super) fn project(&self, point: Vec3) -> Vec4 {
        let (point, rhw) = self.divide(point.as_dvec3());
        (point.xy() * self.scale + self.shift).extend(point.z).extend(rhw).as_vec4()
    }

    /// Turns a direction to right, up and backwards.
    pub(super) fn rotation(&self) -> Mat3 {
        self.to_view.as_mat3()
    }

    /// The unit normal, in view space, of the side of a projected triangle that the camera sees.
    pub(super) fn facing(&self, points: [Vec4; 3]) -> Vec3 {
        let [a, b, c] = points.map(|point| {
            let (point, rhw) = (point.as_dvec4(), f64::from(point.w));
            let depth = if self.distance.is_some() { -1.0 } else { point.z };
            ((point.truncate().xy() - self.shift) / self.scale).extend(depth) / rhw
        });
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let to_camera = if self.distance.is_some() { -a } else { DVec3::Z };
        (normal * normal.dot(to_camera).signum()).as_vec3()
    }

    /// From a nearness to −1 at the back of the model and 1 at its front.
    pub(super) fn depth(&self, nearness: f32) -> f32 {
        self.distance.map_or(nearness, |distance| distance as f32 - nearness.recip())
    }
}

/// A POSITIONT as [`Projection::project`] would give it. Direct3D 9 puts whole coordinates at the
/// centres of pixels. Programs that draw flat things often leave RHW at zero.
pub(super) fn pretransformed([x, y, z, rhw]: [f32; 4]) -> Vec4 {
    let sample = |pixel: f32| (pixel + 0.5) * GRID as f32;
    let rhw = if rhw > 0.0 || rhw.is_nan() { rhw } else { 1.0 };
    vec4(sample(x), sample(y), (2.0 - z) * OVERLAY, rhw)
}

/// The smallest common screen that holds all that `bounds`, in samples, does.
pub(super) fn screen_for(bounds: Bounds) -> Size {
    const SCREENS: [(u32, u32); 6] =
        [(640, 480), (800, 600), (1024, 768), (1280, 1024), (1920, 1200), (3840, 2160)];
    let corner = bounds.max.xy() / GRID as f64 - 1.0;
    let holds = |&(w, h): &(u32, u32)| corner.cmple(dvec2(w.into(), h.into())).all();
    let (width, height) = SCREENS.into_iter().find(holds).unwrap_or(SCREENS[0]);
    Size { width, height }
}

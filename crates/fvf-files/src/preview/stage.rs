//! A scene made ready to draw.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec4, vec2};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::camera::{Projection, screen_for};
use super::object::{Geometry, List, Object};
use super::paint::{Images, Paint};
use super::texture::Texture;
use super::{Error, Findings, GRID, Options, Size, View};
use crate::scene::{Handedness, Instance, Scene};

/// The most vertices and primitives in all instances together.
const MAX_ITEMS: u64 = 1 << 27;

const DEFAULT_SIZE: Size = Size { width: 1024, height: 768 };

/// Everything that drawing a band reads. Primitives are numbered through the whole scene.
pub(super) struct Stage<'s> {
    pub(super) options: &'s Options,
    pub(super) size: Size,
    pub(super) handedness: Handedness,
    pub(super) projection: Projection,
    /// The side of a point, in samples.
    pub(super) point_size: f64,
    geometry: Vec<Geometry<'s>>,
    objects: Vec<Object>,
    paints: Vec<Paint<'s>>,
    /// For each draw: its primitives, its object and its place in that object's lists.
    draws: Vec<(Range<u32>, usize, usize)>,
}

/// One part of one instance.
#[derive(Clone)]
pub(super) struct Draw<'a> {
    pub(super) primitives: Range<u32>,
    pub(super) list: &'a List<'a>,
    pub(super) geometry: &'a Geometry<'a>,
    pub(super) object: &'a Object,
    pub(super) paint: &'a Paint<'a>,
}

impl Draw<'_> {
    /// The vertices of a primitive, and where they are in the picture.
    #[inline]
    pub(super) fn corners(&self, primitive: u32) -> ([usize; 3], [Vec4; 3]) {
        let vertices = self.list.get((primitive - self.primitives.start) as usize);
        (vertices, vertices.map(|vertex| self.object.positions[vertex]))
    }

    /// The texture, if there are coordinates for it.
    pub(super) fn texture(&self) -> Option<&Texture<'_>> {
        self.paint.texture.as_ref().filter(|_| !self.geometry.texcoords.is_empty())
    }

    /// The texture, if it makes holes.
    pub(super) fn cut_out(&self) -> Option<&Texture<'_>> {
        self.texture().filter(|texture| texture.is_cut_out && self.list.corners == 3)
    }
}

impl<'s> Stage<'s> {
    pub(super) fn new(
        scene: &'s Scene,
        options: &'s Options,
        images: &'s Images,
        findings: &mut Findings,
    ) -> Result<Self, Error> {
        let (pose, instances) = (options.pose(scene)?, scene.instances());
        check_size(scene, &instances)?;
        let paints = Paint::all(scene, options.view, images);
        let geometry: Vec<_> =
            scene.meshes.par_iter().map(|mesh| Geometry::new(mesh, options.normalize)).collect();
        let object =
            |&at: &Instance| Object::new(at, &scene.meshes[at.mesh], &geometry[at.mesh], &pose);
        let mut objects: Vec<_> = instances.par_iter().map(object).collect();
        objects.iter().for_each(|object| object.survey(&geometry[object.mesh], findings));

        let (screen, mut world): (Vec<_>, Vec<_>) = (objects.iter_mut())
            .map(|object| (geometry[object.mesh].is_pretransformed(), &mut object.positions))
            .partition(|(is_pretransformed, _)| *is_pretransformed);
        let size = size(options, screen.iter().map(|(_, positions)| &positions[..]), findings);
        let points: Vec<&[Vec4]> = world.iter().map(|(_, positions)| &positions[..]).collect();
        let projection = frame(&points, scene.handedness, options, size, findings);
        world.par_iter_mut().flat_map(|(_, positions)| &mut **positions).for_each(|position| {
            *position = projection.project(position.truncate());
        });

        let (mut draws, mut first, mut points) = (Vec::new(), 0, 0);
        for (index, object) in objects.iter().enumerate() {
            for (place, list) in geometry[object.mesh].lists.iter().enumerate() {
                draws.push((first..first + list.len() as u32, index, place));
                first += list.len() as u32;
                points += if list.corners == 1 { list.len() } else { 0 };
            }
        }
        // Points shrink as they crowd, so that a cloud keeps its shape.
        let room = f64::from(size.width * size.height) / points as f64;
        let point_size = GRID as f64 * (0.3 * room.sqrt()).clamp(1.0, 4.0);

        let handedness = scene.handedness;
        let this = Self {
            options,
            size,
            handedness,
            projection,
            point_size,
            geometry,
            objects,
            paints,
            draws,
        };
        this.note_what_is_missing(findings);
        Ok(this)
    }

    fn note_what_is_missing(&self, findings: &mut Findings) {
        for Object { mesh, normals, positions } in &self.objects {
            let geometry = &self.geometry[*mesh];
            let is_lit = self.options.view == View::Shaded && !geometry.is_pretransformed();
            if normals.is_empty() && (is_lit || self.options.view == View::Normals) {
                let triangles = geometry.lists.iter().filter(|list| list.corners == 3);
                findings.no_normals += triangles.map(List::len).sum::<usize>();
            }
            let is_textured = |list| self.paint(list).texture.is_some();
            if geometry.texcoords.is_empty() && geometry.lists.iter().any(is_textured) {
                findings.no_texcoords += geometry.count(positions, |_| true);
            }
        }
    }

    pub(super) fn primitive_count(&self) -> u32 {
        self.draws.last().map_or(0, |(primitives, ..)| primitives.end)
    }

    /// The draw that has `primitive`. `recent` saves the search while the draw stays the same.
    #[inline]
    pub(super) fn draw_of<'a, 'r>(
        &'a self,
        primitive: u32,
        recent: &'r mut Option<Draw<'a>>,
    ) -> &'r Draw<'a> {
        recent.take_if(|draw| !draw.primitives.contains(&primitive));
        recent.get_or_insert_with(|| {
            let at = self.draws.partition_point(|(primitives, ..)| primitives.end <= primitive);
            let (primitives, object, list) = self.draws[at].clone();
            let object = &self.objects[object];
            let geometry = &self.geometry[object.mesh];
            let list = &geometry.lists[list];
            Draw { primitives, list, geometry, object, paint: self.paint(list) }
        })
    }

    fn paint(&self, list: &List) -> &Paint<'s> {
        &self.paints[list.material.unwrap_or(self.paints.len() - 1)]
    }
}

fn check_size(scene: &Scene, instances: &[Instance]) -> Result<(), Error> {
    let items = |mesh: &crate::scene::Mesh| {
        let primitives = mesh.parts.iter().map(|part| mesh.primitive_count(part) as u64);
        let weights =
            mesh.skin.iter().flat_map(|skin| &skin.joints).map(|j| j.weights.len() as u64);
        primitives.sum::<u64>() + (mesh.vertices.len() as u64).max(weights.sum::<u64>() / 8)
    };
    let items: Vec<u64> = scene.meshes.iter().map(items).collect();
    let count = instances.iter().map(|instance| items[instance.mesh]).fold(0, u64::saturating_add);
    if count > MAX_ITEMS { Err(Error::TooLarge { count, max: MAX_ITEMS }) } else { Ok(()) }
}

fn finite<'a>(positions: &'a [&[Vec4]]) -> impl ParallelIterator<Item = DVec3> + 'a {
    let all = positions.par_iter().flat_map(|positions| positions.par_iter().with_min_len(1 << 14));
    all.filter(|position| position.is_finite()).map(|position| position.truncate().as_dvec3())
}

/// The size of the picture, given the scene's pre-transformed positions.
fn size<'a>(
    options: &Options,
    positions: impl Iterator<Item = &'a [Vec4]>,
    findings: &mut Findings,
) -> Size {
    let positions: Vec<_> = positions.collect();
    let fitted = || Bounds::of(finite(&positions)).map_or(DEFAULT_SIZE, screen_for);
    let size = options.size.unwrap_or_else(fitted);
    let corner = vec2(size.width as f32, size.height as f32).extend(f32::INFINITY) + 1.0;
    let screen =
        Bounds { min: DVec3::NEG_INFINITY.with_x(-1.0).with_y(-1.0), max: corner.as_dvec3() };
    findings.off_screen =
        finite(&positions).filter(|&at| !screen.contains(at / GRID as f64)).count();
    size
}

/// Aims the camera at the `positions` that are not strays.
fn frame(
    positions: &[&[Vec4]],
    handedness: Handedness,
    options: &Options,
    size: Size,
    findings: &mut Findings,
) -> Projection {
    let count = finite(positions).count();
    let all = positions.iter().copied().flatten().filter(|position| position.is_finite());
    let plausible =
        Bounds::plausible(all.map(|position| Vec3::from_slice(position.as_ref())), count);
    let framed = || finite(positions).filter(|&position| plausible.contains(position));
    let bounds = Bounds::of(framed());
    findings.far_positions = count - framed().count();
    findings.extent = bounds.map(|bounds| bounds.size().max_element());
    let bounds = bounds.unwrap_or(Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE });
    Projection::new(&options.camera, handedness, size, (bounds, framed()))
}

//! Meshes decoded, and instances posed.

use fvf::Usage;
use fvf::draw::Indices;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::camera::pretransformed;
use super::findings::{Findings, UNIT};
use crate::scene::{Instance, Mesh, Pose};

/// Beyond this, a float cannot tell one part of a texture from another.
const MAX_TEXCOORD: f32 = 1e6;

/// The primitives of one part.
pub(super) struct List<'s> {
    /// 1, 2 or 3.
    pub(super) corners: usize,
    pub(super) indices: Indices<'s>,
    pub(super) material: Option<usize>,
}

impl List<'_> {
    pub(super) fn len(&self) -> usize {
        self.indices.len() / self.corners
    }

    /// The vertices of one primitive. A line or a point repeats its last.
    #[inline]
    pub(super) fn get(&self, primitive: usize) -> [usize; 3] {
        let at = |corner: usize| primitive * self.corners + corner.min(self.corners - 1);
        [0, 1, 2].map(|corner| self.indices.get(at(corner)).expect("a whole primitive") as usize)
    }
}

/// What the instances of a mesh share. An attribute that the mesh lacks is empty.
pub(super) struct Geometry<'s> {
    pub(super) lists: Vec<List<'s>>,
    /// Whether each vertex is drawn. The others may be whatever followed the buffer in its file.
    pub(super) is_used: Vec<bool>,
    /// The usage of its position, if it has one.
    pub(super) position: Option<Usage>,
    /// Those that are out of range are NaN.
    pub(super) texcoords: Vec<Vec2>,
    pub(super) colors: Vec<Vec3>,
    /// COLOR1 of pre-transformed vertices.
    pub(super) speculars: Vec<Vec3>,
    /// The stored length of each normal.
    pub(super) lengths: Vec<f32>,
}

impl<'s> Geometry<'s> {
    pub(super) fn new(mesh: &'s Mesh, normalize: bool) -> Self {
        let parts = mesh.parts.iter().filter(|part| mesh.primitive_count(part) > 0);
        let list = |part: &'s crate::scene::Part| List {
            corners: part.primitive.corners(),
            indices: mesh.list(part),
            material: part.material,
        };
        let lists: Vec<_> = parts.map(list).collect();
        let mut is_used = vec![false; mesh.vertices.len()];
        lists.iter().for_each(|list| list.indices.iter().for_each(|v| is_used[v as usize] = true));

        let position = mesh.position_semantic().map(|semantic| semantic.usage);
        let is_lit = position != Some(Usage::PositionT);
        let colors = |index| -> Vec<Vec3> {
            let colors = mesh.vertices.read(fvf::Semantic::new(Usage::Color, index));
            colors.unwrap_or_default().into_iter().map(Vec3::from_array).collect()
        };
        let texcoord = |uv| {
            let uv = Vec2::from_array(uv);
            if uv.abs().cmple(Vec2::splat(MAX_TEXCOORD)).all() { uv } else { Vec2::NAN }
        };
        let texcoords = mesh.vertices.read(Usage::TexCoord).unwrap_or_default();
        let normals = is_lit.then(|| mesh.normals()).flatten().unwrap_or_default();
        let length = |normal: &Vec3| match normal.length() {
            length if normalize && length.is_normal() => 1.0,
            length => length,
        };
        Self {
            lists,
            is_used,
            position,
            texcoords: texcoords.into_iter().map(texcoord).collect(),
            colors: colors(0),
            speculars: if is_lit { Vec::new() } else { colors(1) },
            lengths: normals.iter().map(length).collect(),
        }
    }

    pub(super) fn is_pretransformed(&self) -> bool {
        self.position == Some(Usage::PositionT)
    }

    /// How many used vertices have a value that `is_counted` picks.
    pub(super) fn count<T>(&self, values: &[T], is_counted: impl Fn(&T) -> bool) -> usize {
        values.iter().zip(&self.is_used).filter(|&(value, &used)| used && is_counted(value)).count()
    }
}

/// One instance of a mesh.
pub(super) struct Object {
    pub(super) mesh: usize,
    /// In the world until the camera is known, and then as [`Projection`](super::camera) gives
    /// them. Pre-transformed ones are that from the start, and unused ones are NaN.
    pub(super) positions: Vec<Vec4>,
    /// Unit or zero, in the world. Empty if the mesh has none.
    pub(super) normals: Vec<Vec3>,
}

impl Object {
    pub(super) fn new(instance: Instance, mesh: &Mesh, geometry: &Geometry, pose: &Pose) -> Self {
        let positions = || -> Vec<Vec4> {
            match mesh.position_semantic() {
                None => vec![Vec4::NAN; mesh.vertices.len()],
                Some(semantic) if geometry.is_pretransformed() => {
                    let positions = mesh.vertices.read(semantic).expect("a stored element");
                    positions.into_iter().map(pretransformed).collect()
                }
                Some(_) => pose.positions(instance).iter().map(|at| at.extend(1.0)).collect(),
            }
        };
        let normals = || (!geometry.lengths.is_empty()).then(|| pose.normals(instance)).flatten();
        let (mut positions, normals) = rayon::join(positions, normals);
        for (position, _) in positions.iter_mut().zip(&geometry.is_used).filter(|(_, used)| !**used)
        {
            *position = Vec4::NAN;
        }
        Self { mesh: instance.mesh, positions, normals: normals.unwrap_or_default() }
    }

    /// Counts what is wrong with the vertices, while they are in the world.
    pub(super) fn survey(&self, geometry: &Geometry, findings: &mut Findings) {
        let used = geometry.count(&self.positions, |_| true);
        findings.vertices += used;
        match geometry.position {
            None => findings.no_position += used,
            Some(_) => {
                findings.non_finite_positions +=
                    geometry.count(&self.positions, |p| !p.is_finite());
            }
        }
        findings.bad_normals += geometry.count(&geometry.lengths, |length| !UNIT.contains(length));
        findings.bad_texcoords += geometry.count(&geometry.texcoords, |uv| uv.is_nan());
        for list in geometry.lists.iter().filter(|list| list.corners == 3) {
            findings.triangles += list.len();
            if !self.normals.is_empty() {
                let triangles = (0..list.len()).into_par_iter().with_min_len(1 << 14);
                findings.opposed_normals +=
                    triangles.filter(|&n| self.opposes(list.get(n))).count();
            }
        }
    }

    /// In either handedness, the cross product of two edges points out of a triangle's front.
    fn opposes(&self, corners: [usize; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| self.positions[corner].truncate());
        (b - a).cross(c - a).dot(corners.iter().map(|&corner| self.normals[corner]).sum()) < 0.0
    }
}

//! Tessellating and displacing the meshes of a scene.
//!
//! ```
//! use fvf::tessellate::Detail;
//! use fvf::{Vertices, draw::Primitive};
//! use fvf_files::scene::{Mesh, Scene};
//! use fvf_files::tessellate::Options;
//!
//! let corners: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0];
//! let mesh = Mesh::new(Vertices::new("xyz".parse()?, &corners)?, Primitive::TriangleList);
//! let finer = Scene::from(mesh).tessellated(&Options::new(Detail::uniform(3.0)))?;
//! assert_eq!(finer.triangle_count(), 9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod controls;
mod displace;

use std::borrow::Cow;

use fvf::draw::Primitive;
use fvf::layout::LayoutError;
use fvf::tessellate::{Detail, Patches, Surface, Tessellator};
use fvf::texture::Sampler;
use fvf::{ElementType, Layout, Usage};

use crate::scene::{Joint, Mesh, MeshError, Part, Scene, Skin, label};
pub use displace::Displacement;

/// How to tessellate.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// How finely.
    pub detail: Detail,
    /// Whether levels follow the depth and TESSFACTOR. See [`Tessellator::adaptive`].
    pub adaptive: bool,
    /// What the vertices control. `None` is what each mesh says, or else [`Surface::N_PATCH`].
    /// For any but an N-patch, each run of a part's indices is one patch in row order.
    pub surface: Option<Surface>,
    /// Whether each row of control points is read backwards, so that the other side is the front.
    /// N-patches have no rows, and stay as they are.
    pub flip: bool,
    /// What moves the vertices afterwards.
    pub displacement: Option<Displacement<'a>>,
}

impl Options<'_> {
    /// Each mesh's own surface at `detail`, with no displacement.
    pub fn new(detail: Detail) -> Self {
        Self { detail, adaptive: false, surface: None, flip: false, displacement: None }
    }
}

/// Why a mesh cannot be tessellated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tessellator refuses the patches, the layout or the detail.
    #[error(transparent)]
    Tessellate(#[from] fvf::tessellate::TessellateError),
    /// The layout has no room for a normal.
    #[error(transparent)]
    Layout(#[from] LayoutError),
    /// Displacement has nowhere to sample.
    #[error("displacement needs TEXCOORD0 or a SAMPLE element, but the layout has neither")]
    NoCoordinates,
    /// Control points that belong to no whole patch.
    #[error("a part has {found} control points, which make no whole number of patches of {each}")]
    PartialPatch {
        /// How many the part has.
        found: usize,
        /// How many a patch takes.
        each: usize,
    },
}

/// The segments that a patch gets where a format has no patches.
const DEFAULT_SEGMENTS: f32 = 8.0;

impl Scene<'_> {
    /// The scene with every mesh tessellated. Materials, skins and frames carry over.
    ///
    /// Attributes become floats, apart from colours and blend indices. Patches with no normals or
    /// texture coordinates get those of their surface.
    pub fn tessellated(&self, options: &Options<'_>) -> Result<Self, MeshError<Error>> {
        self.tessellate_where(options, |_| true)
    }

    /// The scene with triangles in place of any patch meshes, at 8 segments to an edge.
    pub fn without_patches(&self) -> Result<Cow<'_, Self>, MeshError<Error>> {
        let has_patches = |mesh: &Mesh<'_>| mesh.patches.is_some();
        if !self.meshes.iter().any(has_patches) {
            return Ok(Cow::Borrowed(self));
        }
        let options = Options::new(Detail::uniform(DEFAULT_SEGMENTS));
        self.tessellate_where(&options, has_patches).map(Cow::Owned)
    }

    fn tessellate_where(
        &self,
        options: &Options<'_>,
        is_chosen: impl Fn(&Mesh<'_>) -> bool,
    ) -> Result<Self, MeshError<Error>> {
        let mut scene = self.with_meshes(self.meshes.clone());
        for (index, mesh) in self.meshes.iter().enumerate().filter(|(_, mesh)| is_chosen(mesh)) {
            let surface = options.surface.or(mesh.patches).unwrap_or(Surface::N_PATCH);
            let is_n_patch = matches!(surface, Surface::NPatch { .. });
            let (parts, others): (Vec<_>, Vec<_>) = mesh.parts.iter().cloned().partition(|part| {
                !is_n_patch || mesh.patches.is_some() || part.primitive.corners() == 3
            });
            let name = label("mesh", index, &mesh.name);
            if !others.is_empty() {
                scene.notes.push(format!("{name} has points or lines, which stay as they are"));
            }
            if is_n_patch && options.flip {
                scene.notes.push(format!("{name} has no rect or tri patches to flip"));
            }
            if parts.is_empty() {
                continue;
            }
            if is_n_patch && mesh.vertices.layout().find(Usage::Normal).is_none() {
                scene.notes.push(format!("{name} has no normals, so its triangles give them"));
            }
            let controls = Mesh { parts, ..mesh.clone() };
            scene.meshes[index] =
                tessellate(controls, surface, options).map_err(self.blame(index))?;
            if !others.is_empty() {
                let showing = scene.nodes.iter_mut().filter(|node| node.meshes.contains(&index));
                showing.for_each(|node| node.meshes.push(scene.meshes.len()));
                scene.meshes.push(Mesh { parts: others, ..mesh.clone() });
            }
        }
        Ok(scene)
    }
}

fn tessellate(
    mesh: Mesh<'_>,
    surface: Surface,
    options: &Options<'_>,
) -> Result<Mesh<'static>, Error> {
    let (runs, each) = (controls::runs(&mesh, surface), surface.control_points());
    if let Some(run) = runs.iter().find(|run| !run.len().is_multiple_of(each.max(1))) {
        return Err(Error::PartialPatch { found: run.len(), each });
    }
    let mut points = runs.concat();
    if options.flip {
        controls::reverse_rows(&mut points, surface);
    }
    let patches = Patches::new(surface, points)?;
    let (mesh, layout) = controls::prepare(mesh, surface)?;
    let streams = mesh.vertices.streams();
    let plan = match options.adaptive {
        true => Tessellator::adaptive(&layout, &patches, &options.detail, &streams)?,
        false => Tessellator::new(&layout, &patches, &options.detail)?,
    };
    let plan = plan.with_output(&widened(&layout.tessellated()));
    let map = options.displacement.map_or(Sampler::UNBOUND, |displacement| displacement.map);
    let vertices = plan.vertices(&streams, &map).map_err(fvf::tessellate::TessellateError::from)?;

    let (mut indices, mut triangles) = (plan.indices(), Vec::from_iter(plan.triangle_counts()));
    let mut parts = Vec::new();
    for (part, run) in mesh.parts.iter().zip(&runs).rev() {
        let own: usize = triangles.drain(triangles.len() - run.len() / each..).sum();
        let indices = match indices.len() - 3 * own {
            0 => std::mem::take(&mut indices),
            first => indices.split_off(first),
        };
        let (primitive, indices) = (Primitive::TriangleList, Some(indices.into()));
        parts.push(Part { primitive, indices, material: part.material });
    }
    parts.reverse();
    let skin = mesh.skin.as_ref().map(|skin| spread(skin, mesh.vertices.len(), &plan));
    let mut result = Mesh { name: mesh.name.clone(), vertices, parts, skin, patches: None };
    options.displacement.map(|displacement| displacement.apply(&mut result)).transpose()?;
    Ok(result)
}

/// The same attributes as floats, which a curved surface cannot overflow.
fn widened(layout: &Layout) -> Layout {
    let attributes = layout.stored().map(|element| match element.semantic.usage {
        Usage::Color | Usage::BlendIndices => (element.semantic, element.ty),
        _ => (element.semantic, ElementType::floats(element.ty.components()).unwrap_or(element.ty)),
    });
    Layout::packed(attributes).expect("no more elements than `layout` has")
}

/// The skin of the tessellated mesh: each vertex mixes the weights at the corners of its patch.
fn spread(skin: &Skin, controls: usize, plan: &Tessellator) -> Skin {
    let mut by_vertex = vec![Vec::new(); controls];
    for (number, joint) in skin.joints.iter().enumerate() {
        joint.influences().for_each(|(vertex, weight)| by_vertex[vertex].push((number, weight)));
    }
    let mut joints: Vec<_> =
        skin.joints.iter().map(|j| Joint { weights: Vec::new(), ..*j }).collect();
    for (vertex, corners) in (0..).zip(plan.origins()) {
        for (corner, share) in corners.into_iter().filter(|&(_, share)| share > 0.0) {
            for &(joint, weight) in &by_vertex[corner as usize] {
                match joints[joint].weights.last_mut() {
                    Some((last, sum)) if *last == vertex => *sum += share * weight,
                    _ => joints[joint].weights.push((vertex, share * weight)),
                }
            }
        }
    }
    Skin { joints }
}

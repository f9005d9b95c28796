//! The glTF attributes that a mesh's elements become.

use std::ops::Range;

use fvf::layout::Number;
use fvf::{Element, Semantic, Usage};
use glam::{Vec3, Vec3A, Vec4};

use super::extras::{ElementExtras, MeshExtras};
use super::source::{Source, TILE, finite};
use super::standard::{Standard, is_unit};
use super::survey::Survey;
use crate::scene::{Bias, Handedness, Mesh, upright};

/// A stored element and what becomes of it.
pub(super) struct Carried<'a> {
    pub(super) source: Source<'a>,
    pub(super) standard: Option<Standard>,
    survey: Survey,
    /// The name that is its alone, such as `_BINORMAL_0`.
    name: String,
}

impl Carried<'_> {
    /// The name of the attribute with the exact values, if no standard one holds them.
    pub(super) fn exact(&self) -> Option<String> {
        let is_held = self.standard.is_some_and(|shown| shown.holds(&self.source, &self.survey));
        (!is_held).then(|| self.name.clone())
    }

    /// The name of the attribute that records infinities and NaNs, if there are any.
    pub(super) fn non_finite(&self) -> Option<String> {
        self.survey.has_non_finite.then(|| format!("{}_NONFINITE", self.name))
    }
}

/// A mesh's stored elements, surveyed and ready to convert.
pub(super) struct Attributes<'a> {
    pub(super) elements: Vec<Carried<'a>>,
    handedness: Handedness,
    mesh: &'a Mesh<'a>,
    /// What stands in for each normal that has no direction. Empty if none lacks one.
    spare_normals: Vec<Vec3>,
}

impl<'a> Attributes<'a> {
    pub(super) fn new(mesh: &'a Mesh, handedness: Handedness) -> Self {
        let streams = mesh.vertices.streams();
        let (sources, standards): (Vec<_>, Vec<_>) = (mesh.vertices.attributes())
            .map(|(element, attribute)| {
                (Source::new(element, &attribute, &streams), Standard::of(element, mesh))
            })
            .unzip();
        // Integers are always finite, so those with no standard attribute raise no question.
        let in_doubt = sources.iter().zip(&standards).map(|(source, standard)| {
            let is_float =
                matches!(source.element.ty.format().number(), Number::Float | Number::Half);
            (is_float || standard.is_some()).then_some(source)
        });
        let surveys = Survey::of(&Vec::from_iter(in_doubt), mesh.vertices.len());
        let names = own_names(&sources);
        let elements = (sources.into_iter().zip(standards).zip(surveys).zip(names))
            .map(|(((source, standard), survey), name)| Carried { source, standard, survey, name });

        let mut this =
            Self { elements: elements.collect(), handedness, mesh, spare_normals: Vec::new() };
        let normal = this.find(Standard::Normal);
        if normal.is_some_and(|normal| !normal.survey.squares.into_iter().all(f32::is_normal)) {
            this.spare_normals = spare_normals(mesh);
        }
        this
    }

    pub(super) fn find(&self, standard: Standard) -> Option<&Carried<'a>> {
        self.elements.iter().find(|element| element.standard == Some(standard))
    }

    /// Whether some normals had to be made up.
    pub(super) fn replaces_normals(&self) -> bool {
        !self.spare_normals.is_empty()
    }

    /// The least and the greatest corner of POSITION.
    pub(super) fn bounds(&self) -> [Vec3; 2] {
        self.find(Standard::Position).map_or(
            [Vec3::ZERO; 2],
            |Carried { source, survey, .. }| {
                let [a, b] =
                    [survey.min, survey.max].map(|corner| corner * self.position_signs(source));
                [a.min(b), a.max(b)].map(Vec4::truncate)
            },
        )
    }

    /// The source layout, with the attributes that carry each element.
    pub(super) fn extras(&self) -> MeshExtras {
        let mut carried = self.elements.iter().peekable();
        let describe = |element: &Element| match carried.next_if(|c| c.source.element == *element) {
            Some(carried) => ElementExtras {
                standard: carried.standard.map(Standard::name),
                exact: carried.exact(),
                non_finite: carried.non_finite(),
                biased: carried.source.bias != Bias::NONE,
                ..element.into()
            },
            None => element.into(),
        };
        MeshExtras {
            handedness: self.handedness,
            strides: self.mesh.vertices.streams().iter().map(|stream| stream.stride).collect(),
            elements: self.mesh.vertices.layout().elements().iter().map(describe).collect(),
        }
    }

    /// Turns decoded `values` into those of the exact attribute, in the same space as POSITION.
    /// Biased directions stay as they are stored.
    pub(super) fn make_exact(&self, source: &Source, values: &mut [Vec4]) {
        let is_spatial = source.is_direction() || source.element.semantic.usage == Usage::Position;
        let signs = if is_spatial && source.bias == Bias::NONE { self.signs() } else { Vec4::ONE };
        map(values, |value| finite(value) * signs);
    }

    /// Turns decoded `values`, those of `vertices`, into the values of a standard attribute.
    pub(super) fn make_standard(
        &self,
        source: &Source,
        standard: Standard,
        vertices: Range<usize>,
        values: &mut [Vec4],
    ) {
        match standard {
            Standard::Position => {
                let signs = self.position_signs(source);
                map(values, |value| finite(value) * signs);
            }
            Standard::Normal => {
                let signs = self.signs();
                for (value, vertex) in values.iter_mut().zip(vertices) {
                    let normal = unit(source.direction(*value));
                    *value =
                        normal.unwrap_or_else(|| self.spare_normals[vertex].into()).extend(0.0)
                            * signs;
                }
            }
            Standard::Tangent => self.tangents(source, vertices, values),
            Standard::TexCoord(_) => map(values, finite),
            Standard::Color(_) => map(values, |value| finite(value).clamp(Vec4::ZERO, Vec4::ONE)),
        }
    }

    /// Unit tangents, with the side that the binormal is on in w.
    fn tangents(&self, source: &Source, vertices: Range<usize>, values: &mut [Vec4]) {
        let directions = |usage: Usage| {
            let mut sources = self.elements.iter().map(|element| &element.source);
            let source = sources.rfind(|source| source.element.semantic == usage.into())?;
            let mut tile = [Vec4::ZERO; TILE];
            map(source.read(vertices.clone(), &mut tile), |value| source.bias.remove(value));
            Some(tile)
        };
        let frame = directions(Usage::Binormal).and_then(|b| Some((directions(Usage::Normal)?, b)));
        let has_w = source.element.ty.components() == 4;
        let signs = self.signs().with_w(self.handedness.binormal_sign(1.0));
        for (at, value) in values.iter_mut().enumerate() {
            let tangent = unit(source.direction(*value)).unwrap_or(Vec3A::X);
            let side = match &frame {
                Some((normals, binormals)) => Vec3A::from_vec4(normals[at])
                    .cross(tangent)
                    .dot(Vec3A::from_vec4(binormals[at])),
                None if has_w => source.bias.remove(*value).w,
                None => 1.0,
            };
            *value = tangent.extend(if side < 0.0 { -1.0 } else { 1.0 }) * signs;
        }
    }

    /// The factors that carry a vector into glTF's space.
    fn signs(&self) -> Vec4 {
        self.handedness.vector(Vec3::ONE).extend(1.0)
    }

    fn position_signs(&self, source: &Source) -> Vec4 {
        upright(Vec3::ONE, source.element.semantic.usage).extend(1.0) * self.signs()
    }
}

/// A name for each element. Of those that share a semantic, Direct3D reads the last.
fn own_names(sources: &[Source]) -> Vec<String> {
    let name = |(place, source): (usize, &Source)| {
        let semantic @ Semantic { usage, index } = source.element.semantic;
        match sources[place + 1..].iter().filter(|later| later.element.semantic == semantic).count()
        {
            0 => format!("_{usage}_{index}"),
            later => format!("_{usage}_{index}_HIDDEN_{later}"),
        }
    };
    sources.iter().enumerate().map(name).collect()
}

#[inline]
pub(super) fn map(values: &mut [Vec4], convert: impl Fn(Vec4) -> Vec4) {
    values.iter_mut().for_each(|value| *value = convert(*value));
}

/// `vector` at unit length, or `None` if its length is too near to zero or infinity to divide by.
#[inline]
fn unit(vector: Vec3A) -> Option<Vec3A> {
    let square = vector.length_squared();
    // Dividing by 1 changes nothing, and spares packed normals a branch that cannot be predicted.
    let divisor = std::hint::select_unpredictable(is_unit(square), 1.0, square);
    square.is_normal().then(|| vector / divisor.sqrt())
}

/// Normals from the triangles, on the side where the mesh's sound normals are.
fn spare_normals(mesh: &Mesh) -> Vec<Vec3> {
    let smooth = mesh.smooth_normals();
    let stored = mesh.normals().unwrap_or_default();
    let agreement: f32 =
        stored.iter().zip(&smooth).map(|(a, b)| a.normalize_or_zero().dot(*b)).sum();
    let side = if agreement < 0.0 { -1.0 } else { 1.0 };
    smooth.into_iter().map(|normal| (side * normal).normalize_or(Vec3::Y)).collect()
}

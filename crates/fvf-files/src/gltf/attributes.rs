//! The glTF attributes that a mesh's elements become.

use std::ops::Range;

use fvf::layout::Number;
use fvf::{Element, Semantic, Usage};
use glam::{Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::extras::{ElementExtras, MeshExtras};
use super::source::{Source, TILE, finite};
use crate::scene::{Bias, Handedness, Mesh, upright};

/// How far a squared length may be from 1 for the vector to count as a unit one and keep its bits.
const UNIT: f32 = 9e-4;

/// An attribute that glTF knows, and whose values it restricts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standard {
    Position,
    Normal,
    Tangent,
    TexCoord(usize),
    Color(usize),
}

impl Standard {
    /// What the element can be shown as, if anything.
    fn of(element: &Element, mesh: &Mesh) -> Option<Self> {
        let layout = mesh.vertices.layout();
        let Semantic { usage, index } = element.semantic;
        let with = |usage, index| layout.find(Semantic::new(usage, index));
        let is_vector = |usage| with(usage, 0).is_some_and(|e| e.ty.components() >= 3);
        let is_color = |index| {
            let format = with(Usage::Color, index).map(|element| element.ty.format());
            format.is_some_and(|f| {
                f.components() >= 3 && !matches!(f.number(), Number::Uint | Number::Sint)
            })
        };
        // Of elements that share a semantic, only the one that Direct3D reads is shown.
        if !layout.find(element.semantic).is_some_and(|found| std::ptr::eq(found, element)) {
            return None;
        }
        match (usage, index) {
            _ if mesh.position_semantic() == Some(element.semantic) => Some(Self::Position),
            (Usage::Normal, 0) if is_vector(usage) => Some(Self::Normal),
            (Usage::Tangent, 0) if is_vector(usage) && is_vector(Usage::Normal) => {
                Some(Self::Tangent)
            }
            // glTF allows no gap in its numbers. Colours cannot close up: COLOR_0 tints the mesh.
            (Usage::TexCoord, _) => {
                Some(Self::TexCoord((0..index).filter_map(|i| with(usage, i)).count()))
            }
            (Usage::Color, _) if (0..=index).all(is_color) => Some(Self::Color(index.into())),
            _ => None,
        }
    }

    pub(super) fn name(self) -> String {
        match self {
            Self::Position => "POSITION".into(),
            Self::Normal => "NORMAL".into(),
            Self::Tangent => "TANGENT".into(),
            Self::TexCoord(set) => format!("TEXCOORD_{set}"),
            Self::Color(set) => format!("COLOR_{set}"),
        }
    }

    /// The components of this attribute, for an element with `stored` of them.
    pub(super) fn components(self, stored: usize) -> usize {
        match self {
            Self::Position | Self::Normal => 3,
            Self::Tangent => 4,
            Self::TexCoord(_) => 2,
            Self::Color(_) => stored,
        }
    }
}

/// What a pass over one element's values found.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    pub(super) has_non_finite: bool,
    /// Whether the standard attribute differs from a finite value.
    pub(super) is_altered: bool,
    /// Whether a normal has no direction.
    has_zero: bool,
    /// The bounds of POSITION.
    pub(super) min: Vec3,
    pub(super) max: Vec3,
}

impl Survey {
    const EMPTY: Self = Self {
        has_non_finite: false,
        is_altered: false,
        has_zero: false,
        min: Vec3::MAX,
        max: Vec3::MIN,
    };

    fn merge(self, other: Self) -> Self {
        Self {
            has_non_finite: self.has_non_finite || other.has_non_finite,
            is_altered: self.is_altered || other.is_altered,
            has_zero: self.has_zero || other.has_zero,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }
}

/// A stored element and what becomes of it.
pub(super) struct Carried<'a> {
    pub(super) source: Source<'a>,
    pub(super) standard: Option<Standard>,
    pub(super) survey: Survey,
    /// The name that is its alone, such as `_BINORMAL_0`.
    name: String,
}

impl Carried<'_> {
    /// The name of the attribute with the exact values, if the standard one will not do.
    pub(super) fn exact(&self) -> Option<String> {
        (self.standard.is_none() || self.survey.is_altered).then(|| self.name.clone())
    }

    /// The name of the attribute that records infinities and NaNs, if there are any.
    pub(super) fn non_finite(&self) -> Option<String> {
        self.survey.has_non_finite.then(|| format!("{}_NONFINITE", self.name))
    }
}

/// A mesh's stored elements, surveyed and ready to convert.
pub(super) struct Attributes<'a> {
    pub(super) elements: Vec<Carried<'a>>,
    pub(super) handedness: Handedness,
    mesh: &'a Mesh<'a>,
    /// What stands in for each normal that has no direction. Empty if none lacks one.
    spare_normals: Vec<Vec3>,
}

impl<'a> Attributes<'a> {
    pub(super) fn new(mesh: &'a Mesh, handedness: Handedness) -> Self {
        let (layout, streams) = (mesh.vertices.layout(), mesh.vertices.streams());
        let carried = |(place, (element, attribute)): (usize, (&Element, _))| {
            let Semantic { usage, index } = element.semantic;
            let later = layout.stored().skip(place + 1).filter(|e| e.semantic == element.semantic);
            let name = match later.count() {
                0 => format!("_{usage}_{index}"),
                later => format!("_{usage}_{index}_HIDDEN_{later}"),
            };
            let (source, standard) =
                (Source::new(element, &attribute, &streams), Standard::of(element, mesh));
            Carried { source, standard, survey: Survey::EMPTY, name }
        };
        let elements = mesh.vertices.attributes().enumerate().map(carried).collect();
        let mut this = Self { elements, handedness, mesh, spare_normals: Vec::new() };
        for (element, survey) in this.survey().into_iter().enumerate() {
            this.elements[element].survey = survey;
        }
        if this.find(Standard::Normal).is_some_and(|normal| normal.survey.has_zero) {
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

    /// The source layout, with the attributes that carry each element.
    pub(super) fn extras(&self) -> MeshExtras {
        let mut carried = self.elements.iter();
        let describe =
            |element: &Element| match element.is_stored().then(|| carried.next()).flatten() {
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

    /// Turns decoded `values`, those of `vertices`, into the values of a standard attribute.
    pub(super) fn standardise(
        &self,
        source: &Source,
        standard: Standard,
        vertices: Range<usize>,
        values: &mut [Vec4],
    ) {
        let handedness = self.handedness;
        match standard {
            Standard::Position => map(values, |value| {
                let position = upright(finite(value).xyz(), source.element.semantic.usage);
                handedness.vector(position).extend(1.0)
            }),
            Standard::Normal => {
                for (value, vertex) in values.iter_mut().zip(vertices) {
                    let spare = || self.spare_normals.get(vertex).copied().unwrap_or_default();
                    *value =
                        handedness.vector(unit(source, *value).unwrap_or_else(spare)).extend(1.0);
                }
            }
            Standard::Tangent => self.tangents(source, vertices, values),
            Standard::TexCoord(_) => map(values, |value| finite(value).with_z(0.0).with_w(1.0)),
            Standard::Color(_) => map(values, |value| finite(value).clamp(Vec4::ZERO, Vec4::ONE)),
        }
    }

    /// Unit tangents, with the side that the binormal is on in w.
    fn tangents(&self, source: &Source, vertices: Range<usize>, values: &mut [Vec4]) {
        let direction = |usage: Usage| {
            let mut sources = self.elements.iter().map(|element| &element.source);
            let source = sources.rfind(|source| source.element.semantic == usage.into())?;
            let mut tile = [Vec4::ZERO; TILE];
            map(source.read(vertices.clone(), &mut tile), |value| source.bias.remove(value));
            Some(tile)
        };
        let frame = direction(Usage::Binormal).and_then(|b| Some((direction(Usage::Normal)?, b)));
        for (at, value) in values.iter_mut().enumerate() {
            let tangent = unit(source, *value).unwrap_or(Vec3::X);
            let side = match &frame {
                Some((normals, binormals)) => {
                    normals[at].xyz().cross(tangent).dot(binormals[at].xyz())
                }
                None if source.element.ty.components() == 4 => source.bias.remove(*value).w,
                None => 1.0,
            };
            let sign = self.handedness.binormal_sign(if side < 0.0 { -1.0 } else { 1.0 });
            *value = self.handedness.vector(tangent).extend(sign);
        }
    }

    /// One pass over the vertices, on several threads if there are many.
    fn survey(&self) -> Vec<Survey> {
        const SHARE: usize = 64 * TILE;
        let count = self.mesh.vertices.len();
        let empty = || vec![Survey::EMPTY; self.elements.len()];
        let share = |share: usize| {
            let mut surveys = empty();
            let mut tiles = [[Vec4::ZERO; TILE]; 2];
            for first in (share * SHARE..count.min((share + 1) * SHARE)).step_by(TILE) {
                for (survey, element) in surveys.iter_mut().zip(&self.elements) {
                    self.survey_tile(element, first..count.min(first + TILE), &mut tiles, survey);
                }
            }
            surveys
        };
        let merge = |a: Vec<Survey>, b| std::iter::zip(a, b).map(|(a, b)| a.merge(b)).collect();
        let shares: Vec<_> = (0..count.div_ceil(SHARE)).into_par_iter().map(share).collect();
        shares.into_iter().fold(empty(), merge)
    }

    fn survey_tile(
        &self,
        Carried { source, standard, .. }: &Carried,
        vertices: Range<usize>,
        [decoded, shown]: &mut [[Vec4; TILE]; 2],
        survey: &mut Survey,
    ) {
        let format = source.element.ty.format();
        let is_float = matches!(format.number(), Number::Float | Number::Half);
        if !is_float && standard.is_none() {
            return;
        }
        let decoded = source.read(vertices.clone(), decoded);
        // Zero times a value is NaN for just the values that are not finite.
        survey.has_non_finite |=
            is_float && decoded.iter().map(|&v| v * 0.0).sum::<Vec4>().is_nan();

        let Some(standard) = *standard else { return };
        let shown = &mut shown[..decoded.len()];
        shown.copy_from_slice(decoded);
        self.standardise(source, standard, vertices, shown);
        match standard {
            Standard::Position => {
                let (min, max) =
                    shown.iter().fold((Vec4::MAX, Vec4::MIN), |(a, b), &v| (a.min(v), b.max(v)));
                (survey.min, survey.max) = (survey.min.min(min.xyz()), survey.max.max(max.xyz()));
            }
            Standard::Normal => {
                survey.has_zero |= shown.iter().any(|normal| normal.xyz() == Vec3::ZERO);
            }
            Standard::Tangent if format.components() == 4 => {
                map(shown, |tangent| tangent.with_w(self.handedness.binormal_sign(tangent.w)));
            }
            Standard::Tangent => map(shown, |tangent| tangent.with_w(1.0)),
            Standard::TexCoord(_) | Standard::Color(_) => {}
        }
        let differs = |(&value, &shown)| source.exact(finite(value), self.handedness) != shown;
        survey.is_altered = survey.is_altered
            || source.element.semantic.usage == Usage::PositionT
            || decoded.iter().zip(&*shown).any(differs);
    }
}

#[inline]
pub(super) fn map(values: &mut [Vec4], convert: impl Fn(Vec4) -> Vec4) {
    values.iter_mut().for_each(|value| *value = convert(*value));
}

/// The direction of a decoded value, or `None` if it has none.
#[inline]
fn unit(source: &Source, value: Vec4) -> Option<Vec3> {
    let vector = source.bias.remove(value).xyz();
    let square = vector.length_squared();
    if (square - 1.0).abs() <= UNIT {
        Some(vector)
    } else if square.is_normal() {
        Some(vector / square.sqrt())
    } else {
        vector.as_dvec3().try_normalize().map(|vector| vector.as_vec3())
    }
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

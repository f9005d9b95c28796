//! The attributes that glTF has names for, and what they can hold.

use fvf::layout::Number;
use fvf::{Element, Semantic, Usage};

use super::source::Source;
use super::survey::Survey;
use crate::scene::{Bias, Mesh};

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
    pub(super) fn of(element: &Element, mesh: &Mesh) -> Option<Self> {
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

    /// Whether this attribute gives back every finite value of the element.
    pub(super) fn holds(self, source: &Source, survey: &Survey) -> bool {
        let Survey { min, max, squares, .. } = *survey;
        let stored = source.element.ty.components();
        let has_plain_w = min.w == 1.0 && max.w == 1.0;
        let are_units = source.bias == Bias::NONE && squares.into_iter().all(is_unit);
        match self {
            Self::Position => has_plain_w && source.element.semantic.usage == Usage::Position,
            Self::Normal => has_plain_w && are_units,
            Self::Tangent => stored == 3 && are_units,
            Self::TexCoord(_) => stored <= 2,
            Self::Color(_) => min.min_element() >= 0.0 && max.max_element() <= 1.0,
        }
    }
}

/// Whether a vector with this squared length counts as a unit one, and so keeps its bits.
#[inline]
pub(super) fn is_unit(square: f32) -> bool {
    (square - 1.0).abs() <= 9e-4
}
